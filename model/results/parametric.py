"""A model with coefficients: their estimates, and other values for them to be tried."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar, Self

import numpy as np

from model.core.arrays import Floats
from model.core.notices import Refusal, Undefined
from model.core.translation import _
from model.fitting.model import FILLED, ParametricModel
from model.fitting.rows import Rows
from model.results.analysis import Analysis
from model.results.metrics import ERROR_KEYS, Errors
from model.results.regression import LEADING, Regression
from model.results.resampling import Draws, Request, Scheme, refitted
from model.results.sheets import narrowed, statistic_heading, terms_sheet, with_intervals
from model.results.terms import (
    ROBUST_ERROR,
    WEIGHTED_ERROR,
    TermRow,
    robust_kind,
    term_rows,
    to_uncertainty,
    written_rows,
)
from model.views.display import Display
from model.views.sheet import Entry, Estimated, Heading, Sheet

if TYPE_CHECKING:
    from model.descent.objective import Objective
    from model.descent.run import Run

BRIEF_TERMS = 12
MOST_ROWS_PER_FRAME = 60_000
MOVING_POINTS = 3_000
OF_THE_EXACT_FIT = Undefined(_("This belongs to the exact fit alone."))


class Parametric(Regression):
    # The losses that gradient descent can follow, the usual one first; and the method's own solver.
    losses: ClassVar[Mapping[str, "Callable[..., Objective]"]] = {}
    solver: "ClassVar[type[Run] | None]" = None
    has_errors: ClassVar[bool] = True  # whether its estimates can have standard errors
    is_biased: ClassVar[bool] = False  # whether they are drawn towards zero on purpose
    schemes: ClassVar[tuple[Scheme, ...]] = ("rows",)
    model: ParametricModel

    @property
    def descends(self) -> bool:
        return bool(self.losses and self.fit)

    @property
    def is_straight(self) -> bool:
        """Whether it is one straight line on the canvas."""
        return bool(
            self.model.line
            or (
                self.view.plain
                and self.model.as_written(self.spread)
                and len(self.model.estimated) == 2
            )
        )

    def prepared(self, display: Display) -> Self:
        _ready = self.errors and self._frame_rows
        return super().prepared(display)

    @cached_property
    def terms(self) -> list[TermRow]:
        return term_rows(self.model, self.fit.squares if self.fit else None)

    @property
    def size(self) -> Entry:
        return float(len(self.model.coefficients))

    def tabulated(self, terms: list[TermRow]) -> Sheet:
        # From the spec, as a saved model has no fit to ask.
        if kind := robust_kind(self.spec):
            return terms_sheet(terms, {"std_error": ROBUST_ERROR.format(kind=kind)})
        return terms_sheet(terms, {"std_error": WEIGHTED_ERROR} if self.spec.weights else None)

    @cached_property
    def per_term(self) -> Sheet:
        return self.tabulated(self.terms)

    @cached_property
    def equation(self) -> str:
        return self.model.equation(self.spread)

    def _in_brief(self, terms: list[TermRow]) -> Sheet:
        columns = ("estimate", "interval") if self.has_errors else ("estimate",)
        return with_intervals(self.tabulated(terms)).with_columns(columns)

    @cached_property
    def _written_terms(self) -> list[TermRow]:
        return written_rows(self.model, self.spread) or self.terms

    def _brief_terms(self, moving: ParametricModel | None = None) -> Sheet:
        """As the equation has them, and rounded to the uncertainty of the exact fit."""
        exact = self._written_terms
        terms = (written_rows(moving, self.spread) or term_rows(moving)) if moving else exact
        shown = terms[: BRIEF_TERMS - 1] if len(terms) > BRIEF_TERMS else terms
        errors = {term.name: term.std_error for term in exact}
        shown = [to_uncertainty(term, errors.get(term.name)) for term in shown]
        sheet = narrowed(self._in_brief(shown))
        if left := len(terms) - len(shown):
            more = Heading(_("and {n} more, in the Summary tab").format(n=f"{left:,}"))
            sheet = replace(sheet, rows=(*sheet.rows, (more, ("",) * len(sheet.columns))))
        return replace(sheet, title="", digits=4)

    def in_brief(self) -> list[Sheet]:
        return [self._brief_terms(), *super().in_brief()]

    def in_full(self) -> list[Sheet]:
        has_vif = any(isinstance(term.vif, float) for term in self.terms)
        keys = [column.name for column in self.per_term.columns if has_vif or column.name != "vif"]
        shown = self.per_term.with_columns(keys if self.has_errors else ["estimate"])
        return [shown, *super().in_full()]

    def brief_on_the_way(
        self, model: ParametricModel, squares: float | None, title: str
    ) -> list[Sheet]:
        """`brief` for a model that is still moving, cheaply enough for every frame."""
        scores = self.scores_of(lambda rows: model.predict(rows.columns, len(rows)), squares)
        rows = tuple((heading, (score,)) for heading, score in scores.items())
        return [self._brief_terms(model), Sheet(title, (), rows, leading=LEADING)]

    def scores_of(
        self, predict: Callable[[Rows], Floats], squares: float | None
    ) -> dict[Heading, Entry]:
        """The first view's statistics for another line, whose sum of squares may be known."""
        assert self.errors and self.training
        exact, rows = self.errors, self._frame_rows
        with np.errstate(over="ignore"):
            errors = Errors(rows.y, rows.y - predict(rows), rows.weights, centred=exact.centred)
        known: dict[str, Entry] = {}
        if squares is not None and rows.weights is None:
            known = {"mse": squares / exact.n, "rmse": (squares / exact.n) ** 0.5}
        if squares is not None and exact.total_squares:
            known["r2"] = 1 - squares / exact.total_squares

        def entry(key: str) -> Entry:
            if key in known or key not in ERROR_KEYS:
                return known.get(key, OF_THE_EXACT_FIT)
            value = errors[key]
            return (
                value if rows is self.training or isinstance(value, Undefined) else Estimated(value)
            )

        return {statistic_heading(key, exact): entry(key) for key in self.brief_keys}

    def draws(self, request: Request) -> Draws:
        """Fits to other samples that could have been drawn, in any of its `schemes`."""
        assert self.fit and self.training
        if self.model.uncertainty is FILLED:
            raise Refusal(FILLED.reason)
        return self._draws(request)

    def _draws(self, request: Request) -> Draws:
        assert self.fit and self.training
        return refitted(self.fit, self.model, self.training, request)

    def reaches(self) -> list[float]:
        """For each coefficient, a change that is worth trying: one that plainly moves the curve."""
        rows = self._frame_rows if self.training else None
        sizes = np.abs(self.model.coefficients)
        if rows is None:
            return list(np.where(sizes > 0, sizes, 1.0))
        pull = np.abs(self.model.jacobian(rows.columns, len(rows))).max(axis=0)
        moving = self.spread / np.where(pull > 0, pull, np.inf)
        return list(
            np.where(moving > 0, np.minimum(moving, np.maximum(sizes, moving / 10) * 3), sizes + 1)
        )

    def with_values(self, values: tuple[float, ...] | None) -> ParametricModel | None:
        """The model with coefficients of the user's own."""
        if not values or len(values) != len(self.model.coefficients):
            return None
        return self.model.moved(np.array(values) - self.model.coefficients)

    def squares_of(self, model: ParametricModel) -> float:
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
        assert self.training
        most = MOST_ROWS_PER_FRAME * 2 // max(len(self.model.coefficients), 2)
        return (
            self.training
            if len(self.training) <= most
            else self.training.sample(max(most // 3, 500))
        )


def has_intervals(analysis: Analysis) -> bool:
    kind = analysis.method.result
    return issubclass(kind, Parametric) and kind.has_errors
