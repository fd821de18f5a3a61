"""A saved model applied to a table."""

from dataclasses import dataclass

import numpy as np

from model.arrays import Floats
from model.design.expression import evaluate, names_in
from model.design.rows import Categories, read_columns
from model.linear import LinearModel
from model.notices import Notice, Refusal
from model.stats.metrics import Errors
from model.table import Table, match_name
from model.text.phrases import rows_have


@dataclass(frozen=True)
class Predictions:
    # `value`, then the ends of the 95% intervals for the mean (ci) and for a new row (pi).
    columns: dict[str, Floats]
    errors: Errors | None  # if the table holds the response
    notices: list[Notice]


def predict(model: LinearModel, table: Table) -> Predictions:
    columns = _matching(model, table, model.spec.predictors)
    value = model.predict(columns, table.size)
    mean, new = model.margins(columns, table.size)
    bounds = {
        "ci_low": value - mean,
        "ci_high": value + mean,
        "pi_low": value - new,
        "pi_high": value + new,
    }
    notices = []
    if len(unknown := np.flatnonzero(~np.isfinite(value))):
        text = f"{rows_have(len(unknown))} no prediction, for lack of a usable value."
        notices.append(Notice("warning", "no-prediction", text, unknown))
    return Predictions({"value": value, **bounds}, _errors(model, table, value), notices)


def _matching(model: LinearModel, table: Table, names: list[str]) -> dict[str, Floats | Categories]:
    columns = {}
    for name in names:
        column = table.find(name)
        if column.kind != model.kinds[name]:
            raise Refusal(
                f"The model needs {model.kinds[name]}s in “{name}”, which holds {column.kind}."
            )
        columns[name] = read_columns(table, [column.name])[column.name]
    return columns


def _errors(model: LinearModel, table: Table, value: Floats) -> Errors | None:
    assert model.spec.response
    names = names_in(model.spec.response)
    found = [match_name(name, table.names) for name in names]
    if not all(name and table[name].kind != "text" for name in found):
        return None
    y = evaluate(model.spec.response, _matching(model, table, names), table.size)
    known = np.isfinite(y) & np.isfinite(value)
    return Errors(y[known], (y - value)[known]) if known.any() else None
