"""Lists and quotations within a text."""

import re
from collections.abc import Sequence

from model.core.translation import _, ngettext

LETTER = "[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]"
RIGHT_TO_LEFT = re.compile(f"{LETTER}+(?:[ _]+{LETTER}+)*")


def listing(items: Sequence[str], most: int = 4, total: int | None = None) -> str:
    """ "a, b and c", or "a, b and 7 more"."""
    total = len(items) if total is None else total
    shown = list(items[:most])
    if (more := total - len(shown)) > 0:
        text = ngettext("{items} and {n} more", "{items} and {n} more", more)
        return text.format(items=", ".join(shown), n=f"{more:,}")
    if len(shown) < 2:
        return "".join(shown)
    return _("{items} and {last}").format(items=", ".join(shown[:-1]), last=shown[-1])


def quoted(text: str) -> str:
    return _("“{text}”").format(text=text)


def shortened(text: str, most: int = 60) -> str:
    text = " ".join(text.split())
    return text if len(text) <= most else text[: most - 1] + "…"


def left_to_right(text: str) -> str:
    """An Arabic or Hebrew name would otherwise drag the numbers beside it into its own order."""
    marked = RIGHT_TO_LEFT.sub("\\g<0>\u200e", text)
    return text if marked == text else "\u200e" + marked


def rows_counted(n: int) -> str:
    return ngettext("{n:,} row", "{n:,} rows", n).format(n=n)
