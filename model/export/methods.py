"""How a fit was made, in a paragraph that can go into a lab report."""

from model.core.expressions.tree import label
from model.core.text.numbers import rounded
from model.core.text.phrases import count, listing
from model.core.translation import _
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
            rows=count(analysis.model.n, "row"),
        )
    ]
    if not spec.intercept:
        said.append("There was no intercept, so R² is measured about zero.")
    if spec.weights:
        weights = label(spec.weights)
        weights = f"1/({weights})²" if spec.weights_are_deviations else weights
        said.append(f"Each row was weighted by {weights}.")
    said += analysis.how()
    if analysis.test:
        said.append(f"A further {count(len(analysis.test), 'row')} were held out for testing.")
    if spec.folds and not method.usual_folds:
        said.append(_("It was scored by {k}-fold cross-validation.").format(k=spec.folds))
    if analysis.test or spec.folds or method.is_random:
        said.append(f"Random choices used the seed {spec.seed}.")
    if run:
        said.append(
            f"The fit was also sought by descent ({run.label}, at a rate of"
            f" {rounded(run.rate)}) for {count(run.last_step, 'step')}."
        )
    return " ".join([*said, "The analysis was made in Leastwise."])
