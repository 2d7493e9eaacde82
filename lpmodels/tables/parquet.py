"""Parquet, as a typed frame."""

from decimal import Decimal
from pathlib import Path

import pandas as pd
from pyarrow.parquet import ParquetFile

from lpmodels.common import limits
from lpmodels.tables.formats import check_cells, parsing
from lpmodels.tables.layout import check_distinct


def parquet_frame(path: Path) -> pd.DataFrame:
    with path.open("rb") as file:
        with parsing("Parquet file"):
            stored = ParquetFile(file, page_checksum_verification=True)
            groups = list(map(stored.metadata.row_group, range(stored.num_row_groups)))
        check_cells(sum(group.num_rows * group.num_columns for group in groups))
        size = sum(group.total_byte_size for group in groups)
        limits.FILE.check(size, "Unpacked, it has", "Give fewer rows or columns.")
        with parsing("Parquet file"):
            table = stored.read()
            table.validate(full=True)
            frame = table.to_pandas()
    frame = frame.reset_index(drop=not any(frame.index.names), allow_duplicates=True)
    frame = frame.rename(columns=str)
    check_distinct(frame.columns)
    for name in frame.columns[frame.dtypes == "object"]:
        kind = pd.api.types.infer_dtype(frame[name])
        if kind == "decimal":
            frame[name] = frame[name].map(Decimal.__float__, na_action="ignore").astype(float)
        elif kind == "date":
            frame[name] = frame[name].astype("datetime64[us]")
    return frame.set_axis(range(1, len(frame) + 1))
