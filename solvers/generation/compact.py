"""The compact model of a formulation whose blocks are linear: their variables in place of columns.

Identical blocks are summed. With n of them in use and X the sum of their points, each row
``low <= a @ x <= high`` of the block becomes ``low n <= a @ X <= high n``. That is exact for a
block that has no twin, and otherwise a relaxation.
"""

from dataclasses import replace

import numpy as np
from scipy import sparse

from lpmodels.solvers.backends.warm_highs import WarmHighs
from lpmodels.solvers.clock import Clock
from lpmodels.solvers.generation.blocks.linear import LinearBlock
from lpmodels.solvers.generation.columns import Mix, Prices
from lpmodels.solvers.generation.formulation import Formulation
from lpmodels.solvers.generation.tree.decisions import NodeLimits
from lpmodels.solvers.model import arrays
from lpmodels.solvers.model.problem import Problem
from lpmodels.solvers.result import Status


def compact_model(formulation: Formulation, limits: NodeLimits) -> Problem:
    """Its variables are those of the limits, and then each block's count."""
    master, blocks, own = formulation.master, formulation.linear_blocks, formulation.own
    least, most = (ends[formulation.owner[own:]] for ends in (limits.least, limits.most))
    lower, upper = limits.lower[own:], limits.upper[own:]
    with np.errstate(invalid="ignore"):  # no block at all, times no bound
        sums = np.array([lower * least, lower * most, upper * least, upper * most])
    sums[np.isnan(sums)] = 0.0
    bounds = np.r_[sums[:2].min(axis=0), limits.least], np.r_[sums[2:].max(axis=0), limits.most]
    costs = np.concatenate([*(b.problem.c for b in blocks), [b.problem.offset for b in blocks]])
    constants = sparse.csr_array(np.column_stack([block.constants for block in blocks]))
    links = sparse.hstack([*(block.link for block in blocks), constants], format="csr")
    integer = np.r_[formulation.integer[own:], np.ones(len(blocks), bool)]
    problem = replace(master, lower=limits.lower[:own], upper=limits.upper[:own])
    problem = arrays.with_variables(
        problem, arrays.named("sum", len(costs)), costs, bounds, integer, links
    )

    rows, ends = zip(*(_rows_times_count(block, limits) for block in blocks), strict=True)
    counts = sparse.block_diag([-end[:, None] for end in ends], format="csr")
    height = counts.shape[0]
    parts = [sparse.csr_array((height, own)), sparse.block_diag(rows, format="csr"), counts]
    entries = sparse.hstack(parts, format="csr")
    entries.eliminate_zeros()
    at_most_0 = np.full(height, -np.inf), np.zeros(height)
    return arrays.with_rows(problem, arrays.named("block row", height), at_most_0, entries)


def _rows_times_count(
    block: LinearBlock, limits: NodeLimits
) -> tuple[sparse.csr_array, np.ndarray]:
    """The block's rows, and its bounds other than 0, as ``rows @ x <= ends``."""
    problem, identity = block.problem, sparse.eye_array(len(block.integer), format="csr")
    bounds = np.r_[limits.upper[block.span], -limits.lower[block.span]]
    if limits.least[block.number] == limits.most[block.number]:
        bounds[:] = np.inf  # the count is known, so they are bounds still
    ends = np.r_[problem.row_upper, -problem.row_lower, np.where(bounds == 0, np.inf, bounds)]
    rows = sparse.vstack([problem.A, -problem.A, identity, -identity], format="csr")
    return sparse.csr_array(rows[np.isfinite(ends)]), ends[np.isfinite(ends)]


def dual_start(formulation: Formulation, limits: NodeLimits, clock: Clock) -> Prices | None:
    """The duals of the compact model's LP, which are near those of the master's optimum."""
    if not formulation.linear_blocks or any(b.problem.sos for b in formulation.linear_blocks):
        return None
    problem, highs = compact_model(formulation, limits), WarmHighs({"presolve": "on"})
    highs.add_columns(
        problem.c, (problem.lower, problem.upper), sparse.csc_array((0, len(problem.c)))
    )
    highs.add_rows((problem.row_lower, problem.row_upper), problem.A)
    if not highs.sound or highs.solve(clock) != Status.OPTIMAL:
        return None
    duals, master = highs.vertex().duals[: formulation.rows], formulation.master
    duals[np.isinf(np.where(duals > 0, master.row_lower, master.row_upper))] = 0.0
    return Prices(duals, np.zeros(0), 1.0)


def as_columns(formulation: Formulation, x: np.ndarray) -> Mix:
    """A whole point of the compact model of blocks with no twins, as the master's solution."""
    blocks = formulation.linear_blocks
    used = (block for block, count in zip(blocks, x[-len(blocks) :], strict=True) if count > 0.5)
    columns = {block.column(x[block.span].copy()): 1.0 for block in used}
    return Mix(own=x[: formulation.own], columns=columns)
