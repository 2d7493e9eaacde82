"""An LP that is passed to HiGHS anew for each solve, with the basis that its owner kept."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import highspy
import numpy as np

from lpmodels.solvers.clock import Clock
from lpmodels.solvers.compiled import kernel
from lpmodels.solvers.result import SolverError

LOWER, BASIC, UPPER = 0, 1, 2
_STATUSES = np.array([highspy.HighsBasisStatus(s) for s in (LOWER, BASIC, UPPER)], object)
_OPTIONS: dict[str, Any] = {
    "output_flag": False,
    "presolve": "off",
    "solver": "simplex",
    "simplex_scale_strategy": 0,  # the callers' numbers are near 1 already
    "primal_feasibility_tolerance": 1e-8,
    "dual_feasibility_tolerance": 1e-8,
}


@dataclass(frozen=True)
class Vertex:
    """An optimal basic solution. A multiplier is d objective / d right-hand side."""

    x: np.ndarray
    multipliers: np.ndarray
    column_status: np.ndarray
    row_status: np.ndarray


class WarmLP:
    """Maximises ``reward @ x`` over ``low <= x <= high`` and ``lower <= matrix @ x <= upper``."""

    def __init__(self, options: Mapping[str, Any] | None = None) -> None:
        self._highs: Any = highspy.Highs()
        for name, value in (_OPTIONS | dict(options or {})).items():
            if self._highs.setOptionValue(name, value) != highspy.HighsStatus.kOk:
                raise ValueError(f"HiGHS does not take the option {name}={value!r}.")

    def solve(
        self,
        reward: np.ndarray,
        box: tuple[np.ndarray, np.ndarray],
        matrix: np.ndarray,
        limits: tuple[np.ndarray, np.ndarray],
        basis: tuple[np.ndarray, np.ndarray],
        clock: Clock,
    ) -> Vertex | None:
        """The optimum, from the statuses of the columns and rows; None if time runs out."""
        highs, (rows, columns) = self._highs, matrix.shape
        starts, index, values = _by_column(matrix)
        sizes = (columns, rows, len(values), highspy.MatrixFormat.kColwise.value)
        continuous = np.zeros(columns, np.int32)
        highs.passModel(*sizes, 1, 0.0, -reward, *box, *limits, starts, index, values, continuous)
        start = highspy.HighsBasis()
        start.col_status, start.row_status = (_STATUSES[status].tolist() for status in basis)
        start.alien = False
        highs.setBasis(start)
        status = run_in_slices(highs, clock)
        if status not in (highspy.HighsModelStatus.kOptimal, highspy.HighsModelStatus.kTimeLimit):
            highs.clearSolver()
            highs.setOptionValue("simplex_scale_strategy", 2)
            status = run_in_slices(highs, clock)
        if status == highspy.HighsModelStatus.kTimeLimit:
            return None
        if status != highspy.HighsModelStatus.kOptimal:
            raise SolverError(
                f"HiGHS ended a master problem as {highs.modelStatusToString(status)!r}, from a "
                "cold start too. Try another solver, or other solver_options."
            )
        solution = highs.getSolution()
        x = np.array(solution.col_value)
        column_status = np.where(x - box[0] > box[1] - x, UPPER, LOWER)
        row_status = np.full(rows, UPPER)
        basic = highs.getBasicVariables()[1]
        column_status[basic[basic >= 0]] = row_status[-1 - basic[basic < 0]] = BASIC
        return Vertex(x, -np.array(solution.row_dual), column_status, row_status)


def run_in_slices(highs: Any, clock: Clock) -> highspy.HighsModelStatus:
    """Run in slices of half a second, between which Python can see Ctrl-C."""
    while True:
        seconds = 0.5 if clock.left is None else min(clock.left, 0.5)
        # HiGHS holds its limit against the time of all its runs together.
        highs.setOptionValue("time_limit", highs.getRunTime() + seconds)
        highs.run()
        status = highs.getModelStatus()
        if status != highspy.HighsModelStatus.kTimeLimit or clock.expired:
            return status


@kernel
def _by_column(matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The matrix in compressed sparse columns."""
    rows, columns = matrix.shape
    starts = np.zeros(columns + 1, np.int32)
    index, values = np.empty(matrix.size + 1, np.int32), np.empty(matrix.size + 1)
    count = 0
    for column in range(columns):
        for row in range(rows):
            index[count], values[count] = row, matrix[row, column]
            count += matrix[row, column] != 0
        starts[column + 1] = count
    return starts, index[:count], values[:count]
