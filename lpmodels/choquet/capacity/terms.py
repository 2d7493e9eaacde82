"""The simplest capacities: the minimum or the maximum of some criteria."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from math import comb
from typing import NamedTuple

import numpy as np

from lpmodels.choquet.capacity.mobius import Subset, check_enumerable, subsets


class Term(NamedTuple):
    """The minimum or maximum of some criteria, with beta = 1 for the thresholds from ``cut`` on.

    The others have beta = 0: all of them, if ``cut`` is None. Mixing such terms gives exactly
    the ordered thresholds with 0 <= b <= gamma. One criterion alone counts as a minimum.
    """

    members: Subset
    maximum: bool = False
    cut: int | None = None

    def values(self, criteria: np.ndarray) -> np.ndarray:
        """The minimum or maximum on every row, from an array with a line for each criterion."""
        extreme = np.maximum if self.maximum else np.minimum
        values = criteria[self.members[0]]
        for i in self.members[1:]:
            values = extreme(values, criteria[i])
        return values

    def parts(self, X: np.ndarray) -> np.ndarray:
        """Each member's Shapley share of those values, against a row of zeros.

        A minimum is shared equally. Each layer of a maximum is shared by those that reach it.
        """
        cells = X[:, self.members]
        if not self.maximum:
            return np.broadcast_to(cells.min(axis=1, keepdims=True) / cells.shape[1], cells.shape)
        order, parts = cells.argsort(axis=1), np.empty(cells.shape)
        layers = np.diff(np.sort(cells), prepend=0.0) / np.arange(cells.shape[1], 0, -1)
        np.put_along_axis(parts, order, layers.cumsum(axis=1), axis=1)
        return parts

    def interaction(self, size: int) -> float:
        """The interaction index of any ``size`` members. For one, that is its Shapley value."""
        share = 1 / (len(self.members) - size + 1)
        return (size == 0) - (-1) ** size * share if self.maximum else share


def all_terms(items: Subset | range, k: int) -> Iterator[Term]:
    """Every minimum, then every maximum, of at most k items."""
    yield from map(Term, subsets(items, k))
    yield from (Term(T, True) for T in subsets(items, k, least=2))


def term_count(criteria: int, k: int) -> int:
    return criteria + 2 * sum(comb(criteria, size) for size in range(2, k + 1))


def as_masses(weights: Mapping[Term, float]) -> dict[Subset, float]:
    """The Möbius masses of a mixture. A maximum is the alternating sum of its subsets' minima."""
    masses: dict[Subset, float] = defaultdict(float)
    for term, weight in weights.items():
        if term.maximum:
            check_enumerable(len(term.members))
            for T in subsets(term.members, len(term.members)):
                masses[T] += weight if len(T) % 2 else -weight
        else:
            masses[term.members] += weight
    return masses
