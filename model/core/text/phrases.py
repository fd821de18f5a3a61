"""Small pieces of English."""

import re
from collections.abc import Sequence

from model.core.translation import ngettext

LETTER = "[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]"
RIGHT_TO_LEFT = re.compile(f"{LETTER}+(?:[ _]+{LETTER}+)*")


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}" + ("" if number == 1 else "s")


def rows_have(number: int) -> str:
    return count(number, "row") + (" has" if number == 1 else " have")


def listing(items: Sequence[str], most: int = 4, total: int | None = None) -> str:
    """ "a, b and c", or "a, b and 7 more"."""
    total = len(items) if total is None else total
    shown = list(items[:most])
    if total > len(shown):
        shown.append(f"{total - len(shown):,} more")
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def shortened(text: str, most: int = 60) -> str:
    text = " ".join(text.split())
    return text if len(text) <= most else text[: most - 1] + "…"


def left_to_right(text: str) -> str:
    """An Arabic or Hebrew name would otherwise drag the numbers beside it into its own order."""
    marked = RIGHT_TO_LEFT.sub("\\g<0>\u200e", text)
    return text if marked == text else "\u200e" + marked


def rows_counted(n: int) -> str:
    return ngettext("{n:,} row", "{n:,} rows", n).format(n=n)
