"""Terms that add nothing to the earlier ones are dropped, and named."""

from model.core.notices import Notice, Refusal
from model.core.text.phrases import listing, rows_counted
from model.core.translation import _, ngettext
from model.fitting.design import Design
from model.fitting.encoder import Encoder
from model.fitting.rows import Rows
from model.fitting.solver import Redundant, Solution, solve


def solve_without_redundant(encoder: Encoder, rows: Rows, centre: float) -> tuple[Design, Solution]:
    while encoder.products:
        design = encoder.design(rows.columns, len(rows))
        try:
            return design, solve(design, rows.y, centre, rows.weights)
        except Redundant as found:
            gone = set(found.columns)
            encoder = encoder.keeping([p for i, p in enumerate(encoder.products) if i not in gone])
    raise Refusal(
        _("Every predictor is zero and there is no intercept, so there is nothing to fit.")
    )


def dropped_notices(encoder: Encoder, kept: Encoder, n: int) -> tuple[Notice, ...]:
    dropped = sorted(set(encoder.products) - set(kept.products), key=encoder.products.index)
    if not dropped:
        return ()
    names = listing([f"“{encoder.name(product)}”" for product in dropped])
    variables = [encoder.variables[index] for product in dropped for index, _power in product]
    if n == 1:
        text = _("One point is not enough to give a slope.")
    elif all(v.low == v.high and len(v.levels or ()) < 2 for v in variables):
        text = ngettext(
            "{names} is the same in every row, so no slope can be found.",
            "{names} are the same in every row, so no slope can be found.",
            len(dropped),
        ).format(names=names)
    elif all(sum(bool(encoder.variables[i].levels) for i, _power in p) > 1 for p in dropped):
        text = ngettext(
            "Some combinations of levels have no rows, so {names} is dropped.",
            "Some combinations of levels have no rows, so {names} are dropped.",
            len(dropped),
        ).format(names=names)
    elif len(encoder.products) > n:
        text = ngettext(
            "The model has {terms:,} terms but only {rows}, so {names} is dropped.",
            "The model has {terms:,} terms but only {rows}, so {names} are dropped.",
            len(dropped),
        ).format(terms=len(encoder.products), rows=rows_counted(n), names=names)
    else:
        text = ngettext(
            "{names} can be worked out from earlier terms, so it is dropped.",
            "{names} can be worked out from earlier terms, so they are dropped.",
            len(dropped),
        ).format(names=names)
    return (Notice("warning", "redundant", text),)
