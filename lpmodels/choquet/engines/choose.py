"""Which engine takes a problem. ``_ENGINES``, at the end, lists what each accepts.

What the package's own solvers do not accept goes to the Pyomo model and a general solver.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import pyomo.environ as pyo

from lpmodels.choquet.capacity.terms import Term
from lpmodels.choquet.engines.edited import fit_edited
from lpmodels.choquet.engines.general import fit_alternating, fit_model, improve, solver_options
from lpmodels.choquet.engines.newton import accepts, descend, fit_newton
from lpmodels.choquet.engines.units import Standardised
from lpmodels.choquet.models.bound import Fit
from lpmodels.choquet.models.choquistic import build_model
from lpmodels.choquet.models.problem import ChoquetProblem, Formulation
from lpmodels.choquet.models.sets.minmax import MinMax
from lpmodels.choquet.models.solution import Solution
from lpmodels.choquet.models.variance import VarianceProblem
from lpmodels.core.engines import Accepts, Need, match_engine
from lpmodels.core.estimator import Solving
from lpmodels.pricing.pricer import require_pricer
from lpmodels.solvers.clock import Clock
from lpmodels.solvers.registry import normal_name, require
from lpmodels.solvers.result import Status

OWN_SOLVERS = ("newton", "simplex")  # the package's own, which read no Pyomo model


@dataclass(frozen=True)
class ChoquetEngine:
    """``name`` is None for the engine that hands the Pyomo model to any general solver."""

    name: str | None
    accepts: Accepts[Formulation]
    fit: Callable[[ChoquetProblem, str, Solving, Clock], Fit]


def chosen_solver(formulation: Formulation, solving: Solving) -> str:
    """The solver's name, or an error if it, or the pricer, does not suit the formulation."""
    engine = match_engine(_ENGINES, formulation, solving)
    if engine.name == "alternating":
        require("ipopt", nonlinear=True)
    return engine.name or _general_solver(formulation, normal_name(solving.solver))


def fit_by(solver: str, problem: ChoquetProblem, solving: Solving, clock: Clock) -> Fit:
    """Solve the problem, and prove the result, with a solver that ``chosen_solver`` gave."""
    if _prices_by_milp(solving):  # the same capacities, written as that pricer needs them
        problem = replace(problem, formulation=replace(problem.formulation, capacities=MinMax()))
    engine = next(engine for engine in _ENGINES if engine.accepts.answers_to(solver))
    return engine.fit(problem, solver, solving, clock)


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
    standard = Standardised.of(problem)
    problem, start = standard.problem, standard.in_standard_units(start)
    options = solver_options(problem, solver, solving.solver_options or {})
    solution, result = improve(problem, build_model(problem, start), start, solver, clock, options)
    return standard.in_own_units(solution), result.status


def fitted_model(problem: ChoquetProblem, solution: Solution, generated: bool) -> pyo.ConcreteModel:
    """The model at a solution. Of generated terms it has each criterion, and those in use."""
    singles = [Term((i,)) for i in range(len(problem.names))]
    return build_model(problem, solution, singles if generated else ())


def _general_solver(formulation: Formulation, name: str) -> str:
    """The installed solver that a name stands for, if it can solve the Pyomo model."""
    # Also for the least variance: at a small margin, HiGHS's active-set method cycles or fails.
    if name == "auto" and formulation.smooth:
        name = "ipopt"
    kind = formulation.kind
    return require(name, nonlinear=kind == "nonlinear", quadratic=kind == "quadratic")


def _fit_own(problem: ChoquetProblem, solver: str, solving: Solving, clock: Clock) -> Fit:
    return fit_newton(problem, clock, solving.max_iter, pricing=require_pricer(solving.pricing))


def _fit_alternating(problem: ChoquetProblem, solver: str, solving: Solving, clock: Clock) -> Fit:
    return fit_alternating(problem, clock, solving.max_iter, solving.solver_options or {})


