"""A model of a number, evaluated on its rows."""

from dataclasses import replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from model.core.arrays import Array, Floats
from model.core.notices import Notice, Undefined
from model.fitting.method import Offer
from model.fitting.model import Fit, NumberModel
from model.fitting.rows import Rows
from model.methods import METHODS
from model.methods.curve.equations import misspelt
from model.methods.linear.anova import TYPE as ANOVA_TYPE
from model.methods.linear.anova import anova
from model.methods.linear.sentence import sentence
from model.results import checks
from model.results.analysis import Analysis
from model.results.diagnostics import Influence
from model.results.metrics import ERROR_KEYS, STATISTICS, Errors
from model.results.sheets import metrics_sheet, narrowed, statistic_heading, terms_sheet
from model.results.terms import TERM_COLUMNS, TermRow, term_rows
from model.results.validation import Unseen
from model.views.display import Display
from model.views.sheet import Entry, Estimated, Heading, Sheet, number_or_none
from model.views.slicer import Slicer
from model.views.view import View

BRIEF_KEYS = ("r", "r2", "mae", "median_ae", "mse", "rmse", "s")
RESIDUAL_KEYS = tuple(STATISTICS)[tuple(STATISTICS).index("durbin_watson") :]
BRIEF_TERMS = 12
MOST_ROWS_PER_FRAME = 60_000
MOVING_POINTS = 3_000
ON_THE_WAY = Undefined("This belongs to the exact fit alone.")
SAMPLES = {
    "train": Heading("Train", "On the rows that the model was fitted to."),
    "test": Heading(
        "Test", "On held-out rows, which the model never saw. R² can be negative there."
    ),
    "cross_validation": Heading(
        "CV", "Cross-validated: each training row predicted by a model fitted without its fold."
    ),
}


