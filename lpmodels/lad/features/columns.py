"""A conjunction as one test for each column of the raw table, on that column's bins.

A blank makes a literal and its negation both false. Where training had blanks, the weights allow
for that. Where it had none, the score of such a row would be an accident, and may be the best
there is. So a blank or a level that training never had passes each test by the share of training
rows that do, which gives it the expected score.
"""

from collections.abc import Sequence

import numpy as np

from lpmodels.lad.features.attributes import Attribute, Source
from lpmodels.lad.features.attributes.base import BinShares
from lpmodels.lad.features.binarizer import table_of_bins
from lpmodels.pricing.conjunction import Conjunction, literals_of
from lpmodels.pricing.table import BinaryTable


class Columns:
    """The columns that are tested, each with the bins of its source.

    Those decide every test of the column. Without ``shares`` no bin is unseen. Unless ``expected``,
    an unseen one passes no test, as a rule set needs.
    """

    def __init__(
        self,
        attributes: Sequence[Attribute],
        shares: BinShares | None = None,
        expected: bool = True,
    ) -> None:
        self._attributes, self._shares, self._expected = attributes, shares or {}, expected
        self.first: dict[str, int] = {}  # each column's first attribute, in the table's order
        self._of_codes: dict[str, int] = {}  # its attribute that tests special codes, if any
        for a, attribute in enumerate(attributes):
            self.first.setdefault(attribute.name, a)
            if attribute.tests_codes:
                self._of_codes[attribute.name] = a
        most = max((each.source.bin_count for each in attributes), default=0)
        bins = np.empty((len(attributes), most), int)
        for a, attribute in enumerate(attributes):
            bins[a] = attribute.bins_from(np.arange(most).clip(max=attribute.source.bin_count - 1))
        self.every_bin = table_of_bins(attributes, bins)  # row b has each column in bin b

    def source(self, column: str) -> Source:
        return self._attributes[self.first[column]].source

    def bins(self, table: BinaryTable, column: str) -> np.ndarray:
        """Each row's bin of the source. The table's first attribute takes a code as missing."""
        bins = table.bins[self.first[column]]
        if column not in self._of_codes:
            return bins
        source, code = self.source(column), table.bins[self._of_codes[column]]
        if not source.width:  # it has no attribute of its own in the table
            bins = np.where(code > len(source.codes), source.missing_bin, 0)
        return np.where(code < len(source.codes), source.missing_bin + 1 + code, bins)

    def shares_in(self, table: BinaryTable, weights: np.ndarray) -> dict[str, tuple[float, ...]]:
        """The share of these rows in each bin of each column."""
        shares = {}
        for name in self.first:
            sums = np.bincount(self.bins(table, name), weights, self.source(name).bin_count)
            shares[name] = tuple((sums / sums.sum()).tolist())
        return shares

    def unseen(self, column: str) -> list[int]:
        """The bins of a new level, a blank or a special code that held no training row."""
        shares = self._shares.get(column)
        if not shares:
            return []
        return [b for b in self.source(column).special_bins() if not shares[b]]

    def rows_with_unseen(self, table: BinaryTable) -> np.ndarray:
        """The positions of the rows that have such a cell."""
        found = np.zeros(table.rows, bool)
        for name in self.first:
            for b in self.unseen(name):
                found |= self.bins(table, name) == b
        return np.flatnonzero(found)

    def tests(self, conjunction: Conjunction) -> dict[str, np.ndarray]:
        """For each column of the conjunction, whether each of its bins passes."""
        passed: dict[str, np.ndarray] = {}
        for literal in literals_of(conjunction):
            name = self._attributes[self.every_bin.attribute[literal >> 1]].name
            holds = self.every_bin.holds(literal)[: self.source(name).bin_count]
            passed[name] = passed.get(name, True) & holds
        return passed

    def chances(self, conjunction: Conjunction) -> dict[str, np.ndarray]:
        """``tests`` as 1 and 0, with the share of training rows that pass in each unseen bin."""
        chances = {name: passed.astype(float) for name, passed in self.tests(conjunction).items()}
        for name, own in chances.items():
            if unseen := self.unseen(name):
                own[unseen] = own @ self._shares[name] if self._expected else 0.0
        return chances

    def cover(self, conjunction: Conjunction, table: BinaryTable) -> np.ndarray:
        """How far the conjunction holds on each row: the product of its columns' chances."""
        cover = np.ones(table.rows)
        for name, own in self.chances(conjunction).items():
            cover *= own[self.bins(table, name)]
        return cover
