"""The likelihood (9) of Hüllermeier and Fallah Tehrani, extended to ordered classes.

The link is cumulative. Threshold c lies between the classes c and c + 1, and z_c is the log-odds
of a class above it. A middle class has the probability

    expit(z_below) - expit(z_above) = expit(z_below) expit(-z_above) (1 - exp(-width)),

with width = z_below - z_above, the distance between its thresholds. So its rows are positive rows
of one threshold and negative rows of the next, and its width adds a convex term of its own.
A vector of scores, or of residuals, has an entry for each such row and then one for each width.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pyomo.environ as pyo
from scipy.special import entr, log_expit

from lpmodels.losses.logistic import Logistic
from lpmodels.losses.residual import Absolute, Squared
from lpmodels.solvers.model.convexity import softplus


@dataclass(frozen=True, eq=False)
class Likelihood:
    """The negative log-likelihood. ``middle`` is the total weight of each middle class.

    The squared and the absolute loss are that of normal and of Laplace errors, but for its scale.
    """

    rows: Logistic | Squared | Absolute
    middle: np.ndarray = field(default_factory=lambda: np.zeros(0))

    def value(self, scores: np.ndarray) -> float:
        if not self.middle.size:
            return self.rows.value(scores)
        z, widths = self._split(scores)
        if (widths <= 0).any():
            return np.inf
        return self.rows.value(z) - float(self.middle @ np.log(-np.expm1(-widths)))

    def derivatives(self, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        if not self.middle.size:
            return self.rows.derivatives(scores)
        z, widths = self._split(scores)
        slopes, curvatures = self.rows.derivatives(z)
        q = np.exp(-widths) / -np.expm1(-widths)
        return np.append(slopes, -self.middle * q), np.append(curvatures, self.middle * q * (1 + q))

    def entropy(self, residuals: np.ndarray) -> float:
        """The least value of ``value(scores) + residuals @ scores`` over all scores."""
        u, v = self._split(residuals)
        q = v / self.middle
        return self.rows.dual(u) + float(self.middle @ (entr(q) - entr(1 + q)))

    @cached_property
    def least(self) -> float:
        """The least value over all scores: that of predicting each row's own class shares."""
        return self.entropy(np.zeros(len(self.rows.y) + len(self.middle)))

    def _split(self, vector: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        count = len(self.rows.y)
        return vector[:count], vector[count:]


def logistic_terms(scores: Any, positives: np.ndarray, negatives: np.ndarray) -> list[Any]:
    """(9) in Pyomo, negated: -log pi = softplus(-z) and -log(1 - pi) = softplus(z)."""
    return [
        count * softplus(sign * scores[r])
        for sign, counts in ((-1, positives), (1, negatives))
        for r, count in enumerate(counts.tolist())
        if count
    ]


def add_widths(model: pyo.ConcreteModel, thresholds: Sequence[Any], start: np.ndarray) -> None:
    """Each middle class has a positive width between its thresholds, which begin at ``start``."""
    model.middle = pyo.RangeSet(1, len(start) - 1, doc="the classes between two thresholds")
    model.width = pyo.Var(
        model.middle,
        domain=pyo.NonNegativeReals,
        initialize=dict(enumerate(np.diff(start).tolist(), start=1)),
        doc="distance between a class's thresholds, in log-odds",
    )
    model.ordered = pyo.Constraint(
        model.middle,
        rule=lambda _, c: model.width[c] == thresholds[c] - thresholds[c - 1],
        doc="the thresholds rise",
    )
    first = {c: -np.log(-np.expm1(-model.width[c].value)) for c in model.middle}
    model.narrowness = pyo.Var(model.middle, initialize=first, doc="-log(1 - exp(-width))")
    model.narrow = pyo.Constraint(  # in this shape, solve can prove the model convex
        model.middle, rule=lambda m, c: pyo.exp(-m.narrowness[c]) + pyo.exp(-m.width[c]) <= 1
    )


def log_probabilities(utilities: np.ndarray, b: np.ndarray) -> np.ndarray:
    """A column for each class, lowest first, from the scores and the thresholds."""
    return class_log_probabilities(utilities[:, None] - b, np.diff(b))


def class_log_probabilities(z: np.ndarray, widths: np.ndarray | None = None) -> np.ndarray:
    """The same from z, with a column for each threshold. ``widths`` spare a loss of digits."""
    logs = np.zeros((len(z), z.shape[1] + 1))
    logs[:, 1:] += log_expit(z)
    logs[:, :-1] += log_expit(-z)
    logs[:, 1:-1] += np.log(-np.expm1(np.diff(z) if widths is None else -widths))
    return logs


def turning_points(b: np.ndarray) -> np.ndarray:
    """For each threshold, the utility past which the most probable class lies above it.

    That class never falls as the utility rises, so bisection finds them.
    """
    low, high = np.full(len(b), b[0]), np.full(len(b), b[-1])
    while (high - low).max() > 1e-13 * (1 + np.abs(b).max()):
        middle = (low + high) / 2
        above = log_probabilities(middle, b).argmax(axis=1) > np.arange(len(b))
        low, high = np.where(above, low, middle), np.where(above, middle, high)
    return high
