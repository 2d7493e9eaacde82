"""From a problem to a tidy model and its proof."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from lpmodels import progress
from lpmodels.lad.budget import within_budget
from lpmodels.lad.crossover import basic_weights
from lpmodels.lad.masters import AnyMaster, master_for
from lpmodels.lad.problem import RuleProblem, Weights, scores_of
from lpmodels.pricing.conjunction import ALWAYS, Conjunction, conjunction_of, literals_of
from lpmodels.pricing.pricer import TablePricer
from lpmodels.pricing.problem import Limits
from lpmodels.pricing.table import BinaryTable
from solvers.clock import Clock
from solvers.column_generation import Pricer, Round, generate_columns
from solvers.result import Status

_ROUNDING = 1e-5  # of the objective: how far past it a bound without a penalty may lie


@dataclass(frozen=True, kw_only=True)
class Settings:
    """How to run column generation."""

    solver: str
    options: Mapping[str, Any] | None
    pricing: str
    gap: float
    max_iter: int | None
    clock: Clock
    max_rules: int | None = None


@dataclass(frozen=True, kw_only=True)
class RuleFit:
    """A model and what is proved of it."""

    weights: Weights
    objective: float
    bound: float
    status: Status
    history: tuple[Round, ...] = ()
    duals: tuple[float, ...] | None = None
    solver: str = ""


class RulePath:
    """Solves problems that share their rows, each from the columns and basis of the one before."""

    def __init__(
        self, table: BinaryTable, limits: Mapping[int, Limits], settings: Settings
    ) -> None:
        self._settings, self._row_weights = settings, limits[1].mass
        self._pricer = TablePricer(table, limits, settings.pricing)
        self._master: Any = None

    def solve(
        self, problem: RuleProblem, callback: Callable[[Round], None] | None = None
    ) -> RuleFit:
        settings = self._settings
        if self._master is None:
            self._master = master_for(problem, settings.solver, settings.options)
        else:
            self._master.retarget(problem)
        fit = _generate(problem, self._master, self._pricer, settings, callback)
        most = settings.max_rules
        if most is None or sum(c != ALWAYS for c in fit.weights) <= most:
            return fit
        weights = tidy(problem.table, fit.weights)
        weights = within_budget(problem, weights, self._row_weights, most, self._refit(problem))
        within = judge(problem, weights, fit, settings.gap)
        return within if fit.status == Status.OPTIMAL else replace(within, status=fit.status)

    def _refit(self, problem: RuleProblem) -> Callable[[Pricer], Weights]:
        def refit(pricer: Pricer) -> Weights:
            left = self._settings.clock.left  # a model over budget is no answer, so allow a little
            clock = Clock(left if left is None else max(left, 0.1))
            settings = replace(self._settings, max_iter=None, clock=clock)
            master = master_for(problem, settings.solver, settings.options)
            fit = _generate(problem, master, pricer, settings, None)
            if fit.status == Status.INTERRUPTED:
                raise KeyboardInterrupt
            return fit.weights

        return refit


def _generate(
    problem: RuleProblem,
    master: AnyMaster,
    pricer: Pricer,
    settings: Settings,
    callback: Callable[[Round], None] | None,
) -> RuleFit:
    outcome = generate_columns(
        master,
        pricer,
        gap=settings.gap * problem.gap_share,
        absolute_gap=problem.resolution,
        time_limit=settings.clock.left,
        max_iter=settings.max_iter,
        callback=callback,
    )
    if outcome.solution is None:
        weights = problem.baseline()
        objective = problem.objective(weights, scores_of(problem.table, weights))
    else:
        weights, objective = outcome.solution.values, outcome.solution.objective
    within = abs(outcome.bound - objective) <= settings.gap * abs(objective)
    return RuleFit(
        solver=master.solver,
        weights=weights,
        objective=objective,
        bound=outcome.bound,
        status=Status.OPTIMAL if within and outcome.status == Status.STALLED else outcome.status,
        history=outcome.history,
        duals=None if outcome.duals is None else tuple(outcome.duals.weights.tolist()),
    )


def fit_rules(problem: RuleProblem, limits: Mapping[int, Limits], settings: Settings) -> RuleFit:
    fit = RulePath(problem.table, limits, settings).solve(problem, _report)
    if settings.solver == "ipopt" and fit.status == Status.OPTIMAL:
        basic = judge(problem, basic_weights(problem, fit.weights), fit, settings.gap)
        if basic.status == Status.OPTIMAL:
            return basic
    return replace(judge(problem, fit.weights, fit, settings.gap), status=fit.status)


def judge(problem: RuleProblem, weights: Weights, earlier: RuleFit, gap: float) -> RuleFit:
    """Weights from elsewhere, measured in the problem and against the bound of an earlier fit."""
    weights = tidy(problem.table, weights)
    objective = problem.objective(weights, scores_of(problem.table, weights))
    short = (earlier.bound - objective) * (1 if problem.maximize else -1)
    allowed = max(gap * abs(objective), problem.resolution)
    proved = -max(allowed, _ROUNDING * abs(objective)) <= short <= allowed
    status = Status.OPTIMAL if proved and problem.admits(weights) else Status.FEASIBLE
    bound = objective if short < 0 and status == Status.OPTIMAL else earlier.bound
    if short < 0 and status != Status.OPTIMAL:  # the weights are those of a wider problem
        earlier, bound = replace(earlier, duals=None), math.inf if problem.maximize else -math.inf
    return replace(earlier, weights=weights, objective=objective, bound=bound, status=status)


def tidy(table: BinaryTable, weights: Weights) -> Weights:
    """The same scores from the shortest conjunction for each cover, heaviest first.

    The one kept had the sign of the sum, since it may be admissible with that sign only.
    """
    alike: dict[bytes, list[tuple[Conjunction, float]]] = {}
    for conjunction, weight in weights.items():
        if (cover := table.cover(conjunction)).any():
            alike.setdefault(cover.tobytes(), []).append((_shortened(table, conjunction), weight))
    merged: Weights = {}
    for pairs in alike.values():
        if total := sum(weight for _, weight in pairs):
            same_sign = [c for c, weight in pairs if (weight > 0) == (total > 0) and weight]
            merged[min(same_sign, key=lambda c: (c.degree, c))] = total
    return dict(sorted(merged.items(), key=lambda pair: (-abs(pair[1]), pair[0])))


def _shortened(table: BinaryTable, conjunction: Conjunction) -> Conjunction:
    """Without the literals that exclude no row."""
    literals, covered = list(literals_of(conjunction)), table.cover(conjunction).sum()
    for literal in list(literals):
        rest = [other for other in literals if other != literal]
        if table.cover(conjunction_of(rest)).sum() == covered:
            literals = rest
    return conjunction_of(literals)


def _report(last: Round) -> None:
    progress.report(f"round {last.round}: objective {last.objective:.6g}, bound {last.bound:.6g}")
