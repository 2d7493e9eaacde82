"""The least-absolute-residual master of Bonates (2009), as a Pyomo model."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyomo.environ as pyo

from lpmodels.inputs.arrays import finite_vector, row_weights
from lpmodels.inputs.parameters import check_choice, check_number
from lpmodels.lad.problem import Weights, covering_sums
from lpmodels.pricing.conjunction import ALWAYS, NEVER, Conjunction
from lpmodels.pricing.table import BinaryTable


def lar_master(
    B: Any,
    y: Any,
    conjunctions: Sequence[Conjunction],
    *,
    penalty: float = 0.0,
    signed: bool = False,
    sample_weight: Any = None,
) -> pyo.ConcreteModel:
    """The least absolute residual that an intercept and these conjunctions give.

        min  sum_i e_i + penalty * sum_j |beta_j|
        s.t. e_i + f_i >=  y_i    (4) underfit, dual lambda_i >= 0
             e_i - f_i >= -y_i    (5) overfit,  dual mu_i >= 0

    with f_i = beta0 + sum_j beta_j C_j(omega_i). The slides keep beta0 and every beta_j
    non-negative; ``signed=True`` frees them.
    """
    check_number("penalty", penalty, least=0)
    check_choice("signed", signed, [False, True])
    table = BinaryTable.from_matrix(B)
    y, weights = finite_vector(y, table.rows, "y"), row_weights(sample_weight, table.rows)
    return build_lar(table, y, weights, conjunctions, penalty, signed)


def build_lar(
    table: BinaryTable,
    y: np.ndarray,
    weights: np.ndarray,
    conjunctions: Sequence[Conjunction],
    penalty: float,
    signed: bool,
) -> pyo.ConcreteModel:
    J = table.labelled(c for c in conjunctions if c not in (ALWAYS, NEVER))
    domain = pyo.Reals if signed else pyo.NonNegativeReals
    m = pyo.ConcreteModel("lar_master")
    m.Omega = pyo.RangeSet(0, table.rows - 1, doc="observations")
    m.J = pyo.Set(initialize=list(J), doc="conjunctions")
    m.conjunction = pyo.Param(m.J, initialize=J, domain=pyo.Any, doc="the Conjunction of a label")
    m.y = pyo.Param(m.Omega, initialize=dict(enumerate(y.tolist())), doc="target")
    m.beta0 = pyo.Var(domain=domain, doc="intercept")
    m.beta = pyo.Var(m.J, domain=domain, doc="coefficient of a conjunction")
    m.e = pyo.Var(m.Omega, domain=pyo.NonNegativeReals, doc="absolute residual")
    sums = covering_sums(table, list(J.values()), list(m.beta.values()))

    @m.Expression(m.Omega, doc="fitted value")
    def f(m: Any, i: int) -> Any:
        return m.beta0 + sums[i]

    @m.Constraint(m.Omega, doc="(4) the residual is at least the shortfall")
    def underfit(m: Any, i: int) -> Any:
        return m.e[i] + m.f[i] >= m.y[i]

    @m.Constraint(m.Omega, doc="(5) the residual is at least the excess")
    def overfit(m: Any, i: int) -> Any:
        return m.e[i] - m.f[i] >= -m.y[i]

    total = pyo.quicksum(weight * m.e[i] for i, weight in enumerate(weights.tolist()))
    if penalty:
        total += penalty * pyo.quicksum((_magnitudes(m) if signed else m.beta).values())
    m.objective = pyo.Objective(expr=total, doc="LAR measure plus penalty")
    return m


def _magnitudes(m: pyo.ConcreteModel) -> pyo.Var:
    m.magnitude = pyo.Var(m.J, domain=pyo.NonNegativeReals, doc="|beta|")
    m.magnitude_covers = pyo.Constraint(
        m.J, [1, -1], rule=lambda m, j, sign: m.magnitude[j] >= sign * m.beta[j], doc="of each sign"
    )
    return m.magnitude


def lar_weights(m: pyo.ConcreteModel) -> Weights:
    """The intercept and coefficients that a LAR master holds."""
    return {ALWAYS: m.beta0.value or 0.0} | {m.conjunction[j]: m.beta[j].value or 0.0 for j in m.J}
