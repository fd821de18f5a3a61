"""Terms and statistics as sheets."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from model.core.translation import _
from model.results.metrics import STATISTICS, Errors, label_of
from model.results.terms import TERM_COLUMNS, TermRow
from model.views.sheet import Heading, Sheet

FIT = _("Fit")


def terms_sheet(terms: Sequence[TermRow], tooltips: Mapping[str, str] | None = None) -> Sheet:
    """`tooltips` replace those of plain least squares, by their columns' keys."""
    own = tooltips or {}
    columns = tuple(
        Heading(label, own.get(key, tip), key) for key, (label, tip) in TERM_COLUMNS.items()
    )
    rows = tuple((Heading(t.name), tuple(getattr(t, key) for key in TERM_COLUMNS)) for t in terms)
    return Sheet(_("Coefficients"), columns, rows, digits=6)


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
