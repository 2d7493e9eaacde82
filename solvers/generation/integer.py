"""Whole numbers of columns, without a tree: a dive, a MILP, and the columns within the gap.

Let z be the LP's bound and u the best whole solution's value. A column of a better solution has a
reduced cost of at most u - z, less 1 if the objective is whole. So the MILP over those columns has
the optimum of the MILP over all. As in ``relaxation``, everything is minimised.
"""

import math
from collections.abc import Hashable, Sequence

import pyomo.environ as pyo

from lpmodels.solvers.checks.answers import assign
from lpmodels.solvers.clock import Clock
from lpmodels.solvers.generation.model_master import ModelSolution
from lpmodels.solvers.generation.relaxation import Proved, Relaxation
from lpmodels.solvers.generation.rounds import Progress, Stages, run_rounds
from lpmodels.solvers.registry import require
from lpmodels.solvers.result import SolverError, Status
from lpmodels.solvers.solve import solve

_LP_SHARE, _STEP_SHARE = 0.7, 0.5  # of the time left: for the LP, and for a step before the last
_LP_GAP = 1e-6  # the looser the LP's bound, the more columns lie within the gap
_DIVE_GAP = 1e-4
_WHOLE = 1e-6  # by which a value, or a bound as a share of itself, may miss a whole number


def solve_in_whole_numbers(
    lp: Relaxation, run: Progress, clock: Clock, max_iter: int | None
) -> None:
    """``run`` gets only whole solutions, after the LP's rounds in its history."""
    search = _Search(lp, run, clock, max_iter)
    root = Progress(lp.maximize, min(run.gap, _LP_GAP), run.absolute_gap, run.callback)
    run.history = root.history
    try:
        run_rounds(lp, Stages.of(lp.pricers), root, Clock(clock.share(_LP_SHARE)), max_iter)
    finally:
        run.prove(lp.sign * search.rounded(lp.sign * root.bound), root.duals)
    if root.best is None:
        run.status = root.status
        return
    proved, complete = lp.proved, root.status in (Status.OPTIMAL, Status.STALLED)
    if not root.stopped:
        search.dive(pricing=complete)
    closing = complete and proved is not None and not root.stopped
    closing = closing and all(hasattr(pricer, "listed") for pricer in lp.problems)
    if run.status is None:
        search.over(list(lp.pool), clock.share(_STEP_SHARE) if closing else clock.left)
    if run.status is None and closing and proved is not None:
        search.close(proved)
    if run.status is None and not complete:
        run.status = root.status
    elif run.status is None:
        unproved = Status.STALLED if run.best is None else Status.FEASIBLE
        run.status = Status.TIME_LIMIT if search.late or clock.expired else unproved


class _Search:
    """Each MILP adds a round to the run, with the columns and the time since the last."""

    def __init__(self, lp: Relaxation, run: Progress, clock: Clock, max_iter: int | None) -> None:
        self._lp, self._run, self._clock, self._max_iter = lp, run, clock, max_iter
        master, self.late, self._added, self._pricing_seconds = lp.master, False, 0, 0.0
        self._options = None if master._milp_solver else master._options
        self._solver = require(
            master._milp_solver or master._solver,
            integers=True,
            quadratic=lp.quadratic,
            nonlinear=lp.nonlinear,
            installed="executable" not in (self._options or {}),
        )

    def rounded(self, bound: float) -> float:
        if not self._lp.whole or math.isinf(bound):
            return bound
        whole = bound - self._lp.offset
        slack = min(_WHOLE * max(1.0, abs(whole)), 0.5)
        return self._lp.offset + math.ceil(whole - slack)

    def dive(self, pricing: bool) -> None:
        """Round up the column nearest to its next whole number, price again, and so on."""
        lp, clock, before = self._lp, Clock(self._clock.share(_STEP_SHARE)), len(self._lp.pool)
        goal, values = lp.sign * self._run.bound, dict[Hashable, float]()
        while (solution := lp.solve(clock.left)) is not None:
            if pricing and lp.sign * solution.objective > goal + _WHOLE * abs(goal):
                step = Progress(lp.maximize, _DIVE_GAP, self._run.absolute_gap)
                run_rounds(lp, Stages.of(lp.pricers), step, clock, self._max_iter)
                if not isinstance(step.best, ModelSolution):
                    break
                solution, goal = step.best, self.rounded(lp.sign * step.objective)
            if math.isinf(solution.objective):
                break
            values = solution.values
            least = {label: float(math.floor(x + _WHOLE)) for label, x in values.items()}
            nearest = max(values, key=lambda label: values[label] - least[label], default=None)
            if not values or values[nearest] - least[nearest] <= _WHOLE:
                break
            least[nearest] += 1
            lp.restricted.require(least)
            lp.restart()
        self._added, self._pricing_seconds = len(lp.pool) - before, clock.elapsed
        self.over(list(values), self._clock.share(_STEP_SHARE))

    def close(self, proved: Proved) -> None:
        """Solve over every column that a better solution could use, if the pricers list them."""
        lp, run, clock = self._lp, self._run, Clock(self._clock.share(_STEP_SHARE))
        u, before = lp.sign * run.objective, len(lp.pool)
        reaches = lp.reaches(proved, u - lp.whole + _WHOLE * max(abs(u), abs(proved.bound)))
        labels = [label for label, (_, owner) in lp.pool.items() if owner is None]
        labels += [] if run.best is None else run.best.values
        for pricer, within in zip(lp.problems, reaches.tolist(), strict=True):
            if (columns := pricer.listed(proved.duals, within, clock.left)) is None:
                self.late |= clock.expired
                if self.late:  # the MILP over the pool had only a share of the time
                    self.over(list(lp.pool), self._clock.left)
                return
            for column in columns:
                lp.pool.setdefault(column.label, (column, pricer))
                labels.append(column.label)
        self._added, self._pricing_seconds = len(lp.pool) - before, clock.elapsed
        self.over(labels, self._clock.left, enough=True)

    def over(self, labels: Sequence[Hashable], seconds: float | None, enough: bool = False) -> None:
        """The MILP over these columns. If they are ``enough``, its bound holds over all."""
        lp, run, clock = self._lp, self._run, Clock(seconds)
        restricted, own = lp.over(labels, relaxed=False)
        columns, start = restricted.write(), run.best
        for label, x in columns.items():
            x.domain = pyo.NonNegativeIntegers
            x.set_value(None if start is None else start.values.get(label, 0))
        if isinstance(start, ModelSolution):
            assign(own, list(start.point))
        result = solve(
            restricted.model, self._solver, time_limit=clock.left, solver_options=self._options
        )
        if result.status == Status.UNBOUNDED:
            raise SolverError(f"{result.solver} calls a MILP unbounded whose LP has an optimum.")
        self.late = result.status == Status.TIME_LIMIT
        if result.objective is not None:
            values = {label: round(x.value) for label, x in columns.items() if round(x.value)}
            point = [x.value for x in own]
            found = ModelSolution(
                objective=result.objective, duals=None, values=values, point=point
            )
            run.offer(found)
        bound = result.objective if result.status == Status.OPTIMAL else None
        bound = bound if result.bound is None else result.bound
        if result.status.startswith(Status.INFEASIBLE) and run.best is None:
            bound = lp.sign * math.inf
        if enough and bound is not None:
            least = min(self.rounded(lp.sign * bound), lp.sign * run.objective)
            run.prove(lp.sign * least, run.duals)
        run.status = run.verdict()
        run.record(self._added, clock.elapsed, self._pricing_seconds)
        self._added, self._pricing_seconds = 0, 0.0
