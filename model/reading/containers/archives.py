"""Tables that arrive packed, or on standard input."""

import gzip
import sys
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import IO

from model.core import limits, progress
from model.core.notices import Refusal
from model.core.translation import _

ZIP_SIGNATURE, GZIP_SIGNATURE = b"PK\x03\x04", b"\x1f\x8b"
STANDARD_INPUT = Path("-")
TABLES = (".csv", ".tsv", ".xlsx", ".xls", ".ods", ".parquet", ".sav", ".dta", ".dat", ".data")
MAYBE_TABLES = (".txt", ".json", ".jsonl", ".ndjson", "")


def members(archive: zipfile.ZipFile) -> list[str]:
    """Those that may be tables, the likeliest first: data are larger than the notes about them."""

    def rank(member: zipfile.ZipInfo) -> tuple[bool, int]:
        return PurePosixPath(member.filename).suffix.lower() not in TABLES, -member.file_size

    files = [
        member
        for member in archive.infolist()
        if not member.is_dir() and not PurePosixPath(member.filename).name.startswith(".")
    ]
    likely = [m for m in files if PurePosixPath(m.filename).suffix.lower() in TABLES + MAYBE_TABLES]
    return [member.filename for member in sorted(likely or files, key=rank)]


@contextmanager
def unpacking() -> Iterator[None]:
    try:
        yield
    except (zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, EOFError, RuntimeError) as error:
        message = _("it is cut off, damaged or locked ({error})")
        raise Refusal(message.format(error=error)) from error


@contextmanager
def spooled(source: IO[bytes]) -> Iterator[Path]:
    """A stream as a private file, as reading goes over it more than once."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table")
        with source, path.open("wb") as file:
            while piece := source.read(2**22):
                progress.report()
                file.write(piece)
                limits.check_unpacked(file.tell())
        yield path


def stream(path: Path) -> IO[bytes] | None:
    """Standard input or a pipe, which can be read only once."""
    if path == STANDARD_INPUT:
        if sys.stdin is None:
            raise Refusal(_("it is closed"))
        return sys.stdin.buffer
    return path.open("rb") if path.is_fifo() else None
