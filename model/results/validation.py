"""Test rows and cross-validation: each row predicted by a model that never saw it."""

from dataclasses import dataclass, field
from typing import cast

import numpy as np

from model.core import progress
from model.core.arrays import Array, Floats
from model.core.notices import Notice, Refusal
from model.core.translation import ngettext
from model.fitting.fit import NumberFit
from model.fitting.rows import Rows
from model.fitting.spec import Spec
from model.fitting.splits import folds_for
from model.results.metrics import Errors


@dataclass(frozen=True)
class Unseen:
    """The errors by each way that was asked for, weighted and centred as the fit's own are."""

    errors: dict[str, Errors] = field(default_factory=dict)
    notices: list[Notice] = field(default_factory=list)

    @classmethod
    def of(cls, fit: NumberFit, training: Rows, test: Rows | None, folds: int) -> "Unseen":
        found, centred = cls(), fit.model.spec.intercept
        if test:
            found._score("test", test, test.y - fit.model.predict(test.columns, len(test)), centred)
        if folds:
            try:
                residuals = held_out_residuals(fit, training, folds)
                found._score("cross_validation", training, residuals, centred)
            except Refusal as refusal:
                found.notices.append(Notice("warning", "folds", str(refusal)))
        return found

    def _score(self, key: str, rows: Rows, residuals: Floats, centred: bool) -> None:
        known = np.isfinite(residuals)
        if len(ids := rows.ids[~known]):
            text = ngettext(
                "{n} row has a level or a value that training never saw, and can't be scored.",
                "{n} rows have a level or a value that training never saw, and can't be scored.",
                len(ids),
            ).format(n=f"{len(ids):,}")
            self.notices.append(Notice("warning", "unseen-level", text, ids))
            rows, residuals = rows.take(known), residuals[known]
        if len(rows):
            self.errors[key] = Errors(rows.y, residuals, rows.weights, None, rows, centred)


def refit(spec: Spec, rows: Rows) -> NumberFit:
    return cast(NumberFit, spec.method.fit(spec, rows, None))


def held_out_residuals(
    fit: NumberFit, rows: Rows, count: int, folds: Array | None = None
) -> Floats:
    """NaN for a row that the other folds can't predict, as when its level is in no other."""
    spec = fit.model.spec
    if count > len(rows):
        raise Refusal(
            ngettext(
                "{n} fold needs at least as many rows, and there are {rows}.",
                "{n} folds need at least as many rows, and there are {rows}.",
                count,
            ).format(n=f"{count:,}", rows=f"{len(rows):,}")
        )
    folds = folds_for(spec, rows, count) if folds is None else folds
    if not rows.has_filled_numbers and (residuals := fit.held_out(rows, folds)) is not None:
        return residuals
    residuals = np.full(len(rows), np.nan)
    for fold in range(int(folds.max()) + 1):
        progress.report(fold / count)
        learnt = rows.take(folds != fold)
        held = rows.take(folds == fold).filled_from(learnt, spec)
        try:
            model = refit(spec, learnt.filled_from(learnt, spec)).model
        except Refusal:
            continue
        residuals[folds == fold] = held.y - model.predict(held.columns, len(held))
    return residuals
