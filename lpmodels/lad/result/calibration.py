"""Probabilities from margins: a softmax with one slope, fitted to held-out rows."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax


@dataclass(frozen=True)
class Calibration:
    """A class's log-odds are ``slope * output + offset``. A lone output is the last class's."""

    slope: float
    offsets: tuple[float, ...]

    def log_probabilities(self, outputs: np.ndarray) -> np.ndarray:
        return log_softmax(self.slope * _by_class(outputs) + self.offsets, axis=1)


def calibrate(
    outputs: np.ndarray, y: np.ndarray, counts: np.ndarray, sizes: np.ndarray
) -> Calibration:
    """Platt's method. The offsets are the log sizes of the classes unless the rows refute that."""
    classes, unit = len(sizes), float(np.abs(outputs).mean()) or 1.0
    x, prior = _by_class(outputs) / unit, np.log(sizes / sizes.sum())
    doubt = 1 / (np.bincount(y, counts, classes)[y] + 2)  # keeps a perfect score from certainty
    wanted = (1 - doubt[:, None]) * np.eye(classes)[y] + doubt[:, None] * (
        1 - np.eye(classes)[y]
    ) / (classes - 1)

    def loss(point: np.ndarray) -> tuple[float, np.ndarray]:
        logs = log_softmax(point[0] * x + prior + point[1:], axis=1)
        errors = counts[:, None] * (np.exp(logs) - wanted)
        return -counts @ (wanted * logs).sum(axis=1), np.append((errors * x).sum(), errors.sum(0))

    start = np.append(1.0, np.zeros(classes))
    fixed, free = (
        minimize(loss, start, jac=True, bounds=[(1e-3, 1e3)] + [(-room, room)] * classes)
        for room in (0, 10)
    )
    best = free.x if fixed.fun - free.fun > 1 + classes else fixed.x
    return Calibration(float(best[0] / unit), tuple((prior + best[1:]).tolist()))


def _by_class(outputs: np.ndarray) -> np.ndarray:
    return outputs if outputs.shape[1] > 1 else np.column_stack([0 * outputs, outputs])
