"""The model that a table starts with."""

from model.data.receipt import Receipt
from model.data.table import Column, Table
from model.document.choosing import class_column, measurements, prose_column, with_first_columns
from model.document.document import Document
from model.fitting.spec import Spec
from model.methods.classifiers.five import NAIVE_BAYES
from model.methods.linear.least_squares import OLS


def blank_document() -> Document:
    return Document(Table((Column.blank("x"), Column.blank("y"))), (Spec.of(OLS, "y", "x"),))


def document_of(table: Table, receipt: Receipt | None = None) -> Document:
    return Document.as_read(table, first_spec(table), receipt)


def first_spec(table: Table) -> Spec:
    label = None if measurements(table) else class_column(table, 20)
    if label and (prose := prose_column(table, label)):
        return Spec.of(NAIVE_BAYES, label, prose)
    return with_first_columns(Spec.of(OLS), table)
