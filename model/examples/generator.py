"""Data drawn about a known curve, again and again, to show how much a fit varies by chance."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from model.core import limits
from model.core.arrays import Floats
from model.core.text.numbers import rounded
from model.core.translation import _
from model.data.table import Table
from model.document.document import Document
from model.fitting.rows import Rows
from model.fitting.spec import Spec
from model.methods.linear.least_squares import OLS
from model.results.analysis import Analysis
from model.results.parametric import Parametric
from model.results.resampling import Truth
from model.views.view import Curve

MOST_GHOSTS = 40
# Each shape's true curve from x = 0 to 10, and the degree that it is first fitted with.
SHAPES: dict[str, tuple[Callable[[Floats], Floats], int]] = {
    _("Line"): (lambda x: 2 + 0.6 * x, 1),
    _("Parabola"): (lambda x: 2 + 0.25 * (x - 5) ** 2, 2),
    _("Growth"): (lambda x: np.exp(0.22 * x), 2),
    _("Wave"): (lambda x: 5 + 3 * np.sin(0.7 * x), 5),
    _("No relation"): (lambda x: np.full(len(x), 5.0), 1),
}


@dataclass(frozen=True)
class Recipe:
    shape: str = next(iter(SHAPES))
    rows: int = 20
    predictors: int = 1  # each further one adds half its value to y
    noise: float = 1.0  # its standard deviation
    outliers: int = 0
    seed: int = 0

    def document(self) -> Document:
        limits.check_cells(self.rows * (self.predictors + 1), _("The table"))
        rng, (truth, degree) = np.random.default_rng(self.seed), SHAPES[self.shape]
        # The same places in every draw, as a standard error assumes.
        places = np.random.default_rng(0)
        columns = {"x": np.sort(places.uniform(0, 10, self.rows)).round(3)}
        y = truth(columns["x"]) + rng.normal(0, self.noise, self.rows)
        for number in range(2, self.predictors + 1):
            values = places.normal(0, 2, self.rows)
            columns[f"x{number}"] = values - values.mean()
            y += columns[f"x{number}"] / 2
        wild = rng.choice(self.rows, min(self.outliers, self.rows), replace=False)
        y[wild] += (
            rng.choice([-1, 1], len(wild)) * rng.uniform(5, 8, len(wild)) * max(self.noise, 1)
        )
        spec = Spec.of(OLS, "y", *columns).with_degree("x", degree)
        return Document(Table.of(columns | {"y": y}), (spec,))


@dataclass(frozen=True)
class Simulation:
    recipe: Recipe
    ghosts: tuple[Curve, ...] = ()
    slopes: tuple[float, ...] = ()  # the coefficient of x in each earlier draw

    def truth(self, x: Floats, group: int = 0) -> Floats:
        return SHAPES[self.recipe.shape][0](x)

    @staticmethod
    def can_be_drawn_on(analysis: Analysis) -> bool:
        slicer, view = analysis.slicer, analysis.view
        is_plain = slicer and slicer.along == "x" and not slicer.against_predicted
        is_linear = not (view.x_axis.log or view.y_axis.log)
        return bool(
            is_plain
            and analysis.spec.response_label == "y"
            and is_linear
            and not view.x_axis.levels
        )

    def behind(self, analysis: Analysis) -> Truth | None:
        """What the rows were drawn from, while the model still reads them as they were made."""
        table, others = analysis.document.table, range(2, self.recipe.predictors + 1)
        names = [f"x{number}" for number in others]
        is_whole = all(name in table.names and table[name].kind == "number" for name in names)
        if not (self.can_be_drawn_on(analysis) and is_whole):
            return None

        def mean(rows: Rows) -> Floats:
            further = sum(np.nan_to_num(table.values(name, rows.ids)) for name in names)
            return self.truth(np.asarray(rows.columns["x"])) + further / 2

        return Truth(mean, self.recipe.noise)

    def again(self, last: Analysis) -> "Simulation":
        """The next draw, with the last one's fit as a ghost."""
        ghosts, slopes = self.ghosts, self.slopes
        if last.view.curve and self.can_be_drawn_on(last):
            x = np.linspace(-2, 12, 300)
            ghost: Curve = partial(_traced, x, last.view.curve(x, 0))
            ghosts = (*ghosts[1 - MOST_GHOSTS :], ghost)
            slopes = (*slopes, *_slope(last)[:1])
        return Simulation(replace(self.recipe, seed=self.recipe.seed + 1), ghosts, slopes)

    def sentence(self, analysis: Analysis) -> str:
        now = _slope(analysis)
        if len(self.slopes) < 2 or len(now) < 2:
            return _(
                "These data are generated about the dashed curve. Draw again, and the "
                "earlier fits stay as ghosts: their spread is what a standard error "
                "measures."
            )
        spread = float(np.std([*self.slopes, now[0]], ddof=1))
        return _(
            "Over {n} draws, the coefficient of x had a standard deviation of "
            "{spread}. From this draw alone, its standard error is {value}."
        ).format(n=len(self.slopes) + 1, spread=rounded(spread, 2), value=rounded(now[1], 2))


def _traced(known_x: Floats, known_y: Floats, x: Floats, group: int) -> Floats:
    return np.interp(x, known_x, known_y, np.nan, np.nan)


def _slope(analysis: Analysis) -> list[float]:
    """The coefficient of x and its standard error, as far as they exist."""
    terms = analysis.terms if isinstance(analysis, Parametric) else []
    found = (value for t in terms if t.name == "x" for value in (t.estimate, t.std_error))
    return [value for value in found if isinstance(value, float)]
