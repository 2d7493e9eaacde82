"""Which engine takes a problem. What Newton's method does not accept goes to the Pyomo model."""

from dataclasses import replace

import numpy as np
import pyomo.environ as pyo

from lpmodels.choquet.capacity.terms import Term
from lpmodels.choquet.engines.edited import fit_edited
from lpmodels.choquet.engines.general import fit_alternating, fit_model, improve, solver_options
from lpmodels.choquet.engines.newton import accepts, descend, fit_newton
from lpmodels.choquet.models.bound import Fit
from lpmodels.choquet.models.choquistic import build_model
from lpmodels.choquet.models.problem import ChoquetProblem, Formulation, Solution
from lpmodels.choquet.models.sets.minmax import MinMax
from lpmodels.choquet.models.variance import VarianceProblem
from lpmodels.core.estimator import Solving
from lpmodels.pricing.pricer import require_pricer
from lpmodels.solvers.clock import Clock
from lpmodels.solvers.registry import normal_name, require
from lpmodels.solvers.result import Status

OWN_SOLVERS = ("newton", "simplex")


def chosen_solver(formulation: Formulation, solving: Solving) -> str:
    """The solver's name, or an error if it, or the pricer, does not suit the formulation."""
    name = normal_name(solving.solver)
    own = "newton" if formulation.smooth else "simplex"
    if name == "auto" and solving.warm and _own_solver_accepts(formulation):
        name = own
    _check_pricing(formulation, solving, name)
    if name in OWN_SOLVERS:
        _check_own_solver(formulation, solving, name, own)
        return name
    if name == "alternating":
        if formulation.margin is not None:
            raise ValueError(f"solver={name!r} cannot find the least variance. Use solver='auto'.")
        require("ipopt", nonlinear=True)
        return name
    if name == "auto" and formulation.smooth and formulation.margin is None:
        name = "ipopt"
    kind = formulation.kind
    return require(name, nonlinear=kind == "nonlinear", quadratic=kind == "quadratic")


def _own_solver_accepts(formulation: Formulation) -> bool:
    return formulation.form == "convex" and accepts(formulation)


def _has_terms(formulation: Formulation) -> bool:
    """Whether the capacities are the mixtures of terms that a pricer can search."""
    mixtures = formulation.capacities.mixes_terms(formulation.k)
    return mixtures and formulation.form == "convex" and formulation.margin is None


def _check_pricing(formulation: Formulation, solving: Solving, solver: str) -> None:
    generates = solver in OWN_SOLVERS or (not solving.warm and solver != "alternating")
    if require_pricer(solving.pricing) != "bnb" and not (generates and _has_terms(formulation)):
        raise ValueError(
            f"pricing={solving.pricing!r} searches for terms to generate. It needs form='convex', "
            "no margin, k <= 2 or constraints='minmax', and solver='auto' or warm=False."
        )


def _check_own_solver(formulation: Formulation, solving: Solving, name: str, own: str) -> None:
    if formulation.margin is not None:
        raise ValueError(f"solver={name!r} cannot find the least variance. Use solver='auto'.")
    if name != own:
        needed = "a smooth loss" if name == "newton" else "loss='absolute'"
        raise ValueError(f"solver={name!r} needs {needed}. Use solver='auto'.")
    if not solving.warm:
        raise ValueError(
            f"warm=False asks for the Pyomo model, which {own!r} does not read. Use solver='auto'."
        )
    if not _own_solver_accepts(formulation):
        raise ValueError(
            "solver='newton' needs form='convex' and k <= 2, or 'minmax' or 'observed'. "
            "Use solver='ipopt'."
        )
    if solving.solver_options:
        raise ValueError(
            f"The solver {own!r} takes no solver_options. Name the solver that they are for, "
            "such as solver='ipopt'."
        )


def fit_by(solver: str, problem: ChoquetProblem, solving: Solving, clock: Clock) -> Fit:
    options = solving.solver_options or {}
    if require_pricer(solving.pricing) != "bnb":  # the same capacities, written as it needs them
        problem = replace(problem, formulation=replace(problem.formulation, capacities=MinMax()))
    if solver in OWN_SOLVERS:
        return fit_newton(problem, clock, solving.max_iter, pricing=require_pricer(solving.pricing))
    if solver == "alternating":
        return fit_alternating(problem, clock, solving.max_iter, options)
    if isinstance(problem, VarianceProblem):  # whose start need not meet the pairs
        problem.compatible.least(np.zeros(0))  # or else names the pairs that conflict
        fit = fit_model(problem, solver, clock, solving.max_iter, options)
        if not np.isfinite(fit.objective):
            raise ValueError(f"The fit stopped ({fit.status}) before it met the pairs. Allow more.")
        return fit
    if problem.capacities.generated and not solving.warm:
        return fit_edited(
            problem, fitted_model(problem, problem.equal_weights(), True), solving, clock
        )[0]
    return fit_model(problem, solver, clock, solving.max_iter, options)


def improved(
    problem: ChoquetProblem,
    start: Solution,
    solver: str,
    solving: Solving,
    clock: Clock,
    gap: float,
) -> tuple[Solution, Status]:
    """A step of tuning or of a search, which needs no proof. ``gap`` is per unit of weight."""
    if accepts(problem.formulation):
        solution, outcome, _ = descend(problem, start, clock, None, gap, None)
        return solution, outcome.status
    options = solver_options(problem, solver, solving.solver_options or {})
    solution, result = improve(problem, build_model(problem, start), start, solver, clock, options)
    return solution, result.status


def fitted_model(problem: ChoquetProblem, solution: Solution, generated: bool) -> pyo.ConcreteModel:
    """The model at a solution. Of generated terms it has each criterion, and those in use."""
    singles = [Term((i,)) for i in range(len(problem.names))]
    return build_model(problem, solution, singles if generated else ())
