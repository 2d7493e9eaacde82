"""The best OR of ANDs: column generation on the cover model, then the driver's integer finish."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from lpmodels.core.proof import Proof, judge
from lpmodels.lad.engines.generation import Effort, report
from lpmodels.lad.models.cover import CoverProblem
from lpmodels.lad.models.problem import RuleWeights, scores_of
from lpmodels.pricing.bnb import BranchAndBound
from lpmodels.pricing.conjunction import ALWAYS, Conjunction, conjunction_of, literals_of
from lpmodels.pricing.pricer import Column, TablePricer
from lpmodels.pricing.problem import Admissible, PricingProblem
from lpmodels.solvers.clock import Clock
from lpmodels.solvers.generation.driver import generate_columns
from lpmodels.solvers.generation.model_master import ModelColumn, ModelMaster
from lpmodels.solvers.generation.rounds import Priced
from lpmodels.solvers.registry import require
from lpmodels.solvers.result import Status

_MOST_FOUND = 200_000  # conjunctions within the gap, before those that others dominate are dropped
_MOST_LISTED = 20_000  # columns of the last MILP


class CoverPath:
    """Like ``RulePath``. Only a ``final`` model's gap is closed by listing columns."""

    def __init__(self, limits: Admissible, effort: Effort) -> None:
        self._limits, self._effort, self._known = limits, effort, list[Conjunction]()
        self.candidates = list[Column]()
        self.solver = require(effort.solving.solver, duals=True, integers=True)

    def solve(self, problem: CoverProblem, *, final: bool = False) -> tuple[RuleWeights, Proof]:
        effort, solving, m = self._effort, self._effort.solving, problem.model([])
        master = ModelMaster(m, solver=self.solver, solver_options=solving.solver_options)
        pricer = _CoverPricer(problem, self._limits, m, solving.pricing, lists=final)
        # The search for conjunctions takes it that the empty one has been priced.
        start = [ALWAYS] * self._limits.admit(ALWAYS, problem.table) + self._known
        master.add([pricer.column(conjunction) for conjunction in start])
        outcome = generate_columns(
            master,
            pricer,
            gap=effort.gap,
            absolute_gap=problem.resolution,
            time_limit=effort.clock.left,
            max_iter=solving.max_iter,
            callback=report if final else None,
            integer=True,
        )
        values = {} if outcome.solution is None else outcome.solution.values
        self._known = _irredundant(problem, self._limits, [c for c in values if values[c] > 0.5])
        weights = dict.fromkeys(self._known, 1.0)
        objective = problem.objective(weights, scores_of(problem.table, weights))
        proof = judge(
            objective,
            outcome.bound,
            maximize=False,
            allowed=problem.allowed_gap(objective, effort.gap),
            otherwise=Status.FEASIBLE if outcome.status == Status.OPTIMAL else outcome.status,
        )
        duals = None if pricer.certificate is None else tuple(pricer.certificate.tolist())
        return weights, replace(proof, history=outcome.history, duals=duals)


class _CoverPricer:
    """(S1) on the duals of a ``ModelMaster``. ``certificate`` is the v of the best bound."""

    def __init__(
        self, problem: CoverProblem, limits: Admissible, m: Any, pricing: str, lists: bool
    ) -> None:
        self._problem, self._limits, self._lists = problem, limits, lists
        self._pricer = TablePricer(problem.table, {1: limits}, pricing)
        self._rows = [*m.covered.values(), m.budget]
        self.most, self.whole_costs = problem.most, problem.whole
        self.certificate: np.ndarray | None = None
        self._best_bound = -np.inf

    def column(self, conjunction: Conjunction) -> ModelColumn:
        problem, cover = self._problem, self._problem.table.cover(conjunction)
        cost = float(problem.costs @ (cover & ~problem.y)) + problem.charge(conjunction)
        rows = [self._rows[k] for k in np.flatnonzero(np.append(cover[problem.y], True))]
        return ModelColumn(conjunction, cost, rows, np.ones(len(rows)))

    def _priced_on(self, duals: Any) -> tuple[np.ndarray, float]:
        """v, and the value in (S1) at which a rule's reduced cost is 0."""
        problem, prices = self._problem, duals.of(self._rows)
        v = -problem.costs
        v[problem.y] = prices[:-1]
        return v, problem.penalty - float(prices[-1])

    def price(self, duals: Any, time_limit: float | None) -> Priced:
        problem, (v, threshold) = self._problem, self._priced_on(duals)
        empty = float(v.sum()) if self._limits.admit(ALWAYS, problem.table) else -np.inf
        priced = self._pricer.price(problem.prices(v, {1: max(threshold, empty)}), time_limit)
        if (bound := problem.bound(v, priced.bounds)) > self._best_bound:
            self._best_bound, self.certificate = bound, v
        found = [c for _, c in priced.columns] + [ALWAYS] * (empty > threshold)
        return Priced(columns=list(map(self.column, found)), bounds=[priced.bounds[0] - threshold])

    def listed(self, duals: Any, within: float, time_limit: float | None) -> list[Any] | None:
        v, threshold = self._priced_on(duals)
        floor, clock = threshold - within, Clock(time_limit)
        found = candidates(self._problem, self._limits, v, floor, clock) if self._lists else None
        return None if found is None else list(map(self.column, found))


def candidates(
    problem: CoverProblem, limits: Admissible, v: np.ndarray, floor: float, clock: Clock
) -> list[Conjunction] | None:
    """The conjunctions of at least this value in (S1), or None if there are too many to list.

    One is left out if another, no dearer, covers the same negative rows and all its positive ones.
    """
    table, y = problem.table, problem.y
    request = PricingProblem(
        weights=v,
        limits=limits,
        floor=floor - problem.resolution,
        literal_cost=problem.literal_cost,
    )
    if (found := BranchAndBound(table).listed(request, _MOST_FOUND, clock)) is None:
        return None
    kept: dict[bytes, list[int]] = {}  # the positive rows covered, by the negative ones
    listed = [ALWAYS] * limits.admit(ALWAYS, table)
    for conjunction in sorted(found, key=lambda c: (c.degree, c)):
        cover = table.cover(conjunction)
        positives = int.from_bytes(np.packbits(cover & y).tobytes())
        rivals = kept.setdefault(np.packbits(cover & ~y).tobytes(), [])
        if positives and all(positives & ~other for other in rivals):
            rivals.append(positives)
            listed.append(conjunction)
        if len(listed) > _MOST_LISTED or clock.expired:
            return None
    return listed


def _irredundant(
    problem: CoverProblem, limits: Admissible, rules: Sequence[Conjunction]
) -> list[Conjunction]:
    """Without the rules and the literals that the objective does not need. Widest first."""
    table, covers = problem.table, {c: problem.table.cover(c) for c in rules}
    for rule in rules:
        others = sum((cover for c, cover in covers.items() if c != rule), np.zeros(table.rows))
        best = problem.objective({rule: 1.0}, others + covers.pop(rule))
        if problem.objective({}, others) <= best:
            continue
        for literal in literals_of(rule):
            shorter = conjunction_of(x for x in literals_of(rule) if x != literal)
            objective = problem.objective({shorter: 1.0}, others + table.cover(shorter))
            if objective <= best and limits.admit(shorter, table):
                rule, best = shorter, objective
        covers[rule] = table.cover(rule)
    return sorted(covers, key=lambda c: (-problem.costs @ covers[c], c))
