"""Whether a solution of the master is one in whole numbers, and which.

Whole columns are not needed for that. Columns of a block that agree on its integer variables may be
mixed, since their mean is a point of the block too. So may any columns of a block with no twin, if
their mean is whole.
"""

from dataclasses import replace

import numpy as np

from lpmodels.solvers.clock import Clock
from lpmodels.solvers.generation.blocks.base import Block
from lpmodels.solvers.generation.columns import Column, Mix, entries_of, fractionality
from lpmodels.solvers.generation.formulation import Formulation
from lpmodels.solvers.model.arrays import without_idle_rows
from lpmodels.solvers.solve import solve_problem

_TOLERANCE = 1e-6  # of a row's terms, by which rounding may leave it unmet
Values = dict[Column, float]


def by_block(mix: Mix) -> dict[int, Values]:
    blocks: dict[int, Values] = {}
    for column, value in mix.columns.items():
        blocks.setdefault(column.block, {})[column] = value
    return blocks


def whole_solution(formulation: Formulation, mix: Mix, fixed: Values) -> Mix | None:
    """The solution with a whole number of each column, joined with the ``fixed`` ones; or None."""
    master = formulation.master
    if fractionality(mix.own[master.integer]).any():
        return None
    columns = dict(fixed)
    for number, values in by_block(mix).items():
        if (whole := whole_columns(formulation.blocks[number], values)) is None:
            return None
        for column, count in whole.items():
            columns[column] = columns.get(column, 0.0) + count
    rounded = Mix(own=np.where(master.integer, mix.own.round(), mix.own) + 0.0, columns=columns)
    return rounded if meets_rows(formulation, rounded) else None


def whole_columns(block: Block, values: Values) -> Values | None:
    """One block's columns in whole numbers, mixed where they must be; None if they cannot be."""
    amounts, rays = np.array(list(values.values())), np.array([column.ray for column in values])
    if not rays.any() and not fractionality(amounts).any():
        return {column: float(round(x)) for column, x in values.items() if round(x)}
    count = amounts[~rays].sum()
    if not block.mixes or fractionality(count) or count < 0.5:
        return None
    if any(column.point is None for column in values):
        return None
    points = np.array([column.point for column in values])
    groups = np.zeros(len(points), int)  # of the columns that become one; rays join the first
    if count > 1.5:
        groups[~rays] = np.unique(points[~rays][:, block.integer], axis=0, return_inverse=True)[
            1
        ].ravel()
    counts = np.bincount(groups, amounts * ~rays)
    if fractionality(counts).any():
        return None
    groups[rays] = counts.argmax()
    whole = {}
    for group in np.flatnonzero(counts > 0.5).tolist():
        mean = (amounts * (groups == group)) @ points / counts[group]
        if fractionality(mean[block.integer]).any():
            return None
        whole[block.column(np.where(block.integer, mean.round(), mean))] = float(
            counts[group].round()
        )
    return whole


def meets_rows(formulation: Formulation, mix: Mix) -> bool:
    """Whether it meets the master's linear rows. Rounding moves no term of the others far."""
    master, amounts = formulation.master, np.array(list(mix.columns.values()))
    entries = entries_of(list(mix.columns), formulation.rows)
    activity = master.A @ mix.own + entries @ amounts
    size = 1 + abs(master.A) @ np.abs(mix.own) + abs(entries) @ amounts
    excess = np.maximum(master.row_lower - activity, activity - master.row_upper)
    excess[list(master.other_rows)] = 0.0
    return bool((excess <= np.minimum(_TOLERANCE * size, 1e-3 + 1e-12 * size)).all())


def completed(formulation: Formulation, counts: Values, own: dict[int, float], clock: Clock) -> Mix:
    """A user's columns and some own variables, with the best values for the other variables."""
    master, amounts = formulation.master, np.array(list(counts.values()))
    for number, values in by_block(Mix(own=master.c, columns=counts)).items():
        if (used := sum(values.values())) > (most := formulation.blocks[number].most):
            raise ValueError(
                f"The incumbent has {used:g} columns of a pricer whose most is {most:g}."
            )
    taken = entries_of(list(counts), formulation.rows) @ amounts
    lower, upper = master.lower.copy(), master.upper.copy()
    lower[list(own)] = upper[list(own)] = list(own.values())
    limits = {"row_lower": master.row_lower - taken, "row_upper": master.row_upper - taken}
    rest = without_idle_rows(replace(master, lower=lower, upper=upper, **limits))[0]
    answer = solve_problem(rest, formulation.milp_solver, clock, formulation.milp_options)[2]
    if answer.x is None:
        raise ValueError(
            f"The incumbent is no solution of the master: {answer.message or answer.status}."
        )
    return Mix(own=answer.x, columns=counts)
