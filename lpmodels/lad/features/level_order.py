"""Which levels of a category belong together, judged by their effect on the target.

For one column and a squared loss, the best split of the levels into two sets is a cut in the order
of their means (Fisher 1958). A mean is confounded with the other columns, so the order here is
that of each level's effect in an additive model of them all.

That order has seen the target, so among hundreds of levels it is noise that fits. Each effect is
therefore shrunk by the variance between the levels (Efron and Morris 1975), and levels whose
effect is in doubt are pooled at 0.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from lpmodels.inputs.frames import level_text, named_column
from lpmodels.lad.features.attributes import Attribute, Levels, LevelSets
from lpmodels.pricing.table import BinaryTable
from lpmodels.tuning.observations import row_counts
from lpmodels.tuning.trends import mid_ranks

MOST_TESTS = 15  # of one column's sets, and of a number in the additive model
_RARE = 5  # rows; a level with fewer has no effect of its own
_SHRINKAGE = 10  # rows of no effect that are added to each bin, at least
_BY_CHANCE = 2.0  # standard deviations of the levels' chi-squared that are put down to chance
_PASSES = 5  # of backfitting
_DECIMALS = 9  # the rest of an effect depends on the order in which rows are summed


def given_sets(sets: Mapping[Any, Any], frame: pd.DataFrame) -> dict[str, LevelSets]:
    """From the parameter ``category_sets``: each column's levels, as a list of parts in order.

    None stands for every level that is not listed, which otherwise go with the first part.
    """
    found = {}
    for column, parts in sets.items():
        name = named_column(column, frame.columns, "category_sets")
        if not _is_list_of_lists(parts):
            raise ValueError(
                f"category_sets[{column!r}] must be a list of lists of levels, such as "
                f"[['a', 'b'], ['c', None]], not {parts!r}."
            )
        listed = [
            (x if x is None else level_text(x), at) for at, own in enumerate(parts) for x in own
        ]
        part_of = dict(listed)
        levels = Levels(name, tuple(sorted(x for x in part_of if x is not None)))
        if len(part_of) < len(listed) or not all(parts) or len(levels.levels) < 3:
            raise ValueError(
                f"category_sets[{column!r}] must list three levels or more, each once, in parts "
                "that are not empty."
            )
        numbers = (*(part_of[level] for level in levels.levels), part_of.get(None, 0))
        found[name] = LevelSets(levels, numbers, given=True)
    return found


def _is_list_of_lists(parts: Any) -> bool:
    return isinstance(parts, list | tuple) and all(isinstance(x, list | tuple) for x in parts)


def level_sets(
    attributes: Sequence[Attribute],
    bins: Sequence[np.ndarray],
    target: np.ndarray,
    weights: np.ndarray,
    counts: np.ndarray | None = None,
) -> dict[str, LevelSets]:
    """The sets of each column that has enough common levels.

    ``target`` holds floats for numbers, or whole numbers from 0 for classes. ``counts`` are each
    row's observations.
    """
    if counts is None:
        counts = row_counts(weights)
    found = {}
    of_columns = _effects(attributes, bins, target, weights, counts)
    for name, (levels, effects, rows) in of_columns.items():
        parts = _parts(effects, rows, MOST_TESTS)
        if max(parts):
            found[name] = LevelSets(levels, parts)
    return found


def regrouped(
    table: BinaryTable,
    attributes: Sequence[Attribute],
    target: np.ndarray,
    weights: np.ndarray,
    counts: np.ndarray | None = None,
) -> BinaryTable:
    """The table with its sets learned from the rows with weight alone, as an inner fold needs.

    Widths and names stay, so the names of those tests no longer say which levels they hold.
    """
    if not any(each.learned_from_target for each in attributes):
        return table
    own = [a for a, each in enumerate(attributes) if each.source is each or not each.source.width]
    kept = np.flatnonzero(weights)
    effects = _effects(
        [attributes[a] for a in own],
        [table.bins[a, kept] for a in own],
        target[kept],
        weights[kept],
        (row_counts(weights) if counts is None else counts)[kept],
    )
    bins = table.bins.copy()
    for a, each in enumerate(attributes):
        if each.learned_from_target:
            _, of_levels, rows = effects[each.name]
            parts = _parts(of_levels, rows, each.width)
            bins[a] = np.append(parts, each.width + 1)[bins[attributes.index(each.source)]]
    return replace(table, bins=bins)


def _effects(
    attributes: Sequence[Attribute],
    bins: Sequence[np.ndarray],
    target: np.ndarray,
    weights: np.ndarray,
    counts: np.ndarray,
) -> dict[str, tuple[Any, np.ndarray, np.ndarray]]:
    """Each level's effect and rows, by backfitting shrunk means. Categories come last in a pass."""
    weights = weights * (counts.sum() / weights.sum())
    residuals = _responses(target, weights)
    codes = [_coarse(each, own) for each, own in zip(attributes, bins, strict=True)]
    rows = [
        np.bincount(own, weights, each.width + 2)
        for each, own in zip(attributes, codes, strict=True)
    ]
    effects = [np.zeros((len(residuals), len(each))) for each in rows]
    order = sorted(range(len(codes)), key=lambda a: not attributes[a].ordered)
    for a in order * _PASSES:
        for residual, effect in zip(residuals, effects[a], strict=True):
            sums = np.bincount(codes[a], weights * residual, len(effect)) + rows[a] * effect
            step = sums / (rows[a] + _SHRINKAGE) - effect
            effect += step
            residual -= step[codes[a]]
    found = {}
    for each, own, effect, size in zip(attributes, codes, effects, rows, strict=True):
        if each.may_have_sets:
            direction = _leading(effect[:, :-2], size[:-2])
            left_to_it = direction @ residuals + (direction @ effect)[own]
            credible = _credible_effects(own, each.width + 2, left_to_it, weights, counts)
            observed = np.bincount(own, counts, each.width + 2)
            found[each.name] = each.source, credible[:-2].round(_DECIMALS), observed[:-2]
    return found


