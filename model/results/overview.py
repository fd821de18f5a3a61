"""Every column at a glance, and how much of a response each explains alone."""

from dataclasses import dataclass, replace

import numpy as np

from model.core import progress
from model.core.arrays import Array, Floats, Ids
from model.core.expressions.tree import Expression, evaluate, names_in
from model.core.notices import Refusal
from model.core.text.kinds import Kind
from model.core.translation import _
from model.data.categories import Categories
from model.data.table import Table, is_missing
from model.document.choosing import names_rows
from model.document.document import Document
from model.fitting.spec import Spec
from model.results.metrics import Errors
from model.results.regression import Regression
from model.results.validation import refit
from model.views.sheet import Heading, Sheet

SAMPLED_ROWS = 20_000  # a strength is then good to about 0.01
COSTED_CELLS = 3_000_000  # rows, times predictors, times the refits
BARS, MOST_BINS, MOST_CLASSES = 14, 20, 20
KINDS = {"number": _("numbers"), "date": _("dates"), "time": _("times"), "text": _("text")}
STRENGTH = Heading(
    _("Strength"),
    _("The share of the response's variance that it explains alone, bends included, less chance."),
)


@dataclass(frozen=True)
class Glance:
    name: str
    kind: Kind
    missing: int
    bars: tuple[float, ...]  # its histogram, or its commonest levels, as shares of the tallest
    distinct: int  # among the rows that were looked at
    is_usable: bool  # as constants and identifiers are not
    strength: float | None = None


@dataclass(frozen=True)
class Overview:
    rows: int
    columns: tuple[Glance, ...]
    response: str | None = None

    @classmethod
    def of(
        cls, document: Document, response: str | None = None, over: Expression | None = None
    ) -> "Overview":
        """With `over`, such as an exposure, it is the response's rate that is to be explained."""
        table, in_play = document.table, document.in_play()
        ids = np.flatnonzero(in_play)
        if (rows := len(ids)) > SAMPLED_ROWS:
            ids = np.sort(np.random.default_rng(0).choice(ids, SAMPLED_ROWS, replace=False))
        target = _target(table, response, ids) if response else None
        if over and target is not None:
            sizes = evaluate(over, {n: _numbers(table, n, ids) for n in names_in(over)}, len(ids))
            target = _scaled(target[:, 0] / np.where(sizes > 0, sizes, np.nan))[:, None]
        columns = []
        for place, column in enumerate(table.columns):
            progress.report(place / len(table.columns))
            missing = int(np.count_nonzero(is_missing(table.values(column.name)) & in_play))
            values = _numbers(table, column.name, ids)
            glance = _glance(table, column.name, values, missing)
            if target is not None and glance.is_usable and column.name != response:
                glance = replace(glance, strength=_strength(values, column.kind == "text", target))
            columns.append(glance)
        return cls(rows, tuple(columns), response)

    @property
    def ranked(self) -> list[Glance]:
        """The response, then the strongest first. With no response, as the table has them."""
        if not self.response:
            return list(self.columns)
        return sorted(
            self.columns,
            key=lambda c: (c.name != self.response, c.strength is None, -(c.strength or 0)),
        )

    @property
    def strongest(self) -> Glance | None:
        """Passing over the response's own classes under other names."""
        own, *others = self.ranked
        ranked = (column for column in others if column.strength is not None)
        few = own.distinct <= MOST_CLASSES and own.distinct < self.rows / 3
        return next(
            (
                c
                for c in ranked
                if not (few and c.distinct == own.distinct and (c.strength or 0) > 1 - 1e-9)
            ),
            None,
        )

    def sheet(self) -> Sheet:
        rows = (
            (
                Heading(c.name),
                (KINDS[c.kind], f"{c.missing:,}", "" if c.strength is None else c.strength),
            )
            for c in self.ranked
        )
        columns = Heading(_("Holds")), Heading(_("Missing")), STRENGTH
        sheet = Sheet(_("Column"), columns, tuple(rows), decimals=3)
        return sheet if self.response else sheet.with_columns(each.name for each in columns[:2])


def _numbers(table: Table, name: str, ids: Ids) -> Floats:
    """Text is given as codes. NaN is missing."""
    values = table.values(name, ids)
    if values.dtype != object:
        return np.where(np.isfinite(values), values, np.nan)
    codes = Categories.of(values).codes
    return np.where(codes < 0, np.nan, codes)


