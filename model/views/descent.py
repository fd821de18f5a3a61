"""What can be set about a descent."""

from dataclasses import dataclass
from typing import Literal

from model.core.translation import _

Scaling = Literal["none", "standardise", "decorrelate", "stretch"]
SCALINGS: dict[Scaling, str] = {
    "none": _("not scaled"),
    "standardise": _("scaled"),
    "decorrelate": _("scaled, overlap removed"),
    "stretch": _("scaled unevenly"),
}
MOST_STEPS = 1_000_000


@dataclass(frozen=True)
class DescentOptions:
    """What is None is chosen so that the run converges, and is good to watch."""

    optimiser: str = "batch"
    loss: Literal["squared", "absolute"] = "squared"
    scaling: Scaling | None = None
    rate: float | None = None
    decay: float | None = None  # the rate at step t is rate / (1 + decay × t)
    steps: int | None = None
    momentum: float = 0.9
    smoothing: float = 0.999  # of Adam's squared gradients
    batch: int | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        counts = (self.steps, self.batch, self.rate)
        if not (
            all(count is None or count > 0 for count in counts)
            and min(self.decay or 0, self.seed, self.momentum, self.smoothing) >= 0
            and max(self.momentum, self.smoothing) < 1
        ):
            raise ValueError("a setting is out of range")
