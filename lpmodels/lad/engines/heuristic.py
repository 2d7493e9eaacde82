"""Column generation on the beam search. Its best find stands in for a bound, and is never kept."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from lpmodels.core.proof import CUT_SHORT, Proof
from lpmodels.lad.engines.pool import Engine
from lpmodels.lad.models.problem import RuleProblem, RuleWeights, scores_of
from lpmodels.lad.models.regression import PenalisedProblem
from lpmodels.pricing.histogram import HistogramPricer, sweep_work
from lpmodels.pricing.pricer import Column
from lpmodels.solvers.clock import Clock
from lpmodels.solvers.generation.rounds import MasterSolution, Pricer
from lpmodels.solvers.result import Status

_ROUNDS, _LAST_ROUNDS = 3, 20  # at one penalty of a path, and at that of the final model
_FIRST_CHARGE = 0.02  # of the sum of typical duals: about where the first rules enter
_LOOSE, _TIGHT = 0.02, 0.002  # the range of the gaps that the beam search can speak for
_EXACT_ROUNDS = 4
_USUAL_DEGREE, _BEAM_WORK = 3, 200  # the steps of a beam search, for each cell of the table
_THINNINGS, _PART = 5, 0.5  # steps of dropping rules, each with this share of what the gap has left
_OF_THE_GAIN = 0.05  # the most that dropping rules may cost, of what they gain over a constant
_SAFELY = 0.999  # of the gap, so that rounding cannot carry a model past it


def descend(
    master: Engine, beam: HistogramPricer, gap: float, clock: Clock, rounds: int = _ROUNDS
) -> tuple[RuleWeights, Proof]:
    """The model after a few rounds."""
    try:
        solution, status = _rounds(master, beam, gap, clock, rounds), Status.FEASIBLE
    except KeyboardInterrupt:
        solution, status = master.solve(0.0), Status.INTERRUPTED
    return _unproved(master, solution, Status.TIME_LIMIT if clock.expired else status)


def _rounds(
    master: Engine, beam: HistogramPricer, gap: float, clock: Clock, most: int
) -> MasterSolution | None:
    """They end early if the search finds nothing that could close more than the gap."""
    solution = master.solve(clock.left)
    for _ in range(most):
        if solution is None or clock.expired:
            break
        found = beam.guess(solution.duals, solution.values)
        if _within(solution, master.bound(solution, found), gap, master):
            break
        master.add(found.columns)
        solution = master.solve(clock.left)
    return solution


def approach(
    master: Engine, beam: HistogramPricer, gap: float, clock: Clock, cold: bool
) -> tuple[RuleWeights, Proof]:
    """Come close to the optimum. A ``cold`` master first takes a path of stronger penalties."""
    problem = master.problem
    assert isinstance(problem, PenalisedProblem)
    least, first = problem.penalty + problem.literal_cost, problem.slope * problem.table.rows
    halvings = int(math.log2(max(_FIRST_CHARGE * first / least, 1))) if cold and least else 0
    for factor in (2**k for k in range(min(halvings, 6), 0, -1)):
        master.retarget(problem.charging(factor * problem.penalty, factor * problem.literal_cost))
        weights, proof = descend(master, beam, _LOOSE, clock, _ROUNDS - 1)
        master.retarget(problem)
        if proof.status in CUT_SHORT:
            objective = problem.objective(weights, scores_of(problem.table, weights))
            return weights, replace(proof, objective=objective)
    return descend(master, beam, max(gap, _TIGHT), clock, _LAST_ROUNDS)


class Guessing:
    """A master that, after each exact round, takes what the beam search finds before it answers."""

    def __init__(self, master: Engine, beam: HistogramPricer, gap: float, clock: Clock) -> None:
        self._master, self._beam, self._gap, self._clock = master, beam, gap, clock
        self._added, table = False, master.problem.table
        work = sweep_work(table, _USUAL_DEGREE) / (_BEAM_WORK * table.bins.size)
        self._rounds = int(min(max(work, 1), _LAST_ROUNDS))  # about as dear as one exact round

    def __getattr__(self, name: str) -> Any:
        return getattr(self._master, name)

    def add(self, columns: Sequence[Column]) -> int:
        self._added = bool(added := self._master.add(columns))
        return added

    def solve(self, time_limit: float | None) -> MasterSolution | None:
        rounds, self._added = self._rounds * self._added, False
        return _rounds(self._master, self._beam, max(0.7 * self._gap, _TIGHT), self._clock, rounds)


def prove_in_part(
    master: Engine, pricer: Pricer, degree: int, gap: float, clock: Clock
) -> tuple[RuleWeights, Proof]:
    """With a pricer that is exact up to this degree, a bound on the models of such rules."""
    solution, status, partial, duals = None, Status.FEASIBLE, None, None
    try:
        for _ in range(_EXACT_ROUNDS):
            if (solved := master.solve(clock.left)) is None:
                break
            solution = solved
            priced = pricer.price(solution.duals, clock.left)
            partial = degree, master.bound(solution, priced)
            duals = tuple(solution.duals.weights.tolist())
            if clock.expired or _within(solution, partial[1], gap, master):
                break
            master.add(priced.columns)
    except KeyboardInterrupt:
        status = Status.INTERRUPTED
    weights, proof = _unproved(master, solution, Status.TIME_LIMIT if clock.expired else status)
    return weights, replace(proof, partial=partial, duals=duals)


def thinned(
    master: Any, weights: RuleWeights, proof: Proof, gap: float, clock: Clock
) -> tuple[RuleWeights, Proof]:
    """Drop the rules that matter least, for as long as the objective stays within the gap."""
    objective, most, part = proof.objective, worst_allowed(master.problem, proof, gap), _PART
    with suppress(KeyboardInterrupt):
        for _ in range(_THINNINGS):
            if clock.expired or not (fewer := master.with_fewer_rules(part * (most - objective))):
                break
            if (solution := fewer.solve(clock.left)).objective > most:
                part /= 3
            else:
                master, weights, objective = fewer, solution.values, solution.objective
    return weights, replace(proof, objective=objective)


def worst_allowed(problem: RuleProblem, proof: Proof, gap: float) -> float:
    """The objective that a simpler model may have: one that is still proved, if this one is."""
    allowed = problem.allowed_gap(proof.objective, gap * problem.gap_share)
    sense, room = -1 if problem.maximize else 1, _PART * allowed
    if proof.status == Status.OPTIMAL:
        room = _SAFELY * allowed - sense * (proof.objective - proof.bound)
    # Where the signal is weak, the gap is a large part of all that the rules gain.
    constant = problem.baseline()
    gain = abs(problem.objective(constant, scores_of(problem.table, constant)) - proof.objective)
    return proof.objective + sense * min(room, _OF_THE_GAIN * gain)


def _within(solution: MasterSolution, bound: float, gap: float, master: Engine) -> bool:
    problem = master.problem
    allowed = problem.allowed_gap(solution.objective, gap * problem.gap_share)
    return solution.objective - bound <= allowed


def _unproved(
    master: Engine, solution: MasterSolution | None, status: Status
) -> tuple[RuleWeights, Proof]:
    """No loss is negative, so 0 is a bound."""
    problem = master.problem
    weights = problem.baseline() if solution is None else solution.values
    objective = problem.objective(weights, master.pool.scores(weights))
    return weights, Proof(objective=objective, bound=0.0, status=status)
