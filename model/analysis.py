"""A document's active model, fitted and evaluated. Each part is computed when first asked for."""

from functools import cached_property

import numpy as np

from model.arrays import Floats
from model.cells import Cells
from model.design.expression import Name, label
from model.design.rows import Rows, gather
from model.display import Display
from model.document import Document
from model.linear import Fit, LinearModel
from model.methods import METHODS
from model.notices import Notice, Refusal, Remedy, Undefined
from model.results import Entry, Estimated, Sheet, metrics_sheet, statistic_heading
from model.stats.metrics import ERROR_KEYS, Errors
from model.stats.terms import TermRow, term_rows
from model.table import Column, Table, unused_name
from model.text.equation import equation
from model.text.phrases import count
from model.text.sentence import sentence
from model.view import ALTERED, EXCLUDED, NO_POINTS, Axis, Curve, Points, View

BRIEF_KEYS = ("r", "r2", "mae", "median_ae", "mse", "rmse", "s")
MOST_ROWS_PER_FRAME = 60_000


class Analysis:
    def __init__(self, document: Document) -> None:
        self.document, self.spec = document, document.spec
        self.rows: Rows | None = None  # every row that can be drawn, excluded ones too
        self.training: Rows | None = None
        self.fit: Fit | None = None
        self.problem: str | None = None  # why there is no fit
        self._row_notices: list[Notice] = []
        table = document.table
        try:
            self.rows, self._row_notices = gather(table, self.spec, document.in_play())
            self._excluded = document.excluded.dense(table.size)[self.rows.ids]
            self.training = self.rows.where(~self._excluded)
            if not len(self.training):
                raise Refusal(self._why_no_rows())
            self.fit = METHODS[self.spec.method].fit(self.spec, self.training)
        except Refusal as refusal:
            self.problem = str(refusal)

    def prepared(self, display: Display) -> "Analysis":
        """With everything computed that the window shows at once, as a worker should leave it."""
        _ = self.view.points.extent, self.view.points.fitted, self.view.points.moments
        _ = self.equation, self.sentence, self.brief, self.notices, self.errors and self.errors.mean
        _ = self.errors and self._frame_rows
        _ = display.fitted_columns and self.table_with_fit
        return self

    @cached_property
    def table_with_fit(self) -> Table:
        """The document's table, with each row's fitted value and residual."""
        table, rows = self.document.table, self.rows
        fitted, residuals = np.full((2, table.size), np.nan)
        if self.fit and rows and self.training:
            fitted[rows.ids] = self.fit.model.predict(rows.columns, len(rows))
            residuals[rows.ids] = rows.y - fitted[rows.ids]
            residuals[self.training.ids] = self.fit.residuals
        for name, values in {"fitted": fitted, "residual": residuals}.items():
            name = unused_name(name, table.names)
            table = table.with_column(name, Column(name, "number", Cells(values)))
        return table

    @property
    def can_descend(self) -> bool:
        return bool(self.fit and len(self.fit.model.coefficients) == 2)

    def positions(self, rows: Rows) -> Floats:
        """Where rows lie along the canvas."""
        x = rows.columns[self.spec.predictors[0]]
        assert isinstance(x, np.ndarray)
        return x

    def _why_no_rows(self) -> str:
        if self.rows is not None and len(self.rows):
            return "Every row is excluded, so there is nothing to fit."
        names = " and ".join(f"“{name}”" for name in self.spec.columns)
        return f"No row has a usable value for {names}, so there is nothing to fit."

    @property
    def model(self) -> LinearModel | None:
        return self.fit.model if self.fit else None

    @cached_property
    def errors(self) -> Errors | None:
        if not self.fit or not self.training:
            return None
        return Errors(self.training.y, self.fit.residuals, self.training.weights, self.fit)

    @cached_property
    def terms(self) -> list[TermRow]:
        return term_rows(self.model) if self.model else []

    @cached_property
    def spread(self) -> float:
        """The size of the response's variation, which decides how many digits matter."""
        if not self.training:
            return 1.0
        return float(np.ptp(self.training.y) or abs(self.training.y[0]) or 1.0)

    @cached_property
    def equation(self) -> str:
        return equation(self.model, self.spread) if self.model else ""

    @cached_property
    def sentence(self) -> str:
        return sentence(self.model, self.terms) if self.model else ""

    @cached_property
    def brief(self) -> Sheet | None:
        return metrics_sheet(self.errors, BRIEF_KEYS) if self.errors else None

    def brief_of(self, model: LinearModel, squares: float) -> Sheet:
        """`brief` for a model on its way to the fit, cheaply enough for every frame."""
        assert self.errors and self.training
        exact, rows = self.errors, self._frame_rows
        errors = Errors(rows.y, rows.y - model.predict(rows.columns, len(rows)), rows.weights)
        known = (
            {"mse": squares / exact.n, "rmse": (squares / exact.n) ** 0.5}
            if rows.weights is None
            else {}
        )
        if exact.total_squares:
            known["r2"] = 1 - squares / exact.total_squares

        def entry(key: str) -> Entry:
            if key in known or key not in ERROR_KEYS:
                return known.get(key, Undefined("This belongs to the exact fit alone."))
            value = errors[key]
            return (
                value if rows is self.training or isinstance(value, Undefined) else Estimated(value)
            )

        return Sheet(
            "Fit", (), tuple((statistic_heading(k, exact), (entry(k),)) for k in BRIEF_KEYS)
        )

    @cached_property
    def _frame_rows(self) -> Rows:
        assert self.training
        return (
            self.training
            if len(self.training) <= MOST_ROWS_PER_FRAME
            else self.training.sample(20_000)
        )

    @cached_property
    def notices(self) -> list[Notice]:
        document, used = self.document, set(self.spec.columns)
        notices = []
        if self.problem and document.table.present().any():
            notices.append(Notice("warning", "no-fit", self.problem))
        if self.fit:
            notices += self.fit.notices
        for notice in document.receipt.notices if document.receipt else ():
            if not notice.columns or used.intersection(notice.columns):
                notices.append(notice)
        notices += self._row_notices
        if self.rows and self._excluded.any():
            ids = self.rows.ids[self._excluded]
            text = (
                f"{count(len(ids), 'row')} {'is' if len(ids) == 1 else 'are'} excluded from the"
                " fit."
            )
            notices.append(Notice("info", "excluded", text, ids))
        altered, removed = document.altered(), document.removed()
        if len(altered) or len(removed):
            changes = {"added or changed": len(altered), "deleted": len(removed)}
            text = " and ".join(f"{count(n, 'row')} {verb}" for verb, n in changes.items() if n)
            notices.append(
                Notice("info", "altered", f"{text} by hand.", altered, Remedy("Revert", "edits"))
            )
        if document.filters:
            kept = " and ".join(each.text(document.table) for each in document.filters)
            notices.append(Notice("info", "filtered", f"Only rows where {kept} are used."))
        return sorted(notices, key=lambda notice: notice.level != "warning")

    @cached_property
    def view(self) -> View:
        table, rows, response = self.document.table, self.rows, self.spec.response
        if rows is None or response is None or not self.spec.predictors:
            return View(Axis(""), Axis(label(response) if response else ""), NO_POINTS)
        x_column = table[self.spec.predictors[0]]
        x = self.positions(rows)
        assert isinstance(response, Name)
        y_column = table[response.name]
        roles = self._excluded * np.uint8(EXCLUDED)
        points = Points(rows.ids, x, rows.y, roles, rows.weights)
        roles[points.places(self.document.altered())] |= ALTERED
        x_axis, y_axis = (
            Axis(c.title, c.kind, None if c.expression else c.name) for c in (x_column, y_column)
        )
        return View(x_axis, y_axis, points, self.curve_of(self.model) if self.model else None)

    def curve_of(self, model: LinearModel) -> Curve:
        name = self.spec.predictors[0]

        def curve(x: Floats, group: int) -> Floats:
            return model.predict({name: x}, len(x))

        return curve
