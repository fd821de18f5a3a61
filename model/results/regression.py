"""A model of a number, evaluated on its rows."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np

from model.core.arrays import Array, Floats
from model.core.expressions.tree import label
from model.core.notices import Notice, Undefined
from model.core.text.numbers import to_place
from model.core.text.phrases import listing
from model.core.translation import _
from model.fitting.fit import Fit, NumberFit
from model.fitting.formula import formula_text
from model.fitting.method import Purpose
from model.fitting.model import NumberModel
from model.fitting.spec import Spec
from model.results.analysing import analyse
from model.results.analysis import Analysis
from model.results.checks import check_assumptions
from model.results.diagnostics import Influence, diagnostics
from model.results.metrics import ERROR_KEYS, STATISTICS, Errors
from model.results.result import Result
from model.results.sheets import metrics_sheet, statistic_heading, terms_sheet
from model.results.validation import Unseen
from model.results.wording import shape_sentence
from model.views.charts import Chart, Diagnostic
from model.views.display import Display
from model.views.sheet import Entry, Heading, Sheet, listed
from model.views.slicer import Slicer
from model.views.view import View

RESIDUAL_KEYS = tuple(STATISTICS)[tuple(STATISTICS).index("durbin_watson") :]
ANOVA_TYPE = "II"
LEADING = 2  # of the first view's statistics; the rest are one click away
LEADING_FIRST = ("r2", "rmse", "mae", "median_ae", "mse")
SAMPLES = {
    "train": Heading(_("Train"), _("On the rows that the model was fitted to."), "train"),
    "test": Heading(
        _("Test"),
        _("On held-out rows, which the model never saw. R² can be negative there."),
        "test",
    ),
    "cross_validation": Heading(
        _("CV"),
        _("Cross-validated: each training row predicted by a model fitted without its fold."),
        "cross_validation",
    ),
}


class Regression(Result):
    """It needs only that the model predicts."""

    purpose, is_quick = Purpose.NUMBER, True
    has_residuals: ClassVar[bool] = True  # that mean something by their size
    has_squares: ClassVar[bool] = False  # whether their area is what the fit minimises
    model: NumberModel
    fit: NumberFit | None

    _previous_pinned: Sequence[Analysis] = ()

    def follow(self, previous: Result) -> None:
        self._previous_pinned = vars(previous).get("pinned", ())

    @classmethod
    def slicer_for(cls, analysis: Analysis) -> Slicer:
        return Slicer(analysis.drawn, analysis.look, None, None, cls.has_squares)

    @classmethod
    def view_for(cls, analysis: Analysis) -> View:
        assert analysis.slicer
        return analysis.slicer.view()

    @cached_property
    def slicer(self) -> Slicer:
        residuals = self.residuals if self.fit else None
        return Slicer(self.drawn, self.look, self.model, residuals, self.has_squares)

    def warm_start(self, spec: Spec) -> Fit | None:
        """Only if nothing but the rows and the tuning has changed."""
        tuned = [each.name for each, _value in spec.settings if each.tuning]
        alike = self.spec.changed(**{name: getattr(spec.options, name) for name in tuned}) == spec
        return self.fit if alike else None

    def prepared(self, display: Display) -> Self:
        super().prepared(display)
        if self.errors:
            _ready = self.errors.mean, self.errors.total_squares, self.pinned
            _moments = self.view.plain and self.view.points.moments
        return self

    @cached_property
    def errors(self) -> Errors | None:
        if not self.fit or not self.training or not self.has_residuals:
            return None
        rows, fit = self.training, self.fit
        return Errors(rows.y, fit.residuals, rows.weights, fit, rows, self.spec.intercept)

    @cached_property
    def influence(self) -> Influence:
        assert self.fit and self.training
        return Influence(self.fit, self.training)

    @cached_property
    def residuals(self) -> Floats:
        """Of every row that is drawn."""
        assert self.rows and self.fit and self.division
        if self.rows is self.training:
            return self.fit.residuals
        residuals = self.rows.y - self.fit.model.predict(self.rows.columns, len(self.rows))
        residuals[self.division.roles == 0] = self.fit.residuals
        return residuals

    @cached_property
    def unseen(self) -> Unseen:
        if not self.fit or not self.training:
            return Unseen()
        return Unseen.of(self.fit, self.training, self.test, 0 if self.hurried else self.spec.folds)

    @cached_property
    def pinned(self) -> list[Analysis]:
        """The document's other models of a number."""
        document = self.document
        earlier = {each.spec: each for each in self._previous_pinned}
        self._previous_pinned = []
        return [
            analyse(replace(document, active=place), previous=earlier.get(spec))
            for place, spec in enumerate(document.specs)
            if place != document.active and spec.method.purpose is self.purpose
        ]

    @cached_property
    def spread(self) -> float:
        """The size of the response's variation, which decides how many digits matter."""
        if self.training:
            return float(np.ptp(self.training.y) or abs(self.training.y[0]) or 1.0)
        heights = self.slicer.heights()
        return float(np.ptp(heights) or 1.0) if len(heights) else 1.0

    @cached_property
    def per_term(self) -> Sheet:
        return terms_sheet([])

    def per_model(self, keys: Iterable[str] | None = None) -> Sheet:
        assert self.errors
        return metrics_sheet(self.errors, STATISTICS if keys is None else keys)

    def per_row(self) -> dict[str, Array]:
        assert self.rows
        return {"fitted": self.rows.y - self.residuals, "residual": self.residuals}

    @property
    def brief_keys(self) -> list[str]:
        inferring = bool(self.fit and self.fit.squares)
        return [*LEADING_FIRST, *["adj_r2", "s"] * inferring]

    def in_brief(self) -> list[Sheet]:
        if not self.errors:
            return []
        return [replace(self._side_by_side() or self.per_model(self.brief_keys), leading=LEADING)]

    def _side_by_side(self) -> Sheet | None:
        samples: dict[str, Errors | None] = {"train": self.own_errors}
        if self.test is not None:
            samples["test"] = self.unseen.errors.get("test")
        if self.spec.folds:
            samples["cross_validation"] = self.unseen.errors.get("cross_validation")
        if len(samples) == 1:
            return None
        absent = Undefined(
            _("It is worked out when the drag ends.")
            if self.hurried
            else _("No row could be scored.")
        )
        found = [list(self.measures(e).values()) if e else None for e in samples.values()]
        rows = tuple(
            (heading, tuple(own[place] if own else absent for own in found))
            for place, heading in enumerate(self.measures(self.own_errors))
        )
        return Sheet(_("Fit"), tuple(SAMPLES[key] for key in samples), rows)

    @property
    def own_errors(self) -> Errors:
        assert self.errors
        return self.errors

    def measures(self, errors: Errors) -> dict[Heading, Entry]:
        """How well some rows are predicted, the most telling first."""
        return {statistic_heading(key, errors): errors[key] for key in LEADING_FIRST}

    def fit_scores(self) -> Sheet | None:
        """By which it is compared with models of its own kind."""
        return self.per_model(("r2", "adj_r2", "aic", "bic")) if self.errors else None

    def against(self, smaller: "Regression") -> float | None:
        """The p-value of what it adds to a model of the same rows with only some of its terms."""
        return None

    def term_tests(self) -> Sheet | None:
        return None

    def in_full(self) -> list[Sheet]:
        if not self.errors:
            return []
        shown = [key for key in STATISTICS if self.errors.applies(key)]
        of_residuals = self.per_model(key for key in shown if key in RESIDUAL_KEYS)
        sheets = (
            self._side_by_side(),
            self.term_tests(),
            self.per_model(key for key in shown if key not in RESIDUAL_KEYS),
            replace(of_residuals, title=_("Residuals")),
        )
        return [sheet for sheet in sheets if sheet]

    def as_json(self) -> dict[str, Any]:
        def scores(errors: Errors) -> Sheet:
            plain = self.has_residuals
            return metrics_sheet(errors, ERROR_KEYS) if plain else listed("", self.measures(errors))

        unseen = {key: {"n": e.n, **scores(e).values()} for key, e in self.unseen.errors.items()}
        tests = self.term_tests()
        anova = {"anova_type": ANOVA_TYPE, "anova": tests.records()} if tests else {}
        return super().as_json() | unseen | anova

    @cached_property
    def equation(self) -> str:
        predictors = listing(self.spec.predictors, 3)
        return _("{method}: {response} from {predictors}").format(
            method=self.method.label, response=self.spec.response_label, predictors=predictors
        )

    @property
    def size(self) -> Entry:
        """How many terms it uses."""
        return ""

    @property
    def summary(self) -> str:
        """What tells it from other models in a list."""
        over = self.spec.exposure or self.spec.trials
        per = _("over {name}").format(name=label(over)) if over else ""
        return ", ".join(filter(None, (formula_text(self.spec), self.method.key, per)))

    @cached_property
    def remark(self) -> str:
        r2 = self.errors["r2"] if self.errors else None
        if self.fit and any(n.code in ("not-converged", "undetermined") for n in self.fit.notices):
            return _("doubtful fit")
        if not isinstance(r2, float):
            return ""
        # A calibration is judged by its nines, so they are not rounded away.
        places = next((n for n in range(3, 7) if round(r2, n) < 1), 3)
        share = f"{r2:.{places}f}".replace("-", "−")
        tested = self.unseen.errors["test"]["r2"] if "test" in self.unseen.errors else None
        if isinstance(tested, float):
            return _("train R² {share}, test {test}").format(share=share, test=to_place(tested, -2))
        return _("train R² {share}").format(share=share) if self.test else f"R² {share}"

    @cached_property
    def sentence(self) -> str:
        return shape_sentence(self.model, self.slicer)

    def findings(self) -> list[Notice]:
        return [*super().findings(), *self.unseen.notices, *self.checks()]

    def checks(self) -> list[Notice]:
        squares = self.fit.squares if self.fit else None
        return (
            check_assumptions(squares, self.training, self.influence)
            if squares and self.training
            else []
        )

    def diagnostics(self) -> list[Diagnostic]:
        if not (self.fit and self.training and self.has_residuals):
            return []
        return diagnostics(self.fit, self.training, self.influence)

    def charts(self) -> list[Chart]:
        return list(self.diagnostics())


def has_residuals(analysis: Analysis) -> bool:
    """Whether its method's results do, for a failure has none of its own to ask."""
    kind = analysis.method.result
    return issubclass(kind, Regression) and kind.has_residuals
