"""The ordered logit of McCullagh (1980): P(y <= c) = expit(theta_c - f), with rising thresholds.

This is ``Likelihood``, which the Choquet models minimise too. As a function of the scores f alone,
it is taken at its best thresholds.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pyomo.environ as pyo
from scipy import sparse
from scipy.linalg import solve_triangular
from scipy.optimize import brentq
from scipy.special import logit

from lpmodels.inputs.class_order import class_positions
from lpmodels.inputs.classes import encode_classes
from lpmodels.losses.base import RegressionLoss, Smooth, Target
from lpmodels.losses.likelihood import Likelihood, add_widths, class_log_probabilities
from lpmodels.losses.logistic import Logistic
from lpmodels.solvers.model.convexity import softplus

_STEPS = 100  # Newton's, for the thresholds
_SHORT, _ROUNDING = 3e-5, 1e-15  # a step that is not evaluated; a relative gain that is none
_FLATTEST = 1e-12  # of the rows' weight, added to each threshold's curvature
_WIDTHS = 1e-12, 700.0  # the range in which the dual seeks a class's width


@dataclass(frozen=True, eq=False)
class Ordinal(RegressionLoss, Smooth):
    """``y`` is each row's class, from 0 for the lowest. Each class must have some weight."""

    kind = "nonlinear"
    model_name = "ordinal_master"
    metric = "log loss"
    has_intercept = False

    # The target

    @classmethod
    def read(cls, y: Any, weights: np.ndarray, class_order: Any = None) -> Target:
        """Its labels are the classes, lowest first."""
        classes, positions = encode_classes(y, weights)
        order = class_positions(classes, y, class_order)
        return Target(1.0 * order.argsort()[positions], tuple(classes[order].tolist()))

    def strata(self) -> np.ndarray:
        return self.y.astype(int)

    @cached_property
    def _sizes(self) -> np.ndarray:
        return np.bincount(self.strata(), self.weights)

    # The likelihood has an entry for each row and the threshold below its class, then for each row
    # and the threshold above, and last for the width of each middle class.

    @cached_property
    def _entries(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each entry's row, its threshold, and whether the row's class is above that."""
        classes = self.strata()
        above, below = np.flatnonzero(classes > 0), np.flatnonzero(classes < len(self._sizes) - 1)
        rows = np.append(above, below)
        is_above = np.arange(len(rows)) < len(above)
        return rows, classes[rows] - is_above, is_above

    @cached_property
    def _likelihood(self) -> Likelihood:
        rows, _, is_above = self._entries
        return Likelihood(Logistic(1.0 * is_above, self.weights[rows]), self._sizes[1:-1])

    @cached_property
    def _differences(self) -> np.ndarray:
        """The matrix that turns the thresholds into the widths."""
        return np.diff(np.eye(len(self._sizes) - 1), axis=0)

    def _arguments(self, scores: np.ndarray, thresholds: np.ndarray) -> np.ndarray:
        rows, cuts, _ = self._entries
        return np.append(scores[rows] - thresholds[cuts], np.diff(thresholds))

    def _in_thresholds(self, slopes: np.ndarray, curvatures: np.ndarray) -> tuple[Any, Any]:
        """The gradient and the Hessian in the thresholds, from the entries' derivatives."""
        cuts, D = self._entries[1], self._differences
        count = len(cuts)
        gradient = slopes[count:] @ D - np.bincount(cuts, slopes[:count])
        own = np.bincount(cuts, curvatures[:count]) + _FLATTEST * self._sizes.sum()
        return gradient, np.diag(own) + D.T * curvatures[count:] @ D

    # The best thresholds

    @cached_property
    def _last_found(self) -> dict[str, Any]:
        """The next search for thresholds starts from those of the last, about the mean score."""
        return {"thresholds": logit(self._sizes.cumsum()[:-1] / self._sizes.sum())}

    def _best(self, scores: np.ndarray) -> tuple[np.ndarray, float, np.ndarray, np.ndarray]:
        """The thresholds by Newton's method, with the loss and the entries' derivatives there."""
        last, likelihood, total = self._last_found, self._likelihood, self._sizes.sum()
        if np.array_equal(scores, last.get("scores", ())):
            return last["answer"]
        mean = self.weights @ scores / total
        thresholds = last["thresholds"] + mean
        arguments = self._arguments(scores, thresholds)
        value = likelihood.value(arguments)
        for _ in range(_STEPS):
            slopes, curvatures = likelihood.derivatives(arguments)
            gradient, hessian = self._in_thresholds(slopes, curvatures)
            step = -np.linalg.solve(hessian, gradient)
            if np.abs(step).max() <= _SHORT or -gradient @ step <= _ROUNDING * total:
                break
            while (
                tried := likelihood.value(self._arguments(scores, thresholds + step))
            ) > value * (1 + _ROUNDING):
                step /= 2
            thresholds, value = thresholds + step, tried
            arguments = self._arguments(scores, thresholds)
        if np.abs(step).max() <= _SHORT:  # so that the quadratic model is exact
            slopes = slopes + curvatures * self._arguments(0 * scores, step)
            thresholds, value = thresholds + step, value + float(gradient @ step) / 2
        answer = thresholds, value, slopes, curvatures
        last.update(scores=scores.copy(), answer=answer, thresholds=thresholds - mean)
        return answer

    def free_values(self, scores: np.ndarray) -> np.ndarray:
        return self._best(scores)[0]

    def value(self, scores: np.ndarray) -> float:
        return self._best(scores)[1]

    def derivatives(self, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        rows, (_, _, slopes, curvatures) = self._entries[0], self._best(scores)
        return np.bincount(rows, slopes[: len(rows)]), np.bincount(rows, curvatures[: len(rows)])

    def absorbed(self, scores: np.ndarray) -> np.ndarray:
        """The Schur complement: B C^-1 B', where C is the Hessian in the thresholds."""
        (rows, cuts, _), (_, _, slopes, curvatures) = self._entries, self._best(scores)
        factor = np.linalg.cholesky(self._in_thresholds(slopes, curvatures)[1])
        B = sparse.coo_array((curvatures[: len(rows)], (cuts, rows)), (len(factor), len(scores)))
        return solve_triangular(factor, B.toarray(), lower=True)

    def constant(self) -> float:
        return 0.0

    # The bound

    def dual_limits(self) -> tuple[np.ndarray, np.ndarray]:
        return -1.0 * (self.y < len(self._sizes) - 1), 1.0 * (self.y > 0)

    def dual(self, v: np.ndarray) -> float:
        """The likelihood's entropy, once each v is split between its row's two entries.

        The residuals on each threshold must sum to 0, and that settles those of the widths. Any
        split that leaves none of those negative gives a bound.
        """
        (rows, _, is_above), classes = self._entries, self.strata()
        from_here_up = np.bincount(classes, v)[::-1].cumsum()[::-1]
        upper, of_widths = np.where(classes > 0, v, 0.0), []
        for c in range(1, len(self._sizes) - 1):
            own = classes == c
            upper[own] = _split(self.per_unit(v)[own], self.weights[own], from_here_up[c])
            of_widths.append(from_here_up[c] - upper[own].sum())
        if min(of_widths, default=0) < -_FLATTEST * self._sizes.sum():
            return -np.inf
        of_rows = np.where(is_above, upper[rows], v[rows] - upper[rows])
        return self._likelihood.entropy(np.append(of_rows, np.maximum(of_widths, 0)))

    # The Pyomo model

    def add_to(self, m: pyo.ConcreteModel) -> list[Any]:
        start = self.free_values(np.zeros(len(self.y)))
        m.z = pyo.Var(m.Omega, initialize=0, doc="score")
        m.score = pyo.Constraint(m.Omega, rule=lambda m, i: m.z[i] - m.f[i] == 0, doc="z is f")
        m.cuts = pyo.RangeSet(0, len(start) - 1, doc="each lies above the class of its number")
        m.theta = pyo.Var(m.cuts, initialize=dict(enumerate(start.tolist())), doc="threshold")
        add_widths(m, list(m.theta.values()), start)
        losses = []
        for z, c in zip(m.z.values(), self.strata().tolist(), strict=True):
            terms = [softplus(m.theta[c - 1] - z)] if c > 0 else []
            if c in m.cuts:
                terms.append(softplus(z - m.theta[c]))
            if len(terms) == 2:
                terms.append(m.narrowness[c])
            losses.append(pyo.quicksum(terms))
        return losses

    def values_at(self, scores: np.ndarray) -> dict[str, Any]:
        thresholds = self.free_values(scores)
        widths = dict(enumerate(np.diff(thresholds).tolist(), start=1))
        narrowness = {c: -np.log(-np.expm1(-width)) for c, width in widths.items()}
        return {"z": scores, "theta": thresholds, "width": widths, "narrowness": narrowness}

    def free_in(self, m: pyo.ConcreteModel, scores: np.ndarray) -> np.ndarray:
        return np.array([theta.value for theta in m.theta.values()])

    # Scale and tuning

    def slope(self) -> float:
        """The standard deviation of v in a model without rules."""
        return float(np.sqrt((1 - ((self._sizes / self._sizes.sum()) ** 3).sum()) / 3))

    def outputs(self, scores: np.ndarray, own_scores: Callable[[], np.ndarray]) -> np.ndarray:
        """The log-odds of a class above each threshold."""
        return scores[:, None] - self.free_values(own_scores())

    def held_out_errors(self, outputs: np.ndarray) -> np.ndarray:
        return -class_log_probabilities(outputs)[np.arange(len(outputs)), self.strata()]

    def room_to_gain(self, errors: np.ndarray) -> np.ndarray:
        return errors


def _split(residuals: np.ndarray, weights: np.ndarray, total: float) -> np.ndarray:
    """For the rows of a middle class, the part of v that falls on the threshold below it.

    For a unit of weight that is p, the chance of a lower class, and p - residual is the chance of a
    higher one. The product of their odds is exp(-width), a quadratic in p. The best width is that
    at which these parts and the width's own residual make up the ``total``.
    """

    def parts(width: float) -> np.ndarray:
        odds, rest = np.exp(-width), -np.expm1(-width)
        b, c = odds * (2 + residuals) - residuals, odds * (1 + residuals)
        root = np.sqrt(b * b + 4 * rest * c)
        positive = b > 0  # each form of the root keeps its digits on one side
        return (
            weights * np.where(positive, 2 * c, root - b) / np.where(positive, root + b, 2 * rest)
        )

    def excess(log_width: float) -> float:
        width = np.exp(log_width)
        return float(parts(width).sum() + weights.sum() / np.expm1(width) - total)

    narrowest, widest = np.log(_WIDTHS)
    if excess(widest) >= 0:
        return weights * np.maximum(residuals, 0)
    return parts(np.exp(brentq(excess, narrowest, widest, xtol=1e-10)))
