"""Several models of one document, side by side, and only in ways that are fair."""

from dataclasses import replace
from functools import reduce

import numpy as np

from model.core.expressions.inverse import in_own_units
from model.core.expressions.tree import Name, names_in
from model.core.notices import Refusal, Undefined, Value
from model.core.text.phrases import count, listing, shortened
from model.fitting.formula import formula_text
from model.results.regression import Regression
from model.results.sheets import statistic_heading
from model.results.validation import held_out_residuals
from model.views.sheet import Entry, Heading, Sheet

FOLDS = 10
FIT_KEYS = ("r2", "adj_r2", "aic", "bic")
VALIDATED = "Cross-validated on the rows that all the models share, in the response's own units."


def compare(active: Regression) -> tuple[Sheet, str]:
    """A row for each model, in the document's order, and a word on what is withheld."""
    analyses = sorted([active, *active.pinned], key=lambda analysis: analysis.document.active)
    fitted = [analysis for analysis in analyses if analysis.errors]
    withheld, word = _withheld(fitted)
    validated, scored = ({}, 0) if active.hurried else _validated(fitted)
    fewer = bool(validated) and any(len(each.training or ()) != scored for each in fitted)
    if fewer:
        word = (
            f"{word} Every model is cross-validated on the {count(scored, 'row')} that all of them"
            " can predict, so these errors change as models are pinned."
        ).strip()
    on = f" on {scored:,}" * fewer
    waiting = Undefined(
        "It is worked out when the drag ends."
        if active.hurried
        else "The models have too few rows in common, or predict different columns."
    )
    rows = []
    for analysis in analyses:
        errors = analysis.errors
        about = shortened(analysis.equation or analysis.problem or "", 300)
        name = Heading(_described(analysis), f"{_described(analysis)}\n{about}")
        entries: tuple[Entry, ...] = (Undefined(analysis.problem or ""),) * 8
        if errors and analysis.model:
            scores = (withheld.get(key) or errors[key] for key in FIT_KEYS)
            entries = (
                float(errors.n),
                float(_terms(analysis)),
                *scores,
                *validated.get(id(analysis), (waiting,) * 2),
            )
        rows.append((name, entries))
    own = [
        statistic_heading(key, fitted[0].errors) if fitted and fitted[0].errors else Heading(key)
        for key in FIT_KEYS
    ]
    columns = (
        Heading("Rows"),
        Heading("Terms"),
        *own,
        Heading(f"CV RMSE{on}", VALIDATED),
        Heading(f"CV MAE{on}", VALIDATED),
    )
    return Sheet(count(len(rows), "model"), columns, tuple(rows)), word


def coefficients(active: Regression) -> Sheet | None:
    """Each model's estimates, side by side."""
    analyses = sorted([active, *active.pinned], key=lambda analysis: analysis.document.active)
    found = [{term.name: term.estimate for term in analysis.terms} for analysis in analyses]
    names = dict.fromkeys(name for terms in found for name in terms)
    rows = tuple((Heading(name), tuple(terms.get(name, "") for terms in found)) for name in names)
    columns = tuple(
        Heading(shortened(analysis.spec.name, 20), analysis.equation) for analysis in analyses
    )
    return Sheet("Coefficients", columns, rows, digits=5) if len(analyses) > 1 else None


def _terms(analysis: Regression) -> int:
    """Without those that a penalty has removed."""
    assert analysis.model
    values = analysis.model.coefficients
    return int(np.count_nonzero(values)) if "penalty" in analysis.offers else len(values)


def _described(analysis: Regression) -> str:
    spec = analysis.spec
    what = formula_text(spec) if "formula" in analysis.offers else spec.library or "typed curve"
    return f"{spec.name}: {what}" + ("" if spec.method in ("ols", "curve") else f", {spec.method}")


def _withheld(analyses: list[Regression]) -> tuple[dict[str, Undefined], str]:
    """The statistics that would mislead, and a word on why."""
    if differences := listing(_differences(analyses)):
        reason = Undefined(f"The models differ in their {differences}, so this can't be compared.")
        return dict.fromkeys(FIT_KEYS, reason), (
            f"R², AIC and BIC are withheld, as the models differ in their {differences}."
            " Go by the coefficients and the cross-validated errors."
        )
    if len({analysis.spec.intercept for analysis in analyses}) > 1:
        word = "R² is withheld, as it is measured about zero for a model with no intercept."
        return dict.fromkeys(("r2", "adj_r2"), Undefined(word)), word
    return {}, ""


def _differences(analyses: list[Regression]) -> list[str]:
    rows = [analysis.training for analysis in analyses if analysis.training]
    specs = [analysis.spec for analysis in analyses]
    differing = {
        "rows": any(not np.array_equal(each.ids, rows[0].ids) for each in rows),
        "weights": len(
            {(spec.weights, spec.weights and spec.weights_are_deviations) for spec in specs}
        )
        > 1,
        "response's scale": len({spec.response for spec in specs}) > 1,
    }
    return [name for name, differs in differing.items() if differs]


def _validated(analyses: list[Regression]) -> tuple[dict[int, tuple[Value, Value]], int]:
    """Each model's errors, and the number of rows that they are of."""
    responses = {tuple(names_in(a.spec.response)) for a in analyses if a.spec.response}
    if len(responses) != 1:
        return {}, 0
    same_scale = len({analysis.spec.response for analysis in analyses}) == 1
    common = reduce(np.intersect1d, (a.training.ids for a in analyses if a.training))
    misses = {}
    for analysis in analyses if len(common) > 2 else ():
        assert analysis.training and analysis.fit and analysis.spec.response
        rows = analysis.training.where(np.isin(analysis.training.ids, common))
        spec = replace(analysis.spec, seed=analyses[0].spec.seed)
        response = analysis.spec.response
        try:
            reusable = rows is analysis.training and spec == analysis.spec
            fit = analysis.fit if reusable else analysis.method.fit(spec, rows, None)
            residuals = held_out_residuals(
                fit, rows, min(analyses[0].spec.folds or FOLDS, len(rows))
            )
        except Refusal:
            continue
        predicted = (
            None if isinstance(response, Name) else in_own_units(response, rows.y - residuals)
        )
        if predicted is not None:
            residuals = np.asarray(rows.columns[names_in(response)[0]]) - predicted
        if predicted is not None or same_scale or isinstance(response, Name):
            misses[id(analysis)] = residuals
    known = np.isfinite(list(misses.values())).all(axis=0) if misses else np.zeros(0, bool)
    if not known.any():
        return {}, 0
    errors: dict[int, tuple[Value, Value]] = {
        key: (
            float(np.hypot.reduce(m[known])) / float(known.sum()) ** 0.5,
            float(np.abs(m[known]).mean()),
        )
        for key, m in misses.items()
    }
    return errors, int(known.sum())
