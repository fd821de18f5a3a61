"""The ways of fitting a model: one file each, and one line here."""

from collections.abc import Callable
from dataclasses import dataclass

from model.design.rows import Rows
from model.linear import Fit
from model.methods import least_squares
from model.spec import Spec


@dataclass(frozen=True)
class Method:
    label: str
    fit: Callable[[Spec, Rows], Fit]


METHODS = {
    "ols": Method("Least squares", least_squares.fit),
}
