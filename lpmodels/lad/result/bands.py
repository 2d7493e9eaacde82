"""The rules that test one column alone, as bands of that column that do not overlap."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from lpmodels.lad.features.attributes import Condition, Cuts, Levels, among
from lpmodels.lad.features.columns import Columns
from lpmodels.lad.features.conditions import phrase
from lpmodels.lad.result.rules import RuleSet


class Band(NamedTuple):
    """Some bins of a column, on which the rules that test it alone add up to ``weight``."""

    column: str
    condition: str
    bins: np.ndarray
    weight: float


def bands_of(columns: Columns, rules: RuleSet) -> list[Band]:
    """Any cell of a column that has rules of its own falls in exactly one of its bands."""
    alone: dict[str, list[tuple[np.ndarray, np.ndarray]]] = {}
    for rule in rules.rules:
        if len(chances := columns.chances(rule.conjunction)) == 1:
            [(name, own)] = chances.items()
            alone.setdefault(name, []).append((own, rules.amounts(rule, own)))
    bands = []
    for name in sorted(alone, key=columns.first.__getitem__):
        holds, amounts = map(np.array, zip(*alone[name], strict=True))
        for bins, condition in _parts(columns.source(name), holds.T):
            bands.append(Band(name, condition, bins, float(amounts[:, bins[0]].sum())))
    return bands


def _parts(source: Cuts | Levels, holds: np.ndarray) -> Iterator[tuple[np.ndarray, str]]:
    """The bins on which the same rules hold, and those in words. ``holds`` has a row for each."""
    known, missing = holds[:-1], f"{source.name} is missing"
    if isinstance(source, Levels) and not source.ordered:
        group = np.unique(known, axis=0, return_inverse=True)[1].ravel()
        for g in dict.fromkeys(group.tolist()):
            conditions = [] if (group == g).all() else [among(source.levels, group == g)]
            yield np.flatnonzero(group == g), _worded(source, conditions)
    else:
        changes = np.flatnonzero((known[1:] != known[:-1]).any(axis=1)) + 1
        for bins in np.split(np.arange(len(known)), changes):
            tests = [(int(bins[0]) - 1, False), (int(bins[-1]), True)]
            conditions = source.conditions([x for x in tests if 0 <= x[0] < source.width])
            yield bins, _worded(source, conditions)
        missing += " or a new level" * isinstance(source, Levels)
    yield np.array([len(known)]), missing


def _worded(source: Cuts | Levels, conditions: list[Condition]) -> str:
    if not conditions and isinstance(source, Levels) and source.ordered:
        conditions = [Condition("in", source.categories)]
    return phrase(source, conditions or [Condition("is not missing", None)])
