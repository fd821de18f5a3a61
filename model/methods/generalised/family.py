"""A family says how a response scatters about its mean, and its link how the mean is reached."""

from collections.abc import Callable
from dataclasses import dataclass

from model.core.arrays import Floats
from model.fitting.forms import Link
from model.views.sheet import Heading


@dataclass(frozen=True)
class Family:
    """Each function takes the linear predictor, so that nothing cancels near a mean's limits."""

    link: Link
    # Of the linear predictor and the response: the working residuals and their weights; and half
    # of each row's deviance.
    working: Callable[[Floats, Floats], tuple[Floats, Floats]]
    loss: Callable[[Floats, Floats], Floats]
    # Of the response and its trials, if it has any: the log-likelihood of a perfect fit.
    saturated: Callable[[Floats, Floats | None], float]
    linked: Callable[[Floats], Floats]  # the link itself
    loss_name: str
    ratio: Heading  # what exp(estimate) is
    greatest_weight: Callable[[Floats], float]  # of a row with such responses, to bound the steps
    # A row's weight on average over its responses, where that is not its working weight.
    expected_weight: Callable[[Floats], Floats] | None = None
    estimated: int = 0  # parameters of its own, which count against it in the AIC
