"""A capacity (fuzzy measure) on named criteria, and what can be read from it."""

import math
from collections.abc import Hashable, Iterable, Mapping
from itertools import permutations
from typing import Any, Self

import numpy as np
import pandas as pd

from lpmodels.choquet.capacity.mobius import (
    Subset,
    as_table,
    least_gains,
    mobius_transform,
    subsets,
    zeta_transform,
)
from lpmodels.choquet.capacity.terms import Term, as_masses
from lpmodels.inputs.arrays import numeric_matrix
from lpmodels.inputs.libraries import as_pandas
from lpmodels.inputs.parameters import check_choice, check_number


class Capacity:
    """A set function mu with mu(empty set) = 0 and mu(all criteria) = 1, stored sparsely.

    A subset is one criterion's name or a collection of names. Call the capacity on a subset for its
    value. Monotonicity is not required: see ``is_monotone``.

    Parameters
    ----------
    mobius : dict
        The Möbius mass of each subset. Those left out are 0.
    maxima : dict or None
        For some subsets, a multiple of their maximum to add to the integral. One of them stands for
        a mass on each of its subsets, which need not be listed.
    criteria : list or None
        The criteria in order. None takes the order of first mention.

    Examples
    --------
    >>> import lpmodels as lp
    >>> mu = lp.Capacity({"taste": 0.5, "service": 0.25, ("taste", "service"): 0.25})
    >>> mu("taste")
    0.5
    >>> mu.shapley().to_dict()
    {'taste': 0.625, 'service': 0.375}
    >>> mu.choquet([1.0, 0.5])
    0.75
    """

    def __init__(
        self,
        mobius: Mapping[Any, float],
        *,
        maxima: Mapping[Any, float] | None = None,
        criteria: Iterable[Hashable] | None = None,
    ) -> None:
        self._positions = _positions([*mobius, *(maxima or ())], criteria)
        terms = {Term(T): w for T, w in _by_position(mobius, self._positions).items()}
        for T, weight in _by_position(maxima or {}, self._positions).items():
            term = Term(T, len(T) > 1)
            terms[term] = terms.get(term, 0.0) + weight
        total = math.fsum(terms.values())
        if abs(total - 1) > 1e-6:
            raise ValueError(
                f"All criteria together must have the value 1, the sum of the Möbius masses, "
                f"not {total:.7g}. Divide every number by it."
            )
        self._terms = _in_order(terms)

    @classmethod
    def _of_terms(cls, terms: Mapping[Term, float], criteria: Iterable[Hashable]) -> Self:
        """From weights that need no check: those of a solver, which sum to 1."""
        capacity = cls.__new__(cls)
        capacity._positions, capacity._terms = _positions((), criteria), _in_order(terms)
        return capacity

    @classmethod
    def from_values(
        cls, values: Mapping[Any, float], *, criteria: Iterable[Hashable] | None = None
    ) -> Self:
        """Make a capacity from its values, by the Möbius transform.

        Parameters
        ----------
        values : dict
            The value mu(A) of every non-empty subset A.
        criteria : list or None
            The criteria in order. None takes the order of first mention.

        Returns
        -------
        Capacity
            The capacity with these values.
        """
        positions = _positions(values, criteria)
        names, everyone = list(positions), range(len(positions))
        table = mobius_transform(as_table(_by_position(values, positions), everyone))
        given = {_subset(A, positions) for A in values}
        masses = {}
        for T in subsets(everyone, len(names)):
            members = tuple(names[i] for i in T)
            if T not in given:
                raise ValueError(f"values lacks the subset {members}. Give every non-empty one.")
            if abs(mass := table[tuple(int(i in T) for i in everyone)]) > 1e-13:  # rounding
                masses[members] = mass
        return cls(masses, criteria=names)

    @property
    def criteria(self) -> tuple[Any, ...]:
        """The criteria's names, in order."""
        return tuple(self._positions)

    @property
    def mobius(self) -> dict[tuple[Any, ...], float]:
        """The non-zero Möbius masses, by tuples of names in the criteria's order."""
        return self._named(self._masses)

    @property
    def minima(self) -> dict[tuple[Any, ...], float]:
        """The weight of each minimum in the integral. Without ``maxima``, these are the masses."""
        return self._named({t.members: w for t, w in self._terms.items() if not t.maximum})

    @property
    def maxima(self) -> dict[tuple[Any, ...], float]:
        """The weight of each maximum in the integral."""
        return self._named({t.members: w for t, w in self._terms.items() if t.maximum})

    @property
    def k(self) -> int:
        """The order of additivity: the size of the largest subset with a weight."""
        return max(len(term.members) for term in self._terms)

    def __call__(self, subset: Any) -> float:
        """Give the value of one subset.

        Parameters
        ----------
        subset : name or collection of names
            The criteria in the subset.

        Returns
        -------
        float
            mu(A), the sum of the Möbius masses of the subsets of A.
        """
        A = set(_subset(subset, self._positions))
        return math.fsum(
            weight
            for (T, maximum, _), weight in self._terms.items()
            if (not A.isdisjoint(T) if maximum else A.issuperset(T))
        )

    def values(self) -> dict[tuple[Any, ...], float]:
        """Give the value of every subset, of at most 20 criteria.

        Returns
        -------
        dict
            mu(A) for each tuple A of names, the empty one included.
        """
        names, everyone = self.criteria, range(len(self._positions))
        table = zeta_transform(as_table(self._masses, everyone))
        return {
            tuple(names[i] for i in A): float(table[tuple(int(i in A) for i in everyone)])
            for A in subsets(everyone, len(names), least=0)
        }

    def is_monotone(self, *, tolerance: float = 1e-9) -> bool:
        """Test that adding a criterion to a subset never lowers its value.

        For k = 2 this takes time linear in the number of masses.

        Parameters
        ----------
        tolerance : float
            A fall that still counts as rounding.

        Returns
        -------
        bool
            Whether the capacity is monotone.
        """
        check_number("tolerance", tolerance, least=0)
        if min(self._terms.values()) >= 0:
            return True
        return bool(least_gains(self._masses, len(self._positions)).min() >= -tolerance)

    def choquet(self, X: Any, *, formula: str = "mobius") -> Any:
        """Compute the Choquet integral of each row of a table, or of a single row.

        Parameters
        ----------
        X : DataFrame, array or one row
            The criteria's values. Columns are taken by name where X has names, and otherwise by
            position.
        formula : "mobius" or "sorted"
            The sum of each mass times the minimum over its subset, or the definition by sorted
            values. Both give the same number.

        Returns
        -------
        ndarray or float
            The integral of each row, or of the one row.
        """
        check_choice("formula", formula, ("mobius", "sorted"))
        if np.ndim(X) == 1:
            row = X.to_frame().T if isinstance(X, pd.Series) else [X]
            return float(self.choquet(row, formula=formula)[0])
        rows = self._matrix(X)
        if formula == "sorted":
            return self._sorted_integral(rows)
        return self._integral(rows)

    def shapley(self) -> pd.Series:
        """Give each criterion's importance, its Shapley value.

        Returns
        -------
        Series
            For each criterion, the sum of m(T)/|T| over the subsets T that hold it. They sum to 1.
        """
        shares = np.zeros(len(self._positions))
        for term, weight in self._terms.items():
            shares[list(term.members)] += weight * term.interaction(1)
        return pd.Series(shares, index=list(self.criteria), name="shapley")

    def interaction(self, subset: Any) -> float:
        """Give the interaction index of a subset S.

        Parameters
        ----------
        subset : name or collection of names
            The criteria in the subset.

        Returns
        -------
        float
            The sum of m(T)/(|T| - |S| + 1) over the subsets T that contain S.
        """
        S = set(_subset(subset, self._positions))
        return math.fsum(
            w * t.interaction(len(S)) for t, w in self._terms.items() if S.issubset(t.members)
        )

    def interactions(self) -> pd.DataFrame:
        """Give the interaction index of every pair of criteria.

        Returns
        -------
        DataFrame
            A symmetric table: positive for complements, and negative for substitutes.
        """
        names = list(self.criteria)
        indices = np.zeros((len(names), len(names)))
        for term, weight in self._terms.items():
            for pair in permutations(term.members, 2):
                indices[pair] += weight * term.interaction(2)
        return pd.DataFrame(indices, index=names, columns=names)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Capacity):
            return NotImplemented
        return (self.criteria, self._terms) == (other.criteria, other._terms)

    def __repr__(self) -> str:
        maxima = f", maxima={self.maxima}" if self.maxima else ""
        return f"Capacity({self.minima}{maxima}, criteria={self.criteria})"

    @property
    def _masses(self) -> dict[Subset, float]:
        masses = as_masses(self._terms)
        return {T: masses[T] for T in sorted(masses, key=lambda T: (len(T), T)) if masses[T]}

    def _named(self, numbers: Mapping[Subset, float]) -> dict[tuple[Any, ...], float]:
        names = self.criteria
        return {tuple(names[i] for i in T): number for T, number in numbers.items()}

    def _over(self, criteria: tuple[Hashable, ...]) -> Self:
        """The same capacity among further criteria, which have no effect."""
        return type(self)(self.minima, maxima=self.maxima, criteria=criteria)

    def _integral(self, rows: np.ndarray) -> Any:
        return sum(weight * term.values(rows.T) for term, weight in self._terms.items())

    def _parts(self, rows: np.ndarray) -> np.ndarray:
        """Each criterion's share of each row's integral."""
        parts = np.zeros(rows.shape)
        for term, weight in self._terms.items():
            parts[:, term.members] += weight * term.parts(rows)
        return parts

    def _partials(self, rows: np.ndarray) -> np.ndarray:
        """The integral's derivative in each cell. Criteria that tie in a term share it equally."""
        partials = np.zeros(rows.shape)
        for term, weight in self._terms.items():
            decides = rows.T[list(term.members)] == term.values(rows.T)
            partials.T[list(term.members)] += weight / decides.sum(axis=0) * decides
        return partials

    def _sorted_integral(self, rows: np.ndarray) -> np.ndarray:
        """The sum over i of (x_(i) - x_(i-1)) mu(A_(i)), where A_(i) holds the values >= x_(i)."""
        levels = np.sort(rows, axis=1)
        mu = np.zeros(rows.shape)
        for term, weight in self._terms.items():
            mu += weight * (term.values(rows.T)[:, None] >= levels)
        return (np.diff(levels, axis=1, prepend=0.0) * mu).sum(axis=1)

    def _matrix(self, X: Any) -> np.ndarray:
        X = as_pandas(X)
        if isinstance(X, pd.DataFrame) and not X.columns.equals(pd.RangeIndex(X.shape[1])):
            absent = [name for name in self.criteria if name not in X.columns]
            if absent:
                raise ValueError(f"X lacks the criteria {absent}. Add them, or pass an array.")
            X = X[list(self.criteria)]
        rows, names = numeric_matrix(X, "X")
        if len(names) != len(self._positions):
            raise ValueError(f"X has {len(names)} columns for {len(self._positions)} criteria.")
        if not np.isfinite(rows).all():
            row, j = np.argwhere(~np.isfinite(rows))[0]
            raise ValueError(f"Column {names[j]!r} is NaN or infinity at position {row}.")
        return rows


