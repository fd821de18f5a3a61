"""A sensible first choice of response and predictor."""

import re

import numpy as np

from model.design.expression import Name
from model.spec import Spec, plain_term
from model.table import Table

ID_HEADER = re.compile(
    r"(?i:^(#|n[or]?\.?|num|row(name)?s?|index|obs|case|unnamed.*|column 1)$|(^|[\W_])(id|code)$"
    r"|^id[\W_]|番号|编号|コード)|[a-z]I[Dd]$"
)


def first_spec(table: Table, response: str | None = None) -> Spec:
    response = response or default_response(table)
    predictor = default_predictor(table, response)
    return Spec(
        response=Name(response) if response else None,
        terms=(plain_term(predictor),) if predictor else (),
    )


def default_response(table: Table) -> str | None:
    """The last numeric column."""
    return next(reversed(_filled(table, ("number",))), None)


def default_predictor(table: Table, response: str | None) -> str | None:
    """The first other numeric or date column, passing over row numbers and IDs if it can."""
    others = [name for name in _filled(table, ("number", "date", "time")) if name != response]
    informative = (name for name in others if not _names_rows(table, name))
    return next(informative, next(iter(others), None))


def _filled(table: Table, kinds: tuple[str, ...]) -> list[str]:
    names = [column.name for column in table.columns if column.kind in kinds]
    first = np.arange(min(table.size, 1000))
    filled = [
        name
        for name in names
        if np.isfinite(table.values(name, first)).any() or np.isfinite(table.values(name)).any()
    ]
    return filled if table.size else names


def _names_rows(table: Table, name: str) -> bool:
    values = table.values(name, np.arange(min(table.size, 1000)))
    if table[name].kind != "number" or not len(values) or name.lower() in ("x", "t"):
        return False
    counts_up = values[0] in (0, 1) and (np.diff(values) == 1).all()
    return bool(counts_up or (ID_HEADER.search(name) and (values == np.floor(values)).all()))
