"""What the window shows of a document, whether or not its model could be fitted."""

import copy
from functools import cached_property, reduce
from typing import TYPE_CHECKING, Self

import numpy as np

from model.core.arrays import Array
from model.core.notices import Notice, Refusal, Remedy
from model.core.text.phrases import listing
from model.core.translation import _, ngettext
from model.data.table import Table
from model.document.document import Document
from model.fitting.model import Model
from model.results.division import Division
from model.views.display import Display, Slice
from model.views.plane import Drawn
from model.views.slicer import Slicer
from model.views.view import ALTERED, EXCLUDED, View

if TYPE_CHECKING:
    from model.results.result import Result

USUAL = Slice()


class Analysis:
    """A `Result` or a `Failure`. Each part is computed when first asked for."""

    model: Model | None = None
    reason = ""  # why there is no model
    _LOOKED = ("view", "sentence", "slicer")  # the cached parts that depend on the slice

    def __init__(
        self, document: Document, look: Slice, division: Division | None, hurried: bool
    ) -> None:
        self.document, self.spec, self.method = document, document.spec, document.spec.method
        self.look, self.division, self.hurried = look, division, hurried
        self.rows = division.rows if division else None
        self.training = division.training if division else None
        self.test = division.test if division else None

    @property
    def result(self) -> "Result | None":
        return None

    def require_result(self) -> "Result":
        raise NotImplementedError

    def looking(self, look: Slice) -> Self:
        """The same fit, seen another way."""
        other = copy.copy(self)
        other.look = look
        for name in self._LOOKED:
            vars(other).pop(name, None)
        return other

    def prepared(self, display: Display) -> Self:
        """With everything computed that the window shows at once, as a worker should leave it."""
        points = self.view.points
        _ready = points.extent, points.fitted, points.root_weights, self.notices
        return self

    @cached_property
    def slicer(self) -> Slicer | None:
        return self.method.result.slicer_for(self)

    @cached_property
    def view(self) -> View:
        return self.method.result.view_for(self)

    @cached_property
    def roles(self) -> Array:
        """Of each of `rows`, as the canvas draws it."""
        if not self.division:
            return np.zeros(0, np.uint8)
        roles, altered = self.division.roles, self.document.altered()
        if not len(altered):
            return roles
        return roles | np.isin(self.division.rows.ids, altered) * np.uint8(ALTERED)

    @property
    def drawn(self) -> Drawn:
        return Drawn(self.document.table, self.spec, self.rows, self.roles)

    @cached_property
    def table_with_fit(self) -> Table:
        return self.document.table

    def findings(self) -> list[Notice]:
        raise NotImplementedError

    @cached_property
    def notices(self) -> list[Notice]:
        receipt, used = self.document.receipt, set(self.spec.columns)
        read = receipt.notices if receipt else ()
        notices = [
            notice for notice in read if not notice.columns or used.intersection(notice.columns)
        ]
        notices += [*(self.division.notices if self.division else ()), *self.findings()]
        ranked = [*notices, *self.disclosures]
        return sorted(ranked, key=lambda n: (n.code != "no-fit", n.level != "warning"))

    @cached_property
    def disclosures(self) -> list[Notice]:
        """What was done to the data by hand, which every export must say."""
        document, notices = self.document, []
        if self.division and len(ids := self.division.rows.ids[self.division.roles == EXCLUDED]):
            text = ngettext(
                "{n} row is excluded from the fit.", "{n} rows are excluded from the fit.", len(ids)
            ).format(n=f"{len(ids):,}")
            notices.append(Notice("info", "excluded", text, ids))
        altered, removed = document.altered(), document.removed()
        if len(altered) or len(removed):
            text = _by_hand(len(altered), len(removed))
            notices.append(Notice("info", "altered", text, altered, Remedy(_("Revert"), "edits")))
        if document.filters:
            both = _("{first} and {second}")
            conditions = (each.text(document.table) for each in document.filters)
            kept = reduce(lambda first, second: both.format(first=first, second=second), conditions)
            notices.append(
                Notice("info", "filtered", _("Only rows where {kept} are used.").format(kept=kept))
            )
        in_play = document.in_play() if document.test_files else np.zeros(0, bool)
        if files := [each for each in document.test_files if in_play[each.start : each.stop].any()]:
            text = (
                _("The rows of {files} are test rows.")
                if "test" in self.method.takes
                else _("The rows of {files} are test rows, which this method leaves out.")
            ).format(files=listing([each.name for each in files]))
            remedy = Remedy(_("Remove them"), "test-files")
            notices.append(Notice("info", "test-files", text, remedy=remedy))
        if self.test and self.training and self.spec.test:
            text = ngettext(
                "Fitted to {n} row, with {held} held out for testing.",
                "Fitted to {n} rows, with {held} held out for testing.",
                len(self.training),
            ).format(n=f"{len(self.training):,}", held=f"{len(self.test):,}")
            remedy = Remedy(_("Refit on all rows"), "spec", {"test": 0.0})
            notices.append(Notice("info", "split", text, self.test.ids, remedy))
        return notices


def _by_hand(altered: int, removed: int) -> str:
    if not removed:
        return ngettext(
            "{n} row added or changed by hand.", "{n} rows added or changed by hand.", altered
        ).format(n=f"{altered:,}")
    if not altered:
        return ngettext("{n} row deleted by hand.", "{n} rows deleted by hand.", removed).format(
            n=f"{removed:,}"
        )
    return _("{changed} and {deleted} by hand.").format(
        changed=ngettext("{n} row added or changed", "{n} rows added or changed", altered).format(
            n=f"{altered:,}"
        ),
        deleted=ngettext("{n} row deleted", "{n} rows deleted", removed).format(n=f"{removed:,}"),
    )


class Failure(Analysis):
    """No model could be fitted. The rows are still there to see, and to mend."""

    def __init__(
        self, document: Document, look: Slice, division: Division | None, hurried: bool, reason: str
    ) -> None:
        super().__init__(document, look, division, hurried)
        self.reason = reason

    def require_result(self) -> "Result":
        raise Refusal(self.reason)

    def findings(self) -> list[Notice]:
        is_blank = not self.document.table.present().any()
        return (
            []
            if is_blank or self.document.is_undecided
            else [Notice("warning", "no-fit", self.reason)]
        )
