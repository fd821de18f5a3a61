"""Terms and statistics as sheets."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from model.core.translation import _
from model.results.metrics import STATISTICS, Errors, label_of
from model.results.terms import TERM_COLUMNS, TermRow
from model.views.sheet import Heading, Interval, Sheet

FIT = _("Fit")
INTERVAL = Heading(
    _("95% interval"),
    _("The values that these data leave plausible. Of such intervals, 95 in 100 catch the truth."),
    "interval",
)


def terms_sheet(terms: Sequence[TermRow], tooltips: Mapping[str, str] | None = None) -> Sheet:
    """`tooltips` replace those of plain least squares, by their columns' keys."""
    own = tooltips or {}
    columns = tuple(
        Heading(label, own.get(key, tip), key) for key, (label, tip) in TERM_COLUMNS.items()
    )
    rows = tuple((Heading(t.name), tuple(getattr(t, key) for key in TERM_COLUMNS)) for t in terms)
    return Sheet(_("Coefficients"), columns, rows, digits=6)


def with_intervals(terms: Sheet) -> Sheet:
    """With a further column that holds both ends of each interval."""
    ends = (entries for _name, entries in terms.with_columns(("ci_low", "ci_high")).rows)
    spans = (
        Interval(low, high) if isinstance(low, float) and isinstance(high, float) else low
        for low, high in ends
    )
    rows = ((name, (*own, span)) for (name, own), span in zip(terms.rows, spans, strict=True))
    return replace(terms, columns=(*terms.columns, INTERVAL), rows=tuple(rows))


def statistic_heading(key: str, errors: Errors) -> Heading:
    return Heading(label_of(key, errors), STATISTICS[key].tooltip(errors), key)


def metrics_sheet(errors: Errors, keys: Iterable[str], title: str = FIT) -> Sheet:
    return Sheet(title, (), tuple((statistic_heading(key, errors), (errors[key],)) for key in keys))


def narrowed(terms: Sheet) -> Sheet:
    """For the narrow panel, where a long category's name would crowd its levels out."""
    levels = {
        h.label: h.label.partition("[")
        for h, _entries in terms.rows
        if re.fullmatch(r"[^:]+\]", h.label)
    }
    crowded = {name for label, (name, _bracket, _level) in levels.items() if len(label) > 16}
    short = {
        label: f"[{level}"
        for label, (name, _bracket, level) in levels.items()
        if name in crowded and level
    }
    rows = ((Heading(short.get(h.label, h.label), h.label), e) for h, e in terms.rows)
    return replace(terms, rows=tuple(rows))
