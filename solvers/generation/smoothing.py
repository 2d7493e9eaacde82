"""Dual smoothing (Wentges 1997): pricing sees duals between the master's and the best so far."""

import math

import numpy as np


class DualSmoothing:
    """Keeps the stability centre: the duals that proved the best bound of a minimisation.

    A mispricing is a round in which smoothed duals gave no column that improves the master. The
    next round then prices the master's own duals.
    """

    def __init__(self, weight: float) -> None:
        self.weight = weight  # of the centre
        self.centre: np.ndarray | None = None
        self.mispriced = False
        self._best_bound = -math.inf

    @property
    def active(self) -> bool:
        """Whether ``smoothed`` moves the duals in this round."""
        return self.centre is not None and not self.mispriced

    def smoothed(self, duals: np.ndarray) -> np.ndarray:
        if self.centre is None or self.mispriced:
            return duals
        return self.weight * self.centre + (1 - self.weight) * duals

    def offer(self, duals: np.ndarray, bound: float) -> bool:
        """Make these duals the centre if their bound is the best so far, and say whether it is."""
        if bound <= self._best_bound:
            return False
        self.centre, self._best_bound = duals, bound
        return True
