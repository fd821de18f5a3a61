"""Logistic regression: the binomial family, for a response with two values."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from model.core.arrays import Array, Floats
from model.core.expressions.parser import parse_expression
from model.core.expressions.tree import Chain, Name, evaluate, label, names_in, substituted
from model.core.notices import Notice, Refusal, Undefined
from model.core.text.numbers import rounded
from model.core.text.phrases import listing
from model.core.translation import _
from model.data.categories import Categories
from model.document.document import Document
from model.fitting.fit import Fit, NumberFit
from model.fitting.forms import ETA, ClosedForm, Link
from model.fitting.method import Method, Purpose
from model.fitting.options import Options, option
from model.fitting.rows import Columns, Rows, read_columns, require_numbers
from model.fitting.spec import Spec
from model.methods.generalised.family import Family
from model.methods.generalised.fit import estimate, require_counts
from model.methods.generalised.model import GeneralisedModel
from model.methods.generalised.result import Generalised
from model.methods.generalised.sentence import ratio_sentence
from model.results.analysis import Analysis
from model.results.division import Coded
from model.results.metrics import Errors
from model.results.thresholds import Judged, Roc
from model.results.wording import held_still, qualified
from model.views.charts import Chart, Thresholds
from model.views.sheet import Entry, Heading
from model.views.slicer import Slicer


def chance(log_odds: Floats) -> Floats:
    with np.errstate(over="ignore"):
        return 1 / (1 + np.exp(-log_odds))


def _log_loss(log_odds: Floats, y: Floats) -> Floats:
    against = (1 - 2 * y) * log_odds
    return np.maximum(against, 0) + np.log1p(np.exp(-np.abs(against)))


def _working(log_odds: Floats, y: Floats) -> tuple[Floats, Floats]:
    """Written with the chance of the other class, so that nothing cancels near certainty."""
    sign = 2 * y - 1
    other = chance(-sign * log_odds).clip(1e-16, 1 - 1e-16)
    return sign / (1 - other), other * (1 - other)


def _working_of_shares(log_odds: Floats, y: Floats) -> tuple[Floats, Floats]:
    of_case, of_other = (chance(each).clip(min=1e-16) for each in (log_odds, -log_odds))
    return y / of_case - (1 - y) / of_other, of_case * of_other


def _entropy(shares: Floats) -> Floats:
    from scipy.special import entr

    return entr(shares) + entr(1 - shares)


def _saturated(shares: Floats, trials: Floats | None) -> float:
    from scipy.special import betaln

    assert trials is not None
    ways = -np.log1p(trials) - betaln(trials * shares + 1, trials * (1 - shares) + 1)
    return float(np.sum(ways - trials * _entropy(shares)))


BERNOULLI = Family(
    Link("logit", substituted(parse_expression("1/(1 + exp(-eta))"), {"eta": ETA}), chance),
    _working,
    _log_loss,
    saturated=lambda y, trials: 0.0,
    linked=lambda share: np.log(share / (1 - share)),
    loss_name=_("log loss"),
    ratio=Heading(
        _("Odds ratio"),
        _("What the odds are multiplied by for each extra unit.\nexp(estimate)"),
        "odds_ratio",
    ),
    greatest_weight=lambda y: 0.25,
)
BINOMIAL = replace(
    BERNOULLI,
    working=_working_of_shares,
    loss=lambda log_odds, y: np.logaddexp(0, log_odds) - y * log_odds - _entropy(y),
    saturated=_saturated,
    loss_name=_("half the deviance"),
)
ACCURACY = Heading(
    _("Accuracy"),
    _(
        "The share that get their own class. A chance of more than half, or of more than the"
        " threshold that is set, gives the modelled class."
    ),
    "accuracy",
)
ROC_AREA = Heading(
    _("ROC area"),
    _("How often a row of the modelled class gets a higher chance than a row of the other."),
    "roc_area",
)
LOG_LOSS = Heading(
    _("Log loss"),
    _("Lower is better.\n−mean of log(chance given to a row's own class)"),
    "log_loss",
)
ONE_CLASS = Undefined(_("Only one class is among these rows."))


@dataclass(frozen=True)
class LogisticOptions(Options):
    threshold: float = option(
        0.5,
        _("Threshold"),
        help=_("the chance above which a row is given the modelled class (default: 0.5)"),
        between=(0, 1),
        applies=lambda spec, model: not spec.trials,
    )


@dataclass(frozen=True)
class LogisticModel(GeneralisedModel):
    """It predicts the chance of the second of its `classes`."""

    classes: tuple[str, str] = ("0", "1")

    @property
    def family(self) -> Family:
        return BINOMIAL if self.spec.trials else BERNOULLI

    @property
    def verdict(self) -> str | None:
        return None if self.spec.trials else "class"

    @property
    def event(self) -> str:
        response = self.spec.response_label
        return response if self.spec.trials else f"{response} = {self.classes[1]}"

    @property
    def left_side(self) -> str:
        return _("log odds({event})").format(event=self.event)

    def equation(self, spread: float, in_full: bool = False) -> str:
        if self.unbounded:
            return _("The classes are separated, so there is no finite equation")
        # A chance changes by a quarter of its log odds at most.
        return super().equation(4 * spread, in_full)

    def apply(self, columns: Columns, size: int) -> dict[str, Array]:
        found = super().apply(columns, size)
        if self.spec.trials:
            return found
        places = np.where(
            np.isnan(found["value"]), -1, found["value"] > self.spec.options.threshold
        )
        return found | {"class": np.array([*self.classes, None], object)[places]}

    def headings(self) -> dict[str, str]:
        return {
            **({"class": self.spec.response_label} if self.verdict else {}),
            "value": _("chance of {name}").format(
                name=self.classes[1] if self.verdict else self.event
            ),
            "ci_low": "    " + _("95% from"),
            "ci_high": "    " + _("to"),
        }

    def expression(self) -> ClosedForm:
        return replace(super().expression(), event=self.classes[1] if self.verdict else None)


def fit(spec: Spec, rows: Rows, previous: Fit | None = None) -> NumberFit:
    if spec.trials:
        _check_successes(spec, rows)
    if not 0 < rows.y.mean() < 1:
        raise Refusal(_("Only one class is among the rows, and logistic regression needs both."))
    found = estimate(LogisticModel, BINOMIAL if spec.trials else BERNOULLI, spec, rows)
    first, second = rows.classes or ("0", "1")
    model, notices = replace(found.model, classes=(first, second)), found.notices
    if found.driving:
        text = (
            _(
                "The classes are completely separated by {terms}: a steeper curve always fits"
                " better, so no finite estimate exists."
            )
            if found.is_perfect
            else _(
                "The classes are in part separated by {terms}: a steeper curve always fits better,"
                " so no finite estimate exists."
            )
        ).format(terms=listing(found.driving))
        notices = Notice("warning", "separated", text), *notices
    if found.is_perfect:
        model = replace(model, uncertainty=Undefined(_("The classes are separated.")))
    return NumberFit(model, found.residuals, notices=notices)


def _check_successes(spec: Spec, rows: Rows) -> None:
    assert spec.trials and spec.response and rows.weights is not None
    successes = evaluate(spec.response, rows.columns, len(rows))
    require_counts(successes, spec.response_label, rows)
    require_counts(rows.weights, label(spec.trials), rows)
    if len(over := np.flatnonzero(successes > rows.weights)):
        text = _("Row {row:,} has more {response} than {trials}.")
        raise Refusal(
            text.format(
                row=rows.ids[over[0]] + 1, response=spec.response_label, trials=label(spec.trials)
            )
        )


class Logistic(Generalised):
    purpose, most_classes = Purpose.CLASS, 2
    model: LogisticModel

    @classmethod
    def response(cls, document: Document) -> Coded:
        table, response = document.table, document.spec.response
        if response and (trials := document.spec.trials):
            shares = Chain(("/",), (response, trials))
            require_numbers(table, shares)
            return Coded(evaluate(shares, read_columns(table, names_in(shares)), table.size))
        if not isinstance(response, Name):
            raise Refusal(_("Choose a column with two values as the response."))
        values = table.values(response.name)
        found = Categories.of(values)
        used = np.unique(found.codes[document.in_play() & (found.codes >= 0)])
        levels = [found.levels[code] for code in used]
        if values.dtype != object and set(levels) <= {"0", "1"}:
            return Coded(values, ("0", "1"))
        if len(levels) != 2:
            raise Refusal(
                _(
                    "Logistic regression needs a response with two values, and “{name}” has {n}."
                    " If it counts successes, say out of how many trials."
                ).format(name=response.name, n=f"{len(levels):,}")
                if len(levels) > 2 and values.dtype != object
                else _(
                    "Logistic regression needs a response with two values, and “{name}” has {n}."
                ).format(name=response.name, n=f"{len(levels):,}")
            )
        return Coded((found.codes == used[1]).astype(float), tuple(levels))

    @classmethod
    def slicer_for(cls, analysis: Analysis) -> Slicer:
        classes = ("0", "1") if analysis.rows is None else analysis.rows.classes
        return Slicer(analysis.drawn, analysis.look, None, None, classes=classes)

    @cached_property
    def slicer(self) -> Slicer:
        classes = () if self.spec.trials else self.model.classes
        return Slicer(self.drawn, self.look, self.model, None, classes=classes)

    def statistics(self, model: GeneralisedModel, rows: Rows) -> dict[Heading, Entry]:
        chances = model.predict(rows.columns, len(rows))
        return super().statistics(model, rows) | {
            ACCURACY: self._accuracy(rows.y, chances, rows.weights)
        }

    def _accuracy(self, y: Floats, chances: Floats, trials: Floats | None) -> float:
        right = np.where(chances > self.spec.options.threshold, y, 1 - y)
        return float(np.average(right, weights=trials))

    def measures(self, errors: Errors) -> dict[Heading, Entry]:
        y, trials, chances = errors.y, errors.weights, _chances(errors)
        roc, held = Roc.of(chances, y, trials), chances.clip(1e-15, 1 - 1e-15)
        losses = -y * np.log(held) - (1 - y) * np.log1p(-held)
        return {
            ROC_AREA: roc.areas["roc_area"] if roc.has_both else ONE_CLASS,
            LOG_LOSS: float(np.average(losses, weights=trials)),
            ACCURACY: self._accuracy(y, chances, trials),
        }

    @cached_property
    def judged(self) -> Judged | None:
        """On the most honest rows that it has: test rows, else folds, else its own."""
        key, errors = next(iter(self.unseen.errors.items()), ("train", self.own_errors))
        roc = Roc.of(_chances(errors), errors.y, errors.weights)
        assert errors.rows
        return Judged(key, errors.rows, _chances(errors), roc) if roc.has_both else None

    def charts(self) -> list[Chart]:
        if not (self.fit and self.judged):
            return []
        roc = self.judged.roc
        return [Thresholds(self.model.event, roc.curves, roc.areas)]

    def per_row(self) -> dict[str, Array]:
        return {"chance": super().per_row()["fitted"]}

    @property
    def brief_keys(self) -> list[str]:
        return ["accuracy", *super().brief_keys]

    def as_json(self) -> dict[str, Any]:
        return {"modelled": self.model.classes[1], **super().as_json()}

    @cached_property
    def remark(self) -> str:
        if not self.fit:
            return ""
        return _("{share} right").format(share=f"{self._own_statistics[ACCURACY]:.0%}")

    @cached_property
    def sentence(self) -> str:
        model = self.model
        if model.unbounded:
            return _(
                "Where the classes are separated, the chance of {event} is all or nothing, and no"
                " odds can be put on it."
            ).format(event=model.event)
        of_level = _(
            "Against {reference}, {along} = {level} goes with {ratio} times the odds of {event}"
        )
        of_unit = _("Each extra unit of {name} goes with {ratio} times the odds of {event}")
        claim = _("The curve is the chance of {event}").format(event=model.event)
        otherwise = _("{claim}; no single odds ratio describes it.").format(
            claim=qualified(claim, held_still(model, self.slicer, True))
        )
        return (
            ratio_sentence(model, self.terms, self.slicer, of_level, of_unit, model.event)
            or otherwise
        )

    def findings(self) -> list[Notice]:
        if self.spec.trials:
            text = _(
                "The counts spread {ratio} times as much as independent trials would, so the"
                " intervals are too narrow."
            )
            ratio = self.dispersion
            wide = (
                [Notice("warning", "overdispersed", text.format(ratio=rounded(ratio, 2)))]
                if ratio
                else []
            )
            return [*super().findings(), *wide]
        text = _("The model gives the chance that {event}, as against {other}.").format(
            event=self.model.event, other=self.model.classes[0]
        )
        return [*super().findings(), Notice("info", "modelled", text)]


def _chances(errors: Errors) -> Floats:
    """Rounded, so that rows that were given one chance are tied whatever their class."""
    return (errors.y - errors.residuals).round(14)


LOGISTIC = Method(
    "logistic",
    _("Logistic regression"),
    _("logistic regression, by maximum likelihood"),
    fit,
    LogisticModel,
    Logistic,
    LogisticOptions,
    frozenset({"response", "formula", "trials", "test", "folds"}),
)
