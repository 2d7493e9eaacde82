"""Choquet models in SQL: criteria, their integral, the link to ordered classes, and reasons.

Equation numbers are those of Hüllermeier and Fallah Tehrani.
"""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import combinations
from typing import Any

import numpy as np

from lpmodels import sql
from lpmodels.choquet.capacity.observed import ObservedCapacity
from lpmodels.choquet.features.criterion import Criterion
from lpmodels.choquet.result.effects import MOST_ENUMERATED, median_row
from lpmodels.choquet.result.fitted import ChoquetModel
from lpmodels.common.limits import SQL_CRITERIA
from lpmodels.inputs.class_order import is_highest
from lpmodels.inputs.classes import class_position

_ROUNDING = 1e-9  # how far an unscaled cell may lie outside [0, 1]
_TYPICAL = 1e-11  # how near to that of the typical row an integral counts as equal to it


def model_sql(
    model: ChoquetModel, means: Sequence[float], row: sql.Row, request: sql.Request
) -> str:
    """What ``to_sql`` gives. ``means`` are the criteria's on the training rows, if known."""
    request.check(has_classes=len(model.classes) > 0)
    if request.output == "points":
        raise ValueError(
            "A Choquet model has no scorecard, and so no output='points'. Use output='score'."
        )
    if request.for_class is not None and request.output != "probability":
        raise ValueError("All classes share one score. Give for_class only for a probability.")

    integral = _Integral(model, row)
    score, labels = integral.score(), model.classes[model.order]
    if request.output == "reason":
        expression = _reason(model, integral, means or median_row(model.criteria), request, row)
    elif request.output == "probability":
        expression = _probability(model, score, request.for_class, row)
    elif request.output == "prediction" and len(labels):
        results = [row.dialect.label(label) for label in labels.tolist()]
        expression = sql.ordered_class(row, score, model.turns().tolist(), results)
    else:
        expression = score
    return row.checked(expression)


class _Integral:
    """gamma C(x), as a sum of weighted minima and maxima of the criteria."""

    def __init__(self, model: ChoquetModel, row: sql.Row) -> None:
        self._row, self._solution = row, model.solution
        capacity, gamma = model.solution.capacity, model.solution.gamma
        if isinstance(capacity, ObservedCapacity):  # whose integral takes a term for each subset
            used = {name for known in capacity.known for name in known}
            cure = "Fit with other constraints, or score the rows in Python."
            SQL_CRITERIA.check(len(used), "In SQL, this capacity would take every subset of", cure)
        self._terms: list[tuple[Sequence[str], Callable[..., Any], float]] = [
            (members, extreme, gamma * weight)
            for extreme, weights in ((min, capacity.minima), (max, capacity.maxima))
            for members, weight in weights.items()
            if gamma
        ]
        used = {name for members, _, _ in self._terms for name in members}
        self._x = {each.name: _scaled(each, row) for each in model.criteria if each.name in used}

    def score(self) -> str:
        """The intercept and gamma C(x), as in (5) and (8)."""
        terms = [
            self._row.times(weight, self._extreme(extreme, [self._x[name] for name in members]))
            for members, extreme, weight in self._terms
        ]
        return sql.total([self._row.number(self._solution.intercept), *terms])

    def score_at(self, x: Mapping[str, float]) -> float:
        parts = (w * extreme(x[name] for name in members) for members, extreme, w in self._terms)
        return self._solution.intercept + sum(parts)

    def reason(self, typical: Mapping[str, float], sign: float, rank: int) -> str:
        """The criterion whose Shapley value, times the sign, is the ``rank``-th greatest."""
        parts: dict[str, list[str]] = {name: [] for name in self._x}
        size = 0
        for members, extreme, weight in self._terms:
            for name, part in self._shapley(members, extreme, sign * weight, typical):
                parts[name].append(part)
                sql.check_size(size := size + len(part))
        effects = {name: sql.total(own) for name, own in parts.items()}
        return sql.reason(self._row, effects, sum(abs(w) for _, _, w in self._terms), rank)

    def _shapley(
        self,
        members: Sequence[str],
        extreme: Callable[..., Any],
        weight: float,
        typical: Mapping[str, float],
    ) -> Iterator[tuple[str, str]]:
        """Each member's part of the worth of each coalition, in which the rest are typical."""
        count = len(members)
        shares = [1 / (count * math.comb(count - 1, size)) for size in range(count)]
        for size in range(count + 1):
            for coalition in combinations(members, size):
                values = [self._x[name] for name in coalition]
                if rest := [typical[name] for name in members if name not in coalition]:
                    values.append(self._row.number(extreme(rest)))
                worth = self._extreme(extreme, values)
                for name in members:
                    share = shares[size - 1] if name in coalition else -shares[size]
                    yield name, self._row.times(weight * share, worth)

    @property
    def longest(self) -> int:
        return max((len(members) for members, _, _ in self._terms), default=0)

    def _extreme(self, extreme: Callable[..., Any], values: Sequence[str]) -> str:
        return self._row.least(values) if extreme is min else self._row.greatest(values)


