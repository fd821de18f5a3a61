"""A curve on the command line: read from it, and written back."""

from collections.abc import Iterator

from model.core.expressions.tree import names_in, source
from model.core.notices import Refusal
from model.core.translation import _
from model.data.table import Table
from model.fitting.options import ANY_NUMBER, Flag
from model.fitting.spec import Spec
from model.methods.curve.equations import with_curve
from model.methods.curve.library import LIBRARY
from model.methods.curve.options import with_parameter


def _typed(spec: Spec, table: Table) -> Iterator[str]:
    curve = spec.options.curve
    # Typed again, a parameter that has the name of a column would be that column.
    parameters = set(names_in(curve)) - set(spec.predictors) if curve else set()
    if parameters.intersection(table.names):
        raise Refusal(_("A parameter has the name of a column."))
    yield source(curve) if curve else spec.options.library


def _assignment(text: str) -> tuple[str, float]:
    name, _equals, value = text.partition("=")
    return name.strip(), ANY_NUMBER.read(value)


def _bounds(text: str) -> tuple[str, float | None, float | None]:
    name, _equals, span = text.partition("=")
    low, high = (ANY_NUMBER.read(end) if end else None for end in span.partition(":")[::2])
    return name.strip(), low, high


def _value_flag(name: str, help: str, fixed: bool) -> Flag:
    def apply(spec: Spec, table: Table, given: tuple[str, float]) -> Spec:
        return with_parameter(spec, given[0], start=given[1], fixed=fixed)

    def written(spec: Spec, table: Table) -> Iterator[str]:
        own = (each for each in spec.options.parameters if each.fixed == fixed)
        return (f"{each.name}={each.start}" for each in own if each.start is not None)

    return Flag(name, "NAME=VALUE", help, apply, written, True, _assignment)


def _written_bounds(spec: Spec, table: Table) -> Iterator[str]:
    for each in spec.options.parameters:
        if (each.low, each.high) != (None, None):
            low, high = ("" if end is None else end for end in (each.low, each.high))
            yield f"{each.name}={low}:{high}"


FLAGS = (
    Flag(
        "curve",
        "EQUATION",
        _('"a*exp(-x/tau)", or one of: {names}').format(names=", ".join(LIBRARY)),
        lambda spec, table, text: with_curve(spec, text, table),
        _typed,
        chooses_method=True,
    ),
    _value_flag("start", _("a starting value"), fixed=False),
    _value_flag("fix", _("hold a parameter at a value"), fixed=True),
    Flag(
        "bound",
        "NAME=LOW:HIGH",
        _("either may be left empty"),
        lambda spec, table, given: with_parameter(spec, given[0], low=given[1], high=given[2]),
        _written_bounds,
        True,
        _bounds,
    ),
)
