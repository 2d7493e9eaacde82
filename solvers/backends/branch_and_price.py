"""Branch-and-price on the Dantzig-Wolfe decomposition of a compact problem."""

import math
from collections import Counter
from collections.abc import Mapping
from typing import Any

import numpy as np

from lpmodels import __version__
from lpmodels.solvers.backends.base import GAP, Answer, Route
from lpmodels.solvers.clock import Clock
from lpmodels.solvers.decomposition.progress_line import ProgressLine
from lpmodels.solvers.decomposition.splitting import Split, split
from lpmodels.solvers.decomposition.structure import Structure
from lpmodels.solvers.decomposition.summary import summary
from lpmodels.solvers.generation.blocks.linear import LinearBlock
from lpmodels.solvers.generation.columns import Column, Mix
from lpmodels.solvers.generation.formulation import Formulation
from lpmodels.solvers.generation.master_lp import Unbounded
from lpmodels.solvers.generation.rounds import Progress
from lpmodels.solvers.generation.tree.search import branch_and_price, checked_node_limit
from lpmodels.solvers.model.arrays import without_objective
from lpmodels.solvers.model.problem import Problem
from lpmodels.solvers.result import Status

_LEAST_GAP = 1e-7  # the tolerance of the master's duals, from which the bounds come


def locate() -> Route:
    return Route("lpmodels", __version__)


def node_limit_option(options: Mapping[str, Any]) -> int | None:
    """The solver's one option."""
    for name, value in options.items():
        if name != "node_limit":
            raise ValueError(
                f"branch-and-price does not accept the option {name}={value!r}. "
                "Its one option is node_limit."
            )
    return checked_node_limit(options.get("node_limit"))


class Search:
    """Solves a problem of this structure, as it is or as the checks have rescaled it."""

    def __init__(
        self,
        problem: Problem,
        structure: Structure,
        clock: Clock,
        node_limit: int | None,
        log: bool,
        gap: float | None,
        seed: int | None,
    ) -> None:
        self._structure, self._clock, self._node_limit = structure, clock, node_limit
        self._log, self._gap, self._seed = log, max(gap or 0.0, _LEAST_GAP), seed
        self._costs, self._interrupted = problem.c, False

    def answer(self, problem: Problem) -> Answer:
        if self._interrupted:
            return Answer(Status.INTERRUPTED)
        if self._clock.expired:
            return Answer(Status.TIME_LIMIT, message="no time was left for the solver")
        try:
            return self._searched(problem)
        except Unbounded:
            pass
        # With rational data, a problem whose relaxation is unbounded is so too, or has no point.
        found = self._searched(without_objective(problem))
        if found.x is not None:
            return Answer(Status.UNBOUNDED, message="it has a point, and its master is unbounded")
        return Answer(found.status, message="its master is unbounded, and no point was found")

    def _searched(self, problem: Problem) -> Answer:
        parts = split(problem, self._structure, self._seed)
        formulation = _formulation(parts)
        start = (
            None if problem.incumbent is None else _as_mix(parts, formulation, problem.incumbent)
        )
        run = Progress(False, self._gap, GAP)
        if self._log:
            print(summary(self._structure, parts))
            if not np.array_equal(problem.c, self._costs):
                print("The costs are scaled or left out for this search, and so in these lines.")
            line = ProgressLine(self._clock, problem.sign)
            run.callback = lambda _: line.update(run)
        with run.kept():
            branch_and_price(
                formulation, run, self._clock, node_limit=self._node_limit, incumbent=start
            )
        if self._log:
            line.show(run)
        assert run.status is not None
        self._interrupted = run.status == Status.INTERRUPTED
        return Answer(
            run.status,
            x=None if run.best is None else _as_point(parts, run.best.values),
            bound=run.bound if math.isfinite(run.bound) else None,
            iterations=len(run.history),
            message="the node limit was reached" if run.status == Status.ITERATION_LIMIT else "",
            nodes=run.nodes,
        )


def _formulation(parts: Split) -> Formulation:
    constants = np.zeros(len(parts.master.rows))
    blocks = [
        LinearBlock(sub.problem, sub.link, constants, least=len(sub.blocks), most=len(sub.blocks))
        for sub in parts.subproblems
    ]
    return Formulation(parts.master, blocks)


def _as_mix(parts: Split, formulation: Formulation, x: np.ndarray) -> Mix:
    columns: dict[Column, float] = {}
    for subproblem, block in zip(parts.subproblems, formulation.linear_blocks, strict=True):
        for point, count in Counter(map(tuple, x[subproblem.variables].tolist())).items():
            columns[block.column(np.array(point))] = float(count)
    return Mix(own=x[parts.own], columns=columns)


def _as_point(parts: Split, mix: Mix) -> np.ndarray:
    points: list[list[np.ndarray]] = [[] for _ in parts.subproblems]
    for column, count in mix.columns.items():
        assert column.point is not None
        points[column.block] += [column.point] * round(count)
    return parts.joined(mix.own, points)
