"""The best OR of ANDs: a greedy start, column generation, and the driver's integer finish."""

from dataclasses import replace
from typing import Any

import numpy as np

from lpmodels.core.proof import Proof, judge
from lpmodels.lad.engines.generation import Effort, report
from lpmodels.lad.engines.swaps import SwapSearch, irredundant, objective_of
from lpmodels.lad.models.cover import CoverProblem
from lpmodels.lad.models.problem import RuleWeights
from lpmodels.pricing.bnb import BranchAndBound
from lpmodels.pricing.conjunction import ALWAYS, Conjunction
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
_BUILDING_SHARE = 0.25  # of the time, for those columns, which the driver takes longer to read
# Building and reading the master cannot be cut short. It is not begun with less time than this for
# each positive row, which is a few times what it takes.
_SECONDS_A_ROW = 2e-4
_SWAP_SHARE = 0.3  # of the time, if the rest is enough for the master


class CoverPath:
    """Like ``RulePath``. Only a ``final`` model is proved."""

    def __init__(self, limits: Admissible, effort: Effort) -> None:
        self._limits, self._effort, self._known = limits, effort, list[Conjunction]()
        self.candidates = list[Column]()
        self.solver = require(effort.solving.solver, duals=True, integers=True)

    def solve(self, problem: CoverProblem, *, final: bool = False) -> tuple[RuleWeights, Proof]:
        clock = self._effort.clock
        search = SwapSearch(problem, self._limits, clock.left)
        try:
            leaves_time = final and _affords_master(problem, clock.share(1 - _SWAP_SHARE))
            share = _SWAP_SHARE if leaves_time else 1.0
            search.run(self._known, afresh=final or not self._known, share=share)
            self._known = irredundant(problem, self._limits, search.best)
            if not final:
                return self._judged(problem, problem.least, Status.FEASIBLE)
            if not _affords_master(problem, clock.left):
                return self._judged(problem, problem.least, Status.TIME_LIMIT)
            return self.generate(problem, final=True)
        except KeyboardInterrupt:
            self._known = search.best
            return self._judged(problem, problem.least, Status.INTERRUPTED)

    def generate(self, problem: CoverProblem, *, final: bool = False) -> tuple[RuleWeights, Proof]:
        """Column generation from the known rules. A ``final`` gap is closed by listing columns."""
        effort, solving = self._effort, self._effort.solving
        m = problem.on_positive_rows().model([])  # the others enter through the columns' costs
        master = ModelMaster(m, solver=self.solver, solver_options=solving.solver_options)
        pricer = _CoverPricer(problem, self._limits, m, solving.pricing, lists=final)
        outcome = generate_columns(
            master,
            pricer,
            gap=effort.gap,
            absolute_gap=problem.resolution,
            incumbent=[pricer.column(rule) for rule in self._known],
            time_limit=effort.clock.left,
            max_iter=solving.max_iter,
            callback=report if final else None,
            integer=True,
        )
        if outcome.solution is not None:
            chosen = [rule for rule, x in outcome.solution.values.items() if x > 0.5]
            self._known = irredundant(problem, self._limits, chosen)
        status = Status.FEASIBLE if outcome.status == Status.OPTIMAL else outcome.status
        weights, proof = self._judged(problem, max(outcome.bound, problem.least), status)
        duals = None if pricer.certificate is None else tuple(pricer.certificate.tolist())
        return weights, replace(proof, history=outcome.history, duals=duals)

    def _judged(
        self, problem: CoverProblem, bound: float, otherwise: Status
    ) -> tuple[RuleWeights, Proof]:
        """The known rules, held to this bound."""
        objective = objective_of(problem, self._known)
        allowed = problem.allowed_gap(objective, self._effort.gap)
        proof = judge(objective, bound, maximize=False, allowed=allowed, otherwise=otherwise)
        return dict.fromkeys(self._known, 1.0), proof


def _affords_master(problem: CoverProblem, seconds: float | None) -> bool:
    return seconds is None or seconds >= _SECONDS_A_ROW * int(problem.y.sum())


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
        if found is None:
            return None
        building = Clock(clock.share(_BUILDING_SHARE))
        columns = [self.column(rule) for rule in found if not building.expired]
        return columns if len(columns) == len(found) else None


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
