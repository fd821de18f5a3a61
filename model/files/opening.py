"""Opens whatever a path holds."""

from pathlib import Path

from model.data.receipt import Options
from model.editing.document import Document
from model.files.project import is_project, load_project
from model.files.saved_model import is_model, load_model
from model.reading.read import NO_OPTIONS, read_table
from model.showing.display import Display


def open_document(path: Path, options: Options = NO_OPTIONS) -> tuple[Document, Display]:
    if is_project(path):
        return load_project(path)
    if is_model(path):
        return Document.of_model(load_model(path)), Display(edit_points=False)
    return Document.of(*read_table(path, options)), Display(edit_points=False)
