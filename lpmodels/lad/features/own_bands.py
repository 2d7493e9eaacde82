"""The parameters ``special`` and ``level_groups``: bands that the user sets, and no fit changes."""

import warnings
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from lpmodels.common.exceptions import ModelWarning
from lpmodels.common.limits import CUTS
from lpmodels.inputs.frames import check_category_count, level_text, levels_in, named_column
from lpmodels.inputs.quantities import measured_cuts
from lpmodels.inputs.spellings import Categories
from lpmodels.lad.features.attributes import Cuts, Levels, Source
from lpmodels.lad.features.cuts import cut_kind

Groups = tuple[tuple[str, ...], ...]


def given_codes(
    special: Any, frame: pd.DataFrame, categories: Collection[str]
) -> dict[str, Source]:
    """For each column that ``special`` names, a source without tests that finds its codes.

    The columns in ``categories`` are read as such, whatever they hold.
    """
    found: dict[str, Source] = {}
    for name, codes in _lists_by_column(special, frame, "special", "[-999, -998]").items():
        CUTS.check(len(codes), f"special[{name!r}] has", "Give fewer codes.")
        column = frame[name]
        kind = None if name in categories else cut_kind(column)
        if kind is None:
            spelled = _as_spelled(codes, column, f"special[{name!r}]")
            found[name] = Levels(name, (), codes=tuple(sorted(set(spelled))))
        else:
            found[name] = Cuts(name, (), kind, codes=measured_cuts(name, codes, kind, "special"))
    return found


def without_codes(frame: pd.DataFrame, finders: Mapping[str, Source]) -> pd.DataFrame:
    """The table with a blank for each special code. Cuts and levels are learned from this one."""
    ordinary = frame.copy(deep=False)
    for name in frame.columns.intersection(list(finders)):
        finder, column = finders[name], frame[name]
        column = column.mask(finder.bins(column) > finder.missing_bin)
        if isinstance(column.dtype, pd.CategoricalDtype):
            coded = [x for x in column.cat.categories if level_text(x) in finder.codes]
            column = column.cat.remove_categories(coded)
        ordinary[name] = column
    return ordinary


def given_groups(level_groups: Any, frame: pd.DataFrame) -> dict[str, Groups]:
    """The parameter ``level_groups`` by column name, with each level as the table spells it."""
    example, found = "[['clerk', 'sales'], ['driver']]", {}
    for name, groups in _lists_by_column(level_groups, frame, "level_groups", example).items():
        what = f"level_groups[{name!r}]"
        if not all(_is_list(group) and len(group) for group in groups):
            raise ValueError(f"{what} must be a list of lists of levels, such as {example}.")
        found[name] = tuple(tuple(_as_spelled(group, frame[name], what)) for group in groups)
        listed = pd.Index([level for group in found[name] for level in group])
        check_category_count(name, len(listed))
        if listed.has_duplicates:
            raise ValueError(f"{what} lists {listed[listed.duplicated()][0]!r} twice.")
    return found


def with_groups(levels: Levels, groups: Groups, column: pd.Series) -> Levels:
    """``levels`` with each group as one level. A group that training lacks counts as new."""
    present = set(levels_in(column))
    _check_presence(levels, groups, present)
    groups = tuple(group for group in groups if present & set(group))
    if levels.in_order:
        return _joined_neighbours(levels, groups)
    grouped = {level for group in groups for level in group}
    alone = [level for level in levels.levels if level not in grouped]
    firsts = [group[0] for group in groups]
    several = tuple(group for group in groups if len(group) > 1)
    return replace(levels, levels=tuple(sorted([*alone, *firsts])), groups=several)


def _check_presence(levels: Levels, groups: Groups, present: set[str]) -> None:
    """A misspelled level would leave the real one out of its group. A fold may lack a rare one."""
    listed = [level for group in groups for level in group]
    absent = [level for level in listed if level not in present and level not in levels.declared]
    if not absent:
        return
    message = f"level_groups[{levels.name!r}] lists {absent[:5]}, which the column does not hold."
    if absent == listed or levels.in_order:
        raise ValueError(f"{message} It has levels such as {sorted(present)[:5]}.")
    warnings.warn(f"{message} Check the spelling.", ModelWarning, stacklevel=2)


def _joined_neighbours(levels: Levels, groups: Groups) -> Levels:
    """In an order, a group is a run of levels with no test inside it."""
    order, tested = levels.categories, set(levels.levels)
    for group in groups:
        places = sorted(map(order.index, group))
        if np.diff(places).max(initial=1) > 1:
            raise ValueError(
                f"Column {levels.name!r} is ordered, so a group in level_groups must hold "
                f"neighbours, and {list(group)} does not. Name a level that lies outside the order "
                "in special."
            )
        tested = tested - set(group) | {order[places[-1]]}
    kept = tuple(level for level in order if level in tested)
    return replace(levels, levels=kept, declared=order if len(kept) < len(order) else ())


def _lists_by_column(
    given: Any, frame: pd.DataFrame, parameter: str, example: str
) -> dict[str, list[Any]]:
    if not isinstance(given, Mapping | None):
        raise ValueError(f"{parameter} must be a dict like {{'column': {example}}}, not {given!r}.")
    found: dict[str, list[Any]] = {}
    for column, own in (given or {}).items():
        name = named_column(column, frame.columns, parameter)
        if name in found:
            raise ValueError(f"{parameter} names the column {name!r} twice. Give it one list.")
        if not _is_list(own):
            raise ValueError(f"{parameter}[{column!r}] must be a list, such as {example}.")
        found[name] = list(own)
    return {name: own for name, own in found.items() if own}


def _is_list(value: Any) -> bool:
    return isinstance(value, Collection) and not isinstance(value, str | bytes | Mapping)


def _as_spelled(levels: Sequence[Any], column: pd.Series, what: str) -> list[str]:
    """Each level in the case that the column has, as a cell of a later table is matched."""
    for level in levels:
        if _is_list(level) or pd.isna(level):
            raise ValueError(f"{what} must hold levels, not {level!r}. A blank has its own band.")
    known = Categories(levels_in(column))
    texts = [level_text(level) for level in levels]
    return [known.level(text) or text for text in texts]
