"""Which curve, and what the user has said of its parameters."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

from model.core.expressions.tree import Expression, names_in, renamed
from model.fitting.options import Options
from model.fitting.spec import Spec
from model.methods.curve.library import LIBRARY


@dataclass(frozen=True)
class Parameter:
    name: str
    start: float | None = None
    fixed: bool = False  # at `start`
    low: float | None = None
    high: float | None = None


@dataclass(frozen=True)
class CurveOptions(Options):
    """A typed curve, whose columns are the spec's terms; or else one from the library."""

    curve: Expression | None = None
    library: str | None = None
    parameters: tuple[Parameter, ...] = ()

    @property
    def log_x(self) -> bool:
        return self.library in LIBRARY and LIBRARY[self.library].log_x

    def without_column(self, column: str) -> Self:
        """A typed curve must not go on with the column as one of its parameters."""
        is_used = self.curve and column in names_in(self.curve)
        return replace(self, curve=None, parameters=()) if is_used else self

    def renamed(self, before: Spec, after: Spec, names: Mapping[str, str]) -> Self:
        """A parameter steps aside for a column that takes its name, or the two would be one."""
        own = self._parameters_beside(before.predictors, after.columns)
        columns = {old: names.get(old, old) for old in before.predictors}
        parameters = tuple(replace(p, name=own.get(p.name, p.name)) for p in self.parameters)
        curve = self.curve and renamed(self.curve, columns | own)
        return replace(self, curve=curve, parameters=parameters)

    def _parameters_beside(self, predictors: list[str], columns: list[str]) -> dict[str, str]:
        """Each parameter's name in a model of these columns."""
        if not self.curve:
            bare = {each.name: each.name.rstrip("_") for each in self.parameters}
            return {old: name + "_" * (name in columns) for old, name in bare.items()}
        found = {name: name for name in names_in(self.curve) if name not in predictors}
        for name in set(found).intersection(columns):
            while found[name] in columns or list(found.values()).count(found[name]) > 1:
                found[name] += "_"
        return found


def with_parameter(spec: Spec, name: str, **changes: Any) -> Spec:
    known = {each.name: each for each in spec.options.parameters}
    known[name] = replace(known.get(name, Parameter(name)), **changes)
    return spec.changed(parameters=tuple(p for p in known.values() if p != Parameter(p.name)))
