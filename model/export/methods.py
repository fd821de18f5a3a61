"""How a fit was made, in a paragraph that can go into a lab report."""

from model.core.expressions.tree import label
from model.core.text.numbers import rounded
from model.core.text.phrases import listing, rows_counted
from model.core.translation import _, ngettext
from model.descent.run import Run
from model.results.result import Result


def methods(analysis: Result, run: Run | None = None) -> str:
    spec, method = analysis.spec, analysis.method
    opening = (
        _("The response, {response}, was modelled from {predictors} by {method}, on {rows}.")
        if spec.response
        else _("The columns {predictors} were analysed by {method}, on {rows}.")
    )
    said = [
        opening.format(
            response=spec.response_label,
            predictors=listing(spec.predictors, 12) or _("a constant"),
            method=analysis.description,
            rows=rows_counted(analysis.model.n),
        )
    ]
    if not spec.intercept:
        said.append(_("There was no intercept, so R² is measured about zero."))
    if spec.weights:
        weights = label(spec.weights)
        weights = f"1/({weights})²" if spec.weights_are_deviations else weights
        said.append(_("Each row was weighted by {weights}.").format(weights=weights))
    if spec.trials:
        said.append(_("It was a count out of {trials}.").format(trials=label(spec.trials)))
    said += analysis.how()
    if spec.fill:
        said.append(
            _("A missing predictor was given the training rows' median, or a level of its own.")
        )
    if analysis.test:
        said.append(
            ngettext(
                "A further row was held out for testing.",
                "A further {n:,} rows were held out for testing.",
                len(analysis.test),
            ).format(n=len(analysis.test))
        )
    if analysis.test and spec.test and spec.test_last:
        said.append(_("Those were the last in time."))
    if spec.folds and not method.usual_folds:
        said.append(_("It was scored by {k}-fold cross-validation.").format(k=spec.folds))
    if (analysis.test and spec.test and not spec.test_last) or spec.folds or method.is_random:
        said.append(_("Random choices used the seed {seed}.").format(seed=spec.seed))
    if run:
        said.append(
            ngettext(
                "The fit was also sought by descent ({label}, at a rate of {rate}) for {n:,} step.",
                "The fit was also sought by descent ({label}, at a rate of {rate}) for "
                "{n:,} steps.",
                run.last_step,
            ).format(label=run.label, rate=rounded(run.rate), n=run.last_step)
        )
    return " ".join([*said, _("The analysis was made in Leastwise.")])
