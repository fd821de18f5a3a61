"""DataFrames to tables, and back."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
import pyarrow as pa

from model.core import limits
from model.core.arrays import Array
from model.core.expressions.tree import Name
from model.core.notices import Refusal
from model.core.text.kinds import Kind
from model.core.text.names import distinct_names
from model.core.text.numbers import SECONDS_A_DAY
from model.core.translation import _
from model.data.table import Column, Table
from model.files.tables import texts
from model.fitting.model import Model
from model.reading.containers.parquet import column_of
from model.reading.spelling import MOST_WHOLE


def table_of(frame: pd.DataFrame) -> Table:
    """An index that has a name of its own comes first, as a column."""
    limits.check_cells(frame.size, _("The DataFrame"))
    named = [name for name in frame.index.names if name is not None and name not in frame.columns]
    given = [(name, frame.index.get_level_values(name).to_series()) for name in named]
    given += frame.items()
    if not given:
        raise Refusal(_("The DataFrame has no columns."))
    names = distinct_names(
        [" ".join(map(str, n)) if type(n) is tuple else str(n) for n, _c in given]
    )
    return Table(tuple(map(_column, names, (cells for _name, cells in given))), len(frame))


def _column(name: str, cells: pd.Series) -> Column:
    if isinstance(cells.dtype, pd.CategoricalDtype):  # a category, even if its levels are numbers
        levels = cells.cat.categories
        numeric = pd.api.types.is_float_dtype(levels)
        cells = cells.map(
            dict(zip(levels, map("{:.15g}".format if numeric else str, levels), strict=True))
        )
    elif pd.api.types.infer_dtype(cells) == "boolean":
        cells = cells.map({True: "True", False: "False"})
    elif isinstance(cells.dtype, pd.DatetimeTZDtype):  # a local clock jumps twice a year
        cells = cells.dt.tz_convert(None)
    elif isinstance(cells.dtype, pd.PeriodDtype):
        cells = cells.dt.to_timestamp()
    try:
        values = pa.array(cells, from_pandas=True)
    except (pa.ArrowException, OverflowError) as error:
        text = _("The column “{name}” mixes kinds of value; make them all numbers, or all text.")
        raise Refusal(text.format(name=name)) from error
    return column_of(
        name, pa.chunked_array(values if isinstance(values, pa.ChunkedArray) else [values])
    )


def frame_of(table: Table) -> pd.DataFrame:
    return pd.DataFrame({column.name: _series(table, column) for column in table.columns})


def _series(table: Table, column: Column) -> pd.Series:
    values = table.values(column.name)
    if column.kind == "number" and column.is_spelt and (np.abs(values) >= MOST_WHOLE).any():
        written = pd.Series(texts(table, column, np.arange(table.size)), dtype="str")
        if written[~np.isnan(values)].str.isdigit().all():  # identifiers, which floats would merge
            return written.where(~np.isnan(values))
    return series_of(values, column.kind)


def series_of(values: Array, kind: Kind) -> pd.Series:
    if kind in ("number", "text"):
        return pd.Series(values, dtype="str" if kind == "text" else float, copy=True)
    # Days are floats, so whatever is finer than a millisecond is only their rounding.
    milliseconds = (values * SECONDS_A_DAY * 1000).round()
    return pd.Series(milliseconds.astype("datetime64[ms]" if kind == "date" else "timedelta64[ms]"))


def predictions_frame(model: Model, columns: Mapping[str, Array]) -> pd.DataFrame:
    """In the response's own type, so that they can be compared with it."""
    frame, response = pd.DataFrame(columns), model.spec.response
    if not isinstance(response, Name):
        return frame
    kind = model.inputs[response.name].kind
    if not model.verdict:
        return pd.DataFrame({key: series_of(values, kind) for key, values in columns.items()})
    labels = frame[model.verdict]
    if kind == "number":
        frame[model.verdict] = labels.astype(float)
    elif labels.dropna().isin(["True", "False"]).all():
        frame[model.verdict] = labels.map({"True": True, "False": False}).astype("boolean")
    return frame
