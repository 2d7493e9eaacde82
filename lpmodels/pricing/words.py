"""A table's conjunctions as bits, in the words of ``kernels.bits``."""

from collections.abc import Sequence

import numpy as np

from lpmodels.kernels.bits import as_words
from lpmodels.pricing.conjunction import NEVER, Conjunction, literals_of
from lpmodels.pricing.linear import LinearTerm
from lpmodels.pricing.table import BinaryTable

NO_LITERAL = -1  # fills up the row of a short conjunction, in a matrix of literals


def literal_matrix(conjunctions: Sequence[Sequence[int]], columns: int = 1) -> np.ndarray:
    """A row of literals for each conjunction, with at least so many columns."""
    columns = max([columns, *map(len, conjunctions)])
    filler = (NO_LITERAL,) * columns
    rows = [(*filler[len(literals) :], *literals) for literals in conjunctions]
    return np.array(rows, np.intp).reshape(-1, columns)


class CoverWords:
    """Remembers the bits of each literal that it has met."""

    def __init__(self, table: BinaryTable) -> None:
        self._table = table
        self.every_row = as_words(np.ones(table.rows, bool))
        self._of_literal = {NO_LITERAL: self.every_row}

    def of_literals(self, literals: np.ndarray) -> np.ndarray:
        """The cover of each row of a matrix of literals."""
        known = self._of_literal
        for literal in set(literals.ravel().tolist()).difference(known):
            known[literal] = as_words(self._table.holds(literal))
        words = np.tile(self.every_row, (len(literals), 1))
        for column in literals.T.tolist() if len(literals) else ():
            words &= np.array([known[literal] for literal in column])
        return words

    def of(self, conjunctions: Sequence[Conjunction]) -> np.ndarray:
        """A linear term has no literal, and its cover is left empty."""
        empty = [isinstance(c, LinearTerm) or c == NEVER for c in conjunctions]
        literals = [() if no else literals_of(c) for c, no in zip(conjunctions, empty, strict=True)]
        words = self.of_literals(literal_matrix(literals))
        words[np.array(empty, bool)] = 0
        return words