class Regression(Analysis):
    fit: Fit | None = None
    model: NumberModel | None
    _previous_pinned: "list[Regression] | None" = None

    def _fit(self, rows: Rows, previous: "Regression | None") -> None:
        self.fit = self.method.fit(
            self.spec, rows, previous.fit if previous and self._resembles(previous) else None
        )
        self.model = self.fit.model if self.fit else None
        self._previous_pinned = vars(previous).get("pinned") if previous else None

    def _resembles(self, other: "Regression") -> bool:
        return replace(other.spec, penalty=None) == replace(self.spec, penalty=None)

    def prepared(self, display: Display) -> Self:
        super().prepared(display)
        if self.errors:
            _ = self.errors.mean, self.errors.total_squares, self._frame_rows, self.pinned
            _ = self.view.plain and self.view.points.moments
        return self

    @cached_property
    def offers(self) -> frozenset[Offer]:
        return super().offers if self.is_line else super().offers - {"working"}

    @property
    def is_line(self) -> bool:
        """Whether it is the textbook case: one numeric predictor, and an intercept."""
        factors, table = self.spec.factors, self.document.table
        numeric = all(table[name].kind != "text" for name in self.spec.predictors)
        return (
            self.spec.intercept and len(factors) == 1 and factors[0][1:] == (1, False) and numeric
        )

    @cached_property
    def errors(self) -> Errors | None:
        if not self.fit or not self.training:
            return None
        rows, fit = self.training, self.fit
        return Errors(rows.y, fit.residuals, rows.weights, fit, rows, self.spec.intercept)

    @cached_property
    def terms(self) -> list[TermRow]:
        return term_rows(self.model, self.fit) if self.model else []

    @cached_property
    def influence(self) -> Influence:
        assert self.fit and self.training
        return Influence(self.fit, self.training)

    @cached_property
    def residuals(self) -> Floats:
        """Of every row that is drawn."""
        assert self.rows and self.fit
        if self.rows is self.training:
            return self.fit.residuals
        residuals = self.rows.y - self.fit.model.predict(self.rows.columns, len(self.rows))
        residuals[self.is_training()] = self.fit.residuals
        return residuals

    @cached_property
    def unseen(self) -> Unseen:
        if not self.fit or not self.training:
            return Unseen()
        return Unseen.of(self.fit, self.training, self.test, 0 if self.hurried else self.spec.folds)

    @cached_property
    def pinned(self) -> "list[Regression]":
        """The document's other models of a number."""
        document = self.document
        places = [
            place
            for place, spec in enumerate(document.specs)
            if place != document.active and METHODS[spec.method].analysis == self.method.analysis
        ]
        earlier = {each.spec: each for each in self._previous_pinned or ()}
        self._previous_pinned = None
        return [
            type(self)(replace(document, active=p), previous=earlier.get(document.specs[p]))
            for p in places
        ]

    @cached_property
    def spread(self) -> float:
        """The size of the response's variation, which decides how many digits matter."""
        if self.training:
            return float(np.ptp(self.training.y) or abs(self.training.y[0]) or 1.0)
        heights = self.slicer.heights() if self.model else np.zeros(1)
        return float(np.ptp(heights) or 1.0) if len(heights) else 1.0

    @cached_property
    def slicer(self) -> Slicer:
        return Slicer(self, self.model, self.residuals if self.fit else None)

    @cached_property
    def view(self) -> View:
        return self.slicer.view()

    @cached_property
    def equation(self) -> str:
        return self.model.equation(self.spread) if self.model else ""

    @cached_property
    def remark(self) -> str:
        r2 = self.errors["r2"] if self.errors else None
        if self.fit and any(n.code in ("not-converged", "undetermined") for n in self.fit.notices):
            return "doubtful fit"
        if not isinstance(r2, float):
            return ""
        # A calibration is judged by its nines, so they are not rounded away.
        places = next((n for n in range(3, 7) if round(r2, n) < 1), 3)
        return f"{'train ' * bool(self.test)}R² {r2:.{places}f}".replace("-", "−")

    @cached_property
    def sentence(self) -> str:
        return sentence(self.model, self.terms, self.slicer) if self.model else ""

    def findings(self) -> list[Notice]:
        if not self.fit or not self.training:
            return []
        own = [*misspelt(self.spec, self.document.table), *self.fit.notices]
        if "curve" in self.offers and any(notice.level == "warning" for notice in own):
            return [*own, *self.unseen.notices]
        return [*own, *self.unseen.notices, *checks.check(self.fit, self.training, self.influence)]

    @property
    def _brief_keys(self) -> list[str]:
        if "working" in self.offers:
            return list(BRIEF_KEYS)
        inferring = self.fit is not None and self.fit.factor is not None
        return ["r2", *["adj_r2"] * inferring, *ERROR_KEYS[1:], *["s"] * inferring]

    def _brief_terms(self, terms: list[TermRow]) -> Sheet:
        keys = ("estimate", "std_error") if "intervals" in self.offers else ("estimate",)
        sheet = terms_sheet(terms[: BRIEF_TERMS - 1] if len(terms) > BRIEF_TERMS else terms, keys)
        sheet = narrowed(sheet)
        if len(terms) > BRIEF_TERMS:
            more = (
                Heading(f"and {len(terms) - BRIEF_TERMS + 1:,} more, in the Summary tab"),
                ("",) * len(keys),
            )
            sheet = replace(sheet, rows=(*sheet.rows, more))
        return sheet

    @cached_property
    def brief(self) -> list[Sheet]:
        if not self.errors:
            return [self._brief_terms(self.terms)] if self.model else []
        return [
            self._brief_terms(self.terms),
            self._side_by_side() or metrics_sheet(self.errors, self._brief_keys),
        ]

    def _side_by_side(self) -> Sheet | None:
        assert self.errors
        samples: dict[str, Errors | None] = {"train": self.errors}
        if self.spec.test:
            samples["test"] = self.unseen.errors.get("test")
        if self.spec.folds:
            samples["cross_validation"] = self.unseen.errors.get("cross_validation")
        absent = Undefined(
            "It is worked out when the drag ends." if self.hurried else "No row could be scored."
        )
        rows = tuple(
            (
                statistic_heading(k, self.errors),
                tuple(e[k] if e else absent for e in samples.values()),
            )
            for k in ERROR_KEYS
        )
        return (
            Sheet("Fit", tuple(SAMPLES[key] for key in samples), rows) if len(samples) > 1 else None
        )

    def brief_on_the_way(
        self, model: NumberModel, squares: float | None, title: str
    ) -> list[Sheet]:
        """`brief` for a model that is still moving, cheaply enough for every frame."""
        assert self.errors and self.training
        exact, rows = self.errors, self._frame_rows
        errors = Errors(rows.y, rows.y - model.predict(rows.columns, len(rows)), rows.weights)
        known: dict[str, Entry] = {}
        if squares is not None and rows.weights is None:
            known = {"mse": squares / exact.n, "rmse": (squares / exact.n) ** 0.5}
        if squares is not None and exact.total_squares:
            known["r2"] = 1 - squares / exact.total_squares

        def entry(key: str) -> Entry:
            if key in known or key not in ERROR_KEYS:
                return known.get(key, ON_THE_WAY)
            value = errors[key]
            return (
                value if rows is self.training or isinstance(value, Undefined) else Estimated(value)
            )

        metrics = Sheet(
            title, (), tuple((statistic_heading(k, exact), (entry(k),)) for k in self._brief_keys)
        )
        return [replace(self._brief_terms(term_rows(model)), title=title), metrics]

    def reaches(self) -> list[float]:
        """For each coefficient, a change that is worth trying: one that plainly moves the curve."""
        assert self.model
        rows = self._frame_rows if self.training else None
        sizes = np.abs(self.model.coefficients)
        if rows is None:
            return list(np.where(sizes > 0, sizes, 1.0))
        pull = np.abs(self.model.jacobian(rows.columns, len(rows))).max(axis=0)
        moving = self.spread / np.where(pull > 0, pull, np.inf)
        return list(
            np.where(moving > 0, np.minimum(moving, np.maximum(sizes, moving / 10) * 3), sizes + 1)
        )

    def with_values(self, values: tuple[float, ...] | None) -> NumberModel | None:
        """The model with coefficients of the user's own."""
        if not self.model or not values or len(values) != len(self.model.coefficients):
            return None
        return self.model.moved(np.array(values) - self.model.coefficients)

    def squares_of(self, model: NumberModel) -> float:
        """Another model's sum of squares on the training rows; on many, scaled up from a sample."""
        assert self.training
        rows = self._frame_rows
        with np.errstate(over="ignore"):
            squares = np.square(rows.y - model.predict(rows.columns, len(rows))) * (
                1.0 if rows.weights is None else rows.weights
            )
        return float(squares.sum()) * len(self.training) / len(rows)

    @cached_property
    def drawn_sample(self) -> Rows:
        """The rows whose points move with the coefficients during a run."""
        assert self.rows
        return self.rows.sample(MOVING_POINTS)

    @cached_property
    def _frame_rows(self) -> Rows:
        assert self.training and self.model
        most = MOST_ROWS_PER_FRAME * 2 // max(len(self.model.coefficients), 2)
        return (
            self.training
            if len(self.training) <= most
            else self.training.sample(max(most // 3, 500))
        )

    @cached_property
    def sheets(self) -> list[Sheet]:
        inferring = "intervals" in self.offers
        has_vif = any(isinstance(term.vif, float) for term in self.terms)
        keys = [
            key
            for key in TERM_COLUMNS
            if (inferring or key == "estimate") and (has_vif or key != "vif")
        ]
        sheets: list[Sheet | None] = [terms_sheet(self.terms, keys)] if self.model else []
        if errors := self.errors:
            shown = [key for key in STATISTICS if errors.applies(key)]
            sheets += [
                self._side_by_side(),
                anova(errors),
                metrics_sheet(errors, [key for key in shown if key not in RESIDUAL_KEYS]),
                metrics_sheet(errors, [key for key in shown if key in RESIDUAL_KEYS], "Residuals"),
            ]
        return [sheet for sheet in sheets if sheet]

    def per_row(self) -> dict[str, Array]:
        assert self.rows
        return {"fitted": self.rows.y - self.residuals, "residual": self.residuals}

    def as_json(self) -> dict[str, Any]:
        assert self.errors and self.fit
        result: dict[str, Any] = {
            "terms": [
                {"name": t.name, **{key: number_or_none(getattr(t, key)) for key in TERM_COLUMNS}}
                for t in self.terms
            ],
            "metrics": {key: number_or_none(self.errors[key]) for key in STATISTICS},
        }
        for name, errors in self.unseen.errors.items():
            result[name] = {
                "n": errors.n,
                **{key: number_or_none(errors[key]) for key in ERROR_KEYS},
            }
        if table := anova(self.errors):
            keys = ("df", "ss", "ms", "f", "p_value")
            result["anova_type"] = ANOVA_TYPE
            result["anova"] = [
                {
                    "name": name.label,
                    **{key: number_or_none(e) for key, e in zip(keys, entries, strict=True)},
                }
                for name, entries in table.rows
            ]
        if self.fit.path:
            result["penalty"] = self.fit.path.chosen
        return result
