"""What a sheet shows that its stored values do not."""

import re
from dataclasses import dataclass, field

Place = tuple[int, int]  # a row and a column, counted from 0


@dataclass
class Appearance:
    percentages: list[Place] = field(default_factory=list)
    hidden_rows: list[int] = field(default_factory=list)
    merged: list[tuple[Place, Place]] = field(default_factory=list)  # the first cell and the last


def shows_percent(number_format: str) -> bool:
    """A sign in quotes, or after a backslash, is only text and does not scale the number."""
    return "%" in re.sub(r'"[^"]*"|[\\_*].|\[[^\]]*\]', "", number_format.partition(";")[0])
