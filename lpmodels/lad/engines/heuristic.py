"""The beam search as a stage of column generation. It finds rules quickly, and proves nothing."""

import math
from dataclasses import replace
from typing import Any

from lpmodels.core.proof import CUT_SHORT, Proof
from lpmodels.lad.engines.pool import Engine
from lpmodels.lad.models.problem import RuleWeights, scores_of
from lpmodels.lad.models.regression import PenalisedProblem
from lpmodels.pricing.exhaustive import sweep_work
from lpmodels.pricing.histogram import HistogramPricer
from lpmodels.pricing.table import BinaryTable
from lpmodels.solvers.clock import Clock
from lpmodels.solvers.generation.rounds import MasterSolution, Progress, Stages, run_rounds
from lpmodels.solvers.result import Status

_ROUNDS, _LAST_ROUNDS = 2, 30  # at one penalty of a path, and the most before an exact round
_FIRST_CHARGE = 0.02  # of the sum of typical duals: about where the first rules enter
_MOST_HALVINGS = 6  # of the penalty, on the way to the final one
_LOOSE, _TIGHT = 0.02, 0.002  # the range of the gaps that the beam search can speak for
_AHEAD = 0.7  # of the gap: what the beam search aims at, so that the next exact round may prove it
_USUAL_DEGREE = 3
# A round's steps for each column of the master: some, and more for each cell of the table
_WORK_A_COLUMN, _WORK_A_CELL = 5e4, 0.15
_FEW_COLUMNS = 100  # fewer make a round no quicker
_FIRST_WORK, _LATER_WORK = 4, 2  # of the beam search, in exact rounds: before one, and between two


class BeamStage:
    """Takes up to so many rounds, or fewer if its best find, taken as a bound, meets the gap."""

    counted = False

    def __init__(self, beam: HistogramPricer, gap: float, rounds: float) -> None:
        self._beam, self._gap, self._left = beam, gap, rounds

    def improve(
        self, master: Any, solution: MasterSolution, run: Progress, clock: Clock
    ) -> int | None:
        if self._left < self._cost(master) or clock.expired:
            return None
        found, problem = self._beam.guess(solution.duals, solution.values), master.problem
        allowed = problem.allowed_gap(solution.objective, self._gap * problem.gap_share)
        if solution.objective - master.bound(solution, found) <= allowed:
            return None
        self._left -= self._cost(master)
        return master.add(found.columns)

    def _cost(self, master: Engine) -> float:
        return 1


class BeamBeforeExact(BeamStage):
    """Takes as many rounds as cost a few exact ones: at the start, and after each that added a
    column. So where exact pricing is quick, the beam search soon gives way."""

    def __init__(self, beam: HistogramPricer, gap: float, table: BinaryTable) -> None:
        self._exact_work, self._exact_rounds = sweep_work(table, _USUAL_DEGREE), 0
        super().__init__(beam, max(_AHEAD * gap, _TIGHT), _FIRST_WORK * self._exact_work)

    def improve(
        self, master: Any, solution: MasterSolution, run: Progress, clock: Clock
    ) -> int | None:
        if len(run.history) > self._exact_rounds:
            self._exact_rounds = len(run.history)
            self._left = _LATER_WORK * self._exact_work if run.history[-1].columns_added else 0
        return super().improve(master, solution, run, clock)

    def _cost(self, master: Engine) -> float:
        """Of a round, master included, in the steps of ``sweep_work``."""
        a_column = _WORK_A_COLUMN + _WORK_A_CELL * master.problem.table.bins.size
        most = _FIRST_WORK * self._exact_work / _LAST_ROUNDS
        return max(max(len(master.pool.columns), _FEW_COLUMNS) * a_column, most)


def descend(
    master: Engine, beam: HistogramPricer, gap: float, clock: Clock
) -> tuple[RuleWeights, Proof]:
    """The model after a few rounds of the beam search alone."""
    run = Progress(maximize=False, gap=0.0, absolute_gap=0.0)
    with run.kept():
        run_rounds(master, Stages(heuristics=[BeamStage(beam, gap, _ROUNDS)]), run, clock)
    if run.best is None and run.status == Status.INTERRUPTED:
        run.best = master.solve(0.0)
    return unproved(master, run)


def approach(
    master: Engine, beam: HistogramPricer, clock: Clock
) -> tuple[RuleWeights, Proof] | None:
    """Take a master without columns along a path of stronger penalties.

    Returns the model so far if a limit cuts that short.
    """
    problem = master.problem
    assert isinstance(problem, PenalisedProblem)
    for factor in _stronger(problem):
        master.retarget(problem.charging(factor * problem.penalty, factor * problem.literal_cost))
        weights, proof = descend(master, beam, _LOOSE, clock)
        master.retarget(problem)
        if proof.status in CUT_SHORT:
            objective = problem.objective(weights, scores_of(problem.table, weights))
            return weights, replace(proof, objective=objective)
    return None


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
