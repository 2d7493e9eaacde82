"""Solutions, and sometimes proofs, from a MILP: the master over some columns, or the compact model.

Let u be the cutoff. A column of a better solution has a reduced cost of at most u less the
Lagrangian bound. So the MILP over those columns has the optimum of the MILP over all.
"""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lpmodels.solvers.backends.base import Answer
from lpmodels.solvers.clock import Clock
from lpmodels.solvers.generation.columns import Column, Mix, fractionality
from lpmodels.solvers.generation.compact import as_columns, compact_model
from lpmodels.solvers.generation.tree.decisions import NodeLimits
from lpmodels.solvers.generation.tree.nodes import Nodes, Solved
from lpmodels.solvers.model.problem import Problem
from lpmodels.solvers.result import SolverError, Status
from lpmodels.solvers.solve import solve_problem

_STEP_SHARE = 0.5  # of the time left, for a step that is not the last


def close(nodes: Nodes, solved: Solved, pool: Sequence[Column] = ()) -> float:
    """The bound of a node that no rule can split, after MILPs over its columns and over all."""
    clock, pool = nodes.clock, [*pool, *nodes.relaxation.lp.columns]
    first = Clock(clock.share(_STEP_SHARE))
    over_columns(nodes, solved.limits, pool, first)
    if nodes.beaten(solved.bound) or nodes.run.stopped:
        return solved.bound
    cut_short = first.expired
    if (listed := _within_gap(nodes, solved, Clock(clock.share(_STEP_SHARE)))) is None:
        if cut_short:
            over_columns(nodes, solved.limits, pool, clock)
        return solved.bound
    nodes.relaxation.added += len(listed)
    bound = nodes.formulation.rounded(over_columns(nodes, solved.limits, listed, clock))
    return max(solved.bound, min(bound, nodes.run.objective))


def over_columns(
    nodes: Nodes, limits: NodeLimits, columns: Sequence[Column], clock: Clock
) -> float:
    """Solve the master in whole numbers over these and the best solution's. Gives its bound."""
    formulation, best, relaxation = nodes.formulation, nodes.run.best, nodes.relaxation
    used = {} if best is None else best.values.columns
    columns = list({(c.block, c.key): c for c in [*columns, *used]}.values())
    relaxation.move_to(limits)
    problem = relaxation.lp.in_whole_numbers(columns)
    if best is not None and not limits.fixed:
        start = np.r_[best.values.own, [used.get(column, 0.0) for column in columns]]
        problem = replace(problem, incumbent=start)
    answer = _solved(nodes, problem, clock)
    if answer.x is not None:
        values = zip(columns, answer.x[formulation.own :].tolist(), strict=True)
        mix = Mix(own=answer.x[: formulation.own], columns={c: x for c, x in values if x > 1e-9})
        nodes.offer(mix, limits.fixed)
    if answer.status.startswith(Status.INFEASIBLE):
        return math.inf
    if answer.bound is None and answer.status == Status.OPTIMAL and answer.x is not None:
        return formulation.objective(mix)
    return -math.inf if answer.bound is None else answer.bound


def _within_gap(nodes: Nodes, solved: Solved, clock: Clock) -> list[Column] | None:
    """Every column that a better solution at this node could use, if the blocks can list them."""
    formulation, proved, limits = nodes.formulation, solved.proved, solved.limits
    if proved is None or solved.limits.boxes:
        return None
    relaxation, cutoff, columns = nodes.relaxation, nodes.cutoff, []
    relaxation.move_to(limits)
    value, rate = relaxation.lagrangian(proved.value, proved.gains)
    gap = cutoff - value + (rate and rate * (cutoff - formulation.floor(limits)))
    for block in formulation.blocks:
        # The bound has the gain of a block's best column, of which another would take the place.
        best = proved.gains[block.number]
        in_bound = limits.most[block.number] < math.inf if best > 0 else limits.least[block.number]
        counted = best if in_bound else 0.0
        if math.isnan(gap - counted):
            return None
        if (listed := block.listed(proved.prices, gap - counted, clock)) is None:
            return None
        columns += listed
    return [c for c, allowed in zip(columns, relaxation.allows(columns), strict=True) if allowed]


def near(nodes: Nodes, limits: NodeLimits, x: np.ndarray, clock: Clock, agreeing: bool) -> None:
    """Solve the compact model of blocks with no twins, with what is whole in x kept as it is.

    That is RENS (Berthold 2014). If ``agreeing``, it is RINS (Danna, Rothberg and Le Pape 2005),
    which keeps only what x and the best solution agree on.
    """
    formulation, best, limits = nodes.formulation, nodes.run.best, limits.copy()
    kept = formulation.integer & (fractionality(x) == 0)
    if agreeing and best is not None:
        kept &= np.abs(formulation.variables(best.values, limits) - x) < 0.5
    kept &= (limits.lower <= x.round()) & (x.round() <= limits.upper)
    limits.lower[kept] = limits.upper[kept] = x[kept].round()
    answer = _solved(nodes, compact_model(formulation, limits), clock)
    if answer.x is not None:
        nodes.offer(as_columns(formulation, answer.x), {})


def _solved(nodes: Nodes, problem: Problem, clock: Clock) -> Answer:
    formulation = nodes.formulation
    name, _, answer = solve_problem(
        problem, formulation.milp_solver, clock, formulation.milp_options
    )
    if answer.status == Status.UNBOUNDED:
        raise SolverError(f"{name} calls a MILP unbounded whose LP has an optimum.")
    return answer
