"""From a problem to a tidy model and its proof."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from lpmodels import progress
from lpmodels.lad.masters import AnyMaster, master_for
from lpmodels.lad.problem import RuleProblem, Weights, scores_of
from lpmodels.pricing.conjunction import ALWAYS, Conjunction, conjunction_of, literals_of
from lpmodels.pricing.pricer import TablePricer
from lpmodels.pricing.problem import Limits
from lpmodels.pricing.table import BinaryTable
from solvers.clock import Clock
from solvers.column_generation import Round, generate_columns
from solvers.result import Status


@dataclass(frozen=True, kw_only=True)
class Settings:
    """How to run column generation."""

    limits: Mapping[int, Limits]
    solver: str
    options: Mapping[str, Any] | None
    pricing: str
    gap: float
    max_iter: int | None
    clock: Clock

    def at_degree(self, degree: int | None) -> Self:
        limits = {sign: replace(own, max_degree=degree) for sign, own in self.limits.items()}
        return replace(self, limits=limits)


@dataclass(frozen=True, kw_only=True)
class RuleFit:
    """A model and what is proved of it."""

    weights: Weights
    objective: float
    bound: float
    status: Status
    history: tuple[Round, ...] = ()


class RulePath:
    """Solves problems that share their rows, each from the columns and basis of the one before."""

    def __init__(self, table: BinaryTable, settings: Settings) -> None:
        self._settings = settings
        self._pricer = TablePricer(table, settings.limits, settings.pricing)
        self._master: AnyMaster | None = None

    def solve(self, problem: Any, callback: Callable[[Round], None] | None = None) -> RuleFit:
        settings = self._settings
        if self._master is None:
            self._master = master_for(problem, settings.solver, settings.options)
        else:
            self._master.retarget(problem)
        outcome = generate_columns(
            self._master,
            self._pricer,
            gap=settings.gap,
            absolute_gap=problem.resolution,
            time_limit=settings.clock.left,
            max_iter=settings.max_iter,
            callback=callback,
        )
        weights = problem.baseline() if outcome.solution is None else outcome.solution.values
        return RuleFit(
            weights=weights,
            objective=problem.objective(weights, scores_of(problem.table, weights))
            if outcome.objective is None
            else outcome.objective,
            bound=outcome.bound,
            status=outcome.status,
            history=outcome.history,
        )


def fit_rules(problem: RuleProblem, settings: Settings) -> RuleFit:
    fit = RulePath(problem.table, settings).solve(problem, _report)
    weights = tidy(problem.table, fit.weights)
    objective = problem.objective(weights, scores_of(problem.table, weights))
    return replace(fit, weights=weights, objective=objective)


def judge(problem: RuleProblem, weights: Weights, earlier: RuleFit, gap: float) -> RuleFit:
    """Weights from elsewhere, measured in the problem and against the bound of an earlier fit."""
    weights = tidy(problem.table, weights)
    objective = problem.objective(weights, scores_of(problem.table, weights))
    proved = abs(earlier.bound - objective) <= max(gap * abs(objective), problem.resolution)
    status = Status.OPTIMAL if proved and problem.admits(weights) else Status.FEASIBLE
    return replace(earlier, weights=weights, objective=objective, status=status)


def tidy(table: BinaryTable, weights: Weights) -> Weights:
    """The same scores from the shortest conjunction for each cover, heaviest first."""
    shortest = [(_shortened(table, c), weight) for c, weight in weights.items()]
    named: dict[bytes, Conjunction] = {np.ones(table.rows, bool).tobytes(): ALWAYS}
    merged: Weights = {}
    for conjunction, weight in sorted(shortest, key=lambda pair: (pair[0].degree, pair[0])):
        cover = table.cover(conjunction)
        if cover.any():
            conjunction = named.setdefault(cover.tobytes(), conjunction)
            merged[conjunction] = merged.get(conjunction, 0.0) + weight
    return {c: w for c, w in sorted(merged.items(), key=lambda pair: -abs(pair[1])) if w}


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