def _credible_effects(
    codes: np.ndarray, levels: int, response: np.ndarray, weights: np.ndarray, counts: np.ndarray
) -> np.ndarray:
    """Each level's posterior mean under random effects, or 0 within a standard deviation of 0."""
    totals = np.bincount(codes, weights, levels)
    seen = totals > 0
    means = np.bincount(codes, weights * response, levels) / np.where(seen, totals, 1)
    freedom = np.count_nonzero(seen) - 1
    within = weights @ (response - means[codes]) ** 2 / max(weights.sum() - freedom - 1, 1)
    sizes = totals[seen] ** 2 / np.bincount(codes, weights**2 / counts, levels)[seen]  # Kish's
    means = means[seen] - np.average(means[seen], weights=sizes)
    excess = sizes @ means**2 - within * (freedom + _BY_CHANCE * np.sqrt(2 * freedom))
    effects = np.zeros(levels)
    if freedom and excess > 0:
        between = excess / (sizes.sum() - sizes @ sizes / sizes.sum())
        trust = between / (between + within / sizes)
        doubt = np.sqrt(trust * within / sizes)
        effects[seen] = np.where(np.abs(trust * means) > doubt, trust * means, 0.0)
    return effects


def _responses(target: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """A centred row for each class, or one of ranks, which a wild target cannot sway."""
    if target.dtype.kind == "f":
        ranks = mid_ranks(target, counts)
        responses = (ranks / ranks.max())[None]
    else:
        classes = np.arange(target.max() + 1)
        if len(classes) == 2:  # the first class says nothing that the second does not
            classes = classes[1:]
        responses = (target == classes[:, None]).astype(float)
    return responses - np.average(responses, axis=1, weights=counts)[:, None]


def _coarse(attribute: Attribute, bins: np.ndarray) -> np.ndarray:
    """Neighbouring bins joined where there are many. Missing cells keep a bin of their own."""
    bins, width = bins.astype(np.intp), attribute.width
    if not attribute.ordered or width <= MOST_TESTS:
        return bins
    return bins * (MOST_TESTS + 1) // (width + 1)


def _leading(effects: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """The direction, among the classes, in which the levels' effects differ most."""
    direction = np.linalg.eigh((effects * rows) @ effects.T)[1][:, -1]
    return direction * np.sign(direction[np.abs(direction).round(_DECIMALS).argmax()])


def _parts(effects: np.ndarray, rows: np.ndarray, most: int) -> tuple[int, ...]:
    """The part of each level, and last of an unseen one, which goes with the rare at effect 0.

    Each step makes the cut that lowers the squared error most. None sets one level apart from all
    others, which ``=`` does already.
    """
    common = np.flatnonzero(rows >= _RARE - 1e-9)
    effects, sizes = np.append(effects[common], 0.0), np.append(rows[common], _RARE)
    order = np.argsort(effects, kind="stable")
    size, total = (np.append(0, x[order].cumsum()) for x in (sizes, sizes * effects))
    ends, free = np.array([0, len(order)]), np.arange(2, len(order) - 1)
    free = free[effects[order[free]] > effects[order[free - 1]]]  # equal effects stay together
    for _ in range(min(most, len(free))):
        after = np.searchsorted(ends, free)
        start, stop = ends[after - 1], ends[after]
        left, right = size[free] - size[start], size[stop] - size[free]
        step = (total[stop] - total[free]) / right - (total[free] - total[start]) / left
        best = np.argmax((np.abs(step) * np.sqrt(left * right / (left + right))).round(_DECIMALS))
        ends, free = np.insert(ends, after[best], free[best]), np.delete(free, best)
    found = np.searchsorted(ends, np.argsort(order), side="right") - 1
    parts = np.full(len(rows) + 1, found[-1])
    parts[common] = found[:-1]
    return tuple(parts.tolist())
