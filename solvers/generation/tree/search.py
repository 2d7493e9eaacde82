"""Branch-and-price: the root, and then the tree.

The tree takes the node of the least bound, and plunges from it while the bound stays near that.
"""

import heapq
import math
from collections.abc import Iterator, Sequence
from itertools import count
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np

from lpmodels.solvers.clock import Clock
from lpmodels.solvers.generation.columns import Column, Mix
from lpmodels.solvers.generation.formulation import Formulation
from lpmodels.solvers.generation.rounds import Progress
from lpmodels.solvers.generation.tree import milps
from lpmodels.solvers.generation.tree.branching import Branch, Branching
from lpmodels.solvers.generation.tree.decisions import Decision, NodeLimits
from lpmodels.solvers.generation.tree.fixing import Fixing
from lpmodels.solvers.generation.tree.heuristics import Heuristics
from lpmodels.solvers.generation.tree.nodes import Nodes, Solved, Start
from lpmodels.solvers.generation.tree.root import finish_early, finish_without_tree, solve_root
from lpmodels.solvers.result import Status

_PLUNGE = 0.3  # of the gap: how far above the least bound a plunge may go
_LEAST_FIXED = 0.5  # of the binaries: a target that fixes fewer is not worth a tree of its own
_ABOVE = 0.01  # by which a target passes a whole objective, for the rounding of bounds
_MOST_WITH_COLUMNS = 5000  # open nodes. Any more keep no columns, to save memory.


class Node(NamedTuple):
    """An open node. ``parent_objective`` is that of its parent's LP."""

    decisions: tuple[Decision, ...]
    start: Start
    parent_objective: float
    move: tuple[int, int, float] | None


def checked_node_limit(limit: Any) -> int | None:
    if limit is None:
        return None
    if isinstance(limit, bool) or not isinstance(limit, Integral) or int(limit) < 1:
        raise ValueError(f"node_limit must be None or a whole number from 1, not {limit!r}.")
    return int(limit)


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
    nodes = Nodes(formulation, run, clock)
    if incumbent is not None:
        nodes.offer(incumbent, {})
        columns = [*columns, *incumbent.columns]
    try:
        root = solve_root(nodes, columns, max_iter)
        if not nodes.settles(root.bound):
            _go_on(nodes, root, max_iter, node_limit)
    finally:
        formulation.columns = nodes.relaxation.lp.columns
    unproved = Status.STALLED if run.best is None else Status.FEASIBLE
    run.status = run.verdict() or run.status or (Status.TIME_LIMIT if clock.expired else unproved)
    last = [(each.objective, each.bound) for each in run.history[-1:]]
    if last != [(run.objective, run.bound)]:
        nodes.record()


def _go_on(nodes: Nodes, root: Solved, max_iter: int | None, node_limit: int | None) -> None:
    if root.status in (Status.INTERRUPTED, Status.ITERATION_LIMIT, Status.TIME_LIMIT):
        finish_early(nodes, root)
    elif all(block.branches for block in nodes.formulation.blocks):
        if nodes.formulation.drop_heuristics():
            root = nodes.solve(root.limits, Start(root.bound), nodes.clock)
        _Tree(nodes, root, max_iter, node_limit).search()
    else:
        finish_without_tree(nodes, root, max_iter)


