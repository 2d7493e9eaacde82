"""Classes and categories typed in flags, as the values that the table holds."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from lpmodels.cli.flags import listed
from lpmodels.tables.formats import cell_text
from lpmodels.tables.levels import matching_levels


def with_labels(parameters: dict[str, Any], X: pd.DataFrame, y: pd.Series) -> dict[str, Any]:
    """The parameters with each label as in its column, so that ``true`` is True and 1 is 1.0."""
    found = dict(parameters)
    if found.get("positive_class") is not None:
        [found["positive_class"]] = _as_in(y, [found["positive_class"]])
    if found.get("class_order") is not None:
        found["class_order"] = _as_in(
            y, listed(found["class_order"], set(map(cell_text, y.unique())))
        )
    if found.get("exclude") is not None:
        found["exclude"] = listed(found["exclude"], X.columns)
    if isinstance(weights := found.get("class_weight"), Mapping):
        found["class_weight"] = dict(zip(_as_in(y, list(weights)), weights.values(), strict=True))
    if isinstance(directions := found.get("directions"), Mapping):
        found["directions"] = {
            name: _as_in(X[name], order) if name in X and isinstance(order, list) else order
            for name, order in directions.items()
        }
    return found


def _as_in(column: pd.Series, typed: list[Any]) -> list[Any]:
    texts = [cell_text(label) for label in typed]
    return matching_levels(texts, column.dropna().drop_duplicates().tolist(), ".")