def _fit_pyomo(problem: ChoquetProblem, solver: str, solving: Solving, clock: Clock) -> Fit:
    standard = Standardised.of(problem)
    return standard.fit_in_own_units(_fit_as_given(standard.problem, solver, solving, clock))


def _fit_as_given(problem: ChoquetProblem, solver: str, solving: Solving, clock: Clock) -> Fit:
    options = solving.solver_options or {}
    if isinstance(problem, VarianceProblem):  # whose start need not meet the pairs
        problem.compatible.least(np.zeros(0))  # raises, naming them, if some pairs conflict
        fit = fit_model(problem, solver, clock, solving.max_iter, options)
        if not np.isfinite(fit.objective):
            raise ValueError(f"The fit stopped ({fit.status}) before it met the pairs. Allow more.")
        return fit
    if problem.capacities.generated and not solving.warm:
        model = fitted_model(problem, problem.equal_weights(), generated=True)
        fit, _ = fit_edited(problem, model, solving, clock)
        return fit
    return fit_model(problem, solver, clock, solving.max_iter, options)


def _prices_by_milp(solving: Solving) -> bool:
    return require_pricer(solving.pricing) != "bnb"


def _has_terms(formulation: Formulation) -> bool:
    """Whether the capacities are the mixtures of terms that a pricer can search."""
    mixtures = formulation.capacities.mixes_terms(formulation.k)
    return mixtures and formulation.form == "convex" and formulation.margin is None


def _pricing_needs(generates: Callable[[Solving], bool]) -> Need[Formulation]:
    """A MILP pricer must have work to do. ``generates`` says when an engine generates terms."""

    def is_met(formulation: Formulation, solving: Solving) -> bool:
        if not _prices_by_milp(solving):
            return True
        return generates(solving) and _has_terms(formulation)

    return Need(
        is_met,
        "pricing={pricing!r} searches for terms to generate. It needs form='convex', "
        "no margin, k <= 2 or constraints='minmax', and solver='auto' or warm=False.",
    )


_NO_MARGIN = Need[Formulation](
    lambda formulation, _: formulation.margin is None,
    "solver={solver!r} cannot find the least variance. Use solver='auto'.",
)
_SMOOTH_LOSS = Need[Formulation](
    lambda formulation, _: formulation.smooth,
    "solver='newton' needs a smooth loss. Use solver='auto'.",
)
_ABSOLUTE_LOSS = Need[Formulation](
    lambda formulation, _: not formulation.smooth,
    "solver='simplex' needs loss='absolute'. Use solver='auto'.",
)
_WARM = Need[Formulation](
    lambda _, solving: solving.warm,
    "warm=False asks for the Pyomo model, which {solver!r} does not read. Use solver='auto'.",
)
_KNOWN_SET = Need[Formulation](
    lambda formulation, _: formulation.form == "convex" and accepts(formulation),
    "solver='newton' needs form='convex' and k <= 2, or 'minmax' or 'observed'. "
    "Use solver='ipopt'.",
)


def _own_engine(name: str, loss: Need[Formulation]) -> ChoquetEngine:
    declared = Accepts(
        solvers=("auto", name),
        needs=(_pricing_needs(lambda _: True), _NO_MARGIN, loss, _WARM, _KNOWN_SET),
        options_refusal=f"The solver {name!r} takes no solver_options. Name the solver that they "
        "are for, such as solver='ipopt'.",
    )
    return ChoquetEngine(name, declared, _fit_own)


_ENGINES = (  # in the order in which "auto" tries them
    _own_engine("newton", _SMOOTH_LOSS),
    _own_engine("simplex", _ABSOLUTE_LOSS),
    ChoquetEngine(
        "alternating",
        Accepts(solvers=("alternating",), needs=(_pricing_needs(lambda _: False), _NO_MARGIN)),
        _fit_alternating,
    ),
    ChoquetEngine(
        None, Accepts(needs=(_pricing_needs(lambda solving: not solving.warm),)), _fit_pyomo
    ),
)
