"""MILPs over the capacities that meet the pairs: a row's best or worst rank, and pairs to drop.

A row's rank is 1 plus the number of rows that score higher. With d_b = C(a) - C(b), row a's best is

    min  1 + (rivals that are always above) + sum_b z_b
    s.t. d_b / width_b >= LEAD - M_b z_b    for each rival b that can be on either side

over the capacities that meet the pairs and statements. Its worst rank has -d_b, and counts the
rivals with z_b = 0. A rival that is not given up must really be passed, so a capacity under which
two rows merely happen to tie gives neither of them a better rank. Such capacities have no volume.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pyomo.environ as pyo

from lpmodels.choquet.models.choquistic import add_normalisation, capacity_model
from lpmodels.choquet.models.compatible import ROUNDING
from lpmodels.choquet.models.pairs import PairProblem

LEAD = 1e-5  # the least that a MILP counts, since its solver's tolerance is about 1e-6
_DECIMALS = 12  # two values that differ only past these would leave a coefficient of next to 0


class Rivals(NamedTuple):
    """For one row a: bounds on C(a) - C(b) for each row b, and whether it is always 0."""

    least: np.ndarray
    most: np.ndarray
    tied: np.ndarray

    @property
    def above(self) -> np.ndarray:
        return ~self.tied & (self.most <= ROUNDING) & (self.least < -self.most)

    @property
    def undecided(self) -> np.ndarray:
        return ~self.tied & (self.most > ROUNDING) & (self.least < -ROUNDING)


def compatible_model(problem: PairProblem, X: np.ndarray) -> pyo.ConcreteModel:
    """The capacities that meet the pairs, with a ``score`` for each row of X. No objective."""
    rows = np.vstack([problem.X, X]).round(_DECIMALS)
    model = _capacities("choquet_rank", replace(problem, X=rows))
    margin, tied = problem.formulation.margin or 0.0, problem.pairs.tied
    model.met = pyo.Constraint(
        model.comparisons,
        rule=lambda m, p: m.difference[p] == 0 if tied[p] else m.difference[p] >= margin,
        doc="the better row wins by the margin, and tied rows are equal",
    )
    model.alternatives = pyo.RangeSet(0, len(X) - 1, doc="positions of the rows that are ranked")
    model.score = pyo.Expression(
        model.alternatives, rule=lambda m, a: m.utility[len(problem.X) + a], doc="C(x)"
    )
    return model


def add_rank(model: pyo.ConcreteModel, row: int, rivals: Rivals, end: str) -> None:
    """Make ``compatible_model`` the MILP of the row's "best" or "worst" rank, in ``model.rank``."""
    model.del_component("rank")
    block = model.rank = pyo.Block()
    block.rivals = pyo.Set(
        initialize=np.flatnonzero(rivals.undecided).tolist(), doc="b, which can be on either side"
    )
    block.given_up = pyo.Var(block.rivals, domain=pyo.Binary, doc="z: b may be on the other side")
    sign, shortfalls = (1, -rivals.least) if end == "best" else (-1, rivals.most)

    @block.Constraint(block.rivals, doc="the row is above b for its best rank, and else below")
    def leads(block: pyo.Block, b: int) -> object:
        width = float(rivals.most[b] - rivals.least[b])
        big_m = LEAD + float(shortfalls[b]) / width
        lead = sign * (model.score[row] - model.score[b])
        return lead / width >= LEAD - big_m * block.given_up[b]

    first, given_up = 1 + int(rivals.above.sum()), pyo.quicksum(block.given_up.values())
    if end == "best":
        block.objective = pyo.Objective(expr=first + given_up, doc="the row's rank")
    else:
        rank = first + len(block.rivals) - given_up
        block.objective = pyo.Objective(expr=rank, sense=pyo.maximize, doc="the row's rank")


def dropping_model(problem: PairProblem) -> pyo.ConcreteModel:
    """The least weight of pairs without which some capacity meets all the others.

    min  sum_p weight_p z_p    s.t.  C(better) - C(worse) >= margin - M_p z_p,  and so for a tie
    """
    problem = replace(problem, X=problem.X.round(_DECIMALS))
    model, pairs = _capacities("choquet_conflicts", problem), problem.pairs
    model.given_up = pyo.Var(model.comparisons, domain=pyo.Binary, doc="z: the pair is dropped")
    gaps = pairs.differences(problem.X)  # a difference of integrals lies among the criteria's
    least, most = gaps.min(axis=1).clip(max=0).tolist(), gaps.max(axis=1).clip(min=0).tolist()
    needed = np.where(pairs.tied, 0.0, problem.formulation.margin or LEAD).tolist()

    @model.Constraint(model.comparisons, doc="a pair that is kept is met")
    def met(m: pyo.ConcreteModel, p: int) -> object:
        if needed[p] == least[p]:
            return pyo.Constraint.Skip
        return m.difference[p] >= needed[p] - (needed[p] - least[p]) * m.given_up[p]

    @model.Constraint(model.comparisons, doc="a tie that is kept is met from the other side too")
    def level(m: pyo.ConcreteModel, p: int) -> object:
        if not (pairs.tied[p] and most[p]):
            return pyo.Constraint.Skip
        return m.difference[p] <= most[p] * m.given_up[p]

    weights = (pairs.weights / pairs.weights.min()).tolist()
    dropped = pyo.quicksum(weight * model.given_up[p] for p, weight in enumerate(weights))
    model.objective = pyo.Objective(expr=dropped, doc="the weight of the pairs that are dropped")
    return model


def _capacities(name: str, problem: PairProblem) -> pyo.ConcreteModel:
    """The constraint set and the statements at gamma = 1, with each pair's ``difference``."""
    problem = replace(problem, formulation=replace(problem.formulation, form="convex"))
    model = capacity_model(name, problem, problem.equal_weights())
    model.gamma.fix(1)
    add_normalisation(model, problem)
    model.difference = pyo.Expression(
        problem.score_index(model),
        rule=dict(enumerate(problem.score_expressions(model, []))),
        doc="C(better) - C(worse)",
    )
    return model
