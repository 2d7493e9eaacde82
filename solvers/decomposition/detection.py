"""Finding blocks: try families of rows as the master, and see into what the others fall apart."""

import re
from collections.abc import Hashable, Iterable, Iterator
from itertools import combinations
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from lpmodels.solvers.clock import Clock, Overdue
from lpmodels.solvers.decomposition.structure import MASTER, Structure, nonzeros, rows_of_entries
from lpmodels.solvers.formats.assembly import name_in_file
from lpmodels.solvers.formats.names import without_sense
from lpmodels.solvers.model.problem import Problem

_ALL_SUBSETS = 6  # families, up to which every choice of them is tried as the master
_MOST_FAMILIES = 24  # the smallest of any more count as one
_PLAIN = 0.1  # the worth of a block that cannot tighten the LP bound, beside one that may
_INDICES = re.compile(r"[(\[][^)\]]*[)\]]|\d+")


def detected(problem: Problem, clock: Clock) -> Structure:
    """The best blocks that whole families of rows give, or ValueError if there are none.

    Families go by name. If that gives no blocks that may tighten the bound, they go by form too.
    """
    scorer = _Scorer(problem, clock)
    score, row_block = scorer.best(_numbered(map(_family, problem.rows)))
    source = "found from the rows' names"
    if score <= _PLAIN:
        other_score, other = scorer.best(_forms(problem))
        if other_score > score:
            score, row_block, source = other_score, other, "found from the rows' forms"
    if not score:
        raise ValueError(
            "No blocks were found: whichever families of rows go to the master, the others do not "
            "fall into separate parts. Give blocks=, or use a solver of the whole model, as highs."
        )
    return Structure.of_rows(problem, row_block, source)


def _family(row: Any) -> str:
    """What the rows of one indexed constraint share, also across the members of a Pyomo block."""
    if (name := name_in_file(row)) is not None:
        return _INDICES.sub("", without_sense(name)).rstrip("_#;,.")
    names = []
    while row.parent_block() is not None:
        names.append(_INDICES.sub("", row.parent_component().local_name))
        row = row.parent_block()
    return ".".join(names)


def _forms(problem: Problem) -> np.ndarray:
    """Families by a row's sense, whether its limit is 0, and the kinds of its terms."""
    A = nonzeros(problem.A)

    def any_entry(marked: np.ndarray) -> np.ndarray:
        return np.bincount(rows_of_entries(A), marked, A.shape[0]) > 0

    traits = [
        np.isinf(problem.row_lower),
        np.isinf(problem.row_upper),
        (problem.row_lower == 0) | (problem.row_upper == 0),
        any_entry(abs(A.data) != 1),
        any_entry(A.data < 0),
        any_entry(~problem.integer[A.indices]),
    ]
    form = 2 ** np.arange(len(traits)) @ np.array(traits)
    by_length = _numbered(zip(form.tolist(), np.diff(A.indptr).tolist(), strict=True))
    return by_length if by_length.max(initial=0) < _ALL_SUBSETS else _numbered(form.tolist())


def _numbered(keys: Iterable[Hashable]) -> np.ndarray:
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], int)


class _Scorer:
    """Judges a choice of the master's rows by the blocks that it leaves."""

    def __init__(self, problem: Problem, clock: Clock) -> None:
        self._A, self._clock = nonzeros(problem.A), clock
        A, entry_row = self._A, rows_of_entries(self._A)
        self._lengths = np.diff(A.indptr)
        self._integer = np.bincount(entry_row, problem.integer[A.indices], A.shape[0]) > 0
        self._weighted = np.bincount(entry_row, abs(A.data) != 1, A.shape[0]) > 0

    def best(self, family: np.ndarray) -> tuple[float, np.ndarray]:
        """The best score of any families as the master, and each row's block under it."""
        entries = np.bincount(family, self._lengths)
        rank = np.argsort(np.argsort(-entries, kind="stable"))
        family = np.minimum(rank[family], _MOST_FAMILIES - 1)
        count = min(len(entries), _MOST_FAMILIES)
        scores: dict[frozenset[int], float] = {}

        def score(master: frozenset[int]) -> float:
            if master not in scores:
                scores[master] = self._scored(np.isin(family, list(master)))[0]
            return scores[master]

        best = max(self._first_choices(family, count), key=score, default=frozenset())
        while count:  # move one family at a time to the other side, while that helps
            moved = max((best ^ {one} for one in range(count)), key=score)
            if score(moved) <= score(best):
                break
            best = moved
        return self._scored(np.isin(family, list(best)))

    def _first_choices(self, family: np.ndarray, count: int) -> Iterator[frozenset[int]]:
        everything = frozenset(range(count))
        for size in range(count if count <= _ALL_SUBSETS else 3):
            yield from map(frozenset, combinations(everything, size))
        mean_length = np.bincount(family, self._lengths) / np.bincount(family)
        longest_first = np.argsort(-mean_length).tolist()
        for one in range(count):
            yield everything - {one}
            yield frozenset(longest_first[:one])

    def _scored(self, in_master: np.ndarray) -> tuple[float, np.ndarray]:
        """The share of the matrix's entries that lie in blocks other than the largest.

        So both a large master and one large block score little. A block counts for less if its
        LP has whole vertices at a glance: it has no integer variable, or one row of 1 and -1.
        """
        if self._clock.overdue:
            raise Overdue
        row_block = self._components(in_master)
        inside = row_block != MASTER
        if not inside.any():
            return 0.0, row_block

        def by_block(values: np.ndarray) -> np.ndarray:
            return np.bincount(row_block[inside], values[inside])

        several_rows = by_block(inside) > 1
        may_tighten = (by_block(self._integer) > 0) & (
            several_rows | (by_block(self._weighted) > 0)
        )
        worth = by_block(self._lengths) * np.where(may_tighten, 1.0, _PLAIN)
        return float(np.sort(worth)[:-1].sum() / self._A.nnz), row_block

    def _components(self, in_master: np.ndarray) -> np.ndarray:
        """Rows that share a variable share a block. A block has two variables or more."""
        height, width = self._A.shape
        rows = np.flatnonzero(~in_master)
        A = self._A[rows]
        # The graph's nodes are the variables, and then these rows.
        starts = np.r_[np.zeros(width, A.indptr.dtype), A.indptr]
        graph = sparse.csr_array((A.data, A.indices, starts), (width + len(rows),) * 2)
        count, component = connected_components(graph, directed=False)
        large = np.bincount(component[:width], minlength=count) > 1
        row_block = np.full(height, MASTER)
        row_block[rows] = np.where(large[component[width:]], component[width:], MASTER)
        return row_block
