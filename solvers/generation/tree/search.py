"""Branch-and-price: the root, the search for early solutions, and then the tree.

The tree takes the node of the least bound, and plunges from it while the bound stays near that.
"""

import heapq
import math
from collections.abc import Iterator, Sequence
from itertools import count
from typing import NamedTuple

import numpy as np

from lpmodels.solvers.clock import Clock
from lpmodels.solvers.generation.columns import Column, Mix, Prices
from lpmodels.solvers.generation.compact import dual_start
from lpmodels.solvers.generation.formulation import Formulation
from lpmodels.solvers.generation.rounds import Progress, run_rounds
from lpmodels.solvers.generation.tree import milps
from lpmodels.solvers.generation.tree.branching import Branch, Branching
from lpmodels.solvers.generation.tree.decisions import Decision, NodeLimits
from lpmodels.solvers.generation.tree.diving import dive, greedy
from lpmodels.solvers.generation.tree.fixing import Fixing
from lpmodels.solvers.generation.tree.heuristics import Heuristics
from lpmodels.solvers.generation.tree.nodes import Nodes, Solved, Start
from lpmodels.solvers.generation.volume import Volume
from lpmodels.solvers.result import Status

_ROOT_SHARE, _STEP_SHARE = (
    0.7,
    0.5,
)  # of the time left: for the root, and for a step before the last
_START_SHARE = 0.1  # of the same: for the compact model's LP, and for the greedy solution
_PLUNGE = 0.3  # of the gap: how far above the least bound a plunge may go
_LEAST_FIXED = 0.5  # of the binaries: an aim that fixes fewer is not worth a tree of its own
_ABOVE = 0.01  # by which an aim passes a whole objective, for the rounding of bounds
_GREEDY_POWERS = 1.0, 1.05, 1.3  # of the prices. A greater one places the dear items sooner.


class Node(NamedTuple):
    """An open node. ``value`` is its parent's bound before rounding."""

    decisions: tuple[Decision, ...]
    start: Start
    value: float
    move: tuple[int, int, float] | None


def branch_and_price(
    formulation: Formulation,
    run: Progress,
    clock: Clock,
    *,
    max_iter: int | None = None,
    node_limit: int | None = None,
    incumbent: Mix | None = None,
    columns: Sequence[Column] = (),
) -> None:
    """``run`` gets only solutions in whole numbers, each as a ``Mix``.

    Its history has the rounds of the root's LP, and then one for each later node or step.
    """
    search = _Search(formulation, run, clock, max_iter, node_limit)
    if incumbent is not None:
        search.nodes.offer(incumbent, {})
    try:
        search.solve([*columns, *(incumbent.columns if incumbent else ())])
    finally:
        formulation.columns = search.nodes.relaxation.lp.columns


def solve_relaxation(
    formulation: Formulation,
    run: Progress,
    clock: Clock,
    max_iter: int | None,
    columns: Sequence[Column],
) -> None:
    """The master's LP alone."""
    nodes, limits = Nodes(formulation, run), formulation.root_limits()
    relaxation, centre = nodes.relaxation, None
    if formulation.contradicts(limits):
        run.status, run.bound = Status.INFEASIBLE, math.inf
        return
    try:
        if not columns:
            centre, columns = _root_start(nodes, limits, clock)
        relaxation.move_to(limits, columns, centre)
        run_rounds(relaxation, relaxation.stages, run, clock, max_iter)
    finally:
        formulation.columns = relaxation.lp.columns


def _root_start(
    nodes: Nodes, limits: NodeLimits, clock: Clock
) -> tuple[Prices | None, list[Column]]:
    """Prices near the root's, and perhaps columns."""
    formulation, clock = nodes.formulation, Clock(clock.share(_START_SHARE))
    if (volume := Volume(formulation, nodes.relaxation.batch)).applies:
        return volume.climb(limits, clock)
    return dual_start(formulation, limits, clock), []


