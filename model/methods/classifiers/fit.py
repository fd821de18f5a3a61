"""A classifier learnt from its training rows."""

from dataclasses import dataclass, replace

import numpy as np

from model.core.arrays import Array
from model.core.notices import Refusal
from model.core.translation import _
from model.fitting.fit import Fit
from model.fitting.rows import Rows
from model.fitting.spec import Spec
from model.methods.classifiers.estimators import train
from model.methods.classifiers.features import Matrix, Source
from model.methods.classifiers.model import Classifier


@dataclass(frozen=True)
class Learnt(Fit):
    model: Classifier
    source: Source
    matrix: Matrix
    labels: Array


def fit(spec: Spec, rows: Rows, previous: Learnt | None = None) -> Learnt:
    labels = rows.y.astype(np.int64)
    if len(np.unique(labels)) < 2:
        text = _("Every row is of the class “{name}”, and a classifier needs two or more.")
        raise Refusal(text.format(name=rows.classes[labels[0]]))
    source = Source(spec, rows)
    features, matrix = source.learn(np.ones(len(rows), bool))
    scorer = train(spec, matrix, labels, len(rows.classes))
    inputs = rows.inputs(spec)
    if source.text:  # the model must not carry the documents themselves
        inputs[source.text] = replace(inputs[source.text], typical="", levels=())
    model = Classifier(spec, inputs, len(rows), rows.classes, features, scorer)
    return Learnt(model, source, matrix, labels)
