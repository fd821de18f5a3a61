"""How long loops report progress and learn that they were cancelled."""

from collections.abc import Callable
from contextvars import ContextVar


class Cancelled(Exception):
    """Raised by a listener to stop the work that reports to it."""


listener: ContextVar[Callable[[float | None], None] | None] = ContextVar("listener", default=None)


def report(fraction: float | None = None) -> None:
    """Say how much is done, if that is known. May raise `Cancelled`."""
    if hear := listener.get():
        hear(fraction)
