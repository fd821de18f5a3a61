"""The kinds of analysis. A method names the one that evaluates it."""

from model.analyses.analysis import USUAL, Analysis
from model.analyses.classification import Classification
from model.analyses.clustering import Clustering
from model.analyses.factoring import Factoring
from model.analyses.logistic import Logistic
from model.analyses.regression import Regression
from model.editing.document import Document
from model.methods import METHODS
from model.showing.display import Look

KINDS: dict[str, type[Analysis]] = {
    "regression": Regression,
    "logistic": Logistic,
    "classification": Classification,
    "clustering": Clustering,
    "factoring": Factoring,
}


def analyse(document: Document, look: Look = USUAL, previous: Analysis | None = None) -> Analysis:
    return KINDS[METHODS[document.spec.method].analysis](document, look, previous)
