"""Classifiers judged on rows that they never saw, all under the same stratified folds."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from model.core import progress
from model.core.arrays import Array, Floats
from model.core.notices import Refusal
from model.core.translation import _
from model.fitting.method import Method
from model.fitting.splits import folds_of
from model.methods.classifiers.estimators import train
from model.methods.classifiers.features import Source
from model.results.thresholds import Roc
from model.views.sheet import Heading

FOLDS = 5
HEADINGS = {
    "accuracy": Heading(
        _("Accuracy"), _("The share of rows that get their own class."), "accuracy"
    ),
    "precision": Heading(
        _("Macro precision"),
        _("Of the rows given a class, the share that belong to it; averaged over the classes."),
        "precision",
    ),
    "recall": Heading(
        _("Macro recall"),
        _("Of a class's rows, the share that are found; averaged over the classes."),
        "recall",
    ),
    "macro_f1": Heading(
        _("Macro F1"),
        _("Each class's harmonic mean of precision and recall, averaged."),
        "macro_f1",
    ),
}


@dataclass(frozen=True)
class Verdicts:
    labels: Array
    scores: Floats  # a row's score for each class
    seconds: float = 0.0
    converged: bool = True  # in every fold

    @cached_property
    def predicted(self) -> Array:
        return self.scores.argmax(axis=1)

    @cached_property
    def confusion(self) -> Array:
        """Rows are the true classes, and columns the predicted ones."""
        classes = self.scores.shape[1]
        return np.bincount(self.labels * classes + self.predicted, minlength=classes**2).reshape(
            classes, classes
        )

    @cached_property
    def metrics(self) -> dict[str, float]:
        right = self.confusion.diagonal()
        given = self.confusion.sum(axis=0)
        true = self.confusion.sum(axis=1)
        present = (given + true) > 0
        per_class = {
            "precision": right / given.clip(min=1),
            "recall": right / true.clip(min=1),
            "macro_f1": 2 * right / (given + true).clip(min=1),
        }
        return {
            "accuracy": float(right.sum() / true.sum()),
            **{key: float(v[present].mean()) for key, v in per_class.items()},
        }

    @cached_property
    def areas(self) -> dict[str, float]:
        """Under the two threshold curves, where there are two classes."""
        return self.roc.areas if self.scores.shape[1] == 2 else {}

    @cached_property
    def roc(self) -> Roc:
        return Roc.of(self.scores[:, 1] - self.scores[:, 0], self.labels)

    @property
    def curves(self) -> tuple[Floats, Floats, Floats]:
        return self.roc.curves


def cross_validate(
    source: Source, labels: Array, classes: int, methods: Sequence[Method]
) -> dict[Method, Verdicts]:
    """The rows are read once; vocabulary, idf and scaling are learnt inside each training fold."""
    spec = source.spec
    count = min(spec.folds or FOLDS, len(labels))
    folds = folds_of(len(labels), count, spec.seed, labels)
    scores = {method: np.zeros((len(labels), classes)) for method in methods}
    seconds, converged = dict.fromkeys(methods, 0.0), dict.fromkeys(methods, True)
    for fold in range(count):
        held = folds == fold
        if len(np.unique(labels[~held])) < 2:
            raise Refusal(_("Cross-validation needs at least two rows in each of two classes."))
        matrix = source.learn(~held)[1]
        training, unseen = matrix[~held], matrix[held]
        for place, method in enumerate(methods):
            progress.report((fold + place / len(methods)) / count)
            own = spec.under(method)
            own.options.unfitted(0, False)  # so that importing it is not timed
            started = time.perf_counter()
            scorer = train(own, training, labels[~held], classes)
            scores[method][held] = scorer.scores(unseen)
            converged[method] &= scorer.converged
            seconds[method] += time.perf_counter() - started
    return {
        method: Verdicts(labels, scores[method], seconds[method], converged[method])
        for method in methods
    }


def guessing(labels: Array, classes: int) -> Verdicts:
    """Always the largest class."""
    return Verdicts(
        labels, np.tile(np.bincount(labels, minlength=classes).astype(float), (len(labels), 1))
    )
