"""A fitted choquistic model as plain text."""

from collections.abc import Sequence
from itertools import combinations
from typing import Any

from lpmodels.choquet.capacity import Capacity
from lpmodels.choquet.fitting import Fit
from lpmodels.choquet.scaler import Criterion

_MOST_PAIRS = 15
_LEAST_INTERACTION = 0.0005  # a smaller one would print as 0.000


def summarise(fit: Fit, capacity: Capacity, criteria: Sequence[Criterion], positive: Any) -> str:
    """Shapley values and directions, then interactions, then the objective and its proof."""
    gamma, beta = fit.solution.gamma, fit.solution.beta
    if gamma:
        lines = [
            f"Choquistic model for class {positive}: gamma {gamma:.4g}, beta {beta:.4g}",
            "",
            *_importances(capacity, criteria),
            "",
            *_interactions(capacity),
        ]
    else:
        lines = [f"Choquistic model for class {positive}: gamma is 0, so no criterion matters"]
    proof = [f"objective  {fit.objective:.6f}", f"bound      {fit.bound:.6f}"]
    return "\n".join([*lines, "", *proof, f"status     {fit.status}"])


def _importances(capacity: Capacity, criteria: Sequence[Criterion]) -> list[str]:
    shapley = capacity.shapley().clip(lower=0)
    ranked = sorted(criteria, key=lambda criterion: -round(shapley[criterion.name], 6))
    rows = [(each.name, f"{shapley[each.name]:.3f}", _direction(each)) for each in ranked]
    return _aligned([("criterion", "Shapley value", "direction"), *rows])


def _direction(criterion: Criterion) -> str:
    if criterion.constant:
        return "constant, not used"
    if criterion.levels:
        text = " < ".join(map(str, criterion.levels[:: criterion.direction]))
    else:
        text = "higher is better" if criterion.direction > 0 else "lower is better"
    return f"{text} (inferred)" if criterion.inferred else text


def _interactions(capacity: Capacity) -> list[str]:
    indices = capacity.interactions()
    pairs = [(indices.at[i, j], f"{i} & {j}") for i, j in combinations(capacity.criteria, 2)]
    pairs = [pair for pair in pairs if abs(pair[0]) >= _LEAST_INTERACTION]
    if not pairs:
        return ["No pair of criteria interacts."]
    rows = [
        (names, f"{index:+.3f}", "complements" if index > 0 else "substitutes")
        for index, names in sorted(pairs, key=lambda pair: -abs(pair[0]))[:_MOST_PAIRS]
    ]
    rest = [f"and {len(pairs) - len(rows)} weaker"] if len(pairs) > len(rows) else []
    return _aligned([("pair", "interaction", "kind"), *rows]) + rest


def _aligned(rows: Sequence[tuple[str, str, str]]) -> list[str]:
    left, middle = (max(len(row[j]) for row in rows) for j in (0, 1))
    return [f"{name:<{left}}  {number:>{middle}}  {note}" for name, number, note in rows]
