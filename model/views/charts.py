"""What the small plots show. The window has a drawing for each."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from model.core.arrays import Floats
from model.views.view import Axis, Curve, View


@dataclass(frozen=True)
class Diagnostic:
    title: str
    view: View
    guides: tuple[Curve, ...] = ()
    note: str = ""


@dataclass(frozen=True)
class PenaltyPath:
    """How a penalty shrinks the coefficients, and how well each penalty predicts."""

    penalties: Floats  # descending
    coefficients: Floats  # of standardised columns, a row for each penalty
    errors: Floats  # cross-validated RMSE
    chosen: float
    names: tuple[str, ...]


@dataclass(frozen=True)
class ErrorCurves:
    """The RMSE at each value of a setting: on "train", and by "test" or "cross_validation"."""

    axis: Axis
    values: Floats
    errors: Mapping[str, Floats]
    chosen: float

    @property
    def judge(self) -> str:
        return list(self.errors)[-1]

    @property
    def best(self) -> int | None:
        """The place of the least error on unseen rows."""
        errors = self.errors[self.judge]
        return int(np.nanargmin(errors)) if np.isfinite(errors).any() else None


@dataclass(frozen=True)
class Thresholds:
    """The ROC and precision-recall curves of one class against the other."""

    name: str
    curves: tuple[Floats, Floats, Floats]  # the false-positive rate, recall and precision
    areas: Mapping[str, float]


@dataclass(frozen=True)
class Elbow:
    choices: Floats  # rows of k, inertia and silhouette
    k: int


@dataclass(frozen=True)
class Scree:
    eigenvalues: Floats
    by_chance: Floats


Chart = Diagnostic | PenaltyPath | Thresholds | Elbow | Scree
