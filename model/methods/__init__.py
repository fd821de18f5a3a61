"""The ways of fitting a model: one file each, and one entry here."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from model.methods import (
    classifiers,
    curve,
    factors,
    huber,
    k_means,
    least_squares,
    logistic,
    penalised,
)

NUMBER, CLASS, STRUCTURE = "Predict a number", "Predict a class", "Find structure"


@dataclass(frozen=True)
class Method:
    """`offers` names what applies to it: panels, options and commands show by that."""

    label: str
    purpose: str
    analysis: str  # the kind of analysis that evaluates it, and calls `fit`
    fit: Callable[..., Any]
    offers: frozenset[str]


def _regression(label: str, fit: Callable[..., Any], offers: str) -> Method:
    common = "response weights split folds diagnostics compare predict"
    return Method(label, NUMBER, "regression", fit, frozenset(f"{common} {offers}".split()))


def _classifier(label: str, offers: str = "") -> Method:
    common = "response classes strength folds predict"
    return Method(
        label, CLASS, "classification", classifiers.fit, frozenset(f"{common} {offers}".split())
    )


def _other(label: str, purpose: str, analysis: str, fit: Callable[..., Any], offers: str) -> Method:
    return Method(label, purpose, analysis, fit, frozenset(f"predict {offers}".split()))


METHODS = {
    "ols": _regression(
        "Least squares", least_squares.fit, "formula squares intervals errors descent working"
    ),
    "curve": _regression("Non-linear curve", curve.fit, "curve squares intervals descent"),
    "ridge": _regression("Ridge", penalised.fit, "formula squares penalty descent"),
    "lasso": _regression("Lasso", penalised.fit, "formula squares penalty"),
    "elastic-net": _regression("Elastic net", penalised.fit, "formula squares penalty mix"),
    "huber": _regression("Huber (for outliers)", huber.fit, "formula"),
    "logistic": _other(
        "Logistic regression", CLASS, "logistic", logistic.fit, "response formula intervals descent"
    ),
    "naive-bayes": _classifier("Naive Bayes"),
    "linear-svc": _classifier("Linear SVC"),
    "sgd": _classifier("SGD", "steps regulariser"),
    "passive-aggressive": _classifier("Passive-aggressive", "steps"),
    "logistic-classifier": _classifier("Logistic classifier"),
    "k-means": _other("k-means clusters", STRUCTURE, "clustering", k_means.fit, "k steps clusters"),
    "factors": _other("Factor analysis", STRUCTURE, "factoring", factors.fit, "k factors rotate"),
    "pca": _other("Principal components", STRUCTURE, "factoring", factors.fit, "k factors"),
}
