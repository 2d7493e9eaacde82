"""The rules that test one column alone, as bands of that column that do not overlap."""

from typing import NamedTuple

import numpy as np

from lpmodels.lad.features.columns import Columns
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
        for bins, condition in columns.source(name).bands(holds.T):
            bands.append(Band(name, condition, bins, float(amounts[:, bins[0]].sum())))
    return bands
