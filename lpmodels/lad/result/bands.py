"""Rules by the columns that they test, and each column's rules as bands that do not overlap."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from lpmodels.lad.features.attributes import Attribute, Condition, Cuts, Levels, among
from lpmodels.lad.features.binarizer import table_of_bins
from lpmodels.lad.features.conditions import phrase
from lpmodels.lad.result.rules import Rule
from lpmodels.pricing.conjunction import literals_of
from lpmodels.pricing.table import BinaryTable


class Band(NamedTuple):
    """Some bins of a column, on which the rules that test it alone add up to ``weight``."""

    column: str
    condition: str
    bins: np.ndarray
    weight: float


class Columns:
    """The columns of the raw table, each with the bins of its first attribute.

    Those decide every test of the column. The last of them is a missing cell's.
    """

    def __init__(self, attributes: Sequence[Attribute]) -> None:
        self._attributes = attributes
        self.first = {each.name: a for a, each in reversed(list(enumerate(attributes)))}
        own = [self.source(each.name) for each in attributes]
        most = max((source.width + 2 for source in own), default=0)
        bins = np.empty((len(attributes), most), int)
        for a, (each, source) in enumerate(zip(attributes, own, strict=True)):
            every = np.arange(most).clip(max=source.width + 1)
            bins[a] = every if isinstance(each, Cuts | Levels) else each.bins_from(every)
        self._table = table_of_bins(attributes, bins)  # row b has each column in its bin b

    def source(self, column: str) -> Cuts | Levels:
        return self._attributes[self.first[column]].source

    def bins(self, table: BinaryTable, column: str) -> np.ndarray:
        return table.bins[self.first[column]]

    def tests(self, rule: Rule) -> dict[str, np.ndarray]:
        """For each column of the rule, whether each of its bins passes."""
        passed: dict[str, np.ndarray] = {}
        for literal in literals_of(rule.conjunction):
            name = self._attributes[self._table.attribute[literal >> 1]].name
            holds = self._table.holds(literal)[: self.source(name).width + 2]
            passed[name] = passed.get(name, True) & holds
        return passed

    def bands(self, rules: Sequence[Rule]) -> list[Band]:
        """Any cell of a column that has rules of its own falls in exactly one of its bands."""
        alone: dict[str, list[tuple[np.ndarray, float]]] = {}
        for rule in rules:
            if len(tests := self.tests(rule)) == 1:
                [(name, passed)] = tests.items()
                alone.setdefault(name, []).append((passed, rule.weight))
        bands = []
        for name in sorted(alone, key=self.first.__getitem__):
            holds, weights = map(np.array, zip(*alone[name], strict=True))
            for bins, condition in _parts(self.source(name), holds.T):
                bands.append(Band(name, condition, bins, float(weights @ holds[:, bins[0]])))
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
