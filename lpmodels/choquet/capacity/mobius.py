"""Set functions by their Möbius masses, keyed by sorted tuples of the criteria's positions.

Equation numbers are those of Hüllermeier and Fallah Tehrani.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations

import numpy as np

from lpmodels.common.limits import ENUMERATED

Subset = tuple[int, ...]


def subsets(items: Sequence[int], k: int, *, least: int = 1) -> Iterator[Subset]:
    """The subsets of ``least`` to ``k`` items, smallest first."""
    for size in range(least, min(k, len(items)) + 1):
        yield from combinations(items, size)


def check_enumerable(count: int) -> None:
    ENUMERATED.check(count, "This needs every subset of", "Ask for single subsets instead.")


def as_table(values: Mapping[Subset, float], items: Sequence[int]) -> np.ndarray:
    """A set function as an array with one axis an item: index 1 where the item is in the set."""
    check_enumerable(len(items))
    table = np.zeros((2,) * len(items))
    for T, value in values.items():
        table[tuple(int(i in T) for i in items)] = value
    return table


def zeta_transform(table: np.ndarray) -> np.ndarray:
    """(2): mu(B) = sum of m(A) over the subsets A of B."""
    for axis in range(table.ndim):
        table = np.cumsum(table, axis=axis)
    return table


def mobius_transform(table: np.ndarray) -> np.ndarray:
    """(3): m(A) = sum of (-1)^(|A| - |B|) mu(B) over the subsets B of A."""
    for axis in range(table.ndim):
        table = np.diff(table, axis=axis, prepend=0.0)
    return table


def least_gains(masses: Mapping[Subset, float], count: int) -> np.ndarray:
    """For each criterion i, the least left-hand side of (11): min over A of mu(A) - mu(A - i)."""
    partners: list[dict[Subset, float]] = [{} for _ in range(count)]
    for T, mass in masses.items():
        for i in T:
            partners[i][tuple(j for j in T if j != i)] = mass
    return np.array([_least_value(terms) for terms in partners])


def _least_value(terms: Mapping[Subset, float]) -> float:
    """The least value of a set function. Only items in a negative mass can lower it."""
    if all(len(B) <= 1 for B in terms):  # (12), tightest where X holds the negative pairs
        return sum(min(mass, 0.0) if B else mass for B, mass in terms.items())
    items = {j for B, mass in terms.items() if mass < 0 for j in B}
    inside = {B: mass for B, mass in terms.items() if items.issuperset(B)}
    return float(zeta_transform(as_table(inside, sorted(items))).min())
