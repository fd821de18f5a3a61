"""What the program says when something is doubtful, undefined or impossible."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from model.core.arrays import NO_IDS, Ids


class Refusal(Exception):
    """Input that can't be used. The message is one plain sentence that names the cause."""


@dataclass(frozen=True)
class Undefined:
    """Stands where a number has no value."""

    reason: str


Value = float | Undefined


@dataclass(frozen=True)
class Remedy:
    """A change of settings that answers a notice."""

    label: str
    target: Literal[
        "spec",
        "pin",
        "reading",
        "descent",
        "edits",
        "display",
        "column",
        "levels",
        "refit",
        "test-files",
        "method",
    ]
    changes: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Notice:
    """A warning means that the answer may not be what the user meant."""

    level: Literal["info", "warning"]
    code: str
    text: str
    rows: Ids = field(default_factory=lambda: NO_IDS, compare=False)
    remedy: Remedy | None = None
    # The columns concerned, when the notice matters only to a model that uses one of them.
    columns: tuple[str, ...] = ()
