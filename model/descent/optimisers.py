"""The update rules, each as a textbook has it. A rule gives the move, and what it remembers."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from model.core.arrays import Floats
from model.core.translation import _
from model.views.descent import DescentOptions

Memory = tuple[Floats, ...]
Rule = Callable[[Floats, float, Memory, int, DescentOptions], tuple[Floats, Memory]]


def plain(
    gradient: Floats, rate: float, memory: Memory, step: int, settings: DescentOptions
) -> tuple[Floats, Memory]:
    return -rate * gradient, ()


def momentum(
    gradient: Floats, rate: float, memory: Memory, step: int, settings: DescentOptions
) -> tuple[Floats, Memory]:
    velocity = settings.momentum * memory[0] + gradient
    return -rate * velocity, (velocity,)


def adam(
    gradient: Floats, rate: float, memory: Memory, step: int, settings: DescentOptions
) -> tuple[Floats, Memory]:
    b1, b2 = settings.momentum, settings.smoothing
    mean = b1 * memory[0] + (1 - b1) * gradient
    square = b2 * memory[1] + (1 - b2) * gradient**2
    size = np.sqrt(square / (1 - b2 ** (step + 1)))
    # The usual ε of 1e-8 would swamp data near 1e-12, so it follows the gradient's own size.
    return -rate * mean / (1 - b1 ** (step + 1)) / (size + 1e-8 * size.max() + 1e-300), (
        mean,
        square,
    )


@dataclass(frozen=True)
class Optimiser:
    label: str
    rule: Rule
    formula: str
    remembers: tuple[str, ...] = ()
    settings: tuple[str, ...] = ()
    stochastic: bool = False
    follows_size: bool = True  # whether a steeper gradient makes a longer move


OPTIMISERS = {
    "batch": Optimiser(_("Batch"), plain, _("next = now − rate × gradient")),
    "momentum": Optimiser(
        _("Momentum"),
        momentum,
        _("v = β v + gradient;  next = now − rate × v"),
        ("v",),
        ("momentum",),
    ),
    "adam": Optimiser(
        _("Adam"),
        adam,
        _("m, v = running means of gradient, gradient²;  next = now − rate × m̂ / √v̂"),
        ("m", "v"),
        ("momentum", "smoothing"),
        follows_size=False,
    ),
    "minibatch": Optimiser(
        _("Mini-batch"),
        plain,
        _("next = now − rate × gradient of a few rows"),
        settings=("batch", "seed"),
        stochastic=True,
    ),
    "sgd": Optimiser(
        _("Stochastic"),
        plain,
        _("next = now − rate × gradient of one row"),
        settings=("seed",),
        stochastic=True,
    ),
}
SOLVER = Optimiser(
    _("The solver"), plain, _("next = now − (JᵀJ + λI)⁻¹ Jᵀr, with λ as small as can be trusted")
)
