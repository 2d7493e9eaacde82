"""The joint problem of ``utilities``, as a Pyomo model."""

from dataclasses import replace
from typing import Any

import numpy as np
import pyomo.environ as pyo

from lpmodels.choquet.capacity.capacity import Capacity
from lpmodels.choquet.capacity.terms import Term
from lpmodels.choquet.models.choquistic import build_model
from lpmodels.choquet.models.problem import ChoquetProblem
from lpmodels.choquet.models.sets.observed import Observed
from lpmodels.choquet.models.sets.paper import CROrig
from lpmodels.choquet.models.solution import Solution
from lpmodels.choquet.models.utilities import JointProblem
from lpmodels.solvers.model.building import building


@building()
def build_joint_model(joint: JointProblem, rises: np.ndarray, point: Solution) -> pyo.ConcreteModel:
    """The capacity's model with variables in place of the criteria, all at the given point."""
    problem = joint.at(rises)
    if isinstance(problem.capacities, Observed):  # the level sets move, so every set is needed
        problem = replace(problem, formulation=replace(problem.formulation, capacities=CROrig()))
        point = replace(point, capacity=Capacity(point.capacity.mobius, criteria=problem.names))
    model = build_model(problem, point)
    model.name = f"{model.name}_joint"
    _utilities(model, joint, rises, problem.X)
    weights = problem.capacities.read(model, problem)
    values = _term_values(model, problem, list(weights))
    integrals = model.integral if problem.formulation.form == "paper" else model.utility
    for r, integral in integrals.items():
        integral.set_value(pyo.quicksum(w * values[r, term] for term, w in weights.items()))
    if joint.pull == np.inf:
        model.rise.fix()
    else:
        model.objective.expr += joint.pull * model.distance
    return model


def _utilities(
    model: pyo.ConcreteModel, joint: JointProblem, rises: np.ndarray, start: np.ndarray
) -> None:
    """``rise[i, j]`` is d, and ``u[r, i]`` the utility of row r on criterion i."""
    segments, names = joint.segments, joint.quantile.names
    model.segments = pyo.Set(
        initialize=[
            (name, j)
            for name, knots in zip(names, segments.knots, strict=True)
            for j in range(len(knots) - 1)
        ],
        dimen=2,
        doc="a criterion and one of its segments, from worst to best",
    )
    model.rise = pyo.Var(
        model.segments,
        bounds=(0, 1),
        initialize=dict(zip(model.segments, rises.tolist(), strict=True)),
        doc="d, the rise of a utility over a segment",
    )
    d, q = list(model.rise.values()), segments.quantile_rises.tolist()
    own = {name: np.flatnonzero(segments.owners == i).tolist() for i, name in enumerate(names)}
    passed = segments.passed(joint.quantile.X, np.arange(len(d))).tolist()
    model.u = pyo.Var(
        model.rows,
        model.criteria,
        initialize=lambda _, r, i: float(start[r, names.index(i)]),
        doc="a row's utility on a criterion",
    )
    model.unit_rise = pyo.Constraint(
        model.criteria,
        rule=lambda _, i: pyo.quicksum(d[j] for j in own[i]) == 1,
        doc="a utility runs from 0 to 1",
    )
    model.interpolation = pyo.Constraint(
        model.rows,
        model.criteria,
        rule=lambda m, r, i: m.u[r, i] == pyo.quicksum(passed[r][j] * d[j] for j in own[i]),
        doc="a utility is the sum of the rises that the row has passed",
    )
    model.distance = pyo.Expression(
        expr=pyo.quicksum((x - y) ** 2 / (2 * y) for x, y in zip(d, q, strict=True)),
        doc="from the quantile scale",
    )


def _term_values(
    model: pyo.ConcreteModel, problem: ChoquetProblem, terms: list[Term]
) -> dict[tuple[int, Term], Any]:
    """Each term's value on each row. It is the lesser or the greater of two: its last member's
    utility, and the value of the term of the other members."""
    values: dict[tuple[int, Term], Any] = {}
    for i, name in enumerate(problem.names):
        for r in model.rows:
            values[r, Term((i,))] = values[r, Term((i,), True)] = model.u[r, name]
    groups = [term for term in terms if len(term.members) > 1]  # smaller ones first
    groups.sort(key=lambda term: len(term.members))
    keys = {
        (r, "max" if term.maximum else "min", *problem.named(term.members)): (r, term)
        for term in groups
        for r in model.rows
    }
    model.extremes = pyo.Set(initialize=list(keys), dimen=None, doc="a row, min or max, and T")
    model.extreme = pyo.Var(model.extremes, bounds=(0, 1), doc="min or max of u[r, i] over T")
    model.beyond_rest = pyo.Constraint(
        model.extremes, doc="no worse a bound than for the rest of T"
    )
    model.beyond_last = pyo.Constraint(model.extremes, doc="likewise for the last member of T")
    model.attained = pyo.Constraint(model.extremes, doc="it equals one of the two")
    for key, (r, term) in keys.items():
        t = values[r, term] = model.extreme[key]
        t.set_value(float(term.values(problem.X[r])))
        rest, last = (
            (t - x if term.maximum else x - t)
            for x in (
                values[r, Term(T, term.maximum)] for T in (term.members[:-1], term.members[-1:])
            )
        )
        model.beyond_rest[key], model.beyond_last[key] = rest >= 0, last >= 0
        model.attained[key] = rest * last <= 0
    return values
