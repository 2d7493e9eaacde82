"""A start for the root from the volume algorithm (Barahona and Anbil 2000), which needs no LP.

It climbs the Lagrangian along a running mean of subgradients. Its best prices become the centre of
the smoothing, and its last columns join the master.
"""

import math
from collections import deque

import numpy as np

from lpmodels.solvers.clock import Clock
from lpmodels.solvers.generation.blocks.batch import Batch
from lpmodels.solvers.generation.columns import Column, Prices
from lpmodels.solvers.generation.formulation import Formulation
from lpmodels.solvers.generation.tree.decisions import NodeLimits

_STEPS_A_ROW, _MOST_STEPS = 3, 600
_WEIGHT = 0.15  # of the newest subgradient in the mean
_GROWTH, _SHRINKING = 1.3, 0.6  # of the step, after a success and after a run of failures
_PATIENCE = 8  # failures in such a run
_LEAST_STEP = 2e-4  # of the prices' length
_LONGEST_STEP = 1e4  # of the largest cost
_KEPT_STEPS = 40  # whose columns go to the master
_NO_BOXES = np.zeros(0)


class Volume:
    """It applies if all the blocks are in the batch, and the master has no variable of its own."""

    def __init__(self, formulation: Formulation, batch: Batch) -> None:
        self._formulation, self._batch, master = formulation, batch, formulation.master
        batched = len(batch.numbers) == len(formulation.blocks) > 0
        self.applies = batched and not formulation.own and formulation.rows > 0
        if not self.applies:
            return
        self._scale = 1 / np.maximum(abs(batch.links).max(axis=1).toarray().ravel(), 1.0)
        self._least = np.where(np.isfinite(master.row_upper), -np.inf, 0.0)  # that a price can be
        self._most = np.where(np.isfinite(master.row_lower), np.inf, 0.0)
        self._cost = (
            max(np.abs(block.problem.c).max() for block in formulation.linear_blocks) or 1.0
        )

    def climb(self, limits: NodeLimits, clock: Clock) -> tuple[Prices | None, list[Column]]:
        """The best prices on the way up from 0, and the last columns."""
        rows, scale = self._formulation.rows, self._scale
        centre, step, steps = np.zeros(rows), self._cost, min(_STEPS_A_ROW * rows, _MOST_STEPS)
        prices, direction, best, failures = centre, np.zeros(rows), -math.inf, 0
        met = deque[tuple[np.ndarray, np.ndarray]](maxlen=_KEPT_STEPS)
        for _ in range(steps):
            x, gains = self._batch.best(Prices(prices, _NO_BOXES, 1.0), limits)
            counts = np.where(gains > 0, limits.most, limits.least)
            if not np.isfinite(gains).all() or clock.expired:
                break
            value, slope = self._lagrangian(prices, x, counts, gains)
            met.append((x, counts > 0))
            if value > best:
                step *= _GROWTH if slope @ direction > 0 else 1.0
                centre, best, failures = prices, value, 0
            elif (failures := failures + 1) % _PATIENCE == 0:
                step *= _SHRINKING
            if step > _LONGEST_STEP * self._cost:  # as when the rows cannot be met
                return None, []
            direction += (_WEIGHT if direction.any() else 1.0) * (slope - direction)
            if not direction.any() or step < _LEAST_STEP * self._length(centre):
                break
            prices = centre + step * scale * direction / math.sqrt(direction @ direction)
            prices = prices.clip(self._least, self._most)
        return (Prices(centre, _NO_BOXES, 1.0), self._distinct(met)) if met else (None, [])

    def _length(self, prices: np.ndarray) -> float:
        return math.sqrt(prices @ (prices / self._scale**2))

    def _lagrangian(
        self, prices: np.ndarray, x: np.ndarray, counts: np.ndarray, gains: np.ndarray
    ) -> tuple[float, np.ndarray]:
        """Its value and a subgradient, where so many of each block's point are best."""
        master = self._formulation.master
        activity = self._batch.activity(x, counts)
        wanted = np.where(prices > 0, master.row_lower, master.row_upper)
        wanted = np.where(prices == 0, activity.clip(master.row_lower, master.row_upper), wanted)
        return prices @ wanted - counts @ gains, self._scale * (wanted - activity)

    def _distinct(self, met: deque[tuple[np.ndarray, np.ndarray]]) -> list[Column]:
        points, used = (np.array(part) for part in zip(*met, strict=True))
        blocks, columns = self._formulation.blocks, []
        for block in (blocks[number] for number in np.flatnonzero(used.any(axis=0)).tolist()):
            own = {point.tobytes(): point for point in points[used[:, block.number], block.span]}
            columns += [block.column(point.copy()) for point in own.values()]
        return columns
