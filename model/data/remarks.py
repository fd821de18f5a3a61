"""What the reader has to say of a file, as a project stores it: codes and facts, and no words."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from model.core.arrays import NO_IDS, Ids
from model.core.notices import Notice, Remedy
from model.core.text.phrases import listing, quoted
from model.core.translation import _
from model.data import catalogue

WORDED = "worded"  # the form of a remark from a version 1 project, which holds only its words
UNQUOTED = "unquoted"  # the form of one that has lost what it quoted from the file


@dataclass(frozen=True)
class Facts:
    """What a template is filled with."""

    n: int = 1  # how many there are of what it is about
    place: int = 0  # of a row or a table in the file
    width: int = 0
    names: tuple[str, ...] = ()  # of columns, as they were read
    unit: str = ""
    quotes: tuple[str, ...] = ()
    numbers: tuple[str, ...] = ()
    read: str = ""
    otherwise: str = ""
    text: str = ""  # this and `label` are for the WORDED form
    label: str = ""


@dataclass(frozen=True)
class Remark:
    level: Literal["info", "warning"]
    code: str
    facts: Facts = field(default_factory=Facts)
    form: str = ""  # chooses among the templates of one code
    rows: Ids = field(default_factory=lambda: NO_IDS, compare=False)
    changes: Mapping[str, Any] = field(default_factory=dict)  # for the other way to read the file
    columns: tuple[str, ...] = ()  # as in a Notice

    def __post_init__(self) -> None:
        known = self.code in catalogue.UNQUOTED and self.form == UNQUOTED
        if not (known or self.form == WORDED or self._key in catalogue.REMARKS):
            raise KeyError(self._key)

    @property
    def notice(self) -> Notice:
        remedy = Remedy(self._label, "reading", self.changes) if self.changes else None
        return Notice(self.level, self.code, self._text, self.rows, remedy, self.columns)

    @property
    def _key(self) -> str:
        return f"{self.code}/{self.form}" if self.form else self.code

    @property
    def _text(self) -> str:
        facts = self.facts
        if self.form == WORDED:
            return facts.text
        if self.form == UNQUOTED:
            return unquoted_text(self.code, self.columns)
        return catalogue.REMARKS[self._key](facts.n).format(
            n=f"{facts.n:,}",
            more=f"{facts.n - 1:,}",
            place=f"{facts.place:,}",
            width=f"{facts.width:,}",
            names=listing(facts.names),
            quoted_names=listing(list(map(quoted, facts.names))),
            unit=facts.unit,
            quotes=listing(list(map(quoted, facts.quotes)), 3),
            numbers=listing(facts.numbers, total=facts.n),
            read=facts.read,
            otherwise=facts.otherwise,
        )

    @property
    def _label(self) -> str:
        if self.facts.otherwise:
            return _("Read as {otherwise}").format(otherwise=self.facts.otherwise)
        if self.facts.label:
            return self.facts.label
        if self.code == "further-table" and self.changes.get("table") == 0:
            return _("Read all as one")
        label = catalogue.REMEDIES.get(self._key) or catalogue.REMEDIES.get(self.code)
        return label(self.facts.n) if label else _("Read the other way")


def unquoted_text(code: str, columns: tuple[str, ...]) -> str:
    return catalogue.UNQUOTED[code]().format(columns=listing(columns))
