"""A limit on the number of rules, and whole-number points, as rows of a master.

The masters are those of Bonates 2009: problem (MP) in ``margin.py``, and that of ``regression.py``.
"""

from typing import Any, NamedTuple

import numpy as np
import pyomo.environ as pyo

from lpmodels.lad.models.problem import ConjunctionProblem, RuleProblem, RuleWeights
from lpmodels.lad.models.regression import PenalisedProblem
from lpmodels.pricing.conjunction import Conjunction

Points = tuple[RuleWeights, tuple[float, float]]
"""Each rule's whole points, and the log-odds of one point and of a total of 0."""

_UNCHARGED_REACH = 10  # times the largest weight: the limit on a weight that costs nothing
_WHOLE = 1e-3  # of a point: what a solver's tolerance may leave


class _Weight(NamedTuple):
    """A master's variable, and the rule that it weighs."""

    variable: Any
    rule: Conjunction


def add_budget(m: pyo.ConcreteModel, problem: RuleProblem, max_rules: int) -> None:
    """To a master that holds a solution, add

        |weight_j| <= M_j used_j    only_if_used
        sum_j used_j <= max_rules   budget

    In (MP), M is 1. Under a penalty, a better model pays less than this one's objective for any
    rule, which gives M. The empty rule, and one that covers no row, are not counted.
    """
    weights = {
        key: weight
        for key, weight in _weights(m, problem).items()
        if weight.rule.degree and problem.table.cover(weight.rule).any()
    }
    if isinstance(problem, PenalisedProblem):
        signs, limits = [1, -1], _penalised_limits(m, problem, weights)
    else:
        signs, limits = [1], dict.fromkeys(weights, 1.0)
    start = {key: int(weight.variable.value != 0) for key, weight in weights.items()}

    m.Rules = pyo.Set(initialize=list(weights), dimen=2, doc="a weight's name and label")
    m.max_rules = pyo.Param(initialize=max_rules, mutable=True)
    m.M = pyo.Param(m.Rules, initialize=limits, mutable=True)
    m.used = pyo.Var(m.Rules, domain=pyo.Binary, initialize=start, doc="the rule may have weight")

    @m.Constraint(m.Rules, signs, doc="of each sign")
    def only_if_used(m: Any, name: str, j: str, sign: int) -> Any:
        return sign * weights[name, j].variable <= m.M[name, j] * m.used[name, j]

    @m.Constraint()
    def budget(m: Any) -> Any:
        if not weights:
            return pyo.Constraint.Skip
        return sum(m.used.values()) <= m.max_rules


def _weights(m: pyo.ConcreteModel, problem: ConjunctionProblem) -> dict[tuple[str, str], _Weight]:
    """Each weight of the master, by its variable's name and its label."""
    if isinstance(problem, PenalisedProblem):
        return {("beta", j): _Weight(m.beta[j], m.conjunction[j]) for j in m.J}
    alpha = {("alpha", j): _Weight(m.alpha[j], m.positive[j]) for j in m.P}
    beta = {("beta", j): _Weight(m.beta[j], m.negative[j]) for j in m.N}
    return alpha | beta


def _penalised_limits(
    m: pyo.ConcreteModel, problem: PenalisedProblem, weights: dict[tuple[str, str], _Weight]
) -> dict[tuple[str, str], float]:
    """M_j: the weight at which a rule's charge alone reaches the objective of the solution held."""
    objective = pyo.value(m.objective)
    largest = max((abs(weight.variable.value) for weight in weights.values()), default=0.0)
    limits = {}
    for key, (_, rule) in weights.items():
        charge = float(problem.charges(np.array(rule.degree)) * problem.factors([rule])[0])
        if charge:
            limits[key] = objective / charge
        else:
            limits[key] = _UNCHARGED_REACH * (largest or problem.loss.spread())
    return limits


def add_points(m: pyo.ConcreteModel, most: int, unit: float) -> None:
    """beta_j = unit * points_j, for whole points from ``-most`` to ``most`` and a mutable unit."""
    m.unit = pyo.Param(initialize=unit, mutable=True, doc="the log-odds of one point")
    start = {j: round(m.beta[j].value / unit) for j in m.J}
    m.points = pyo.Var(m.J, domain=pyo.Integers, bounds=(-most, most), initialize=start)

    @m.Constraint(m.J)
    def in_points(m: Any, j: str) -> Any:
        return m.beta[j] == m.unit * m.points[j]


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
    of_key = _weights(m, problem)
    used = {of_key[key].rule for key, x in m.used.items() if (x.value or 0) > 0.5}
    return {c: w for c, w in weights.items() if c in used or not c.degree}
