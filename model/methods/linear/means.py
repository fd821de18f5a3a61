"""A category's adjusted means, Tukey's differences between them, and each level's slopes."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from model.core import progress
from model.core.arrays import Floats
from model.core.distributions import PValue, t_two_sided
from model.core.expressions.tree import Name, names_in
from model.core.notices import Refusal, Undefined
from model.core.translation import _
from model.fitting.encoder import Encoder
from model.fitting.linear import LinearModel
from model.fitting.model import Model, Uncertainty
from model.fitting.rows import Columns
from model.results.terms import TERM_COLUMNS
from model.views.sheet import Entry, Heading, Sheet

MOST_COMPARED = 20  # levels, which make 190 pairs
NO_DATA = Undefined(_("Some combinations of levels have no rows, so the data can't give this."))
ERROR = Heading(
    _("Std. error"), _("How far it would typically move with a fresh sample."), "std_error"
)
LOW, HIGH = (
    Heading(TERM_COLUMNS[key][0], _("An end of its 95% interval."), key)
    for key in ("ci_low", "ci_high")
)
MEAN = Heading(
    _("Mean"),
    _("The prediction with every number at its mean, and other categories weighted equally."),
    "estimate",
)
TUKEY = (
    Heading(_("Difference"), _("Between the two adjusted means."), "estimate"),
    ERROR,
    *(
        Heading(
            end.label,
            _("An end of Tukey's interval. All of them hold together 95 times in 100."),
            end.key,
        )
        for end in (LOW, HIGH)
    ),
    Heading(
        "p",
        _("Tukey's: the chance that any pair would lie so far apart if all the means were equal."),
        "p_value",
    ),
)
SLOPE = Heading(_("Slope"), _("For each extra unit, with every number at its mean."), "estimate")


@dataclass(frozen=True)
class Means:
    means: Sheet
    contrasts: Sheet | None
    slopes: dict[str, Sheet]

    @property
    def sheets(self) -> list[Sheet]:
        return [self.means, *filter(None, [self.contrasts]), *self.slopes.values()]


def adjusted_means(model: Model, category: str) -> Means:
    if not isinstance(model, LinearModel):
        raise Refusal(_("Adjusted means need a model that is linear in its coefficients."))
    own = next(
        (v for v in model.encoder.variables if v.levels and v.expression == Name(category)), None
    )
    if not (own and own.levels):
        raise Refusal(_("“{name}” is not a category of the model.").format(name=category))
    if not model.is_finite:
        raise Refusal(_("Some terms have no finite estimate, so the levels can't be compared."))
    grid, levels, link = (
        _Grid(model, category),
        own.levels,
        model.expression().link,
    )
    names, at_means = [Heading(level) for level in levels], grid.rows({})
    title = _("Adjusted means of {response}").format(response=model.spec.rate_label)
    means = Sheet(
        title, (MEAN, ERROR, LOW, HIGH), tuple(zip(names, grid.estimates(at_means), strict=True))
    )
    if link:  # the errors are symmetric only before it
        ends = means.with_columns(("estimate", "ci_low", "ci_high"))
        rows = (
            (
                name,
                tuple(
                    float(link.mean(np.array(e))) if isinstance(e, float) else e for e in entries
                ),
            )
            for name, entries in ends.rows
        )
        means = Sheet(title, ends.columns, tuple(rows))
    slopes = {}
    for name in _crossed_with(model, category):
        known = model.inputs[name]
        step = (known.high - known.low) * 1e-5 or 1.0
        low, high = (np.array([float(known.typical) + way * step]) for way in (-1, 1))
        rises = (grid.rows({name: high}) - grid.rows({name: low})) / (high - low)
        title = _("Slope of {response} along {name}").format(response=model.left_side, name=name)
        slopes[name] = Sheet(
            title, (SLOPE, ERROR, LOW, HIGH), tuple(zip(names, grid.estimates(rises), strict=True))
        )
    if isinstance(errors := model.uncertainty, Uncertainty) and 1 < len(levels) <= MOST_COMPARED:
        return Means(means, grid.tukey(levels, at_means, errors.degrees_of_freedom), slopes)
    return Means(means, None, slopes)


def _crossed_with(model: LinearModel, category: str) -> list[str]:
    factors = (factor for term in model.spec.terms_of(category) for factor in term)
    names = dict.fromkeys(name for factor in factors for name in names_in(factor.expression))
    return [name for name in names if not model.inputs[name].levels]


@dataclass(frozen=True)
class _Grid:
    """Averages over every combination of the other categories, without ever listing them."""

    model: LinearModel
    category: str

    def rows(self, given: Columns) -> Floats:
        """For each level: what multiplies each coefficient, then the sums that must be zero."""
        model, columns = self.model, self.model.held(1, given)
        own = self._averaged(model.encoder, columns)
        if not (known := model.estimable):
            return own
        return np.hstack([own, self._averaged(known.encoder, columns) @ known.relations.T])

    def _averaged(self, encoder: Encoder, columns: Columns) -> Floats:
        count = len(self.model.inputs[self.category].levels)
        found, values = np.ones((count, len(encoder.products))), encoder.design(columns, 1).values
        for place, product in enumerate(encoder.products):
            for index, number in product:
                variable = encoder.variables[index]
                if variable.levels is None:
                    found[:, place] *= (
                        (values[index][0] - variable.centre) / variable.scale
                    ) ** number
                elif variable.expression == Name(self.category):
                    found[:, place] *= np.arange(count) == number
                else:
                    found[:, place] /= len(variable.levels)
        return found

    def estimates(self, rows: Floats, critical: float | None = None) -> list[tuple[Entry, ...]]:
        own, sums = np.hsplit(rows, [len(self.model.coefficients)])
        values, known = own @ self.model.coefficients, self.model.uncertainty
        found: list[tuple[Entry, ...]]
        if isinstance(known, Undefined):
            found = [(value, known, known, known) for value in values.tolist()]
        else:
            errors = np.linalg.norm(own @ known.root, axis=1)
            margins = errors * (critical or self.model.critical)
            found = list(
                map(tuple, np.c_[values, errors, values - margins, values + margins].tolist())
            )
        size = np.abs(own).max(axis=1, keepdims=True)
        has_data = (np.abs(sums) <= 1e-6 * size).all(axis=1) & np.isfinite(values)
        return [row if has else (NO_DATA,) * 4 for row, has in zip(found, has_data, strict=True)]

    def tukey(self, levels: tuple[str, ...], rows: Floats, df: int | None) -> Sheet:
        from scipy.stats import studentized_range

        pairs = list(combinations(range(len(levels)), 2))
        spread = studentized_range(len(levels), df or np.inf)
        critical = float(spread.ppf(0.95)) / 2**0.5 if len(pairs) > 1 else None
        found = self.estimates(
            np.array([rows[later] - rows[first] for first, later in pairs]), critical
        )

        def p_value(difference: Entry, error: Entry) -> Entry:
            progress.report()
            if not (isinstance(difference, float) and isinstance(error, float) and error):
                return NO_DATA if error else ""
            # Far out the integral is all rounding, and Bonferroni's bound is all but exact.
            bound = float(t_two_sided(difference / error, df)) * len(pairs)
            is_far = bound < 1e-8 or len(pairs) == 1
            return PValue(bound if is_far else spread.sf(abs(difference / error) * 2**0.5))

        lines = (
            (Heading(f"{levels[later]} - {levels[first]}"), (*entries, p_value(*entries[:2])))
            for (first, later), entries in zip(pairs, found, strict=True)
        )
        return Sheet(
            _("Differences in {response}").format(response=self.model.left_side),
            TUKEY,
            tuple(lines),
        )
