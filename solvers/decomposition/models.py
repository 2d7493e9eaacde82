"""A decomposition as Pyomo models, for ``generate_columns``."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pyomo.environ as pyo
from scipy import sparse

from lpmodels.solvers.decomposition.splitting import Split, Subproblem
from lpmodels.solvers.formats.assembly import linear, name_of
from lpmodels.solvers.generation.model_master import ModelMaster
from lpmodels.solvers.generation.model_pricer import ModelPricer
from lpmodels.solvers.model.problem import Problem


def master_and_pricers(split: Split, sign: float) -> tuple[ModelMaster, list[ModelPricer]]:
    """``sign`` is -1 if the compact model is maximised, as the master then is.

    Each model has variables ``x`` and constraints ``rows``, indexed by the compact model's names.
    """
    m = _model(split.master, "master")
    cost = sign * split.master.offset + _cost(split.master, m, sign)
    m.objective = pyo.Objective(expr=cost, sense=pyo.minimize if sign > 0 else pyo.maximize)
    m.convexity = pyo.Constraint(pyo.Any, doc="so many columns, of blocks that cannot be left out")
    pricers = [_pricer(subproblem, m, sign) for subproblem in split.subproblems]
    return ModelMaster(m), pricers


def _pricer(subproblem: Subproblem, master: Any, sign: float) -> ModelPricer:
    problem, number, copies = subproblem.problem, subproblem.blocks[0] + 1, len(subproblem.blocks)
    m = _model(problem, f"block {number}")
    entered = np.flatnonzero(np.diff(subproblem.link.indptr))
    rows = list(master.rows.values())
    bodies = _bodies(subproblem.link[entered], m)
    coefficients = [(rows[i], body) for i, body in zip(entered, bodies, strict=True)]
    if not _allows_zero(problem):
        master.convexity[number] = master.columns == copies
        coefficients.append((master.convexity[number], 1))
    return ModelPricer(m, cost=_cost(problem, m, sign), coefficients=coefficients, most=copies)


def _allows_zero(problem: Problem) -> bool:
    """Whether a block may have no column, because 0 is a point of it."""
    lower, upper = np.r_[problem.lower, problem.row_lower], np.r_[problem.upper, problem.row_upper]
    return bool((lower <= 0).all() and (upper >= 0).all())


def _model(problem: Problem, name: str) -> Any:
    m = pyo.ConcreteModel(name)
    m.x = pyo.Var([name_of(variable) for variable in problem.variables])
    for j, variable in enumerate(m.x.values()):
        variable.domain = pyo.Integers if problem.integer[j] else pyo.Reals
        variable.bounds = float(problem.lower[j]), float(problem.upper[j])
    m.columns = pyo.Expression(initialize=0, doc="the body of a row that has no variable here")
    m.rows = pyo.Constraint([name_of(row) for row in problem.rows])
    limits = zip(problem.row_lower.tolist(), problem.row_upper.tolist(), strict=True)
    for row, body, (low, high) in zip(problem.rows, _bodies(problem.A, m), limits, strict=True):
        body = body if pyo.is_potentially_variable(body) else m.columns
        m.rows[name_of(row)] = body == low if low == high else (low, body, high)
    return m


def _bodies(matrix: sparse.csr_array, m: Any) -> Iterator[Any]:
    x = list(m.x.values())
    for span in map(slice, matrix.indptr[:-1], matrix.indptr[1:]):
        yield linear(matrix.data[span], matrix.indices[span], x)


def _cost(problem: Problem, m: Any, sign: float) -> Any:
    [cost] = _bodies(sparse.csr_array(sign * problem.c[None]), m)
    return cost
