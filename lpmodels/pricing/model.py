"""The pricing problem (S1) of Bonates (2009) as a MILP."""

import math
from typing import Any

import numpy as np
import pyomo.environ as pyo

from lpmodels.common.limits import PRICING_MODEL
from lpmodels.inputs.arrays import finite_vector
from lpmodels.inputs.parameters import check_choice, check_number
from lpmodels.pricing.conjunction import Conjunction, conjunction_of
from lpmodels.pricing.problem import CONDITIONS, Admissible
from lpmodels.pricing.table import BinaryTable
from lpmodels.solvers.model.building import building

FORMS = ("tight", "paper")


def pricing_model(
    B: Any,
    weights: Any,
    *,
    max_degree: int | None = None,
    form: str = "tight",
    literal_cost: float = 0.0,
    min_coverage: float = 0.0,
    min_purity: float = 0.0,
    members: Any = None,
) -> pyo.ConcreteModel:
    """The conjunction that covers the greatest sum of ``weights``, as a MILP.

        max  sum_w weight_w y_w

    ``x[j]`` takes column j into the conjunction, ``xc[j]`` its negation, and ``y[w]`` says that
    row w is covered. With F(w) the literals that are false on w, the rows of Bonates (2009) are

        sum_{l in F(w)} l + |F(w)| y_w <= |F(w)|      covered_only_if
        sum_{l in F(w)} l + y_w        >= 1           covered_if

    where |F(w)| is the number of columns, n, unless w has unknown cells.

    Parameters
    ----------
    B : DataFrame or array
        A matrix of 0, 1 and NaN for unknown, such as ``Binarizer`` makes.
    weights : array
        What covering each row is worth. It may be negative.
    max_degree : int or None
        The most literals in a conjunction. None is no limit.
    literal_cost : float
        Taken off the sum for each literal.
    min_coverage : float
        The least share of all rows to cover.
    min_purity : float
        The least share of the covered rows that must be ``members``.
    members : array of bool, optional
        The rows that count towards ``min_purity``.
    form : "tight" or "paper"
        "paper" has the rows above. "tight" splits the first into ``l + y_w <= 1`` and keeps it only
        where the weight is positive, keeps the second only where it is negative, and lets y be
        continuous.

    Returns
    -------
    pyomo.ConcreteModel
        Not yet solved. Its ``weight`` is mutable: a row that a weight's sign makes redundant has an
        infinite limit, and goes to no solver and into no file.

    Examples
    --------
    >>> import lpmodels as lp
    >>> model = lp.pricing_model([[0, 0], [0, 1], [1, 0], [1, 1]], [-1, -1, 3, -2])
    >>> round(lp.solve(model).objective, 6)
    3.0
    >>> round(model.x["x1"].value), round(model.xc["x2"].value)
    (1, 1)
    """
    check_choice("form", form, FORMS)
    check_number("literal_cost", literal_cost, least=0)
    table = BinaryTable.from_matrix(B)
    weights = finite_vector(weights, table.rows, "weights")
    limits = Admissible.checked(table.rows, max_degree, min_coverage, min_purity, members)
    return build_pricing(table, weights, limits, form, literal_cost, mutable=True)


