"""A fitted choquistic model as a SQLite expression."""

from collections.abc import Sequence
from typing import Any

from lpmodels import sql
from lpmodels.choquet.capacity.observed import ObservedCapacity
from lpmodels.choquet.features.criterion import Criterion
from lpmodels.choquet.models.problem import Solution


def score_sql(solution: Solution, criteria: Sequence[Criterion], row: sql.Row) -> str:
    """(5) and (8), against the lowest threshold."""
    used = {each.name: each for each in criteria if not each.unused}
    terms = [sql.literal(-solution.b[0])]
    capacity, gamma = solution.capacity, solution.gamma
    if isinstance(capacity, ObservedCapacity):
        scaled = {name: _scaled(each, row) for name, each in used.items()}
        return sql.total([*terms, f"{sql.literal(gamma)} * {_sorted_integral(capacity, scaled)}"])
    for extreme, weights in (("min", capacity.minima), ("max", capacity.maxima)) if gamma else ():
        for T, weight in weights.items():
            cells = ", ".join(_scaled(used[name], row) for name in T)
            terms.append(f"{sql.literal(gamma * weight)} * {extreme * (len(T) > 1)}({cells})")
    return sql.total(terms)


def _sorted_integral(capacity: ObservedCapacity, scaled: dict[str, str]) -> str:
    """For each criterion, its rise over the next lower one times mu of its level set."""
    cells = {name: f"x{i}" for i, name in enumerate(scaled)}
    bits = {name: 1 << i for i, name in enumerate(scaled)}
    known = [f"({sum(map(bits.__getitem__, A))}, {mu!r})" for A, mu in capacity.known.items()]
    layers = []
    for x in cells.values():
        below = ", ".join(f"{other} * ({other} < {x})" for other in cells.values())
        ties = " + ".join(f"({other} = {x})" for other in cells.values())
        level = " + ".join(f"({cells[name]} >= {x}) * {bits[name]}" for name in cells)
        mu = (
            "SELECT (max(mu * (known & level = known)) + min(max(mu, known & level != level))) / 2"
            f" FROM (SELECT {level} AS level) CROSS JOIN capacity"
        )
        layers.append(f"({x} - max(0, {below})) / ({ties}) * ({mu})")
    columns = ", ".join(f"1.0 * {scaled[name]} AS {x}" for name, x in cells.items())
    return (
        f"(WITH capacity(known, mu) AS (VALUES {', '.join(known)})\n"
        f"SELECT {sql.total(layers)} FROM (SELECT {columns}))"
    )


def class_sql(score: str, labels: Sequence[Any], turns: Sequence[float]) -> str:
    """The class of a score, which passes to the next label beyond each turn."""
    above = " + ".join(f"(score > {sql.literal(turn)})" for turn in turns)
    cases = " ".join(f"WHEN {rank} THEN {sql.literal(label)}" for rank, label in enumerate(labels))
    if len(turns) == 1:
        return f"CASE {score} > {sql.literal(turns[0])} {cases} END"
    return f"(SELECT CASE {above} {cases} END FROM (SELECT {score} AS score))"


def _scaled(criterion: Criterion, row: sql.Row) -> str:
    """``Criterion.scaled``. Where that refuses a cell, this is NULL."""
    x, knots, heights = _number(criterion, row), criterion.knots, criterion.heights
    if criterion.fill is None:
        unit = f"CASE WHEN {x} BETWEEN -1e-9 AND 1 + 1e-9 THEN min(max({x}, 0), 1) END"
    else:
        x = f"coalesce({x}, {sql.literal(criterion.fill)})"
        ramps = []
        for j in range(len(knots) - 1):
            low, width = sql.literal(knots[j]), sql.literal(knots[j + 1] - knots[j])
            ramp, rise = f"min(max(({x} - {low}) / {width}, 0), 1)", heights[j + 1] - heights[j]
            ramps.append(ramp if rise == 1 else f"{sql.literal(rise)} * {ramp}")
        unit = " + ".join(ramps)
    return f"({unit})" if criterion.direction > 0 else f"(1 - ({unit}))"


def _number(criterion: Criterion, row: sql.Row) -> str:
    if criterion.levels is None:
        return row.quantity(criterion.name, criterion.kind)
    cases = [f"WHEN {sql.literal(level)} THEN {at}" for at, level in enumerate(criterion.levels)]
    return f"CASE {row.category(criterion.name, criterion.levels)} {' '.join(cases)} END"
