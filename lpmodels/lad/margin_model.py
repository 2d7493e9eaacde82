"""The large-margin master (MP) of Bonates (2009), as a Pyomo model."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyomo.environ as pyo

from lpmodels.inputs.arrays import binary_labels, row_weights
from lpmodels.inputs.parameters import check_choice, check_number
from lpmodels.lad.problem import Weights, check_model_size, covering_sums, net_weights
from lpmodels.pricing.conjunction import Conjunction, charged_degree
from lpmodels.pricing.pricer import Column
from lpmodels.pricing.table import BinaryTable
from solvers.building import building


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

        max  r + s - sum_w C_w epsilon_w
        s.t. Delta(w) + epsilon_w >=  r    for w in Omega+    (1) positive_margin
             Delta(w) - epsilon_w <= -s    for w in Omega-    (2) negative_margin
             sum alpha = sum beta = 1                         (3) alpha_sum, beta_sum
             alpha, beta, r, s, epsilon >= 0

    with Delta(w) = sum_j alpha_j P_j(w) - sum_j beta_j N_j(w). Give ``C`` for the slides' C_w = C,
    or ``nu`` for C_w = 1 / (nu * size of w's class). ``loss="squared_hinge"`` charges
    (C_w / 2) epsilon_w^2, and ``literal_cost`` that much a literal on each unit of weight.
    """
    table, labels, costs = margin_inputs(B, y, C, nu, loss, literal_cost, sample_weight)
    quadratic = loss == "squared_hinge"
    return build_margin(table, labels, costs, positive, negative, quadratic, literal_cost)


def margin_inputs(
    B: Any, y: Any, C: Any, nu: Any, loss: Any, literal_cost: Any, sample_weight: Any
) -> tuple[BinaryTable, np.ndarray, np.ndarray]:
    """A user's arguments, checked: the table, the classes and each row's C_w."""
    check_choice("loss", loss, ["hinge", "squared_hinge"])
    check_number("literal_cost", literal_cost, least=0)
    table = BinaryTable.from_matrix(B)
    weights = row_weights(sample_weight, table.rows)
    labels = binary_labels(y, weights)
    return table, labels, slack_costs(labels, weights, C, nu, loss == "squared_hinge")


def slack_costs(
    y: np.ndarray, weights: np.ndarray, C: Any, nu: Any, quadratic: bool = False
) -> np.ndarray:
    """C_w for each row. Refuses a C that leaves the master unbounded."""
    if (C is None) == (nu is None):
        raise ValueError("Give a number for exactly one of C and nu, such as nu=0.2.")
    sizes = np.bincount(y, weights)
    if C is None:
        check_number("nu", nu, above=0, most=1)
        return weights / (nu * sizes[y.astype(int)])
    check_number("C", C, above=0)
    if C * sizes.min() < 1 - 1e-12 and not quadratic:
        raise ValueError(
            f"C={C:g} leaves the margin unbounded: the smaller class has {sizes.min():g} rows, so "
            f"C must be at least 1/{sizes.min():g}. Raise C, or give nu instead."
        )
    return C * weights


@building()
def build_margin(
    table: BinaryTable,
    y: np.ndarray,
    costs: np.ndarray,
    positive: Sequence[Conjunction],
    negative: Sequence[Conjunction],
    quadratic: bool,
    literal_cost: float,
) -> pyo.ConcreteModel:
    positive, negative = list(positive), list(negative)
    check_model_size(table, len(positive) + len(negative))
    P, N = table.labelled(positive), table.labelled(negative)
    if not P or not N:
        raise ValueError(
            "positive and negative each need a conjunction, since their weights sum to 1. "
            "The empty one, Conjunction(), will do for a start."
        )
    m = pyo.ConcreteModel("margin_master")
    m.Omega = pyo.RangeSet(0, table.rows - 1, doc="observations")
    m.Omega_plus = pyo.Set(initialize=np.flatnonzero(y).tolist(), doc="positive observations")
    m.Omega_minus = pyo.Set(initialize=np.flatnonzero(~y).tolist(), doc="negative observations")
    m.P = pyo.Set(initialize=list(P), doc="positive conjunctions")
    m.N = pyo.Set(initialize=list(N), doc="negative conjunctions")
    m.positive = pyo.Param(m.P, initialize=P, domain=pyo.Any, doc="the Conjunction of a label")
    m.negative = pyo.Param(m.N, initialize=N, domain=pyo.Any, doc="the Conjunction of a label")
    m.C = pyo.Param(m.Omega, initialize=dict(enumerate(costs.tolist())), doc="cost of violation")

    m.alpha = pyo.Var(m.P, domain=pyo.NonNegativeReals, doc="weight of a positive conjunction")
    m.beta = pyo.Var(m.N, domain=pyo.NonNegativeReals, doc="weight of a negative conjunction")
    m.r = pyo.Var(domain=pyo.NonNegativeReals, doc="margin of the positive class")
    m.s = pyo.Var(domain=pyo.NonNegativeReals, doc="margin of the negative class")
    m.epsilon = pyo.Var(m.Omega, domain=pyo.NonNegativeReals, doc="violation of the margin")
    cost = pyo.quicksum(m.C[w] * (e**2 / 2 if quadratic else e) for w, e in m.epsilon.items())
    if literal_cost:
        pairs = zip([*P.values(), *N.values()], [*m.alpha.values(), *m.beta.values()], strict=True)
        cost += literal_cost * pyo.quicksum(charged_degree(c) * weight for c, weight in pairs)
    m.objective = pyo.Objective(
        expr=m.r + m.s - cost,
        sense=pyo.maximize,
        doc="(MP) margin less the cost of violations",
    )
    raised = covering_sums(table, list(P.values()), list(m.alpha.values()))
    lowered = covering_sums(table, list(N.values()), list(m.beta.values()))

    @m.Expression(m.Omega, doc="discriminant")
    def Delta(m: Any, w: int) -> Any:
        return raised[w] - lowered[w]

    @m.Constraint(m.Omega_plus, doc="(1) a positive observation scores at least r")
    def positive_margin(m: Any, w: int) -> Any:
        return m.Delta[w] + m.epsilon[w] - m.r >= 0

    @m.Constraint(m.Omega_minus, doc="(2) a negative observation scores at most -s")
    def negative_margin(m: Any, w: int) -> Any:
        return m.Delta[w] - m.epsilon[w] + m.s <= 0

    m.alpha_sum = pyo.Constraint(expr=pyo.quicksum(m.alpha.values()) == 1, doc="(3)")
    m.beta_sum = pyo.Constraint(expr=pyo.quicksum(m.beta.values()) == 1, doc="(3)")
    return m


def margin_weights(m: pyo.ConcreteModel) -> Weights:
    """The weights that a margin master holds."""
    columns = [Column(1, m.positive[j]) for j in m.P] + [Column(-1, m.negative[j]) for j in m.N]
    return net_weights(columns, [x.value or 0.0 for x in (*m.alpha.values(), *m.beta.values())])
