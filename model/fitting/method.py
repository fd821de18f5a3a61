"""What a method says of itself. Nothing else asks which method it is."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum
from typing import TYPE_CHECKING, Any, Literal

from model.core.translation import _
from model.fitting.options import Flag, Options

if TYPE_CHECKING:
    from model.data.table import Table
    from model.fitting.fit import Fit
    from model.fitting.model import Model
    from model.fitting.rows import Rows
    from model.fitting.spec import Spec
    from model.results.result import Result


class Purpose(Enum):
    NUMBER = _("Predict a number")
    CLASS = _("Predict a class")
    STRUCTURE = _("Find structure")


# The parts of a spec that a method reads, beyond its predictors. "groups" is one category whose
# levels are fitted apart, and "prose" a column of texts.
Part = Literal[
    "response",
    "formula",
    "groups",
    "prose",
    "weights",
    "exposure",
    "trials",
    "cluster",
    "test",
    "folds",
]
REGRESSING: frozenset[Part] = frozenset({"response", "weights", "test", "folds"})


@dataclass(frozen=True, eq=False)
class Method:
    key: str  # in files and on the command line
    label: str
    description: str  # as a report puts it: "… was modelled by …"
    # Its third argument is the last fit during a drag, so that searches can be skipped.
    fit: Callable[["Spec", "Rows", Any], "Fit"] = field(repr=False)
    model: "type[Model]" = field(repr=False)
    result: "type[Result]" = field(repr=False)
    options: type[Options] = field(default=Options, repr=False)
    takes: frozenset[Part] = REGRESSING
    is_random: bool = False  # whether its fit depends on the seed
    flags: tuple[Flag, ...] = field(default=(), repr=False)
    usual_folds: int = 0  # if it is cross-validated unasked
    listed_as: str = ""  # the key of the entry that stands for it in the window, if not its own
    short_key: str = ""  # if its command has a shorter name for it
    # What to make of the columns that another method leaves it.
    start: Callable[["Spec", "Table"], "Spec"] = field(default=lambda spec, _: spec, repr=False)

    @property
    def name(self) -> str:
        """As --method takes it."""
        return self.short_key or self.key

    @property
    def purpose(self) -> Purpose:
        return self.result.purpose