def _in_order(terms: Mapping[Term, float]) -> dict[Term, float]:
    return {t: terms[t] for t in sorted(terms, key=lambda t: (len(t.members), t))}


def _members(subset: Any) -> list[Hashable]:
    if isinstance(subset, set | frozenset):
        return sorted(subset, key=str)
    single = isinstance(subset, str) or not isinstance(subset, Iterable)
    return [subset] if single else list(subset)


def _positions(keys: Iterable[Any], criteria: Iterable[Hashable] | None) -> dict[Hashable, int]:
    if criteria is None:
        criteria = dict.fromkeys(name for subset in keys for name in _members(subset))
    names = list(criteria)
    if len(set(names)) < len(names):
        raise ValueError(f"criteria holds a name twice: {names}.")
    return {name: i for i, name in enumerate(names)}


def _subset(subset: Any, positions: Mapping[Hashable, int]) -> Subset:
    try:
        return tuple(sorted({positions[name] for name in _members(subset)}))
    except KeyError as error:
        raise ValueError(f"{error} is not among the criteria {list(positions)}.") from None


def _by_position(
    numbers: Mapping[Any, float], positions: Mapping[Hashable, int]
) -> dict[Subset, float]:
    """The non-zero numbers, keyed by positions."""
    found: dict[Subset, float] = {}
    for subset, number in numbers.items():
        check_number(f"The number for {subset!r}", number)
        T = _subset(subset, positions)
        if T in found:
            raise ValueError(f"The subset {subset!r} is given twice.")
        found[T] = float(number)
    if found.get(()):
        raise ValueError("The empty set must have the value 0.")
    return {T: number for T, number in found.items() if number}
