"""Sample the capacities that meet the pairs, uniformly in their Möbius masses, and count ranks.

Independent chains walk in the polytope's affine hull, along axes in which it is about round. The
spread of the chains' own shares gives the standard error, whatever their autocorrelation.
"""

from dataclasses import dataclass
from math import comb
from typing import NamedTuple, Self

import numpy as np
from scipy import linalg

from lpmodels.choquet.capacity.terms import Term, as_masses
from lpmodels.choquet.models.compatible import Compatible
from lpmodels.choquet.models.pairs import PairProblem
from lpmodels.common.limits import SAMPLED_COEFFICIENTS, SAMPLED_MASSES
from lpmodels.common.progress import report
from lpmodels.kernels.hit_and_run import count_ranks, walk
from lpmodels.kernels.threads import one_blas_thread
from lpmodels.solvers.clock import Clock, Overdue
from lpmodels.solvers.result import SolverError

ERRORS = 3  # standard errors in a tolerance
_CHAINS = 64
_SWEEPS = 50  # of each chain, between two looks at the error or the shape
_ROUND = (0.4, 1.7)  # the standard deviations along all axes of a polytope that counts as round
_MOST_ROUNDINGS = 60
_SINGULAR = 1e-9


class Shares(NamedTuple):
    """``ranks[a, r]`` is the share with r rows above a, and ``losses[a, b]`` that with b above."""

    ranks: np.ndarray
    errors: np.ndarray
    losses: np.ndarray


@dataclass(frozen=True, kw_only=True, eq=False)
class Polytope:
    """The masses ``centre + y @ basis`` whose ``forms`` are allowed, as ``walk`` reads them."""

    centre: np.ndarray
    basis: np.ndarray
    forms: np.ndarray
    pairs: np.ndarray

    @classmethod
    def of(cls, problem: PairProblem, compatible: Compatible) -> Self:
        cone = compatible.cone
        SAMPLED_COEFFICIENTS.check(
            compatible.rows.shape[0] * len(cone.total),
            "The rows of the capacities to sample have",
            "Lower k, or drop criteria or pairs.",
        )
        centre, rows = compatible.interior.point, compatible.rows.toarray()
        along = linalg.null_space(compatible.interior.normals.T).T
        if not cone.free:
            return cls._of_mixtures(cone.terms, centre, along, rows)
        # A set's further variables, such as gamma, do no harm if the masses fix them.
        if len(_basis(along[:, : len(cone.terms)])) < len(along):
            raise ValueError(
                f"constraints={problem.capacities.name!r} has variables beside the masses, so its "
                "capacities cannot be sampled uniformly. Write its rows in the masses alone."
            )
        return cls(centre=centre, basis=along, forms=rows, pairs=np.zeros((0, 2), np.uint64))

    @classmethod
    def _of_mixtures(
        cls, terms: list[Term], centre: np.ndarray, along: np.ndarray, rows: np.ndarray
    ) -> Self:
        """From weights of terms, of which several give one capacity, to its masses. The minima
        come first among the terms, so their columns are the rows' coefficients of the masses."""
        minima = [term.members for term in terms if not term.maximum]
        pairs = [T for T in minima if len(T) == 2]
        of_terms = [as_masses({term: 1.0}) for term in terms]
        to_masses = np.array([[masses.get(T, 0.0) for T in minima] for masses in of_terms])
        of_criteria, of_pairs = np.split(np.eye(len(minima)), [len(minima) - len(pairs)])
        return cls(
            centre=centre @ to_masses,
            basis=_basis(along @ to_masses),
            forms=np.vstack([of_criteria, rows[:, : len(minima)], of_pairs]),
            pairs=np.array(pairs, np.uint64).reshape(-1, 2),
        )


def _basis(directions: np.ndarray) -> np.ndarray:
    """Orthonormal lines that span these."""
    _, lengths, basis = np.linalg.svd(directions, full_matrices=False)
    return np.asarray(basis[lengths > _SINGULAR])


