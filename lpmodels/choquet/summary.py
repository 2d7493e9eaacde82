"""A fitted choquistic model as plain text."""

from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import Any

from lpmodels.choquet.capacity import Capacity
from lpmodels.choquet.criterion import Criterion
from lpmodels.choquet.fitting import Fit
from lpmodels.choquet.observed import ObservedCapacity

_MOST_PAIRS = 15
_LEAST_INTERACTION = 0.0005  # a smaller one would print as 0.000
_SAMPLED = "Shapley values and interactions are estimates from a sample of subsets."


def summarise(
    fit: Fit,
    capacity: Capacity,
    criteria: Sequence[Criterion],
    order: Sequence[Any],
    settings: Mapping[str, str],
) -> str:
    """Shapley values and directions, then interactions, then the objective and its proof."""
    subject = f"class {order[1]}" if len(order) == 2 else f"classes {' < '.join(map(str, order))}"
    title, gamma = f"Choquistic model for {subject}", fit.solution.gamma
    if gamma:
        betas = ", ".join(f"{beta:.4g}" for beta in fit.solution.beta)
        lines = [
            f"{title}: gamma {gamma:.4g}, beta {betas}",
            "",
            *_importances(capacity, criteria),
            "",
            *_interactions(capacity),
            *_groups(capacity),
            *(["", _SAMPLED] if sampled(capacity) else []),
        ]
    else:
        lines = [f"{title}: gamma is 0, so no criterion matters"]
    proof = [f"objective  {fit.objective:.6f}", f"bound      {fit.bound:.6f}"]
    used = [f"{name:<11}{value}" for name, value in settings.items()]
    return "\n".join([*lines, "", *used, *proof, f"status     {fit.status}"])


def _importances(capacity: Capacity, criteria: Sequence[Criterion]) -> list[str]:
    shapley = capacity.shapley().clip(lower=0)
    ranked = sorted(criteria, key=lambda criterion: -round(shapley[criterion.name], 6))
    rows = [(each.name, f"{shapley[each.name]:.3f}", _direction(each)) for each in ranked]
    return _aligned([("criterion", "Shapley value", "direction"), *rows])


def _direction(criterion: Criterion) -> str:
    if criterion.unused:
        return f"{criterion.unused}, not used"
    if criterion.levels:
        text = " < ".join(criterion.levels[:: criterion.direction])
    elif criterion.dates:
        text = "later is better" if criterion.direction > 0 else "earlier is better"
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


def sampled(capacity: Capacity) -> bool:
    return isinstance(capacity, ObservedCapacity) and capacity._sampled


def groups(capacity: Capacity) -> list[tuple[str, float, str]]:
    """The terms of more than two criteria, heaviest first: members, weight and meaning."""
    if isinstance(capacity, ObservedCapacity) or min(capacity._terms.values()) < 0:
        return []  # masses that cancel each other mean nothing alone
    rows = [
        (", ".join(T), weight, meaning)
        for terms, meaning in ((capacity.minima, "worst counts"), (capacity.maxima, "best counts"))
        for T, weight in terms.items()
        if len(T) > 2 and weight >= _LEAST_INTERACTION
    ]
    return sorted(rows, key=lambda row: -row[1])


def _groups(capacity: Capacity) -> list[str]:
    rows = [(names, f"{weight:.3f}", meaning) for names, weight, meaning in groups(capacity)]
    rest = [f"and {len(rows) - _MOST_PAIRS} lighter"] if len(rows) > _MOST_PAIRS else []
    return (
        ["", *_aligned([("group", "weight", "kind"), *rows[:_MOST_PAIRS]]), *rest] if rows else []
    )


def _aligned(rows: Sequence[tuple[str, str, str]]) -> list[str]:
    left, middle = (max(len(row[j]) for row in rows) for j in (0, 1))
    return [f"{name:<{left}}  {number:>{middle}}  {note}" for name, number, note in rows]
