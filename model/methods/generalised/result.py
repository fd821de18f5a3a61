"""A logistic regression, evaluated on its rows."""

import math
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from model.core.arrays import Array, Floats, total
from model.core.distributions import chi_squared_upper
from model.core.expressions.tree import Name
from model.core.notices import Notice, Refusal, Undefined, Value
from model.data.categories import Categories
from model.fitting.method import Offer
from model.fitting.model import NumberModel
from model.fitting.rows import Rows
from model.methods.generalised.fit import LogisticModel, log_loss
from model.methods.linear.sentence import odds_sentence
from model.results.regression import BRIEF_TERMS, Regression
from model.results.sheets import narrowed, terms_sheet
from model.results.terms import TERM_COLUMNS, TermRow, term_rows
from model.results.validation import Unseen
from model.views.sheet import Heading, Sheet, number_or_none
from model.views.slicer import Slicer

SEPARATED = Undefined("This term separates the classes, so it has no finite estimate.")
HEADINGS = {
    "deviance": Heading(
        "Deviance", "How badly the chances fit; 0 is perfect.\n−2 × log-likelihood"
    ),
    "null_deviance": Heading("Null deviance", "The deviance with no predictors."),
    "pseudo_r2": Heading(
        "Pseudo-R²",
        "McFadden's share of the null deviance that the model removes.\n1 − deviance / null"
        " deviance",
    ),
    "aic": Heading(
        "AIC", "Of two models of the same rows, the lower should predict better.\ndeviance + 2p"
    ),
    "accuracy": Heading(
        "Accuracy", "The share of rows whose own class gets more than half the chance."
    ),
    "bic": Heading("BIC", "Like AIC, with a heavier charge for each term.\ndeviance + p log n"),
    "log_likelihood": Heading("Log-likelihood", "Σ log(chance of each row's own class)"),
    "lr_p_value": Heading(
        "p of the model",
        "The chance of so large a fall in deviance if no predictor mattered.\nP(χ²(p − 1) ≥"
        " null deviance − deviance)",
    ),
}
BRIEF_SCORES = ("accuracy", "pseudo_r2", "deviance", "aic", "lr_p_value")
ODDS = Heading("Odds ratio", "What the odds are multiplied by for each extra unit.\nexp(estimate)")


