"""The five classifiers, each compared with the others."""

from collections.abc import Sequence
from dataclasses import replace

from model.core.translation import _
from model.fitting.method import Method, Part
from model.methods.classifiers.estimators import (
    Estimator,
    NaiveBayes,
    PassiveAggressive,
    PenalisedLogistic,
    StochasticDescent,
    SupportVectors,
)
from model.methods.classifiers.fit import fit
from model.methods.classifiers.judging import FOLDS
from model.methods.classifiers.model import Classifier
from model.methods.classifiers.result import Classification
from model.methods.classifiers.steps import Learning
from model.results.result import Result


class OneOfFive(Classification):
    @property
    def rivals(self) -> Sequence[Method]:
        return FIVE


class RowByRow(OneOfFive, Learning):
    pass


def _method(
    key: str, label: str, description: str, options: type[Estimator], result: type[Result]
) -> Method:
    takes: frozenset[Part] = frozenset({"response", "prose", "folds"})
    return Method(
        key,
        label,
        description,
        fit,
        Classifier,
        result,
        options,
        takes,
        True,
        usual_folds=FOLDS,
        short_key=key.removesuffix("-classifier"),
    )


NAIVE_BAYES = _method("naive-bayes", _("Naive Bayes"), _("naive Bayes"), NaiveBayes, OneOfFive)
LINEAR_SVC = _method(
    "linear-svc",
    _("Linear SVC"),
    _("a linear support-vector classifier"),
    SupportVectors,
    OneOfFive,
)
SGD = _method(
    "sgd",
    _("SGD"),
    _("a linear classifier trained by stochastic gradient descent"),
    StochasticDescent,
    RowByRow,
)
PASSIVE_AGGRESSIVE = _method(
    "passive-aggressive",
    _("Passive-aggressive"),
    _("a passive-aggressive classifier"),
    PassiveAggressive,
    RowByRow,
)
LOGISTIC_CLASSIFIER = replace(
    _method(
        "logistic-classifier",
        _("Logistic classifier"),
        _("penalised logistic regression"),
        PenalisedLogistic,
        OneOfFive,
    ),
    listed_as="logistic",
)
FIVE = NAIVE_BAYES, LINEAR_SVC, SGD, PASSIVE_AGGRESSIVE, LOGISTIC_CLASSIFIER
