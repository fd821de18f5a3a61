"""Levels of a category that are probably one level, typed in two ways."""

import unicodedata
from collections.abc import Mapping

from model.core.notices import Notice, Remedy
from model.core.text.phrases import listing, shortened
from model.core.translation import _
from model.fitting.rows import Input


def near_duplicates(inputs: Mapping[str, Input]) -> list[Notice]:
    notices = []
    for name, known in inputs.items():
        spellings: dict[str, list[str]] = {}
        for level in known.levels if known.kind == "text" else ():
            spellings.setdefault(_plainly(level), []).append(level)
        if alike := next((each for each in spellings.values() if len(each) > 1), None):
            named = listing([f"“{shortened(level, 24)}”" for level in alike])
            text = _("{levels} in {name} look alike, but are taken as different levels.").format(
                levels=named, name=name
            )
            remedy = Remedy(_("Merge them"), "levels", {"name": name, "levels": alike})
            notices.append(Notice("warning", "near-duplicate", text, remedy=remedy))
    return notices


def _plainly(level: str) -> str:
    """In a short code, such as the genotypes AA and Aa, the case is meant."""
    text = " ".join(unicodedata.normalize("NFKC", level).split()).rstrip(".\0")
    is_word = len(text) > 2 and (len(text) > 4 or text.isupper() or text[1:].islower())
    return text.casefold() if is_word else text
