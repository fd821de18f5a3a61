"""A model applied to new rows."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from model.core.arrays import Array, Floats
from model.core.expressions.inverse import in_own_units
from model.core.expressions.tree import Name, evaluate, label, names_in, renamed
from model.core.notices import Notice, Refusal
from model.core.text.names import unused_name
from model.core.text.numbers import cell_text, value_text
from model.core.text.phrases import listing
from model.core.translation import _, ngettext
from model.data.categories import Categories
from model.data.cells import Cells
from model.data.table import Column, Table, is_missing
from model.document.document import Document
from model.fitting.model import Model
from model.fitting.rows import Columns, read_columns
from model.results.metrics import ERROR_KEYS, Errors
from model.results.sheets import metrics_sheet
from model.views.sheet import Entry, Heading, Sheet, Uncertain, listed

INTERVALS = {
    "ci": Heading(
        _("Mean, 95%"), _("Where the average of many such rows lies, with 95% confidence.")
    ),
    "pi": Heading(_("One new row, 95%"), _("Where a single new row will fall, 95 times in 100.")),
}
NEEDS = {
    "number": _("The model needs numbers in “{name}”"),
    "date": _("The model needs dates in “{name}”"),
    "time": _("The model needs times in “{name}”"),
}
HOLDS = {
    "number": _("the column holds numbers"),
    "date": _("the column holds dates"),
    "time": _("the column holds times"),
    "text": _("the column holds text"),
}


@dataclass(frozen=True)
class Predictions:
    """`value` and its intervals; for a transformed response, again as `median` in its own units."""

    columns: dict[str, Array]
    notices: list[Notice]
    scores: Sheet | None = None  # if the table holds the response

    def for_reading(self) -> "Predictions":
        """Without intervals that the model does not give, and with the own units' median first."""
        keys = sorted(self.columns, key=lambda key: not key.startswith("median"))
        given = [key for key in keys if key == "value" or not is_missing(self.columns[key]).all()]
        return replace(self, columns={key: self.columns[key] for key in given})

    def beside(self, table: Table) -> Table:
        for key, values in self.columns.items():
            name = unused_name("predicted" if key == "value" else key, table.names)
            table = table.with_column(
                name, Column(name, "text" if values.dtype == object else "number", Cells(values))
            )
        return table


def predict(model: Model, table: Table, typed: bool = False) -> Predictions:
    """`typed` is for one row that the user has typed, which the notices then do not count."""
    if model.headings():
        return _labelled(model, table, typed)
    assert model.spec.response
    response = model.spec.response
    optional = [
        name
        for name in replace(model.spec, cluster=None).columns
        if name not in model.spec.predictors and _usable(model, table, name)
    ]
    columns = matching(model, table, [*model.spec.predictors, *optional])
    found = model.apply(columns, table.size)
    notices = unseen_values(model, columns, np.isfinite(found["value"]), typed=typed)
    notices += _filled_in(model, table)
    if (
        model.spec.weights
        and not np.isnan(found["ci_low"]).all()
        and np.isnan(found["pi_low"]).all()
    ):
        text = _("The interval for one new row needs its {weights}, and is withheld.").format(
            weights=label(model.spec.weights)
        )
        notices.append(Notice("info", "no-weight", text))
    if (
        not isinstance(response, Name)
        and (median := in_own_units(response, found["value"])) is not None
    ):
        found["median"] = median
        for kind in INTERVALS:
            ends = np.array(
                [in_own_units(response, found[f"{kind}_{end}"]) for end in ("low", "high")]
            )
            ends = np.where(ends[:1] > ends[1:], ends[::-1], ends)
            # Past a pole, as with 1/y, an interval no longer holds its own middle.
            ends[:, (ends[0] > median) | (ends[1] < median)] = np.nan
            found[f"median_{kind}_low"], found[f"median_{kind}_high"] = ends
    scores = None
    if set(names_in(response)) <= set(columns):
        y = evaluate(response, columns, table.size)
        known = np.isfinite(y) & np.isfinite(found["value"])
        scores = (
            metrics_sheet(Errors(y[known], (y - found["value"])[known]), ERROR_KEYS)
            if known.any()
            else None
        )
    return Predictions(found, notices, scores)


def _labelled(model: Model, table: Table, typed: bool) -> Predictions:
    columns = matching(model, table, model.spec.predictors)
    found = model.apply(columns, table.size)
    labels = found[model.verdict or next(iter(found))]
    given = ~is_missing(labels)
    notices = unseen_values(model, columns, given, ranges="ci_low" in found, typed=typed)
    notices += _filled_in(model, table)
    truth = model.spec.response and table.match(model.spec.columns[0])
    if truth and labels.dtype == object:
        true = Categories.of(table.values(truth))
        if (known := given & (true.codes >= 0)).any():
            right = float(
                np.mean(np.array(true.levels, object)[true.codes[known]] == labels[known])
            )
            accuracy = Heading(_("Accuracy"), key="accuracy")
            return Predictions(found, notices, listed(_("Fit"), {accuracy: right}))
    return Predictions(found, notices)


