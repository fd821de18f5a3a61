"""The choices that reading a file takes, and the record of how they were made."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from model.core.notices import Notice
from model.core.text.kinds import Kind

# Separators that are not one character.
SPACES, WIDE_SPACES, NO_SEPARATOR = "spaces", "wide-spaces", "none"
SEPARATORS = {
    ",": "comma",
    ";": "semicolon",
    "\t": "tab",
    "|": "bar",
    SPACES: "spaces",
    WIDE_SPACES: "two or more spaces",
    NO_SEPARATOR: "none",
}
DateOrder = Literal["dmy", "mdy", "ymd"]
DATE_ORDERS: dict[DateOrder, str] = {"dmy": "day first", "mdy": "month first", "ymd": "year first"}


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
    reason: str
    text: str

    @property
    def sentence(self) -> str:
        return f"Row {self.line:,} of the file {self.reason}" + (
            f": {self.text}" if self.text else "."
        )


@dataclass(frozen=True)
class Receipt:
    name: str
    asked: ReadOptions
    used: ReadOptions
    notices: tuple[Notice, ...] = ()
    left_out: tuple[LeftOut, ...] = ()
    sheets: tuple[str, ...] = ()
    columns: tuple[str, ...] = ()  # as they were named when read
    tables: tuple[str, ...] = ()  # a title for each, if the file or the sheet holds several
    conventions: Conventions = field(default_factory=Conventions)
    stamp: str = ""  # differs once the file has been written to

    @property
    def table_choices(self) -> dict[int, str]:
        titled = {
            n: f"Table {n}" + (title and f": {title}") for n, title in enumerate(self.tables, 1)
        }
        return titled | {0: "All as one table"} if titled else {}

    @property
    def which_table(self) -> str:
        if not self.tables:
            return ""
        return f"{self.used.table} of {len(self.tables)}" if self.used.table else "all as one"

    @property
    def assumptions(self) -> list[tuple[str, str]]:
        """Each choice that applied, in words."""
        used, asked = self.used, self.asked
        everywhere = used.missing or asked.missing
        in_columns = (f"{c:.15g} in {n}" for n, codes in used.missing_in.items() for c in codes)
        choices = {
            "Sheet": used.sheet,
            "Table": self.which_table,
            "Encoding": used.encoding,
            "Separator": used.separator and SEPARATORS.get(used.separator, used.separator),
            "Quotes": {True: "enclose cells", False: "are part of the text"}.get(used.quoting),  # type: ignore[arg-type]
            "Decimal mark": {".": "point", ",": "comma"}.get(used.decimal or ""),
            "Header": {None: None, 0: "none"}.get(used.header_row, f"row {used.header_row}"),
            "Dates": used.date_order and DATE_ORDERS[used.date_order],
            "Clock times": asked.clock,
            "Missing": ", ".join([*(f"{code:.15g}" for code in everywhere), *in_columns]),
            "Totals": "kept" * asked.keep_totals,
            "Doubtful rows": "kept" * asked.keep_rows,
            "Types": ", ".join(f"{name} as {kind}" for name, kind in asked.kinds.items()),
        }
        return [(name, choice) for name, choice in choices.items() if choice]

    @property
    def lines(self) -> list[str]:
        """The whole receipt: each assumption, each doubt, and each row left out."""
        assumed = "; ".join(f"{name.lower()}: {choice}" for name, choice in self.assumptions)
        left_out = (row.sentence for row in self.left_out)
        return [
            f"{self.name}. {assumed[:1].upper()}{assumed[1:]}".strip(),
            *(n.text for n in self.notices),
            *left_out,
        ]

    @property
    def summary(self) -> str:
        """One line that mentions only what was out of the ordinary."""
        used, parts = self.used, []
        if len(self.sheets) > 1:
            parts.append(f"sheet “{used.sheet}”")
        if self.tables and used.table:
            parts.append(f"table {self.which_table}")
        if used.encoding and used.encoding.lower() not in ("ascii", "utf-8", "utf-8-sig"):
            parts.append(f"encoding {used.encoding}")
        if used.separator not in (None, ",", NO_SEPARATOR):
            parts.append(f"{SEPARATORS.get(used.separator or '', used.separator)} as separator")
        if used.decimal == ",":
            parts.append("decimal commas")
        if used.header_row == 0:
            parts.append("no header")
        text = f"Read {self.name}" + (f" with {', '.join(parts)}" if parts else "")
        if self.left_out:
            one = len(self.left_out) == 1
            text += f"; {len(self.left_out):,} {'row is' if one else 'rows are'} not data"
        return text + "."
