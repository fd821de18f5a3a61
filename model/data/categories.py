"""Text as codes, which are quick to count and compare."""

from dataclasses import dataclass

from model.core.arrays import Array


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

    def __getitem__(self, index: Array | slice) -> "Categories":
        return Categories(self.codes[index], self.levels)

    def __len__(self) -> int:
        return len(self.codes)
