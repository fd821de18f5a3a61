"""Logistic regression: the binomial family, for a response with two values."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from model.core.arrays import Array, Floats
from model.core.expressions.parser import parse_expression
from model.core.expressions.tree import Name, names_in, substituted
from model.core.notices import Notice, Refusal, Undefined
from model.core.text.numbers import rounded
from model.core.text.phrases import listing
from model.core.translation import _
from model.data.categories import Categories
from model.document.document import Document
from model.fitting.fit import Fit, NumberFit
from model.fitting.forms import ETA, ClosedForm, Link
from model.fitting.method import Method, Purpose
from model.fitting.rows import Columns, Rows
from model.fitting.spec import Spec
from model.methods.generalised.family import Family
from model.methods.generalised.fit import estimate
from model.methods.generalised.model import GeneralisedModel
from model.methods.generalised.result import Generalised
from model.results.analysis import Analysis
from model.results.division import Coded
from model.results.terms import TermRow
from model.results.wording import SIGNIFICANT, held_still, qualified, stated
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


BINOMIAL = Family(
    Link("logit", substituted(parse_expression("1/(1 + exp(-eta))"), {"eta": ETA}), chance),
    _working,
    _log_loss,
    saturated=lambda y: 0.0,
    linked=lambda share: np.log(share / (1 - share)),
    loss_name=_("log loss"),
    ratio=Heading(
        _("Odds ratio"),
        _("What the odds are multiplied by for each extra unit.\nexp(estimate)"),
        "odds_ratio",
    ),
    greatest_weight=lambda y: 0.25,
)
ACCURACY = Heading(
    _("Accuracy"),
    _("The share of rows whose own class gets more than half the chance."),
    "accuracy",
)


@dataclass(frozen=True)
class LogisticModel(GeneralisedModel):
    """It predicts the chance of the second of its `classes`."""

    family, verdict = BINOMIAL, "class"
    classes: tuple[str, str] = ("0", "1")

    @property
    def event(self) -> str:
        return f"{self.spec.response_label} = {self.classes[1]}"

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
        places = np.where(np.isnan(found["value"]), -1, found["value"] > 0.5)
        return found | {"class": np.array([*self.classes, None], object)[places]}

    def headings(self) -> dict[str, str]:
        return {
            "class": self.spec.response_label,
            "value": _("chance of {name}").format(name=self.classes[1]),
            "ci_low": "    " + _("95% from"),
            "ci_high": "    " + _("to"),
        }

    def expression(self) -> ClosedForm:
        return replace(super().expression(), event=self.classes[1])


def fit(spec: Spec, rows: Rows, previous: Fit | None = None) -> NumberFit:
    if np.ptp(rows.y) == 0:
        raise Refusal(_("Only one class is among the rows, and logistic regression needs both."))
    found = estimate(LogisticModel, spec, rows)
    model, notices = replace(found.model, classes=(rows.classes[0], rows.classes[1])), found.notices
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


class Logistic(Generalised):
    purpose, most_classes = Purpose.CLASS, 2
    model: LogisticModel

    @classmethod
    def response(cls, document: Document) -> Coded:
        table, response = document.table, document.spec.response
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
                ).format(name=response.name, n=f"{len(levels):,}")
            )
        return Coded((found.codes == used[1]).astype(float), tuple(levels))

    @classmethod
    def slicer_for(cls, analysis: Analysis) -> Slicer:
        classes = ("0", "1") if analysis.rows is None else analysis.rows.classes
        return Slicer(analysis.drawn, analysis.look, None, None, classes=classes)

    @cached_property
    def slicer(self) -> Slicer:
        return Slicer(self.drawn, self.look, self.model, None, classes=self.model.classes)

    def statistics(self, model: GeneralisedModel, rows: Rows) -> dict[Heading, Entry]:
        log_odds = model.linear_predictor(rows.columns, len(rows))
        return super().statistics(model, rows) | {
            ACCURACY: float(np.mean((log_odds > 0) == rows.y))
        }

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
        return _odds_sentence(self.model, self.terms, self.slicer)

    def findings(self) -> list[Notice]:
        text = _("The model gives the chance that {event}, as against {other}.").format(
            event=self.model.event, other=self.model.classes[0]
        )
        return [*super().findings(), Notice("info", "modelled", text)]


def _odds_sentence(model: LogisticModel, terms: list[TermRow], slicer: Slicer) -> str:
    along, encoder, held = slicer.along, model.encoder, held_still(model, slicer, True)
    if model.unbounded:
        return _(
            "Where the classes are separated, the chance of {event} is all or nothing, and no odds"
            " can be put on it."
        ).format(event=model.event)
    kept = [
        t
        for t, (_name, estimate) in zip(terms, model.estimates, strict=True)
        if estimate is not None
    ]
    own = [
        (p, t)
        for p, t in zip(encoder.products, kept, strict=True)
        if any(along in names_in(encoder.variables[i].expression) for i, _power in p)
    ]
    if len(own) != 1 or len(own[0][0]) > 1 or not isinstance((term := own[0][1]).estimate, float):
        claim = qualified(_("The curve is the chance of {event}").format(event=model.event), held)
        return _("{claim}; no single odds ratio describes it.").format(claim=claim)
    index, number = own[0][0][0]
    ratio = rounded(math.exp(min(term.estimate, 700)), 3)
    levels = encoder.variables[index].levels
    claim = (
        _(
            "Against {reference}, {along} = {level} goes with {ratio} times the odds of {event}"
        ).format(
            reference=levels[0], along=along, level=levels[number], ratio=ratio, event=model.event
        )
        if levels
        else _("Each extra unit of {name} goes with {ratio} times the odds of {event}").format(
            name=term.name, ratio=ratio, event=model.event
        )
    )
    if isinstance(term.p_value, float) and term.p_value > SIGNIFICANT:
        return _("{claim}, but these data can't tell that from no change.").format(
            claim=qualified(claim, held)
        )
    return stated(claim, held)


LOGISTIC = Method(
    "logistic",
    _("Logistic regression"),
    _("logistic regression, by maximum likelihood"),
    fit,
    LogisticModel,
    Logistic,
    takes=frozenset({"response", "formula"}),
)
