"""Opens whatever a path holds."""

from pathlib import Path

from model.core.notices import Refusal
from model.core.text.names import file_name
from model.core.translation import _
from model.data.receipt import ReadOptions, Use
from model.document.document import Document
from model.files.project import is_project, load_project
from model.files.saved_model import is_model, load_model
from model.methods.starting import document_of
from model.reading.read import ANY_USE, NO_OPTIONS, read_table
from model.views.display import Display


def open_document(
    path: Path, options: ReadOptions = NO_OPTIONS, purpose: Use = ANY_USE
) -> tuple[Document, Display]:
    if options != NO_OPTIONS and (is_project(path) or is_model(path)):
        message = _("{name} was read when it was made, so reading options don't apply.")
        raise Refusal(message.format(name=file_name(path)))
    if is_project(path):
        return load_project(path)
    if is_model(path):
        return Document.of_model(load_model(path)), Display(edit_points=False)
    return document_of(*read_table(path, options, purpose)), Display(edit_points=False)
