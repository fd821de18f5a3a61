"""A setting is declared once. Its control, flag, check, saved key and command follow from that."""

import math
import typing
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cache
from typing import TYPE_CHECKING, Any, Literal, Self

from model.core.notices import Refusal
from model.core.translation import _

if TYPE_CHECKING:
    from model.data.table import Table
    from model.fitting.model import Model
    from model.fitting.spec import Spec

ABOVE_ZERO = (1e-308, math.inf)


@dataclass(frozen=True)
class Option:
    label: str
    help: str = ""
    between: tuple[float, float] = (-math.inf, math.inf)
    choices: Mapping[Any, str] | None = None  # each value, with its label
    usual: Sequence[float] = ()  # the numbers that the window lists, in place of a field
    word: Callable[[Any, "Spec"], str] = lambda value, spec: str(value)  # the label of one of those
    flag: str | None = ""  # by default from its name; a switch's flag turns the default over
    required: bool = False  # on the command line
    place: Literal["first", "more", "own"] = "more"  # "own" if the method has a tab for it
    applies: Callable[["Spec", "Model | None"], bool] = lambda spec, model: True
    automatic: Callable[["Spec", "Model | None"], float] | None = None  # what stands in for None
    tuning: bool = False  # it means something else to another method, so it is not carried over
    # These three come from the field that it is declared on.
    name: str = ""
    default: Any = None
    kind: type = float

    @property
    def wanted(self) -> str:
        """What a value must be."""
        low, high = self.between
        if self.choices:
            return _("one of {values}").format(
                values=", ".join(filter(None, map(str, self.choices)))
            )
        whole = self.kind is int
        if self.between == ABOVE_ZERO:
            return _("a number above zero")
        if math.isinf(low):
            return _("a whole number") if whole else _("a number")
        if math.isinf(high):
            template = (
                _("a whole number of {low} or more") if whole else _("a number of {low} or more")
            )
        else:
            template = (
                _("a whole number from {low} to {high}")
                if whole
                else _("a number from {low} to {high}")
            )
        return template.format(low=f"{low:g}", high=f"{high:,}")

    def allows(self, value: Any) -> bool:
        if value == self.default:
            return True
        if self.choices:
            return value in self.choices
        if not isinstance(value, int | float) or (self.kind is int and value % 1):
            return False
        return self.between[0] <= value <= self.between[1] and abs(value) < math.inf

    def read(self, given: Any) -> Any:
        """A value from the command line's text, or from Python."""
        try:
            is_number = self.kind in (int, float) and not self.choices
            value = self.kind(given) if is_number and isinstance(given, str) else given
            if self.allows(value):
                return self.kind(value) if is_number and value is not None else value
        except (TypeError, ValueError):
            pass
        raise Refusal(_("“{value}” is not {wanted}").format(value=given, wanted=self.wanted))


def option(default: Any, label: str, **details: Any) -> Any:
    return field(default=default, metadata={"option": Option(label, **details)})


def declared(holder: type) -> dict[str, Option]:
    """The options of a dataclass, by name."""
    return _declared(holder)


@cache
def _declared(holder: Any) -> dict[str, Option]:
    found = {}
    for each in fields(holder):
        if known := each.metadata.get("option"):
            kind = (typing.get_args(each.type) or (each.type,))[0]
            flag = known.flag if known.flag != "" else "--" + each.name.replace("_", "-")
            found[each.name] = replace(
                known, name=each.name, default=each.default, kind=kind, flag=flag
            )
    return found


def check(values: Any) -> None:
    for name, each in declared(type(values)).items():
        if not each.allows(getattr(values, name)):
            raise ValueError(f"{name} is not {each.wanted}")


@dataclass(frozen=True)
class Flag:
    """For a setting that needs the table to be read, or that is spelt by several flags."""

    name: str
    metavar: str
    help: str
    apply: Callable[["Spec", "Table", Any], "Spec"]
    written: Callable[["Spec", "Table"], Iterable[str]]  # it refuses what it can't spell
    repeated: bool = False
    read: Callable[[str], Any] = str
    chooses_method: bool = False


@dataclass(frozen=True)
class Options:
    """A method's own settings: a frozen dataclass whose fields are made by `option`."""

    def __post_init__(self) -> None:
        check(self)

    @classmethod
    def like(cls, other: "Options") -> Self:
        """With whatever another method's options have in common with these."""
        shared = (name for name, each in declared(cls).items() if not each.tuning)
        return cls(**{name: getattr(other, name) for name in shared if hasattr(other, name)})

    @property
    def log_x(self) -> bool:
        """Whether the model is usually drawn on a logarithmic x axis."""
        return False

    def without_column(self, column: str) -> Self:
        return self

    def renamed(self, before: "Spec", after: "Spec", names: Mapping[str, str]) -> Self:
        return self


ANY_NUMBER = Option("")  # to read any number with
