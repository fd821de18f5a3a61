"""A line's calculation as a textbook sets it out, with the user's own numbers."""

import numpy as np

from model.core.expressions.tree import evaluate, label
from model.core.notices import Undefined
from model.core.text.numbers import rounded
from model.core.translation import _
from model.methods.linear.result import Linear
from model.views.sheet import Entry, Heading, Sheet

MOST_ROWS = 30


def working(analysis: Linear) -> tuple[Sheet, list[tuple[str, str]]] | None:
    """The table of deviations, and each step's name with its arithmetic."""
    rows, errors, spec = analysis.training, analysis.errors, analysis.spec
    if (
        not rows
        or not errors
        or not spec.response
        or isinstance(analysis.terms[1].estimate, Undefined)
    ):
        return None
    x = evaluate(spec.factors[0].expression, rows.columns, len(rows))
    y = rows.y
    n = len(rows)
    weights, w = (np.ones(n), "") if rows.weights is None else (rows.weights, "w")
    total, count = float(weights.sum()), "Σw" if w else "n"
    x_mean = float(x[0] + np.average(x - x[0], weights=weights))
    dx, dy = x - x_mean, y - errors.mean
    columns = {
        **({"w": weights} if w else {}),
        "x": x,
        "y": y,
        "x − x̄": dx,
        "y − ȳ": dy,
        f"{w}(x − x̄)²": weights * dx * dx,
        f"{w}(x − x̄)(y − ȳ)": weights * dx * dy,
        f"{w}(y − ŷ)²": weights * errors.residuals**2,
    }
    sums: tuple[Entry, ...] = tuple(
        "" if " − " in key and "(" not in key else float(v.sum()) for key, v in columns.items()
    )
    lines = [
        (Heading(str(rows.ids[i] + 1)), tuple[Entry, ...](float(v[i]) for v in columns.values()))
        for i in range(min(n, MOST_ROWS))
    ]
    if n > MOST_ROWS:
        lines.append((Heading("…"), ("",) * len(columns)))
    table = Sheet(_("Row"), tuple(map(Heading, columns)), (*lines, (Heading("Σ"), sums)), digits=5)

    def show(value: float | Undefined) -> str:
        return rounded(value, 6)

    def signed(value: float | Undefined) -> str:
        return f"({show(value)})" if isinstance(value, float) and value < 0 else show(value)

    a, b = (term.estimate for term in analysis.terms)
    sx, sy, sxx, sxy = (float(weights @ v) for v in (x, y, dx * dx, dx * dy))
    left, whole = errors.residual_squares, errors.total_squares
    steps = [
        (
            _("Names"),
            _("x is {x}, y is {y}, n = {n}").format(
                x=label(spec.factors[0].expression), y=label(spec.response), n=f"{n:,}"
            ),
        ),
        (
            _("Means"),
            f"x̄ = Σ{w}x / {count} = {show(sx)} / {show(total)} = {show(x_mean)}\nȳ = Σ{w}y /"
            f" {count} = {show(sy)} / {show(total)} = {show(errors.mean)}",
        ),
        (
            _("Normal equations"),
            f"{count} a + Σ{w}x b = Σ{w}y:   {show(total)} a + {signed(sx)} b = {show(sy)}\n"
            f"Σ{w}x a + Σ{w}x² b = Σ{w}xy:   {show(sx)} a + {show(float(weights @ x**2))} b ="
            f" {show(float(weights @ (x * y)))}",
        ),
        (
            _("Slope"),
            f"b = Σ{w}(x − x̄)(y − ȳ) / Σ{w}(x − x̄)² = {show(sxy)} / {show(sxx)} = {show(b)}",
        ),
        (
            _("Intercept"),
            f"a = ȳ − b x̄ = {show(errors.mean)} − {signed(b)} × {signed(x_mean)} = {show(a)}",
        ),
        (
            _("Sums of squares"),
            _(
                "total = {total}\nresidual = {residual}\nexplained = total − residual = {explained}"
            ).format(
                total=f"Σ{w}(y − ȳ)² = {show(whole)}",
                residual=f"Σ{w}(y − ŷ)² = {show(left)}",
                explained=show(errors["ss_model"]),
            ),
        ),
        (
            "S",
            _("√(residual / (n − 2)) = {numbers}").format(
                numbers=f"√({show(left)} / {n - 2:,}) = {show(errors['s'])}"
            ),
        ),
        (
            "R²",
            _("explained / total = {numbers}").format(
                numbers=f"{show(errors['ss_model'])} / {show(whole)} = {show(errors['r2'])}"
            ),
        ),
    ]
    return table, steps
