"""Whole weights for a model's rules, chosen so that the bands of its card move least.

A band's points are a sum of weights, so rounding each weight would add up their errors. Instead
each column's weights w solve

    min  sum_b importance_b * (sum_{r holds on b} w_r - exact_b)^2

with each band kept between the whole numbers next to ``exact_b``. On a column with an order each
rule holds on a run of bands. The matrix is then totally unimodular, so such weights exist.
Elsewhere a band may go further, at a price above any gain. No weight changes its sign, and that
keeps ``directions``, which holds rule by rule.
"""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyomo.environ as pyo

from lpmodels.lad.result.rules import Rule, RuleModel
from lpmodels.solvers.result import SolverError, Status
from lpmodels.solvers.solve import solve

_FURTHER = 10.0  # the price of each further point. A column's importances sum to 2 at most.


def whole_rules(model: RuleModel, points_per_weight: float) -> tuple[Rule, ...]:
    """The rules of the model's one score, in whole points."""
    exact = [replace(x, weight=points_per_weight * x.weight) for x in model.sets[0].rules]
    whole = [replace(x, weight=float(round(x.weight))) for x in exact]  # as an interaction stays
    alone: dict[str, list[int]] = {}
    for at, rule in enumerate(exact):
        if len(tested := model.columns.tests(rule.conjunction)) == 1:
            alone.setdefault(next(iter(tested)), []).append(at)
    for name, own in alone.items():
        for at, rule in zip(own, _column(model, name, [exact[at] for at in own]), strict=True):
            whole[at] = rule
    return tuple(whole)


def _column(model: RuleModel, name: str, rules: Sequence[Rule]) -> list[Rule]:
    """The rules that test this column alone."""
    chances = np.column_stack([model.columns.chances(x.conjunction)[name] for x in rules])
    exact, unseen = np.array([x.weight for x in rules]), model.columns.unseen(name)
    shares = np.array(model.shares.get(name, np.zeros(len(chances))))
    seen = np.delete(np.arange(len(chances)), unseen)
    holds, band_of_bin = np.unique(chances[seen], axis=0, return_inverse=True)
    # A band counts by its training rows, and a little for being on the card at all.
    importances = np.bincount(band_of_bin.ravel(), shares[seen]) + 1 / len(holds)

    weights = _whole_weights(holds, exact, importances)
    whole = [replace(x, weight=w) for x, w in zip(rules, weights, strict=True)]
    return _with_unseen(whole, exact, chances[unseen[0]]) if unseen else whole


def _whole_weights(holds: np.ndarray, exact: np.ndarray, importances: np.ndarray) -> list[float]:
    """``holds`` has a row for each band and a column for each rule."""
    if holds.sum(axis=1).max() <= 1:  # no band is a sum
        return [float(round(x)) for x in exact.tolist()]
    wanted = holds @ exact
    below = np.floor(wanted)
    price_of_up = importances * (1 - 2 * (wanted - below))  # (1 - f)^2 - f^2, at a fraction f

    m = pyo.ConcreteModel("whole bands")
    m.R, m.B = pyo.RangeSet(0, len(exact) - 1), pyo.RangeSet(0, len(holds) - 1)
    m.w = pyo.Var(m.R, domain=pyo.Integers, bounds=lambda _, r: _allowed(exact[r]))
    m.up = pyo.Var(m.B, bounds=(0, 1))
    m.over = pyo.Var(m.B, domain=pyo.NonNegativeReals)
    m.under = pyo.Var(m.B, domain=pyo.NonNegativeReals)

    @m.Constraint(m.B)
    def band(m: pyo.ConcreteModel, b: int) -> object:
        points = sum(m.w[r] for r in np.flatnonzero(holds[b]).tolist())
        return points == below[b] + m.up[b] + m.over[b] - m.under[b]

    m.error = pyo.Objective(
        expr=sum(price_of_up[b] * m.up[b] + _FURTHER * (m.over[b] + m.under[b]) for b in m.B)
    )
    for r in m.R:  # a rule that holds on no band is in no row, and keeps this value
        m.w[r].value = round(exact[r])
    status = solve(m, "highs").status
    if status not in (Status.OPTIMAL, Status.FEASIBLE):
        raise SolverError(f"The search for whole points ended as {status}.")
    return [float(round(m.w[r].value)) for r in m.R]


def _allowed(exact: float) -> tuple[int, int]:
    """Whole numbers near a weight, on its side of 0."""
    low, high = math.floor(exact) - 1, math.ceil(exact) + 1
    return (max(low, 0), high) if exact > 0 else (low, min(high, 0))


def _with_unseen(rules: Sequence[Rule], exact: np.ndarray, chances: np.ndarray) -> list[Rule]:
    """The band that training never had is rounded once, and its points are dealt to the rules.

    Each gets the step that it adds to the rounded running sum.
    """
    shared = (chances > 0) & (chances < 1)
    weights = np.array([rule.weight for rule in rules])
    left_by_others = float(((exact - weights) * chances)[~shared].sum())
    running = np.round(left_by_others + np.cumsum((exact * chances)[shared]))
    dealt = list(rules)
    steps = np.diff(running, prepend=0.0)
    for at, step in zip(np.flatnonzero(shared).tolist(), steps, strict=True):
        dealt[at] = replace(rules[at], unseen=float(step) + 0.0)
    return dealt
