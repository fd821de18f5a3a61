"""A fitted curve read backwards: x from readings of y."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from model.core.arrays import Floats
from model.core.expressions.tree import evaluate, names_in
from model.core.notices import Refusal, Undefined, Value
from model.core.text.numbers import rounded, value_text
from model.core.translation import _, ngettext
from model.data.categories import Categories
from model.fitting.model import ParametricModel
from model.fitting.rows import Columns, Rows
from model.views.sheet import Heading, Sheet

MOST_STANDARDS = 500
OPEN = Undefined(_("The curve is too flat or too uncertain to bound x on this side."))
NO_INTERVAL = Undefined(_("This model gives no interval for a new reading."))


@dataclass(frozen=True)
class Crossing:
    x: float
    low: Value
    high: Value
    within: bool  # the range of the standards
    height: float  # of the curve there


def invertible_along(model: ParametricModel) -> str | None:
    """The one numeric predictor, if there is just one."""
    numeric = [name for name in model.spec.predictors if not model.inputs[name].levels]
    single = len(numeric) == 1 and model.spec.response and len(names_in(model.spec.response)) == 1
    return numeric[0] if single and model.calibrates else None


class Calibration:
    def __init__(self, model: ParametricModel, levels: Columns) -> None:
        """`levels` holds one value for each category in the model."""
        along = invertible_along(model)
        assert along
        self._model, self._along, self._levels = model, along, levels
        known = self._known = model.inputs[along]
        beyond = (known.high - known.low) * np.geomspace(1e-3, 1e3, 200)
        inside = np.linspace(known.low, known.high, 1000)
        near_zero = np.geomspace(known.low / 1e6, known.high, 600) if known.low > 0 else inside
        grid = np.unique(
            np.concatenate([known.low - beyond, inside, near_zero, known.high + beyond])
        )
        first, last = np.searchsorted(grid, [known.low, known.high])
        below, above = self._steady(grid[: first + 1][::-1]), self._steady(grid[last:])
        self._grid = grid[first + 1 - below : last + above]

    def _steady(self, outwards: Floats) -> int:
        """How many of these places come before the curve turns back, or leaps across a pole."""
        with np.errstate(all="ignore"):
            signs = np.sign(np.diff(self._height(outwards)))
        turned = (np.maximum.accumulate(signs) > 0) & (np.minimum.accumulate(signs) < 0)
        return 1 + int(np.argmax(np.append(turned | np.isnan(signs), True)))

    def _columns(self, x: Floats) -> Columns:
        first = np.zeros(len(x), int)
        return self._model.held(
            len(x), {**{n: v[first] for n, v in self._levels.items()}, self._along: x}
        )

    def _height(self, x: Floats) -> Floats:
        return self._model.predict(self._columns(x), len(x))

    def solve(self, readings: list[float], intervals: bool = True) -> list[Crossing]:
        """Every x whose curve meets the readings' mean. Any among the standards hide the rest."""
        response = self._model.spec.response
        assert response
        values = evaluate(response, {names_in(response)[0]: np.array(readings)}, len(readings))
        if not np.isfinite(values).all():
            raise Refusal(_("A reading is outside what the response's transformation can take."))
        target = float(values.mean())

        def outside(x: Floats) -> Floats:
            """Positive where the readings would be a surprise, so outside the interval."""
            of_mean, scatter = self._model.variances(self._columns(x), len(x))
            return np.abs(self._height(x) - target) - self._model.critical * np.sqrt(
                of_mean + scatter / len(readings)
            )

        solutions = []
        with np.errstate(all="ignore"):
            for x in _crossings(lambda x: self._height(x) - target, self._grid):
                low: Value = NO_INTERVAL
                high: Value = NO_INTERVAL
                if intervals and np.isfinite(outside(np.array([x]))[0]):
                    edges = _crossings(outside, np.union1d(self._grid, [x]))
                    low = max((edge for edge in edges if edge <= x), default=OPEN)
                    high = min((edge for edge in edges if edge >= x), default=OPEN)
                    if outside(np.array([x]))[0] >= 0:  # a perfect fit
                        low = high = x
                slack = 1e-9 * (self._known.high - self._known.low)
                within = self._known.low - slack <= x <= self._known.high + slack
                solutions.append(Crossing(x, low, high, within, target))
        if any(solution.within for solution in solutions):
            return [solution for solution in solutions if solution.within]
        return sorted(solutions, key=lambda s: max(self._known.low - s.x, s.x - self._known.high))[
            :1
        ]

    def report(
        self, readings: list[float], solutions: list[Crossing] | None = None
    ) -> tuple[Sheet | None, str]:
        """`solutions` are given if they are already known."""
        solutions = self.solve(readings) if solutions is None else solutions
        along, kind = self._along, self._known.kind
        mean = rounded(float(np.mean(readings)), 6)
        if not solutions:
            return (
                None,
                _(
                    "The curve never reaches {mean} before it turns or ends, so there is no"
                    " {along}."
                ).format(mean=mean, along=along),
            )
        word = (
            ngettext(
                "The curve meets that reading at {n} value of {along}.",
                "The curve meets that reading at {n} values of {along}.",
                len(solutions),
            ).format(n=f"{len(solutions):,}", along=along)
            if len(solutions) > 1
            else ""
        )
        if not solutions[0].within:
            word = _(
                "That {along} is outside the range of the standards: it is extrapolation."
            ).format(along=along)
        if any(OPEN in (solution.low, solution.high) for solution in solutions):
            flat = _("The curve is too flat here for the interval to have two ends.")
            word = f"{word} {flat}".strip()
        rows = tuple(
            (
                Heading(along),
                tuple(
                    v if kind == "number" or isinstance(v, Undefined) else value_text(v, kind)
                    for v in (s.x, s.low, s.high)
                ),
            )
            for s in solutions[:10]
        )
        interval = _("Every value whose 95% prediction interval holds the mean of the readings.")
        columns = Heading(_("Value")), Heading(_("95% from"), interval), Heading(_("To"), interval)
        title = ngettext(
            "From {n} reading, mean {mean}", "From {n} readings, mean {mean}", len(readings)
        ).format(n=f"{len(readings):,}", mean=mean)
        return Sheet(title, columns, rows, digits=5), word


