"""The choices that reading a file takes, and the record of how they were made."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

from model.core.notices import Notice
from model.core.text.kinds import Kind
from model.core.translation import _, ngettext
from model.data import catalogue
from model.data.remarks import Remark

# Separators that are not one character.
SPACES, WIDE_SPACES, NO_SEPARATOR = "spaces", "wide-spaces", "none"
SEPARATORS = {
    ",": _("comma"),
    ";": _("semicolon"),
    "\t": _("tab"),
    "|": _("bar"),
    SPACES: _("spaces"),
    WIDE_SPACES: _("two or more spaces"),
    NO_SEPARATOR: _("none"),
}
DateOrder = Literal["dmy", "mdy", "ymd"]
DATE_ORDERS: dict[DateOrder, str] = {
    "dmy": _("day first"),
    "mdy": _("month first"),
    "ymd": _("year first"),
}
QUOTING: dict[bool | None, str] = {
    True: _("quotes: enclose cells"),
    False: _("quotes: are part of the text"),
}
DECIMALS: dict[str | None, str] = {".": _("decimal mark: point"), ",": _("decimal mark: comma")}
CLOCKS: dict[str | None, str] = {
    "hours": _("clock times: hours"),
    "minutes": _("clock times: minutes"),
    "running": _("clock times: running"),
}
READ_AS: dict[Kind, str] = {
    "number": _("{column} as number"),
    "date": _("{column} as date"),
    "time": _("{column} as time"),
    "text": _("{column} as text"),
}


@dataclass(frozen=True)
class ReadOptions:
    """What is None is worked out from the file."""

    encoding: str | None = None
    separator: str | None = None
    quoting: bool | None = None
    decimal: str | None = None
    header_row: int | None = None  # counted from 1; 0 for no header
    date_order: DateOrder | None = None
    sheet: str | None = None
    table: int | None = None  # of a file or a sheet, counted from 1; 0 reads them all as one
    kinds: Mapping[str, Kind] = field(default_factory=dict)
    keep_totals: bool = False
    keep_rows: bool = False  # those that hold numbers, but look like notes
    missing: tuple[float, ...] = ()  # numbers that stand for no value
    missing_in: Mapping[str, tuple[float, ...]] = field(default_factory=dict)  # in one column
    # Whether 1:05 is in hours or in minutes; or "running", hours that count on past midnight.
    clock: Literal["hours", "minutes", "running"] | None = None

    def for_other(self, sheet: str | None, table: int | None = None) -> "ReadOptions":
        """Without what was said of this table's own rows and columns."""
        return replace(self, sheet=sheet, table=table, header_row=None, kinds={}, missing_in={})


@dataclass(frozen=True)
class Conventions:
    """How a file wrote its cells, which settles what a later one like it leaves open."""

    decimal: str | None = None
    date_order: DateOrder | None = None
    missing: tuple[float, ...] = ()
    missing_in: Mapping[str, tuple[float, ...]] = field(default_factory=dict)
    clock: Literal["minutes"] | None = None


@dataclass(frozen=True)
class Use:
    """What a table is being read for."""

    columns: tuple[str, ...] = ()  # they choose among a file's tables
    conventions: Conventions = field(default_factory=Conventions)
    spellings: bool = True  # whether its cells may be written out again


@dataclass(frozen=True)
class LeftOut:
    """A row of the file that is not in the table."""

    line: int
    reason: str  # a code
    text: str

    def __post_init__(self) -> None:
        if self.reason not in catalogue.LEFT_OUT:
            raise KeyError(self.reason)

    @property
    def sentence(self) -> str:
        statement = catalogue.LEFT_OUT[self.reason]().format(line=f"{self.line:,}")
        text = _("{statement}: {quotation}") if self.text else _("{statement}.")
        return text.format(statement=statement, quotation=self.text)


