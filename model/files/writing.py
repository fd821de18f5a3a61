"""Writes that never leave half a file."""

import os
import shutil
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from model.core.notices import Refusal
from model.core.text.names import file_name
from model.core.translation import _


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A temporary file to write, which takes the place of `path` only once it is whole on disk."""
    target = path.resolve()
    temporary = target.with_name(f".{uuid.uuid4().hex[:12]}{target.suffix}")
    try:
        if target.is_file() and not (target.stat().st_mode & 0o222 and os.access(target, os.W_OK)):
            message = _("{name} is read-only, so it is not replaced.")
            raise Refusal(message.format(name=file_name(path)))
        temporary.touch(exist_ok=False)
        try:
            yield temporary
            with temporary.open("rb+") as file:
                os.fsync(file.fileno())
            if target.is_file():
                shutil.copymode(target, temporary)
            temporary.replace(target)
        finally:
            temporary.unlink(missing_ok=True)
    except OSError as error:
        raise _unsaved(path, error) from error


@contextmanager
def filling(path: Path) -> Iterator[Path]:
    """A temporary folder to fill, which becomes the new folder `path` only once it is full."""
    try:
        with tempfile.TemporaryDirectory(prefix=".", dir=path.parent) as outer:
            (folder := Path(outer, path.name)).mkdir()
            yield folder
            folder.rename(path)
    except OSError as error:
        raise _unsaved(path, error) from error


def _unsaved(path: Path, error: OSError) -> Refusal:
    cause = (error.strerror or str(error)).lower()
    message = _("{name} was not saved: {cause}.")
    return Refusal(message.format(name=file_name(path), cause=cause))


def write_text(path: Path, text: str) -> None:
    with replacing(path) as temporary:
        temporary.write_text(text, encoding="utf-8")
