"""The LAR master of Bonates (2009), and the same master under other losses, as Pyomo models."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyomo.environ as pyo

from lpmodels.inputs.arrays import binary_labels, finite_vector, row_weights
from lpmodels.inputs.parameters import check_choice, check_number
from lpmodels.lad.losses import (
    Huber,
    Logistic,
    Loss,
    Pinball,
    regression_constants,
    regression_loss,
    regression_loss_name,
)
from lpmodels.lad.problem import Weights, check_model_size, covering_sums
from lpmodels.pricing.conjunction import ALWAYS, NEVER, Conjunction
from lpmodels.pricing.table import BinaryTable
from solvers.building import building
from solvers.convexity import softplus


def lar_master(
    B: Any,
    y: Any,
    conjunctions: Sequence[Conjunction],
    *,
    penalty: float = 0.0,
    signed: bool = False,
    loss: str = "auto",
    quantile: float | None = None,
    delta: float | str = "auto",
    literal_cost: float = 0.0,
    sample_weight: Any = None,
) -> pyo.ConcreteModel:
    """The least absolute residual that an intercept and these conjunctions give.

        min  sum_i e_i + sum_j (penalty + literal_cost * degree_j) |beta_j|
        s.t. e_i + f_i >=  y_i    (4) underfit, dual lambda_i >= 0
             e_i - f_i >= -y_i    (5) overfit,  dual mu_i >= 0

    with f_i = beta0 + sum_j beta_j C_j(omega_i). The slides keep beta0 and every beta_j
    non-negative; ``signed=True`` frees them.

    ``loss="quantile"`` divides e_i by ``quantile`` in (4) and by its complement in (5).
    ``"squared"`` charges e_i^2 / 2. ``"huber"`` adds a free z_i to f_i in both rows, and charges
    z_i^2 / 2 + ``delta`` * e_i. "auto" is the LP above unless ``quantile`` or ``delta`` is given.
    """
    check_charges(penalty, literal_cost)
    table, measure = regression_inputs(B, y, signed, loss, quantile, delta, sample_weight)
    return build_penalised(table, measure, conjunctions, penalty, signed, literal_cost)


def logistic_master(
    B: Any,
    y: Any,
    conjunctions: Sequence[Conjunction],
    *,
    penalty: float = 0.0,
    literal_cost: float = 0.0,
    sample_weight: Any = None,
) -> pyo.ConcreteModel:
    """Logistic regression on an intercept and these conjunctions.

    min  sum_i log(1 + exp(-+z_i)) + sum_j (penalty + literal_cost * degree_j) |beta_j|
    s.t. z_i = beta0 + sum_j beta_j C_j(omega_i)    log_odds
    """
    check_charges(penalty, literal_cost)
    table = BinaryTable.from_matrix(B)
    weights = row_weights(sample_weight, table.rows)
    loss = Logistic(1.0 * binary_labels(y, weights), weights)
    return build_penalised(table, loss, conjunctions, penalty, True, literal_cost)


def regression_inputs(
    B: Any, y: Any, signed: Any, loss: Any, quantile: Any, delta: Any, sample_weight: Any
) -> tuple[BinaryTable, Loss]:
    """A user's arguments, checked: the table and the loss."""
    check_choice("signed", signed, [False, True])
    name, table = regression_loss_name(loss, quantile, delta), BinaryTable.from_matrix(B)
    y, weights = finite_vector(y, table.rows, "y"), row_weights(sample_weight, table.rows)
    constants = regression_constants(y, weights, quantile, delta)
    return table, regression_loss(name, y, weights, *constants)


def check_charges(penalty: Any, literal_cost: Any) -> None:
    check_number("penalty", penalty, least=0)
    check_number("literal_cost", literal_cost, least=0)