class _Tree:
    """It begins right after its root has been solved."""

    def __init__(
        self, nodes: Nodes, root: Solved, max_iter: int | None, node_limit: int | None
    ) -> None:
        self._nodes, self._run, self._root = nodes, nodes.run, root
        self._max_iter, self._node_limit = max_iter, node_limit
        self._branching, self._heuristics = Branching(nodes.formulation), Heuristics(nodes)
        self._fixing = Fixing(nodes.formulation, nodes.propagation.exclusive)
        self._root_bounds = self._fixing.bounds(root.limits, root.proved)
        self._open: list[tuple[float, int, Node]] = []
        self._order = count(0, -1)  # among equal bounds, the newest node is first
        self._closed_bound = math.inf  # the least of the nodes that are done with

    def search(self) -> None:
        nodes, run, root = self._nodes, self._run, self._root
        start = nodes.start_of(root)
        self._heuristics.at_root(root, start)
        for target in self._targets():
            nodes.target, self._closed_bound, self._open = target, math.inf, []
            following = self._split((), root, start, self._root_bounds)
            while not nodes.settles(self._least_bound(following)) and (following or self._open):
                nodes.record()
                if limit := self._limit():
                    run.status = limit
                    return
                following = self._process(following or heapq.heappop(self._open)[-1])
            if run.verdict():
                return

    def _targets(self) -> Iterator[float]:
        """Objectives just above the bound, for each of which a tree is searched; and last none.

        A target fixes variables as a solution of that objective would. If its tree holds no
        solution, the bound has passed it (Posta, Ferland and Michelon 2012).
        """
        highest, step = self._root_bounds.max(axis=0), 0
        highest = highest[np.isfinite(highest)]  # the others cannot be fixed, or always are
        while self._nodes.formulation.whole:
            target = self._run.bound + step + _ABOVE
            fixes_few = (highest > target).sum() <= _LEAST_FIXED * len(highest)
            if fixes_few or target > self._run.objective - 1:
                break
            yield target
            step = max(1, 2 * step)
        yield math.inf

    def _least_bound(self, following: Node | None) -> float:
        bound = min(self._nodes.target - _ABOVE + 1, self._closed_bound)
        if self._open:
            bound = min(bound, self._open[0][0])
        return bound if following is None else min(bound, following.start.bound)

    def _limit(self) -> Status | None:
        run = self._run
        if run.stopped:
            return Status.INTERRUPTED
        if self._nodes.clock.expired:
            return Status.TIME_LIMIT
        limits = (run.nodes, self._node_limit), (len(run.history), self._max_iter)
        reached = any(most is not None and done >= most for done, most in limits)
        return Status.ITERATION_LIMIT if reached else None

    def _process(self, node: Node) -> Node | None:
        """Solve a node and split it. Gives the child to take next, if the plunge goes on."""
        nodes = self._nodes
        if nodes.beaten(node.start.bound):
            self._close(node.start.bound)
            return None
        solved = nodes.solve(self._limits(node.decisions), node.start, nodes.clock)
        self._run.nodes += 1
        self._learn(node, solved)
        if nodes.beaten(solved.bound) or nodes.clock.expired:
            self._close(solved.bound)
            return None
        start, bounds = nodes.start_of(solved), self._fixing.bounds(solved.limits, solved.proved)
        self._heuristics.at_node(solved, start, lambda: self._limits(()))
        return self._split(node.decisions, solved, start, bounds)

    def _close(self, bound: float) -> None:
        self._closed_bound = min(self._closed_bound, bound)

    def _learn(self, node: Node, solved: Solved) -> None:
        """The pseudocost of the move that made the node."""
        reached = solved.objective
        if solved.mix is None and solved.proved is not None:
            reached = solved.proved.bound
        rise = min(reached, self._nodes.cutoff) - node.parent_objective
        if node.move is not None and math.isfinite(rise):
            self._branching.learn(node.move, rise)

    def _limits(self, decisions: Sequence[Decision]) -> NodeLimits:
        """With what the root's prices fix at the present cutoff."""
        limits = self._root.limits.copy()
        fixed = self._fixing.decisions(self._root_bounds, self._nodes.cutoff)
        for decision in [*decisions, *fixed]:
            decision.apply(limits)
        return limits

    def _split(
        self, decisions: tuple[Decision, ...], solved: Solved, start: Start, bounds: np.ndarray
    ) -> Node | None:
        """``bounds`` are the node's with each binary at 0, and at 1."""
        nodes, branches = self._nodes, None
        if solved.mix is not None and not nodes.beaten(solved.bound):
            branches = self._branching.branches(solved.mix, solved.limits)
        if not branches:
            done = nodes.beaten(solved.bound) or nodes.clock.expired
            self._close(solved.bound if done else milps.close(nodes, solved))
            return None
        decisions += self._fixing.decisions(bounds, nodes.cutoff)
        parent = Node(decisions, start, solved.objective, None)
        first, *others = (self._child(parent, branch, bounds) for branch in branches)
        for child in reversed(others):
            self._push(child)
        least = min(self._open[0][0], solved.bound) if self._open else solved.bound
        room = _PLUNGE * (nodes.cutoff - least)
        near = room == math.inf or first.start.bound - least <= room
        if near and len(decisions) <= nodes.formulation.deepest:
            return first
        self._push(first)
        return None

    def _child(self, parent: Node, branch: Branch, bounds: np.ndarray) -> Node:
        start = parent.start
        if branch.move is not None:
            variable, direction, _ = branch.move
            forced = self._nodes.formulation.rounded(float(bounds[direction, variable]))
            start = start._replace(bound=max(start.bound, forced))
        decisions = parent.decisions + branch.decisions
        return Node(decisions, start, parent.parent_objective, branch.move)

    def _push(self, node: Node) -> None:
        if len(self._open) >= _MOST_WITH_COLUMNS:
            node = node._replace(start=node.start._replace(columns=()))
        heapq.heappush(self._open, (node.start.bound, next(self._order), node))