def recovery(model: ParametricModel, rows: Rows) -> Sheet | None:
    """Each standard read back from its own response, as a percentage of what it is."""
    along = invertible_along(model)
    if (
        not along
        or len(rows) > MOST_STANDARDS
        or model.inputs[along].kind != "number"
        or not model.spec.response
    ):
        return None
    known = rows.columns[along]
    readings = rows.columns[names_in(model.spec.response)[0]]
    assert isinstance(known, np.ndarray) and isinstance(readings, np.ndarray)
    lines = []
    for place, (x, reading) in enumerate(zip(known.tolist(), readings.tolist(), strict=True)):
        levels: dict[str, Floats | Categories] = {
            name: rows.columns[name][place : place + 1]
            for name in model.spec.predictors
            if name != along
        }
        found = [
            solution.x for solution in Calibration(model, levels).solve([reading], intervals=False)
        ]
        back: Value = (
            min(found, key=lambda value: abs(value - x))
            if found
            else Undefined(_("The curve never reaches this reading."))
        )
        percent = back
        if not isinstance(back, Undefined):
            percent = 100 * back / x if x else Undefined(_("A blank has no percentage."))
        named = (v.levels[v.codes[0]] for v in levels.values() if isinstance(v, Categories))
        lines.append(
            (
                Heading(", ".join([_("row {row}").format(row=rows.ids[place] + 1), *named])),
                (x, back, percent),
            )
        )
    columns = (
        Heading(along),
        Heading(_("Read back")),
        Heading(_("Recovery %"), _("100 × read back / known value")),
    )
    return Sheet(_("Standards"), columns, tuple(lines))


def _crossings(function: Callable[[Floats], Floats], grid: Floats) -> list[float]:
    """Where a function passes through zero, each narrowed down by repeated subdivision."""
    values = function(grid)
    found = grid[values == 0].tolist() if np.count_nonzero(values == 0) < 10 else []
    for place in np.flatnonzero(np.sign(values[:-1]) * np.sign(values[1:]) < 0)[:20].tolist():
        low, high = grid[place], grid[place + 1]
        for _pass in range(7):
            finer = np.linspace(low, high, 200)
            heights = function(finer)
            step = int(np.argmax(np.sign(heights) != np.sign(values[place])))
            low, high = finer[max(step - 1, 0)], finer[step]
        if abs(heights[step]) <= abs(values[place : place + 2]).max():  # else a pole
            found.append(float(high))
    return sorted(found)
