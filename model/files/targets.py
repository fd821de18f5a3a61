"""What an export or a save may replace: a file of its own kind, and never the data."""

import zipfile
from collections.abc import Callable, Iterable
from pathlib import Path
from xml.etree import ElementTree

from model.core.notices import Refusal
from model.core.text.names import file_name
from model.core.translation import _
from model.files.project import CONTENTS
from model.files.saved_model import is_model

Test = Callable[[Path], bool]
# As a report names them in English, and in the language in use.
REPORT_SHEETS = (
    ["Results", "Data", "Predict", "Calibrate"],
    [_("Results"), _("Data"), _("Predict"), _("Calibrate")],
)


def _opens_with(*openings: bytes) -> Test:
    def test(path: Path) -> bool:
        with path.open("rb") as file:
            return file.read(200).lstrip().startswith(openings)

    return test


def _is_project(path: Path) -> bool:
    with zipfile.ZipFile(path) as archive:
        return CONTENTS in archive.namelist()


def _sheets(path: Path) -> list[str | None]:
    with zipfile.ZipFile(path) as archive:
        book = ElementTree.fromstring(archive.read("xl/workbook.xml"))
    return [sheet.get("name") for sheet in book.iterfind(".//{*}sheet")]


def _is_report(path: Path) -> bool:
    if path.suffix.lower() != ".xlsx":
        return _opens_with(b"%PDF", b"<!DOCTYPE html")(path)
    sheets = _sheets(path)
    return any(sheets[:2] == names[:2] and set(sheets) <= set(names) for names in REPORT_SHEETS)


def _is_table(path: Path) -> bool:
    return len(_sheets(path)) == 1 if zipfile.is_zipfile(path) else not is_model(path)


KINDS: dict[str, tuple[str, Test]] = {
    "project": (
        _("{name} is not a Leastwise project, so it is not replaced; use another name."),
        _is_project,
    ),
    "model": (
        _("{name} is not a Leastwise model, so it is not replaced; use another name."),
        is_model,
    ),
    "report": (_("{name} is not a report, so it is not replaced; use another name."), _is_report),
    "table": (
        _("{name} is not a single table, so it is not replaced; use another name."),
        _is_table,
    ),
    "plot": (
        _("{name} is not a plot, so it is not replaced; use another name."),
        _opens_with(b"\x89PNG", b"%PDF", b"<?xml", b"<svg"),
    ),
    "animation": (
        _("{name} is not a GIF, so it is not replaced; use another name."),
        _opens_with(b"GIF8"),
    ),
    "steps": (
        _("{name} is not a list of descent steps, so it is not replaced; use another name."),
        _opens_with(b"run,step,"),
    ),
    "code": (
        _("{name} is not a model written as code, so it is not replaced; use another name."),
        _opens_with(b'"""A model fitted in Leastwise', b"\\begin{align", b"% A date counts", b"="),
    ),
}


def check_target(path: Path, kind: str, sources: Iterable[Path] = ()) -> None:
    """`sources` are the files that the work was read from."""
    if not path.is_file():
        return
    if any(source.exists() and path.samefile(source) for source in sources):
        message = _("{name} is the file being read; use another name.")
        raise Refusal(message.format(name=file_name(path)))
    refusal, is_alike = KINDS[kind]
    try:
        replaceable = not path.stat().st_size or is_alike(path)
    except (OSError, KeyError, zipfile.BadZipFile, ElementTree.ParseError):
        replaceable = False
    if not replaceable:
        raise Refusal(refusal.format(name=file_name(path)))
