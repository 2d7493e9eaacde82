"""A .lp or .mps file as a Pyomo model, or as arrays."""

from dataclasses import replace
from itertools import compress
from typing import Any

import numpy as np
import pyomo.environ as pyo
from scipy import sparse

from lpmodels.solvers.formats.assembly import (
    add_rows,
    check_distinct,
    check_variables,
    linear,
    new_model,
)
from lpmodels.solvers.formats.contents import Contents, Product
from lpmodels.solvers.formats.disjunctions import allow_zero, slack_unless
from lpmodels.solvers.formats.lp_reader import read_lp
from lpmodels.solvers.formats.mps import CONSTANT
from lpmodels.solvers.formats.mps_reader import read_mps
from lpmodels.solvers.model import arrays
from lpmodels.solvers.model.problem import Problem

_CONSTANTS = (CONSTANT, f"x_{CONSTANT}")  # as an export names that column in .mps, and in .lp


def read_lp_or_mps(text: str, suffix: str) -> Any:
    """The file as a Pyomo model."""
    file = _contents(text, suffix)
    kept = ~_stands_for_one(file)
    bounds = zip(file.lower[kept].tolist(), file.upper[kept].tolist(), strict=True)
    m = new_model(list(compress(file.columns, kept)), bounds, file.integer[kept])
    variables = dict(m.x.items())
    x = [variables.get(name, 1.0) for name in file.columns]
    _add_rows(m, file, x)
    cost = file.offset + linear(file.c[file.c != 0], np.flatnonzero(file.c), x)
    m.objective = pyo.Objective(expr=cost + _quadratic(file.products, x), sense=file.sense)
    _add_semicontinuous(m, file, x)
    _add_ordered_sets(m, file, x)
    return m


def lp_or_mps_problem(text: str, suffix: str) -> Problem:
    """The file as arrays, as ``read_problem`` would give them, with no Pyomo model in between."""
    file = _contents(text, suffix)
    _check_plain(file)
    is_one = _stands_for_one(file)
    kept, one = np.flatnonzero(~is_one), 1.0 * is_one
    names = list(compress(file.columns, ~is_one))
    check_variables(names)
    check_distinct(file.rows, "rows")
    lower, upper, integer = file.lower[kept], file.upper[kept], file.integer[kept]
    lower = np.where(integer, np.ceil(lower - 1e-9), lower)
    upper = np.where(integer, np.floor(upper + 1e-9), upper)
    variables, c = list(map(arrays.Named, names)), file.sense * file.c
    Q = file.sense * _hessian(file.products, len(file.columns))
    constants = file.A @ one
    problem = replace(
        arrays.with_variables(
            arrays.no_problem(), variables, (c + Q @ one)[kept], (lower, upper), integer
        ),
        sign=float(file.sense),
        rows=list(map(arrays.Named, file.rows)),
        A=file.A[:, kept] if is_one.any() else file.A,
        row_lower=file.row_lower - constants,
        row_upper=file.row_upper - constants,
        offset=file.sense * file.offset + float(c @ one + one @ (Q @ one) / 2),
        Q=Q[kept][:, kept],
    )
    binding, rows = arrays.without_idle_rows(problem)
    idle = np.delete(np.arange(len(problem.rows)), rows)
    return replace(binding, idle=[problem.rows[i] for i in idle.tolist()])


def _contents(text: str, suffix: str) -> Contents:
    file = read_mps(text) if suffix == ".mps" else read_lp(text)
    for names in (file.columns, file.rows, [sos.name for sos in file.sets]):
        # A byte that was not UTF-8 raises UnicodeDecodeError here.
        "\n".join(names).encode("utf-8", "surrogateescape").decode("utf-8")
    return file


def _stands_for_one(file: Contents) -> np.ndarray:
    """Which columns only carry an export's constants."""
    is_one = np.array([name in _CONSTANTS for name in file.columns], bool)
    is_one[file.semicontinuous] = False
    is_one[[j for sos in file.sets for j in sos.weights]] = False
    return is_one & (file.lower == 1) & (file.upper == 1)


def _check_plain(file: Contents) -> None:
    """Refuse what arrays have no place for."""
    faults = [f"{file.rows[i]} is a quadratic row" for i in file.row_products]
    faults += [f"{file.rows[i]} is an indicator row" for i in file.indicators]
    faults += [f"{sos.name or 'there'} is an SOS constraint" for sos in file.sets]
    if faults:
        raise ValueError(f"{faults[0]}, which a decomposition cannot take. Use the solver 'auto'.")
    if file.semicontinuous:
        name = file.columns[file.semicontinuous[0]]
        raise ValueError(f"{name} is semi-continuous. To decompose it, give read_model(path).")


def _hessian(products: list[Product], width: int) -> sparse.csr_array:
    values, first, second = np.array(products, float).reshape(-1, 3).T
    half = sparse.csr_array((values, (first.astype(int), second.astype(int))), (width, width))
    return half + half.T


def _quadratic(products: list[Product], x: list[Any]) -> Any:
    return sum(q * x[j] * x[k] for q, j, k in products if q)


def _add_rows(m: Any, file: Contents, x: list[Any]) -> None:
    A = file.A
    spans = map(slice, A.indptr[:-1], A.indptr[1:])
    bodies = [linear(A.data[span], A.indices[span], x) for span in spans]
    limits = list(zip(file.row_lower.tolist(), file.row_upper.tolist(), strict=True))
    for i, products in file.row_products.items():
        bodies[i] += _quadratic(products, x)
    if file.indicators:
        check_distinct(file.rows, "rows")
        m.indicators = pyo.Block([file.rows[i] for i in file.indicators])
    for i, (j, value) in file.indicators.items():
        bodies[i] += slack_unless(m.indicators[file.rows[i]], x[j], value, limits[i])
    add_rows(m, file.rows, bodies, limits)


def _add_semicontinuous(m: Any, file: Contents, x: list[Any]) -> None:
    apart = [j for j in file.semicontinuous if not file.lower[j] <= 0 <= file.upper[j]]
    if apart:
        m.semicontinuous = pyo.Block([file.columns[j] for j in apart])
    for j in apart:
        limits = (float(file.lower[j]), float(file.upper[j]))
        allow_zero(m.semicontinuous[file.columns[j]], x[j], limits)


def _add_ordered_sets(m: Any, file: Contents, x: list[Any]) -> None:
    """``sos1`` and ``sos2`` go by the sets' names, or by their places unless each has its own."""
    names: list[Any] = [sos.name for sos in file.sets]
    if "" in names or len(set(names)) < len(names):
        names = list(range(len(names)))
    for level in (1, 2):
        members = {
            name: ([x[j] for j in sos.weights], _ranks(list(sos.weights.values())))
            for name, sos in zip(names, file.sets, strict=True)
            if sos.level == level and sos.weights
        }
        if members:
            sets = pyo.SOSConstraint(list(members), rule=lambda _, k, of=members: of[k], sos=level)
            m.add_component(f"sos{level}", sets)


def _ranks(weights: list[float]) -> list[int]:
    """Weights only give an order, and Pyomo takes none that is negative."""
    return (np.unique(weights, return_inverse=True)[1] + 1).tolist()
