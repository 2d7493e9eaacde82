"""A limit on the number of rules, and whole-number points, as rows of a master."""

from typing import Any

import pyomo.environ as pyo

from lpmodels.lad.models.problem import ConjunctionProblem, RuleProblem, RuleWeights
from lpmodels.lad.models.regression import PenalisedProblem

Points = tuple[RuleWeights, tuple[float, float]]
"""Each rule's whole points, and the log-odds of one point and of a total of 0."""

_UNCHARGED_REACH = 10  # times the largest weight: the limit on a weight that costs nothing
_WHOLE = 1e-3  # of a point: what a solver's tolerance may leave


def add_budget(m: pyo.ConcreteModel, problem: RuleProblem, max_rules: int) -> None:
    """To a master that holds a solution, add

        |weight_j| <= M_j used_j    only_if_used
        sum_j used_j <= max_rules   budget

    In (MP), M is 1. Under a penalty, a better model pays less than this one's objective for any
    rule, which gives M. The empty rule, and one that covers no row, are not counted.
    """
    penalised = isinstance(problem, PenalisedProblem)
    sides = (
        [("beta", m.conjunction)] if penalised else [("alpha", m.positive), ("beta", m.negative)]
    )
    weights = {
        (name, j): (m.component(name)[j], rule)
        for name, rules in sides
        for j, rule in rules.items()
        if rule.degree and problem.table.cover(rule).any()
    }
    largest = max((abs(x.value) for x, _ in weights.values()), default=0.0)
    objective = pyo.value(m.objective)

    def reach(rule: Any) -> float:
        if not isinstance(problem, PenalisedProblem):
            return 1.0
        charge = float(problem.charges(rule.degree) * problem.factors([rule])[0])
        return (
            objective / charge if charge else _UNCHARGED_REACH * (largest or problem.loss.spread())
        )

    m.Rules = pyo.Set(initialize=list(weights), dimen=2, doc="a weight's name and label")
    m.max_rules = pyo.Param(initialize=max_rules, mutable=True)
    m.M = pyo.Param(
        m.Rules, initialize={k: reach(c) for k, (_, c) in weights.items()}, mutable=True
    )
    start = {key: int(x.value != 0) for key, (x, _) in weights.items()}
    m.used = pyo.Var(m.Rules, domain=pyo.Binary, initialize=start, doc="the rule may have weight")

    @m.Constraint(m.Rules, [1, -1] if penalised else [1], doc="of each sign")
    def only_if_used(m: Any, name: str, j: str, sign: int) -> Any:
        return sign * weights[name, j][0] <= m.M[name, j] * m.used[name, j]

    m.budget = pyo.Constraint(
        expr=sum(m.used.values()) <= m.max_rules if weights else pyo.Constraint.Skip
    )


def add_points(m: pyo.ConcreteModel, most: int, unit: float) -> None:
    """beta_j = unit * points_j, for whole points from ``-most`` to ``most`` and a mutable unit."""
    m.unit = pyo.Param(initialize=unit, mutable=True, doc="the log-odds of one point")
    start = {j: round(m.beta[j].value / unit) for j in m.J}
    m.points = pyo.Var(m.J, domain=pyo.Integers, bounds=(-most, most), initialize=start)
    m.in_points = pyo.Constraint(m.J, rule=lambda m, j: m.beta[j] == m.unit * m.points[j])


def solved_points(m: pyo.ConcreteModel) -> Points | None:
    """The model's whole points, with their unit and offset. None if its weights are not those."""
    if m.component("in_points") is None:
        return None
    unit, points = float(pyo.value(m.unit)), {j: round(m.points[j].value or 0) for j in m.J}
    if any(abs((m.beta[j].value or 0.0) - unit * points[j]) > _WHOLE * unit for j in m.J):
        return None
    heaviest_first = sorted(points, key=lambda j: -abs(points[j]))
    whole = {m.conjunction[j]: float(points[j]) for j in heaviest_first if points[j]}
    return whole, (unit, m.beta0.value or 0.0)


def used_weights(problem: ConjunctionProblem, m: pyo.ConcreteModel) -> RuleWeights:
    """The model's weights, without what a solver's tolerance left on rules that are not used."""
    weights = problem.weights_in(m)
    if m.component("only_if_used") is None:
        return weights
    rules = {"alpha": "positive", "beta": "negative" if problem.maximize else "conjunction"}
    used = {m.component(rules[name])[j] for (name, j), x in m.used.items() if (x.value or 0) > 0.5}
    return {c: w for c, w in weights.items() if c in used or not c.degree}
