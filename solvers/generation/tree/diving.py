"""Solutions from fixing one column after another: greedily, or with the LP solved in between."""

import math
from collections.abc import Hashable, Iterator
from typing import NamedTuple

import numpy as np

from lpmodels.solvers.clock import Clock
from lpmodels.solvers.generation.columns import WHOLE, Column, Mix, Prices, fractionality
from lpmodels.solvers.generation.tree.decisions import Bounds, Decision, Fix, NodeLimits
from lpmodels.solvers.generation.tree.nodes import Nodes, Solved, Start

_PATIENCE = 15  # rounds of one step, after which any feasible point of its LP will do


class _Step(NamedTuple):
    """Round up the best choice at ``parent`` that is not ``tabu``."""

    parent: Solved
    start: Start
    tabu: frozenset[Hashable]
    depth: int


def dive(
    nodes: Nodes,
    top: Solved,
    start: Start,
    clock: Clock,
    discrepancies: int,
    max_iter: int | None = None,
) -> Iterator[bool]:
    """Limited discrepancy search (Sadykov et al. 2019), which says after each LP if it was an end.

    A step keeps the whole part of every column, and rounds up the one that is nearest to its next
    whole number. At a dead end, the deepest step takes its next choice, and those that it passed
    over are tabu below it. At most ``discrepancies`` choices are tabu at once.
    """
    steps = [_Step(top, start, frozenset(), 0)]
    while steps and not clock.expired:
        parent, start, tabu, depth = steps.pop()
        if depth > nodes.formulation.deepest:
            return
        if nodes.beaten(parent.bound) or (choice := _rounding(nodes, parent, tabu)) is None:
            continue
        key, decisions = choice
        if len(tabu) < discrepancies:
            steps.append(_Step(parent, start, tabu | {key}, depth))
        limits = parent.limits.copy()
        for decision in decisions:
            decision.apply(limits)
        progress = nodes.progress(limits, start.bound, _PATIENCE)
        child = nodes.solve(limits, start, clock, progress, max_iter)
        ended = child.mix is None or nodes.beaten(child.bound)
        if not ended:
            steps.append(_Step(child, nodes.start_of(child), tabu, depth + 1))
        yield ended


def _rounding(
    nodes: Nodes, parent: Solved, tabu: frozenset[Hashable]
) -> tuple[Hashable, list[Decision]] | None:
    if parent.mix is None:
        return None
    own, integer = parent.mix.own, nodes.formulation.master.integer
    points = {column: x for column, x in parent.mix.columns.items() if not column.ray}
    parts: dict[Hashable, float] = {
        (column.block, column.key): x % 1
        for column, x in points.items()
        if WHOLE < x % 1 < 1 - WHOLE
    }
    parts |= {j: own[j] % 1 for j in np.flatnonzero(fractionality(own) * integer).tolist()}
    chosen = max((key for key in parts if key not in tabu), key=parts.__getitem__, default=None)
    if chosen is None:
        return None
    decisions: list[Decision] = []
    for column, x in points.items():
        key = column.block, column.key
        if amount := math.floor(x + WHOLE) * (key not in tabu) + (key == chosen):
            decisions.append(Fix(column, float(amount)))
    if isinstance(chosen, int):
        decisions.append(Bounds(chosen, lower=math.ceil(own[chosen])))
    return chosen, decisions


def greedy(nodes: Nodes, limits: NodeLimits, prices: Prices, clock: Clock) -> list[Column]:
    """Fill the rows with the best columns at these prices, where the blocks are identical packings.

    Each column is taken as often as the rows want all of it. Gives the columns that were taken.
    """
    formulation, limits = nodes.formulation, limits.copy()
    master = formulation.master
    for block in formulation.linear_blocks:
        while block.search is not None and limits.most[block.number] >= 1 and not clock.expired:
            totals = nodes.propagation.totals(limits)[block.span]
            upper = np.minimum(limits.upper[block.span], totals)
            short = limits.taken < master.row_lower - WHOLE
            gains = block.gains(prices._replace(rows=prices.rows * short, cost_weight=0.0))[0]
            gains = np.where(gains > 0, gains, -block.problem.c)
            if not (points := block.search.quick(gains, limits.lower[block.span], upper).points):
                break
            column, most = block.column(points[0]), limits.most[block.number]
            if useful := short[column.rows].any():
                used = points[0] > 0
                amount = max(
                    min(most, np.floor(totals[used] / points[0][used]).min(initial=most)), 1
                )
            else:
                amount = limits.least[block.number]
            if 0 < amount < math.inf:
                Fix(column, float(amount)).apply(limits)
            if not useful or amount == math.inf:
                break
    if not limits.least.any():
        nodes.offer(Mix(own=np.clip(0.0, master.lower, master.upper)), limits.fixed)
    return list(limits.fixed)
