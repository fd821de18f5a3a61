"""The kinds of analysis. A method names the one that evaluates it."""

from model.analyses.regression import Regression
from model.analysis import USUAL, Analysis
from model.display import Look
from model.document import Document
from model.methods import METHODS

KINDS: dict[str, type[Analysis]] = {"regression": Regression}


def analyse(document: Document, look: Look = USUAL, previous: Analysis | None = None) -> Analysis:
    return KINDS[METHODS[document.spec.method].analysis](document, look, previous)
