"""Several models of one document, side by side, and only in ways that are fair."""

from dataclasses import replace
from functools import reduce

import numpy as np

from model.core.expressions.inverse import in_own_units
from model.core.expressions.tree import Name, names_in
from model.core.notices import Refusal, Undefined, Value
from model.core.text.phrases import shortened
from model.core.translation import _, ngettext
from model.results.analysis import Analysis
from model.results.regression import Regression
from model.results.sheets import statistic_heading
from model.results.validation import held_out_residuals, refit
from model.views.sheet import Entry, Heading, Sheet

FOLDS = 10
FIT_KEYS = ("r2", "adj_r2", "aic", "bic")
VALIDATED = _("Cross-validated on the rows that all the models share, in the response's own units.")
DIFFERENCES = {
    ("rows",): _("the models differ in their rows"),
    ("weights",): _("the models differ in their weights"),
    ("scale",): _("the models differ in their response's scale"),
    ("rows", "weights"): _("the models differ in their rows and weights"),
    ("rows", "scale"): _("the models differ in their rows and response's scale"),
    ("weights", "scale"): _("the models differ in their weights and response's scale"),
    ("rows", "weights", "scale"): _(
        "the models differ in their rows, weights and response's scale"
    ),
}


def compare(active: Regression) -> tuple[Sheet, str]:
    """A row for each model, in the document's order, and a word on what is withheld."""
    analyses = _in_order(active)
    fitted = [each for each in analyses if isinstance(each, Regression) and each.errors]
    withheld, word = _withheld(fitted)
    validated, scored = ({}, 0) if active.hurried else _validated(fitted)
    fewer = bool(validated) and any(len(each.training or ()) != scored for each in fitted)
    if fewer:
        shared = ngettext(
            "Every model is cross-validated on the {n} row that all of them can predict, so these"
            " errors change as models are pinned.",
            "Every model is cross-validated on the {n} rows that all of them can predict, so these"
            " errors change as models are pinned.",
            scored,
        ).format(n=f"{scored:,}")
        word = f"{word} {shared}".strip()
    waiting = Undefined(
        _("It is worked out when the drag ends.")
        if active.hurried
        else _("The models have too few rows in common, or predict different columns.")
    )
    rows = []
    for analysis in analyses:
        result = analysis if isinstance(analysis, Regression) else None
        about = result.equation if result else analysis.reason
        described = f"{analysis.spec.name}: {result.summary if result else analysis.method.label}"
        name = Heading(described, f"{described}\n{shortened(about, 300)}")
        reason = _("Its residuals can't be set beside the others'.") if result else about
        entries: tuple[Entry, ...] = (Undefined(reason),) * 8
        if result and (errors := result.errors):
            scores = (withheld.get(key) or errors[key] for key in FIT_KEYS)
            entries = (
                float(errors.n),
                result.size,
                *scores,
                *validated.get(id(analysis), (waiting,) * 2),
            )
        rows.append((name, entries))
    own = [
        statistic_heading(key, fitted[0].errors) if fitted and fitted[0].errors else Heading(key)
        for key in FIT_KEYS
    ]
    labels = (_("CV RMSE on {n}"), _("CV MAE on {n}")) if fewer else (_("CV RMSE"), _("CV MAE"))
    columns = (
        Heading(_("Rows")),
        Heading(_("Terms")),
        *own,
        *(Heading(label.format(n=f"{scored:,}"), VALIDATED) for label in labels),
    )
    return Sheet(
        ngettext("{n} model", "{n} models", len(rows)).format(n=f"{len(rows):,}"),
        columns,
        tuple(rows),
    ), word


def coefficients(active: Regression) -> Sheet | None:
    """Each model's estimates, side by side."""
    results = [each.result for each in _in_order(active) if each.result]
    found = [{name.label: entries[0] for name, entries in each.per_term.rows} for each in results]
    names = dict.fromkeys(name for terms in found for name in terms)
    rows = tuple((Heading(name), tuple(terms.get(name, "") for terms in found)) for name in names)
    columns = tuple(Heading(shortened(each.spec.name, 20), each.equation) for each in results)
    return Sheet(_("Coefficients"), columns, rows, digits=5) if len(results) > 1 and rows else None


def _in_order(active: Regression) -> list[Analysis]:
    return sorted([active, *active.pinned], key=lambda analysis: analysis.document.active)


def _withheld(analyses: list[Regression]) -> tuple[dict[str, Undefined], str]:
    """The statistics that would mislead, and a word on why."""
    if cause := DIFFERENCES.get(_differences(analyses)):
        reason = Undefined(
            _("{cause}, so this can't be compared.").format(cause=cause[0].upper() + cause[1:])
        )
        return dict.fromkeys(FIT_KEYS, reason), (
            _(
                "R², AIC and BIC are withheld, as {cause}. Go by the coefficients and the"
                " cross-validated errors."
            ).format(cause=cause)
        )
    if len({analysis.spec.intercept for analysis in analyses}) > 1:
        word = _("R² is withheld, as it is measured about zero for a model with no intercept.")
        return dict.fromkeys(("r2", "adj_r2"), Undefined(word)), word
    return {}, ""


def _differences(analyses: list[Regression]) -> tuple[str, ...]:
    rows = [analysis.training for analysis in analyses if analysis.training]
    specs = [analysis.spec for analysis in analyses]
    differing = {
        "rows": any(not np.array_equal(each.ids, rows[0].ids) for each in rows),
        "weights": len(
            {(spec.weights, spec.weights and spec.weights_are_deviations) for spec in specs}
        )
        > 1,
        "scale": len({spec.response for spec in specs}) > 1,
    }
    return tuple(key for key, differs in differing.items() if differs)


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
            fit = analysis.fit if reusable else refit(spec, rows)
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
