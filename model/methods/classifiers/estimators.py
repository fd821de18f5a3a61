"""The five classifiers, from scikit-learn, with defaults that suit text and measurements."""

import warnings
from collections.abc import Callable
from typing import Any

import numpy as np

from model.core.arrays import Array
from model.fitting.method import Method, Offer
from model.fitting.spec import Spec
from model.methods.classifiers.features import Matrix
from model.methods.classifiers.model import Scorer

# What `strength` means for each, and its default for measurements and for text.
STRENGTHS = {
    "naive-bayes": ("Smoothing", 1e-9, 0.1),
    "linear-svc": ("C", 1.0, 1.0),
    "sgd": ("Alpha", 1e-3, 1e-4),
    "passive-aggressive": ("C", 1.0, 1.0),
    "logistic-classifier": ("C", 1.0, 30.0),
}


def _naive_bayes(spec: Spec, strength: float, text: bool) -> Any:
    from sklearn.naive_bayes import GaussianNB, MultinomialNB

    return MultinomialNB(alpha=strength) if text else GaussianNB(var_smoothing=strength)


def _linear_svc(spec: Spec, strength: float, text: bool) -> Any:
    from sklearn.svm import LinearSVC

    return LinearSVC(C=strength, random_state=spec.seed % 2**32, tol=1e-2 if text else 1e-4)


def _sgd(spec: Spec, strength: float, text: bool) -> Any:
    from sklearn.linear_model import SGDClassifier

    return SGDClassifier(
        penalty=spec.regulariser, alpha=strength, l1_ratio=spec.mix, random_state=spec.seed % 2**32
    )


def _passive_aggressive(spec: Spec, strength: float, text: bool) -> Any:
    from sklearn.linear_model import SGDClassifier

    # Where classes overlap it never settles, so on measurements its boundaries are averaged.
    passes = {"max_iter": 5, "tol": None} if text else {"average": True}
    return SGDClassifier(
        penalty=None, learning_rate="pa1", eta0=strength, random_state=spec.seed % 2**32, **passes
    )


def _logistic(spec: Spec, strength: float, text: bool) -> Any:
    from sklearn.linear_model import LogisticRegression

    unfitted = LogisticRegression(max_iter=300, solver="newton-cg" if text else "lbfgs")
    # From version 1.10, which needs Python 3.12, it takes the inverse of C.
    named = {"alpha": 1 / strength} if "alpha" in unfitted.get_params() else {"C": strength}
    return unfitted.set_params(**named)


ESTIMATORS: dict[str, Callable[[Spec, float, bool], Any]] = {
    "naive-bayes": _naive_bayes,
    "linear-svc": _linear_svc,
    "sgd": _sgd,
    "passive-aggressive": _passive_aggressive,
    "logistic-classifier": _logistic,
}


def estimator(spec: Spec, text: bool) -> Any:
    _, *usual = STRENGTHS[spec.method]
    return ESTIMATORS[spec.method](spec, spec.strength or usual[text], text)


def fit(spec: Spec, matrix: Matrix, labels: Array, classes: int) -> Scorer:
    unfitted = estimator(spec, not isinstance(matrix, np.ndarray))
    # Its remarks would go to the terminal; rare classes get a notice of ours.
    with (
        warnings.catch_warnings(action="ignore", category=UserWarning),
        np.errstate(all="ignore"),
    ):
        return scorer_of(unfitted.fit(matrix, labels), classes, spec)


def scorer_of(fitted: Any, classes: int, spec: Spec) -> Scorer:
    squares = None
    if hasattr(fitted, "theta_"):
        variances = np.maximum(fitted.var_, 1e-9)
        weights, squares = fitted.theta_ / variances, -0.5 / variances
        biases = (
            np.log(fitted.class_prior_)
            - (fitted.theta_ * weights + np.log(variances)).sum(axis=1) / 2
        )
    elif hasattr(fitted, "feature_log_prob_"):
        weights, biases = fitted.feature_log_prob_, fitted.class_log_prior_
    elif len(fitted.coef_) == 1:
        weights, biases = fitted.coef_ * [[-0.5], [0.5]], fitted.intercept_ * [-0.5, 0.5]
    else:
        weights, biases = fitted.coef_, fitted.intercept_

    def for_every_class(values: Array, absent: float = 0.0) -> Array:
        """A fold may lack a rare class, which then never wins."""
        whole = np.full((classes, *values.shape[1:]), absent)
        whole[fitted.classes_] = values
        return whole

    return Scorer(
        for_every_class(weights),
        for_every_class(biases, -1e300),
        None if squares is None else for_every_class(squares),
        spec.method in ("naive-bayes", "logistic-classifier"),
        not (getattr(fitted, "tol", None) and np.max(fitted.n_iter_) >= fitted.max_iter),
    )


def _method(key: str, label: str, description: str, *extras: Offer) -> Method:
    return Method(key, label, description, "classification", fit, extras)


METHODS = [
    _method("naive-bayes", "Naive Bayes", "naive Bayes"),
    _method("linear-svc", "Linear SVC", "a linear support-vector classifier"),
    _method(
        "sgd",
        "SGD",
        "a linear classifier trained by stochastic gradient descent",
        "steps",
        "regulariser",
    ),
    _method("passive-aggressive", "Passive-aggressive", "a passive-aggressive classifier", "steps"),
    _method("logistic-classifier", "Logistic classifier", "penalised logistic regression"),
]
