"""A sensible first choice of response and predictor."""

import re
from itertools import islice

import numpy as np

from model.core.arrays import Floats, spaced
from model.core.expressions.tree import Name
from model.data.table import Column, Table, is_missing
from model.fitting.spec import Spec, plain_term

ID_HEADER = re.compile(
    r"(?i:^(#|n[or]?\.?|num|row(name)?s?|index|obs|case|unnamed.*|column 1)$"
    r"|(^|[\W_])(id|code|zip|postcode)$"
    r"|^id[\W_]|番号|编号|コード)|[a-z]I[Dd]$"
)
# These often count 1, 2, 3 and are still what was varied.
QUANTITY = re.compile(
    r"(?i)([xt]|conc\w*|dose|time|hours?|days?|weeks?|months?|years?|age|mass|load|volume)($|\W)"
)
OUTCOME = re.compile(r"(?i)^(class|label|target|outcome|survived|diagnosis|species|y)$")


def with_first_columns(spec: Spec, table: Table, response: str | None = None) -> Spec:
    response = response or default_response(table)
    predictor = default_predictor(table, response)
    return spec.changed(
        response=Name(response) if response else None,
        terms=(plain_term(predictor),) if predictor else (),
        added=(),
    )


def default_response(table: Table) -> str | None:
    """The last numeric column, passing over constants and identifiers if it can."""
    names = _filled(table, ("number",))[::-1]
    # Of two columns alone, the second is the response even if it is flat, or counts 1, 2, 3.
    is_pair = len(names) == len(_filled(table, ("number", "date", "time"))) == 2
    return names[0] if is_pair and not ID_HEADER.search(names[0]) else _informative(table, names)


def default_predictor(table: Table, response: str | None) -> str | None:
    """The first other numeric or date column, passing over row numbers and IDs if it can."""
    others = [name for name in _filled(table, ("number", "date", "time")) if name != response]
    return _informative(table, others)


def _informative(table: Table, names: list[str]) -> str | None:
    varying = (name for name in names if _varies(table, name))
    usable = (name for name in names if _varies(table, name) and not names_rows(table, name))
    return next(usable, None) or next(varying, None) or next(iter(names), None)


def _varies(table: Table, name: str) -> bool:
    def differ(values: Floats) -> bool:
        return bool(
            np.fmin.reduce(values, initial=np.inf) < np.fmax.reduce(values, initial=-np.inf)
        )

    return differ(table.values(name, spaced(table.size, 1000))) or differ(table.values(name))


def measurements(table: Table) -> list[str]:
    return [name for name in _filled(table, ("number",)) if not names_rows(table, name)]


def continuous(table: Table) -> list[str]:
    """Measurements, without codes if there are enough others."""
    names = measurements(table)
    return others if len(others := [n for n in names if not is_coded(table, n)]) > 1 else names


def is_coded(table: Table, name: str) -> bool:
    """Whether a column of numbers takes so few values that they look like labels."""
    values = table.values(name, spaced(table.size, 2000))
    return len(values) > 30 and len(np.unique(values[np.isfinite(values)])) <= 4


def class_column(table: Table, most: int) -> str | None:
    """A column with only a few different values: words before numbers."""
    ranked = sorted(table.columns, key=lambda c: (not OUTCOME.search(c.name), c.kind != "text"))
    return next((column.name for column in ranked if is_class(table, column.name, most)), None)


def is_class(table: Table, name: str, most: int) -> bool:
    column, values = table[name], table.values(name, spaced(table.size, 2000))
    values = values[~is_missing(values)]
    distinct = len(set(values.tolist()))
    few = distinct <= most and (
        column.kind == "text" or (column.kind == "number" and 1 < distinct <= len(values) / 3)
    )
    return few and (distinct > 1 or not len(column.cells.base))


def prose_column(table: Table, response: str) -> str | None:
    """The column of the longest texts, if they are long enough to be sentences."""
    ids = np.arange(min(table.size, 200))
    lengths = {
        c.name: float(np.mean([len(text or "") for text in table.values(c.name, ids)] or [0]))
        for c in table.columns
        if c.kind == "text" and c.name != response
    }
    longest = max(lengths, key=lambda name: lengths[name], default=None)
    return (
        longest
        if longest and lengths[longest] > (45 if len(measurements(table)) > 1 else 8)
        else None
    )


def _filled(table: Table, kinds: tuple[str, ...]) -> list[str]:
    names = [column.name for column in table.columns if column.kind in kinds]
    first = np.arange(min(table.size, 1000))
    filled = [
        name
        for name in names
        if np.isfinite(table.values(name, first)).any() or np.isfinite(table.values(name)).any()
    ]
    return filled if table.size else names


def names_rows(table: Table, name: str) -> bool:
    values = table.values(name, np.arange(min(table.size, 1000)))
    if table[name].kind != "number" or not len(values) or QUANTITY.match(name):
        return False
    counts_up = values[0] in (0, 1) and (np.diff(values) == 1).all()
    return bool(counts_up or (ID_HEADER.search(name) and (values == np.floor(values)).all()))


def is_wide(table: Table) -> bool:
    """Whether it has more than three usable columns, so that a guess would likely be wrong."""

    def is_usable(column: Column) -> bool:
        if column.kind == "text":
            return is_class(table, column.name, max(min(table.size, 2000) // 2, 2))
        return _varies(table, column.name) and not names_rows(table, column.name)

    usable = filter(is_usable, table.columns if len(table.columns) > 3 and table.size else ())
    return len(list(islice(usable, 4))) > 3
