"""A binary table, stored as one bin an attribute instead of one cell a test."""

import itertools
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any, Self

import numpy as np

from lpmodels.common.limits import BINARY_MATRIX, CONJUNCTIONS
from lpmodels.inputs.arrays import numeric_matrix
from lpmodels.inputs.parameters import check_number
from lpmodels.kernels.bits import as_booleans, as_words
from lpmodels.kernels.conjunction_kernels import Bins
from lpmodels.pricing.conjunction import (
    NEVER,
    NO_LITERAL,
    Conjunction,
    conjunction_of,
    is_never,
    literal_matrix,
    literals_of,
    wording,
)
from lpmodels.pricing.linear import LinearTerm


@dataclass(frozen=True, eq=False)
class BinaryTable:
    """The set of points Omega of Bonates (2009), with unknown cells allowed.

    An attribute with ``width`` columns has bins 0 to ``width``, and bin ``width + 1`` for unknown.
    Its column t is ``bin > t`` if the attribute is ordered, else ``bin == t``.
    """

    bins: np.ndarray  # (attributes, rows)
    widths: np.ndarray
    ordered: np.ndarray
    names: Sequence[str]
    wording: Callable[[Conjunction], str]
    terms: tuple[LinearTerm, ...] = ()  # that a model may have beside conjunctions
    numbers: Mapping[str, np.ndarray] = field(default_factory=dict)  # of their columns

    @classmethod
    def from_matrix(cls, B: Any) -> Self:
        """Check a matrix of 0, 1 and NaN, and fold each run of nested columns into an attribute."""
        values, names = numeric_matrix(B, "B")
        ones, unknown = (values == 1).T.copy(), np.isnan(values).T.copy()
        other = ~ones & ~unknown & (values != 0).T
        if other.any():
            j, i = np.argwhere(other)[0]
            raise ValueError(
                f"B must hold 0, 1 or NaN, but column {names[j]!r} is {values[i, j]:g} at position "
                f"{i}. Binarizer turns a raw table into such a matrix."
            )
        nested = (ones[1:] <= ones[:-1]).all(axis=1) & (unknown[1:] == unknown[:-1]).all(axis=1)
        starts = np.flatnonzero(np.append(True, ~nested)[: len(names)])
        widths = np.append(starts[1:], len(names))[: len(starts)] - starts
        bins = ones[starts] + unknown[starts] * (widths[:, None] + 1).astype(np.int32)
        for a in np.flatnonzero(widths > 1):
            bins[a] += ones[starts[a] + 1 : starts[a] + widths[a]].sum(axis=0, dtype=np.int32)
        return cls(bins, widths, np.ones(len(starts), bool), names, partial(wording, names=names))

    @property
    def rows(self) -> int:
        return self.bins.shape[1]

    @cached_property
    def first(self) -> np.ndarray:
        """Each attribute's first column, and then the number of columns."""
        return np.append(0, self.widths.cumsum()).astype(np.int32)

    @cached_property
    def attribute(self) -> np.ndarray:
        """Each column's attribute."""
        return np.repeat(np.arange(len(self.widths), dtype=np.int32), self.widths)

    def encoded(self) -> Bins:
        """As the compiled searches read it."""
        offsets = self.first[:-1] + 2 * np.arange(len(self.widths), dtype=np.int32)
        codes = np.add(self.bins.T, offsets, dtype=np.int32, order="C")
        return Bins(codes, self.first, self.ordered, self.attribute)

    def take(self, rows: np.ndarray) -> Self:
        numbers = {name: values[rows] for name, values in self.numbers.items()}
        return replace(
            self, numbers=numbers, bins=self.bins.take(np.arange(self.rows)[rows], axis=1)
        )

    def ranks(self, first: np.ndarray) -> np.ndarray:
        """Each row's place among the distinct ones: by ``first``, then by bins from the last back.

        As many attributes as fit in one integer are sorted at once, until no two rows are alike.
        """
        distinct, keys = np.unique(first, return_inverse=True)
        for values in self.numbers.values():  # rows that a linear term tells apart are not equal
            places = np.unique(values, return_inverse=True)[1]
            distinct, keys = np.unique(keys * self.rows + places, return_inverse=True)
        count = len(distinct)
        for bins, size in zip(self.bins[::-1], (self.widths[::-1] + 2).tolist(), strict=True):
            if count * size > np.iinfo(keys.dtype).max:
                distinct, keys = np.unique(keys, return_inverse=True)
                count = len(distinct)
                if count == self.rows:
                    return keys
            keys *= size
            keys += bins
            count *= size
        return np.unique(keys, return_inverse=True)[1]

    def holds(self, literal: int) -> np.ndarray:
        """The rows on which a literal is true."""
        a = self.attribute[literal >> 1]
        bins, t, width = self.bins[a], int((literal >> 1) - self.first[a]), int(self.widths[a])
        if self.ordered[a]:
            return bins <= t if literal & 1 else (bins > t) & (bins <= width)
        return (bins != t) & (bins <= width) if literal & 1 else bins == t

    def cover(self, conjunction: Conjunction) -> np.ndarray:
        """The rows on which every literal is true. A linear term covers each row in part."""
        if isinstance(conjunction, LinearTerm):
            return conjunction.values(self.numbers)
        if is_never(conjunction):
            return np.zeros(self.rows, bool)
        words = self._literal_words(NO_LITERAL)
        for literal in literals_of(conjunction):
            words = words & self._literal_words(literal)
        return as_booleans(words, self.rows)

    def words(self, conjunctions: Sequence[Conjunction]) -> np.ndarray:
        """The covers as bits, in the words of ``kernels.bits``. A linear term's is left empty."""
        empty = [isinstance(c, LinearTerm) or is_never(c) for c in conjunctions]
        literals = [() if no else literals_of(c) for c, no in zip(conjunctions, empty, strict=True)]
        words = self.words_of_literals(literal_matrix(literals))
        words[np.array(empty, bool)] = 0
        return words

    def words_of_literals(self, literals: np.ndarray) -> np.ndarray:
        """The same for each row of a matrix of literals."""
        words = np.tile(self._literal_words(NO_LITERAL), (len(literals), 1))
        for column in literals.T.tolist() if len(literals) else ():
            words &= np.array([self._literal_words(literal) for literal in column])
        return words

    def _literal_words(self, literal: int) -> np.ndarray:
        if (words := self._known_words.get(literal)) is None:
            words = self._known_words[literal] = as_words(self.holds(literal))
        return words

    @cached_property
    def _known_words(self) -> dict[int, np.ndarray]:
        return {NO_LITERAL: as_words(np.ones(self.rows, bool))}

    def covers(self, conjunctions: Iterable[Conjunction]) -> np.ndarray:
        """A row for each conjunction: of booleans, unless there is a linear term among them."""
        return np.array([self.cover(c) for c in conjunctions] or np.zeros(0, bool)).reshape(
            -1, self.rows
        )

    def matrix(self) -> np.ndarray:
        """The table as 0, 1 and NaN."""
        cure = "Lower max_cuts, or give the raw table to an estimator, which needs no such matrix."
        BINARY_MATRIX.check(self.rows * len(self.names), "The matrix of tests would have", cure)
        values = np.empty((self.rows, len(self.names)), order="F")
        for j, a in enumerate(self.attribute):
            values[:, j] = np.where(self.bins[a] > self.widths[a], np.nan, self.holds(2 * j))
        return values

    def labelled(self, conjunctions: Iterable[Conjunction]) -> dict[str, Conjunction]:
        """The distinct conjunctions, each under a label of its own."""
        labels: dict[str, Conjunction] = {}
        for conjunction in dict.fromkeys(conjunctions):
            if not isinstance(conjunction, Conjunction):
                raise ValueError(f"Expected a Conjunction, not {conjunction!r}.")
            last = max(conjunction.ones + conjunction.zeros, default=-1)
            if last >= len(self.names) and conjunction != NEVER:
                raise ValueError(
                    f"{conjunction!r} does not fit the {len(self.names)} columns of B."
                )
            linear = isinstance(conjunction, LinearTerm)
            if linear and conjunction not in self.terms:
                raise ValueError(f"{conjunction} is not among the linear terms of this fit.")
            label = str(conjunction) if linear else self.wording(conjunction)
            while label in labels:
                label += "'"
            labels[label] = conjunction
        return labels


