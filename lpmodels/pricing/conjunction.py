"""Conjunctions of literals."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np


@dataclass(frozen=True, order=True)
class Conjunction:
    """An AND of literals over the columns of a binary matrix.

    An unknown cell is neither 1 nor 0, so no literal holds on it.

    Parameters
    ----------
    ones, zeros : tuple of int
        The columns that must be 1, and those that must be 0, by position from 0.

    Examples
    --------
    >>> import lpmodels as lp
    >>> conjunction = lp.Conjunction(ones=(0,), zeros=(2,))
    >>> print(conjunction)
    x1 and not x3
    >>> conjunction.degree
    2
    """

    ones: tuple[int, ...] = ()
    zeros: tuple[int, ...] = ()

    def __post_init__(self) -> None:
        for name in ("ones", "zeros"):
            columns = tuple(getattr(self, name))
            if not all(isinstance(j, int | np.integer) and j >= 0 for j in columns):
                raise ValueError(f"{name} must hold column positions from 0, not {columns!r}.")
            object.__setattr__(self, name, tuple(sorted(set(map(int, columns)))))

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:  # each round of column generation looks up every rule several times
        return hash((self.ones, self.zeros))

    @property
    def degree(self) -> int:
        return len(self.ones) + len(self.zeros)

    def __str__(self) -> str:
        return wording(self, None)


ALWAYS = Conjunction()
NEVER = Conjunction((0,), (0,))  # stands for every conjunction that covers no row, at any degree
NO_LITERAL = -1  # fills up the row of a short conjunction, in a matrix of literals


def is_never(conjunction: Conjunction) -> bool:
    return conjunction.ones == conjunction.zeros == NEVER.ones


def charged_degree(conjunction: Conjunction) -> int:
    return 0 if is_never(conjunction) else conjunction.degree


@lru_cache(maxsize=1 << 14)
def literals_of(conjunction: Conjunction) -> tuple[int, ...]:
    """The literals by number: 2j for column j, 2j + 1 for its negation."""
    return tuple(sorted([2 * j for j in conjunction.ones] + [2 * j + 1 for j in conjunction.zeros]))


def literal_matrix(conjunctions: Sequence[Sequence[int]]) -> np.ndarray:
    """A row of literals for each conjunction, with at least one column."""
    filler = (NO_LITERAL,) * max([1, *map(len, conjunctions)])
    rows = [(*filler[len(literals) :], *literals) for literals in conjunctions]
    return np.array(rows, np.intp).reshape(-1, len(filler))


def conjunction_of(literals: Iterable[int]) -> Conjunction:
    return _conjunction_of(tuple(literals))


@lru_cache(maxsize=1 << 14)  # pricing meets the same ones round after round
def _conjunction_of(numbers: tuple[int, ...]) -> Conjunction:
    distinct, conjunction = sorted({int(number) for number in numbers}), object.__new__(Conjunction)
    ones = tuple([number >> 1 for number in distinct if not number & 1])
    zeros = tuple([number >> 1 for number in distinct if number & 1])
    # As the constructor would, without its checks.
    vars(conjunction).update(ones=ones, zeros=zeros, _hash=hash((ones, zeros)))
    return conjunction


def wording(conjunction: Conjunction, names: Sequence[str] | None) -> str:
    """The conjunction in words, over named columns or over x1, x2, ..."""
    if conjunction == ALWAYS:
        return "always"
    if conjunction == NEVER:
        return "never"
    words = []
    for literal in literals_of(conjunction):
        column, negated = divmod(literal, 2)
        name = f"x{column + 1}" if names is None else names[column]
        words.append(f"not {name}" if negated else name)
    return " and ".join(words)