def with_computed(table: Table, source: Table, names: list[str]) -> Table:
    """With those of the names that it lacks, where the `source` says how to work them out."""
    for name in (name for name in names if name in source.names and not table.match(name)):
        if expression := source[name].expression:
            used = names_in(expression)
            wider = with_computed(table, source, used)
            found = {
                n: own
                for n in used
                if (own := wider.match(n)) and wider[own].kind == source[n].kind
            }
            if len(found) == len(used):
                table = wider.with_column(
                    name, replace(Column.blank(name), expression=renamed(expression, found))
                )
    return table


def _filled_in(model: Model, table: Table) -> list[Notice]:
    notices = []
    for name in model.spec.predictors:
        known = model.inputs[name]
        if known.fill is not None and len(
            gaps := np.flatnonzero(is_missing(table.values(table.find(name).name)))
        ):
            text = ngettext(
                "{n:,} row has no {name}, and is predicted with {value}.",
                "{n:,} rows have no {name}, and are predicted with {value}.",
                len(gaps),
            ).format(n=len(gaps), name=name, value=value_text(known.fill, known.kind))
            notices.append(Notice("info", "filled", text, gaps))
    return notices


def unmatched(model: Model, table: Table) -> dict[str, list[str]]:
    """For each predictor that the table lacks, the columns that could be it. Or nothing."""
    taken = set(map(table.match, model.spec.columns))
    found = {
        name: [
            column.name
            for column in table.columns
            if column.name not in taken and model.inputs[name].kind in (column.kind, "text")
        ]
        for name in model.spec.predictors
        if not table.match(name)
    }
    return found if all(found.values()) else {}


def predict_document(
    model: Model, document: Document, matched: Mapping[str, str] | None = None
) -> tuple[Table, Predictions]:
    """For the rows as they are shown, with any doubts about how the model's columns were read."""
    table = document.table.taking(document.shown_rows())
    values = {
        own: Column(name, table[own].kind, Cells(table.values(own)))
        for own, name in (matched or {}).items()
    }
    predictions = predict(model, replace(table, columns=(*table.columns, *values.values())))
    used = {*map(table.match, model.spec.columns), *values}
    read = document.receipt.notices if document.receipt else ()
    predictions.notices.extend(n for n in read if not n.columns or used.intersection(n.columns))
    return table, predictions


def _label_sheet(model: Model, predictions: Predictions) -> Sheet:
    first = {key: column[0] for key, column in predictions.columns.items()}
    names = model.headings()

    def entry(value: Any) -> Entry:
        return (value or "") if isinstance(value, str | None) else float(value)

    rows = tuple((Heading(name), (entry(first[key]),)) for key, name in names.items())
    return Sheet(_("Prediction"), (), rows)


def one_row_sheet(model: Model, predictions: Predictions) -> Sheet:
    """The first row's prediction, for reading."""
    if model.headings():
        return _label_sheet(model, predictions)
    assert model.spec.response
    values = {key: float(column[0]) for key, column in predictions.columns.items()}
    scales = {label(model.spec.response): ("value", "")}
    if "median" in values:
        title = _("{name} (median)").format(name=names_in(model.spec.response)[0])
        scales = {title: ("median", "median_"), **scales}
    rows: list[tuple[Heading, tuple[Entry, ...]]] = []
    for name, (middle, prefix) in scales.items():
        rows.append((Heading(name), (_within(values[middle], values, f"{prefix}ci"), "", "")))
        for kind, heading in INTERVALS.items():
            low, high = values[f"{prefix}{kind}_low"], values[f"{prefix}{kind}_high"]
            if low == low or high == high:
                title = _("Median, 95%") if prefix and kind == "ci" else heading.label
                rows.append(
                    (
                        Heading(f"    {title}", heading.tooltip),
                        ("", *(_within(end, values, prefix + kind) for end in (low, high))),
                    )
                )
    if len(rows) == len(scales):  # it has no intervals
        return Sheet(_("Prediction"), (), tuple((name, e[:1]) for name, e in rows), digits=6)
    columns = Heading(_("Value")), Heading(_("From")), Heading(_("To"))
    return Sheet(_("Prediction"), columns, tuple(rows), digits=6)


def _within(value: float, values: dict[str, float], interval: str) -> float:
    """Rounded as far as an interval's width warrants."""
    error = (values[f"{interval}_high"] - values[f"{interval}_low"]) / 4
    return Uncertain(value, error) if 0 < error < np.inf else value


def _usable(model: Model, table: Table, name: str) -> bool:
    found = table.match(name)
    return found is not None and (
        table[found].kind == model.inputs[name].kind or model.inputs[name].kind == "text"
    )


