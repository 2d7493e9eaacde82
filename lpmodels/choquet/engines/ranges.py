"""Two ways to find an end of a range: on the Pyomo model, or by Newton's method on the profile."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import pyomo.environ as pyo

from lpmodels.choquet.capacity.terms import Term
from lpmodels.choquet.engines.choose import OWN_SOLVERS, fitted_model
from lpmodels.choquet.engines.edited import fit_edited
from lpmodels.choquet.engines.mixture import MixtureMaster
from lpmodels.choquet.engines.pricers import MinMaxPricer
from lpmodels.choquet.models.problem import ChoquetProblem
from lpmodels.choquet.models.ranges import End, range_model
from lpmodels.choquet.models.solution import Solution
from lpmodels.choquet.models.statements import Knowledge
from lpmodels.core.estimator import Solving
from lpmodels.kernels.threads import one_blas_thread
from lpmodels.pricing.pricer import require_pricer
from lpmodels.solvers.clock import Clock, Overdue
from lpmodels.solvers.generation.driver import generate_columns
from lpmodels.solvers.result import SolverError, Status

_TOLERANCE = 2e-4  # on an end
_NEWTON_STEP = 2e-3  # after a step this short, the error is far smaller still
_GAP, _STALLED_GAP = 2e-3, 2e-2  # of the allowance, in a point of the profile
_NEWTON_STEPS, _MOST_STEPS = 12, 60  # the rest bisect


@dataclass(frozen=True, kw_only=True, eq=False)
class Profile:
    """The points whose objective is at most ``allowance`` above ``objective``, that of ``fitted``.

    A search raises Overdue when the clock runs out.
    """

    problem: ChoquetProblem
    fitted: Solution
    objective: float
    allowance: float
    solving: Solving
    edited: pyo.ConcreteModel | None = None

    @cached_property
    def model(self) -> pyo.ConcreteModel:
        if self.edited is not None:
            return self.edited
        return fitted_model(self.problem, self.fitted, self.problem.capacities.generated)

    def by_model(self, end: End, clock: Clock) -> float:
        """Dinkelbach's method: each solve of ``range_model`` raises t to the index of its point."""
        problem, t = self.problem, end.at(self.problem, self.fitted)
        solver = self.solving.solver if self.solving.solver not in OWN_SOLVERS else "auto"
        solving = replace(self.solving, solver=solver)
        for _ in range(_MOST_STEPS):
            if t > end.most - _TOLERANCE:
                return end.most
            if clock.expired:
                raise Overdue
            model = range_model(self.model, problem, end, self.objective + self.allowance, t)
            try:
                fit = fit_edited(problem, model, solving, clock)[0]
            except ValueError:  # it found no point
                if clock.expired:
                    raise Overdue from None
                raise
            _require_solved(fit.status)
            if not fit.solution.gamma or (found := end.at(problem, fit.solution)) <= t:
                return t
            if found < t + _TOLERANCE:
                return found
            t = found
        raise SolverError(_UNSETTLED)

    def by_newton(self, end: End, clock: Clock) -> float:
        """Find where the profile P(t), the least objective with an index of t or more, meets the
        limit. The root of P(t) - objective is nearly linear in t, so Newton's method takes few
        steps on it. One that would leave the bracket bisects it instead."""
        inside, outside = end.at(self.problem, self.fitted), math.inf
        start, goal = self.fitted, math.sqrt(self.allowance)
        most = end.most_in_mixtures(self.problem)
        t = inside + min(0.2, 2 / math.sqrt(len(self.problem.X)))
        for count in range(_MOST_STEPS):
            if inside > most - _TOLERANCE:
                return most
            if outside - inside < _TOLERANCE:
                return inside
            t = t if inside < t < outside else (inside + min(outside, most)) / 2
            t = min(t, most - _TOLERANCE / 2)  # at the very end, a multiplier may be infinite
            least, slope, point = self._least(end, t, start, clock)
            root = math.sqrt(max(least - self.objective, 0.0))
            if root > goal:
                outside = t
            elif point.gamma and end.at(self.problem, point) > t - _TOLERANCE:
                inside, start = t, point
            else:  # gamma = 0 fits as well, and so does any capacity that meets the statements
                return most
            step = (goal - root) * 2 * root / slope if root * slope > 0 else math.inf
            near = abs(step) < _NEWTON_STEP and abs(goal - root) < 0.05 * goal
            if near and inside <= t + step <= outside:
                return min(t + step, most)
            t = min(t + step, 2.0) if count < _NEWTON_STEPS else (inside + min(outside, 2.0)) / 2
        raise SolverError(_UNSETTLED)

    def _least(
        self, end: End, t: float, start: Solution, clock: Clock
    ) -> tuple[float, float, Solution]:
        """P(t), its slope and its point. The slope is gamma times the new row's multiplier."""
        formulation = self.problem.formulation
        stated = Knowledge((*formulation.knowledge.statements, end.reaching(t)))
        problem = replace(self.problem, formulation=replace(formulation, knowledge=stated))
        master, pair = MixtureMaster(problem, start), len(end.members) > 1
        master.add([Term(end.members, pair and end.sign < 0)])  # which can meet the row at once
        with one_blas_thread():
            outcome = generate_columns(
                master,
                MinMaxPricer(problem, require_pricer(self.solving.pricing)),
                gap=0.0,
                absolute_gap=_GAP * self.allowance,
                time_limit=clock.left,
            )
        least, limit = outcome.objective or 0.0, self.objective + self.allowance
        bound = max(outcome.bound, master.latest_bound)
        # Near separation gamma creeps upwards, but it is enough to know the side of the limit.
        enough = max(_STALLED_GAP * self.allowance, abs(least - limit))
        if outcome.status != Status.STALLED or least - bound > enough:
            _require_solved(outcome.status)
        point = master.solution()
        return least, point.gamma * master.multipliers[-1], point


_UNSETTLED = "The search for an end of a range did not settle. Fit with a larger penalty."


def _require_solved(status: Status) -> None:
    if status == Status.INTERRUPTED:
        raise KeyboardInterrupt
    if status == Status.TIME_LIMIT:
        raise Overdue
    if status != Status.OPTIMAL:
        raise SolverError(
            f"A solve for an end of a range ended as {status}, so the end is not proved. Fit with "
            "a larger penalty, and keep any edit convex."
        )
