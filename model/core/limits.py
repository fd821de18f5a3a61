"""Sizes past which input is refused, before the memory is taken."""

import math
from typing import TYPE_CHECKING

from model.core.notices import Refusal
from model.core.translation import _

if TYPE_CHECKING:
    from zipfile import ZipFile

FILE_BYTES = 2 * 2**30
CELLS = 200_000_000
COLUMNS = 100_000
TERMS = 2_000
POWER = 15
SPLINE_TERMS = 40
FORMULA_PARTS = 5_000  # names, numbers and signs
FORMULA_DEPTH = 40


def check_bytes(size: int) -> None:
    _check_size(size, _("it takes {size} GiB, and the limit is 2 GiB."))


def check_unpacked(size: int) -> None:
    _check_size(size, _("unpacked, it takes {size} GiB, and the limit is 2 GiB."))


def check_archive(archive: "ZipFile") -> None:
    check_unpacked(_unpacked(archive))


def check_project(archive: "ZipFile") -> None:
    _check_size(_unpacked(archive), _("The project takes {size} GiB, and the limit is 2 GiB."))


def check_columns(columns: int) -> None:
    if columns > COLUMNS:
        text = _("it has more than {n} columns, which is the limit.")
        raise Refusal(text.format(n=f"{COLUMNS:,}"))


def check_cells(cells: int, what: str) -> None:
    """`what` names the thing that would be made."""
    _check_count(cells, _("{name} has more than {n} million cells, which is the limit."), what)


def check_file_cells(cells: int) -> None:
    _check_count(cells, _("it has more than {n} million cells, which is the limit."))


def check_sheet_cells(cells: int, name: str = "") -> None:
    named = _("its sheet “{name}” has more than {n} million cells, which is the limit.")
    unnamed = _("its sheet has more than {n} million cells, which is the limit.")
    _check_count(cells, named if name else unnamed, name)


def _check_count(cells: int, refusal: str, name: str = "") -> None:
    if cells > CELLS:
        raise Refusal(refusal.format(name=name, n=CELLS // 10**6))


def _check_size(size: int, refusal: str) -> None:
    if size > FILE_BYTES:
        raise Refusal(refusal.format(size=math.ceil(size / 2**30 * 100) / 100))


def _unpacked(archive: "ZipFile") -> int:
    return sum(member.file_size for member in archive.infolist())
