"""How a failure to read is put into words."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from model.core.notices import Refusal
from model.core.text.names import file_name
from model.core.translation import _

OTHER_ENCODING = _("choose another encoding")


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Give a refusal that is raised inside, and any failure to read, the file's name."""
    name = file_name(path) or str(path)
    try:
        yield
    except Refusal as refusal:
        raise _unread(name, str(refusal).rstrip(".")) from refusal
    except OSError as error:
        cause = _("it is a folder") if path.is_dir() else (error.strerror or str(error)).lower()
        raise _unread(name, cause) from error


def _unread(name: str, cause: str) -> Refusal:
    return Refusal(_("{name} can't be read: {cause}.").format(name=name, cause=cause))
