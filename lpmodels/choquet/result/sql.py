"""Choquet models in SQL: criteria, their integral, and the link to ordered classes.

Equation numbers are those of Hüllermeier and Fallah Tehrani.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from lpmodels import sql
from lpmodels.choquet.capacity.capacity import Capacity
from lpmodels.choquet.capacity.observed import ObservedCapacity
from lpmodels.choquet.features.criterion import Criterion

_ROUNDING = 1e-9  # how far an unscaled cell may lie outside [0, 1]


def score_sql(
    capacity: Capacity, gamma: float, intercept: float, criteria: Sequence[Criterion], row: sql.Row
) -> str:
    """Define intercept + gamma * C(x), as in (5) and (8), and give its name."""
    terms = [sql.literal(intercept)]
    if gamma:
        if isinstance(capacity, ObservedCapacity):
            integral = _sorted_integral(capacity, _criteria(capacity.known, criteria, row))
        else:
            x = _criteria([*capacity.minima, *capacity.maxima], criteria, row)
            integral = _term_integral(capacity, x)
        terms.append(f"{sql.literal(gamma)} * {integral}")
    return row.define({"score": sql.total(terms)})[0]


def class_sql(score: str, labels: Sequence[Any], turns: Sequence[float]) -> str:
    """The class of a score, which passes to the next label beyond each turn."""
    cases = (
        f"WHEN {score} <= {sql.literal(turn)} THEN {sql.literal(label)}"
        for turn, label in zip(sorted(turns), labels, strict=False)
    )
    return f"CASE {' '.join(cases)} ELSE {sql.literal(labels[-1])} END"


def probability_sql(score: str, thresholds: np.ndarray, rank: int) -> str:
    """``likelihood.log_probabilities`` of one class, as a product. Rank 0 is the lowest class."""
    factors = []
    if rank > 0:
        factors.append(sql.expit(f"{score} - {sql.literal(thresholds[rank - 1])}"))
    if rank < len(thresholds):
        factors.append(sql.expit(f"{sql.literal(thresholds[rank])} - {score}"))
    if 0 < rank < len(thresholds):
        factors.append(sql.literal(-np.expm1(thresholds[rank - 1] - thresholds[rank])))
    return " * ".join(factors)


def _criteria(sets: Iterable[Any], criteria: Sequence[Criterion], row: sql.Row) -> dict[str, str]:
    """Define each criterion that is in one of the sets, and give their names in SQL."""
    members = {name for T in sets for name in T}
    used = [each for each in criteria if each.name in members]
    names = row.define({f"x{i}": _scaled(each, row) for i, each in enumerate(used)})
    return {each.name: name for each, name in zip(used, names, strict=True)}


def _term_integral(capacity: Capacity, x: Mapping[Any, str]) -> str:
    return sql.total(
        [
            f"{sql.literal(weight)} * {sql.extreme(function, [x[name] for name in T])}"
            for function, weights in (("LEAST", capacity.minima), ("GREATEST", capacity.maxima))
            for T, weight in weights.items()
        ]
    )


def _sorted_integral(capacity: ObservedCapacity, x: Mapping[Any, str]) -> str:
    """For each distinct value, its rise over the next lower one times mu of its level set."""
    bits = {name: 1 << i for i, name in enumerate(x)}
    known = [
        f"({sum(map(bits.__getitem__, A))}, {sql.literal(mu)})" for A, mu in capacity.known.items()
    ]
    levels = []
    for own in x.values():
        lower = [f"CASE WHEN {other} < {own} THEN {other} ELSE 0 END" for other in x.values()]
        members = [f"CASE WHEN {x[name]} >= {own} THEN {bits[name]} ELSE 0 END" for name in x]
        levels.append(
            f"SELECT {own} - {sql.extreme('GREATEST', lower)} AS rise, "
            f"{sql.total(members)} AS level_set"
        )
    inside = "MAX(CASE WHEN (known & level_set) = known THEN mu ELSE 0 END)"
    around = "MIN(CASE WHEN (known & level_set) = level_set THEN mu ELSE 1 END)"
    return (
        f"(WITH capacity(known, mu) AS (VALUES {', '.join(known)}) SELECT SUM(layer) FROM ("
        f"SELECT MAX(rise) * 0.5 * ({inside} + {around}) AS layer "
        f"FROM ({' UNION ALL '.join(levels)}) AS levels CROSS JOIN capacity GROUP BY level_set"
        ") AS layers)"
    )


def _scaled(criterion: Criterion, row: sql.Row) -> str:
    """``Criterion.scaled``: straight lines between the knots."""
    x, knots, heights = _number(criterion, row), criterion.knots, criterion.utilities
    cases = [
        f"WHEN {_is_placed(criterion, code, row)} THEN {_utility(criterion, height)}"
        for code, height in criterion.places.items()
    ]
    cases.append(f"WHEN {x} <= {sql.literal(knots[0])} THEN {sql.literal(heights[0])}")
    for j, slope in enumerate(np.diff(heights) / np.diff(knots)):
        low, high, start = map(sql.literal, (knots[j], knots[j + 1], heights[j]))
        cases.append(f"WHEN {x} < {high} THEN {start} + {sql.literal(slope)} * ({x} - {low})")
    if criterion.fill is None:
        row.require(f"{x} BETWEEN {sql.literal(-_ROUNDING)} AND {sql.literal(1 + _ROUNDING)}")
    else:
        cases.append(f"WHEN {x} IS NULL THEN {_utility(criterion, criterion.unseen)}")
    return f"CASE {' '.join(cases)} ELSE {sql.literal(heights[-1])} END"


def _utility(criterion: Criterion, height: float) -> str:
    return sql.literal(float(criterion.directed(height)))


def _is_placed(criterion: Criterion, code: float | None, row: sql.Row) -> str:
    """Whether the cell is this code, or for None a blank. An unknown category is no blank."""
    if criterion.levels is not None:
        return f"{row.category(criterion.name, criterion.levels)} IS NULL"
    cell = row.quantity(criterion.name, criterion.kind)
    return f"{cell} IS NULL" if code is None else f"{cell} = {sql.literal(code)}"


def _number(criterion: Criterion, row: sql.Row) -> str:
    if criterion.levels is None:
        return row.quantity(criterion.name, criterion.kind)
    cases = [f"WHEN {sql.literal(level)} THEN {at}" for at, level in enumerate(criterion.levels)]
    return f"CASE {row.category(criterion.name, criterion.levels)} {' '.join(cases)} END"
