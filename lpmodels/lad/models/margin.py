"""The large-margin master: its Pyomo model, its dual and its bound.

The source is Bonates 2009, problem (MP), whose constraints are (1) to (3).
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyomo.environ as pyo

from lpmodels.inputs.arrays import binary_labels, row_weights
from lpmodels.inputs.parameters import check_choice, check_number
from lpmodels.lad.models.problem import (
    RuleProblem,
    RuleWeights,
    covering_sums,
    net_weights,
    relabel,
    scores_of,
)
from lpmodels.pricing.conjunction import ALWAYS, NEVER, Conjunction, charged_degree
from lpmodels.pricing.pricer import Column, Prices
from lpmodels.pricing.table import BinaryTable
from lpmodels.solvers.model.building import building


def margin_master(
    B: Any,
    y: Any,
    positive: Sequence[Conjunction],
    negative: Sequence[Conjunction],
    *,
    C: float | None = None,
    nu: float | None = None,
    loss: str = "hinge",
    literal_cost: float = 0.0,
    sample_weight: Any = None,
) -> pyo.ConcreteModel:
    """The widest margin that these positive and negative conjunctions give.

    This is Bonates 2009, problem (MP):

        max  r + s - sum_w C_w epsilon_w
        s.t. Delta(w) + epsilon_w >=  r    for w in Omega+    (1) positive_margin
             Delta(w) - epsilon_w <= -s    for w in Omega-    (2) negative_margin
             sum alpha = sum beta = 1                         (3) alpha_sum, beta_sum
             alpha, beta, r, s, epsilon >= 0

    with Delta(w) = sum_j alpha_j P_j(w) - sum_j beta_j N_j(w).

    Parameters
    ----------
    B : matrix or DataFrame
        A row for each observation and a column for each test: 0, 1, or NaN where it is unknown.
    y : array
        Each row's class, 0 or 1.
    positive : list of Conjunction
        The P_j, which raise the score. There must be one or more.
    negative : list of Conjunction
        The N_j, which lower it. There must be one or more.
    C : float or None
        The cost of a violation, C_w = C, as in the source. Give this or ``nu``.
    nu : float or None
        Above 0 and at most 1, for C_w = 1 / (nu * size of w's class).
    loss : "hinge" or "squared_hinge"
        The second charges (C_w / 2) epsilon_w^2.
    literal_cost : float
        The charge for a literal, on each unit of weight.
    sample_weight : array or None
        Each row's weight, which multiplies its part of the objective.

    Returns
    -------
    ConcreteModel
        The model, unsolved. Its ``C`` and ``literal_cost`` are mutable.

    Examples
    --------
    >>> import lpmodels as lp
    >>> B = [[0, 0], [0, 1], [1, 0], [1, 1]]
    >>> x1, not_x1 = lp.Conjunction(ones=(0,)), lp.Conjunction(zeros=(0,))
    >>> model = lp.margin_master(B, [0, 0, 1, 1], [x1], [not_x1], C=10)
    >>> round(lp.solve(model, "highs").objective, 6)
    2.0
    """
    problem = checked_margin(B, y, C, nu, loss, literal_cost, sample_weight)
    columns = [Column(1, c) for c in positive] + [Column(-1, c) for c in negative]
    if len({column.sign for column in columns}) < 2:
        raise ValueError(
            "positive and negative each need a conjunction, since their weights sum to 1. "
            "The empty one, Conjunction(), will do for a start."
        )
    return problem.model(columns)


@dataclass(eq=False)
class MarginProblem(RuleProblem):
    """(MP) over all conjunctions. Its dual, with v = u on Omega+ and v = -u on Omega-, is

    min  theta+ + theta-
    s.t. sum(v * P) <= theta+,  -sum(v * N) <= theta-   for all conjunctions P and N
         0 <= u <= C,  and u sums to at least 1 on each class.
    """

    table: BinaryTable
    y: np.ndarray
    costs: np.ndarray
    literal_cost: float = 0.0

    kind = "linear"
    model_name = "margin_master"
    maximize = True
    resolution = 2e-8  # HiGHS's dual tolerance, once for each theta
    start = tuple(Column(sign, c) for sign in (1, -1) for c in (ALWAYS, NEVER))
    rule_parts = ("alpha", "beta", "alpha_sum", "beta_sum")

    @building()
    def model(self, columns: Sequence[Column]) -> pyo.ConcreteModel:
        y = self.y
        m = pyo.ConcreteModel(self.model_name)
        m.Omega = pyo.RangeSet(0, len(y) - 1, doc="observations")
        m.Omega_plus = pyo.Set(initialize=np.flatnonzero(y).tolist(), doc="positive observations")
        m.Omega_minus = pyo.Set(initialize=np.flatnonzero(~y).tolist(), doc="negative observations")
        m.P = pyo.Set(dimen=1, doc="positive conjunctions")
        m.N = pyo.Set(dimen=1, doc="negative conjunctions")
        costs = dict(enumerate(self.costs.tolist()))
        m.C = pyo.Param(m.Omega, initialize=costs, mutable=True, doc="cost of violation")
        m.literal_cost = pyo.Param(initialize=self.literal_cost, mutable=True, doc="of a literal")

        m.Delta = pyo.Expression(m.Omega, doc="discriminant")
        m.total_alpha = pyo.Expression(doc="sum of alpha")
        m.total_beta = pyo.Expression(doc="sum of beta")
        m.total_literals = pyo.Expression(doc="sum of each weight times its conjunction's degree")
        self.set_columns(m, columns)  # declares alpha and beta, and fills those four
        m.r = pyo.Var(domain=pyo.NonNegativeReals, doc="margin of the positive class")
        m.s = pyo.Var(domain=pyo.NonNegativeReals, doc="margin of the negative class")
        m.epsilon = pyo.Var(m.Omega, domain=pyo.NonNegativeReals, doc="violation of the margin")

        violations = pyo.quicksum(m.C[w] * self.loss(m.epsilon[w]) for w in m.Omega)
        m.objective = pyo.Objective(
            expr=m.r + m.s - violations - m.literal_cost * m.total_literals,
            sense=pyo.maximize,
            doc="(MP) margin less the cost of violations",
        )

        @m.Constraint(m.Omega_plus, doc="(1) a positive observation scores at least r")
        def positive_margin(m: Any, w: int) -> Any:
            return m.Delta[w] + m.epsilon[w] - m.r >= 0

        @m.Constraint(m.Omega_minus, doc="(2) a negative observation scores at most -s")
        def negative_margin(m: Any, w: int) -> Any:
            return m.Delta[w] - m.epsilon[w] + m.s <= 0

        m.alpha_sum = pyo.Constraint(expr=m.total_alpha == 1, doc="(3)")
        m.beta_sum = pyo.Constraint(expr=m.total_beta == 1, doc="(3)")
        return m

    def set_columns(self, m: pyo.ConcreteModel, columns: Sequence[Column]) -> None:
        positive = relabel(m.P, self.table, [c for sign, c in columns if sign == 1])
        negative = relabel(m.N, self.table, [c for sign, c in columns if sign == -1])
        for name in ("alpha", "positive", "beta", "negative"):
            m.del_component(name)
        m.positive = positive
        m.alpha = pyo.Var(m.P, domain=pyo.NonNegativeReals, doc="weight of a conjunction")
        m.negative = negative
        m.beta = pyo.Var(m.N, domain=pyo.NonNegativeReals, doc="weight of a conjunction")

        # Delta(w) = sum_j alpha_j P_j(w) - sum_j beta_j N_j(w)
        raised = covering_sums(self.table, m.positive, m.alpha)
        lowered = covering_sums(self.table, m.negative, m.beta)
        for w in m.Omega:
            m.Delta[w] = raised[w] - lowered[w]

        m.total_alpha = pyo.quicksum(m.alpha.values())
        m.total_beta = pyo.quicksum(m.beta.values())
        literals = [charged_degree(m.positive[j]) * m.alpha[j] for j in m.P]
        literals += [charged_degree(m.negative[j]) * m.beta[j] for j in m.N]
        m.total_literals = pyo.quicksum(literals)

    def columns_in(self, m: pyo.ConcreteModel) -> list[Column]:
        return [Column(1, m.positive[j]) for j in m.P] + [Column(-1, m.negative[j]) for j in m.N]

    def weights_in(self, m: pyo.ConcreteModel) -> RuleWeights:
        values = [x.value or 0.0 for x in (*m.alpha.values(), *m.beta.values())]
        return net_weights(self.columns_in(m), values)

    def values_at(self, m: pyo.ConcreteModel, weights: RuleWeights) -> dict[str, dict[Any, float]]:
        scores = scores_of(self.table, weights)
        r, s = self.margins(scores)
        return {
            "r": {None: r},
            "s": {None: s},
            "epsilon": dict(enumerate(self.violations(scores, r, s).tolist())),
            "alpha": _side_values(m.positive, weights, 1),
            "beta": _side_values(m.negative, weights, -1),
        }

    def links(self, m: pyo.ConcreteModel) -> list[Any]:
        return [*m.Delta.values(), m.total_alpha, m.total_beta, m.total_literals]

    def sums(self, signs: np.ndarray, degrees: np.ndarray) -> np.ndarray:
        return np.array([signs > 0, signs < 0, degrees], float)

    def from_standard(self, weights: RuleWeights) -> RuleWeights:
        """(3) without a solver's tolerance. A sum below 1 leaves the rest on "never"."""
        alpha_sum, beta_sum = _totals(weights)
        return {c: w / max(1.0, alpha_sum if w > 0 else beta_sum) for c, w in weights.items()}

    def baseline(self) -> RuleWeights:
        return {}

    def admits(self, weights: RuleWeights) -> bool:
        return max(_totals(weights)) <= 1 + 1e-6

    def loss(self, violation: Any) -> Any:
        return violation

    def violations(self, scores: np.ndarray, r: float, s: float) -> np.ndarray:
        return np.maximum(np.where(self.y, r - scores, s + scores), 0)

    def objective(self, weights: RuleWeights, scores: np.ndarray) -> float:
        r, s = self.margins(scores)
        charge = self.literal_cost * sum(c.degree * abs(w) for c, w in weights.items())
        return r + s - float(self.costs @ self.loss(self.violations(scores, r, s))) - charge

    def margins(self, scores: np.ndarray) -> tuple[float, float]:
        """The best r and s for these scores."""
        found = []
        for sign, members in ((1, self.y), (-1, ~self.y)):
            rows = np.flatnonzero(members & (self.costs > 0))
            rows = rows[np.argsort(sign * scores[rows])]
            found.append(self._margin(sign * scores[rows], self.costs[rows]))
        return found[0], found[1]

    def _margin(self, rising: np.ndarray, costs: np.ndarray) -> float:
        """The r >= 0 that maximises ``r - sum(costs * max(r - rising, 0))``.

        Where a whole interval does, take its middle, or its start if it has no end.
        """
        ends = np.searchsorted(np.cumsum(costs), [1 - 1e-9, 1 + 1e-9])
        return float(np.maximum(rising[np.minimum(ends, len(rising) - 1)], 0).mean())

    def feasible(self, v: np.ndarray) -> np.ndarray:
        u = np.clip(np.where(self.y, v, -v), 0, self.costs)
        for members in (self.y, ~self.y):
            lack, room = 1 - u[members].sum(), (self.costs - u)[members]
            if lack > 1e-12 and room.any():
                u[members] += room * min(1.0, lack / room.sum())
        return np.where(self.y, u, -u)

    def prices(self, v: np.ndarray, best: Mapping[int, float]) -> Prices:
        thetas = {sign: max(0.0, sign * v.sum(), best[sign]) for sign in (1, -1)}
        return Prices(v, thetas, self.literal_cost)

    def bound(self, v: np.ndarray, bounds: Sequence[float]) -> float:
        return float(sum(bounds))


class SquaredMarginProblem(MarginProblem):
    """(MP) with the source's quadratic objective. Its dual frees u from C, and adds u^2 / (2 C)."""

    kind = "quadratic"

    def loss(self, violation: Any) -> Any:
        return violation**2 / 2

    def _margin(self, rising: np.ndarray, costs: np.ndarray) -> float:
        """The r >= 0 at which ``sum(costs * max(r - rising, 0))`` reaches 1."""
        return max(0.0, float(((1 + np.cumsum(costs * rising)) / np.cumsum(costs)).min()))

    def feasible(self, v: np.ndarray) -> np.ndarray:
        u = np.maximum(np.where(self.y, v, -v), 0) * (self.costs > 0)
        for members in (self.y, ~self.y):
            lack = max(0, 1 - u[members].sum())
            u[members] += lack * self.costs[members] / self.costs[members].sum()
        return np.where(self.y, u, -u)

    def bound(self, v: np.ndarray, bounds: Sequence[float]) -> float:
        counts = self.costs > 0
        return float(sum(bounds) + (v[counts] ** 2 / self.costs[counts]).sum() / 2)


MARGIN_PROBLEMS = {"hinge": MarginProblem, "squared_hinge": SquaredMarginProblem}


def checked_margin(
    B: Any, y: Any, C: Any, nu: Any, loss: Any, literal_cost: Any, sample_weight: Any
) -> MarginProblem:
    """The problem that a user's arguments pose."""
    check_choice("loss", loss, list(MARGIN_PROBLEMS))
    check_number("literal_cost", literal_cost, least=0)
    table, kind = BinaryTable.from_matrix(B), MARGIN_PROBLEMS[loss]
    weights = row_weights(sample_weight, table.rows)
    labels = binary_labels(y, weights)
    return kind(table, labels, slack_costs(labels, weights, C, nu, kind.kind), literal_cost)


def slack_costs(y: np.ndarray, weights: np.ndarray, C: Any, nu: Any, kind: str) -> np.ndarray:
    """C_w for each row. Refuses a C that leaves a linear master unbounded."""
    if (C is None) == (nu is None):
        raise ValueError("Give a number for exactly one of C and nu, such as nu=0.2.")
    sizes = np.bincount(y, weights)
    if C is None:
        check_number("nu", nu, above=0, most=1)
        return weights / (nu * sizes[y.astype(int)])
    check_number("C", C, above=0)
    if C * sizes.min() < 1 - 1e-12 and kind == "linear":
        raise ValueError(
            f"C={C:g} leaves the margin unbounded: the smaller class has {sizes.min():g} rows, so "
            f"C must be at least 1/{sizes.min():g}. Raise C, or give nu instead."
        )
    return C * weights


def _side_values(conjunction: pyo.Param, weights: RuleWeights, sign: int) -> dict[Any, float]:
    """alpha, for the sign +1, or beta. What (3) leaves over goes to "never"."""
    own = {c: max(0.0, sign * weight) for c, weight in weights.items()}
    own[NEVER] = max(0.0, 1 - sum(own.values()))
    return {j: own.get(conjunction[j], 0.0) for j in conjunction}


def _totals(weights: RuleWeights) -> tuple[float, float]:
    """The sums of alpha and of beta."""
    alpha_sum = sum(w for w in weights.values() if w > 0)
    beta_sum = sum(-w for w in weights.values() if w < 0)
    return alpha_sum, beta_sum
