"""A new table's columns, each read as what it was in training."""

from typing import Any

import numpy as np
import pandas as pd

from lpmodels.inputs.frames import input_names
from lpmodels.lad.attributes import Levels
from lpmodels.lad.estimator import RuleEstimator
from lpmodels.tables.cells import Cells


def known_columns(estimator: Any, cells: Cells) -> pd.DataFrame:
    """The model's input. A column that the fit left out need not be in the file."""
    names, rules = input_names(estimator), isinstance(estimator, RuleEstimator)
    if not hasattr(estimator, "feature_names_in_") and cells.frame.shape[1] == len(names):
        source = dict(zip(names, cells.frame, strict=True))
    else:
        source = {name: name if name in cells.frame else name.strip() for name in names}
    used = estimator._attributes if rules else estimator._scaler._criteria
    if absent := [each.name for each in used if source[each.name] not in cells.frame]:
        raise ValueError(
            f"DATA lacks columns that the model was fitted on: {', '.join(map(repr, absent))}. "
            f"It has {', '.join(map(repr, cells.frame))}."
        )
    read = _attribute if rules else _criterion
    columns = {each.name: read(each, cells, source[each.name]) for each in used}
    return pd.DataFrame({name: columns.get(name, np.nan) for name in names}, cells.frame.index)


def _attribute(attribute: Any, cells: Cells, name: str) -> pd.Series:
    if isinstance(attribute, Levels):
        return cells.levels(name, attribute.levels)
    return cells.dates(name) if attribute.dates else cells.numbers(name)


def _criterion(criterion: Any, cells: Cells, name: str) -> pd.Series:
    if criterion.levels is None:
        return cells.quantity(name)
    return cells.levels(name, criterion.levels)
