"""A linear model whose prediction passes through a link."""

from abc import abstractmethod
from dataclasses import dataclass, replace

import numpy as np

from model.core.arrays import Floats
from model.core.expressions.tree import Call, evaluate
from model.fitting.forms import ClosedForm
from model.fitting.linear import LinearModel
from model.fitting.rows import Columns
from model.fitting.spec import Spec
from model.methods.generalised.family import Family


@dataclass(frozen=True)
class GeneralisedModel(LinearModel):
    calibrates = False
    unbounded: tuple[str, ...] = ()  # terms whose estimates run off to infinity

    @property
    @abstractmethod
    def family(self) -> Family: ...

    @property
    def is_finite(self) -> bool:
        return not self.unbounded

    def linear_predictor(self, columns: Columns, size: int) -> Floats:
        return super().predict(columns, size) + offset_of(self.spec, columns, size)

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
        return f"{self.family.link.name}({self.spec.rate_label})"

    def expression(self) -> ClosedForm:
        form, exposure = super().expression(), self.spec.exposure
        offset = ((Call("log", exposure),),) if exposure else ()
        return replace(form, cases={None: (*form.cases[None], *offset)}, link=self.family.link)


def offset_of(spec: Spec, columns: Columns, size: int) -> Floats | float:
    if not spec.exposure:
        return 0.0
    exposures = evaluate(spec.exposure, columns, size)
    return np.log(np.where(exposures > 0, exposures, np.nan))