@dataclass(frozen=True)
class Receipt:
    name: str
    asked: ReadOptions
    used: ReadOptions
    remarks: tuple[Remark, ...] = ()
    left_out: tuple[LeftOut, ...] = ()
    sheets: tuple[str, ...] = ()
    columns: tuple[str, ...] = ()  # as they were named when read
    tables: tuple[str, ...] = ()  # a title for each, if the file or the sheet holds several
    conventions: Conventions = field(default_factory=Conventions)
    stamp: str = ""  # differs once the file has been written to

    @cached_property
    def notices(self) -> tuple[Notice, ...]:
        return tuple(remark.notice for remark in self.remarks)

    def with_remarks(self, *remarks: Remark) -> "Receipt":
        return replace(self, remarks=(*self.remarks, *remarks))

    @property
    def table_choices(self) -> dict[int, str]:
        titled = {
            n: (_("Table {n}: {title}") if title else _("Table {n}")).format(n=n, title=title)
            for n, title in enumerate(self.tables, 1)
        }
        return titled | {0: _("All as one table")} if titled else {}

    @property
    def assumptions(self) -> list[str]:
        """Each choice that applied, in words."""
        used, asked = self.used, self.asked
        missing = [f"{code:.15g}" for code in used.missing or asked.missing] + [
            _("{code} in {column}").format(code=f"{code:.15g}", column=name)
            for name, codes in used.missing_in.items()
            for code in codes
        ]
        kinds = [READ_AS[kind].format(column=name) for name, kind in asked.kinds.items()]
        table = _("table: {place} of {n}") if used.table else _("table: all as one")
        header = _("header: row {row}") if used.header_row else _("header: none")
        choices = [
            used.sheet and _("sheet: {name}").format(name=used.sheet),
            table.format(place=used.table, n=len(self.tables)) if self.tables else "",
            used.encoding and _("encoding: {name}").format(name=used.encoding),
            used.separator and _("separator: {name}").format(name=self._separator),
            QUOTING.get(used.quoting),
            DECIMALS.get(used.decimal),
            "" if used.header_row is None else header.format(row=used.header_row),
            used.date_order and _("dates: {order}").format(order=DATE_ORDERS[used.date_order]),
            CLOCKS.get(asked.clock),
            _("missing: {codes}").format(codes=", ".join(missing)) if missing else "",
            _("totals: kept") if asked.keep_totals else "",
            _("doubtful rows: kept") if asked.keep_rows else "",
            _("types: {types}").format(types=", ".join(kinds)) if kinds else "",
        ]
        return [choice for choice in choices if choice]

    @property
    def lines(self) -> list[str]:
        """The whole receipt: each assumption, each doubt, and each row left out."""
        assumed = "; ".join(self.assumptions)
        left_out = (row.sentence for row in self.left_out)
        return [
            f"{self.name}. {assumed[:1].upper()}{assumed[1:]}".strip(),
            *(n.text for n in self.notices),
            *left_out,
        ]

    @property
    def summary(self) -> str:
        """One line that mentions only what was out of the ordinary."""
        unusual, n = ", ".join(self._unusual), len(self.left_out)
        if not n:
            text = _("Read {name} with {choices}.") if unusual else _("Read {name}.")
        elif unusual:
            text = ngettext(
                "Read {name} with {choices}; {n} row is not data.",
                "Read {name} with {choices}; {n} rows are not data.",
                n,
            )
        else:
            text = ngettext(
                "Read {name}; {n} row is not data.", "Read {name}; {n} rows are not data.", n
            )
        return text.format(name=self.name, choices=unusual, n=f"{n:,}")

    @property
    def _unusual(self) -> Iterator[str]:
        used = self.used
        if len(self.sheets) > 1:
            yield _("sheet “{name}”").format(name=used.sheet)
        if self.tables and used.table:
            yield _("table {place} of {n}").format(place=used.table, n=len(self.tables))
        if used.encoding and used.encoding.lower() not in ("ascii", "utf-8", "utf-8-sig"):
            yield _("encoding {name}").format(name=used.encoding)
        if used.separator not in (None, ",", NO_SEPARATOR):
            yield _("{name} as separator").format(name=self._separator)
        if used.decimal == ",":
            yield _("decimal commas")
        if used.header_row == 0:
            yield _("no header")

    @property
    def _separator(self) -> str | None:
        return SEPARATORS.get(self.used.separator or "", self.used.separator)
