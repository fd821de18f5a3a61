"""The apostrophe that keeps a spreadsheet from running text as a formula."""

import re

GUARDED = r"^'('*[-=+@])"
RISKY = re.compile(r"'*[-=+@]|[\t\r]")
HARMLESS = re.compile(r"[-+]+|[-+][\d.,]+")


def guarded(text: str) -> str:
    return "'" + text if RISKY.match(text) and not HARMLESS.fullmatch(text) else text


def unguarded(text: str) -> str:
    return re.sub(GUARDED, r"\1", text) if text.startswith("'") else text
