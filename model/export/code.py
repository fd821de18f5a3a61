"""A model written out for another program, in the form that the file's ending asks for."""

from collections.abc import Callable
from pathlib import Path

from model.core.notices import Refusal
from model.core.translation import _
from model.export.latex import latex
from model.export.python import module
from model.export.spreadsheet import formula
from model.files.writing import write_text
from model.fitting.model import Model

FORMS: dict[str, Callable[[Model], str]] = {".py": module, ".tex": latex, ".txt": formula}


def save_code(path: Path, model: Model) -> None:
    if path.suffix.lower() not in FORMS:
        raise Refusal(
            _("{name} must end in .py, .tex or .txt (for a spreadsheet formula).").format(
                name=path.name
            )
        )
    write_text(path, FORMS[path.suffix.lower()](model))
