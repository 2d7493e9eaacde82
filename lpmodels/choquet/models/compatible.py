"""The capacities that meet every pair, and what holds for all of them, by linear programs."""

from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from scipy import linalg, sparse

from lpmodels.choquet.models.cone import Maximum, maximise
from lpmodels.choquet.models.pairs import PairProblem
from lpmodels.inputs.pairs import Pairs
from lpmodels.solvers.result import SolverError

ROUNDING = 1e-8  # of an integral
_FLAT = 1e-9  # a polytope that is no thicker has no volume
_MOST_NAMED = 8


class Conflict(ValueError):
    """No capacity meets the pairs of ``problem``."""

    problem: PairProblem


class Interior(NamedTuple):
    """A point in a polytope's relative interior, and orthonormal columns across its affine hull."""

    point: np.ndarray
    normals: np.ndarray


class Compatible:
    """x holds the terms' weights, as in ``Cone``. Raises Conflict if there is no such x.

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
        self.rows = sparse.vstack([differences, -differences[tied], cone.rows], format="csr")
        self._tied, self._strict = tied, np.pad(~tied, (0, self.rows.shape[0] - len(tied)))
        self._require(problem, margin)
        margins = sparse.csr_array(margin * self._strict[:, None])
        self.rows = self.rows - margins @ sparse.csr_array(cone.total[None])

    def least(self, costs: np.ndarray) -> tuple[float, np.ndarray]:
        """The least ``costs @ x``, and its x. Costs that are left out at the end are 0."""
        gains = np.append(-costs, np.zeros(len(self.cone.total) - len(costs)))
        best = maximise(gains, self.rows, self.cone.total, self._least)
        return -best.value, best.x

    def widest(self, leads: np.ndarray) -> Maximum:
        """The greatest t with ``leads @ x >= t``. Its point ends in t."""
        rows = sparse.vstack([self.rows, sparse.csr_array(leads)])
        return self._deepest(rows, np.arange(rows.shape[0]) >= self.rows.shape[0])

    @cached_property
    def interior(self) -> Interior:
        """While some rows cannot all have slack, the duals name ones that never have any.

        That finds the ties, and every equality that inequalities imply.
        """
        bounds = sparse.eye_array(len(self.cone.total), format="csr")
        rows = sparse.vstack([self.rows] if self.cone.free else [self.rows, bounds], format="csr")
        flat = np.zeros(rows.shape[0], bool)
        flat[: len(self._pairs)] = self._tied[self._pairs]
        while (best := self._deepest(rows, ~flat)).value <= _FLAT:
            if not np.isfinite(best.value):
                raise SolverError("The pairs are met only within rounding. Lower margin.")
            flat |= best.duals > 1e-6 * best.duals[~flat].max()
        equalities = np.vstack([rows[flat].toarray(), self.cone.total])
        return Interior(best.x[:-1], linalg.orth(equalities.T, rcond=_FLAT))

    def twins(self) -> np.ndarray:
        """For each further row, the first one that ties with it under every capacity."""
        integrals, (point, normals) = self.integrals.toarray(), self.interior
        varying = integrals - integrals @ normals @ normals.T
        traits = np.column_stack([varying, integrals @ point])
        return np.array([(np.abs(traits - own).max(axis=1) <= _FLAT).argmax() for own in traits])

    def _deepest(self, rows: Any, counted: np.ndarray) -> Maximum:
        """The greatest t by which the ``counted`` rows can all exceed 0."""
        last = np.arange(len(self.cone.total) + 1) == len(self.cone.total)
        rows = sparse.hstack([rows, sparse.csr_array(-1.0 * counted[:, None])])
        total = np.append(self.cone.total, 0)
        return maximise(1.0 * last, rows, total, np.where(last, -np.inf, self._least))

    def _require(self, problem: PairProblem, margin: float) -> None:
        """The duals of the widest margin name the pairs that limit it."""
        best = self._deepest(self.rows, self._strict)
        if best.value > ROUNDING and best.value >= margin - 1e-10:
            return
        named = problem.given[problem.pairs.tied]
        if np.isfinite(best.value):
            named = problem.given[np.unique(self._pairs[best.duals[: len(self._pairs)] > 1e-9])]
        if best.value > ROUNDING:
            error = Conflict(
                f"The widest margin by which a capacity meets every pair is {best.value:.4g}, "
                f"because of the pairs {listed(named)}. Lower margin."
            )
        else:
            stated = " and the statements" * bool(problem.formulation.knowledge)
            advice = " A fit without margin weighs the pairs against each other." if margin else ""
            error = Conflict(
                f"No capacity of order {problem.formulation.k} meets the pairs {listed(named)}"
                f"{stated}, with these scales and directions. Drop one of them, or raise k.{advice}"
            )
        error.problem = problem
        raise error


def listed(pairs: Pairs) -> str:
    return f"{pairs[:_MOST_NAMED]}{', ...' * (len(pairs) > _MOST_NAMED)}"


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
        refuted |= values[:, None] < values - ROUNDING
        if least >= -ROUNDING:
            proved |= np.outer(proved[:, a], proved[b])
    return proved


def dominates(X: np.ndarray) -> np.ndarray:
    """Whether row a is at least as high as row b on every criterion."""
    return np.asarray((X[:, None] >= X).all(axis=2))
