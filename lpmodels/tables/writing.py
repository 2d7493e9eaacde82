"""CSV that a spreadsheet opens without running any of it."""

import csv
import re
from typing import Any

import pandas as pd

from lpmodels.inputs.spellings import NUMBER

_FORMULA = re.compile(r"\s*[-+=@].", re.DOTALL)  # a lone + or - is text already
_SPLITS = re.compile("[;\t\r]")  # where some spreadsheets begin a new cell


def csv_text(frame: pd.DataFrame) -> str:
    """The frame without its index. Text that would be a formula gets a leading apostrophe."""
    safe = frame.astype(object).map(_inert).rename(columns=_inert)
    cells = [*safe.columns, *safe.to_numpy().flat]
    risky = any(isinstance(cell, str) and _SPLITS.search(cell) for cell in cells)
    quoting = csv.QUOTE_NONNUMERIC if risky else csv.QUOTE_MINIMAL
    return safe.to_csv(index=False, lineterminator="\n", quoting=quoting)


def _inert(cell: Any) -> Any:
    formula = isinstance(cell, str) and _FORMULA.match(cell) and not NUMBER.fullmatch(cell)
    return f"'{cell}" if formula else cell
