"""The ANOVA table: what each term adds to those before it."""

import numpy as np

from model.distributions import f_upper
from model.models.linear import LinearModel
from model.showing.sheet import Entry, Heading, Sheet
from model.stats.metrics import Errors

COLUMNS = (
    Heading("df", "Degrees of freedom: the coefficients that it takes."),
    Heading("SS", "The sum of squares that it explains beyond the terms above it (type I)."),
    Heading("MS", "The mean square.\nSS / df"),
    Heading("F", "Its mean square against the residuals'.\nMS / residual MS"),
    Heading("p", "The chance of an F this large if the term added nothing."),
)


def anova(errors: Errors) -> Sheet | None:
    fit = errors.fit
    if (
        not fit
        or fit.factor is None
        or fit.explained is None
        or not isinstance(fit.model, LinearModel)
    ):
        return None
    encoder, spare = fit.model.encoder, errors.n - errors.terms
    parts: dict[str, list[float]] = {}
    for product, square in zip(
        encoder.products, np.square(fit.factor @ fit.model.coefficients).tolist(), strict=True
    ):
        if product:
            parts.setdefault(encoder.name(product, levels=False), []).append(square)
    if len(parts) > 1:
        parts["Model (all terms)"] = [square for squares in parts.values() for square in squares]
    noise = errors.residual_squares / spare if spare else 0.0

    def row(count: int, squares: float) -> tuple[Entry, ...]:
        f = squares / count / noise if noise else None
        return (
            float(count),
            squares,
            squares / count,
            *(("", "") if f is None else (f, f_upper(f, count, spare))),
        )

    rows = [(Heading(name), row(len(squares), sum(squares))) for name, squares in parts.items()]
    rows.append(
        (
            Heading("Residual"),
            (float(spare), errors.residual_squares, noise if spare else "", "", ""),
        )
    )
    rows.append(
        (Heading("Total"), (float(errors.n - errors.centred), errors.total_squares, "", "", ""))
    )
    return Sheet("ANOVA", COLUMNS, tuple(rows), digits=5)
