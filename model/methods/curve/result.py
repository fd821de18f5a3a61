"""A curve, evaluated on its rows."""

from functools import cached_property
from typing import ClassVar

from model.core.notices import Notice
from model.core.translation import _
from model.fitting.method import REGRESSING, Method
from model.methods.curve.descent import CurveLoss, SolverRun
from model.methods.curve.equations import misspelt, with_curve
from model.methods.curve.fit import fit
from model.methods.curve.flags import FLAGS
from model.methods.curve.library import LIBRARY
from model.methods.curve.model import CurveModel
from model.methods.curve.options import CurveOptions
from model.results.parametric import Parametric


class FittedCurve(Parametric):
    has_squares = True
    losses: ClassVar = {"squared": CurveLoss}
    solver = SolverRun
    model: CurveModel

    @cached_property
    def _doubts(self) -> list[Notice]:
        return misspelt(self.spec, self.document.table) if self.fit else []

    def findings(self) -> list[Notice]:
        return [*self._doubts, *super().findings()]

    def checks(self) -> list[Notice]:
        """The residuals of a doubtful fit say nothing of the data."""
        doubts = [*self._doubts, *(self.fit.notices if self.fit else ())]
        return [] if any(each.level == "warning" for each in doubts) else super().checks()

    @property
    def summary(self) -> str:
        return self.spec.options.library or _("typed curve")

    @property
    def description(self) -> str:
        if entry := LIBRARY.get(self.spec.options.library):
            return _("non-linear least squares ({curve})").format(curve=entry.label)
        return super().description

    def how(self) -> list[str]:
        return [_("Standard errors are asymptotic; intervals are at 95%, from the t distribution.")]


CURVE = Method(
    "curve",
    _("Non-linear curve"),
    _("non-linear least squares"),
    fit,
    CurveModel,
    FittedCurve,
    CurveOptions,
    REGRESSING | {"groups"},
    is_random=True,
    flags=FLAGS,
    start=lambda spec, table: with_curve(spec, next(iter(LIBRARY)), table),
)
