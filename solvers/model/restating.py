"""A problem's arrays as a new Pyomo model, which a solver's interface is free to change."""

from typing import Any

import pyomo.environ as pyo
from pyomo.core.expr import replace_expressions
from scipy import sparse

from lpmodels.solvers.model.convexity import softplus
from lpmodels.solvers.model.expressions import total
from lpmodels.solvers.model.problem import Problem


def restated(problem: Problem, sense: float = 1.0) -> Any:
    """A model with ``x[j]`` and ``rows[i]`` in the problem's order. Sense -1 negates the cost."""
    m = pyo.ConcreteModel()
    start = problem.start if problem.incumbent is None else problem.incumbent
    m.x = pyo.Var(
        range(len(problem.variables)),
        domain=lambda _, j: pyo.Integers if problem.integer[j] else pyo.Reals,
        bounds=lambda _, j: (float(problem.lower[j]), float(problem.upper[j])),
    )
    for variable, value in zip(m.x.values(), start.tolist(), strict=True):
        variable.set_value(value, skip_validation=True)
    new = dict(zip(map(id, problem.variables), m.x.values(), strict=True))

    def product(matrix: sparse.csr_array, i: int) -> Any:
        span = slice(*matrix.indptr[i : i + 2])
        entries = zip(matrix.indices[span].tolist(), matrix.data[span].tolist(), strict=True)
        return sum((a * m.x[j] for j, a in entries), 0 * m.x[0])

    @m.Constraint(range(len(problem.rows)))
    def rows(m: Any, i: int) -> Any:
        body = product(problem.A, i)
        if i in problem.other_rows:
            body = total([body, replace_expressions(problem.other_rows[i], new)])
        low, high = float(problem.row_lower[i]), float(problem.row_upper[i])
        return body == low if low == high else (low, body, high)

    if problem.sos:

        @m.Block(range(len(problem.sos)))
        def ordered(block: Any, k: int) -> None:
            members = [m.x[j] for j in problem.sos[k].columns]
            weights = list(range(1, len(members) + 1))
            block.sos = pyo.SOSConstraint(
                rule=lambda _: (members, weights), sos=problem.sos[k].level
            )

    cost = problem.offset + sum(c * m.x[j] for j, c in enumerate(problem.c.tolist()))
    cost += sum(m.x[j] * product(problem.Q, j) / 2 for j in set(problem.Q.indices.tolist()))
    for i, weight in enumerate(problem.weights.tolist()):
        cost += weight * softplus(product(problem.S, i) + float(problem.shifts[i]))
    cost += sum(replace_expressions(term, new) for term in problem.other_objective)
    m.cost = pyo.Objective(expr=sense * cost, sense=int(sense))
    return m
