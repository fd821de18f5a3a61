"""Samples drawn one after another, as something to play: their lines, estimates and lesson."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from model.core.arrays import Floats, Mask
from model.core.notices import Notice
from model.core.text.numbers import place_for, rounded, to_place
from model.core.translation import _, ngettext
from model.results.analysis import Analysis
from model.results.bootstrap import BIASED, FEWEST, TOO_FEW, spread_of
from model.results.parametric import Parametric
from model.results.resampling import Draws, Scheme
from model.views.annotations import Ghosts, Sample
from model.views.pace import Pace
from model.views.view import Curve

SCHEMES: dict[Scheme, str] = {
    "truth": _("Draw from a known truth"),
    "rows": _("Resample my rows"),
    "shuffle": _("Shuffle y"),
}
MOST_GHOSTS, GHOST_POINTS = 100, 60


def scheme_names(result: Analysis) -> dict[Scheme, str]:
    """Beside other terms, what is shuffled is what they leave."""
    terms = result.model.estimated if isinstance(result, Parametric) else []
    return SCHEMES | ({"shuffle": _("Shuffle the residuals")} if len(terms) > 2 else {})


def usual_term(result: Parametric) -> int:
    """The one that the canvas shows the slope of."""
    names, along = result.model.estimated, result.slicer.along or ""
    powers = [j for j, name in enumerate(names) if name.partition("^")[0] == along]
    others = (place for place, name in enumerate(names) if along in name)
    return powers[-1] if powers else next(others, len(names) - 1)


@dataclass(frozen=True, eq=False)
class Sampling:
    result: Parametric
    draws: Draws
    pace = Pace(1.5, 0.55)  # the first few come slowly enough to follow
    arrives = False
    notice: Notice | None = None

    @property
    def last_step(self) -> int:
        return self.draws.request.count

    def frames(self, position: float) -> list[int]:
        return [int(position)]

    @property
    def scheme(self) -> Scheme:
        return self.draws.request.scheme

    @property
    def _term(self) -> int:
        return self.draws.request.term

    @property
    def name(self) -> str:
        model = self.result.model
        is_slope = self.result.is_straight and self._term == len(model.estimated) - 1
        name = model.estimated[self._term]
        return _("slope") if is_slope else _("coefficient of {name}").format(name=name)

    @property
    def estimates(self) -> Floats:
        return self.draws.estimates[:, self._term]

    @property
    def observed(self) -> float:
        return float(self.result.model.plain_coefficients[self._term])

    @property
    def centre(self) -> float:
        return float(self.draws.centre[self._term])

    @property
    def formula(self) -> float | None:
        return None if self.draws.formula is None else float(self.draws.formula[self._term])

    @property
    def margins(self) -> Floats | None:
        return None if self.draws.margins is None else self.draws.margins[:, self._term]

    @cached_property
    def surprising(self) -> Mask:
        """Whose interval missed the truth; or whose shuffle gave as much as the real data."""
        distances = np.abs(self.estimates - self.centre)
        slack = 1e-12 * max(abs(self.observed), abs(self.centre))  # so that ties are ties
        if self.margins is not None:
            return distances > self.margins + slack
        return (distances >= abs(self.observed) - slack) & (self.scheme == "shuffle")

    def ghosts(self, drawn: int) -> Ghosts:
        x, heights = self.traced
        latest = self._curve(drawn - 1) if drawn else None
        sample = self._sample(drawn - 1) if drawn else None
        truth = self.scheme == "truth", self.draws.request.truth is not None
        return Ghosts(x, heights[:drawn], latest, sample, *truth)

    def _curve(self, draw: int) -> Curve | None:
        slicer, model = self.result.slicer, self.draws.model_of(draw)
        return slicer.curve_of(model) if model and not slicer.against_predicted else None

    @cached_property
    def traced(self) -> tuple[Floats, Floats]:
        """The first samples' curves, a little beyond the data."""
        low, high = self.result.slicer.span()
        reach = max((high - low) / 3, 0.5 * bool(self.result.view.x_axis.levels))
        x = np.linspace(low - reach, high + reach, GHOST_POINTS)
        curves = map(self._curve, range(min(self.last_step, MOST_GHOSTS)))
        with np.errstate(all="ignore"):
            heights = np.array([c(x, 0) if c else np.full(len(x), np.nan) for c in curves])
            if (
                not (np.abs(np.diff(heights, 2)) > 1e-9 * self.result.spread).any()
                and self.result.model.line
            ):
                ends = np.array([low - 9 * reach, high + 9 * reach])
                slopes = (heights[:, -1:] - heights[:, :1]) / (x[-1] - x[0])
                return ends, heights[:, :1] + slopes * (ends - x[0])
        return x, heights

    def _sample(self, draw: int) -> Sample | None:
        result, samples = self.result, self.draws.samples
        if samples is None or not result.view.plain or not result.training:
            return None
        x, y = result.slicer.positions(result.training), result.training.y
        if self.scheme != "rows":
            return Sample(x, samples[draw], np.ones(len(x)))
        return Sample(x, y, samples[draw])

    def words(self, drawn: int) -> str:
        if drawn < FEWEST:
            return self._invitation
        said = self._p_value(drawn) if self.scheme == "shuffle" else self._spread(drawn)
        return f"{said} {BIASED}" if self.result.is_biased else said

    @property
    def _invitation(self) -> str:
        if self.scheme == "rows":
            return _(
                "Each sample is picked from your own rows, some twice and some not at all, and is"
                " fitted afresh."
            )
        if self.scheme == "shuffle" and len(self.draws.centre) > 2:
            return _(
                "What the other terms leave unexplained is shuffled among the rows, so that any"
                " {name} is chance alone."
            ).format(name=self.name)
        if self.scheme == "shuffle":
            return _(
                "The values of {y} are shuffled among the rows, so any slope is chance alone."
            ).format(y=self.result.spec.response_label)
        if self.draws.request.truth:
            return _("Each sample is drawn about the true curve, and is fitted afresh.")
        return _(
            "Suppose that the best fit is the truth. Each sample is drawn about it, with the same"
            " scatter, and is fitted afresh."
        )

    def _spread(self, drawn: int) -> str:
        estimates = self.estimates[:drawn]
        spread, low, high = spread_of(estimates)
        if not (isinstance(spread, float) and isinstance(low, float) and isinstance(high, float)):
            return TOO_FEW.reason
        text = (
            _("Over {n} samples, the estimate has an SD of {spread}.")
            if self.formula is None
            else _(
                "Over {n} samples, the estimate has an SD of {spread}; the formula's standard"
                " error is {formula}."
            )
        )
        said = [
            text.format(
                n=f"{int(np.isfinite(estimates).sum()):,}",
                spread=_two_digits(spread),
                formula=_two_digits(self.formula or 0.0),
            )
        ]
        if lost := int(np.isnan(estimates).sum()):
            text = ngettext("{n} more gave no estimate.", "{n} more gave no estimate.", lost)
            said.append(text.format(n=f"{lost:,}"))
        if self.scheme == "truth":
            text = _("{caught} of the {n} intervals caught the truth; in the long run, 95% do.")
            caught = drawn - int(self.surprising[:drawn].sum())
            said.append(text.format(caught=f"{caught:,}", n=f"{drawn:,}"))
        else:
            low_text, high_text = (to_place(end, place_for(spread or 1e-6)) for end in (low, high))
            said.append(
                _("The middle 95% run from {low} to {high}.").format(low=low_text, high=high_text)
            )
        return " ".join(said)

    def _p_value(self, drawn: int) -> str:
        beaten = int(self.surprising[:drawn].sum())
        said = ngettext(
            "{beaten} of {n} shuffles came as far from zero as the real {name}, {value}.",
            "{beaten} of {n} shuffles came as far from zero as the real {name}, {value}.",
            beaten,
        ).format(
            beaten=f"{beaten:,}", n=f"{drawn:,}", name=self.name, value=rounded(self.observed, 3)
        )
        counted = rounded((beaten + 1) / (drawn + 1), 2)  # the real order is one of the shuffles
        term = next(
            t for t in self.result.terms if t.name == self.result.model.estimated[self._term]
        )
        text = _("{said} Counting the real order too, p ≈ {counted}; the formula gives {formula}.")
        return text.format(said=said, counted=counted, formula=rounded(term.p_value, 2))


def _two_digits(value: float) -> str:
    return to_place(value, place_for(value)) if value else "0"
