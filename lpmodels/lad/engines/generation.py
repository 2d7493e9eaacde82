"""One run of column generation on a rule problem, and the proof that it leaves."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from lpmodels.common import progress
from lpmodels.core.estimator import Solving
from lpmodels.core.proof import Proof, judge
from lpmodels.lad.engines.heuristic import unproved
from lpmodels.lad.engines.pool import Engine
from lpmodels.lad.engines.sparsify import tidy
from lpmodels.lad.models.problem import ConjunctionProblem, RuleWeights, scores_of
from lpmodels.solvers.clock import Clock
from lpmodels.solvers.generation.rounds import Progress, Round, Stages, run_rounds
from lpmodels.solvers.result import Status

_PARTIAL_ROUNDS = 4  # exact ones, where they cannot prove the whole problem


@dataclass(frozen=True, kw_only=True)
class Effort:
    """How to solve, and when to stop."""

    solving: Solving
    gap: float
    clock: Clock
    max_rules: int | None = None


def generate(
    master: Engine, stages: Stages, effort: Effort, callback: Callable[[Round], None] | None = None
) -> tuple[RuleWeights, Proof]:
    """Run until the exact stage proves the gap, or until a limit."""
    problem = master.problem
    run = Progress(master.maximize, effort.gap * problem.gap_share, problem.resolution, callback)
    with run.kept():
        run_rounds(master, stages, run, effort.clock, effort.solving.max_iter)
    outcome = run.outcome()
    if outcome.solution is None:
        weights = problem.baseline()
        objective = problem.objective(weights, scores_of(problem.table, weights))
    else:
        weights, objective = outcome.solution.values, outcome.solution.objective
    proof = Proof(
        objective=objective,
        bound=outcome.bound,
        status=outcome.status,
        history=outcome.history,
        duals=_certificate(run),
    )
    if proof.status == Status.STALLED:  # short of its share of the gap, but perhaps not of the gap
        return judged(problem, weights, proof, effort.gap, Status.STALLED)
    return weights, proof


class _PartialProgress(Progress):
    """Its bound is on models of short rules only, so a model with long ones may beat it."""

    def verdict(self) -> Status | None:
        allowed = max(self.gap * abs(self.objective), self.absolute_gap)
        return Status.FEASIBLE if self.objective - self.bound <= allowed else None


def generate_in_part(
    master: Engine, stages: Stages, effort: Effort, degree: int
) -> tuple[RuleWeights, Proof]:
    """With a last stage that is exact up to this degree, a bound on the models of such rules."""
    problem = master.problem
    run = _PartialProgress(False, effort.gap * problem.gap_share, problem.resolution)
    rounds = min(effort.solving.max_iter or _PARTIAL_ROUNDS, _PARTIAL_ROUNDS)
    with run.kept():
        run_rounds(master, stages, run, effort.clock, rounds)
    weights, proof = unproved(master, run)
    if run.duals is None:
        return weights, proof
    return weights, replace(proof, partial=(degree, run.bound), duals=_certificate(run))


def _certificate(run: Progress) -> tuple[float, ...] | None:
    return None if run.duals is None else tuple(run.duals.weights.tolist())


def judged(
    problem: ConjunctionProblem,
    weights: RuleWeights,
    earlier: Proof,
    gap: float,
    otherwise: Status = Status.FEASIBLE,
) -> tuple[RuleWeights, Proof]:
    """Weights from elsewhere, tidied, measured in the problem, and held to an earlier bound."""
    weights = tidy(problem.table, weights)
    objective = problem.objective(weights, scores_of(problem.table, weights))
    allowed = problem.allowed_gap(objective, gap)
    proof = judge(
        objective, earlier.bound, maximize=problem.maximize, allowed=allowed, otherwise=otherwise
    )
    status = proof.status if problem.admits(weights) else otherwise
    duals = earlier.duals if abs(proof.bound) < float("inf") else None
    return weights, replace(
        proof, status=status, history=earlier.history, duals=duals, partial=earlier.partial
    )


def report(last: Round) -> None:
    progress.report(f"round {last.round}: objective {last.objective:.6g}, bound {last.bound:.6g}")
