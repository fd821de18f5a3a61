"""Column names as people type them, and names that don't clash."""

import difflib
import os
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from pathlib import PurePath

from model.core.text.phrases import quoted
from model.core.translation import _


def match_name(
    wanted: str, names: list[str], aliases: Mapping[str, Sequence[str]] | None = None
) -> str | None:
    """An alias counts only if it belongs to one name alone."""
    if wanted in names:
        return wanted
    loose = _loosely(wanted)
    for name in names:
        if _loosely(name) == loose:
            return name
    known_as = [name for name, own in (aliases or {}).items() if loose in map(_loosely, own)]
    if len(known_as) == 1:
        return known_as[0]
    number = wanted.strip().removeprefix("@")
    if wanted.strip().startswith("@") and number.isdecimal() and 0 < int(number) <= len(names):
        return names[int(number) - 1]
    return None


def no_such_column(wanted: str, names: list[str]) -> str:
    near = _("There is no column “{wanted}”; the nearest is “{nearest}”.")
    return _offering(
        wanted, names, near, _("There is no column “{wanted}”; the columns are {names}.")
    )


def lacks_column(wanted: str, names: list[str]) -> str:
    """The same, as the cause of a file's refusal."""
    near = _("there is no column “{wanted}”; the nearest is “{nearest}”")
    return _offering(
        wanted, names, near, _("there is no column “{wanted}”; the columns are {names}")
    )


def _offering(wanted: str, names: list[str], if_near: str, otherwise: str) -> str:
    if nearest := difflib.get_close_matches(wanted, names, n=1, cutoff=0.5):
        return if_near.format(wanted=wanted, nearest=nearest[0])
    listed = ", ".join(map(quoted, names[:8])) + (", …" if len(names) > 8 else "")
    return otherwise.format(wanted=wanted, names=listed)


def unused_name(name: str, taken: Iterable[str]) -> str:
    used = set(taken)
    candidate, copy = name, 1
    while candidate in used:
        copy += 1
        candidate = f"{name} ({copy})"
    return candidate


def distinct_names(names: Iterable[str]) -> list[str]:
    """A name for every column, and no two alike."""
    found: dict[str, None] = {}
    copies: dict[str, int] = {}
    for place, given in enumerate(names, 1):
        # Not translated, as a saved model finds its columns by name in any language.
        name = candidate = given or f"Column {place}"
        while candidate in found:
            copies[name] = copies.get(name, 1) + 1
            candidate = f"{name} ({copies[name]})"
        found[candidate] = None
    return list(found)


def file_name(path: PurePath) -> str:
    """As text that can be shown and saved, whatever bytes the name is made of."""
    return os.fsencode(path.name).decode(errors="replace")


def _loosely(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())
