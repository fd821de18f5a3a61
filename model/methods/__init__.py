"""The ways of fitting a model: one file each, and one entry here."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from model.methods import curve, huber, least_squares, penalised

NUMBER = "Predict a number"


@dataclass(frozen=True)
class Method:
    """`offers` names what applies to it: panels, options and commands show by that."""

    label: str
    purpose: str
    analysis: str  # the kind of analysis that evaluates it
    # From a spec and rows; in a drag, also from the previous result, to skip any search.
    fit: Callable[..., Any]
    offers: frozenset[str]


def _regression(label: str, fit: Callable[..., Any], offers: str) -> Method:
    common = "response weights split diagnostics compare predict"
    return Method(label, NUMBER, "regression", fit, frozenset(f"{common} {offers}".split()))


METHODS = {
    "ols": _regression(
        "Least squares", least_squares.fit, "formula squares intervals errors descent working"
    ),
    "curve": _regression("Non-linear curve", curve.fit, "curve squares intervals descent"),
    "ridge": _regression("Ridge", penalised.fit, "formula squares penalty descent"),
    "lasso": _regression("Lasso", penalised.fit, "formula squares penalty"),
    "elastic-net": _regression("Elastic net", penalised.fit, "formula squares penalty mix"),
    "huber": _regression("Huber (for outliers)", huber.fit, "formula"),
}
