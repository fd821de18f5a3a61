"""A fitted model, evaluated. Its three keyed tables are what every sheet and report is made of."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np

from model.core.arrays import Array
from model.core.notices import Notice
from model.core.text.kinds import Kind
from model.core.text.names import unused_name
from model.core.translation import ngettext
from model.data.cells import BLANKS, Cells
from model.data.table import Column, Table
from model.document.document import Document
from model.fitting.fit import Fit
from model.fitting.method import Purpose
from model.fitting.model import Model
from model.fitting.spec import Spec
from model.results.analysis import Analysis
from model.results.division import Coded, Division
from model.results.levels import near_duplicates
from model.views.charts import Chart
from model.views.display import Display, Slice
from model.views.sheet import Sheet
from model.views.slicer import Slicer
from model.views.steps import Steps
from model.views.view import View


class Result(Analysis):
    """A method names the subclass that evaluates it. A saved model has no `fit`, and no rows."""

    purpose: ClassVar[Purpose]
    command: ClassVar[str] = "fit"
    most_classes: ClassVar[int] = 20  # in a column that is chosen for it unasked
    is_quick: ClassVar[bool] = False  # whether all its tables can keep up with a drag
    model: Model

    def __init__(
        self,
        document: Document,
        look: Slice,
        division: Division | None,
        hurried: bool,
        model: Model,
        fit: Fit | None = None,
    ) -> None:
        super().__init__(document, look, division, hurried)
        self.model, self.fit = model, fit

    # What is needed before there is a fit, and when there is none.

    @classmethod
    def response(cls, document: Document) -> Coded | None:
        return None

    @classmethod
    def slicer_for(cls, analysis: Analysis) -> Slicer | None:
        return None

    @classmethod
    def view_for(cls, analysis: Analysis) -> View:
        raise NotImplementedError

    @property
    def result(self) -> Self:
        return self

    def require_result(self) -> Self:
        return self

    def follow(self, previous: "Result") -> None:
        """In a drag, take from the last result whatever saves time."""

    def warm_start(self, spec: Spec) -> Fit | None:
        return self.fit

    def best(self) -> "Result":
        """The one to keep when no method was named."""
        return self

    def prepared(self, display: Display) -> Self:
        super().prepared(display)
        _ready = self.equation, self.remark, self.sentence, self.brief
        _columns = display.fitted_columns and self.table_with_fit
        return self

    # The three tables.

    @cached_property
    def per_term(self) -> Sheet:
        raise NotImplementedError

    def per_model(self, keys: Iterable[str] | None = None) -> Sheet:
        """Only the statistics that are asked for are worked out."""
        raise NotImplementedError

    def per_row(self) -> dict[str, Array]:
        """For each of `rows`."""
        assert self.rows is not None
        return self.model.apply(self.rows.columns, len(self.rows))

    # Renderings of them.

    def in_brief(self) -> list[Sheet]:
        """The few results of the first view."""
        raise NotImplementedError

    def in_full(self) -> list[Sheet]:
        raise NotImplementedError

    @cached_property
    def brief(self) -> list[Sheet]:
        return self.in_brief()

    @cached_property
    def sheets(self) -> list[Sheet]:
        return self.in_full()

    def as_json(self) -> dict[str, Any]:
        return {"terms": self.per_term.records(), "metrics": self.per_model().values()}

    @cached_property
    def table_with_fit(self) -> Table:
        table = self.document.table
        if not self.division or not self.rows:
            return table
        columns, roles = self.per_row(), self.division.roles
        if roles.any():
            columns["role"] = np.array(["fit", "excluded", "test"], object)[roles]
        for name, values in columns.items():
            kind: Kind = "text" if values.dtype == object else "number"
            cells = np.full(table.size, BLANKS[values.dtype.kind], values.dtype)
            cells[self.rows.ids] = values
            column = Column(unused_name(name, table.names), kind, Cells(cells))
            table = table.with_column(column.name, column)
        return table

    # Its wording.

    @cached_property
    def equation(self) -> str:
        """The line above the canvas."""
        return self.method.label

    @cached_property
    def remark(self) -> str:
        """The one number that stands beside it."""
        return ""

    @cached_property
    def sentence(self) -> str:
        return ""

    @property
    def description(self) -> str:
        return self.method.description

    def how(self) -> list[str]:
        """What a report's methods must say of it, beyond its name."""
        return []

    def findings(self) -> list[Notice]:
        if self.fit:
            return [*near_duplicates(self.model.inputs), *self.fit.notices]
        text = ngettext(
            "This model was fitted to {n} row, and is open without them. Use it in the Predict tab;"
            " whole rows in the table would refit it.",
            "This model was fitted to {n} rows, and is open without them. Use it in the Predict"
            " tab; whole rows in the table would refit it.",
            self.model.n,
        ).format(n=f"{self.model.n:,}")
        return [Notice("info", "saved-model", text)]

    def charts(self) -> list[Chart]:
        """The small plots that go with it in a report."""
        return []


class Stepping(Result):
    """A result whose method can be watched at work."""

    def trace(self) -> Steps:
        raise NotImplementedError

    def step_charts(self) -> list[Chart]:
        """What stands beside its steps."""
        return []
