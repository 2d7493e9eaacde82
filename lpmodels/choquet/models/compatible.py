"""The capacities that meet every pair, and what holds for all of them, by linear programs."""

from dataclasses import replace

import numpy as np
from scipy import sparse

from lpmodels.choquet.models.cone import maximise
from lpmodels.choquet.models.pairs import PairProblem

_ROUNDING = 1e-8  # of an integral
_MOST_NAMED = 8


class Compatible:
    """x holds the terms' weights, as in ``Cone``. Raises ValueError if there is no such x.

    Without a margin, the better row of each pair must be able to win, by however little.
    ``X`` holds further rows of criteria, whose integrals are ``integrals @ x``.
    """

    def __init__(self, problem: PairProblem, X: np.ndarray | None = None) -> None:
        count, tied, margin = len(problem.X), problem.pairs.tied, problem.formulation.margin or 0.0
        wider = problem if X is None else replace(problem, X=np.vstack([problem.X, X]))
        cone = self.cone = problem.capacities.as_cone(wider)
        self.integrals, self._least = cone.integrals[count:], -np.inf if cone.free else 0.0
        differences = problem.link @ cone.integrals[:count]
        self._pairs = np.append(np.arange(len(tied)), np.flatnonzero(tied))  # of the first rows
        self._rows = sparse.vstack([differences, -differences[tied], cone.rows], format="csr")
        self._strict = sparse.csr_array(1.0 * ~tied[:, None])
        self._strict.resize(self._rows.shape[0], 1)
        self._require(problem, margin)
        self._rows = self._rows - margin * self._strict @ sparse.csr_array(cone.total[None])

    def least(self, costs: np.ndarray) -> tuple[float, np.ndarray]:
        """The least ``costs @ x``, and its x. Costs that are left out at the end are 0."""
        gains = np.append(-costs, np.zeros(len(self.cone.total) - len(costs)))
        best = maximise(gains, self._rows, self.cone.total, self._least)
        return -best.value, best.x

    def _require(self, problem: PairProblem, margin: float) -> None:
        """The duals of the widest margin name the pairs that limit it."""
        last = np.arange(len(self.cone.total) + 1) == len(self.cone.total)
        rows, total = sparse.hstack([self._rows, -self._strict]), np.append(self.cone.total, 0)
        best = maximise(1.0 * last, rows, total, np.where(last, -np.inf, self._least))
        if best.value > _ROUNDING and best.value >= margin - 1e-10:
            return
        named = problem.given[problem.pairs.tied]
        if np.isfinite(best.value):
            named = problem.given[np.unique(self._pairs[best.duals[: len(self._pairs)] > 1e-9])]
        listed = f"{named[:_MOST_NAMED]}{', ...' * (len(named) > _MOST_NAMED)}"
        if best.value > _ROUNDING:
            raise ValueError(
                f"The widest margin by which a capacity meets every pair is {best.value:.4g}, "
                f"because of the pairs {listed} (rows counted from 0). Lower margin."
            )
        stated = " and the statements" * bool(problem.formulation.knowledge)
        raise ValueError(
            f"No capacity of order {problem.formulation.k} meets the pairs {listed} (rows counted "
            f"from 0){stated}, with these scales and directions. Drop one of them, or raise k. "
            "A fit without margin weighs the pairs against each other."
        )


def necessary(problem: PairProblem, X: np.ndarray) -> np.ndarray:
    """Whether C(X[a]) >= C(X[b]) for every capacity that meets the pairs.

    Each linear program's capacity refutes many other preferences, and transitivity proves many.
    """
    compatible = Compatible(problem, X)
    integrals = compatible.integrals.toarray()
    proved, refuted = dominates(X), np.zeros((len(X), len(X)), bool)
    values = integrals @ compatible.least(np.zeros(0))[1]
    for a, b in np.argwhere(~proved)[np.abs(values[:, None] - values)[~proved].argsort()]:
        if proved[a, b] or refuted[a, b]:
            continue
        least, x = compatible.least(integrals[a] - integrals[b])
        values = integrals @ x
        refuted |= values[:, None] < values - _ROUNDING
        if least >= -_ROUNDING:
            proved |= np.outer(proved[:, a], proved[b])
    return proved


def dominates(X: np.ndarray) -> np.ndarray:
    """Whether row a is at least as high as row b on every criterion."""
    return np.asarray((X[:, None] >= X).all(axis=2))
