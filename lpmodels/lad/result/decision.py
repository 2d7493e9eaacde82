"""From the scores of rule sets to a class."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from lpmodels.lad.result.calibration import Calibration

TIE = 1e-9  # scores closer than this are equal


def lead_of_second(leads: np.ndarray, positive: int) -> np.ndarray:
    """From the positive class's lead to that of ``classes_[1]``, which scikit-learn asks for."""
    leads = np.where(np.abs(leads) < TIE, 0.0, leads)
    return leads if positive else 0.0 - leads


@dataclass(frozen=True)
class Decision:
    """``positives`` holds, for each rule set, the position of the class for which it speaks.

    ``shifts`` are the log class weights, where those move the cut. A rounded model has
    ``fixed_cut``, which lies halfway between two whole scores.
    """

    positives: tuple[int, ...]
    threshold: Literal["middle", "zero"]
    shifts: tuple[float, ...] | None
    calibration: Calibration | None = None
    fixed_cut: float | None = None

    @property
    def binary(self) -> bool:
        return len(self.positives) == 1

    @property
    def order(self) -> list[int]:
        """Between the order of ``classes_`` and the one that has the positive class last."""
        return [1, 0] if self.positives == (0,) else list(range(max(len(self.positives), 2)))

    @property
    def needs_calibration(self) -> bool:
        """Whether the cuts do."""
        return self.threshold != "zero" and self.shifts is not None

    def cuts(self, middles: Sequence[float]) -> list[float]:
        if self.fixed_cut is not None:
            return [self.fixed_cut]
        if self.threshold == "zero":
            return [0.0] * len(middles)
        if self.shifts is None:
            return list(middles)
        calibration = self.calibration
        assert calibration is not None
        odds = np.add(calibration.offsets, np.array(self.shifts)[self.order])
        lead = np.diff(odds) if self.binary else odds - odds.mean()
        return (middles - lead / calibration.slope).tolist()

    def winners(self, scores: np.ndarray) -> np.ndarray:
        """Positions in ``classes_``, from ``decision_function``."""
        if self.binary:
            return (scores > 0).astype(int)
        return np.argmax(scores >= scores.max(axis=1, keepdims=True) - TIE, axis=1)

    def ties(self, scores: np.ndarray) -> np.ndarray:
        return (np.abs(scores) if self.binary else np.diff(np.sort(scores))[:, -1]) < TIE
