"""The root: prices and columns to start from, its LP, and a solution if the run must end there."""

import math
from collections.abc import Sequence

import numpy as np

from lpmodels.solvers.clock import Clock
from lpmodels.solvers.generation.columns import Column, Prices
from lpmodels.solvers.generation.compact import dual_start
from lpmodels.solvers.generation.formulation import Formulation
from lpmodels.solvers.generation.rounds import Progress, run_rounds
from lpmodels.solvers.generation.tree import milps
from lpmodels.solvers.generation.tree.decisions import NodeLimits
from lpmodels.solvers.generation.tree.diving import dive, greedy
from lpmodels.solvers.generation.tree.nodes import Nodes, Solved, Start
from lpmodels.solvers.generation.volume import Volume
from lpmodels.solvers.result import Status

# Shares of the time left
_START_SHARE = 0.1  # for the first prices, and again for the greedy solution
_LP_SHARE = 0.7  # for the LP, before a solution is sought
_STEP_SHARE = 0.5  # for a step that is not the last

_GREEDY_POWERS = 1.0, 1.05, 1.3  # of the prices. A greater one places the dear items sooner.


def solve_relaxation(
    formulation: Formulation,
    run: Progress,
    clock: Clock,
    max_iter: int | None,
    columns: Sequence[Column],
) -> None:
    """The master's LP alone."""
    nodes, limits = Nodes(formulation, run, clock), formulation.root_limits()
    relaxation, centre = nodes.relaxation, None
    if formulation.contradicts(limits):
        run.status, run.bound = Status.INFEASIBLE, math.inf
        return
    try:
        if not columns:
            centre, columns = _first_prices(nodes, limits)
        relaxation.move_to(limits, columns, centre)
        run_rounds(relaxation, relaxation.stages, run, clock, max_iter)
    finally:
        formulation.columns = relaxation.lp.columns


def solve_root(nodes: Nodes, columns: Sequence[Column], max_iter: int | None) -> Solved:
    """If its LP is not done in good time, a solution is sought before it goes on."""
    clock, limits, centre = nodes.clock, nodes.formulation.root_limits(), None
    limits.most = np.floor(limits.most + 1e-9)
    if not nodes.formulation.contradicts(limits):
        centre, more = _first_prices(nodes, limits)
        columns = [*columns, *more]
    if centre is not None and (limits.most > 1).any():
        columns = [*columns, *_greedy_columns(nodes, limits, centre)]
    nodes.run.nodes = 1
    start = Start(-math.inf, columns, centre)
    root = _rounds(nodes, limits, start, Clock(clock.share(_LP_SHARE)), max_iter)
    if root.status == Status.TIME_LIMIT and not clock.expired:
        start = nodes.start_of(root)
        _hurry(nodes, root, Clock(clock.share(_STEP_SHARE)))
        root = _rounds(nodes, limits, start, clock, max_iter)
    return root


def finish_early(nodes: Nodes, root: Solved) -> None:
    """A limit or the callback has stopped the LP. Make the most of the columns so far."""
    if root.status == Status.INTERRUPTED:
        nodes.run.callback = None
        if root.mix is not None:
            milps.over_columns(nodes, root.limits, nodes.relaxation.lp.columns, nodes.clock)
    elif not nodes.clock.expired:
        _hurry(nodes, root, nodes.clock)
    nodes.run.status = root.status


def finish_without_tree(nodes: Nodes, root: Solved, max_iter: int | None) -> None:
    """A dive, the MILP over the columns so far, and the MILP over those within the gap."""
    pool, clock = list(nodes.relaxation.lp.columns), Clock(nodes.clock.share(_STEP_SHARE))
    for _ in dive(nodes, root, Start(root.bound), clock, 0, max_iter):
        pass
    if not nodes.settles(root.bound):
        nodes.record()
        nodes.settles(milps.close(nodes, root, pool))


def _first_prices(nodes: Nodes, limits: NodeLimits) -> tuple[Prices | None, list[Column]]:
    """Prices near the root's, and perhaps columns."""
    formulation, clock = nodes.formulation, Clock(nodes.clock.share(_START_SHARE))
    if (volume := Volume(formulation, nodes.relaxation.batch)).applies:
        return volume.climb(limits, clock)
    return dual_start(formulation, limits, clock), []


def _greedy_columns(nodes: Nodes, limits: NodeLimits, centre: Prices) -> list[Column]:
    columns, clock = [], Clock(nodes.clock.share(_START_SHARE))
    for power in _GREEDY_POWERS:
        prices = centre._replace(rows=np.abs(centre.rows) ** power + 1e-9)
        columns += greedy(nodes, limits, prices, clock)
    return columns


def _rounds(
    nodes: Nodes, limits: NodeLimits, start: Start, clock: Clock, max_iter: int | None
) -> Solved:
    """These go to the run's history and its callback."""
    run, progress = nodes.run, nodes.progress(limits, start.bound)
    progress.history, progress.callback = run.history, run.callback
    try:
        root = nodes.solve(limits, start, clock, progress, max_iter)
    finally:
        run.prove(min(progress.whole_bound, run.objective), progress.duals)
        run.root_bound = run.bound
    run.root_bound = min(root.bound, run.objective)
    nodes.begin_round()
    return root


def _hurry(nodes: Nodes, root: Solved, clock: Clock) -> None:
    """A solution from the columns so far, with hardly any more pricing."""
    pool = list(nodes.relaxation.lp.columns)
    for _ in dive(nodes, root, Start(root.bound), Clock(clock.share(_STEP_SHARE)), 0, 1):
        pass
    if not nodes.settles(root.bound):
        milps.over_columns(nodes, root.limits, pool, clock)
