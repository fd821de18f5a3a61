"""SPSS and Stata files."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from model.core import limits
from model.core.notices import Refusal
from model.core.text.kinds import Kind
from model.core.text.names import distinct_names, match_name
from model.core.translation import _
from model.data.remarks import Facts, Remark
from model.data.table import Table
from model.reading.containers.parquet import column_of

SPSS_SIGNATURES = (b"$FL2", b"$FL3")
STATA_SIGNATURE = b"<stata_dta>"
OLD_STATA_RELEASES = range(104, 116)


def is_statistical(signature: bytes) -> bool:
    return signature.startswith(SPSS_SIGNATURES) or _is_stata(signature)


def _is_stata(signature: bytes) -> bool:
    is_old = signature[1:3] in (b"\1\1", b"\2\1") and signature[0] in OLD_STATA_RELEASES
    return is_old or signature.startswith(STATA_SIGNATURE)


def read_statistical(
    path: Path, signature: bytes, kinds: Mapping[str, Kind]
) -> tuple[Table, list[Remark]]:
    """A column whose every value has a label is a category, unless `kinds` asks for numbers."""
    import pyreadstat

    read = pyreadstat.read_dta if _is_stata(signature) else pyreadstat.read_sav
    try:
        about = read(path, metadataonly=True, output_format="dict")[1]
        limits.check_file_cells((about.number_rows or 0) * about.number_columns)
        cells, about = read(path, output_format="dict")
    except (
        pyreadstat.ReadstatError,
        pyreadstat.PyreadstatError,
        ValueError,
        OverflowError,
    ) as error:
        message = _("it is a cut-off or damaged SPSS or Stata file ({error})")
        raise Refusal(message.format(error=error)) from error
    columns, remarks, names = [], [], distinct_names(cells)
    as_numbers = {match_name(name, names) for name, kind in kinds.items() if kind == "number"}
    for name, given in zip(names, cells, strict=True):
        values = pa.array(cells[given], from_pandas=True)
        labels = about.variable_value_labels.get(given, {})
        codes = values.drop_null().unique().to_pylist() if labels else []
        if codes and all(code in labels for code in codes) and name not in as_numbers:
            places = pc.index_in(values, pa.array(codes, values.type))
            values = pa.array([labels[code] for code in codes]).take(places)
            facts, changes = Facts(names=(name,)), {"kinds": {**kinds, name: "number"}}
            remarks.append(Remark("info", "labelled", facts, changes=changes, columns=(name,)))
        described = about.column_names_to_labels.get(given)
        column = column_of(name, pa.chunked_array([values]))
        columns.append(replace(column, aliases=(described,) if described else ()))
    if not columns or not len(columns[0].cells.base):
        raise Refusal(_("it has no rows of data"))
    return Table(tuple(columns), len(columns[0].cells.base)), remarks
