"""A linear program that stays in HiGHS, with its basis, while it is changed and solved again."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import highspy
import numpy as np
from scipy import sparse

from lpmodels.solvers.clock import Clock
from lpmodels.solvers.compiled import plain_kernel
from lpmodels.solvers.result import Status

LOWER, BASIC, UPPER = 0, 1, 2  # a column's or a row's place in a basis
_PLACES = np.array([highspy.HighsBasisStatus(s) for s in (LOWER, BASIC, UPPER)], object)
_STATUSES = {
    highspy.HighsModelStatus.kOptimal: Status.OPTIMAL,
    highspy.HighsModelStatus.kTimeLimit: Status.TIME_LIMIT,
    highspy.HighsModelStatus.kInfeasible: Status.INFEASIBLE,
    highspy.HighsModelStatus.kUnbounded: Status.UNBOUNDED,
}
_SLICE = 0.5  # seconds of one run, after which Python can see Ctrl-C
Limits = tuple[np.ndarray, np.ndarray]


class Vertex(NamedTuple):
    """An optimal basic solution. A dual is d objective / d right-hand side."""

    objective: float
    x: np.ndarray
    duals: np.ndarray


class WarmHighs:
    """Minimises ``costs @ x`` within bounds on x and on the rows.

    Its statuses are HiGHS's word, which the caller must check. ``sound`` turns false if HiGHS
    refuses or alters a number.
    """

    def __init__(self, options: Mapping[str, Any]) -> None:
        self._highs: Any = highspy.Highs()
        self.sound = True
        self.set_options({"output_flag": False, "presolve": "off", **options})

    def set_options(self, options: Mapping[str, Any]) -> None:
        for name, value in options.items():
            if self._highs.setOptionValue(name, str(value)) != highspy.HighsStatus.kOk:
                raise ValueError(f"HiGHS does not take the option {name}={value!r}.")

    def _heed(self, status: highspy.HighsStatus) -> None:
        self.sound &= status == highspy.HighsStatus.kOk

    def load(self, costs: np.ndarray, bounds: Limits, matrix: np.ndarray, limits: Limits) -> None:
        """Put a program with this dense matrix in place of the present one."""
        (rows, columns), (starts, index, values) = matrix.shape, _by_column(matrix)
        sizes = (columns, rows, len(values), highspy.MatrixFormat.kColwise.value)
        continuous = np.zeros(columns, np.int32)
        self._highs.passModel(
            *sizes, 1, 0.0, costs, *bounds, *limits, starts, index, values, continuous
        )

    def add_columns(self, costs: np.ndarray, bounds: Limits, entries: sparse.csc_array) -> None:
        parts = entries.nnz, entries.indptr, entries.indices, entries.data
        self._heed(self._highs.addCols(len(costs), costs, *bounds, *parts))

    def add_rows(self, limits: Limits, entries: sparse.csr_array) -> None:
        parts = entries.nnz, entries.indptr, entries.indices, entries.data
        self._heed(self._highs.addRows(len(limits[0]), *limits, *parts))

    def drop_columns(self, columns: np.ndarray) -> None:
        self._highs.deleteCols(len(columns), columns.astype(np.int32))

    def drop_rows(self, rows: np.ndarray) -> None:
        self._highs.deleteRows(len(rows), rows.astype(np.int32))

    def set_limits(self, limits: Limits) -> None:
        """Of all the rows."""
        rows = np.arange(len(limits[0]), dtype=np.int32)
        self._highs.changeRowsBounds(len(rows), rows, *limits)

    def set_costs(self, columns: np.ndarray, costs: np.ndarray) -> None:
        self._highs.changeColsCost(len(columns), columns.astype(np.int32), costs)

    def set_bounds(self, columns: np.ndarray, bounds: Limits) -> None:
        self._highs.changeColsBounds(len(columns), columns.astype(np.int32), *bounds)

    def set_basis(self, columns: np.ndarray, rows: np.ndarray) -> None:
        """From each one's place: ``LOWER``, ``BASIC`` or ``UPPER``."""
        basis = highspy.HighsBasis()
        basis.col_status, basis.row_status = _PLACES[columns].tolist(), _PLACES[rows].tolist()
        basis.alien = False
        self._highs.setBasis(basis)

    def basic(self) -> tuple[np.ndarray, np.ndarray]:
        """The positions of the columns, and of the rows, that are in the basis."""
        members = self._highs.getBasicVariables()[1]
        return members[members >= 0], -1 - members[members < 0]

    def solve(self, clock: Clock) -> Status:
        """From the present basis. ``stalled`` stands for any trouble."""
        highs = self._highs
        while True:
            seconds = _SLICE if clock.left is None else min(clock.left, _SLICE)
            # HiGHS holds its limit against the time of all its runs together.
            highs.setOptionValue("time_limit", highs.getRunTime() + seconds)
            highs.run()
            status = _STATUSES.get(highs.getModelStatus(), Status.STALLED)
            if status != Status.TIME_LIMIT or clock.expired:
                return status

    def solve_afresh(self, clock: Clock) -> Status:
        """Without the basis, and with HiGHS's own scaling, as after trouble."""
        self._highs.clearSolver()
        self.set_options({"simplex_scale_strategy": 2})
        return self.solve(clock)

    def reduced_costs(self) -> np.ndarray:
        return np.array(self._highs.getSolution().col_dual)

    def vertex(self) -> Vertex:
        solution = self._highs.getSolution()
        x, duals = np.array(solution.col_value), np.array(solution.row_dual)
        return Vertex(self._highs.getObjectiveValue(), x, duals)


def _by_column(matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The matrix in compressed sparse columns."""
    starts = np.zeros(matrix.shape[1] + 1, np.int32)
    index, values = np.empty(matrix.size + 1, np.int32), np.empty(matrix.size + 1)
    _compress(matrix, starts, index, values)
    return starts, index[: starts[-1]], values[: starts[-1]]


@plain_kernel
def _compress(
    matrix: np.ndarray, starts: np.ndarray, index: np.ndarray, values: np.ndarray
) -> None:
    rows, columns = matrix.shape
    count = 0
    for column in range(columns):
        for row in range(rows):
            index[count], values[count] = row, matrix[row, column]
            count += matrix[row, column] != 0
        starts[column + 1] = count
