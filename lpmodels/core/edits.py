"""Column generation on a master that a user has edited.

A generated column touches its master only through some named expressions, such as each row's
score. They are called the linking expressions here. Give each a variable and a defining row:

    link_k = t_k,    t_k - base_k - sum_j a_kj x_j = 0

The dual of that row is then the price of a unit of the link, whatever rows, variables or objective
terms the user has added, and a column's reduced cost is ``prices @ a_j``.
"""

import math
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pyomo.environ as pyo
from pyomo.common.collections import ComponentSet
from pyomo.common.modeling import unique_component_name
from pyomo.core.expr.calculus.diff_with_pyomo import reverse_ad
from pyomo.core.expr.visitor import identify_variables

from lpmodels.solvers.generation.restricted import Restricted, RestrictedMaster
from lpmodels.solvers.model.convexity import summands
from lpmodels.solvers.model.expressions import terms_of
from lpmodels.solvers.model.problem import read_problem
from lpmodels.solvers.result import SolverError, Status
from lpmodels.solvers.solve import solve


@dataclass(frozen=True)
class Edit:
    """How a fitted model's master differs from the paper's. Only the words are ever saved."""

    changes: tuple[str, ...]
    unedited_objective: float  # what the model scores in the problem without the edit
    model: pyo.ConcreteModel | None = field(default=None, compare=False, repr=False)

    def __str__(self) -> str:
        return ", ".join(self.changes)

    def lines(self) -> list[str]:
        """For a summary."""
        return [
            f"The Pyomo model was edited: {self}. The objective and the bound include the edit.",
            f"Without it this model's objective is {self.unedited_objective:.8g}, which is all "
            "that verify can recheck.",
        ]


class LinkedMaster:
    """A master without its columns, in which each linking expression holds only its base."""

    def __init__(
        self,
        model: pyo.ConcreteModel,
        links: Sequence[Any],
        solver: str,
        options: Mapping[str, Any] | None,
        *,
        feasible: bool = False,
        warm: bool = False,
    ) -> None:
        self.model, self._options = model, options
        self._block = block = pyo.Block(concrete=True)
        model.add_component(unique_component_name(model, "linking"), block)
        block.t = pyo.Var(range(len(links)), initialize=0.0)
        block.defined = pyo.ConstraintList()
        for link, t in zip(links, block.t.values(), strict=True):
            block.defined.add(t - link.expr == 0)
            link.expr = t
        objectives = list(model.component_data_objects(pyo.Objective, active=True))
        if len(objectives) != 1:
            raise ValueError(f"The model needs one active objective, and has {len(objectives)}.")
        rows, self._given_objective = list(block.defined.values()), objectives[0].expr
        self._master = RestrictedMaster(model, rows, solver, options, feasible=feasible, warm=warm)
        self.objective = self._master.objective
        self.maximize = self.objective.sense == pyo.maximize

    @property
    def solver(self) -> str:
        return self._master.solver

    def require_priceable(self, weights: Iterable[Any], cure: str) -> None:
        """Refuse an edit that pricing cannot honour, such as one that names these ``weights``."""
        named, kinds = ComponentSet(weights), (pyo.Constraint, pyo.Objective, pyo.Expression)
        for component in self.model.component_objects(kinds, active=True):
            # Rows over the columns' emptied index set, which Pyomo before 6.11 does not list.
            if len(component) and not list(component):
                raise ValueError(named_weights(component.name, cure))
        for part in self.model.component_data_objects(kinds, active=True):
            variables = () if part.parent_block() is self._block else identify_variables(part.expr)
            if any(variable in named for variable in variables):
                raise ValueError(named_weights(part.parent_component().name, cure))
        problem = read_problem(self.model)
        if problem.discrete:
            raise ValueError(
                f"{problem.variables[problem.integer.argmax()].name} is an integer variable, so "
                "the master has no duals to price with. Fix it, or relax it."
            )
        if not problem.convex:
            raise ValueError(
                "The edited model is not known to be convex, so its duals would prove nothing. "
                "Use linear or convex quadratic rows and objective terms."
            )

    def add(self, key: Hashable, amounts: np.ndarray) -> bool:
        """Take a column that adds these amounts to the links, unless it is there."""
        return self._master.add(key, -amounts)

    def solve(self, time_limit: float | None) -> tuple[Restricted, np.ndarray] | None:
        """The restricted optimum, and how much a unit of each link would improve it."""
        found = self._master.solve(time_limit)
        if found is None:
            return None
        return found, found.duals if self.maximize and found.feasible else -found.duals

    def direct_costs(self, positions: Sequence[int]) -> np.ndarray:
        """What the objective itself charges for a unit of these links, at the model's point."""
        t = [self._block.t[k] for k in positions]
        return _slopes([(-1 if self.maximize else 1, self._master.objective.expr)], t)

    def relaxed_optimum(self, costs: Mapping[int, float], time_limit: float | None) -> float:
        """The optimum with every link free, and these costs of links taken out of the objective.

        It is the Lagrangian bound at those prices. It is infinite if the solver proves none.
        """
        relaxed, sense = self.model.clone(), -1 if self.maximize else 1
        block = relaxed.component(self._block.local_name)
        block.defined.deactivate()
        [objective] = relaxed.component_data_objects(pyo.Objective, active=True)
        objective.expr = objective.expr - sense * sum(
            cost * block.t[k] for k, cost in costs.items()
        )
        try:
            result = solve(
                relaxed, self.solver, time_limit=time_limit, solver_options=self._options
            )
        except SolverError:  # the bound is optional, and the masters report their own failures
            return -sense * math.inf
        proved = result.status == Status.OPTIMAL and result.objective is not None
        return float(result.objective or 0.0) if proved else -sense * math.inf

    def point(self) -> list[tuple[Any, float | None]]:
        """Each variable's present value."""
        return [(x, x.value) for x in self.model.component_data_objects(pyo.Var)]

    def release(self, point: Iterable[tuple[Any, float | None]] = ()) -> pyo.ConcreteModel:
        """The model at this point, as it was given. The caller must set the links again."""
        for variable, value in point:
            variable.set_value(value, skip_validation=True)
        self._master.objective.expr = self._given_objective
        for block in (self._master.block, self._block):
            self.model.del_component(block)
        for suffix in self.model.component_objects(pyo.Suffix):
            suffix.clear()
        return self.model


