"""Solve a model that a user has edited, generating terms where its set has more.

A term reaches the model only through the named expressions in ``_LINKS``. So the duals of their
defining rows price every term, whatever the edit; see ``lpmodels/core/edits.py``.
"""

import math
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import replace
from typing import Any, cast

import numpy as np
import pyomo.environ as pyo

from lpmodels.choquet.capacity.terms import Term
from lpmodels.choquet.engines.general import checked_point, solver_options, without_implied_ties
from lpmodels.choquet.engines.newton import prove, report_round
from lpmodels.choquet.engines.pricers import MinMaxPricer, TermDuals
from lpmodels.choquet.models.bound import DUAL_TOLERANCE, Fit, slack
from lpmodels.choquet.models.choquistic import build_model, capacity_expressions, model_name
from lpmodels.choquet.models.problem import ChoquetProblem
from lpmodels.choquet.models.sets.base import NOISE
from lpmodels.choquet.models.sets.minmax import MinMax
from lpmodels.choquet.models.term_search import TermPrices
from lpmodels.core.edits import Edit, LinkedMaster, changes, named_weights
from lpmodels.core.estimator import Solving
from lpmodels.core.proof import CUT_SHORT, Proof, judge
from lpmodels.pricing.pricer import require_pricer
from lpmodels.solvers.clock import Clock
from lpmodels.solvers.generation.bounds import farley_bound
from lpmodels.solvers.generation.driver import generate_columns
from lpmodels.solvers.generation.rounds import MasterSolution, Priced
from lpmodels.solvers.model.problem import read_problem
from lpmodels.solvers.registry import normal_name
from lpmodels.solvers.result import SolverError, Status
from lpmodels.solvers.solve import solve

_LINKS = ("utility", "total", "extra_criteria", "shapley", "interaction")
_CURE = "Write it on utility, shapley, interaction, gamma or score, which every term enters."
_GAP = 1e-7  # relative; inside the certificate's, which an unedited model must then pass
_NO_GAIN = 1e-8  # per unit of weight: a smaller reduced cost is the solver's rounding
_LEAST_WIDTH = 1e-4  # of a middle class in phase 1, in log-odds; well above that phase's tolerance


def fit_edited(
    problem: ChoquetProblem, given: Any, solving: Solving, clock: Clock
) -> tuple[Fit, str]:
    """The optimum of a copy of the model, and the name of the solver that found it."""
    found = _changes(problem, given)
    model, name = given.clone(), normal_name(solving.solver)
    if name in ("newton", "simplex", "alternating"):
        raise ValueError(f"solver={name!r} cannot read an edited model. Set solver='auto'.")
    if require_pricer(solving.pricing) != "bnb" and not problem.capacities.generated:
        raise ValueError(
            f"This model lists all its terms, so pricing={solving.pricing!r} has none to find. "
            "Set pricing='bnb', or fit with constraints='minmax'."
        )
    goals = list(model.component_data_objects(pyo.Objective, active=True))
    if len(goals) != 1 or goals[0].sense != pyo.minimize:
        raise ValueError("The model must have one active objective, and minimise it.")
    if name == "auto" and (solving.solver_options or not problem.capacities.generated):
        # Otherwise the name stays "auto", so that phase 1 of the generation gets an LP solver.
        discrete = read_problem(model).discrete
        if problem.formulation.smooth and not discrete:
            name = "ipopt"
    solving = replace(solving, solver=name)
    if problem.capacities.generated:
        try:
            proof, name, iterations = _generate(problem, model, found, solving, clock)
        except SolverError:
            if problem.cuts < 2:
                raise
            # Phase 1 may have ended on terms that allow only gamma = 0. A middle class then has
            # no width and an infinite loss, so that master has no optimum to converge to.
            model = given.clone()
            proof, name, iterations = _generate(problem, model, found, solving, clock, apart=True)
    else:
        other_pairs = {"changed met", "removed met", "changed score"} & {*found}
        with nullcontext() if other_pairs else without_implied_ties(problem, model):
            proof, name, iterations = _solve_once(problem, model, solving, clock)
    solution = checked_point(problem, model)
    if not found:
        otherwise = Status.FEASIBLE if proof.status == Status.OPTIMAL else proof.status
        fit = prove(problem, solution, otherwise, iterations, clock=clock)
        return replace(fit, history=proof.history), name
    edit = Edit(tuple(found), problem.objective(solution), model)
    return Fit(**vars(proof), solution=solution, iterations=iterations, edit=edit), name


