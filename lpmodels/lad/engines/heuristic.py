"""The beam search as a stage of column generation. It finds rules quickly, and proves nothing."""

import math
from dataclasses import replace
from typing import Any, Self

from lpmodels.core.proof import CUT_SHORT, Proof
from lpmodels.lad.engines.pool import Engine
from lpmodels.lad.models.problem import RuleWeights, scores_of
from lpmodels.lad.models.regression import PenalisedProblem
from lpmodels.pricing.histogram import HistogramPricer, sweep_work
from lpmodels.solvers.clock import Clock
from lpmodels.solvers.generation.rounds import MasterSolution, Progress, Stages, run_rounds
from lpmodels.solvers.result import Status

_ROUNDS, _LAST_ROUNDS = 3, 20  # at one penalty of a path, and at that of the final model
_FIRST_CHARGE = 0.02  # of the sum of typical duals: about where the first rules enter
_MOST_HALVINGS = 6  # of the penalty, on the way to the final one
_LOOSE, _TIGHT = 0.02, 0.002  # the range of the gaps that the beam search can speak for
_AHEAD = 0.7  # of the gap: what the beam search aims at, so that the next exact round may prove it
_USUAL_DEGREE, _BEAM_WORK = 3, 200  # the steps of a beam search, for each cell of the table


class BeamStage:
    """Takes some rounds at the start, and some after each exact round that added a column.

    It leaves a round to the exact pricer sooner if its best find, taken as a bound, meets the gap.
    """

    counted = False

    def __init__(self, beam: HistogramPricer, gap: float, first: int, later: int = 0) -> None:
        self._beam, self._gap, self._left, self._later = beam, gap, first, later
        self._exact_rounds = 0

    @classmethod
    def between_exact_rounds(cls, master: Engine, beam: HistogramPricer, gap: float) -> Self:
        """With as many rounds as cost about one exact round."""
        table = master.problem.table
        work = sweep_work(table, _USUAL_DEGREE) / (_BEAM_WORK * table.bins.size)
        return cls(beam, max(_AHEAD * gap, _TIGHT), 0, int(min(max(work, 1), _LAST_ROUNDS)))

    def improve(
        self, master: Any, solution: MasterSolution, run: Progress, clock: Clock
    ) -> int | None:
        if len(run.history) > self._exact_rounds:
            self._exact_rounds = len(run.history)
            self._left = self._later if run.history[-1].columns_added else 0
        if not self._left or clock.expired:
            return None
        found, problem = self._beam.guess(solution.duals, solution.values), master.problem
        allowed = problem.allowed_gap(solution.objective, self._gap * problem.gap_share)
        if solution.objective - master.bound(solution, found) <= allowed:
            return None
        self._left -= 1
        return master.add(found.columns)


def descend(
    master: Engine, beam: HistogramPricer, gap: float, clock: Clock, rounds: int = _ROUNDS
) -> tuple[RuleWeights, Proof]:
    """The model after a few rounds of the beam search alone."""
    run = Progress(maximize=False, gap=0.0, absolute_gap=0.0)
    with run.kept():
        run_rounds(master, Stages(heuristics=[BeamStage(beam, gap, rounds)]), run, clock)
    if run.best is None and run.status == Status.INTERRUPTED:
        run.best = master.solve(0.0)
    return unproved(master, run)


def approach(
    master: Engine, beam: HistogramPricer, gap: float, clock: Clock, cold: bool
) -> tuple[RuleWeights, Proof]:
    """Come close to the optimum. A ``cold`` master first takes a path of stronger penalties."""
    problem = master.problem
    assert isinstance(problem, PenalisedProblem)
    for factor in _stronger(problem) if cold else ():
        master.retarget(problem.charging(factor * problem.penalty, factor * problem.literal_cost))
        weights, proof = descend(master, beam, _LOOSE, clock, _ROUNDS - 1)
        master.retarget(problem)
        if proof.status in CUT_SHORT:
            objective = problem.objective(weights, scores_of(problem.table, weights))
            return weights, replace(proof, objective=objective)
    return descend(master, beam, max(gap, _TIGHT), clock, _LAST_ROUNDS)


def _stronger(problem: PenalisedProblem) -> list[int]:
    """Factors on the charges, halving from about where the first rules enter."""
    least_charge = problem.penalty + problem.literal_cost
    if not least_charge:
        return []
    first_charge = _FIRST_CHARGE * (problem.slope * problem.table.rows)
    halvings = int(math.log2(max(first_charge / least_charge, 1)))
    return [2**k for k in range(min(halvings, _MOST_HALVINGS), 0, -1)]


def unproved(master: Engine, run: Progress) -> tuple[RuleWeights, Proof]:
    """The best model of a run that proves nothing."""
    problem = master.problem
    weights = problem.baseline() if run.best is None else run.best.values
    objective = problem.objective(weights, master.pool.scores(weights))
    status = run.status if run.status in (Status.TIME_LIMIT, Status.INTERRUPTED) else None
    return weights, Proof(
        objective=objective, bound=problem.least, status=status or Status.FEASIBLE
    )
