"""A table of results. The panel, the terminal and the clipboard each draw the same ones."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from model.core.distributions import PValue
from model.core.notices import Value
from model.core.text.numbers import place_for, rounded, to_place
from model.core.translation import _


@dataclass(frozen=True)
class Heading:
    label: str
    tooltip: str = ""
    key: str = ""  # for programs, and never translated; by default the label, as for a term's name

    @property
    def name(self) -> str:
        return self.key or self.label


@dataclass(frozen=True)
class Estimated:
    """A number that was taken from a sample of the rows."""

    value: float


class Uncertain(float):
    """A number that is shown only as far as its standard error warrants."""

    error: float

    def __new__(cls, value: float, error: float) -> "Uncertain":
        made = super().__new__(cls, value)
        made.error = error
        return made


class Interval(NamedTuple):
    low: float
    high: float


Entry = Value | Estimated | Interval | str


@dataclass(frozen=True)
class Sheet:
    title: str
    columns: tuple[Heading, ...]
    rows: tuple[tuple[Heading, tuple[Entry, ...]], ...]
    digits: int = 4
    decimals: int | None = None  # in place of significant digits
    heat: int = 0  # so many of the first columns hold correlations, to be coloured by size
    prose: bool = False  # whether its one column is running text
    leading: int | None = None  # so many rows show at first, and the rest on request

    def records(self) -> list[dict[str, Any]]:
        keys = [column.name for column in self.columns]
        return [
            {"name": heading.name, **dict(zip(keys, map(number_or_none, entries), strict=True))}
            for heading, entries in self.rows
        ]

    def values(self, column: int = 0) -> dict[str, float | None]:
        return {heading.name: number_or_none(entries[column]) for heading, entries in self.rows}

    def with_columns(self, keys: Iterable[str]) -> "Sheet":
        places = [[column.name for column in self.columns].index(key) for key in keys]
        rows = ((heading, tuple(entries[j] for j in places)) for heading, entries in self.rows)
        return replace(self, columns=tuple(self.columns[j] for j in places), rows=tuple(rows))

    def text(self, entry: Entry) -> str:
        if isinstance(entry, Estimated):
            return "≈ " + rounded(entry.value, 3)
        if isinstance(entry, Interval):
            return _("{low} to {high}").format(low=self.text(entry.low), high=self.text(entry.high))
        if isinstance(entry, Uncertain):
            return to_place(entry, place_for(entry.error))
        if self.decimals and isinstance(entry, float):
            return f"{round(entry, self.decimals) + 0.0:.{self.decimals}f}".replace("-", "−")
        if isinstance(entry, PValue):
            return rounded(entry, 3) if entry > 1e-300 else "< 1e−300"
        return entry if isinstance(entry, str) else rounded(entry, self.digits)


def listed(title: str, values: Mapping[Heading, Entry], keys: Iterable[str] | None = None) -> Sheet:
    """One value to a row: those with these keys, in that order, or else all."""
    headings = {heading.name: heading for heading in values}
    chosen = headings.values() if keys is None else map(headings.__getitem__, keys)
    return Sheet(title, (), tuple((heading, (values[heading],)) for heading in chosen))


def number_or_none(value: Entry | None) -> float | None:
    return float(value) + 0.0 if isinstance(value, float | int) and math.isfinite(value) else None