class Chains:
    """``points`` holds each chain's masses. They move along ``axes``."""

    def __init__(self, polytope: Polytope, random: np.random.RandomState) -> None:
        self._polytope, self._random = polytope, random
        self.points, self.axes = np.tile(polytope.centre, (_CHAINS, 1)), polytope.basis

    def advance(self) -> np.ndarray:
        """Walk on, and give each chain's distance from its last point after each sweep."""
        forms, paths = self._polytope.forms, np.zeros((_CHAINS, _SWEEPS, len(self.axes)))
        starts, axes = self.points @ forms.T, self.axes @ forms.T
        seeds = self._random.randint(2**31 - 1, size=_CHAINS).tolist()
        for start, seed, path in zip(starts, seeds, paths, strict=True):
            walk(start, axes, self._polytope.pairs, seed, path)
        self.points = self.points + paths[:, -1] @ self.axes
        return paths

    def round_off(self, clock: Clock) -> None:
        """Take the principal axes of the points visited, until they are the polytope's own.

        In a thin polytope the chains at first spread little, and each round lengthens the long
        axes. The chains also forget their common start meanwhile.
        """
        places, settled = np.zeros((_CHAINS, len(self.axes))), 0
        for _ in range(_MOST_ROUNDINGS):
            if settled == 2 or not len(self.axes):
                return
            if clock.expired:
                raise Overdue
            visited = places[:, None] + self.advance()
            centred = visited.reshape(-1, len(self.axes))
            centred = centred - centred.mean(axis=0)
            _, lengths, principal = np.linalg.svd(np.linalg.qr(centred, "r"))
            spreads = lengths / np.sqrt(len(centred))
            self.axes = (spreads[:, None] * principal) @ self.axes
            places = (visited[:, -1] - visited[:, -1].mean(axis=0)) @ principal.T / spreads
            is_round = _ROUND[0] < spreads.min() and spreads.max() < _ROUND[1]
            settled = settled + 1 if is_round else 0
        raise SolverError(
            "The capacities that meet the pairs are too thin a set to sample. Lower margin, or "
            "state nearly equal rows as a tie."
        )


def check_samplable(problem: PairProblem) -> None:
    """Refuse what has no uniform distribution that the chains can reach."""
    capacities, count, k = problem.capacities, len(problem.names), problem.formulation.k
    if not capacities.has_indices or (k > 2 and capacities.mixes_terms(k)):
        raise ValueError(
            f"Under constraints={capacities.name!r} with k={k}, no rows describe the Möbius "
            "masses, so they cannot be sampled uniformly. Use k=2, or constraints='orig'."
        )
    masses = sum(comb(count, size) for size in range(1, k + 1))
    SAMPLED_MASSES.check(masses, "The capacities to sample have", "Lower k, or drop criteria.")


def sampled_shares(
    problem: PairProblem,
    X: np.ndarray,
    tolerance: float,
    random: np.random.RandomState,
    clock: Clock,
) -> Shares:
    """Sample until each share is within the tolerance, or time is up. Overdue if none was taken."""
    check_samplable(problem)
    compatible = Compatible(problem, X)
    polytope, twins = Polytope.of(problem, compatible), compatible.twins()
    integrals = compatible.integrals[:, : len(polytope.centre)].toarray()
    ranks, losses = np.zeros((_CHAINS, len(X), len(X)), np.int32), np.zeros((len(X), len(X)), int)
    chains, sweeps = Chains(polytope, random), 0
    with one_blas_thread():
        chains.round_off(clock)
        while True:
            starts = chains.points @ integrals.T
            scores = starts[:, None] + chains.advance() @ (chains.axes @ integrals.T)
            for own_scores, own_ranks in zip(scores, ranks, strict=True):
                count_ranks(own_scores.take(twins, axis=1), own_ranks, losses)
            sweeps += _SWEEPS
            errors = ranks.std(axis=0, ddof=1) / sweeps / np.sqrt(_CHAINS)
            report(f"{_CHAINS * sweeps:,} capacities, standard error {errors.max():.2g}")
            # A share as large as the tolerance must have had its chance to be seen at all.
            enough = _CHAINS * sweeps * tolerance >= _SWEEPS
            if (enough and ERRORS * errors.max() <= tolerance) or clock.expired:
                return Shares(ranks.mean(axis=0) / sweeps, errors, losses / (_CHAINS * sweeps))