def matching(model: Model, table: Table, names: list[str]) -> dict[str, Floats | Categories]:
    """The table's columns under the model's names for them."""
    columns: dict[str, Floats | Categories] = {}
    for name in names:
        column, wanted = table.find(name), model.inputs[name].kind
        values, fill = table.values(column.name), model.inputs[name].fill
        if truths := _truths(model.inputs[name].levels, values):
            columns[name] = Categories.of(
                np.array([truths.get(v) for v in values.tolist()], object)
            )
        elif wanted != "text" and is_missing(values).all():
            columns[name] = np.full(table.size, np.nan)
        elif (
            wanted == "text" and column.kind != "text"
        ):  # a few rows of a category can look like numbers
            levels, spelt = set(model.inputs[name].levels), column.written(np.arange(table.size))
            texts = [
                written if written in levels else cell_text(value, column.kind) or stray
                for value, written, stray in zip(
                    values.tolist(), spelt, column.strays.dense(table.size), strict=True
                )
            ]
            columns[name] = Categories.of(np.array(texts, object))
        elif column.kind == wanted:
            columns[name] = read_columns(table, [column.name])[column.name]
        else:
            needs, holds = NEEDS[wanted].format(name=name), HOLDS[column.kind]
            raise Refusal(_("{needs}, but {holds}.").format(needs=needs, holds=holds))
        if isinstance(found := columns[name], Categories) and isinstance(fill, str):
            columns[name] = found.filled(fill)
        elif isinstance(found, np.ndarray) and fill is not None:
            columns[name] = np.where(np.isnan(found), fill, found)
    return columns


def _truths(levels: tuple[str, ...], values: Array) -> dict[Any, str]:
    """Programs spell true and false differently. Empty unless these are both a model's levels."""
    own = {level.casefold(): level for level in levels} if len(levels) == 2 else {}
    if own.keys() != {"true", "false"}:
        return {}
    own |= {"1.0": own["true"], "0.0": own["false"]}
    given = set(values[~is_missing(values)].tolist())
    return {value: own.get(str(value).casefold(), str(value)) for value in given}


def unseen_values(
    model: Model, columns: Columns, predicted: Array, ranges: bool = True, typed: bool = False
) -> list[Notice]:
    """Notices of levels that training never saw, values beyond its range, and other gaps."""
    notices, explained = [], predicted.copy()
    for name in model.spec.predictors:
        known, values = model.inputs[name], columns[name]
        if known.levels:
            found = values if isinstance(values, Categories) else Categories.of(values)
            new = [code for code, level in enumerate(found.levels) if level not in known.levels]
            if len(rows := np.flatnonzero(np.isin(found.codes, new))):
                explained[rows] = True
                levels = listing([f"“{found.levels[code]}”" for code in new])
                text = (
                    _("This has no prediction, as training never saw {levels} in {name}.")
                    if typed
                    else ngettext(
                        "{n} row has no prediction, as training never saw {levels} in {name}.",
                        "{n} rows have no prediction, as training never saw {levels} in {name}.",
                        len(rows),
                    )
                ).format(n=f"{len(rows):,}", levels=levels, name=name)
                notices.append(Notice("warning", "unseen-level", text, rows))
        elif (
            ranges
            and isinstance(values, np.ndarray)
            and len(
                rows := np.flatnonzero(((values < known.low) | (values > known.high)) & predicted)
            )
        ):
            low, high = (value_text(end, known.kind, 4) for end in (known.low, known.high))
            text = (
                _(
                    "This has {name} outside the fitted range, {low} to {high}: that is"
                    " extrapolation."
                )
                if typed
                else ngettext(
                    "{n} row has {name} outside the fitted range, {low} to {high}: that is"
                    " extrapolation.",
                    "{n} rows have {name} outside the fitted range, {low} to {high}: that is"
                    " extrapolation.",
                    len(rows),
                )
            ).format(n=f"{len(rows):,}", name=name, low=low, high=high)
            notices.append(Notice("warning", "extrapolation", text, rows))
    failing, names = model.without_data(columns, len(explained))
    if len(rows := np.flatnonzero(failing & ~explained)):
        explained[rows] = True
        text = (
            _("This has no prediction, as training had no data for that combination of {names}.")
            if typed
            else ngettext(
                "{n} row has no prediction, as training had no data for that combination of"
                " {names}.",
                "{n} rows have no prediction, as training had no data for that combination of"
                " {names}.",
                len(rows),
            )
        ).format(n=f"{len(rows):,}", names=listing(names))
        notices.append(Notice("warning", "no-data", text, rows))
    if len(rows := np.flatnonzero(~explained)):
        text = (
            _("This has no prediction, for lack of a usable value.")
            if typed
            else ngettext(
                "{n} row has no prediction, for lack of a usable value.",
                "{n} rows have no prediction, for lack of a usable value.",
                len(rows),
            )
        ).format(n=f"{len(rows):,}")
        notices.append(Notice("warning", "no-prediction", text, rows))
    return notices
