"""A new table's columns, each read as what it was in training."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from lpmodels.choquet.features.criterion import in_use
from lpmodels.choquet.features.scaler import criteria_of
from lpmodels.cli.events import FollowUp
from lpmodels.core.estimator import Estimator, set_source, source_of
from lpmodels.inputs.frames import input_names
from lpmodels.inputs.quantities import DATES
from lpmodels.lad.base import RuleEstimator
from lpmodels.lad.features.binarizer import attributes_of
from lpmodels.tables.cells import Cells
from lpmodels.tables.formats import cell_text
from lpmodels.tables.options import Options


class _Column(NamedTuple):
    """A column that a model uses: a kind of quantity, or else categories with these levels."""

    name: str
    quantity: str | None
    levels: tuple[str, ...]


def remember_reading(estimator: Estimator, cells: Cells, followed: FollowUp | None) -> None:
    """Keep with the model what the training file showed, or its flags said, of how cells read."""
    source = replace(source_of(estimator), **cells.spelling())
    if followed:
        source = replace(source, target=followed.time, event=followed.event)
    set_source(estimator, source)


def as_in_training(estimator: Estimator, cells: Cells) -> Cells:
    """The cells with the training file's missing values, and its reading of doubtful cells."""
    source = source_of(estimator)
    options = replace(cells.options, missing=[*cells.options.missing, *source.missing])
    usual = Options(decimal=source.decimal, day_first=source.day_first)
    return replace(cells, options=options, usual=usual)


def known_columns(estimator: Estimator, cells: Cells, *targets: str | None) -> pd.DataFrame:
    """The model's input. A column that the fit left out need not be in the file."""
    names, used = input_names(estimator), _columns_used(estimator)
    headings = [heading for heading in cells.frame if heading not in targets]
    if not hasattr(estimator, "feature_names_in_") and len(headings) == len(names):
        source = dict(zip(names, headings, strict=True))
    else:
        source = {name: _heading(name, names, headings) for name in names}
    if absent := [each.name for each in used if source[each.name] not in cells.frame]:
        raise ValueError(
            f"DATA lacks columns that the model was fitted on: {', '.join(map(repr, absent))}. "
            f"It has {', '.join(map(repr, cells.frame))}."
        )
    columns = {each.name: _read(each, cells, source[each.name]) for each in used}
    return pd.DataFrame({name: columns.get(name, np.nan) for name in names}, cells.frame.index)


def _heading(name: str, names: list[str], headings: list[str]) -> str:
    """The file's spelling of a column's name, which may differ in case if that leaves no doubt."""
    alike = [each for each in headings if each.casefold() == cell_text(name).casefold()]
    return alike[0] if len(alike) == 1 and alike[0] not in names else name


def _columns_used(estimator: Estimator) -> list[_Column]:
    if isinstance(estimator, RuleEstimator):
        sources = attributes_of(estimator.binarizer_)
        return [_Column(each.name, each.quantity, each.categories) for each in sources]
    columns = []
    for criterion in in_use(criteria_of(estimator.scaler_)):
        if criterion.levels is None:
            columns.append(_Column(criterion.name, criterion.kind, ()))
        else:
            columns.append(_Column(criterion.name, None, criterion.levels))
    return columns


def _read(column: _Column, cells: Cells, name: str) -> pd.Series:
    if column.quantity is None:
        return cells.levels(name, column.levels)
    if column.quantity == "number":
        return cells.quantity(name)
    if column.quantity in DATES:
        return cells.dates(name, assume_utc=column.quantity == "date")
    return cells.frame[name] if cells.typed else cells.text(name)  # the estimator reads the rest
