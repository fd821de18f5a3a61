"""Poisson and negative binomial regression: counts, at a rate that the predictors multiply."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import cast

import numpy as np

from model.core.arrays import Floats
from model.core.expressions.tree import Call, label
from model.core.notices import Notice, Refusal, Remedy
from model.core.text.numbers import rounded, to_place
from model.core.text.phrases import listing
from model.core.translation import _
from model.fitting.design import Design
from model.fitting.fit import Fit, NumberFit
from model.fitting.forms import ETA, Link
from model.fitting.method import Method, Part
from model.fitting.rows import Rows
from model.fitting.spec import Spec
from model.methods.generalised.family import Family
from model.methods.generalised.fit import Refine, estimate, require_counts
from model.methods.generalised.model import GeneralisedModel
from model.methods.generalised.newton import Likelihood, Reached
from model.methods.generalised.result import Generalised
from model.methods.generalised.sentence import ratio_sentence
from model.views.sheet import Entry, Heading

MOST_ROUNDS = 50
AS_POISSON = 1e5  # times the greatest mean: with such a θ, no count can tell the two apart
TAKES: frozenset[Part] = frozenset({"response", "formula", "exposure", "test", "folds"})
THETA = Heading(
    "θ", _("The smaller it is, the wider the counts spread.\nvariance = mean + mean² / θ"), "theta"
)


def _count(eta: Floats) -> Floats:
    with np.errstate(over="ignore"):
        return np.exp(eta)


def _means(eta: Floats) -> Floats:
    return np.exp(eta.clip(-300, 300))


def _poisson_loss(eta: Floats, y: Floats) -> Floats:
    return y * (np.log(np.maximum(y, 1)) - eta - 1) + _means(eta)


def _poisson_working(eta: Floats, y: Floats) -> tuple[Floats, Floats]:
    means = _means(eta)
    return y / means - 1, means


def _poisson_saturated(y: Floats, trials: Floats | None) -> float:
    from scipy.special import gammaln

    return float(np.sum(y * np.log(np.maximum(y, 1)) - y - gammaln(y + 1)))


POISSON_FAMILY = Family(
    Link("ln", Call("exp", ETA), _count),
    _poisson_working,
    _poisson_loss,
    _poisson_saturated,
    linked=np.log,
    loss_name=_("half the deviance"),
    ratio=Heading(
        _("Rate ratio"),
        _("What the expected count is multiplied by for each extra unit.\nexp(estimate)"),
        "rate_ratio",
    ),
    greatest_weight=lambda heights: float(heights.max()),
)


def negative_binomial(theta: float) -> Family:
    def working(eta: Floats, y: Floats) -> tuple[Floats, Floats]:
        means = _means(eta)
        spread, seen = 1 + means / theta, 1 + y / theta
        return (y / means - 1) * spread / seen, means * seen / spread / spread

    def loss(eta: Floats, y: Floats) -> Floats:
        widening = np.log1p(_means(eta) / theta) - np.log1p(y / theta)
        return y * (np.log(np.maximum(y, 1)) - eta) + (y + theta) * widening

    def saturated(y: Floats, trials: Floats | None) -> float:
        from scipy.special import betaln

        y = y[y > 0]
        ways = -np.log(y) - betaln(y, theta)
        return float(np.sum(ways - theta * np.log1p(y / theta) - y * np.log1p(theta / y)))

    return replace(
        POISSON_FAMILY,
        working=working,
        loss=loss,
        saturated=saturated,
        greatest_weight=lambda heights: float(min(heights.max(), (heights.max() + theta) / 4)),
        expected_weight=lambda eta: 1 / (1 / _means(eta) + 1 / theta),
        estimated=1,
    )


@dataclass(frozen=True)
class CountModel(GeneralisedModel):
    theta: float | None = None  # of a negative binomial

    @cached_property
    def family(self) -> Family:
        return POISSON_FAMILY if self.theta is None else negative_binomial(self.theta)

    def is_whole(self) -> bool:
        return super().is_whole() and (self.theta is None or self.theta > 0)

    def equation(self, spread: float, in_full: bool = False) -> str:
        if self.unbounded:
            return _("Some counts are all zero, so there is no finite equation")
        return super().equation(spread, in_full)


def _likeliest_theta(y: Floats, means: Floats) -> float:
    from scipy.optimize import brentq
    from scipy.special import digamma

    counts, repeats = np.unique(y, return_counts=True)

    def slope(log_theta: float) -> float:
        theta = math.exp(log_theta)
        of_means = (means - y) / (theta + means) - np.log1p(means / theta)
        return float(repeats @ (digamma(counts + theta) - digamma(theta)) + of_means.sum())

    # Near the Poisson the slope is all rounding, so there its sign is taken from its limit.
    most = AS_POISSON * max(float(means.max()), 1.0)
    if np.sum(np.square(y - means) - y) <= 0:
        return most
    ends = (math.log(most) - 2.3 * n for n in range(int(math.log10(most)) + 8, -1, -1))
    high = next((end for end in ends if slope(end) < 0), None)
    if high is None:
        return most
    if not slope(high - 2.3) >= 0:
        raise Refusal(_("The counts lie too far from any such model for θ to be found."))
    return math.exp(brentq(slope, high - 2.3, high, xtol=1e-11))


def _fit(spec: Spec, rows: Rows, refine: Refine | None = None) -> NumberFit:
    require_counts(rows.y, spec.response_label, rows)
    if not rows.y.any():
        raise Refusal(_("Every count is zero, so there is no rate to find."))
    found = estimate(CountModel, POISSON_FAMILY, spec, rows, refine)
    notices = found.notices
    if found.driving:
        text = _(
            "Where {terms} picks out counts that are all zero, a lower rate always fits better, so"
            " no finite estimate exists."
        ).format(terms=listing(found.driving))
        notices = Notice("warning", "separated", text), *notices
    return NumberFit(found.model, found.residuals, notices=notices)


def fit_poisson(spec: Spec, rows: Rows, previous: Fit | None = None) -> NumberFit:
    return _fit(spec, rows)


def fit_negative_binomial(spec: Spec, rows: Rows, previous: Fit | None = None) -> NumberFit:
    """θ and the coefficients are found by turns, which settle fast as they hardly interact."""
    thetas = [math.inf]

    def refine(
        likelihood: Likelihood, design: Design, reached: Reached
    ) -> tuple[Likelihood, Reached]:
        for _round in range(MOST_ROUNDS):
            thetas.append(_likeliest_theta(rows.y, _means(reached.eta)))
            likelihood = replace(likelihood, family=negative_binomial(thetas[-1]))
            reached = likelihood.climb(design, reached.coefficients)
            if math.isclose(*thetas[-2:], rel_tol=1e-7) or reached.move.any():
                break
        return likelihood, reached

    found = _fit(spec, rows, refine)
    notices = found.notices
    if thetas[-1] > AS_POISSON / 2 * max(float((rows.y - found.residuals).max()), 1.0):
        text = _("The counts spread no more than Poisson counts do, so θ has no upper bound.")
        notices = *notices, Notice("info", "as-poisson", text, remedy=_use(POISSON))
    return NumberFit(
        replace(cast(CountModel, found.model), theta=thetas[-1]), found.residuals, notices=notices
    )


def _use(method: Method) -> Remedy:
    return Remedy(
        _("Use {method}").format(method=method.description), "method", {"key": method.key}
    )


class Counts(Generalised):
    model: CountModel

    def statistics(self, model: GeneralisedModel, rows: Rows) -> dict[Heading, Entry]:
        theta = self.model.theta
        return super().statistics(model, rows) | ({} if theta is None else {THETA: theta})

    @cached_property
    def remark(self) -> str:
        share = self.per_model().values()["pseudo_r2"] if self.fit else None
        return "" if share is None else _("pseudo-R² {share}").format(share=to_place(share, -3))

    @cached_property
    def sentence(self) -> str:
        model, event = self.model, self.spec.rate_label
        of_level = _(
            "Against {reference}, {along} = {level} goes with {ratio} times the expected {event}"
        )
        of_unit = _("Each extra unit of {name} goes with {ratio} times the expected {event}")
        return ratio_sentence(model, self.terms, self.slicer, of_level, of_unit, event) or (
            _("The model gives the expected {event}; no single rate ratio describes it.").format(
                event=event
            )
        )

    def checks(self) -> list[Notice]:
        if self.model.theta or not (ratio := self.dispersion):
            return []
        text = _(
            "The counts spread {ratio} times as much as Poisson counts, so the intervals are too"
            " narrow. Negative binomial regression allows for that."
        ).format(ratio=rounded(ratio, 2))
        return [Notice("warning", "overdispersed", text, remedy=_use(NEGATIVE_BINOMIAL))]

    def how(self) -> list[str]:
        said = super().how()
        if exposure := self.spec.exposure:
            said.append(_("The logarithm of {name} was an offset.").format(name=label(exposure)))
        return [*said, *[_("The errors hold θ at its estimate.")] * bool(self.model.theta)]


POISSON = Method(
    "poisson",
    _("Poisson regression"),
    _("Poisson regression"),
    fit_poisson,
    CountModel,
    Counts,
    takes=TAKES,
)
NEGATIVE_BINOMIAL = Method(
    "negative-binomial",
    _("Negative binomial"),
    _("negative binomial regression"),
    fit_negative_binomial,
    CountModel,
    Counts,
    takes=TAKES,
)