def _glance(table: Table, name: str, values: Floats, missing: int) -> Glance:
    kind, known = table[name].kind, values[np.isfinite(values)]
    distinct, counts = np.unique(known, return_counts=True)
    if kind == "text":
        counts = np.sort(counts)[::-1][:BARS]
    elif len(distinct) > BARS:
        places = (distinct / 2 - distinct[0] / 2) / (distinct[-1] / 2 - distinct[0] / 2) * BARS
        if not (distinct % 1).any() and (size := distinct[-1] - distinct[0] + 1) < 30 * BARS:
            places = (distinct - distinct[0]) / np.ceil(size / BARS)  # or some bars would hold more
        counts = np.bincount(places.astype(int).clip(max=BARS - 1), counts)
    is_label = (
        len(distinct) > max(len(known) / 2, 10) if kind == "text" else names_rows(table, name)
    )
    bars = tuple((counts / counts.max(initial=1)).tolist())
    return Glance(name, kind, missing, bars, len(distinct), len(distinct) > 1 and not is_label)


def _target(table: Table, response: str, ids: Ids) -> Floats:
    """A column for a number, or one for each of the commonest classes."""
    values = _numbers(table, response, ids)
    if table[response].kind != "text":
        return _scaled(values)[:, None]
    classes, counts = np.unique(values[np.isfinite(values)], return_counts=True)
    is_class = values[:, None] == classes[np.argsort(-counts)[:MOST_CLASSES]]
    return np.where(np.isnan(values)[:, None], np.nan, is_class)


def _scaled(values: Floats) -> Floats:
    """So that no square overflows."""
    return values / (np.fmax.reduce(np.abs(values), initial=0) or 1.0)


def _strength(values: Floats, is_text: bool, target: Floats) -> float:
    """Adjusted R²: of the levels' means; or of a line, or one in each of several bins if better.

    Rows that lack the column count as unexplained, or a nearly empty one could come first.
    """
    has_response = np.isfinite(target).all(axis=1)
    known = has_response & np.isfinite(values)
    x, y, n = values[known], target[known], int(known.sum())
    if n < 3 or not (total := float(np.square(y := y - y.mean(axis=0)).sum())):
        return 0.0

    def adjusted(groups: Array, along: Floats | None = None) -> float:
        counts = np.bincount(groups).clip(min=1)
        sums = np.array([np.bincount(groups, each) for each in y.T])
        explained, terms = (np.square(sums) / counts).sum(), len(np.unique(groups))
        if along is not None:
            along = along - (np.bincount(groups, along) / counts)[groups]
            squares = np.bincount(groups, np.square(along))
            sloped = squares > 1e-24 * counts
            products = np.array([np.bincount(groups, each * along) for each in y.T])
            explained += (np.square(products[:, sloped]) / squares[sloped]).sum()
            terms += int(sloped.sum())
        return 1 - (1 - float(explained) / total) * (n - 1) / (n - terms) if n > terms else 0.0

    if is_text:
        share = adjusted(x.astype(int))
    else:
        x, bins = _scaled(x), min(int(n ** (1 / 3)), MOST_BINS)
        edges = np.quantile(x, np.arange(1, bins) / bins)
        share = max(adjusted(np.zeros(n, int), x), adjusted(np.searchsorted(edges, x), x))
    return min(max(share, 0.0), 1.0) * n / int(has_response.sum())


def costs_of_dropping(result: Regression) -> dict[str, float]:
    """For each predictor: the share of the response's variance that only it explains."""
    spec, rows = result.spec, result.training
    if not (rows and result.fit and "formula" in spec.method.takes) or len(spec.explanatory) < 2:
        return {}
    rows = rows.sample(min(max(COSTED_CELLS // len(spec.explanatory) ** 2, 3_000), SAMPLED_ROWS))

    def unexplained(tried: Spec) -> float:
        progress.report()
        errors = Errors(rows.y, refit(tried, rows).residuals, rows.weights)
        return 1 - share if isinstance(share := errors["r2"], float) else 0.0

    try:
        whole = unexplained(spec)
        return {
            name: max(unexplained(spec.without_column(name)) - whole, 0.0)
            for name in spec.explanatory
        }
    except Refusal:
        return {}
