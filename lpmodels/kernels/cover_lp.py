"""The dual of a master with one variable an observation and one row a cover.

    max   sum_i reward_i v_i - sum_k theta_k
    s.t.  lower_j <= sign_j * sum_{i in cover j} v_i - theta_{k(j)} <= upper_j
          low_i <= v_i / scale_i <= high_i,   theta >= 0

A cover may also be a column of numbers, by which each v_i in its sum is multiplied.

A new column of the master is a new row here, so the basis stays dual feasible and has only as
many members as there are covers. Observations in one *group* share a variable. That restricts v,
so it stays feasible, and a group is split when its members' residuals differ in sign.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from lpmodels.kernels.bits import gather_groups
from lpmodels.kernels.covers import SignedCovers, WithRealColumns
from lpmodels.kernels.gram import CoverGram
from lpmodels.solvers.backends.warm_highs import BASIC, LOWER, UPPER, WarmHighs
from lpmodels.solvers.clock import Clock
from lpmodels.solvers.result import SolverError, Status

_OPTIONS = {
    "solver": "simplex",
    "simplex_scale_strategy": 0,  # the numbers are near 1 already
    "primal_feasibility_tolerance": 1e-8,
    "dual_feasibility_tolerance": 1e-8,
}
_SHARE_SPLIT = 0.9  # of the loss that the groups hide, in one pass
_BANDS = 8  # groups for each e-fold rise in the rank of a residual


@dataclass(frozen=True, kw_only=True)
class Observations:
    """The variables' data. Members of a group have the same ``low`` and ``high``."""

    reward: np.ndarray
    scale: np.ndarray
    low: np.ndarray
    high: np.ndarray
    group: np.ndarray


@dataclass(frozen=True, kw_only=True)
class CoverRows:
    """The rows' data, with the covers as bits. ``theta`` is k(j), or -1 for a row without one.

    The covers at ``positions`` are empty, and the rows of ``values`` stand in their place.
    """

    words: np.ndarray
    sign: np.ndarray
    lower: np.ndarray
    upper: np.ndarray
    theta: np.ndarray
    positions: np.ndarray = field(default_factory=lambda: np.zeros(0, int))
    values: np.ndarray = field(default_factory=lambda: np.zeros((0, 0)))

    def master_matrix(self, observations: int, kept: CoverGram | None = None) -> SignedCovers:
        """The master's, in which each of these rows is a column."""
        covers = self.words, observations, self.sign, kept
        if not len(self.positions):
            return SignedCovers(*covers)
        return WithRealColumns(*covers, positions=self.positions, values=self.values)


class CoverLP:
    """Keeps the groups and the basis of that LP from solve to solve."""

    def __init__(self, group: np.ndarray, thetas: int, options: Mapping[str, Any] | None) -> None:
        self._lp = WarmHighs({**_OPTIONS, **(options or {})})
        self._group = np.unique(group, return_inverse=True)[1]
        self._thetas = thetas
        self._status = np.full(thetas + self._group.max() + 1, LOWER)  # thetas, then groups
        self.row_status = np.empty(0, int)

    def solve(
        self, data: Observations, rows: CoverRows, clock: Clock
    ) -> tuple[np.ndarray, np.ndarray] | None:
        """v and the rows' multipliers, or None if time runs out. New rows come last."""
        group, groups, thetas = self._group, len(self._status) - self._thetas, self._thetas
        unit = data.scale.mean()  # solvers' tolerances are absolute
        scale = data.scale / unit
        matrix = np.empty((len(rows.sign), thetas + groups))
        matrix[:, :thetas] = -1.0 * (rows.theta[:, None] == np.arange(thetas))
        matrix[:, thetas:] = gather_groups(rows.words, scale, group, groups)
        for j, values in zip(rows.positions, rows.values, strict=True):
            matrix[j, thetas:] = np.bincount(group, scale * values, groups)
        matrix[:, thetas:] *= rows.sign[:, None]
        low, high = np.zeros(thetas + groups), np.full(thetas + groups, np.inf)
        low[thetas + group], high[thetas + group] = data.low, data.high
        new = np.full(len(rows.sign) - len(self.row_status), BASIC)
        reward = np.r_[-np.ones(thetas), np.bincount(group, scale * data.reward)]
        self._lp.load(-reward, (low, high), matrix, (rows.lower / unit, rows.upper / unit))
        self._lp.set_basis(self._status, np.r_[self.row_status, new])
        if not self._solved(clock):
            return None
        _, x, duals = self._lp.vertex()
        self._status = np.where(x - low > high - x, UPPER, LOWER)
        self.row_status = np.full(len(rows.sign), UPPER)
        basic_columns, basic_rows = self._lp.basic()
        self._status[basic_columns] = self.row_status[basic_rows] = BASIC
        return data.scale * x[thetas + group], -duals

    def _solved(self, clock: Clock) -> bool:
        """False if time runs out. Trouble gets one more try."""
        ends = Status.OPTIMAL, Status.TIME_LIMIT
        status = self._lp.solve(clock)
        if status not in ends:
            status = self._lp.solve_afresh(clock)
        if status not in ends:
            raise SolverError(
                f"HiGHS ended a master problem as {status}, from a cold start too. Try another "
                "solver, or other solver_options."
            )
        return status == Status.OPTIMAL

    def regroup(self, residuals: np.ndarray, singles: int) -> None:
        """Before the first solve, free those of least residual, and group the rest by theirs."""
        rank = np.argsort(np.argsort(np.abs(residuals), kind="stable"))
        band = np.where(rank < singles, rank, singles + _BANDS * np.log1p(rank / singles)).astype(
            int
        )
        keys = np.c_[self._group, residuals > 0, band]
        self._group = np.unique(keys, axis=0, return_inverse=True)[1]
        self._status = np.full(self._thetas + self._group.max() + 1, LOWER)

    def split(self, data: Observations, rows: CoverRows, multipliers: np.ndarray) -> bool:
        """Split the groups that hide most of the master's loss, and say whether any did."""
        group, groups = self._group, len(self._status) - self._thetas
        if groups == len(group):
            return False
        residuals = data.reward - rows.master_matrix(len(group)) @ multipliers
        residuals[np.abs(residuals) < 1e-10] = 0.0
        up = np.bincount(group, data.scale * np.maximum(residuals, 0))
        down = np.bincount(group, data.scale * np.maximum(-residuals, 0))
        hidden = np.minimum(up, down)
        worst = np.argsort(-hidden, kind="stable")[: np.count_nonzero(hidden)]
        worst = worst[: np.searchsorted(np.cumsum(hidden[worst]), _SHARE_SPLIT * hidden.sum()) + 1]
        child = np.full(groups, -1)
        child[worst] = groups + np.arange(len(worst))
        # The weaker side leaves. It keeps its bound, so the LP starts from the same vertex.
        leaves = (child[group] >= 0) & np.where((up < down)[group], residuals > 0, residuals < 0)
        self._group = np.where(leaves, child[group], group)
        status = self._status[self._thetas + worst]
        self._status = np.r_[self._status, np.where(status == BASIC, LOWER, status)]
        return bool(len(worst))
