"""A linear model whose prediction passes through a link."""

from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from model.core.arrays import Floats
from model.fitting.forms import ClosedForm
from model.fitting.linear import LinearModel
from model.fitting.rows import Columns
from model.methods.generalised.family import Family


@dataclass(frozen=True)
class GeneralisedModel(LinearModel):
    family: ClassVar[Family]
    calibrates = False
    unbounded: tuple[str, ...] = ()  # terms whose estimates run off to infinity

    def linear_predictor(self, columns: Columns, size: int) -> Floats:
        return super().predict(columns, size)

    def predict(self, columns: Columns, size: int) -> Floats:
        with np.errstate(invalid="ignore", over="ignore"):
            return self.family.link.mean(self.linear_predictor(columns, size))

    def intervals(self, columns: Columns, size: int) -> dict[str, Floats]:
        """They are symmetric before the link, and so not after it."""
        middle, mean = self.linear_predictor(columns, size), self.family.link.mean
        with np.errstate(invalid="ignore", over="ignore"):
            margin = self.critical * np.sqrt(self.variances(columns, size)[0])
            ends = {
                "value": mean(middle),
                "ci_low": mean(middle - margin),
                "ci_high": mean(middle + margin),
            }
        return ends | dict.fromkeys(("pi_low", "pi_high"), np.full(size, np.nan))

    @property
    def line(self) -> None:
        return None

    @property
    def left_side(self) -> str:
        return f"{self.family.link.name}({self.spec.response_label})"

    def expression(self) -> ClosedForm:
        return replace(super().expression(), link=self.family.link)
