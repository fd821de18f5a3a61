"""JSON records, in an array or one to a line, as a header and rows of text."""

import json
import re
from collections.abc import Iterator
from typing import Any

from model.core import limits, progress
from model.core.notices import Refusal
from model.core.translation import _
from model.reading.spelling import stored_number

SPACE = re.compile(r"(?:[\s,\ufeff]|//.*|```.*)*+")  # or a comment, or Markdown's fence
OPENING = re.compile(SPACE.pattern + r'(\[\s*)?\{\s*"[^"\n]*"\s*:')
NESTED = 4  # objects inside a record become columns, so many levels down


def looks_like_json(head: str) -> bool:
    return bool(OPENING.match(head))


def read_records(text: str) -> list[list[str]]:
    records = _records(list(_values(text)))
    places: dict[str, int] = {}
    rows: list[list[str]] = []
    for record in records:
        if not len(rows) % 4096:
            progress.report(len(rows) / len(records))
        cells = {places.setdefault(key, len(places)): cell for key, cell in _flat(record, "", 0)}
        limits.check_columns(len(places))
        limits.check_file_cells(len(records) * len(places))
        rows.append([cells.get(place, "") for place in range(len(places))])
    return [[_encodable(name) for name in places], *rows]


def _values(text: str) -> Iterator[Any]:
    # Numbers stay text, so that they are read, and written out again, as any other file's are.
    decoder = json.JSONDecoder(parse_float=stored_number, parse_int=str, parse_constant=str)
    at = 0
    try:
        while (gap := SPACE.match(text, at)) and gap.end() < len(text):
            value, at = decoder.raw_decode(text, gap.end())
            yield value
    except json.JSONDecodeError as error:
        message = _("its JSON is cut off or damaged at line {line}")
        raise Refusal(message.format(line=f"{error.lineno:,}")) from error
    except RecursionError as error:
        raise Refusal(_("its JSON is nested too deeply")) from error


def _records(values: list[Any]) -> list[dict[str, Any]]:
    if len(values) > 1:
        records = values
    elif isinstance(values[0], list):
        records = values[0]
    else:  # an answer from a service wraps its records
        records = max(_arrays(values[0], 0), key=len, default=[])
    if not records or not all(isinstance(record, dict) for record in records):
        raise Refusal(_("its JSON is not a list of records, one for each row"))
    return records


def _arrays(value: Any, depth: int) -> Iterator[list[Any]]:
    if isinstance(value, list) and value and isinstance(value[0], dict):
        yield value
    elif isinstance(value, dict) and depth < NESTED:
        for inner in value.values():
            yield from _arrays(inner, depth + 1)


def _flat(record: dict[str, Any], prefix: str, depth: int) -> Iterator[tuple[str, str]]:
    for key, value in record.items():
        if isinstance(value, str):
            yield prefix + key, _encodable(value)
        elif isinstance(value, dict) and depth < NESTED:
            yield from _flat(value, f"{prefix}{key}.", depth + 1)
        elif value is not None:
            yield prefix + key, _encodable(json.dumps(value, ensure_ascii=False))
        else:
            yield prefix + key, ""


def _encodable(text: str) -> str:
    """JSON can spell half of a character."""
    return text if text.isascii() else text.encode(errors="replace").decode()