def _changes(problem: ChoquetProblem, model: Any) -> list[str]:
    """How the model differs from the problem's, if it is that model at all."""
    advice = "Start from to_pyomo(), and add to it."
    if not isinstance(model, pyo.ConcreteModel) or model.local_name != model_name(problem):
        raise ValueError(f"fit_pyomo takes the {model_name(problem)} model. {advice}")
    try:
        terms = list(problem.capacities.read(model, problem))
        found = changes(model, build_model(problem, problem.equal_weights(), terms))
    except (AttributeError, KeyError) as error:
        raise ValueError(f"This is not the estimator's model ({error}). {advice}") from None
    for name in (*_LINKS, "integral", "normalised"):
        if {f"changed {name}", f"removed {name}"} & {*found}:
            raise ValueError(f"The model's {name} is not that of the estimator's rows. {advice}")
    return found


def _solve_once(
    problem: ChoquetProblem,
    model: pyo.ConcreteModel,
    solving: Solving,
    clock: Clock,
) -> tuple[Proof, str, int]:
    options = solver_options(
        problem, solving.solver, solving.solver_options or {}, solving.max_iter
    )
    result = solve(model, solving.solver, time_limit=clock.left, solver_options=options)
    if result.objective is None:
        raise _no_point(result.status)
    bound = -math.inf if result.bound is None else result.bound
    if result.status == Status.OPTIMAL and result.bound is None:
        bound = result.objective  # solve has checked convexity and the optimality conditions
    proof = Proof(objective=result.objective, bound=bound, status=result.status)
    return proof, result.solver, result.iterations or 0


def _generate(
    problem: ChoquetProblem,
    model: pyo.ConcreteModel,
    found: list[str],
    solving: Solving,
    clock: Clock,
    apart: bool = False,
) -> tuple[Proof, str, int]:
    """Column generation, which leaves the model at the best point, with its new terms.

    With ``apart``, phase 1 goes on until its terms let the thresholds lie apart.
    """
    for name in ("alpha", "alpha_prime"):
        if f"changed {name}" in found:
            raise ValueError(named_weights(name, _CURE))
    master = TermMaster(problem, model, solving, found, clock)
    if apart:
        master.hold_thresholds_apart()
    outcome = generate_columns(
        master,
        MinMaxPricer(problem, require_pricer(solving.pricing)),
        gap=_GAP,
        absolute_gap=_NO_GAIN * problem.loss_unit,
        time_limit=clock.left,
        max_iter=solving.max_iter,
        callback=report_round,
    )
    if apart and outcome.status == Status.INFEASIBLE:
        raise ValueError(
            f"The edit keeps two thresholds within {_LEAST_WIDTH:g} of each other, which leaves no "
            "room for the class between them. Loosen it, or set threshold='free'."
        )
    if outcome.solution is None:
        raise _no_point(outcome.status)
    master.finish(*outcome.solution.values)
    objective = outcome.solution.objective
    otherwise = outcome.status if outcome.status in CUT_SHORT else Status.STALLED
    allowed = slack(problem, abs(objective))
    proof = judge(objective, outcome.bound, maximize=False, allowed=allowed, otherwise=otherwise)
    return replace(proof, history=outcome.history), master.linked.solver, len(outcome.history)


def _no_point(status: Status) -> BaseException:
    if status == Status.INTERRUPTED:
        return KeyboardInterrupt()
    if status in CUT_SHORT:
        return ValueError(
            f"The fit stopped ({status}) before a point met the edit. Raise the limit."
        )
    if status == Status.STALLED:
        return SolverError("The solver stalled before it found a point of the edited model.")
    return ValueError(f"The edited model is {status}. Check the rows and terms that were added.")


