"""A table of results. The panel, the terminal and the clipboard each draw the same ones."""

import math
from dataclasses import dataclass

from model.core.distributions import PValue
from model.core.notices import Value
from model.core.text.numbers import rounded


@dataclass(frozen=True)
class Heading:
    label: str
    tooltip: str = ""


@dataclass(frozen=True)
class Estimated:
    """A number that was taken from a sample of the rows."""

    value: float


Entry = Value | Estimated | str


@dataclass(frozen=True)
class Sheet:
    title: str
    columns: tuple[Heading, ...]
    rows: tuple[tuple[Heading, tuple[Entry, ...]], ...]
    digits: int = 4
    decimals: int | None = None  # in place of significant digits
    heat: int = 0  # so many of the first columns hold correlations, to be coloured by size
    prose: bool = False  # whether its one column is running text

    def text(self, entry: Entry) -> str:
        if isinstance(entry, Estimated):
            return "≈ " + rounded(entry.value, 3)
        if self.decimals and isinstance(entry, float):
            return f"{round(entry, self.decimals) + 0.0:.{self.decimals}f}".replace("-", "−")
        if isinstance(entry, PValue):
            return rounded(entry, 3) if entry > 1e-300 else "< 1e−300"
        return entry if isinstance(entry, str) else rounded(entry, self.digits)


def number_or_none(value: Entry | None) -> float | None:
    return float(value) + 0.0 if isinstance(value, float | int) and math.isfinite(value) else None
