"""When the tree pauses for a dive or a MILP. Each gets less of the work while it finds nothing."""

import math
from collections.abc import Callable

from lpmodels.solvers.clock import Clock
from lpmodels.solvers.generation.tree import milps
from lpmodels.solvers.generation.tree.decisions import NodeLimits
from lpmodels.solvers.generation.tree.diving import dive
from lpmodels.solvers.generation.tree.nodes import Nodes, Solved, Start

_DIVE_SHARE, _MILP_SHARE = 0.3, 0.15  # of the rounds, and of the time
_LEAST_ROUNDS, _LEAST_SECONDS = 100, 0.2  # that are worth a dive, and a MILP
_DISCREPANCIES = 2
_FADING = 0.3  # each failure in a row adds this to what a share is divided by


class _Budget:
    """A heuristic's share of the work so far, and what it has spent."""

    def __init__(self, share: float) -> None:
        self._share, self.spent, self.calls, self._failures = share, 0.0, 0, 0

    def left(self, work: float) -> float:
        return self._share / (1 + _FADING * self._failures) * work - self.spent

    def note(self, spent: float, improved: bool) -> None:
        self.spent, self.calls = self.spent + spent, self.calls + 1
        self._failures = 0 if improved else self._failures + 1


class Heuristics:
    """Dives count their work in rounds, and MILPs in seconds."""

    def __init__(self, nodes: Nodes) -> None:
        self._nodes, self._clock = nodes, nodes.clock
        self._dives, self._milps = _Budget(_DIVE_SHARE), _Budget(_MILP_SHARE)
        self._twins = any(block.most > 1 for block in nodes.formulation.blocks)

    def at_root(self, root: Solved, start: Start) -> None:
        """Backtracking pays with twins. Without them, the tree's own plunges do better."""
        self._dive(root, start, self._twins * (self._nodes.relaxation.rounds + _LEAST_ROUNDS))

    def at_node(self, solved: Solved, start: Start, root_limits: Callable[[], NodeLimits]) -> None:
        """Under a target, a node has too much fixed for a dive. A MILP has the root's limits."""
        nodes, target = self._nodes, self._nodes.target
        nodes.target = math.inf
        if (
            rounds := self._dives.left(nodes.relaxation.rounds)
        ) >= _LEAST_ROUNDS and target == math.inf:
            self._dive(solved, start, rounds)
        seconds = self._milps.left(self._clock.elapsed)
        if seconds >= _LEAST_SECONDS * math.sqrt(1 + self._milps.calls):
            self._milp(solved, root_limits(), 2 * seconds)
        nodes.target = target

    def _dive(self, top: Solved, start: Start, rounds: float) -> None:
        """To its first end, and on from there for so many rounds."""
        nodes, relaxation = self._nodes, self._nodes.relaxation
        best, began, last = nodes.run.best, relaxation.rounds, math.inf
        for ended in dive(nodes, top, start, self._clock, _DISCREPANCIES):
            if ended:
                last = min(last, relaxation.rounds + rounds)
            if relaxation.rounds >= last:
                break
        self._dives.note(relaxation.rounds - began + 1, nodes.run.best is not best)

    def _milp(self, solved: Solved, limits: NodeLimits, seconds: float) -> None:
        nodes, formulation, left = self._nodes, self._nodes.formulation, self._clock.left
        if solved.mix is None or nodes.beaten(solved.bound):
            return
        best, clock = nodes.run.best, Clock(seconds if left is None else min(seconds, left))
        if formulation.linear_blocks and not self._twins:
            x = formulation.variables(solved.mix, solved.limits)
            milps.near(nodes, limits, x, clock, agreeing=self._milps.calls % 2 == 1)
        else:
            milps.over_columns(nodes, limits, list(nodes.relaxation.lp.columns), clock)
        self._milps.note(clock.elapsed, nodes.run.best is not best)
