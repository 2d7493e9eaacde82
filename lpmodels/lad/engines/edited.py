"""Column generation on a master that a user has edited. ``lpmodels.core.edits`` gives the prices.

With z the optimum over the columns so far, and g a bound on any column's reduced cost:

- Under (3), each sign's weights sum to 1, so the optimum is within g of z for each sign.
- Otherwise let c be the least that the objective charges for a unit of a column, and z0 the optimum
  if scores came free of any column or charge. That is the Lagrangian bound at prices of which every
  column falls short by c. Mix them with the present prices, in the ratio g to c, and no column
  gains. So (c z + g z0) / (c + g) is a bound.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pyomo.environ as pyo

from lpmodels.core import edits
from lpmodels.core.proof import Proof, judge
from lpmodels.inputs.solved import fault_in
from lpmodels.lad.engines.generation import Effort, report
from lpmodels.lad.engines.linear import with_term_pricing
from lpmodels.lad.engines.pool import ColumnPool
from lpmodels.lad.engines.reference import general_solver, solve_over
from lpmodels.lad.engines.searches import exact_pricer
from lpmodels.lad.engines.sparsify import basic_weights, tidy
from lpmodels.lad.models.margin import MarginProblem
from lpmodels.lad.models.problem import RuleProblem, RuleWeights, columns_of, scores_of
from lpmodels.pricing.conjunction import ALWAYS, NEVER
from lpmodels.pricing.pricer import Column, Prices
from lpmodels.pricing.problem import Admissible
from lpmodels.solvers.generation.bounds import farley_bound
from lpmodels.solvers.generation.driver import generate_columns
from lpmodels.solvers.generation.rounds import MasterSolution, Priced
from lpmodels.solvers.registry import normal_name
from lpmodels.solvers.result import SolverError, Status

_DUAL_TOLERANCE = 1e-7  # of the largest price; a column that gains less gains only by rounding
_CURE = "Write it on the scores, or on a total of the weights."
_REWARD = (
    "An edit that rewards weight or literals for their own sake is met by rules that cancel each "
    "other. Limit the totals from above only."
)
_WEIGHTS = ("alpha", "beta", "beta0", "magnitude")


class EditedFit(NamedTuple):
    weights: RuleWeights
    proof: Proof
    edit: edits.Edit
    solver: str


class EditedMaster:
    """A copy of the user's model, whose rules are the first columns."""

    def __init__(
        self, problem: RuleProblem, limits: Mapping[int, Admissible], model: Any, effort: Effort
    ) -> None:
        self._problem, self._limits, self._effort = problem, limits, effort
        self.columns = _checked_columns(problem, limits, model)
        self._m, paper = model.clone(), problem.model(self.columns)
        _require_the_same_links(problem, self._m, paper)
        self._weights = [x for name in _WEIGHTS for x in _parts(self._m, name).values()]
        for m in (self._m, paper):
            problem.set_columns(m, [])
        self.changes = tuple(edits.changes(self._m, paper))

    def fit(self) -> EditedFit:
        problem, effort, solving = self._problem, self._effort, self._effort.solving
        if (solver := normal_name(solving.solver)) != "auto":
            solver = general_solver(problem, solver)
        links = problem.links(self._m)
        options = solving.solver_options
        self._linked = edits.LinkedMaster(self._m, links, solver, options, warm=solving.warm)
        self._linked.require_priceable(self._weights, _CURE)
        self.maximize, self._pool = self._linked.maximize, ColumnPool(problem)
        self.add(self.columns)
        search = exact_pricer(problem, self._limits, solving.pricing, edited=True)
        outcome = generate_columns(
            self,
            with_term_pricing(search, problem, self._limits),
            gap=effort.gap * problem.gap_share,
            absolute_gap=problem.resolution,
            time_limit=effort.clock.left,
            max_iter=solving.max_iter,
            callback=report,
        )
        if outcome.status == Status.INFEASIBLE:
            raise ValueError(
                f"No weighting of any rules meets the edit ({', '.join(self.changes)}). Loosen it, "
                "or raise max_degree."
            )
        if outcome.solution is None:
            raise SolverError(f"The fit stopped ({outcome.status}) before any model met the edit.")
        weights, proof, m = self._finished(outcome.solution, outcome.bound, outcome.status)
        unedited = problem.objective(weights, scores_of(problem.table, weights))
        edit = edits.Edit(self.changes, unedited, m)
        return EditedFit(
            weights, replace(proof, history=outcome.history), edit, self._linked.solver
        )

    def solve(self, time_limit: float | None) -> MasterSolution | None:
        if (answer := solve_over(self._pool, self._linked, time_limit)) is None:
            return None
        found, weights, prices = answer
        v, of_sums = np.split(prices, [self._problem.table.rows])
        self._tolerance = _DUAL_TOLERANCE * np.abs(prices).max()
        self._thresholds, literal_cost = self._charges(-of_sums)
        if min(literal_cost, *self._thresholds.values()) < -max(100 * self._tolerance, 1e-7):
            raise ValueError(_REWARD)
        of_empty = v.sum() if self._problem.has_intercept else 0.0
        floors = {s: max(0.0, s * of_empty, x) for s, x in self._thresholds.items()}
        worst = -math.inf if self.maximize else math.inf
        return MasterSolution(
            objective=found.objective if found.feasible else worst,
            duals=Prices(v, floors, max(literal_cost, 0.0)),
            values=(weights, self._linked.point()),
        )

    def bound(self, solution: MasterSolution, priced: Priced) -> float:
        gains = np.maximum(np.subtract(priced.bounds, list(self._thresholds.values())), 0)
        z, gain, sense = solution.objective, float(gains.max()), 1 if self.maximize else -1
        if math.isinf(z):  # phase 1
            return z if gain <= self._tolerance else -z
        if isinstance(self._problem, MarginProblem):
            return z + sense * float(gains.sum())
        least, relaxed = self._relaxation
        if least > 0 and math.isfinite(relaxed):
            return farley_bound(z, gain, least, relaxed)
        return z if gain <= self._tolerance else sense * math.inf

    def add(self, columns: Sequence[Column]) -> int:
        return self._pool.add(columns, by_degree=True)

    def _charges(self, costs: np.ndarray) -> tuple[dict[int, float], float]:
        """From the costs of the sums: that of a unit of a column of each sign, and of a literal."""
        problem = self._problem
        signs = list(problem.prices(np.zeros(1), {1: 0.0, -1: 0.0}).floors)
        of_singles = costs @ problem.sums(np.array(signs), np.ones(len(signs)))
        return dict(zip(signs, (of_singles - costs[-1]).tolist(), strict=True)), float(costs[-1])

    @cached_property
    def _relaxation(self) -> tuple[float, float]:
        """c and z0."""
        sums = range(self._problem.table.rows, len(self._problem.links(self._m)))
        costs = self._linked.direct_costs(sums)
        if (costs < 0).any() or not costs.any():
            return 0.0, math.nan
        by_link, seconds = dict(zip(sums, costs.tolist(), strict=True)), self._effort.clock.left
        return float(costs.sum()), self._linked.relaxed_optimum(by_link, seconds)

    def _finished(
        self, solution: MasterSolution, bound: float, status: Status
    ) -> tuple[RuleWeights, Proof, pyo.ConcreteModel]:
        """The user's model over the fewest rules that keep the solution, judged in that model.

        The paper's other variables get their usual values where the edit allows, since the margins
        need not be unique. Otherwise they keep the solver's.
        """
        problem, (found, point) = self._problem, solution.values
        m, sense = self._linked.release(), 1 if self.maximize else -1
        basic = [basic_weights(problem, found, True)] if self._linked.solver == "ipopt" else []
        slack = problem.allowed_gap(solution.objective, self._effort.gap)
        for weights in (tidy(problem.table, each) for each in [*basic, found]):
            problem.set_columns(m, [*columns_of(weights), *problem.start])
            values = problem.values_at(m, weights)
            for names in (values.keys(), values.keys() & _WEIGHTS):
                for variable, value in point:
                    variable.set_value(value, skip_validation=True)
                for name in names:
                    for index, variable in _parts(m, name).items():
                        if not variable.fixed and index in values[name]:
                            variable.set_value(values[name][index], skip_validation=True)
                objective = pyo.value(self._linked.objective)
                allowed = problem.allowed_gap(objective, self._effort.gap)
                otherwise = Status.FEASIBLE if status == Status.OPTIMAL else status
                proof = judge(
                    objective, bound, maximize=self.maximize, allowed=allowed, otherwise=otherwise
                )
                as_good = sense * (objective - solution.objective) >= -slack
                if as_good and status in (proof.status, Status.STALLED) and not fault_in(m):
                    return weights, proof, m
        if fault := fault_in(m):
            raise ValueError(f"Once its rules are merged, the solution violates {fault}. {_REWARD}")
        return weights, proof, m


