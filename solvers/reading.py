"""A model file as a Pyomo model."""

import os
from pathlib import Path
from typing import Any

import highspy
import pyomo.environ as pyo
from scipy import sparse


def read_model(path: str | os.PathLike[str]) -> Any:
    """Read a .lp or .mps file, also gzipped, as a model with ``x``, ``rows`` and ``objective``."""
    highs = highspy.Highs()
    highs.setOptionValue("output_flag", False)
    if highs.readModel(str(path)) == highspy.HighsStatus.kError or not highs.getNumCol():
        raise ValueError(f"{path} is not a .lp or .mps file that can be read.")
    lp, hessian = highs.getLp(), highs.getModel().hessian_
    names, matrix = lp.col_names_, lp.a_matrix_
    m = pyo.ConcreteModel(Path(path).name)
    m.x = pyo.Var(names)
    x = list(m.x.values())
    for variable, low, high in zip(x, lp.col_lower_, lp.col_upper_, strict=True):
        variable.bounds = (low, high)
    for variable, kind in zip(x, lp.integrality_, strict=False):
        variable.domain = (pyo.Reals, pyo.Integers)[int(kind)]
    shape = (lp.num_row_, lp.num_col_)
    A = sparse.csc_array((matrix.value_, matrix.index_, matrix.start_), shape).tocsr()
    m.rows = pyo.Constraint(lp.row_names_)
    for i, (name, low, high) in enumerate(zip(lp.row_names_, lp.row_lower_, lp.row_upper_, strict=True)):
        span = slice(*A.indptr[i : i + 2])
        entries = zip(A.indices[span].tolist(), A.data[span].tolist(), strict=True)
        m.rows[name] = (low, sum((a * x[j] for j, a in entries), 0 * x[0]), high)
    cost = lp.offset_ + sum(float(c) * v for c, v in zip(lp.col_cost_, x, strict=True))
    if hessian.dim_:
        Q = sparse.csc_array((hessian.value_, hessian.index_, hessian.start_)).tocoo()
        for i, j, q in zip(Q.row, Q.col, Q.data.tolist(), strict=True):
            cost += (q / 2 if i == j else q) * x[i] * x[j]
    m.objective = pyo.Objective(expr=cost, sense=int(lp.sense_))
    return m
