"""The conjunctions that a search has found, as arrays."""

from typing import NamedTuple, Self

import numpy as np

from lpmodels.pricing.conjunction import NO_LITERAL, literal_matrix
from lpmodels.pricing.table import BinaryTable

_PARTS = 4  # of an attribute's thresholds; those within one part count as near


class Finds(NamedTuple):
    """``literals`` has a row for each find, which begins with as many NO_LITERAL as it is short."""

    values: np.ndarray
    lowers: np.ndarray  # 1 if it lowers the score
    literals: np.ndarray

    @property
    def degrees(self) -> np.ndarray:
        return (self.literals != NO_LITERAL).sum(axis=1)

    def take(self, which: np.ndarray | slice) -> Self:
        return type(self)(self.values[which], self.lowers[which], self.literals[which])

    @classmethod
    def none(cls) -> Self:
        return cls(np.zeros(0), np.zeros(0, np.intp), literal_matrix([]))

    @classmethod
    def joined(cls, parts: list[Self]) -> Self:
        values, lowers, literals = zip(*parts, strict=True)
        return cls(np.concatenate(values), np.concatenate(lowers), stacked(*literals))


def stacked(*matrices: np.ndarray) -> np.ndarray:
    """Matrices of literals, one below the other."""
    columns = max(matrix.shape[1] for matrix in matrices)
    whole, first = np.full((sum(map(len, matrices)), columns), NO_LITERAL), 0
    for matrix in matrices:
        whole[first : first + len(matrix), columns - matrix.shape[1] :] = matrix
        first += len(matrix)
    return whole


class Likeness:
    """Tells conjunctions apart by a hash: the sum of a random number for each literal.

    Literals are of one kind if they differ only in their threshold. Each array here has an entry
    for each literal, and a last one that NO_LITERAL picks.
    """

    def __init__(self, table: BinaryTable) -> None:
        literals = np.arange(2 * len(table.names))
        attribute, negated = table.attribute[literals >> 1], literals & 1
        kinds = np.where(table.ordered[attribute], 2 * table.first[attribute] + negated, literals)
        numbers = np.random.default_rng(0).integers(2**62, size=len(literals))
        self._of_literal, self._of_kind = np.append(numbers, 0), np.append(numbers[kinds], 0)
        place, width = (literals >> 1) - table.first[attribute], table.widths[attribute]
        part = table.ordered[attribute] * place * _PARTS // np.maximum(width, _PARTS)
        self._of_part = np.append(numbers[kinds + 2 * part], 0)
        # The literals by kind, and within one the tightest first.
        order = np.lexsort((np.where(negated, literals, -literals), kinds))
        self._by_kind = np.append(order, NO_LITERAL)
        self._place = np.append(order.argsort(), len(literals))

    def simplified(self, finds: Finds) -> Finds:
        """Of the literals of one kind in a conjunction, only the tightest says anything."""
        literals = self._by_kind[np.sort(self._place[finds.literals])]
        kinds = self._of_kind[literals]
        literals[:, 1:][kinds[:, 1:] == kinds[:, :-1]] = NO_LITERAL
        return finds._replace(literals=np.sort(literals))

    def best_of_each(self, finds: Finds) -> Finds:
        """Of conjunctions that differ only by near thresholds, the best. The best comes first."""
        order = np.argsort(-finds.values, kind="stable")
        hashes = self._of_part[finds.literals].sum(axis=1) + finds.lowers
        return finds.take(order[_first_of_each(hashes[order])])

    def parents(
        self, literals: np.ndarray, longest: int, seen: np.ndarray, most: int | None = None
    ) -> tuple[np.ndarray, np.ndarray]:
        """The conjunctions that are one literal short of these, and these if they may grow.

        Those whose hashes are ``seen`` are left out. Gives the first, and ``seen`` with them.
        """
        # Each row loses its literals in turn. The first one, which is none, leaves it whole.
        literals = np.column_stack([np.full(len(literals), NO_LITERAL), literals])
        numbers, possible = self._of_literal[literals], literals != NO_LITERAL
        possible[:, 0] = possible.sum(axis=1) < longest
        row, lost = np.nonzero(possible)
        hashes = np.append(seen, numbers.sum(axis=1)[row] - numbers[row, lost])
        new = _first_of_each(hashes)[len(seen) :][:most] - len(seen)
        parents = literals[row[new]]
        parents[np.arange(len(new)), lost[new]] = NO_LITERAL
        columns = (parents != NO_LITERAL).sum(axis=1).max(initial=1)
        return np.sort(parents)[:, -columns:], np.append(seen, hashes[len(seen) + new])


def _first_of_each(hashes: np.ndarray) -> np.ndarray:
    return np.sort(np.unique(hashes, return_index=True)[1])
