"""Free-format MPS, as a minimisation: readers disagree on every way to state a maximisation."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy import sparse

from lpmodels.solvers.formats.names import Names
from lpmodels.solvers.model.problem import Problem

CONSTANT = "ONE_VAR_CONSTANT"  # a fixed column, as readers differ on a constant's sign
NEGATED = "* The model maximises. This file minimises the NEGATED objective: negate its optimum."


def write_mps(problem: Problem, path: Path, names: Names | None = None) -> None:
    """Write rows and columns in the problem's order; without names they are r0, ... and x0, ..."""
    if names is None:
        rows = [f"r{i}" for i in range(len(problem.rows))]
        columns = [f"x{j}" for j in range(len(problem.variables))]
    else:
        rows, columns = list(map(names, problem.rows)), list(map(names, problem.variables))
    cost = "total__cost" if names is None or problem.objective is None else names(problem.objective)
    sets = [names(s.component) if names else f"s{k}" for k, s in enumerate(problem.sos)]
    with path.open("w", encoding="ascii", newline="\n") as file:
        for section in (
            _lines(_multiplied_out(problem), cost, rows, columns),
            _ordered_sets(problem, sets, columns),
            _quadratic_terms(problem, rows, columns),
            ["ENDATA"],
        ):
            file.writelines(f"{line}\n" for line in section)


def _multiplied_out(problem: Problem) -> Problem:
    """The problem with the constant and linear terms of each quadratic row in its arrays."""
    if not problem.other_rows:
        return problem
    A, constants = problem.A.tolil(), np.zeros(len(problem.rows))
    for i, row in problem.quadratic_rows.items():
        constants[i] = row.constant
        for j, value in zip(row.linear.col, row.linear.data, strict=True):
            A[i, j] += value
    lower, upper = problem.row_lower - constants, problem.row_upper - constants
    return replace(problem, A=A.tocsr(), row_lower=lower, row_upper=upper)


def _lines(problem: Problem, cost: str, rows: list[str], columns: list[str]) -> Iterator[str]:
    limits = list(zip(rows, problem.row_lower.tolist(), problem.row_upper.tolist(), strict=True))
    if problem.sign < 0:
        yield NEGATED
    yield from ("NAME model FREE", "ROWS", f" N {cost}")
    for row, low, high in limits:
        yield f" {_row_type(low, high)} {row}"
    yield "COLUMNS"
    yield from _columns(problem, cost, rows, columns)
    if problem.offset:
        yield f" {CONSTANT} {cost} {problem.offset}"
    yield "RHS"
    yield from (f" rhs__ {row} {high if low == -np.inf else low}" for row, low, high in limits)
    ranges = [
        f" range__ {row} {high - low}" for row, low, high in limits if 0 < high - low < np.inf
    ]
    yield from ["RANGES", *ranges] if ranges else []
    yield "BOUNDS"
    for column, low, high in zip(columns, problem.lower, problem.upper, strict=True):
        yield from _bounds(column, low, high)
    if problem.offset:
        yield from _bounds(CONSTANT, 1, 1)


def _ordered_sets(problem: Problem, sets: list[str], columns: list[str]) -> Iterator[str]:
    if sets:
        yield "SOS"
    for name, sos in zip(sets, problem.sos, strict=True):
        yield f" S{sos.level} {name}"
        yield from (f"    {columns[j]} {place}" for place, j in enumerate(sos.columns, 1))


def _quadratic_terms(problem: Problem, rows: list[str], columns: list[str]) -> Iterator[str]:
    """QUADOBJ holds a triangle of Q in x'Qx / 2, and QCMATRIX the whole of Q in x'Qx."""
    sections = {"QUADOBJ": sparse.triu(problem.Q, format="csr").tocoo()}
    sections |= {f"QCMATRIX {rows[i]}": row.Q for i, row in problem.quadratic_rows.items()}
    for heading, Q in sections.items():
        if Q.nnz:
            yield heading
        for i, j, value in zip(Q.row, Q.col, Q.data, strict=True):
            yield f" {columns[i]} {columns[j]} {value}"


def _row_type(low: float, high: float) -> str:
    """Equal, less or greater. A row with two finite limits is "G", and gets a range."""
    if low == high:
        return "E"
    return "L" if low == -np.inf else "G"


def _columns(problem: Problem, cost: str, rows: list[str], columns: list[str]) -> Iterator[str]:
    A = problem.A.tocsc()
    starts, indices, values = A.indptr.tolist(), A.indices.tolist(), A.data.tolist()
    for j, column in enumerate(columns):
        if problem.integer[j]:
            yield " MARKER 'MARKER' 'INTORG'"
        yield f" {column} {cost} {problem.c[j]}"
        for k in range(starts[j], starts[j + 1]):
            yield f" {column} {rows[indices[k]]} {values[k]}"
        if problem.integer[j]:
            yield " MARKER 'MARKER' 'INTEND'"


def _bounds(column: str, low: float, high: float) -> list[str]:
    """Both bounds are always stated, as readers differ on an integer column's defaults."""
    if low == high:
        return [f" FX bound__ {column} {low}"]
    if low == -np.inf and high == np.inf:
        return [f" FR bound__ {column}"]
    return [
        f" MI bound__ {column}" if low == -np.inf else f" LO bound__ {column} {low}",
        f" PL bound__ {column}" if high == np.inf else f" UP bound__ {column} {high}",
    ]
