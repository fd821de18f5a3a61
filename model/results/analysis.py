"""A document's active model, fitted and evaluated. Each part is computed when first asked for.

This is what every kind of analysis has; the kinds themselves are in `model.analyses`.
"""

import copy
from abc import ABC, abstractmethod
from functools import cached_property
from typing import Any, Self

import numpy as np

from model.core.arrays import Array, Floats, Mask
from model.core.notices import Notice, Refusal, Remedy
from model.core.text.kinds import Kind
from model.core.text.names import unused_name
from model.core.text.phrases import count, listing
from model.data.cells import BLANKS, Cells
from model.data.table import Column, Table
from model.document.document import Document
from model.fitting.method import Offer
from model.fitting.model import Model
from model.fitting.rows import Rows, gather
from model.fitting.splits import held_out
from model.methods import METHODS
from model.results.levels import near_duplicates
from model.views.display import Display, Slice
from model.views.sheet import Sheet
from model.views.steps import Steps
from model.views.view import ALTERED, EXCLUDED, TEST, View

USUAL = Slice()


class Analysis(ABC):
    # The cached parts that depend on how it is looked at.
    _LOOKED = ("view", "sentence", "slicer")

    def __init__(
        self, document: Document, look: Slice = USUAL, previous: "Analysis | None" = None
    ) -> None:
        """`previous` is given during a drag, so that searches can be skipped."""
        self.document, self.spec, self.look = document, document.spec, look
        self.method = METHODS[self.spec.method]
        self.hurried = previous is not None
        self.rows: Rows | None = None  # every row that can be drawn, excluded ones too
        self.training: Rows | None = None
        self.test: Rows | None = None
        self.model: Model | None = None
        self.problem: str | None = None  # why there is no model
        self._remarks: list[Notice] = []
        try:
            self._divide_rows()
            assert self.training is not None
            self._fit(self.training, previous if type(previous) is type(self) else None)
        except Refusal as refusal:
            if document.saved and document.saved.spec == self.spec and not self.training:
                self._stand_on(document.saved)
            else:
                self.problem = str(refusal)

    def _stand_on(self, saved: Model) -> None:
        self.model, self.rows, self.training, self.test = saved, None, None, None
        text = (
            f"This model was fitted to {count(saved.n, 'row')}, and is open without them. Use it in"
            " the Predict tab; whole rows in the table would refit it."
        )
        self._remarks = [Notice("info", "saved-model", text)]

    def _response(self) -> Floats | None:
        """Each row's response, where it is not simply the number in its column."""
        return None

    def _divide_rows(self) -> None:
        document, spec = self.document, self.spec
        self.rows, self._remarks = gather(
            document.table, spec, document.in_play(), self._response()
        )
        ids, excluded = self.rows.ids, document.excluded.put(spec.without, True)
        self._roles: Array = np.zeros(len(ids), np.uint8)
        if splitting := spec.test and "split" in self.method.offers:
            self._roles[held_out(ids, spec.test, spec.seed)] = TEST
        if excluded.patches:
            size = max(document.table.size, *spec.without, 0) + 1
            self._roles[excluded.dense(size)[ids]] = EXCLUDED
        self.training = self.rows.where(self._roles == 0)
        self.test = self.rows.where(self._roles == TEST) if splitting else None
        if self.test is not None and not self.test and len(self.training):
            text = f"{spec.test:.0%} of {count(len(ids), 'row')} leaves none to test on."
            self._remarks.append(Notice("warning", "no-test-rows", text))
        if not len(self.training):
            raise Refusal(f"{self._why_no_rows()}, so there is nothing to fit.")

    def _why_no_rows(self) -> str:
        if self.rows:
            return "Every row is excluded or held out"
        if self.document.filters and not self.document.in_play().any():
            return "No row passes the filter"
        names = [f"“{name}”" for name in self.spec.columns]
        return f"No row has a usable value for {'all of ' * (len(names) > 2)}{listing(names, 6)}"

    @abstractmethod
    def _fit(self, rows: Rows, previous: Any) -> None: ...

    def looking(self, look: Slice) -> Self:
        """The same fit, seen another way."""
        other = copy.copy(self)
        other.look = look
        for name in self._LOOKED:
            vars(other).pop(name, None)
        return other

    def prepared(self, display: Display) -> Self:
        """With everything computed that the window shows at once, as a worker should leave it."""
        _ = self.view.points.extent, self.view.points.fitted, self.view.points.root_weights
        _ = self.equation, self.remark, self.sentence, self.brief, self.notices, self.offers
        _ = display.fitted_columns and self.table_with_fit
        return self

    @cached_property
    def offers(self) -> frozenset[Offer]:
        saved = self.model and not self.training  # open without its data
        return self.method.offers & {"predict", "intervals"} if saved else self.method.offers

    @cached_property
    def view(self) -> View:
        raise NotImplementedError

    @cached_property
    def equation(self) -> str:
        """The line above the canvas."""
        return ""

    @cached_property
    def remark(self) -> str:
        """The one number that stands beside it."""
        return ""

    @cached_property
    def sentence(self) -> str:
        return ""

    @cached_property
    def brief(self) -> list[Sheet]:
        """The few results of the first view."""
        return []

    @cached_property
    def sheets(self) -> list[Sheet]:
        """All the results."""
        return self.brief

    @abstractmethod
    def as_json(self) -> dict[str, Any]:
        """The results under the keys of the command line's JSON."""

    def per_row(self) -> dict[str, Array]:
        """What the model says of each of `rows`."""
        return {}

    def trace(self) -> Steps:
        """The method's own steps, where it offers them."""
        raise NotImplementedError

    def findings(self) -> list[Notice]:
        return []

    def roles(self) -> Array:
        assert self.rows is not None
        altered = self.document.altered()
        return (
            self._roles | np.isin(self.rows.ids, altered) * np.uint8(ALTERED)
            if len(altered)
            else self._roles
        )

    def is_training(self) -> Mask:
        return self._roles == 0

    @cached_property
    def table_with_fit(self) -> Table:
        table = self.document.table
        if not self.rows or not self.model:
            return table
        columns = self.per_row()
        if columns and self._roles.any():
            columns["role"] = np.array(["fit", "excluded", "test"], object)[self._roles]
        for name, values in columns.items():
            kind: Kind = "text" if values.dtype == object else "number"
            cells = np.full(table.size, BLANKS[values.dtype.kind], values.dtype)
            cells[self.rows.ids] = values
            column = Column(unused_name(name, table.names), kind, Cells(cells))
            table = table.with_column(column.name, column)
        return table

    @cached_property
    def notices(self) -> list[Notice]:
        document, used = self.document, set(self.spec.columns)
        notices = []
        if self.problem and document.table.present().any():
            notices.append(Notice("warning", "no-fit", self.problem))
        for notice in document.receipt.notices if document.receipt else ():
            if not notice.columns or used.intersection(notice.columns):
                notices.append(notice)
        if self.model and self.training:
            notices += near_duplicates(self.model.inputs)
        notices += [*self._remarks, *(self.findings() if self.model else ()), *self.disclosures]
        return sorted(notices, key=lambda notice: notice.level != "warning")

    @cached_property
    def disclosures(self) -> list[Notice]:
        """What was done to the data by hand, which every export must say."""
        document, notices = self.document, []
        if self.rows and len(ids := self.rows.ids[self._roles == EXCLUDED]):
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
        if self.test and self.training:
            text = (
                f"Fitted to {count(len(self.training), 'row')}, with {len(self.test):,} held out"
                " for testing."
            )
            remedy = Remedy("Refit on all rows", "spec", {"test": 0.0})
            notices.append(Notice("info", "split", text, self.test.ids, remedy))
        return notices
