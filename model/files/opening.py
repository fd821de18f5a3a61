"""Opens whatever a path holds."""

from pathlib import Path

from model.data.receipt import Options, Purpose
from model.editing.document import Document
from model.files.project import is_project, load_project
from model.files.saved_model import is_model, load_model
from model.notices import Refusal
from model.reading.read import ANY_PURPOSE, NO_OPTIONS, read_table
from model.showing.display import Display
from model.text.names import file_name


def open_document(
    path: Path, options: Options = NO_OPTIONS, purpose: Purpose = ANY_PURPOSE
) -> tuple[Document, Display]:
    if options != NO_OPTIONS and (is_project(path) or is_model(path)):
        raise Refusal(
            f"{file_name(path)} was read when it was made, so reading options don't apply."
        )
    if is_project(path):
        return load_project(path)
    if is_model(path):
        return Document.of_model(load_model(path)), Display(edit_points=False)
    return Document.of(*read_table(path, options, purpose)), Display(edit_points=False)
