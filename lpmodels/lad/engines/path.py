"""Column generation on one problem, or on a path of problems that share their rows."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from lpmodels.common import progress
from lpmodels.core.estimator import Solving
from lpmodels.core.proof import CUT_SHORT, Proof, judge
from lpmodels.lad.engines.budget import BudgetSearch, rule_columns
from lpmodels.lad.engines.choose import engine_for
from lpmodels.lad.engines.heuristic import (
    Guessing,
    approach,
    descend,
    prove_in_part,
    thinned,
    worst_allowed,
)
from lpmodels.lad.engines.linear import with_term_pricing
from lpmodels.lad.engines.newton import NewtonMaster
from lpmodels.lad.engines.pool import Engine
from lpmodels.lad.engines.searches import BEAM, exact_pricer, is_guessed, provable_degree
from lpmodels.lad.engines.softer import best_at_larger_nu, centred, has_no_margin
from lpmodels.lad.engines.sparsify import (
    ListPricer,
    basic_weights,
    tidy,
    without_negations,
    without_negligible,
)
from lpmodels.lad.models.problem import (
    ConjunctionProblem,
    RuleProblem,
    RuleWeights,
    scores_of,
)
from lpmodels.pricing.histogram import HistogramPricer
from lpmodels.pricing.pricer import Column
from lpmodels.pricing.problem import Admissible
from lpmodels.solvers.clock import Clock
from lpmodels.solvers.generation.driver import generate_columns
from lpmodels.solvers.generation.rounds import Pricer, Round
from lpmodels.solvers.registry import normal_name
from lpmodels.solvers.result import Status

_LEAST_GAP_TO_THIN, _PROVED_SHARE = 1e-3, 0.7  # of the gap; dropping rules may use the rest
_PATH_SEARCH, _FINAL_SEARCH = (2, 2e-3), (12, 2e-4)  # a budget's rounds, and the gain that counts
_REFIT_GAP = 2e-3
_LAST_REFIT = 0.1  # seconds past the time limit, since a model over its budget is no answer


@dataclass(frozen=True, kw_only=True)
class Effort:
    """How to solve, and when to stop."""

    solving: Solving
    gap: float
    clock: Clock
    max_rules: int | None = None


class RulePath:
    """Solves each problem from the columns and the solution of the one before."""

    def __init__(self, limits: Mapping[int, Admissible], effort: Effort) -> None:
        self._effort, self._limits, self.candidates = effort, limits, list[Column]()
        self._budget: BudgetSearch | None = None
        self._kept: tuple[RuleWeights, Proof] | None = None
        self._master: Engine | None = None
        self._pricer: Pricer | None = None
        self._beam: HistogramPricer | None = None

    @property
    def solver(self) -> str:
        return self._master.solver if self._master else ""

    def solve(
        self, problem: RuleProblem, start: Sequence[Column] = (), *, final: bool = False
    ) -> tuple[RuleWeights, Proof]:
        """A ``final`` model is proved and tidied, and its rounds are reported."""
        effort = self._effort
        if self._master is None:
            self._master = engine_for(problem, effort.solving)
            if isinstance(self._master, NewtonMaster) and is_guessed(problem, self._limits):
                beam = HistogramPricer(problem.table, self._limits, problem.discount)
                self._beam = with_term_pricing(beam, problem, self._limits)
        else:
            self._master.retarget(problem)
        if start:
            self._master.add(start)
        if self._kept is not None:  # a path that has reached its budget stays at it
            return self._within_budget(problem, *self._kept, final=False)
        if final or self._beam is None:
            weights, proof = self._proved(self._master, cold=not start, final=final)
        else:
            weights, proof = descend(self._master, self._beam, effort.gap, effort.clock)
        if final:
            weights, proof = self._simplified(problem, weights, proof)
        if effort.max_rules is None:
            return weights, proof
        if len(rule_columns(weights)) <= effort.max_rules and not has_no_margin(problem, weights):
            return weights, proof
        weights, proof = self._within_budget(problem, tidy(problem.table, weights), proof, final)
        return self._simplified(problem, weights, proof) if final else (weights, proof)

    def _simplified(
        self, problem: RuleProblem, weights: RuleWeights, proof: Proof
    ) -> tuple[RuleWeights, Proof]:
        """Without the rules that say nothing, and with the same status."""
        gap = self._effort.gap
        if self.solver == "ipopt" and proof.status == Status.OPTIMAL:
            basic = basic_weights(problem, weights, bool(problem.literal_cost))
            if judged(problem, basic, proof, gap)[1].status == Status.OPTIMAL:
                weights = basic
        weights = without_negations(problem, tidy(problem.table, weights))
        weights = without_negligible(problem, weights, worst_allowed(problem, proof, gap))
        weights, simpler = judged(problem, weights, proof, gap)
        return weights, replace(simpler, status=proof.status)

    def _proved(self, master: Any, cold: bool, final: bool) -> tuple[RuleWeights, Proof]:
        effort, problem, longest = self._effort, master.problem, self._limits[1].max_degree
        pricing, degree = effort.solving.pricing, None
        if normal_name(pricing) == BEAM:
            degree = provable_degree(problem.table, longest)
        search = self._pricer = self._pricer or exact_pricer(problem, self._limits, pricing, degree)
        pricer, callback = (
            with_term_pricing(search, problem, self._limits),
            report if final else None,
        )
        guessed = self._beam and isinstance(search, HistogramPricer) and not effort.solving.max_iter
        has_room = final and effort.gap >= _LEAST_GAP_TO_THIN
        effort = replace(effort, gap=effort.gap * (_PROVED_SHARE if has_room else 1))
        if guessed:
            weights, proof = approach(master, pricer, effort.gap, effort.clock, cold)
            if proof.status in CUT_SHORT:
                return weights, proof
            master = Guessing(master, pricer, effort.gap, effort.clock)
        if degree not in (None, longest):
            weights, proof = prove_in_part(master, pricer, degree, effort.gap, effort.clock)
        else:
            weights, proof = _generate(master, pricer, effort, callback)
        if has_room and proof.status != Status.INTERRUPTED:  # it may have ended within the gap
            within = judged(problem, weights, proof, self._effort.gap, proof.status)[1]
            proof = replace(proof, status=within.status)
        # With a discount, the last tenths of a percent take a great many rules of little weight.
        thins = has_room and problem.discount > 0 and NewtonMaster.accepts(problem, "newton")
        if thins and proof.status in (Status.OPTIMAL, Status.FEASIBLE):
            return self._thinned(master, weights, proof)
        return weights, proof

    def _thinned(
        self, master: Any, weights: RuleWeights, proof: Proof
    ) -> tuple[RuleWeights, Proof]:
        """Newton's method picks the rules to drop, and the fit's own solver weighs the rest."""
        effort, problem = self._effort, master.problem
        if isinstance(self._master, NewtonMaster):
            return thinned(master, weights, proof, effort.gap, effort.clock)
        newton, columns = NewtonMaster(problem, Solving()), rule_columns(weights)
        newton.add(columns)
        closely = replace(effort, solving=Solving(), gap=_REFIT_GAP)
        _generate(newton, ListPricer(problem, columns), closely, None)
        fewer, _ = thinned(newton, weights, proof, effort.gap, effort.clock)
        fewer = self._refit(problem, effort, rule_columns(fewer))
        objective = problem.objective(fewer, scores_of(problem.table, fewer))
        if objective > worst_allowed(problem, proof, effort.gap):
            return weights, proof
        return fewer, replace(proof, objective=objective)

    def _within_budget(
        self, problem: RuleProblem, weights: RuleWeights, proof: Proof, final: bool
    ) -> tuple[RuleWeights, Proof]:
        """Along a path, the proof is that of an earlier problem, and says only how it ended."""
        effort = self._effort
        assert effort.max_rules is not None
        budget = self._budget or BudgetSearch(problem, self._limits, effort.max_rules)
        self._budget = budget
        rounds, gap = _FINAL_SEARCH if final else _PATH_SEARCH
        if len(rule_columns(weights)) > effort.max_rules:
            rounds += 1
        searching = replace(effort, solving=Solving(), gap=gap)

        def search(posed: RuleProblem) -> RuleWeights:
            refit = partial(self._refit, posed, searching)
            return budget.improve(posed, weights, refit, rounds, gap, effort.clock)

        searched, found = problem, search(problem)
        if has_no_margin(problem, found):
            searched, found = best_at_larger_nu(problem, search, effort.clock)
        status = Status.FEASIBLE if proof.status == Status.OPTIMAL else proof.status
        if not final:
            self._kept = centred(problem, searched, found), replace(proof, status=status)
            return self._kept
        self.candidates = budget.candidates
        found = centred(problem, searched, self._refit(searched, effort, rule_columns(found)))
        return judged(problem, found, proof, effort.gap, status)

    def _refit(
        self, problem: RuleProblem, effort: Effort, columns: Sequence[Column]
    ) -> RuleWeights:
        left, solving = effort.clock.left, replace(effort.solving, max_iter=None)
        clock = Clock(left if left is None else max(left, _LAST_REFIT))
        master = engine_for(problem, solving)
        master.add(columns)
        effort = replace(effort, solving=solving, clock=clock, gap=min(effort.gap, _REFIT_GAP))
        weights, proof = _generate(master, ListPricer(problem, columns), effort, None)
        if proof.status == Status.INTERRUPTED:
            raise KeyboardInterrupt
        return weights


def _generate(
    master: Engine, pricer: Pricer, effort: Effort, callback: Callable[[Round], None] | None
) -> tuple[RuleWeights, Proof]:
    problem = master.problem
    outcome = generate_columns(
        master,
        pricer,
        gap=effort.gap * problem.gap_share,
        absolute_gap=problem.resolution,
        time_limit=effort.clock.left,
        max_iter=effort.solving.max_iter,
        callback=callback,
    )
    weights = problem.baseline() if outcome.solution is None else outcome.solution.values
    if (objective := outcome.objective) is None:
        objective = problem.objective(weights, scores_of(problem.table, weights))
    duals = None if outcome.duals is None else tuple(outcome.duals.weights.tolist())
    proof = Proof(
        objective=objective,
        bound=outcome.bound,
        status=outcome.status,
        history=outcome.history,
        duals=duals,
    )
    if proof.status == Status.STALLED:  # short of its share of the gap, but perhaps not of the gap
        return judged(problem, weights, proof, effort.gap, Status.STALLED)
    return weights, proof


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
