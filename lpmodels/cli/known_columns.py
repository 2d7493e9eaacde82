"""A new table's columns, each read as what it was in training."""

from typing import Any

import numpy as np
import pandas as pd

from lpmodels.inputs.frames import input_names
from lpmodels.lad.attributes import Levels
from lpmodels.lad.estimator import RuleEstimator
from lpmodels.tables.cells import Cells
from lpmodels.tables.formats import cell_text


def known_columns(estimator: Any, cells: Cells) -> pd.DataFrame:
    """The model's input. A column that the fit left out need not be in the file."""
    names, rules = input_names(estimator), isinstance(estimator, RuleEstimator)
    if not hasattr(estimator, "feature_names_in_") and cells.frame.shape[1] == len(names):
        source = dict(zip(names, cells.frame, strict=True))
    else:
        source = {name: _heading(name, names, list(cells.frame)) for name in names}
    used = estimator._attributes if rules else _criteria_read(estimator)
    if absent := [each.name for each in used if source[each.name] not in cells.frame]:
        raise ValueError(
            f"DATA lacks columns that the model was fitted on: {', '.join(map(repr, absent))}. "
            f"It has {', '.join(map(repr, cells.frame))}."
        )
    read = _attribute if rules else _criterion
    columns = {each.name: read(each, cells, source[each.name]) for each in used}
    return pd.DataFrame({name: columns.get(name, np.nan) for name in names}, cells.frame.index)


def _heading(name: str, names: list[str], headings: list[str]) -> str:
    """The file's spelling of a column's name, which may differ in case if that leaves no doubt."""
    alike = [each for each in headings if each.casefold() == cell_text(name).casefold()]
    return alike[0] if len(alike) == 1 and alike[0] not in names else name


def _attribute(attribute: Any, cells: Cells, name: str) -> pd.Series:
    if isinstance(attribute, Levels):
        return cells.levels(name, attribute.levels)
    return cells.dates(name) if attribute.dates else cells.numbers(name)


def _criteria_read(estimator: Any) -> list[Any]:
    return [criterion for criterion in estimator._scaler._criteria if not criterion.unused]


def _criterion(criterion: Any, cells: Cells, name: str) -> pd.Series:
    if criterion.levels is not None:
        return cells.levels(name, criterion.levels)
    return cells.dates(name) if criterion.dates else cells.quantity(name)