@building()
def build_pricing(
    table: BinaryTable,
    weights: np.ndarray,
    limits: Admissible,
    form: str,
    literal_cost: float = 0.0,
    *,
    mutable: bool = False,
) -> pyo.ConcreteModel:
    """Unless the weights are ``mutable``, what they make redundant is not even built."""
    if not table.names:
        raise ValueError("B needs at least one column.")
    PRICING_MODEL.check(
        table.rows * len(table.names), "For a MILP, the matrix B has", "Price with 'bnb'."
    )
    tight = form == "tight"
    m = pyo.ConcreteModel("pricing")
    m.J = pyo.Set(initialize=list(table.names), doc="columns of B")
    terms, needs = limits.conditions(table.rows)
    exact = not tight or len(needs) > 0  # whether y must be right on every row
    every = exact or mutable
    rows = np.arange(table.rows) if every or not weights.any() else np.flatnonzero(weights)
    m.Omega = pyo.Set(initialize=rows.tolist(), doc="observations that count")
    m.weight = pyo.Param(
        m.Omega, initialize={w: float(weights[w]) for w in m.Omega}, mutable=mutable
    )
    m.x = pyo.Var(m.J, domain=pyo.Binary, doc="the column is a literal of the conjunction")
    m.xc = pyo.Var(m.J, domain=pyo.Binary, doc="its negation is")
    m.y = pyo.Var(m.Omega, domain=pyo.UnitInterval if tight else pyo.Binary, doc="covered")
    m.objective = pyo.Objective(
        expr=pyo.quicksum(m.weight[w] * m.y[w] for w in m.Omega),
        sense=pyo.maximize,
        doc="(S1) weight covered",
    )
    literals = _literals(m)
    if literal_cost:
        m.objective.expr -= literal_cost * pyo.quicksum(literals)
    fails = ~np.array([table.holds(number) for number in range(len(literals))]).T
    false = {w: np.flatnonzero(fails[w]).tolist() for w in m.Omega}

    def chosen(w: int) -> Any:
        return pyo.quicksum(literals[number] for number in false[w])

    def limit(w: int, sign: int) -> Any:
        """1 on a row of this sign of weight. On another, nothing limits the row."""
        if exact or not mutable:
            return 1
        has_sign = abs(m.weight[w]) + sign * m.weight[w]
        return pyo.Expr_if(has_sign, 1, sign * math.inf)

    only_if = "a covered row has no false literal in the conjunction"
    if tight:
        pairs = [(w, number) for w in m.Omega if every or weights[w] > 0 for number in false[w]]
        most = {w: limit(w, 1) for w in m.Omega}
        m.covered_only_if = pyo.Constraint(
            pairs, rule=lambda m, w, number: literals[number] + m.y[w] <= most[w], doc=only_if
        )
    else:
        m.covered_only_if = pyo.Constraint(
            m.Omega,
            rule=lambda m, w: chosen(w) + len(false[w]) * m.y[w] <= len(false[w]),
            doc=only_if,
        )
    m.covered_if = pyo.Constraint(
        [w for w in m.Omega if every or weights[w] <= 0],
        rule=lambda m, w: chosen(w) + m.y[w] >= limit(w, -1),
        doc="a row with no false literal in the conjunction is covered",
    )
    for name, term, need in zip(CONDITIONS[: len(needs)], terms.tolist(), needs, strict=True):
        if any(term):
            row = pyo.quicksum(term[w] * m.y[w] for w in m.Omega) >= float(need)
            m.add_component(name, pyo.Constraint(expr=row, doc=f"the least {name}"))
    for number in () if limits.literals is None else np.flatnonzero(~limits.literals):
        literals[number].setub(0)
    if limits.max_degree is not None:
        _limit_degree(m, limits.max_degree)
    return m


def _limit_degree(m: pyo.ConcreteModel, degree: int) -> None:
    literals, allowance = _literals(m), 0
    if degree < 2:
        m.never = pyo.Var(domain=pyo.Binary, doc="the conjunction is x1 and not x1")
        m.contradiction = pyo.Constraint(
            expr=2 * m.never <= literals[0] + literals[1], doc="covering no row is always allowed"
        )
        allowance = (2 - degree) * m.never
    m.degree = pyo.Constraint(expr=pyo.quicksum(literals) <= degree + allowance, doc="max_degree")


def _literals(m: pyo.ConcreteModel) -> list[Any]:
    return [variable[j] for j in m.J for variable in (m.x, m.xc)]


def chosen_conjunction(m: pyo.ConcreteModel) -> Conjunction:
    """The conjunction that a solved pricing model holds."""
    return conjunction_of(n for n, literal in enumerate(_literals(m)) if (literal.value or 0) > 0.5)
