"""One search for the heaviest conjunction: its state, which the kernels advance, and its finds."""

import numpy as np

from lpmodels.kernels.conjunction_kernels import MOST_SLOTS, Bins, Found, Scratch, Tree, advance


class Search:
    """Finds conjunctions whose weight, less ``cost`` a literal, exceeds ``floor``.

    A ``spread`` of 0 seeks the best alone, and 1 also lists any other that it meets. Only ``rows``
    count and only ``literals``, in rising order, are used. Searches that differ in ``part`` alone,
    from 0 to ``parts - 1``, share the tree between them. Given ``room``, it lists up to that many,
    and leaves out only those that a shorter conjunction dominates.
    """

    def __init__(
        self,
        bins: Bins,
        weights: np.ndarray,
        rows: np.ndarray,
        literals: np.ndarray,
        *,
        degree: int,
        floor: float,
        cost: float = 0.0,
        conditions: tuple[np.ndarray, np.ndarray] = (np.zeros((0, 0)), np.zeros(0)),
        spread: float = 1.0,
        incumbent: float = -np.inf,
        part: int = 0,
        parts: int = 1,
        room: int = 0,
    ) -> None:
        shape = (degree + 1, len(literals))
        self._tree = tree = Tree(
            rows.astype(np.int32),
            np.full(degree + 1, len(rows), np.int32),
            np.zeros(degree + 1, np.int32),
            np.empty(shape, np.int32),
            np.empty(shape),
            np.zeros(degree + 1, np.int32),
            np.zeros(degree + 1, np.int32),
            np.empty((2 + len(conditions[1]), 2 * len(bins.attribute))),
            *conditions,
        )
        tree.literals[0], tree.length[0] = literals, len(literals)
        slots = room or min(len(bins.ordered) ** 2, MOST_SLOTS)
        self._found = Found(
            np.full(slots, floor, float),
            np.empty((slots, degree), np.int32),
            np.zeros(slots, np.int32),
            np.array([max(floor, incumbent)], float),
            np.array([0 if room else -1]),
        )
        tests, attributes = len(bins.attribute), len(bins.ordered)
        scratch = Scratch(
            np.empty((2, tests + 2 * attributes)),
            np.empty((2, 2 * tests)),
            *(np.empty(size, np.int32) for size in (attributes, len(rows), tests + 4)),
        )
        self._fixed = (
            bins,
            weights,
            tree,
            self._found,
            scratch,
            float(floor),
            float(cost),
            spread,
            part,
            parts,
        )
        self._depth = -1
        self.done = False

    def advance(self, work: int) -> None:
        """Go on for about this many elementary steps, or to the end."""
        if not self.done:
            self._depth = advance(*self._fixed, self._depth, int(work))
            self.done = self._depth < 0

    @property
    def full(self) -> bool:
        """Whether a list has run out of room."""
        return bool(self._found.listed[0] >= len(self._found.values))

    @property
    def best(self) -> float:
        return float(self._found.best[0])

    @property
    def bound(self) -> float:
        """No conjunction in this part of the tree is worth more. Valid after any ``advance``."""
        tree = self._tree
        pending = (
            tree.bounds[d, tree.cursor[d] : tree.length[d]] for d in range(1, self._depth + 2)
        )
        return max([self.best, *(float(bounds.max()) for bounds in pending if bounds.size)])

    def finds(self, most: int) -> list[tuple[float, list[int]]]:
        """The value and the literals of the best finds, best first."""
        found = self._found
        slots = np.flatnonzero(found.degrees)
        slots = slots[np.lexsort((found.degrees[slots], -found.values[slots]))[:most]]
        return [(found.values[s], found.paths[s, : found.degrees[s]].tolist()) for s in slots]
