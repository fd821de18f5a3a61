"""Column names as people type them, and names that don't clash."""

import difflib
import unicodedata
from collections.abc import Iterable


def match_name(wanted: str, names: list[str]) -> str | None:
    if wanted in names:
        return wanted
    for name in names:
        if _loosely(name) == _loosely(wanted):
            return name
    number = wanted.strip().removeprefix("@")
    if wanted.strip().startswith("@") and number.isdecimal() and 0 < int(number) <= len(names):
        return names[int(number) - 1]
    return None


def no_such_column(wanted: str, names: list[str]) -> str:
    nearest = difflib.get_close_matches(wanted, names, n=1, cutoff=0.5)
    if nearest:
        return f"There is no column “{wanted}”; the nearest is “{nearest[0]}”."
    listed = ", ".join(f"“{name}”" for name in names[:8]) + (", …" if len(names) > 8 else "")
    return f"There is no column “{wanted}”; the columns are {listed}."


def unused_name(name: str, taken: Iterable[str]) -> str:
    used = set(taken)
    candidate, copy = name, 1
    while candidate in used:
        copy += 1
        candidate = f"{name} ({copy})"
    return candidate


def _loosely(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())
