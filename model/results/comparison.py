"""Several models of one document, side by side, and only in ways that are fair."""

from collections.abc import Container, Iterator
from dataclasses import replace

import numpy as np

from model.core.notices import Undefined
from model.core.text.phrases import listing, shortened
from model.core.translation import _, ngettext
from model.fitting.spec import Factor
from model.results.analysing import analyse
from model.results.analysis import Analysis
from model.results.contest import TREES, contests_of
from model.results.regression import Regression
from model.views.sheet import Entry, Heading, Sheet

VALIDATED = _("Cross-validated on the rows that all the models share, in the response's own units.")
TESTED = _("On the test rows that all the models hold out, in the response's own units.")
DIFFERENCES = {
    "kind": _("kind"),
    "rows": _("rows"),
    "weights": _("weights"),
    "scale": _("response's scale"),
}
NESTED = Heading(
    _("p, nested"),
    _(
        "Against the largest model here that has only some of its terms: the chance of so much"
        " better a fit if the further terms added nothing."
    ),
)
YARDSTICK = Heading(
    _("Boosted trees"),
    _("A flexible model of the same predictors. If it does no better, little is left to find."),
)


def compare(active: Regression, with_trees: bool = False) -> tuple[Sheet, str]:
    """A row for each model, in the document's order, and a word on what is withheld."""
    analyses, own = _in_order(active), active.fit_scores()
    fitted = [each for each in analyses if isinstance(each, Regression) and each.fit_scores()]
    withheld, word = _withheld(fitted)
    contests = [] if active.hurried else contests_of(fitted, active if with_trees else None)
    validated = contests[0] if contests else None
    fewer = validated and any(len(each.training or ()) != validated.rows for each in fitted)
    if validated and fewer:
        shared = ngettext(
            "Every model is cross-validated on the {n} row that all of them can predict, so these"
            " errors change as models are pinned.",
            "Every model is cross-validated on the {n} rows that all of them can predict, so these"
            " errors change as models are pinned.",
            validated.rows,
        ).format(n=f"{validated.rows:,}")
        word = f"{word} {shared}".strip()
    waiting = Undefined(
        _("It is worked out when the drag ends.")
        if active.hurried
        else _("The models have too few rows in common, or predict different columns.")
    )
    scores = [heading for heading, _entries in own.rows] if own else []
    nested = {} if active.hurried else {id(each): _nested(each, fitted) for each in fitted}
    has_nested = any(isinstance(each, float) for each in nested.values())
    label = _("CV {measure} on {n}") if fewer else _("CV {measure}")
    count = f"{validated.rows:,}" if validated else ""
    measures = [h for h in active.measures(active.own_errors) if h.key != "r2"][:2] if own else []
    unseen = [(0, h, label.format(measure=h.label, n=count), VALIDATED) for h in measures]
    unseen += [
        (1, h, _("Test {measure}").format(measure=h.label), TESTED)
        for h in measures[: len(contests) > 1]
    ]

    def on_unseen(key: int) -> Iterator[Entry]:
        for place, heading, _label, _tip in unseen:
            errors = contests[place].errors.get(key) if contests else None
            found = {h.key: value for h, value in active.measures(errors).items()} if errors else {}
            yield found.get(heading.key, waiting)

    columns = (
        Heading(_("Rows")),
        Heading(_("Terms")),
        *scores,
        *[NESTED] * has_nested,
        *(Heading(text, tip) for _place, _heading, text, tip in unseen),
    )
    rows = []
    for analysis in analyses:
        result = analysis if isinstance(analysis, Regression) else None
        about = result.equation if result else analysis.reason
        described = f"{analysis.spec.name}: {result.summary if result else analysis.method.label}"
        name = Heading(described, f"{described}\n{shortened(about, 300)}")
        apart = Undefined(_("It can't be set beside the others.") if analysis.model else about)
        entries: tuple[Entry, ...] = (apart,) * len(columns)
        if result and (sheet := result.fit_scores()):
            values = {heading.key: entries[0] for heading, entries in sheet.rows}
            entries = (
                float(result.model.n),
                result.size,
                *(withheld.get(each.key) or values.get(each.key, apart) for each in scores),
                *[nested.get(id(result), "")] * has_nested,
                *on_unseen(id(result)),
            )
        rows.append((name, entries))
    title = ngettext("{n} model", "{n} models", len(rows)).format(n=f"{len(rows):,}")
    if with_trees:
        rows.append((YARDSTICK, (*[""] * (len(columns) - len(unseen)), *on_unseen(TREES))))
    return Sheet(title, columns, tuple(rows)), word


