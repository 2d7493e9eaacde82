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


class AdaptiveSmoothing(DualSmoothing):
    """The weight adjusts itself, as in Pessoa, Sadykov, Uchoa and Vanderbeck (2018).

    It falls if the Lagrangian rises from the priced duals towards the master's, and otherwise it
    grows. Each mispricing in a row doubles the share of the master's duals.
    """

    _FIRST, _MOST, _STEP = 0.8, 0.95, 0.1

    def __init__(self) -> None:
        super().__init__(self._FIRST)
        self._usual, self._mispricings = self._FIRST, 0

    def restart(self) -> None:
        """Forget the centre, as at another node. The weight that was learned stays."""
        self.centre, self._best_bound = None, -math.inf
        self.note(mispriced=False)

    def adjust(self, slope: float) -> None:
        """``slope`` is the Lagrangian's, along the line from the centre to the master's duals."""
        if self._mispricings:
            return
        if slope > 0:
            self._usual = max(self._usual - self._STEP, self._STEP)
        else:
            self._usual = min(self._usual + self._STEP * (1 - self._usual), self._MOST)

    def note(self, mispriced: bool) -> None:
        """Set the weight for the next round."""
        self._mispricings = self._mispricings + 1 if mispriced else 0
        self.weight = 1 - 2**self._mispricings * (1 - self._usual)
        self.mispriced = self.weight <= 0
        self._mispricings = min(self._mispricings, 10)
