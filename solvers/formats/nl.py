"""AMPL's .nl format, through Pyomo's writer."""

from pathlib import Path
from types import SimpleNamespace
from typing import Any

import pyomo.environ as pyo
from pyomo.repn.plugins.nl_writer import NLWriter
from scipy import sparse

from solvers.convexity import softplus
from solvers.problem import Problem


def write_nl(problem: Problem, path: Path) -> Any:
    """Write the model unreduced. The result lists ``variables`` and ``constraints`` in order."""
    if problem.model is not None:
        return _write(problem.model, path)
    written = _write(_from_arrays(problem), path)
    return SimpleNamespace(
        variables=[problem.variables[variable.index()] for variable in written.variables],
        constraints=[problem.rows[row.index()] for row in written.constraints],
    )


def _from_arrays(problem: Problem) -> Any:
    """A model of a problem that was rescaled or tightened, in the sense of the original."""
    m = pyo.ConcreteModel()
    m.x = pyo.Var(
        range(len(problem.variables)),
        domain=lambda _, j: pyo.Integers if problem.integer[j] else pyo.Reals,
        bounds=lambda _, j: (float(problem.lower[j]), float(problem.upper[j])),
    )

    def product(matrix: sparse.csr_array, i: int) -> Any:
        span = slice(*matrix.indptr[i : i + 2])
        entries = zip(matrix.indices[span].tolist(), matrix.data[span].tolist(), strict=True)
        return sum((a * m.x[j] for j, a in entries), 0 * m.x[0])

    @m.Constraint(range(len(problem.rows)))
    def rows(m: Any, i: int) -> Any:
        return float(problem.row_lower[i]), product(problem.A, i), float(problem.row_upper[i])

    cost = problem.offset + sum(c * m.x[j] for j, c in enumerate(problem.c.tolist()))
    cost += sum(m.x[j] * product(problem.Q, j) / 2 for j in set(problem.Q.indices.tolist()))
    for i, weight in enumerate(problem.weights.tolist()):
        cost += weight * softplus(product(problem.S, i) + float(problem.shifts[i]))
    m.cost = pyo.Objective(expr=problem.sign * cost, sense=int(problem.sign))
    return m


def _write(model: Any, path: Path) -> Any:
    with path.open("w", encoding="utf-8", newline="") as file:
        return NLWriter().write(
            model,
            file,
            linear_presolve=False,
            scale_model=False,
            export_defined_variables=False,
            skip_trivial_constraints=False,
        )
