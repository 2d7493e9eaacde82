"""Tables and columns of any library, as pandas with its ordinary types."""

from decimal import Decimal
from numbers import Real
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np
import pandas as pd
import pyarrow as pa


def as_pandas(data: Any) -> Any:
    """A table as a DataFrame and a column as a Series, with their names and declared orders.

    A lazy table is collected. Anything else, such as an array or a list, is returned as it is.
    """
    if isinstance(data, np.ndarray | list | tuple | None):
        return data
    if isinstance(data, pd.DataFrame):
        return _without_arrow_columns(data)
    if isinstance(data, pd.Series):
        return _without_arrow(data)
    if isinstance(data, pa.Array | pa.ChunkedArray):
        return _arrow_column(data)
    if isinstance(data, pa.RecordBatchReader):
        data = data.read_all()
    if isinstance(data, pa.Table | pa.RecordBatch):
        return _without_arrow_columns(data.to_pandas(date_as_object=False))
    found = nw.from_native(data, pass_through=True, allow_series=True)
    if isinstance(found, nw.LazyFrame):
        found = found.collect()
    if isinstance(found, nw.DataFrame):
        return pd.DataFrame({name: _narwhals_column(found[name]) for name in found.columns})
    return _narwhals_column(found) if isinstance(found, nw.Series) else data


def holds_number_objects(values: pd.Series | np.ndarray) -> bool:
    """Whether these are numbers kept as Python objects, such as Decimals, or ints beside None."""
    if values.dtype != np.dtype(object):
        return False
    kinds = set(map(type, values[~pd.isna(values)]))
    return bool(kinds) and all(issubclass(k, Real | Decimal) and k is not bool for k in kinds)


def _narwhals_column(column: nw.Series[Any]) -> pd.Series:
    dtype = column.dtype
    if isinstance(dtype, nw.Enum):
        declared = pd.CategoricalDtype(dtype.categories, ordered=True)
        plain = _arrow_column(column.cast(nw.String).to_arrow()).astype(declared)
    elif dtype in (nw.Object, nw.Int128, nw.UInt128):  # Arrow has no such types
        plain = pd.Series(column.to_list())
    else:
        plain = _arrow_column(column.to_arrow())
    return plain.rename(column.name or None)


def _arrow_column(column: pa.Array | pa.ChunkedArray) -> pd.Series:
    return column.to_pandas(date_as_object=False).rename(None)


def _without_arrow(column: pd.Series) -> pd.Series:
    if not isinstance(column.dtype, pd.ArrowDtype):
        return column
    return _arrow_column(pa.array(column.array)).set_axis(column.index).rename(column.name)


def _without_arrow_columns(frame: pd.DataFrame) -> pd.DataFrame:
    backed = [
        j for j, dtype in enumerate(frame.dtypes.tolist()) if isinstance(dtype, pd.ArrowDtype)
    ]
    frame = frame.copy(deep=False) if backed else frame
    for j in backed:
        frame.isetitem(j, _without_arrow(frame.iloc[:, j]).array)
    return frame
