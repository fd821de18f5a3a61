"""The five classifiers, from scikit-learn, with defaults that suit text and measurements."""

import warnings
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from model.core.arrays import Array
from model.core.translation import _
from model.fitting.model import Model
from model.fitting.options import ABOVE_ZERO, Options, option
from model.fitting.spec import Spec
from model.methods.classifiers.features import Matrix, Tokens
from model.methods.classifiers.model import Scorer


def _strength(label: str) -> Any:
    return option(
        None,
        label,
        help=_("its C, alpha or smoothing"),
        between=ABOVE_ZERO,
        automatic=lambda spec, model: spec.options.usual[bool(model and model.reads_text)],
        tuning=True,
    )


def _reads_text(spec: Spec, model: Model | None) -> bool:
    return bool(model and model.reads_text)


@dataclass(frozen=True)
class Estimator(Options, ABC):
    """A classifier's options, and the scikit-learn estimator that they make."""

    usual: ClassVar = 1.0, 1.0  # its strength on measurements, and on text
    gives_chances: ClassVar[bool] = False

    strength: float | None = _strength("C")
    tokens: Tokens | None = option(
        None,
        _("Terms"),
        help=_("default: characters for scripts without spaces"),
        choices={None: _("automatic"), "words": _("words"), "characters": _("characters")},
        applies=_reads_text,
    )
    tfidf: bool = option(
        True,
        _("Weighting"),
        help=_("plain counts, and not tf-idf"),
        choices={True: _("tf-idf"), False: _("counts")},
        flag="--counts",
        applies=_reads_text,
    )

    def unfitted(self, seed: int, text: bool) -> Any:
        return self._made(self.strength or self.usual[text], seed % 2**32, text)

    @abstractmethod
    def _made(self, strength: float, seed: int, text: bool) -> Any: ...


@dataclass(frozen=True)
class NaiveBayes(Estimator):
    usual: ClassVar = 1e-9, 0.1
    gives_chances = True
    strength: float | None = _strength(_("Smoothing"))

    def _made(self, strength: float, seed: int, text: bool) -> Any:
        from sklearn.naive_bayes import GaussianNB, MultinomialNB

        return MultinomialNB(alpha=strength) if text else GaussianNB(var_smoothing=strength)


@dataclass(frozen=True)
class SupportVectors(Estimator):
    def _made(self, strength: float, seed: int, text: bool) -> Any:
        from sklearn.svm import LinearSVC

        return LinearSVC(C=strength, random_state=seed, tol=1e-2 if text else 1e-4)


@dataclass(frozen=True)
class StochasticDescent(Estimator):
    usual: ClassVar = 1e-3, 1e-4
    staying: ClassVar = _("The boundary stays put, but for the penalty's slight shrinking.")
    moving: ClassVar = _("The boundary moves a step to put it right.")

    strength: float | None = _strength(_("Alpha"))
    regulariser: str = option(
        "l2",
        _("Penalty"),
        help=_("SGD's penalty"),
        choices={"l2": "l2", "l1": "l1", "elasticnet": _("elastic net")},
    )
    mix: float = option(
        0.5,
        _("Lasso share"),
        help=_("l1's share of elasticnet"),
        between=(0, 1),
        applies=lambda spec, model: spec.options.regulariser == "elasticnet",
    )

    def _made(self, strength: float, seed: int, text: bool) -> Any:
        from sklearn.linear_model import SGDClassifier

        return SGDClassifier(
            penalty=self.regulariser, alpha=strength, l1_ratio=self.mix, random_state=seed
        )


@dataclass(frozen=True)
class PassiveAggressive(Estimator):
    staying: ClassVar = _("The boundary stays put.")
    moving: ClassVar = _("The boundary moves just far enough to clear it, or as far as C allows.")

    def _made(self, strength: float, seed: int, text: bool) -> Any:
        from sklearn.linear_model import SGDClassifier

        # Where classes overlap it never settles, so on measurements its boundaries are averaged.
        passes = {"max_iter": 5, "tol": None} if text else {"average": True}
        return SGDClassifier(
            penalty=None, learning_rate="pa1", eta0=strength, random_state=seed, **passes
        )


@dataclass(frozen=True)
class PenalisedLogistic(Estimator):
    usual: ClassVar = 1.0, 30.0
    gives_chances = True

    def _made(self, strength: float, seed: int, text: bool) -> Any:
        from sklearn.linear_model import LogisticRegression

        unfitted = LogisticRegression(max_iter=300, solver="newton-cg" if text else "lbfgs")
        # From version 1.10, which needs Python 3.12, it takes the inverse of C.
        named = {"alpha": 1 / strength} if "alpha" in unfitted.get_params() else {"C": strength}
        return unfitted.set_params(**named)


def train(spec: Spec, matrix: Matrix, labels: Array, classes: int) -> Scorer:
    unfitted = spec.options.unfitted(spec.seed, not isinstance(matrix, np.ndarray))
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
        spec.options.gives_chances,
        not (getattr(fitted, "tol", None) and np.max(fitted.n_iter_) >= fitted.max_iter),
    )
