"""Text as codes, which are quick to count and compare."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from model.core.arrays import Array

MISSING_LEVEL = "(missing)"


@dataclass(frozen=True)
class Categories:
    """Text as positions in `levels`; -1 is missing."""

    codes: Array
    levels: tuple[str, ...]

    @classmethod
    def of(cls, values: Array) -> "Categories":
        import pandas as pd  # slow to import, and only text needs it

        codes, levels = pd.factorize(values, sort=True)
        names = levels if values.dtype == object else (f"{level:.15g}" for level in levels)
        return cls(codes, tuple(names))

    def filled(self, level: str) -> "Categories":
        """With that level wherever there is none."""
        levels = self.levels if level in self.levels else (*self.levels, level)
        return Categories(np.where(self.codes < 0, levels.index(level), self.codes), levels)

    def __getitem__(self, index: Array | slice) -> "Categories":
        return Categories(self.codes[index], self.levels)

    def __len__(self) -> int:
        return len(self.codes)


NUMBER = re.compile(r"((?:^-)?[0-9]+(?:\.[0-9]+)?(?:e[-+][0-9]+)?)")


def in_order(levels: Iterable[str], first: Sequence[str] = ()) -> tuple[str, ...]:
    """As people would sort them, 5 before 15 and a before B; but some may be put `first`."""
    places = {level: place for place, level in enumerate(first)}

    def key(level: str) -> tuple[int, list[str | float], str]:
        parts = NUMBER.split(level.casefold())
        words = [float(part) if place % 2 else part for place, part in enumerate(parts)]
        return places.get(level, len(places) + (level == MISSING_LEVEL)), words, level

    return tuple(sorted(levels, key=key))
