"""A fitted Choquet model as plain text."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lpmodels.choquet.capacity.capacity import Capacity
from lpmodels.choquet.capacity.observed import ObservedCapacity
from lpmodels.choquet.features.criterion import Criterion
from lpmodels.choquet.models.sets import SETS
from lpmodels.choquet.result.fitted import ChoquetModel
from lpmodels.choquet.result.utilities import claims

_MOST_PAIRS = 15
_LEAST_INTERACTION = 0.0005  # a smaller one would print as 0.000
_SAMPLED = "Shapley values and interactions are estimates from a sample of subsets."


class Importance(NamedTuple):
    """A criterion's line. A saved file may lack the importance ``on_data``."""

    name: str
    shapley: float
    on_data: float | None
    direction: str


def summarise(fitted: ChoquetModel, given: list[str], on_data: Sequence[float]) -> str:
    """Importances and directions, then interactions, then the objective and its proof."""
    fit, capacity = fitted.fit, fitted.solution.capacity
    title, gamma = _title(fitted), fit.solution.gamma
    if gamma:
        numbers = {
            "classes": f", beta {', '.join(f'{beta:.4g}' for beta in fit.solution.beta)}",
            "scores": f", intercept {fit.solution.intercept:.4g}",
        }
        lines = [
            f"{title}: gamma {gamma:.4g}{numbers.get(fitted.target, '')}",
            "",
            *_importances(fitted, on_data),
            "",
            *_interactions(capacity),
            *_groups(capacity),
            *(["", _SAMPLED] if sampled(capacity) else []),
        ]
    else:
        lines = [f"{title}: gamma is 0, so no criterion matters"]
    proof = [f"objective  {fit.objective:.6f}", f"bound      {fit.bound:.6f}"]
    used, edit = _settings(fitted), ["", *fit.edit.lines()] if fit.edit else []
    return "\n".join(
        [*lines, "", *given, *used, *proof, f"status     {fitted.status}", *claims(fitted), *edit]
    )


def _title(fitted: ChoquetModel) -> str:
    order = fitted.classes[fitted.order].tolist()
    if not order:
        method = {"logistic": "maximum likelihood", "variance": "least variance"}
        fitted_by = method.get(fitted.loss, f"least {fitted.loss} error")
        return f"Choquet model of {fitted.target}, by {fitted_by}"
    subject = f"class {order[1]}" if len(order) == 2 else f"classes {' < '.join(map(str, order))}"
    return f"Choquistic model for {subject}"


def _settings(fitted: ChoquetModel) -> list[str]:
    lines = [f"penalty    {fitted.penalty:.4g}{_if_tuned(fitted, 'penalty')}"]
    if fitted.min_importance:
        lines.append(f"shapley    at least {fitted.min_importance:.3g} each (min_importance)")
    if fitted.learned:
        lines.append(f"pull       {fitted.learned.pull:.4g}{_if_tuned(fitted, 'pull')}")
    tuned_k = any("k" in each.parameters for each in fitted.tuned.candidates)
    if tuned_k or not (fitted.constraints in SETS and SETS[fitted.constraints].in_paper):
        lines.append(f"k          {fitted.k}{' (tuned)' * tuned_k}, {fitted.constraints}")
    return lines


def _if_tuned(fitted: ChoquetModel, name: str) -> str:
    tried = {each.parameters.get(name) for each in fitted.tuned.candidates}
    return " (tuned)" if len(tried) > 1 else ""


def importances(fitted: ChoquetModel, on_data: Sequence[float]) -> list[Importance]:
    """The criteria, from the greatest Shapley value down."""
    shapley = fitted.solution.capacity.shapley().clip(lower=0)
    rows = [
        Importance(each.name, shapley[each.name], on_data[j] if on_data else None, _direction(each))
        for j, each in enumerate(fitted.criteria)
    ]
    return sorted(rows, key=lambda row: -round(row.shapley, 6))


def raised(fitted: ChoquetModel) -> str:
    """What rises with the criteria. It need not be a good thing: a default, say, or a death."""
    order = fitted.classes[fitted.order].tolist()
    return f"class {order[1]}" if len(order) == 2 else "the class" if order else "the score"


def _importances(fitted: ChoquetModel, on_data: Sequence[float]) -> list[str]:
    rows = [("criterion", "Shapley value", "on the data", f"what raises {raised(fitted)}")]
    for name, shapley, share, direction in importances(fitted, on_data):
        rows.append((name, f"{shapley:.3f}", f"{share or 0:.3f}", direction))
    return _aligned(rows if on_data else [(*row[:2], row[3]) for row in rows])


def _direction(criterion: Criterion) -> str:
    if criterion.unused:
        return f"{criterion.unused}, not used"
    if criterion.levels:
        text = " < ".join(criterion.levels[:: criterion.direction])
    elif criterion.kind == "duration":
        text = "longer times" if criterion.direction > 0 else "shorter times"
    elif criterion.kind != "number":
        text = "later times" if criterion.direction > 0 else "earlier times"
    else:
        text = "higher values" if criterion.direction > 0 else "lower values"
    if criterion.inferred:
        text += " (inferred)"
    return "; ".join([text, *(_place(criterion, *item) for item in criterion.places.items())])


def _place(criterion: Criterion, code: float | None, height: float) -> str:
    """Where a code or a blank lies, on the criterion's scale from 0 to 1."""
    cell = "a blank" if code is None else f"the code {code:.15g}"
    return f"{cell} counts {float(criterion.directed(height)):.2f} of 1"


def interacting_pairs(capacity: Capacity) -> list[tuple[str, str, float]]:
    """Each pair of criteria with its index, the strongest first."""
    names, indices = capacity.criteria, capacity.interactions().to_numpy()
    strong = np.argwhere(np.triu(np.abs(indices) >= _LEAST_INTERACTION))
    return sorted(
        ((names[i], names[j], indices[i, j]) for i, j in strong), key=lambda p: -abs(p[2])
    )


def _interactions(capacity: Capacity) -> list[str]:
    if not (pairs := interacting_pairs(capacity)):
        return ["No pair of criteria interacts."]
    rows = [
        (f"{i} & {j}", f"{index:+.3f}", "complements" if index > 0 else "substitutes")
        for i, j, index in pairs[:_MOST_PAIRS]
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
        for terms, meaning in (
            (capacity.minima, "lowest counts"),
            (capacity.maxima, "highest counts"),
        )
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


def _aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    """Each row is a name, some numbers and a note."""
    left, *widths, _ = (max(map(len, column)) for column in zip(*rows, strict=True))
    return [
        "  ".join([name.ljust(left), *map(str.rjust, numbers, widths), note])
        for name, *numbers, note in rows
    ]