class Logistic(Regression):
    model: LogisticModel | None
    classes: tuple[str, str] = ("0", "1")

    def _response(self) -> Floats:
        table, response = self.document.table, self.spec.response
        if not isinstance(response, Name):
            raise Refusal("Choose a column with two values as the response.")
        values = table.values(response.name)
        found = Categories.of(values)
        used = np.unique(found.codes[self.document.in_play() & (found.codes >= 0)])
        levels = [found.levels[code] for code in used]
        if values.dtype != object and set(levels) <= {"0", "1"}:
            return values
        if len(levels) != 2:
            raise Refusal(
                f"Logistic regression needs a response with two values, and “{response.name}”"
                f" has {len(levels):,}."
            )
        self.classes = levels[0], levels[1]
        return (found.codes == used[1]).astype(float)

    def _fit(self, rows: Rows, previous: Regression | None) -> None:
        fit = self.method.fit(self.spec, rows, None)
        self.model = fit.model.naming(self.classes)
        self.fit = replace(fit, model=self.model)

    @cached_property
    def offers(self) -> frozenset[Offer]:
        return super().offers - ({"descent"} if self.model and self.model.unbounded else set())

    @cached_property
    def errors(self) -> None:
        return None  # sums of squares say nothing of chances

    @cached_property
    def unseen(self) -> Unseen:
        return Unseen()

    @cached_property
    def spread(self) -> float:
        return 1.0

    @cached_property
    def slicer(self) -> Slicer:
        return Slicer(self, self.model, None, self.model.classes if self.model else self.classes)

    @cached_property
    def terms(self) -> list[TermRow]:
        if not self.model:
            return []
        return [
            TermRow(t.name, *[SEPARATED] * 6) if t.name in self.model.unbounded else t
            for t in term_rows(self.model)
        ]

    def scores(self, model: NumberModel, rows: Rows) -> dict[str, Value]:
        assert isinstance(model, LogisticModel)
        log_odds = model.log_odds(rows.columns, len(rows))
        terms = len(model.coefficients)
        known = np.isfinite(log_odds)
        log_odds, y, n = log_odds[known], rows.y[known], int(known.sum())
        if not n:
            return dict.fromkeys(HEADINGS, Undefined("No row could be scored."))
        deviance = 2 * total(lambda span: log_loss(log_odds[span], y[span]), n)
        deviance = round(deviance, 6) if model.unbounded else deviance
        share = float(y.mean())
        null = -2 * n * sum(p * math.log(p) for p in (share, 1 - share) if p)
        tested = terms > 1 and model.spec.intercept
        return {
            "deviance": deviance,
            "null_deviance": null,
            "pseudo_r2": 1 - deviance / null
            if null
            else Undefined("Only one class is among these rows."),
            "aic": deviance + 2 * terms,
            "accuracy": float(np.mean((log_odds > 0) == y)),
            "bic": deviance + terms * math.log(n),
            "log_likelihood": -deviance / 2,
            "lr_p_value": chi_squared_upper(max(null - deviance, 0), terms - 1)
            if tested
            else Undefined("It needs an intercept and a predictor."),
        }

    @cached_property
    def metrics(self) -> dict[str, Value]:
        return self.scores(self.model, self.training) if self.model and self.training else {}

    @cached_property
    def remark(self) -> str:
        return f"{self.metrics['accuracy']:.0%} right" if self.metrics else ""

    @cached_property
    def sentence(self) -> str:
        return odds_sentence(self.model, self.terms, self.slicer) if self.model else ""

    def findings(self) -> list[Notice]:
        assert self.model
        modelled = Notice(
            "info",
            "modelled",
            f"The model gives the chance that {self.model.event}, as against"
            f" {self.model.classes[0]}.",
        )
        return [*(self.fit.notices if self.fit else ()), modelled]

    def _with_odds(self, terms: list[TermRow], keys: list[str]) -> Sheet:
        sheet = terms_sheet(terms, keys)
        columns = tuple(
            Heading("z", "Wald's test.\nestimate / std. error") if c.label == "t" else c
            for c in sheet.columns
        )
        rows = tuple(
            (name, (*entries, _odds(term.estimate)))
            for (name, entries), term in zip(sheet.rows, terms, strict=True)
        )
        return Sheet("Terms", (*columns, ODDS), rows, 4 if len(keys) < 3 else 6)

    def _brief(self, terms: list[TermRow], scores: dict[str, Value]) -> list[Sheet]:
        estimates = narrowed(self._with_odds(terms[:BRIEF_TERMS], ["estimate"]))
        return [estimates, _scores_sheet(scores, BRIEF_SCORES)] if scores else [estimates]

    @cached_property
    def brief(self) -> list[Sheet]:
        return self._brief(self.terms, self.metrics) if self.model else []

    def brief_on_the_way(
        self, model: NumberModel, squares: float | None, title: str
    ) -> list[Sheet]:
        whole = self._frame_rows is self.training
        sheets = self._brief(
            term_rows(model), self.scores(model, self._frame_rows) if whole else {}
        )
        return [replace(sheet, title=title) for sheet in sheets]

    @cached_property
    def sheets(self) -> list[Sheet]:
        sheets = [self._with_odds(self.terms, list(TERM_COLUMNS)[:-1])] if self.model else []
        return [*sheets, _scores_sheet(self.metrics, HEADINGS)] if self.metrics else sheets

    def per_row(self) -> dict[str, Array]:
        assert self.rows and self.model
        return {"chance": self.model.predict(self.rows.columns, len(self.rows))}

    def as_json(self) -> dict[str, Any]:
        assert self.model
        terms = [
            {
                "name": t.name,
                **{key: number_or_none(getattr(t, key)) for key in TERM_COLUMNS},
                "odds_ratio": number_or_none(_odds(t.estimate)),
            }
            for t in self.terms
        ]
        return {
            "modelled": self.model.classes[1],
            "terms": terms,
            "metrics": {key: number_or_none(v) for key, v in self.metrics.items()},
        }


def _scores_sheet(scores: dict[str, Value], keys: Iterable[str]) -> Sheet:
    return Sheet("Fit", (), tuple((HEADINGS[key], (scores[key],)) for key in keys))


def _odds(estimate: Value) -> Value:
    if isinstance(estimate, Undefined):
        return estimate
    return math.exp(estimate) if estimate < 700 else Undefined("It is too large to write down.")
