"""The library's curves, ranked on the data."""

import math
from dataclasses import dataclass
from typing import cast

import numpy as np

from model.core import progress
from model.core.notices import Refusal
from model.core.translation import _, ngettext
from model.fitting.rows import Rows
from model.fitting.spec import Spec
from model.methods.curve import fit as curve
from model.methods.curve.library import LIBRARY
from model.methods.curve.model import CurveModel
from model.results.metrics import Errors
from model.views.sheet import Entry, Heading, Sheet

TIE = 2.0  # a difference in AICc that is no evidence either way
MOST_ROWS = 20_000
COLUMNS = (
    Heading(
        "AICc",
        _(
            "Akaike's criterion, corrected for few rows; lower is better. It charges for the"
            " scatter as well as for the curve's k parameters."
            "\nAIC + 2 + 2(k + 1)(k + 2) / (n − k − 2)"
        ),
    ),
    Heading("Δ", _("How far it is behind the best.")),
    Heading("R²"),
    Heading(_("Verdict")),
)


@dataclass(frozen=True)
class Ranking:
    keys: list[str]
    sheet: Sheet


def suggest(spec: Spec, all_rows: Rows) -> Ranking:
    rows, scored = all_rows.sample(MOST_ROWS), []
    # As in the Summary's AIC. It is the same for every curve.
    log_weights = 0.0 if rows.weights is None else float(np.log(rows.weights).sum())
    for place, key in enumerate(LIBRARY):
        progress.report(place / len(LIBRARY))
        try:
            fit = curve.fit(spec.changed(curve=None, library=key, parameters=()), rows)
        except Refusal:
            continue
        errors = Errors(rows.y, fit.residuals, rows.weights)
        n = len(rows)
        k = len(cast(CurveModel, fit.model).coefficients) + 1
        if n > k + 1:
            squares = max(errors.residual_squares, 1e-24 * errors.total_squares, 1e-300)
            aicc = n * (math.log(2 * math.pi * squares / n) + 1) + 2 * k * n / (n - k - 1)
            aicc -= log_weights
            doubtful = any(notice.level == "warning" for notice in fit.notices)
            scored.append((doubtful, aicc, key, errors["r2"]))
    if not scored:
        raise Refusal(_("There are too few rows to rank curves; at least five are needed."))
    scored.sort(key=lambda score: score[:2])
    best = scored[0][1]
    tied = sum(not doubtful and aicc - best < TIE for doubtful, aicc, _key, _r2 in scored)
    lines: list[tuple[Heading, tuple[Entry, ...]]] = []
    for doubtful, aicc, key, r2 in scored:
        near_the_top = _("tied for best") if tied > 1 else _("best")
        verdict = _("undetermined") if doubtful else near_the_top * (aicc - best < TIE)
        lines.append(
            (Heading(LIBRARY[key].label), (round(aicc, 1), round(aicc - best, 1), r2, verdict))
        )
    title = (
        _("Curve")
        if rows is all_rows
        else ngettext("Curve, on {n} row", "Curve, on {n} rows", len(rows)).format(
            n=f"{len(rows):,}"
        )
    )
    return Ranking(
        [key for _doubtful, _aicc, key, _r2 in scored], Sheet(title, COLUMNS, tuple(lines))
    )