def _nested(result: Regression, others: list[Regression]) -> Entry:
    def is_within(other: Regression) -> bool:
        alike = (
            other.spec.intercept == result.spec.intercept
            and other.spec.exposure == result.spec.exposure
        )
        return alike and _terms(other) < _terms(result) and not _differences([result, other])

    smaller = max(filter(is_within, others), key=lambda each: len(each.spec.terms), default=None)
    return "" if not smaller or (p := result.against(smaller)) is None else p


def _terms(result: Regression) -> set[frozenset[Factor]]:
    return set(map(frozenset, result.spec.terms))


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
    if differences := _differences(analyses):
        cause = listing([DIFFERENCES[key] for key in differences], 4)
        reason = _("The models differ in their {cause}, so this can't be compared.").format(
            cause=cause
        )
        word = _(
            "R², AIC and BIC are withheld, as the models differ in their {cause}. Go by the"
            " coefficients and the cross-validated errors."
        )
        keys = "r2", "adj_r2", "pseudo_r2", "aic", "bic"
        return dict.fromkeys(keys, Undefined(reason)), word.format(cause=cause)
    if len({analysis.spec.intercept for analysis in analyses}) > 1:
        word = _("R² is withheld, as it is measured about zero for a model with no intercept.")
        return dict.fromkeys(("r2", "adj_r2"), Undefined(word)), word
    if len({analysis.method for analysis in analyses}) > 1 and not analyses[0].has_residuals:
        word = _("Pseudo-R² is withheld, as each method measures it by a deviance of its own.")
        return {"pseudo_r2": Undefined(word)}, word
    return {}, ""


def _differences(analyses: list[Regression]) -> tuple[str, ...]:
    rows = [analysis.training for analysis in analyses if analysis.training]
    specs = [analysis.spec for analysis in analyses]
    differing = {
        "kind": len({analysis.has_residuals for analysis in analyses}) > 1,
        "rows": any(not np.array_equal(each.ids, rows[0].ids) for each in rows),
        "weights": len(
            {(spec.weights, spec.weights and spec.weights_are_deviations) for spec in specs}
        )
        > 1,
        "scale": len({(spec.response, spec.trials) for spec in specs}) > 1,
    }
    return tuple(key for key, differs in differing.items() if differs)


def other_kinds(active: Analysis, shown: Container[int]) -> tuple[Sheet | None, list[int]]:
    """The models that can't be scored beside those `shown`, and their places."""
    document = active.document
    places = [place for place in range(len(document.specs)) if place not in shown]
    rows = []
    for place in places:
        each = active if place == document.active else analyse(replace(document, active=place))
        about = each.result.equation if each.result else each.reason
        name = Heading(f"{each.spec.name}: {shortened(about, 70)}", shortened(about, 300))
        scores = (float(each.result.model.n), each.result.remark) if each.result else ("", "")
        rows.append((name, (each.method.label, *scores)))
    columns = (
        Heading(_("Method")),
        Heading(_("Rows")),
        Heading(_("Score"), _("On its own training rows.")),
    )
    title = _("Other models") if shown else _("Models")
    return Sheet(title, columns, tuple(rows)) if rows else None, places