class _Search:
    def __init__(
        self,
        formulation: Formulation,
        run: Progress,
        clock: Clock,
        max_iter: int | None,
        node_limit: int | None,
    ) -> None:
        self._formulation, self._run, self._clock = formulation, run, clock
        self._max_iter, self._node_limit = max_iter, node_limit
        self.nodes = Nodes(formulation, run)
        self._limits = formulation.root_limits()
        self._limits.most = np.floor(self._limits.most + 1e-9)
        self._branching = Branching(formulation)
        self._fixing = Fixing(formulation, self.nodes.propagation.exclusive)
        self._open: list[tuple[float, int, Node]] = []
        self._order = count(0, -1)  # among equal bounds, the newest node is first
        self._left = math.inf  # the least bound of the nodes that were left with a gap
        self._recorded = 0.0, 0, 0.0
        self._heuristics = Heuristics(self.nodes, clock)

    def solve(self, columns: Sequence[Column]) -> None:
        run = self._run
        root = self._root(columns)
        if self._over(root.bound):
            pass
        elif root.status in (Status.INTERRUPTED, Status.ITERATION_LIMIT, Status.TIME_LIMIT):
            self._finish_early(root)
        elif all(block.branches for block in self._formulation.blocks):
            self._tree(root)
        else:
            self._without_tree(root)
        run.status = run.verdict() or run.status or self._unproved()
        if not run.history or (run.history[-1].objective, run.history[-1].bound) != (
            run.objective,
            run.bound,
        ):
            self._record()

    def _unproved(self) -> Status:
        if self._clock.expired:
            return Status.TIME_LIMIT
        return Status.STALLED if self._run.best is None else Status.FEASIBLE

    def _over(self, bound: float) -> bool:
        """Take a bound on all solutions better than the best. Whether that settles the run."""
        run = self._run
        run.prove(min(bound, run.objective), run.duals)
        return run.verdict() is not None

    def _record(self) -> None:
        """A round, with the columns and the time since the last."""
        relaxation, (elapsed, added, pricing) = self.nodes.relaxation, self._recorded
        self._recorded = self._clock.elapsed, relaxation.added, relaxation.pricing_seconds
        pricing = relaxation.pricing_seconds - pricing
        self._run.record(relaxation.added - added, self._recorded[0] - elapsed - pricing, pricing)

    # The root

    def _root(self, columns: Sequence[Column]) -> Solved:
        """If its LP is not done in good time, a solution is sought before it goes on."""
        clock, centre = self._clock, None
        if not self._formulation.contradicts(self._limits):
            centre, more = _root_start(self.nodes, self._limits, clock)
            columns = [*columns, *more]
        if centre is not None and (self._limits.most > 1).any():
            columns = [*columns, *self._greedy(centre)]
        self._run.nodes = 1
        root = self._root_rounds(Start(-math.inf, columns, centre), Clock(clock.share(_ROOT_SHARE)))
        if root.status == Status.TIME_LIMIT and not clock.expired:
            start = self.nodes.start_of(root)
            self._hurry(root, Clock(clock.share(_STEP_SHARE)))
            root = self._root_rounds(start, clock)
        return root

    def _greedy(self, centre: Prices) -> list[Column]:
        columns, clock = [], Clock(self._clock.share(_START_SHARE))
        for power in _GREEDY_POWERS:
            prices = centre._replace(rows=np.abs(centre.rows) ** power + 1e-9)
            columns += greedy(self.nodes, self._limits, prices, clock)
        return columns

    def _root_rounds(self, start: Start, clock: Clock) -> Solved:
        run, progress = self._run, self.nodes.progress(self._limits, start.bound)
        progress.history, progress.callback = run.history, run.callback
        try:
            root = self.nodes.solve(self._limits, start, clock, progress, self._max_iter)
        finally:
            run.prove(min(progress.whole_bound, run.objective), progress.duals)
            run.root_bound = run.bound
        if root.status == Status.INFEASIBLE:
            run.root_bound = run.objective
        relaxation = self.nodes.relaxation
        self._recorded = self._clock.elapsed, relaxation.added, relaxation.pricing_seconds
        return root

    def _hurry(self, root: Solved, clock: Clock) -> None:
        """A solution from the columns so far, with hardly any more pricing."""
        pool = list(self.nodes.relaxation.lp.columns)
        for _ in dive(self.nodes, root, Start(root.bound), Clock(clock.share(_STEP_SHARE)), 0, 1):
            pass
        if not self._over(root.bound):
            milps.over_columns(self.nodes, self._limits, pool, clock)

    def _finish_early(self, root: Solved) -> None:
        if root.status == Status.INTERRUPTED:
            self._run.callback = None
            pool = self.nodes.relaxation.lp.columns
            if root.mix is not None:
                milps.over_columns(self.nodes, self._limits, pool, self._clock)
        elif not self._clock.expired:
            self._hurry(root, self._clock)
        self._run.status = root.status

    def _without_tree(self, root: Solved) -> None:
        """A dive, the MILP over the columns so far, and the MILP over those within the gap."""
        nodes, clock = self.nodes, self._clock
        pool = list(nodes.relaxation.lp.columns)
        for _ in dive(
            nodes, root, Start(root.bound), Clock(clock.share(_STEP_SHARE)), 0, self._max_iter
        ):
            pass
        if self._over(root.bound):
            return
        self._record()
        self._over(self._close(root, pool))

    def _close(self, solved: Solved, pool: Sequence[Column] = ()) -> float:
        """The bound of a node that no rule can split, after the two MILPs."""
        nodes, clock = self.nodes, self._clock
        pool, share = [*pool, *nodes.relaxation.lp.columns], Clock(clock.share(_STEP_SHARE))
        milps.over_columns(nodes, solved.limits, pool, share)
        if nodes.beaten(solved.bound) or self._run.stopped:
            return solved.bound
        late = share.expired
        if (listed := milps.within_gap(nodes, solved, Clock(clock.share(_STEP_SHARE)))) is None:
            if late:
                milps.over_columns(nodes, solved.limits, pool, clock)
            return solved.bound
        nodes.relaxation.added += len(listed)
        bound = milps.over_columns(nodes, solved.limits, listed, clock)
        return max(solved.bound, min(self._formulation.rounded(bound), self._run.objective))

    # The tree

    def _tree(self, root: Solved) -> None:
        nodes, run = self.nodes, self._run
        if self._formulation.drop_heuristics():
            root = nodes.solve(self._limits, Start(root.bound), self._clock)
        self._root_bounds = self._fixing.bounds(root.limits, root.proved)
        start = nodes.start_of(root)
        self._heuristics.at_root(root, start)
        for aim in self._aims():
            nodes.aim, self._left, self._open = aim, math.inf, []
            following = self._split(
                Node((), start, -math.inf, None), root, start, self._root_bounds
            )
            while not self._over(self._least_bound(following)) and (following or self._open):
                self._record()
                if limit := self._limit():
                    run.status = limit
                    return
                following = self._process(following or heapq.heappop(self._open)[-1])
            if run.verdict():
                return

    def _aims(self) -> Iterator[float]:
        """Objectives just above the bound, for each of which a tree is searched; and last none.

        An aim fixes variables as a solution of that objective would. If its tree holds no solution,
        the bound has passed it.
        """
        highest, step = self._root_bounds.max(axis=0), 0
        highest = highest[np.isfinite(highest)]  # the others cannot be fixed, or always are
        while self._formulation.whole:
            aim = self._run.bound + step + _ABOVE
            if (highest > aim).sum() <= _LEAST_FIXED * len(
                highest
            ) or aim > self._run.objective - 1:
                break
            yield aim
            step = max(1, 2 * step)
        yield math.inf

    def _least_bound(self, following: Node | None) -> float:
        bounds = [
            self.nodes.aim - _ABOVE + 1,
            self._left,
            self._open[0][0] if self._open else math.inf,
        ]
        return min(*bounds, math.inf if following is None else following.start.bound)

    def _limit(self) -> Status | None:
        run = self._run
        if run.stopped:
            return Status.INTERRUPTED
        if self._clock.expired:
            return Status.TIME_LIMIT
        limits = (run.nodes, self._node_limit), (len(run.history), self._max_iter)
        reached = any(most is not None and done >= most for done, most in limits)
        return Status.ITERATION_LIMIT if reached else None

    def _process(self, node: Node) -> Node | None:
        """Solve a node and split it. Gives the child to take next, if the plunge goes on."""
        nodes = self.nodes
        if nodes.beaten(node.start.bound):
            self._left = min(self._left, node.start.bound)
            return None
        limits = self._node_limits(node.decisions)
        solved = nodes.solve(limits, node.start, self._clock)
        self._run.nodes += 1
        if node.move is not None and math.isfinite(node.value):
            reached = solved.proved.bound if solved.proved else math.inf
            reached = min(solved.objective if solved.mix else reached, nodes.cutoff)
            if math.isfinite(reached):
                self._branching.learn(node.move, reached - node.value)
        if nodes.beaten(solved.bound) or self._clock.expired:
            self._left = min(self._left, solved.bound)
            return None
        start = nodes.start_of(solved)
        bounds = self._fixing.bounds(solved.limits, solved.proved)
        self._heuristics.at_node(solved, start, lambda: self._node_limits(()))
        return self._split(node, solved, start, bounds)

    def _node_limits(self, decisions: Sequence[Decision]) -> NodeLimits:
        limits = self._limits.copy()
        for decision in [*decisions, *self._fixing.decisions(self._root_bounds, self.nodes.cutoff)]:
            decision.apply(limits)
        return limits

    def _split(self, node: Node, solved: Solved, start: Start, bounds: np.ndarray) -> Node | None:
        nodes, branches = self.nodes, None
        if solved.mix is not None and not nodes.beaten(solved.bound):
            branches = self._branching.branches(solved.mix, solved.limits)
        if not branches:
            settled = nodes.beaten(solved.bound) or self._clock.expired
            self._left = min(self._left, solved.bound if settled else self._close(solved))
            return None
        decisions = node.decisions + self._fixing.decisions(bounds, nodes.cutoff)
        first, *others = (
            self._child(decisions, branch, solved, start, bounds) for branch in branches
        )
        for child in reversed(others):
            self._push(child)
        least = min(self._open[0][0], solved.bound) if self._open else solved.bound
        if nodes.cutoff == math.inf or first.start.bound - least <= _PLUNGE * (
            nodes.cutoff - least
        ):
            return first
        self._push(first)
        return None

    def _child(
        self,
        decisions: tuple[Decision, ...],
        branch: Branch,
        solved: Solved,
        start: Start,
        bounds: np.ndarray,
    ) -> Node:
        if branch.move is not None:
            variable, direction, _ = branch.move
            forced = self._formulation.rounded(float(bounds[direction, variable]))
            start = start._replace(bound=max(start.bound, forced))
        return Node(decisions + branch.decisions, start, solved.objective, branch.move)

    def _push(self, node: Node) -> None:
        heapq.heappush(self._open, (node.start.bound, next(self._order), node))
