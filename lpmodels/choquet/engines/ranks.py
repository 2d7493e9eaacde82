"""Solve the MILPs of ``models/ranks.py``: the ranges of ranks, and the pairs to drop."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from itertools import product
from math import ceil, floor
from typing import Any, NamedTuple

import numpy as np
import pyomo.environ as pyo

from lpmodels.choquet.models.compatible import ROUNDING, Compatible, Conflict
from lpmodels.choquet.models.pairs import PairProblem
from lpmodels.choquet.models.ranks import Rivals, add_rank, compatible_model, dropping_model
from lpmodels.common.limits import DROPPED_PAIRS
from lpmodels.common.progress import report
from lpmodels.core.estimator import Solving
from lpmodels.core.proof import CUT_SHORT
from lpmodels.solvers.clock import Clock
from lpmodels.solvers.result import Result, SolverError, Status
from lpmodels.solvers.solve import solve

ENDS = ("best", "worst")
_BOUND_ROUNDING = 1e-4  # by which a solver's bound may pass a whole rank


class RankSearch:
    """``outer`` holds each row's best and worst rank as far as they are bounded, and ``inner`` as
    far as some capacity has been seen to give them. An end is proved tight where the two meet."""

    def __init__(self, problem: PairProblem, X: np.ndarray) -> None:
        self._problem, self._X = problem, X
        self._compatible = Compatible(problem, X)
        self._integrals = self._compatible.integrals.toarray()
        twins = self._compatible.twins()
        self._tied = twins[:, None] == twins
        self._least = np.array([(row - X).min(axis=1) for row in X])  # bounds C(a) - C(b) below
        self._exact = np.zeros(self._least.shape, bool)  # where a linear program gave that bound
        self.inner = np.tile([len(X), 1], (len(X), 1))
        self.outer = np.tile([1, len(X)], (len(X), 1))
        self._see(self._compatible.interior.point)

    def model(self, row: int, end: str) -> pyo.ConcreteModel:
        """The MILP of one end."""
        self._bound_leads(row, Clock())
        add_rank(self._model, row, self._rivals(row), end)
        return self._model

    def run(self, solving: Solving, clock: Clock) -> None:
        """Linear programs settle the rivals that are always on one side, and MILPs the rest."""
        rows = range(len(self._X))
        for row in rows:
            self._bound_leads(row, clock)
        for row in rows:
            rivals = self._rivals(row)
            self.outer[row] = 1 + rivals.above.sum() + np.array([0, rivals.undecided.sum()])
        # One hard end must not take the time of all: each first gets an equal share of it.
        for shared in (False,) if clock.left is None else (True, False):
            for row, side in product(rows, range(2)):
                unproved = self.inner != self.outer
                if unproved[row, side] and not clock.expired:
                    report(f"{unproved.sum()} ends of the ranks' ranges are open")
                    ends_left = unproved.ravel()[2 * row + side :].sum() if shared else 1
                    self._solve(row, side, solving, Clock(clock.share(1 / ends_left)))

    @cached_property
    def _model(self) -> pyo.ConcreteModel:
        return compatible_model(self._problem, self._X)

    def _rivals(self, row: int) -> Rivals:
        return Rivals(self._least[row], -self._least[:, row], self._tied[row])

    def _bound_leads(self, row: int, clock: Clock) -> None:
        """The least and the greatest lead over each undecided rival."""
        for rival in np.flatnonzero(self._rivals(row).undecided):
            for a, b in ((row, rival), (rival, row)):
                if not (self._exact[a, b] or clock.expired):
                    lead = self._integrals[a] - self._integrals[b]
                    self._least[a, b], x = self._compatible.least(lead)
                    self._exact[a, b] = True
                    self._see(x)

    def _see(self, x: np.ndarray) -> None:
        """Widen ``inner`` by a capacity. A tie that is not always one counts against each end."""
        scores = self._integrals @ x
        leads = scores[:, None] - scores
        best = 1 + (~self._tied & (leads <= ROUNDING)).sum(axis=1)
        worst = 1 + (~self._tied & (leads < -ROUNDING)).sum(axis=1)
        self.inner[:, 0] = np.minimum(self.inner[:, 0], best)
        self.inner[:, 1] = np.maximum(self.inner[:, 1], worst)

    def _solve(self, row: int, side: int, solving: Solving, clock: Clock) -> None:
        add_rank(self._model, row, self._rivals(row), ENDS[side])
        sign, further = ((1, min), (-1, max))[side]

        def can_pass(rivals: list[int]) -> bool:
            if rivals:
                leads = sign * (self._integrals[row] - self._integrals[rivals])
                widest = self._compatible.widest(leads)
                if widest.value <= ROUNDING:
                    return False
                self._see(widest.x[:-1])
            return True

        result, kept = _keep_most(self._model, self._model.rank, can_pass, solving, clock)
        if kept is not None:
            rank = round(pyo.value(self._model.rank.objective))
            self.inner[row, side] = further(self.inner[row, side], rank)
        if kept is not None and result.status == Status.OPTIMAL:
            self.outer[row, side] = self.inner[row, side]
        elif result.bound is not None:
            if side == 0:
                bound = max(self.outer[row, side], ceil(result.bound - _BOUND_ROUNDING))
            else:
                bound = min(self.outer[row, side], floor(result.bound + _BOUND_ROUNDING))
            self.outer[row, side] = further(bound, self.inner[row, side])


class Dropped(NamedTuple):
    """Positions among the problem's pairs, and whether no lighter set will do."""

    pairs: np.ndarray
    proved: bool


def pairs_to_drop(problem: PairProblem, solving: Solving, clock: Clock) -> Dropped | None:
    """None if time ran out before any set was found."""

    def can_meet(kept: list[int]) -> bool:
        chosen = np.array(kept, int)
        try:
            Compatible(replace(problem, pairs=problem.pairs[chosen], given=problem.given[chosen]))
        except Conflict:
            return False
        return True

    every = np.arange(len(problem.pairs))
    if can_meet(every.tolist()):
        return Dropped(every[:0], True)
    DROPPED_PAIRS.check(len(every), "A set to drop is sought among", "Fit without margin instead.")
    model = dropping_model(problem)
    result, kept = _keep_most(model, model, can_meet, solving, clock)
    if kept is None:
        return None
    return Dropped(np.setdiff1d(every, kept), result.status == Status.OPTIMAL)


def _keep_most(
    model: pyo.ConcreteModel,
    block: Any,
    can_keep: Callable[[list[int]], bool],
    solving: Solving,
    clock: Clock,
) -> tuple[Result, list[int] | None]:
    """Solve, and give the indices whose ``block.given_up`` is 0, or None if no point was found.

    A solver's tolerance can fake a small lead. So ``can_keep`` checks its choice by a linear
    program, and a choice that fails is cut off.
    """
    block.refuted = pyo.ConstraintList(doc="one of these must be given up")
    while True:
        result = solve(
            model,
            solving.solver,
            gap=0.0,
            time_limit=clock.left,
            solver_options=solving.solver_options,
        )
        if result.objective is None and result.status not in CUT_SHORT:
            raise SolverError(
                f"{result.solver} ended as {result.status} with no point, on a MILP that is "
                f"feasible. Try another solver. {result.message}"
            )
        if result.objective is None:
            return result, None
        kept = [index for index, z in block.given_up.items() if z.value < 0.5]
        if can_keep(kept):
            return result, kept
        block.refuted.add(pyo.quicksum(block.given_up[index] for index in kept) >= 1)