def _probability(model: ChoquetModel, score: str, for_class: Any, row: sql.Row) -> str:
    labels, b = model.classes[model.order], model.solution.b
    if for_class is None and len(labels) > 2:
        raise ValueError("Give for_class if there are more than two classes.")
    rank = 1 if for_class is None else class_position(labels, for_class, "for_class")
    return sql.ordered_probability(row, score, b - b[0], rank)


def _reason(
    model: ChoquetModel,
    integral: _Integral,
    means: Sequence[float],
    request: sql.Request,
    row: sql.Row,
) -> str:
    if isinstance(model.solution.capacity, ObservedCapacity) or integral.longest > MOST_ENUMERATED:
        raise ValueError(
            f"output='reason' needs terms of at most {MOST_ENUMERATED} criteria, and "
            "not constraints='observed'. Fit with a lower k, or call reasons in Python."
        )
    typical = {each.name: mean for each, mean in zip(model.criteria, means, strict=True)}
    if request.adverse is not None:
        return integral.reason(
            typical, 1.0 if _is_high(model, request.adverse) else -1.0, request.rank
        )
    turn = integral.score_at(typical) + _TYPICAL * model.solution.gamma
    if len(model.classes):  # the lowest class is low and the highest high, wherever typical lies
        turn = float(np.clip(turn, model.turns().min(), model.turns().max()))
    sides = [integral.reason(typical, sign, request.rank) for sign in (-1.0, 1.0)]
    return sql.ordered_class(row, integral.score(), [turn], sides)


def _is_high(model: ChoquetModel, adverse: Any) -> bool:
    if not len(model.classes):
        return bool(adverse == "high")
    return is_highest(model.classes[model.order], adverse)


def _scaled(criterion: Criterion, row: sql.Row) -> str:
    """``Criterion.scaled``: a utility for each level, or straight lines between the knots."""
    name, kind, knots, heights = (
        criterion.name,
        criterion.kind,
        criterion.knots,
        criterion.utilities,
    )
    unseen = float(criterion.directed(criterion.unseen))
    places = {code: float(criterion.directed(x)) for code, x in criterion.places.items()}
    blank = places.pop(None, unseen)
    if criterion.levels is not None:
        utilities = np.interp(np.arange(len(criterion.levels)), knots, heights).tolist()
        of_levels = dict(zip(criterion.levels, utilities, strict=True))
        if criterion.fill is None:
            known = row.by_level(name, dict.fromkeys(of_levels, 1), new=0, blank=0)
            row.refuse(f"{known} = 0")
        return row.by_level(name, of_levels, new=unseen, blank=blank)

    if kind == "number" and criterion.fill is not None and set(knots) <= {0, 1}:
        x, is_blank = row.flag(name)
    else:
        x, is_blank = row.measured(name, kind), row.is_blank(name, kind)
    if criterion.fill is None:
        low, high = row.number(-_ROUNDING), row.number(1 + _ROUNDING)
        row.refuse(f"{is_blank} OR {x} NOT BETWEEN {low} AND {high}")
    branches = [(is_blank, row.number(blank))]
    branches += [
        (f"{x} = {row.number(code)}", row.number(places[code])) for code in criterion.codes
    ]
    branches.append((f"{x} <= {row.number(knots[0])}", row.number(heights[0])))
    for j, slope in enumerate(np.diff(heights) / np.diff(knots)):
        low, high, start = map(row.number, (knots[j], knots[j + 1], heights[j]))
        branches.append((f"{x} < {high}", f"{start} + {row.number(slope)} * ({x} - {low})"))
    return sql.case(branches, row.number(heights[-1]))