def link_prices(model: pyo.ConcreteModel, links: Sequence[Any]) -> np.ndarray:
    """The prices that the links' defining rows would have, from a solved model that lacks them.

    They are the Lagrangian's derivatives, with each link standing as a variable for a moment.
    """
    [objective] = model.component_data_objects(pyo.Objective, active=True)
    sense = 1 if objective.sense == pyo.maximize else -1
    rows = model.component_data_objects(pyo.Constraint, active=True)
    lagrangian = [(sense, objective.expr), *((-sense * model.dual[row], row.body) for row in rows)]
    t, given = pyo.Var(range(len(links))), [link.expr for link in links]
    t.construct()
    try:
        for link, variable in zip(links, t.values(), strict=True):
            variable.value = pyo.value(link)
            link.expr = variable
        return _slopes(lagrangian, list(t.values()))
    finally:
        for link, expression in zip(links, given, strict=True):
            link.expr = expression


def _slopes(weighted: Iterable[tuple[float, Any]], variables: Sequence[Any]) -> np.ndarray:
    """The derivatives of a weighted sum of expressions, at the variables' values."""
    position = {id(variable): k for k, variable in enumerate(variables)}
    slopes = np.zeros(len(variables))
    for weight, expression in weighted:
        for factor, term, _ in summands(expression) if weight else ():
            if any(id(variable) in position for variable in identify_variables(term)):
                for variable, slope in reverse_ad(term).items():
                    if id(variable) in position:
                        slopes[position[id(variable)]] += weight * factor * slope
    return slopes


def linear_form(expression: Any) -> dict[str, float]:
    """Each variable's coefficient by name, for comparing the links of two models."""
    terms = terms_of(expression)
    pairs = zip(terms.linear_vars, terms.linear_coefs, strict=True)
    return {"": terms.constant if terms.is_linear() else math.nan} | {x.name: a for x, a in pairs}


def changes(model: pyo.ConcreteModel, paper: pyo.ConcreteModel) -> list[str]:
    """Each component in which the model differs from the paper's, such as "added fair"."""
    ours, theirs = (
        {c.local_name: c for c in m.component_objects(descend_into=False) if c.ctype != pyo.Suffix}
        for m in (model, paper)
    )
    found = [f"added {name}" for name in ours if name not in theirs]
    for name, component in theirs.items():
        own = ours.get(name)
        if own is None or not own.active:
            found.append(f"removed {name}")
        elif (now := definition(own)) != definition(component):
            scalar = own.ctype == pyo.Param and not own.is_indexed()
            found.append(f"set {name} to {now[None]:g}" if scalar else f"changed {name}")
    return found


def definition(component: Any) -> dict[Any, Any]:
    """What a component says, index by index. A variable's value is no part of that."""
    read: dict[Any, Callable[[Any], Any]] = {
        pyo.Var: lambda x: (x.bounds, x.is_continuous(), x.fixed and [x.value]),
        pyo.Param: pyo.value,
        pyo.Expression: lambda part: str(part.expr),
        pyo.Constraint: lambda row: row.active and str(row.expr),
        pyo.Objective: lambda goal: (goal.sense, str(goal.expr)),
    }
    if component.ctype not in read:
        return {}
    return {index: read[component.ctype](part) for index, part in component.items()}


def named_weights(component: str, cure: str) -> str:
    return (
        f"The edit to {component} binds the weights that the model has now, and a new column "
        f"would evade it. {cure} Or solve the model and call from_pyomo, which adds no column."
    )
