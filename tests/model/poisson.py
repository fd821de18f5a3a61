"""A second family, as a newcomer would add it. It holds the generalised model to being general."""

from dataclasses import dataclass

import numpy as np
from scipy.special import gammaln, xlogy

from model.core.expressions.tree import Call
from model.fitting.fit import NumberFit
from model.fitting.forms import ETA, Link
from model.fitting.method import Method
from model.methods.generalised.family import Family
from model.methods.generalised.fit import estimate
from model.methods.generalised.model import GeneralisedModel
from model.methods.generalised.result import Generalised
from model.views.sheet import Heading


@dataclass(frozen=True)
class PoissonModel(GeneralisedModel):
    family = Family(
        Link("ln", Call("exp", ETA), np.exp),
        working=lambda eta, y: (y * np.exp(-eta) - 1, np.exp(eta)),
        loss=lambda eta, y: xlogy(y, y) - y * eta - y + np.exp(eta),
        saturated=lambda y: float(np.sum(xlogy(y, y) - y - gammaln(y + 1))),
        linked=np.log,
        loss_name="half the deviance",
        ratio=Heading("Rate ratio", "exp(estimate)", "rate_ratio"),
        greatest_weight=np.max,
    )


def fit(spec, rows, previous=None):
    found = estimate(PoissonModel, spec, rows)
    return NumberFit(found.model, found.residuals, notices=found.notices)


POISSON = Method(
    "poisson",
    "Poisson regression",
    "Poisson regression",
    fit,
    PoissonModel,
    Generalised,
    takes=frozenset({"response", "formula"}),
)
