"""A document's rows, divided into those that are fitted, held out and excluded."""

from dataclasses import dataclass, replace

import numpy as np

from model.core.arrays import Array, Floats, Ids
from model.core.notices import Notice, Refusal
from model.core.text.numbers import value_text
from model.core.text.phrases import listing
from model.core.translation import _, ngettext
from model.data.table import Table
from model.document.document import Document
from model.fitting.model import FILLED
from model.fitting.rows import Rows, gather
from model.fitting.spec import Spec
from model.fitting.splits import clusters_of, held_out, last_in_time
from model.views.view import EXCLUDED, TEST


@dataclass(frozen=True)
class Coded:
    """A response that is not simply the number in its column."""

    values: Floats
    classes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Division:
    rows: Rows  # every row that can be drawn, excluded ones too
    roles: Array
    training: Rows
    test: Rows | None
    notices: tuple[Notice, ...]

    @classmethod
    def of(cls, document: Document, response: Coded | None) -> "Division":
        spec = document.spec
        wanted, is_tested = document.in_play(), "test" in spec.method.takes
        for each in () if is_tested else document.test_files:
            wanted[each.start : each.stop] = False
        rows, notices = gather(document.table, spec, wanted, response.values if response else None)
        rows = replace(rows, classes=response.classes) if response else rows
        ids, excluded = rows.ids, document.excluded.put(spec.without, True)
        roles = np.zeros(len(ids), np.uint8)
        if (splitting := bool(spec.test) and is_tested) and spec.test_last:
            roles[last_in_time(times_of(document.table, spec, ids), spec.test)] = TEST
        elif splitting:
            # Clusters are held out whole.
            units = clusters_of(spec, rows) if spec.cluster and len(rows) else ids
            roles[held_out(units, spec.test, spec.seed)] = TEST
        if document.test_files and (from_files := document.of_test_files(ids)).any():
            roles[from_files], splitting = TEST, True
        if excluded.patches:
            size = max(document.table.size, *spec.without, 0) + 1
            roles[excluded.dense(size)[ids]] = EXCLUDED
        rows = rows.filled_from(rows.where(roles == 0), spec) if rows.fills else rows
        training = rows.where(roles == 0)
        notices += _filled(rows)
        test = rows.where(roles == TEST) if splitting else None
        if test is not None and not test and len(training) and spec.test:
            text = ngettext(
                "{share} of {n} row leaves none to test on.",
                "{share} of {n} rows leaves none to test on.",
                len(ids),
            ).format(n=f"{len(ids):,}", share=f"{spec.test:.0%}")
            notices.append(Notice("warning", "no-test-rows", text))
        return cls(rows, roles, training, test, tuple(notices))

    def require_rows(self, document: Document) -> None:
        if self.training:
            return
        if self.rows:
            raise Refusal(_("Every row is excluded or held out, so there is nothing to fit."))
        if document.filters and not document.in_play().any():
            raise Refusal(_("No row passes the filter, so there is nothing to fit."))
        names = [f"“{name}”" for name in document.spec.columns]
        text = (
            _("No row has a usable value for all of {columns}, so there is nothing to fit.")
            if len(names) > 2
            else _("No row has a usable value for {columns}, so there is nothing to fit.")
        )
        raise Refusal(text.format(columns=listing(names, 6)))


def times_of(table: Table, spec: Spec, ids: Ids) -> Floats:
    """By a column of dates, the model's own first; or else by the order of the rows."""
    dated = (name for name in (*spec.predictors, *table.names) if table[name].kind == "date")
    return table.values(name)[ids] if (name := next(dated, None)) else ids.astype(float)


def _filled(rows: Rows) -> list[Notice]:
    gaps = {name: gap for name, gap in rows.gaps.items() if gap.any()}
    if not gaps:
        return []
    parts = [
        _("{n} of {name} with {value}").format(
            n=f"{int(gap.sum()):,}", name=name, value=value_text(rows.fills[name], rows.kinds[name])
        )
        for name, gap in gaps.items()
    ]
    text = _("Missing values were filled in: {parts}.").format(parts=listing(parts, 8))
    if rows.has_filled_numbers:
        text = f"{text} {FILLED.reason}"
    return [Notice("info", "filled", text, rows.ids[np.any(list(gaps.values()), axis=0)])]
