"""Terms that add nothing to the earlier ones are dropped, and named."""

from model.core.notices import Notice, Refusal
from model.core.text.phrases import count, listing
from model.fitting.encoder import Design, Encoder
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
    raise Refusal("Every predictor is zero and there is no intercept, so there is nothing to fit.")


def dropped_notices(encoder: Encoder, kept: Encoder, n: int) -> tuple[Notice, ...]:
    dropped = sorted(set(encoder.products) - set(kept.products), key=encoder.products.index)
    if not dropped:
        return ()
    names = listing([f"“{encoder.name(product)}”" for product in dropped])
    is_are, it_they = ("is", "it") if len(dropped) == 1 else ("are", "they")
    variables = [encoder.variables[index] for product in dropped for index, _ in product]
    if n == 1:
        text = "One point is not enough to give a slope."
    elif all(v.low == v.high and len(v.levels or ()) < 2 for v in variables):
        text = f"{names} {is_are} the same in every row, so no slope can be found."
    elif all(sum(bool(encoder.variables[i].levels) for i, _ in p) > 1 for p in dropped):
        text = f"Some combinations of levels have no rows, so {names} {is_are} dropped."
    elif len(encoder.products) > n:
        text = (
            f"The model has {len(encoder.products):,} terms but only {count(n, 'row')},"
            f" so {names} {is_are} dropped."
        )
    else:
        text = f"{names} can be worked out from earlier terms, so {it_they} {is_are} dropped."
    return (Notice("warning", "redundant", text),)