def _parts(m: pyo.ConcreteModel, name: str) -> Any:
    return {} if m.component(name) is None else m.component(name)


def _checked_columns(
    problem: RuleProblem, limits: Mapping[int, Admissible], m: Any
) -> list[Column]:
    try:
        if not isinstance(m, pyo.ConcreteModel) or m.local_name != problem.model_name:
            raise AttributeError
        columns = problem.columns_in(m)
        problem.links(m)
    except AttributeError:
        raise ValueError(
            f"fit_pyomo takes the {problem.model_name} model that to_pyomo() gave."
        ) from None
    problem.table.labelled(c for _, c in columns)  # refuses the conjunctions of another table
    for sign, c in columns:
        if c not in (ALWAYS, NEVER) and not limits[sign].admit(c, problem.table):
            [label] = problem.table.labelled([c])
            raise ValueError(
                f"The model's rule {label!r} is outside the limits of the fit, "
                "such as max_degree. Fit with wider limits, and start from to_pyomo()."
            )
    return columns


def _require_the_same_links(problem: RuleProblem, m: Any, paper: pyo.ConcreteModel) -> None:
    for name in problem.rule_parts:
        own, given = m.component(name), paper.component(name)
        if given is not None and (own is None or edits.definition(own) != edits.definition(given)):
            raise ValueError(edits.named_weights(name, _CURE))
    rows = problem.table.rows
    own, given = (
        [*map(edits.linear_form, links[:rows]), *(str(total.expr) for total in links[rows:])]
        for links in map(problem.links, (m, paper))
    )
    if own != given:
        raise ValueError(
            "The model's scores or totals are not those of its rules on the training rows. Start "
            "from to_pyomo(), and write the edit on them rather than in them."
        )
