"""The model that a table starts with."""

from model.core.expressions.tree import Name
from model.core.notices import Refusal
from model.core.translation import _
from model.data.receipt import Receipt
from model.data.table import Column, Table
from model.document.choosing import (
    class_column,
    is_class,
    is_wide,
    measurements,
    prose_column,
    with_first_columns,
)
from model.document.document import Document
from model.document.switching import with_method
from model.fitting.method import Purpose
from model.fitting.spec import Spec
from model.methods.classifiers.five import LOGISTIC_CLASSIFIER, NAIVE_BAYES
from model.methods.generalised.logistic import LOGISTIC
from model.methods.linear.least_squares import OLS
from model.methods.registry import METHODS
from model.results.overview import MOST_CLASSES, Overview


def blank_document() -> Document:
    return Document(Table((Column.blank("x"), Column.blank("y"))), (Spec.of(OLS, "y", "x"),))


def document_of(table: Table, receipt: Receipt | None = None) -> Document:
    return Document.as_read(table, first_spec(table), receipt)


def unguessed(document: Document) -> Document:
    """A wide table with no model yet, for the user to say what is to be explained."""
    spec, table = document.spec, document.table
    if spec.method is OLS and is_wide(table):
        return document.with_spec(Spec.of(OLS))
    last = table.columns[-1]
    # A lone number, and then a column such as "passed".
    if (
        spec.response
        and not spec.predictors
        and last.kind == "text"
        and is_class(table, last.name, 2)
    ):
        return explaining(document, last.name)
    return document


def explaining(document: Document, response: str) -> Document:
    """By the strongest predictor, and by the method that suits the column."""
    overview = Overview.of(document, response)
    own, best = overview.ranked[0], overview.strongest
    if own.kind == "text" and own.distinct > MOST_CLASSES:
        text = _("“{name}” has too many different values to be explained as classes.")
        raise Refusal(text.format(name=response))
    method = LOGISTIC if own.distinct == 2 else LOGISTIC_CLASSIFIER if own.kind == "text" else OLS
    predictors = [best.name] if best else []
    return document.with_spec(Spec.of(method, response, *predictors, name=document.spec.name))


def with_listed(document: Document, key: str) -> Document:
    """Logistic regression of many classes, or of texts, is the classifier's."""
    spec, table, method = document.spec, document.table, METHODS[key]
    name = spec.response.name if isinstance(spec.response, Name) else None
    if method is LOGISTIC and name and spec.method.purpose is Purpose.CLASS and not spec.trials:
        reads_text = "prose" in spec.method.takes and prose_column(table, name) in spec.predictors
        if reads_text or (is_class(table, name, MOST_CLASSES) and not is_class(table, name, 2)):
            method = LOGISTIC_CLASSIFIER
    return with_method(document, method)


def first_spec(table: Table) -> Spec:
    label = None if measurements(table) else class_column(table, 20)
    if label and (prose := prose_column(table, label)):
        return Spec.of(NAIVE_BAYES, label, prose)
    return with_first_columns(Spec.of(OLS), table)
