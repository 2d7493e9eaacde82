"""The papers' raw sets from OpenML, through scikit-learn's downloader and its cache."""

from contextlib import suppress

import pandas as pd
from sklearn.datasets import fetch_openml

from lpmodels.datasets.catalogue import RAW


def download(name: str) -> pd.DataFrame:
    """OpenML's copy of a raw set, refused unless it has the size that the papers' table has."""
    entry = RAW[name]
    cure = f"Put {name}.csv in a folder and name that folder in LPMODELS_DATA."
    try:
        bunch = fetch_openml(
            data_id=entry.openml_id,
            target_column=entry.openml_target,
            as_frame=True,
            parser="liac-arff",  # the pandas parser fails on categories that look like numbers
            n_retries=1,
        )
    except OSError as error:
        raise OSError(f"Cannot fetch {name!r} from OpenML ({error}). {cure}") from error
    frame = bunch.data.rename(columns=entry.renamed).assign(**{entry.target: bunch.target})
    if entry.complete_rows_only:
        frame = frame.dropna(ignore_index=True)
    if frame.shape != (entry.rows, entry.attributes + 1):
        raise ValueError(
            f"OpenML's data set {entry.openml_id} has {len(frame)} rows and {frame.shape[1] - 1} "
            f"attributes, but {name!r} has {entry.rows} and {entry.attributes}. {cure}"
        )
    frame = frame.apply(_as_in_a_file)
    frame.attrs["source"] = bunch.url
    return frame


def _as_in_a_file(column: pd.Series) -> pd.Series:
    """OpenML declares some number columns as categories, such as abalone's rings."""
    cells = column.astype(object).infer_objects()
    with suppress(ValueError):
        return pd.to_numeric(cells)
    return cells
