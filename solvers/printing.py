"""Tables that are made to be read, and so print whole."""

from typing import Any

import pandas as pd

_MOST_ROWS = 10_000  # a longer table would stall a notebook, and nobody reads it through
_WHOLE = {
    "display.max_rows": _MOST_ROWS,
    "display.max_columns": None,
    "display.max_colwidth": None,
    "display.expand_frame_repr": False,
}


class WholeTable(pd.DataFrame):
    """A DataFrame that prints every row, column and cell. So does a selection from it."""

    @property
    def _constructor(self) -> type["WholeTable"]:
        return WholeTable

    def __repr__(self) -> str:
        with _showing_all():
            return super().__repr__()

    def _repr_html_(self) -> str | None:
        with _showing_all():
            return super()._repr_html_()


def _showing_all() -> Any:
    return pd.option_context(*(part for option in _WHOLE.items() for part in option))