@building()
def build_penalised(
    table: BinaryTable,
    loss: Loss,
    conjunctions: Sequence[Conjunction],
    penalty: float,
    signed: bool,
    literal_cost: float,
) -> pyo.ConcreteModel:
    rules = [c for c in conjunctions if c not in (ALWAYS, NEVER)]
    check_model_size(table, len(rules))
    J = table.labelled(rules)
    domain = pyo.Reals if signed else pyo.NonNegativeReals
    m = pyo.ConcreteModel("logistic_master" if isinstance(loss, Logistic) else "lar_master")
    m.Omega = pyo.RangeSet(0, table.rows - 1, doc="observations")
    m.J = pyo.Set(initialize=list(J), doc="conjunctions")
    m.conjunction = pyo.Param(m.J, initialize=J, domain=pyo.Any, doc="the Conjunction of a label")
    m.y = pyo.Param(m.Omega, initialize=dict(enumerate(loss.y.tolist())), doc="target")
    m.beta0 = pyo.Var(domain=domain, doc="intercept")
    m.beta = pyo.Var(m.J, domain=domain, doc="coefficient of a conjunction")
    sums = covering_sums(table, list(J.values()), list(m.beta.values()))

    @m.Expression(m.Omega, doc="fitted value")
    def f(m: Any, i: int) -> Any:
        return m.beta0 + sums[i]

    terms = _likelihoods(m) if isinstance(loss, Logistic) else _residuals(m, loss)
    total = pyo.quicksum(w * term for w, term in zip(loss.weights.tolist(), terms, strict=True))
    if penalty or literal_cost:
        sizes = _magnitudes(m) if signed else m.beta
        total += pyo.quicksum((penalty + literal_cost * J[j].degree) * sizes[j] for j in J)
    m.objective = pyo.Objective(expr=total, doc="loss plus penalty")
    return m


def _residuals(m: pyo.ConcreteModel, loss: Pinball | Huber) -> list[Any]:
    """Rows (4) and (5). Returns each observation's loss."""
    m.e = pyo.Var(m.Omega, domain=pyo.NonNegativeReals, doc="absolute residual")
    under, over, fitted = 1.0, 1.0, list(m.f.values())
    if isinstance(loss, Pinball):
        under, over, terms = loss.under, loss.over, list(m.e.values())
    elif loss.delta == np.inf:
        terms = [e**2 / 2 for e in m.e.values()]
    else:
        m.z = pyo.Var(m.Omega, doc="the part of the residual that is squared")
        fitted = [m.f[i] + m.z[i] for i in m.Omega]
        terms = [m.z[i] ** 2 / 2 + loss.delta * m.e[i] for i in m.Omega]

    @m.Constraint(m.Omega, doc="(4) the residual is at least the shortfall")
    def underfit(m: Any, i: int) -> Any:
        return m.e[i] / under + fitted[i] >= m.y[i]

    @m.Constraint(m.Omega, doc="(5) the residual is at least the excess")
    def overfit(m: Any, i: int) -> Any:
        return m.e[i] / over - fitted[i] >= -m.y[i]

    return terms


def _likelihoods(m: pyo.ConcreteModel) -> list[Any]:
    m.z = pyo.Var(m.Omega, initialize=0, doc="log-odds of class 1")
    m.log_odds = pyo.Constraint(m.Omega, rule=lambda m, i: m.z[i] - m.f[i] == 0, doc="z is f")
    return [softplus(-m.z[i] if m.y[i] else m.z[i]) for i in m.Omega]


def _magnitudes(m: pyo.ConcreteModel) -> pyo.Var:
    m.magnitude = pyo.Var(m.J, domain=pyo.NonNegativeReals, doc="|beta|")
    m.magnitude_covers = pyo.Constraint(
        m.J, [1, -1], rule=lambda m, j, sign: m.magnitude[j] >= sign * m.beta[j], doc="of each sign"
    )
    return m.magnitude


def penalised_weights(m: pyo.ConcreteModel) -> Weights:
    """The intercept and coefficients that the model holds."""
    return {ALWAYS: m.beta0.value or 0.0} | {m.conjunction[j]: m.beta[j].value or 0.0 for j in m.J}


def load_penalised(m: pyo.ConcreteModel, loss: Loss, weights: Weights, scores: np.ndarray) -> None:
    """Give every variable the value that these weights imply."""
    m.beta0.value = weights.get(ALWAYS, 0.0)
    m.beta.set_values({j: weights[m.conjunction[j]] for j in m.J})
    if m.component("magnitude") is not None:
        m.magnitude.set_values({j: abs(m.beta[j].value) for j in m.J})
    residuals = loss.y - scores
    if isinstance(loss, Logistic):
        values = {"z": scores}
    elif isinstance(loss, Pinball):
        values = {"e": np.maximum(loss.under * residuals, -loss.over * residuals)}
    elif loss.delta == np.inf:
        values = {"e": np.abs(residuals)}
    else:
        inner = np.clip(residuals, -loss.delta, loss.delta)
        values = {"z": inner, "e": np.abs(residuals - inner)}
    for name, vector in values.items():
        m.component(name).set_values(dict(enumerate(vector.tolist())))
