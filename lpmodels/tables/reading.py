"""From a file to a DataFrame."""

from os import PathLike
from pathlib import Path

import pandas as pd


def read_table(path: str | PathLike[str]) -> pd.DataFrame:
    """Read a comma-separated UTF-8 file with a header row. An empty cell is missing."""
    try:
        return pd.read_csv(Path(path), index_col=False, low_memory=False)
    except ValueError as error:
        raise ValueError(
            f"Cannot read {path}: {str(error).strip()}. "
            "Save it as comma-separated UTF-8 text with a header row."
        ) from error
