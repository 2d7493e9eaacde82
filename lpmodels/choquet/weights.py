"""The variables that make up a model's capacity: built at a point, and read back."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import pyomo.environ as pyo

from lpmodels.choquet.mobius import Subset, subsets
from lpmodels.choquet.problem import Problem, Solution
from lpmodels.choquet.terms import Term, all_terms
from lpmodels.limits import CHOQUISTIC_MODEL


def add_weights(
    model: pyo.ConcreteModel, problem: Problem, point: Solution, terms: Sequence[Term] | None
) -> tuple[list[Any], Any]:
    """Add the variables. Return (5) for each row, and the capacity of all the criteria."""
    formulation, count = problem.formulation, len(problem.names)
    if formulation.constraints == "observed":
        return _add_level_sets(model, problem, point)
    if formulation.constraints == "minmax":
        _check_size(problem, len(terms or ()) or formulation.terms(count))
        _add_mixture(model, problem, point, terms or list(all_terms(range(count), formulation.k)))
    else:
        _check_size(problem, (formulation.terms(count) + count) // 2)  # the minima alone
        _add_masses(model, problem, point)
    weights = weights_of(model, problem)
    products: list[list[Any]] = [[] for _ in problem.X]
    for term, variable in weights.items():
        column = term.values(problem.X.T)
        rows = np.flatnonzero(column)
        for r, value in zip(rows.tolist(), column[rows].tolist(), strict=True):
            products[r].append(value * variable)
    return [pyo.quicksum(row) for row in products], pyo.quicksum(weights.values())


def weights_of(model: pyo.ConcreteModel, problem: Problem) -> dict[Term, Any]:
    """Each term's variable. Under "observed", a term stands for its set alone."""
    position = {name: i for i, name in enumerate(problem.names)}
    formulation = problem.formulation
    kinds = {"minmax": ("alpha", "alpha_prime"), "observed": ("mu",)}
    names = kinds.get(formulation.constraints, ("m" if formulation.form == "paper" else "w",))
    return {
        Term(tuple(position[i] for i in ((T,) if isinstance(T, str) else T)), bool(maximum)): weight
        for maximum, name in enumerate(names)
        for T, weight in getattr(model, name).items()
    }


def add_statements(model: pyo.ConcreteModel, problem: Problem) -> None:
    """A row for each of the decision maker's statements, under the name of its kind."""
    knowledge, weights = problem.formulation.knowledge, weights_of(model, problem)
    kinds: dict[str, dict[tuple[str, ...], Any]] = {}
    for each, row in zip(knowledge.statements, knowledge.rows(weights).tolist(), strict=True):
        slack = [g * weight for g, weight in zip(row, weights.values(), strict=True) if g]
        if slack:
            index = _named(problem, (each.i, each.j))
            kinds.setdefault(each.kind, {})[index] = pyo.quicksum(slack) >= 0
    for kind, rows in kinds.items():
        doc = "a statement on Shapley values or on an interaction index"
        model.add_component(kind, pyo.Constraint(list(rows), rule=rows, doc=doc))


def _add_masses(model: pyo.ConcreteModel, problem: Problem, point: Solution) -> None:
    every = subsets(range(len(problem.names)), problem.formulation.k)
    model.subsets = _sets(problem, list(every), "T, with |T| <= k")
    if problem.formulation.form == "paper":
        model.m = pyo.Var(model.subsets, initialize=0.0, doc="Möbius mass")
        model.m.set_values(point.capacity.mobius)
    else:
        model.w = pyo.Var(model.subsets, initialize=0.0, doc="gamma times the Möbius mass")
        model.w.set_values({T: point.gamma * mass for T, mass in point.capacity.mobius.items()})


def _add_mixture(
    model: pyo.ConcreteModel, problem: Problem, point: Solution, terms: Sequence[Term]
) -> None:
    """(14) beyond pairs. Non-negative weights are all that monotonicity needs."""
    model.subsets = _sets(problem, [t.members for t in terms if not t.maximum], "T of a minimum")
    model.maxima = _sets(problem, [t.members for t in terms if t.maximum], "T of a maximum")
    options = {"domain": pyo.NonNegativeReals, "initialize": 0.0}
    model.alpha = pyo.Var(model.subsets, doc="gamma times the weight of a minimum", **options)
    model.alpha_prime = pyo.Var(model.maxima, doc="gamma times the weight of a maximum", **options)
    model.alpha.set_values({T: point.gamma * w for T, w in point.capacity.minima.items()})
    model.alpha_prime.set_values({T: point.gamma * w for T, w in point.capacity.maxima.items()})


def _add_level_sets(
    model: pyo.ConcreteModel, problem: Problem, point: Solution
) -> tuple[list[Any], Any]:
    levels = problem.levels
    model.subsets = _sets(problem, levels.subsets, "A, a level set of some row")
    model.mu = pyo.Var(model.subsets, domain=pyo.NonNegativeReals, doc="gamma times mu(A)")
    mu = list(model.mu.values())
    for variable, value in zip(mu, point.utilities(1.0 * levels.members).tolist(), strict=True):
        variable.set_value(max(value, 0.0))
    model.inclusions = pyo.Set(
        initialize=[(a + 1, b + 1) for a, b in levels.covers.tolist()],
        dimen=2,
        doc="positions in subsets of a set and of a next larger one",
    )
    model.monotone = pyo.Constraint(
        model.inclusions,
        rule=lambda _, a, b: mu[a - 1] <= mu[b - 1],
        doc="a larger set has no smaller capacity",
    )
    heights, sets = levels.heights.data.tolist(), levels.heights.indices.tolist()
    integrals = [
        pyo.quicksum(heights[cell] * mu[sets[cell]] for cell in range(first, end))
        for first, end in pairwise(levels.heights.indptr.tolist())
    ]
    return integrals, mu[-1]


def _check_size(problem: Problem, terms: int) -> None:
    CHOQUISTIC_MODEL.check(
        terms * max(len(problem.X), 100),  # a term's own variables weigh as much as 100 rows
        "The Pyomo model would have",
        "Lower k, or let ChoquisticClassifier(solver='newton') generate the terms that matter.",
    )


def _sets(problem: Problem, sets: Sequence[Subset], doc: str) -> pyo.Set:
    return pyo.Set(initialize=[_named(problem, T) for T in sets], dimen=None, doc=doc)


def _named(problem: Problem, T: Subset) -> tuple[str, ...]:
    return tuple(problem.names[i] for i in T)