def all_conjunctions(B: Any, max_degree: int | None) -> list[Conjunction]:
    """Every conjunction of at most ``max_degree`` literals.

    Parameters
    ----------
    B : DataFrame or array
        A matrix of 0, 1 and NaN for unknown, such as ``Binarizer`` makes.
    max_degree : int or None
        The most literals in a conjunction. None is no limit.

    Returns
    -------
    list of Conjunction
        Shortest first, from the empty one on. The last is one that covers no row.

    Examples
    --------
    >>> import lpmodels as lp
    >>> [str(each) for each in lp.all_conjunctions([[0, 1], [1, 0]], max_degree=1)]
    ['always', 'x1', 'not x1', 'x2', 'not x2', 'never']
    """
    check_number("max_degree", max_degree, least=0, whole=True, also=[None])
    columns = len(BinaryTable.from_matrix(B).names)
    degrees = range(min(columns, columns if max_degree is None else max_degree) + 1)
    for count in itertools.accumulate(math.comb(columns, d) * 2**d for d in degrees):
        cure = "Lower max_degree, or let column generation find those that matter."
        CONJUNCTIONS.check(count, "There are at least", cure)
    listed = [
        conjunction_of(2 * j + negated for j, negated in zip(chosen, signs, strict=True))
        for degree in degrees
        for chosen in itertools.combinations(range(columns), degree)
        for signs in itertools.product((0, 1), repeat=degree)
    ]
    return [*listed, NEVER]
