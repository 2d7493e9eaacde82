"""Column generation on one problem, or on a path of problems that share their rows."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from lpmodels.core.estimator import Solving
from lpmodels.core.proof import Proof
from lpmodels.lad.engines.budget import BudgetSearch, rule_columns
from lpmodels.lad.engines.choose import engine_for
from lpmodels.lad.engines.generation import Effort, generate, generate_in_part, judged, report
from lpmodels.lad.engines.heuristic import BeamBeforeExact, approach, descend
from lpmodels.lad.engines.linear import with_term_pricing
from lpmodels.lad.engines.newton import NewtonMaster, is_smooth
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
from lpmodels.lad.engines.thinning import relaxed, thinned, worst_allowed
from lpmodels.lad.models.problem import (
    RuleProblem,
    RuleWeights,
    scores_of,
)
from lpmodels.pricing.histogram import HistogramPricer
from lpmodels.pricing.pricer import Column
from lpmodels.pricing.problem import Admissible
from lpmodels.solvers.clock import Clock
from lpmodels.solvers.generation.rounds import Stages, SupportsPrice
from lpmodels.solvers.registry import normal_name
from lpmodels.solvers.result import Status

_LEAST_GAP_TO_THIN, _PROVED_SHARE = 1e-3, 0.5  # of the gap; dropping rules may use the rest
_PATH_SEARCH, _FINAL_SEARCH = (2, 2e-3), (12, 2e-4)  # a budget's rounds, and the gain that counts
_REFIT_GAP, _CLOSE_GAP = 2e-3, 5e-4
_LAST_REFIT = 0.1  # seconds past the time limit, since a model over its budget is no answer


class RulePath:
    """Solves each problem from the columns and the solution of the one before."""

    def __init__(self, limits: Mapping[int, Admissible], effort: Effort) -> None:
        self._effort, self._limits, self.candidates = effort, limits, list[Column]()
        self._budget: BudgetSearch | None = None
        self._kept: tuple[RuleWeights, Proof] | None = None
        self._master: Engine | None = None
        self._pricer: SupportsPrice | None = None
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

    def _proved(self, master: Engine, cold: bool, final: bool) -> tuple[RuleWeights, Proof]:
        """Generate columns to a proof. A final model is proved closer than it need be, and the
        rest of the gap is spent on dropping rules."""
        problem, gap = master.problem, self._effort.gap
        if not final or gap < _LEAST_GAP_TO_THIN:
            return self._generated(master, self._effort, cold, final)
        closer = replace(self._effort, gap=gap * _PROVED_SHARE)
        weights, proof = self._generated(master, closer, cold, final)
        if proof.status != Status.INTERRUPTED:  # a limit may have ended it within the gap
            within = judged(problem, weights, proof, gap * problem.gap_share, proof.status)[1]
            proof = replace(proof, status=within.status)
        # With a discount, the last tenths of a percent take a great many rules of little weight.
        thins = problem.discount > 0 and is_smooth(problem)
        if thins and proof.status in (Status.OPTIMAL, Status.FEASIBLE):
            worst, count = worst_allowed(problem, proof, gap), len(weights)
            weights, proof = self._thinned(master, weights, proof)
            if len(weights) < count and not self._effort.clock.expired:
                return self._relaxed(problem, weights, proof, worst)
        return weights, proof

    def _relaxed(
        self, problem: Any, weights: RuleWeights, proof: Proof, worst: float
    ) -> tuple[RuleWeights, Proof]:
        closely = replace(self._effort, gap=_CLOSE_GAP)
        refit = partial(self._refit, effort=closely, columns=rule_columns(weights))
        with suppress(KeyboardInterrupt):  # the model is whole without this
            weights = relaxed(problem, weights, worst, refit)
        objective = problem.objective(weights, scores_of(problem.table, weights))
        return weights, replace(proof, objective=objective)

    def _generated(
        self, master: Engine, effort: Effort, cold: bool, final: bool
    ) -> tuple[RuleWeights, Proof]:
        """The stages are the beam search, where it is quicker than an exact round, and then the
        exact pricer."""
        problem, longest = master.problem, self._limits[1].max_degree
        pricing, degree = effort.solving.pricing, None
        if normal_name(pricing) == BEAM:
            degree = provable_degree(problem.table, longest)
        search = self._pricer = self._pricer or exact_pricer(problem, self._limits, pricing, degree)
        pricer = with_term_pricing(search, problem, self._limits)

        heuristics = []
        if self._beam and isinstance(search, HistogramPricer) and not effort.solving.max_iter:
            if cold and (cut_short := approach(master, pricer, effort.clock)):
                return cut_short
            heuristics.append(BeamBeforeExact(pricer, effort.gap, problem.table))
        stages = Stages(heuristics=heuristics, exact=[pricer])
        if degree is None or degree == longest:
            return generate(master, stages, effort, report if final else None)
        return generate_in_part(master, stages, effort, degree)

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
        generate(newton, Stages(exact=[ListPricer(problem, columns)]), closely)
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
            return budget.improve(
                posed, weights, refit, rounds, gap * posed.gap_share, effort.clock
            )

        searched, found = problem, search(problem)
        if has_no_margin(problem, found):
            searched, found = best_at_larger_nu(problem, search, effort.clock)
        status = Status.FEASIBLE if proof.status == Status.OPTIMAL else proof.status
        if not final:
            self._kept = centred(problem, searched, found), replace(proof, status=status)
            return self._kept
        self.candidates = budget.candidates
        found = centred(problem, searched, self._refit(searched, effort, rule_columns(found)))
        return judged(problem, found, proof, effort.gap * problem.gap_share, status)

    def _refit(
        self, problem: RuleProblem, effort: Effort, columns: Sequence[Column]
    ) -> RuleWeights:
        left, solving = effort.clock.left, replace(effort.solving, max_iter=None)
        clock = Clock(left if left is None else max(left, _LAST_REFIT))
        master = engine_for(problem, solving)
        master.add(columns)
        effort = replace(effort, solving=solving, clock=clock, gap=min(effort.gap, _REFIT_GAP))
        weights, proof = generate(master, Stages(exact=[ListPricer(problem, columns)]), effort)
        if proof.status == Status.INTERRUPTED:
            raise KeyboardInterrupt
        return weights
