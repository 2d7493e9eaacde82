"""Column generation on the beam search. Its best find stands in for a bound, and is never kept."""

import math
from dataclasses import replace

from lpmodels.lad.engines.pool import Engine
from lpmodels.lad.models.problem import RuleWeights, scores_of
from lpmodels.lad.models.regression import PenalisedProblem
from lpmodels.pricing.histogram import HistogramPricer
from lpmodels.proof import CUT_SHORT, Proof
from solvers.clock import Clock
from solvers.column_generation import MasterSolution, Pricer
from solvers.result import Status

_ROUNDS, _LAST_ROUNDS = 3, 12  # at one penalty of a path, and at that of the final model
_FIRST_CHARGE = 0.02  # of the sum of typical duals: about where the first rules enter
_LOOSE, _TIGHT = 0.02, 0.002  # the range of the gaps that the beam search can speak for
_EXACT_ROUNDS = 4


def descend(
    master: Engine, beam: HistogramPricer, gap: float, clock: Clock, rounds: int = _ROUNDS
) -> tuple[RuleWeights, Proof]:
    """A few rounds, or fewer if the search finds nothing that could close more than the gap."""
    solution, status = None, Status.FEASIBLE
    try:
        solution = master.solve(clock.left)
        for _ in range(rounds):
            if solution is None or clock.expired:
                break
            found = beam.guess(solution.duals, solution.values)
            if _within(solution, master.bound(solution, found), gap, master):
                break
            master.add(found.columns)
            solution = master.solve(clock.left)
    except KeyboardInterrupt:
        status = Status.INTERRUPTED
    return _unproved(master, solution, Status.TIME_LIMIT if clock.expired else status)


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
    return descend(master, beam, max(gap / 2, _TIGHT), clock, _LAST_ROUNDS)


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
