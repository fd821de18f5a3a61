"""Sizes past which input is refused, before the memory is taken."""

import math
from typing import TYPE_CHECKING

from model.core.notices import Refusal

if TYPE_CHECKING:
    from zipfile import ZipFile

FILE_BYTES = 2 * 2**30
CELLS = 200_000_000
COLUMNS = 100_000
TERMS = 2_000
POWER = 15
FORMULA_PARTS = 5_000  # names, numbers and signs
FORMULA_DEPTH = 40


def check_bytes(size: int, what: str) -> None:
    if size > FILE_BYTES:
        raise Refusal(
            f"{what} takes {math.ceil(size / 2**30 * 100) / 100} GiB, and the limit is 2 GiB."
        )


def check_archive(archive: "ZipFile", what: str) -> None:
    check_bytes(sum(member.file_size for member in archive.infolist()), what)


def check_columns(columns: int) -> None:
    if columns > COLUMNS:
        raise Refusal(f"it has more than {COLUMNS:,} columns, which is the limit.")


def check_cells(cells: int, what: str) -> None:
    if cells > CELLS:
        raise Refusal(f"{what} has more than {CELLS // 10**6} million cells, which is the limit.")
