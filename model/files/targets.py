"""What an export or a save may replace: a file of its own kind, and never the data."""

import zipfile
from collections.abc import Callable, Iterable
from pathlib import Path
from xml.etree import ElementTree

from model.core.notices import Refusal
from model.core.text.names import file_name
from model.files.project import CONTENTS
from model.files.saved_model import is_model

Test = Callable[[Path], bool]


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
    return set(sheets := _sheets(path)) <= {"Results", "Data", "Predict", "Calibrate"} and (
        sheets[:2] == ["Results", "Data"]
    )


def _is_table(path: Path) -> bool:
    return len(_sheets(path)) == 1 if zipfile.is_zipfile(path) else not is_model(path)


KINDS: dict[str, tuple[str, Test]] = {
    "project": ("a Leastwise project", _is_project),
    "model": ("a Leastwise model", is_model),
    "report": ("a report", _is_report),
    "table": ("a single table", _is_table),
    "plot": ("a plot", _opens_with(b"\x89PNG", b"%PDF", b"<?xml", b"<svg")),
    "animation": ("a GIF", _opens_with(b"GIF8")),
    "steps": ("a list of descent steps", _opens_with(b"run,step,")),
    "code": (
        "a model written as code",
        _opens_with(b'"""A model fitted in Leastwise', b"\\begin{align", b"% A date counts", b"="),
    ),
}


def check_target(path: Path, kind: str, sources: Iterable[Path] = ()) -> None:
    """`sources` are the files that the work was read from."""
    if not path.is_file():
        return
    if any(source.exists() and path.samefile(source) for source in sources):
        raise Refusal(f"{file_name(path)} is the file being read; use another name.")
    what, is_alike = KINDS[kind]
    try:
        replaceable = not path.stat().st_size or is_alike(path)
    except (OSError, KeyError, zipfile.BadZipFile, ElementTree.ParseError):
        replaceable = False
    if not replaceable:
        raise Refusal(f"{file_name(path)} is not {what}, so it is not replaced; use another name.")
