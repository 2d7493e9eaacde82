"""Whole-number points for a logistic model's rules: the log-odds are ``unit * total + offset``."""

from typing import Any

import numpy as np

from lpmodels.kernels.newton import minimise
from lpmodels.lad.models.budget import Points
from lpmodels.lad.models.problem import RuleWeights, scores_of
from lpmodels.lad.models.regression import PenalisedProblem
from lpmodels.losses.base import Smooth
from lpmodels.pricing.conjunction import ALWAYS

_UNITS_A_POINT, _MOST_UNITS = 6, 120  # that are tried
_REFITS = 6  # of the roundings that a quadratic model ranks best


def whole_points(problem: PenalisedProblem, weights: RuleWeights, most: int) -> Points:
    """Points of at most ``most``, with the weights' signs; and the best unit and offset for them.

    For each of many units the weights are rounded, and then moved by one point while that gains.
    """
    rules, loss = [c for c, w in weights.items() if c.degree and w], problem.loss
    assert isinstance(loss, Smooth)
    if not rules:
        return {}, (1.0, loss.constant())
    signs, w = np.sign([weights[c] for c in rules]), np.abs([weights[c] for c in rules])
    A, scores = problem.table.covers(rules).T * signs, scores_of(problem.table, weights)
    H = np.cov(A.T, aweights=loss.quadratic(scores)[1], bias=True) + 1e-12 * np.eye(len(w))
    largest = np.linspace(1, most + 1, min(_UNITS_A_POINT * most, _MOST_UNITS) + 1)
    tried = {_rounded(H, w / unit, most) for unit in w.max() / np.append(largest, most)}
    ranked = sorted(map(np.array, sorted(tried)), key=lambda p: -((p @ H @ w) ** 2) / (p @ H @ p))
    charges = problem.charges(np.array([c.degree for c in rules])) * problem.factors(rules)
    fits: list[tuple[Any, ...]] = []
    for points in ranked[:_REFITS]:
        totals, unit = A @ points, w.sum() / points.sum()
        descent = minimise(
            np.column_stack([totals, np.ones(len(totals))]),
            loss,
            np.array([charges @ points, 0.0]),
            np.array([unit, weights.get(ALWAYS, 0.0)]),
            tolerance=1e-8 * loss.weights.sum(),
            free=np.array([False, True]),
            max_iter=50,
        )
        fits.append((descent.objective, points, *descent.w.tolist()))
    _, points, unit, offset = min(fits, key=lambda fit: fit[0])
    if unit <= 0:
        return {}, (1.0, offset)
    pairs = sorted(zip(rules, (signs * points).tolist(), strict=True), key=lambda x: -abs(x[1]))
    return {c: each for c, each in pairs if each}, (unit, offset)


def _rounded(H: np.ndarray, wanted: np.ndarray, most: int) -> tuple[int, ...]:
    """With no common factor, so that the card has the smallest numbers."""
    points = np.clip(np.rint(wanted), 0, most)
    for _ in range(2 * len(points)):
        slopes = H @ (points - wanted)
        moved = np.clip(points - np.sign(slopes), 0, most) - points
        gains = -slopes * moved - H.diagonal() * moved**2 / 2
        if gains.max() <= 0:
            break
        points[gains.argmax()] += moved[gains.argmax()]
    whole = points.astype(int) if points.any() else 1 * (wanted == wanted.max())
    return tuple((whole // np.gcd.reduce(whole)).tolist())
