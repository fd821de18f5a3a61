"""How a fit was made, in a paragraph that can go into a lab report."""

from model.core.expressions.tree import label
from model.core.text.numbers import rounded
from model.core.text.phrases import count, listing
from model.descent.run import Run
from model.fitting.method import CLASS
from model.methods.classifiers.judging import FOLDS
from model.methods.curve.library import LIBRARY
from model.methods.linear.penalised import objective
from model.results.analysis import Analysis
from model.results.regression import Regression


def methods(analysis: Analysis, run: Run | None = None) -> str:
    assert analysis.model
    spec, offers = analysis.spec, analysis.offers
    how = analysis.method.description
    how = how.replace("ordinary", "weighted") if spec.weights else how
    if "curve" in offers and not spec.curve and spec.library:
        how += f" ({LIBRARY[spec.library].label})"
    rows = count(analysis.model.n, "row")
    predictors = listing(spec.predictors, 12)
    said = [
        f"The response, {spec.response_label}, was modelled from {predictors or 'a constant'} by"
        f" {how}, on {rows}."
        if spec.response
        else f"The columns {predictors} were analysed by {how}, on {rows}, with k = {spec.k}."
    ]
    if "rotate" in offers and spec.rotate and spec.k > 1:
        said.append("The factors were rotated by varimax.")
    if not spec.intercept:
        said.append("There was no intercept, so R² is measured about zero.")
    if spec.weights:
        weights = label(spec.weights)
        weights = f"1/({weights})²" if spec.weights_are_deviations else weights
        said.append(f"Each row was weighted by {weights}.")
    if isinstance(analysis, Regression) and analysis.fit and (path := analysis.fit.path):
        chosen = ", chosen by cross-validation" * (spec.penalty is None)
        said.append(f"The penalty λ was {rounded(path.chosen)}{chosen}. {objective(spec)}")
    if "intervals" in offers:
        robust = "errors" in offers and spec.errors == "hc3"
        kind = "robust (HC3)" if robust else analysis.method.standard_errors
        distribution = "normal" if analysis.method.purpose == CLASS else "t"
        said.append(
            f"Standard errors are {kind}; intervals are at 95%, from the {distribution}"
            " distribution."
        )
    if "errors" in offers and len(spec.terms) > 1:
        said.append("Each term was tested after all those that do not contain it (type II).")
    if "text" in offers:
        said.append(f"Texts were represented by {'tf-idf weights' if spec.tfidf else 'counts'}.")
    if analysis.test:
        said.append(f"A further {count(len(analysis.test), 'row')} were held out for testing.")
    if "classes" in offers or ("folds" in offers and spec.folds):
        kind = "stratified " * ("classes" in offers)
        said.append(f"It was scored by {kind}{spec.folds or FOLDS}-fold cross-validation.")
    if analysis.test or spec.folds or offers & {"classes", "clusters", "penalty"}:
        said.append(f"Random choices used the seed {spec.seed}.")
    if run:
        said.append(
            f"The fit was also sought by descent ({run.label}, at a rate of"
            f" {rounded(run.rate)}) for {count(run.last_step, 'step')}."
        )
    return " ".join([*said, "The analysis was made in Leastwise."])
