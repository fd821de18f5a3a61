"""From a file of any kind, or pasted text, to the one of its tables that is wanted."""

import codecs
import gzip
import zipfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from model.core import limits
from model.core.notices import Refusal
from model.core.text.names import file_name, match_name
from model.core.text.phrases import listing
from model.core.translation import _
from model.data.receipt import ReadOptions, Receipt, Use
from model.data.remarks import Facts, Remark
from model.data.table import Table
from model.reading.choosing import Found, choose_table
from model.reading.containers import archives, parquet, records, statistical, workbook
from model.reading.encoding import find_encoding
from model.reading.errors import OTHER_ENCODING, reading
from model.reading.grid import ListGrid, TextGrid
from model.reading.tabulating import tabulate, with_kinds

NO_OPTIONS, ANY_USE = ReadOptions(), Use()


def read_table(
    path: Path, options: ReadOptions = NO_OPTIONS, purpose: Use = ANY_USE
) -> tuple[Table, Receipt]:
    shown = Path(_("Standard input")) if path == archives.STANDARD_INPUT else path
    with reading(shown):
        if stream := archives.stream(path):
            with archives.spooled(stream) as copy:
                return _read_file(copy, Receipt(_("standard input"), options, NO_OPTIONS), purpose)
        about = path.stat()
        stamp = f"{about.st_size}:{about.st_mtime_ns}:{about.st_ctime_ns}"
        receipt = Receipt(file_name(path), options, NO_OPTIONS, stamp=stamp)
        return _read_file(path, receipt, purpose)


def read_pasted(text: str, options: ReadOptions = NO_OPTIONS) -> tuple[Table, Receipt]:
    with reading(Path(_("The pasted text"))):
        grid = TextGrid.of_text(text.encode(errors="replace").decode(), options)
        return choose_table(grid, Receipt(_("pasted cells"), options, NO_OPTIONS), ANY_USE).read()


def _read_file(
    path: Path, receipt: Receipt, purpose: Use, packed: int = 0
) -> tuple[Table, Receipt]:
    limits.check_bytes(path.stat().st_size)
    with path.open("rb") as file:
        signature = file.read(16)
    if packed > 2:
        raise Refusal(_("it is packed too many times over"))
    if signature.startswith(archives.GZIP_SIGNATURE):
        with archives.unpacking(), archives.spooled(gzip.open(path)) as inner:  # type: ignore[arg-type]
            return _read_file(inner, receipt, purpose, packed + 1)
    if signature.startswith(archives.ZIP_SIGNATURE):
        with archives.unpacking(), zipfile.ZipFile(path) as archive:
            if workbook.PARTS.isdisjoint(archive.namelist()):
                return _read_archive(archive, receipt, purpose, packed)
    if signature.startswith((archives.ZIP_SIGNATURE, workbook.OLD_SIGNATURE)):
        return _read_workbook(path, receipt, purpose)
    if receipt.asked.table not in (None, 0, 1) and _is_typed(signature):
        message = _("it has no table {table}, only one")
        raise Refusal(message.format(table=receipt.asked.table))
    if signature.startswith(parquet.SIGNATURE):
        return with_kinds(parquet.read_parquet(path), receipt, purpose)
    if statistical.is_statistical(signature):
        table, remarks = statistical.read_statistical(path, signature, receipt.asked.kinds)
        return with_kinds(table, receipt.with_remarks(*remarks), purpose)
    return _read_text(path, receipt, purpose)


def _is_typed(signature: bytes) -> bool:
    return signature.startswith(parquet.SIGNATURE) or statistical.is_statistical(signature)


def _read_text(path: Path, receipt: Receipt, purpose: Use) -> tuple[Table, Receipt]:
    options = receipt.asked
    encoding = options.encoding or find_encoding(path)
    receipt = replace(receipt, used=replace(receipt.used, encoding=encoding))
    try:
        codecs.lookup(encoding)
        with path.open(encoding=encoding) as file:
            head = file.read(1000)
            if records.looks_like_json(head) and not options.separator:
                grid = ListGrid(records.read_records(head + file.read()))
                return tabulate(grid, receipt, purpose, header_row=1)
        return choose_table(TextGrid.of_file(path, encoding, options), receipt, purpose).read()
    except (UnicodeError, LookupError) as error:
        if isinstance(error, KeyError | IndexError):
            raise
        raise Refusal(
            _("it is not text in {encoding}; {advice}").format(
                encoding=encoding, advice=OTHER_ENCODING
            )
        ) from error


def _read_workbook(path: Path, receipt: Receipt, purpose: Use) -> tuple[Table, Receipt]:
    with workbook.open_workbook(path) as book:

        def look_at(name: str) -> Found:
            sheet = book.sheet(name)
            used = replace(receipt.used, sheet=name)
            own = replace(receipt, used=used, sheets=tuple(book.names))
            found = choose_table(sheet.grid, own, purpose)
            return replace(found, read=lambda: _with_hidden(*found.read(), sheet.hidden_rows))

        return _best(_asked_for(receipt, book.names) or book.visible or book.names, look_at).read()


def _read_archive(
    archive: zipfile.ZipFile, receipt: Receipt, purpose: Use, packed: int
) -> tuple[Table, Receipt]:
    """Its files are offered as a workbook's sheets are."""
    limits.check_archive(archive)
    names = archives.members(archive)

    def look_at(name: str) -> Found:
        own = receipt
        if len(names) > 1:
            own = replace(receipt, asked=replace(receipt.asked, sheet=None))
        with archives.spooled(archive.open(name)) as inner:
            table, read = _read_file(inner, own, purpose, packed + 1)
        if len(names) > 1:
            used = replace(read.used, sheet=name)
            read = replace(read, asked=receipt.asked, used=used, sheets=tuple(names))
        return Found.of(table, read, purpose)

    return _best((len(names) > 1 and _asked_for(receipt, names)) or names, look_at).read()


def _asked_for(receipt: Receipt, names: list[str]) -> list[str]:
    if (wanted := receipt.asked.sheet) is None:
        return []
    if (name := match_name(wanted, names)) is None:
        raise Refusal(
            _("it has no sheet “{wanted}”, only {names}").format(
                wanted=wanted, names=listing(names, 8)
            )
        )
    return [name]


def _best(names: Sequence[str], look_at: Callable[[str], Found]) -> Found:
    """The first sheet that holds a table with the wanted columns, or else comes nearest."""
    refusals = []

    def readable() -> Iterator[Found]:
        for name in names:
            try:
                yield look_at(name)
            except Refusal as refusal:
                refusals.append(refusal)

    best = None
    for found in readable():
        if not best or found.rank < best.rank:
            best = found
        if not any(best.rank):
            break
    if best is None:
        raise refusals[0] if refusals else Refusal(_("it is empty"))
    return best


def _with_hidden(table: Table, receipt: Receipt, rows: list[int]) -> tuple[Table, Receipt]:
    if not rows:
        return table, receipt
    facts = Facts(len(rows), numbers=tuple(f"{row + 1:,}" for row in rows[:4]))
    return table, receipt.with_remarks(Remark("warning", "hidden-rows", facts))
