"""Terms and statistics as sheets."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from model.results.metrics import STATISTICS, Errors, label_of
from model.results.terms import TERM_COLUMNS, TermRow
from model.views.sheet import Heading, Sheet


def terms_sheet(terms: Sequence[TermRow]) -> Sheet:
    columns = tuple(Heading(*about, key) for key, about in TERM_COLUMNS.items())
    rows = tuple((Heading(t.name), tuple(getattr(t, key) for key in TERM_COLUMNS)) for t in terms)
    return Sheet("Coefficients", columns, rows, digits=6)


def statistic_heading(key: str, errors: Errors) -> Heading:
    return Heading(label_of(key, errors), STATISTICS[key].tooltip(errors), key)


def metrics_sheet(errors: Errors, keys: Iterable[str], title: str = "Fit") -> Sheet:
    return Sheet(title, (), tuple((statistic_heading(key, errors), (errors[key],)) for key in keys))


def narrowed(terms: Sheet) -> Sheet:
    """For the narrow panel, where a long category's name would crowd its levels out."""
    levels = {
        h.label: h.label.partition("[") for h, _ in terms.rows if re.fullmatch(r"[^:]+\]", h.label)
    }
    crowded = {name for label, (name, _, _) in levels.items() if len(label) > 16}
    short = {
        label: f"[{level}"
        for label, (name, _, level) in levels.items()
        if name in crowded and level
    }
    rows = ((Heading(short.get(h.label, h.label), h.label), e) for h, e in terms.rows)
    return replace(terms, rows=tuple(rows))
