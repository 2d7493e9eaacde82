"""Classical LAD's cover of one class by patterns: its Pyomo model, its dual and its bound.

Its columns come from the pricing problem of Bonates 2009, problem (S1).
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pyomo.environ as pyo

from lpmodels.inputs.arrays import binary_labels, row_weights
from lpmodels.inputs.parameters import check_number
from lpmodels.lad.models.problem import (
    ConjunctionProblem,
    RuleWeights,
    covering_sums,
    relabel,
    scores_of,
)
from lpmodels.pricing.conjunction import NEVER, Conjunction
from lpmodels.pricing.pricer import Column, Prices
from lpmodels.pricing.table import BinaryTable
from lpmodels.solvers.model.building import building
from lpmodels.tuning.observations import whole_counts


def cover_master(
    B: Any,
    y: Any,
    conjunctions: Sequence[Conjunction],
    *,
    max_rules: int | None = None,
    penalty: float = 0.0,
    literal_cost: float = 0.0,
    sample_weight: Any = None,
) -> pyo.ConcreteModel:
    """The OR of these conjunctions that has the least Hamming loss, as a MILP.

    The model is

        min  sum_{i in Omega+} missed_i + sum_{i in Omega-} f_i
               + sum_j (penalty + literal_cost * degree_j) x_j
        s.t. missed_i + f_i >= 1    for i in Omega+    covered, dual lambda_i >= 0
             sum_j x_j <= max_rules                    budget
             x binary

    where f_i = sum_j x_j C_j(omega_i) counts the chosen rules that hold on row i. So a negative row
    counts once for each of them.

    Parameters
    ----------
    B : matrix or DataFrame
        A row for each observation and a column for each test: 0, 1, or NaN where it is unknown.
    y : array
        Each row's class: 1 for the rows to cover, Omega+, and 0 for the others, Omega-.
    conjunctions : list of Conjunction
        The columns of the model.
    max_rules : int or None
        The most rules that may be chosen. None is no limit.
    penalty : float
        The charge for a chosen rule.
    literal_cost : float
        The charge for each of its literals.
    sample_weight : array or None
        The cost of an error on each row.

    Returns
    -------
    ConcreteModel
        The model, unsolved. Its ``max_rules``, ``penalty`` and ``literal_cost`` are mutable.

    Examples
    --------
    >>> import lpmodels as lp
    >>> B = [[0, 0], [0, 1], [1, 0], [1, 1]]
    >>> rules = [lp.Conjunction(ones=(0,)), lp.Conjunction(ones=(1,))]
    >>> model = lp.cover_master(B, [0, 1, 1, 1], rules, max_rules=1)
    >>> round(lp.solve(model, "highs").objective)  # one rule misses one row
    1
    """
    check_number("max_rules", max_rules, least=1, whole=True, also=[None])
    check_number("penalty", penalty, least=0)
    check_number("literal_cost", literal_cost, least=0)
    table = BinaryTable.from_matrix(B)
    weights = row_weights(sample_weight, table.rows)
    problem = CoverProblem(
        table, binary_labels(y, weights), weights, max_rules, penalty, literal_cost
    )
    return problem.model([Column(1, c) for c in conjunctions])


@dataclass(eq=False)
class CoverProblem(ConjunctionProblem):
    """That MILP over all conjunctions. Each rule of a model has the weight 1.

    Take v = lambda, between 0 and the row's cost, on Omega+, and v = -cost on Omega-. A rule's
    value in (S1) is then sum(v * C) less its charge, and every model's objective is at least
    sum(lambda) less the values of its rules.
    """

    table: BinaryTable
    y: np.ndarray
    costs: np.ndarray  # of an error on each row
    max_rules: int | None
    penalty: float = 0.0
    literal_cost: float = 0.0

    kind = "linear"
    model_name = "cover_master"
    maximize = False

    def __post_init__(self) -> None:
        self.resolution = 1e-8 * float(self.costs.sum())
        # A best model needs no more rules than there are rows to cover.
        self.most = int(min(self.max_rules or math.inf, np.count_nonzero(self.y)))

    @cached_property
    def whole(self) -> bool:
        """Whether every model's objective is a whole number."""
        return whole_counts(np.append(self.costs, [self.penalty, self.literal_cost]))

    def on_positive_rows(self) -> Self:
        """The problem without Omega-, which has the same constraints."""
        y = self.y
        return replace(self, table=self.table.take(y), y=y[y], costs=self.costs[y])

    @building()
    def model(self, columns: Sequence[Column]) -> pyo.ConcreteModel:
        y, costs = self.y, self.costs.tolist()
        m = pyo.ConcreteModel(self.model_name)
        m.Omega = pyo.RangeSet(0, len(y) - 1, doc="observations")
        m.Omega_plus = pyo.Set(initialize=np.flatnonzero(y).tolist(), doc="positive observations")
        m.Omega_minus = pyo.Set(initialize=np.flatnonzero(~y).tolist(), doc="negative observations")
        m.J = pyo.Set(dimen=1, doc="conjunctions")
        m.max_rules = pyo.Param(initialize=self.max_rules or self.most, mutable=True)
        m.penalty = pyo.Param(initialize=self.penalty, mutable=True, doc="of a rule")
        m.literal_cost = pyo.Param(initialize=self.literal_cost, mutable=True, doc="of a literal")

        m.f = pyo.Expression(m.Omega, doc="the number of chosen rules that hold")
        m.total_rules = pyo.Expression(doc="the number of chosen rules")
        m.total_literals = pyo.Expression(doc="the number of their literals")
        self.set_columns(m, columns)  # declares x, and fills those three
        m.missed = pyo.Var(m.Omega_plus, domain=pyo.NonNegativeIntegers, doc="no chosen rule holds")

        error = [m.missed[i] if y[i] else m.f[i] for i in m.Omega]
        errors = pyo.quicksum(costs[i] * error[i] for i in m.Omega)
        charges = m.penalty * m.total_rules + m.literal_cost * m.total_literals
        m.objective = pyo.Objective(expr=errors + charges, doc="Hamming loss plus penalty")

        @m.Constraint(m.Omega_plus, doc="a positive observation is covered, or counts as missed")
        def covered(m: Any, i: int) -> Any:
            return m.missed[i] + m.f[i] >= 1

        m.budget = pyo.Constraint(expr=m.total_rules <= m.max_rules)
        return m

    def set_columns(self, m: pyo.ConcreteModel, columns: Sequence[Column]) -> None:
        conjunction = relabel(m.J, self.table, [c for _, c in columns if c != NEVER])
        for name in ("x", "conjunction"):
            m.del_component(name)
        m.conjunction = conjunction
        m.x = pyo.Var(m.J, domain=pyo.Binary, doc="the conjunction is chosen")

        # f_i = sum_j x_j C_j(omega_i)
        sums = covering_sums(self.table, m.conjunction, m.x)
        for i in m.Omega:
            m.f[i] = sums[i]

        m.total_rules = pyo.quicksum(m.x.values())
        m.total_literals = pyo.quicksum(m.conjunction[j].degree * m.x[j] for j in m.J)

    def columns_in(self, m: pyo.ConcreteModel) -> list[Column]:
        return [Column(1, m.conjunction[j]) for j in m.J]

    def weights_in(self, m: pyo.ConcreteModel) -> RuleWeights:
        return {m.conjunction[j]: m.x[j].value for j in m.J if (m.x[j].value or 0) > 1e-6}

    def holding(self, weights: RuleWeights, more: Sequence[Column] = ()) -> pyo.ConcreteModel:
        return super().holding({c: weight for c, weight in weights.items() if weight}, more)

    def values_at(self, m: pyo.ConcreteModel, weights: RuleWeights) -> dict[str, dict[Any, float]]:
        scores = scores_of(self.table, weights)
        missed = {i: int(scores[i] == 0) for i in m.Omega_plus}
        return {"x": {j: int(m.conjunction[j] in weights) for j in m.J}, "missed": {**missed}}

    def baseline(self) -> RuleWeights:
        return {}

    def admits(self, weights: RuleWeights) -> bool:
        binary = set(weights.values()) <= {0, 1}
        return binary and sum(weights.values()) <= (self.max_rules or math.inf)

    def charge(self, conjunction: Conjunction) -> float:
        return self.penalty + self.literal_cost * conjunction.degree

    def objective(self, weights: RuleWeights, scores: np.ndarray) -> float:
        errors = np.where(self.y, np.maximum(1 - scores, 0), scores)
        return float(self.costs @ errors + sum(w * self.charge(c) for c, w in weights.items()))

    def margins(self, scores: np.ndarray) -> tuple[float, float]:
        """A row of the class should score at least 1, and any other 0."""
        return 1.0, 0.0

    def feasible(self, v: np.ndarray) -> np.ndarray:
        return np.where(self.y, np.clip(v, 0, self.costs), -self.costs)

    def prices(self, v: np.ndarray, best: Mapping[int, float]) -> Prices:
        return Prices(v, {1: max(self.penalty, best[1])}, self.literal_cost)

    def bound(self, v: np.ndarray, bounds: Sequence[float]) -> float:
        """That of the LP relaxation."""
        return float(v[self.y].sum() - self.most * max(0.0, bounds[0] - self.penalty))
