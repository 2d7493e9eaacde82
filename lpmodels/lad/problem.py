"""What a master needs to know of the problem that it solves."""

from collections.abc import Mapping, Sequence
from typing import Protocol

import numpy as np
import pyomo.environ as pyo
from pyomo.core.expr import LinearExpression

from lpmodels.limits import MASTER_MODEL
from lpmodels.pricing.conjunction import NEVER, Conjunction
from lpmodels.pricing.pricer import Column, Prices
from lpmodels.pricing.table import BinaryTable
from solvers.native.cover_lp import Observations, Rows

Weights = dict[Conjunction, float]
"""A model: each conjunction's signed weight in the score. The empty one is the intercept."""


DUST = 1e-11  # what an LP solver leaves of a weight of 0


class RuleProblem(Protocol):
    """A master problem over all conjunctions. ``v`` is its vector of signed row duals."""

    table: BinaryTable
    maximize: bool
    start: Sequence[Column]  # columns that make the master feasible
    kind: str  # "linear", "quadratic" or "nonlinear"
    literal_cost: float
    free_intercept: bool
    large: bool  # whether Newton's method on the rounded LP gives a head start
    resolution: float  # differences in the objective below this are noise
    gap_share: float  # of the objective, the part that does not come from wild targets

    def baseline(self) -> Weights:
        """A feasible model that takes no solver."""

    def admits(self, weights: Weights) -> bool:
        """Whether a model is feasible."""

    def objective(self, weights: Weights, scores: np.ndarray) -> float:
        """The objective of a model, from the scores that it gives the rows."""

    def charged_sums(self, signs: np.ndarray, degrees: np.ndarray) -> np.ndarray:
        """Rows over these columns: all that the problem asks of a model besides its scores."""

    def margins(self, scores: np.ndarray) -> tuple[float, float]:
        """The best r and s for these scores; 0 for a problem without a margin."""

    def prices(self, v: np.ndarray, best: Mapping[int, float]) -> Prices:
        """The pricing problems for v, given the best value of a known column of each sign."""

    def feasible(self, v: np.ndarray) -> np.ndarray:
        """v moved, by no more than a solver's tolerance, onto the limits that the bound needs."""

    def bound(self, v: np.ndarray, bounds: Sequence[float]) -> float:
        """A bound on the optimum, from a feasible v and the bounds of its pricing problems."""

    def model(self, columns: Sequence[Column]) -> pyo.ConcreteModel:
        """The paper's model over these columns, for a solver."""

    def read(self, model: pyo.ConcreteModel) -> tuple[Weights, np.ndarray]:
        """The weights and v in that model, once solved."""

    def dual(
        self, covers: np.ndarray, signs: np.ndarray, degrees: np.ndarray
    ) -> tuple[Observations, Rows]:
        """The LP dual of that model. Its first rows are the problem's own; the columns follow."""

    def read_dual(self, own: np.ndarray, weights: Weights) -> Weights:
        """The model, from the multipliers of the dual's own rows and those of the columns."""


def net_weights(
    columns: Sequence[Column], values: Sequence[float] | np.ndarray, dust: float = DUST
) -> Weights:
    """The columns' values as a model, without solvers' dust."""
    weights: Weights = {}
    for (sign, conjunction), value in zip(columns, values, strict=True):
        if value > dust and conjunction != NEVER:
            weights[conjunction] = weights.get(conjunction, 0.0) + sign * float(value)
    return {conjunction: weight for conjunction, weight in weights.items() if weight}


def scores_of(table: BinaryTable, weights: Weights) -> np.ndarray:
    scores = np.zeros(table.rows)
    for conjunction, weight in weights.items():
        scores += weight * table.cover(conjunction)
    return scores


def check_model_size(table: BinaryTable, conjunctions: int) -> None:
    MASTER_MODEL.check(
        table.rows * conjunctions,
        "The Pyomo model would have",
        "Give fewer conjunctions, or let column generation find those that matter.",
    )


def covering_sums(
    table: BinaryTable, conjunctions: Sequence[Conjunction], variables: Sequence[pyo.Var]
) -> list[LinearExpression]:
    """For each row, the sum of the variables whose conjunctions cover it."""
    terms = np.fromiter(variables, object, len(variables))
    return [LinearExpression(terms[row].tolist()) for row in table.covers(conjunctions).T]


def pricing_weights(solved_master: pyo.ConcreteModel) -> np.ndarray:
    """The row weights of the pricing problem, from a solved margin or LAR master.

    A conjunction that raises the score should cover much of them, and one that lowers it much of
    their negative. They are u * y for the margin master, and lambda - mu for the LAR master.
    """
    m = solved_master
    try:
        if m.component("underfit") is not None:
            return np.array([m.dual[m.underfit[i]] - m.dual[m.overfit[i]] for i in m.Omega])
        if m.component("log_odds") is not None:
            return np.array([-m.dual[row] for row in m.log_odds.values()])
        rows = {**m.positive_margin, **m.negative_margin}
        return np.array([-m.dual[rows[w]] for w in m.Omega])
    except (AttributeError, KeyError):
        raise ValueError(
            "pricing_weights needs a master model with its duals. Solve it "
            "first, with a solver that gives them, such as 'highs'."
        ) from None
