"""Which solver applies to a problem, and how each is run."""

from collections.abc import Mapping
from typing import Any

import pyomo.environ as pyo

from lpmodels.choquet.alternating import fit_alternating
from lpmodels.choquet.fitting import Fit, fit_model
from lpmodels.choquet.formulation import Formulation
from lpmodels.choquet.model import build_model
from lpmodels.choquet.newton import fit_newton
from lpmodels.choquet.problem import Problem, Solution
from lpmodels.choquet.terms import Term
from lpmodels.pricing.pricer import require_pricer
from solvers.clock import Clock
from solvers.registry import normal_name, require


def chosen_solver(
    formulation: Formulation, solver: str, pricing: str, options: Mapping[str, Any]
) -> str:
    """The solver's name, or an error if it, or the pricer, does not suit the formulation."""
    applies = formulation.form == "convex" and formulation.suits_newton
    name = normal_name(solver)
    newton = name == "newton" or (applies and name == "auto")
    if require_pricer(pricing) != "bnb":
        if not newton or formulation.constraints != "minmax":
            raise ValueError(f"pricing={pricing!r} needs constraints='minmax' and solver='newton'.")
        if formulation.knowledge:
            raise ValueError("Statements on the capacity are not priced by a MILP. Use 'bnb'.")
    if name == "alternating":
        require("ipopt", nonlinear=True)
        return name
    if not newton:
        return require("ipopt" if name == "auto" else solver, nonlinear=True)
    if not applies:
        raise ValueError(
            "solver='newton' needs form='convex' and k <= 2, or 'minmax' or 'observed'. "
            "Use solver='ipopt'."
        )
    if options:
        raise ValueError(
            "The solver 'newton' takes no solver_options. Name the solver that they are for, "
            "such as solver='ipopt'."
        )
    return "newton"


def fit_by(
    solver: str,
    problem: Problem,
    clock: Clock,
    max_iter: int | None,
    pricing: str,
    options: Mapping[str, Any],
) -> Fit:
    if solver == "newton":
        return fit_newton(problem, clock, max_iter, pricing=require_pricer(pricing))
    if solver == "alternating":
        return fit_alternating(problem, clock, max_iter, options)
    return fit_model(problem, solver, clock, max_iter, options)


def fitted_model(problem: Problem, solution: Solution, solver: str) -> pyo.ConcreteModel:
    """The model at a solution. Of generated terms it has those in use, and each criterion."""
    if solver != "newton" or problem.formulation.constraints != "minmax":
        return build_model(problem, solution)
    singles = [Term((i,)) for i in range(len(problem.names))]
    return build_model(
        problem, solution, list(dict.fromkeys([*singles, *solution.capacity._terms]))
    )
