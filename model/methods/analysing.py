"""The kinds of analysis. A method names the one that evaluates it."""

from model.document.document import Document
from model.methods import METHODS
from model.methods.classifiers.result import Classification
from model.methods.factors.result import Factoring
from model.methods.generalised.result import Logistic
from model.methods.k_means.result import Clustering
from model.results.analysis import USUAL, Analysis
from model.results.regression import Regression
from model.views.display import Slice

KINDS: dict[str, type[Analysis]] = {
    "regression": Regression,
    "logistic": Logistic,
    "classification": Classification,
    "clustering": Clustering,
    "factoring": Factoring,
}


def analyse(document: Document, look: Slice = USUAL, previous: Analysis | None = None) -> Analysis:
    return KINDS[METHODS[document.spec.method].analysis](document, look, previous)
