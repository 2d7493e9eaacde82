"""Why a linear model is infeasible: an irreducible set of its rows and bounds."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyomo.environ as pyo

from lpmodels.solvers.clock import Clock
from lpmodels.solvers.model.arrays import without_objective
from lpmodels.solvers.model.problem import Problem, read_problem
from lpmodels.solvers.result import SolverError, Status
from lpmodels.solvers.solve import checked_time_limit, solve_problem

_INFEASIBLE = (Status.INFEASIBLE, Status.INFEASIBLE_OR_UNBOUNDED)  # no cost, so not unbounded


@dataclass(frozen=True)
class Conflict:
    """Rows and bounds that cannot all hold.

    Attributes
    ----------
    rows : tuple of str
        The names of the constraints.
    lower_bounds, upper_bounds : tuple of str
        The names of the variables whose bound on that side takes part.
    irreducible : bool
        Whether the rest can hold once any one of them is dropped.
    """

    rows: tuple[str, ...]
    lower_bounds: tuple[str, ...]
    upper_bounds: tuple[str, ...]
    irreducible: bool = True

    def __str__(self) -> str:
        parts = [
            *self.rows,
            *(f"the lower bound of {name}" for name in self.lower_bounds),
            *(f"the upper bound of {name}" for name in self.upper_bounds),
        ]
        return f"These cannot all hold: {', '.join(parts)}."


def find_conflict(model: Any, solver: str = "auto", *, time_limit: float | None = None) -> Conflict:
    """Find an irreducible set of conflicting rows and bounds in an infeasible linear model.

    Parameters
    ----------
    model : Pyomo model
        It is not changed. Integer variables stay integer, and fixed ones are constants.
    solver : str
        The solver that tests each subset.
    time_limit : float, optional
        Seconds. If they run out, the set still conflicts, but is not marked irreducible.

    Returns
    -------
    Conflict
        The names of the rows and bounds.

    Raises
    ------
    ValueError
        If the model is feasible, or has a nonlinear row.
    SolverError
        If the solver cannot tell whether it is feasible.

    Examples
    --------
    >>> import lpmodels as lp
    >>> import pyomo.environ as pyo
    >>> model = pyo.ConcreteModel()
    >>> model.x = pyo.Var(bounds=(0, 10))
    >>> model.demand = pyo.Constraint(expr=model.x >= 12)
    >>> print(lp.find_conflict(model))
    These cannot all hold: demand, the upper bound of x.
    """
    clock = Clock(checked_time_limit(time_limit))
    problem = read_problem(model)
    if problem.other_rows:
        row = problem.rows[next(iter(problem.other_rows))]
        raise ValueError(f"{row.name} is nonlinear. Deactivate it, or make it linear.")
    if problem.impossible:
        return _empty_domain(problem)
    search = _Search(problem, solver, clock)
    limits = np.r_[np.zeros(len(problem.rows)), problem.lower, problem.upper]
    kept = np.isfinite(limits)
    if (feasible := search.is_feasible(kept, confirm=True)) is None:
        raise SolverError(
            f"{solver} could not tell whether the model is feasible. Allow more time, "
            "or try another solver."
        )
    if feasible:
        raise ValueError("The model is feasible, so none of its rows conflict.")
    if problem.discrete:  # linear programs do most of the work, where they can
        relaxed = replace(problem, integer=np.zeros_like(problem.integer))
        if (cheaper := _Search(relaxed, solver, clock)).is_feasible(kept) is False:
            cheaper.reduce(kept)
    irreducible = search.reduce(kept)
    rows, lower, upper = search.parts(kept)

    def names(components: list[Any], chosen: np.ndarray) -> tuple[str, ...]:
        return tuple(components[k].name for k in np.flatnonzero(chosen))

    return Conflict(
        rows=names(problem.rows, rows),
        lower_bounds=names(problem.variables, lower),
        upper_bounds=names(problem.variables, upper),
        irreducible=irreducible,
    )


def _empty_domain(problem: Problem) -> Conflict:
    for variable in problem.model.component_data_objects(pyo.Var, active=True):
        if not variable.fixed and problem.impossible == f"{variable.name} cannot be satisfied":
            return Conflict((), (variable.name,), (variable.name,))
    raise ValueError(f"{problem.impossible}. Correct that first.")


@dataclass(frozen=True)
class _Search:
    """A subset is a mask over the rows, then the lower bounds, then the upper bounds."""

    problem: Problem
    solver: str
    clock: Clock

    def parts(self, kept: np.ndarray) -> list[np.ndarray]:
        return np.split(kept, np.cumsum(self.problem.A.shape))

    def reduce(self, kept: np.ndarray) -> bool:
        """Chinneck's deletion filter, dropping halves at a time. True if every test was decided."""
        decided, groups = True, [np.flatnonzero(kept)]
        while groups and not self.clock.expired:
            group = groups.pop()
            kept[group] = False
            if (feasible := self.is_feasible(kept)) is False:
                continue
            kept[group] = True
            if len(group) > 1:
                groups += np.array_split(group, 2)
            elif feasible is None:
                decided = False
        return decided and not groups

    def is_feasible(self, kept: np.ndarray, confirm: bool = False) -> bool | None:
        """None if the solver could not tell."""
        p, (rows, lower, upper) = self.problem, self.parts(kept)
        part = replace(
            without_objective(p),
            rows=[p.rows[i] for i in np.flatnonzero(rows)],
            A=p.A[rows],
            row_lower=p.row_lower[rows],
            row_upper=p.row_upper[rows],
            lower=np.where(lower, p.lower, -np.inf),
            upper=np.where(upper, p.upper, np.inf),
        )
        if not rows.any():  # bounds that cross were found before
            return True
        *_, answer = solve_problem(part, self.solver, self.clock, confirm=confirm)
        if answer.status in _INFEASIBLE:
            return False
        return None if answer.x is None else True