class TermMaster:
    """The Pyomo model over the terms generated so far."""

    maximize = False

    def __init__(
        self,
        problem: ChoquetProblem,
        model: pyo.ConcreteModel,
        solving: Solving,
        changed: list[str],
        clock: Clock,
    ) -> None:
        self._problem, self._model, self._penalty = problem, model, pyo.value(model.penalty)
        weights = problem.capacities.read(model, problem)
        links = [link for name in _LINKS for link in model.component(name).values()]
        for link in links:
            link.expr = 0
        options = solver_options(problem, solving.solver, solving.solver_options or {})
        feasible = not changed and not problem.formulation.knowledge  # so no phase 1 is needed
        self.linked = LinkedMaster(model, links, solving.solver, options, feasible=feasible)
        self.linked.require_priceable(weights.values(), _CURE)
        self.add(list(weights))
        self._held: list[tuple[Any, Any]] = []  # widths, each with its own lower bound
        self._least = 0.0  # of the objective without penalty * gamma, at any feasible point
        if {"changed objective", "removed objective"} & {*changed}:
            self._least = self.linked.relaxed_optimum({len(problem.X): self._penalty}, clock.left)

    def add(self, columns: Sequence[Term]) -> int:
        added = 0
        for term in columns:
            values = capacity_expressions(self._problem, {term: 1.0})
            amounts = [amount for name in _LINKS for amount in values[name].values()]
            added += self.linked.add(term, np.array(amounts, float))
        return added

    def hold_thresholds_apart(self) -> None:
        """Until the terms allow a point. No objective or bound is reported while they are held."""
        for width in self._model.width.values():
            self._held.append((width, width.lower))
            width.setlb(max(width.lb or 0.0, _LEAST_WIDTH))

    def solve(self, time_limit: float | None) -> MasterSolution | None:
        clock = Clock(time_limit)
        if (solved := self.linked.solve(time_limit)) is None:
            return None
        if self._held and solved[0].feasible:
            while self._held:
                width, lower = self._held.pop()
                width.setlb(lower)
            return self.solve(clock.left)
        (found, of_links), count = solved, len(self._problem.names)
        ends = np.cumsum([len(self._problem.X), 1, 1, count])
        u, total, extra, shapley, of_pairs = np.split(of_links, ends)
        pairs = np.zeros((count, count))
        pairs[np.triu_indices(count if len(of_pairs) else 0, 1)] = of_pairs
        prices = TermPrices(
            u=u,
            constant=total.item(),
            size_cost=-extra.item(),
            shapley=shapley,
            interaction=pairs + pairs.T,
        )
        # The model has its own thresholds and charges gamma itself, so a term has no further cost.
        duals = TermDuals(
            u=u,
            prices=prices,
            of_cut={None: 0.0},
            cost=0.0,
            used=cast(list[Term], [*found.values]),
            settled=True,
        )
        objective = found.objective if found.feasible else math.inf
        return MasterSolution(
            objective=objective, duals=duals, values=(found.values, self.linked.point())
        )

    def bound(self, solution: MasterSolution, priced: Priced) -> float:
        """Farley's bound, from the restricted optimum z and the best term's gain."""
        problem, z, gain = self._problem, solution.objective, max(*priced.bounds, 0.0)
        if z == math.inf:  # phase 1, whose prices are at most 1
            return math.inf if gain <= DUAL_TOLERANCE else -math.inf
        if gain <= _NO_GAIN * problem.gain_unit * problem.resolution:  # this gamma is the optimum's
            return z - gain * sum(solution.values[0].values())
        if not math.isfinite(gain):
            return -math.inf
        if self._penalty == 0:  # nothing limits gamma
            return self._least
        return farley_bound(z, gain, least_cost=self._penalty, floor=self._least)

    def finish(self, weights: dict[Term, float], point: Any) -> None:
        """Give the model its weights back, at this point."""
        problem, model = self._problem, self.linked.release(point)
        MinMax().load(
            model,
            problem,
            dict.fromkeys(problem.capacities.read(model, problem), 0.0)
            | {term: w for term, w in weights.items() if w > NOISE * problem.score_unit},
        )
        for name, values in capacity_expressions(
            problem, problem.capacities.read(model, problem)
        ).items():
            for index, value in values.items():
                model.component(name)[index].expr = value
