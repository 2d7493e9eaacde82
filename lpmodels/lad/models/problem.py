"""What every problem over weighted conjunctions provides, and the parts that their models share."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Self

import numpy as np
import pyomo.environ as pyo
from pyomo.core.expr import LinearExpression

from lpmodels.common.limits import MASTER_MODEL
from lpmodels.core.edits import link_prices
from lpmodels.losses.base import Units
from lpmodels.pricing.conjunction import Conjunction, is_never
from lpmodels.pricing.pricer import Column, Prices
from lpmodels.pricing.table import BinaryTable

RuleWeights = dict[Conjunction, float]
"""A model: each conjunction's signed weight in the score. The empty one is the intercept."""

ZERO_WEIGHT = 1e-11  # an LP solver's tolerance leaves up to this of a weight that is 0


class ConjunctionProblem(ABC):
    """A master problem over all conjunctions. ``v`` is its vector of signed row duals."""

    table: BinaryTable
    literal_cost: float
    kind: str  # "linear", "quadratic" or "nonlinear"
    model_name: str
    resolution: float  # differences in the objective below this are rounding error
    maximize: ClassVar[bool]
    discount = 0.0  # on the charge of a narrow rule: see pricing.coverage
    least = 0.0  # a bound on the objective of a problem that minimises, which takes no search
    has_intercept = True  # whether the empty conjunction may have weight
    start: ClassVar[Sequence[Column]] = ()  # columns that make the master feasible

    # The Pyomo model

    @abstractmethod
    def model(self, columns: Sequence[Column]) -> pyo.ConcreteModel:
        """The paper's model over these columns."""

    @abstractmethod
    def set_columns(self, m: pyo.ConcreteModel, columns: Sequence[Column]) -> None:
        """Put these columns in place of the model's. Nothing else in it changes."""

    @abstractmethod
    def columns_in(self, m: pyo.ConcreteModel) -> list[Column]: ...

    @abstractmethod
    def weights_in(self, m: pyo.ConcreteModel) -> RuleWeights: ...

    @abstractmethod
    def values_at(self, m: pyo.ConcreteModel, weights: RuleWeights) -> dict[str, dict[Any, float]]:
        """The best value of each of the paper's variables, by name and index, for these weights."""

    def holding(self, weights: RuleWeights, more: Sequence[Column] = ()) -> pyo.ConcreteModel:
        """The paper's model over these weights' conjunctions and ``more``, with values loaded."""
        m = self.model([*columns_of(weights), *more, *self.start])
        for name, values in self.values_at(m, weights).items():
            m.component(name).set_values(values)
        return m

    # The objective and the bound

    @abstractmethod
    def baseline(self) -> RuleWeights:
        """A feasible model that takes no solver."""

    @abstractmethod
    def admits(self, weights: RuleWeights) -> bool:
        """Whether a model is feasible."""

    @abstractmethod
    def objective(self, weights: RuleWeights, scores: np.ndarray) -> float:
        """The objective of a model, from the scores that it gives the rows."""

    @abstractmethod
    def feasible(self, v: np.ndarray) -> np.ndarray:
        """v moved onto the dual's own constraints, which the bound needs."""

    @abstractmethod
    def prices(self, v: np.ndarray, best: Mapping[int, float]) -> Prices:
        """The pricing problems for v, given the best value of a known column of each sign."""

    @abstractmethod
    def bound(self, v: np.ndarray, bounds: Sequence[float]) -> float:
        """A bound on the optimum, from a feasible v and the bounds of its pricing problems."""

    def margins(self, scores: np.ndarray) -> tuple[float, float]:
        """r and s: the classes should score at least r and at most -s. The cut lies between."""
        return 0.0, 0.0

    def free_values(self, scores: np.ndarray, m: pyo.ConcreteModel | None = None) -> np.ndarray:
        """Those of its loss, such as thresholds: the best for these scores, or those in ``m``."""
        return np.zeros(0)

    def allowed_gap(self, objective: float, gap: float) -> float:
        return max(gap * abs(objective), self.resolution)


class RuleProblem(ConjunctionProblem):
    """One whose weights are continuous, and so has duals that prove its optimum."""

    gap_share = 1.0  # of the objective, the part that a better model could change
    rule_parts: ClassVar[tuple[str, ...]]  # the model's components that pricing depends on

    @abstractmethod
    def links(self, m: pyo.ConcreteModel) -> list[Any]:
        """The expressions through which columns enter: each row's score, then sums of weights."""

    @abstractmethod
    def sums(self, signs: np.ndarray, degrees: np.ndarray) -> np.ndarray:
        """What a unit of each column adds to each of those sums. The last counts literals."""

    def factors(self, conjunctions: Sequence[Conjunction]) -> np.ndarray:
        """By which each one's part in those sums, and so its charge, is multiplied."""
        return np.ones(len(conjunctions))

    def standardised(self) -> tuple[Self, Units]:
        """The same problem with numbers of about 1, which is the one that solvers are given."""
        return self, Units()

    @abstractmethod
    def from_standard(self, weights: RuleWeights) -> RuleWeights:
        """A solver's weights for that problem as a model for this one, within its constraints."""


def columns_of(weights: RuleWeights) -> list[Column]:
    return [Column(1 if weight >= 0 else -1, c) for c, weight in weights.items()]


def net_weights(columns: Sequence[Column], values: Any, zero: float = ZERO_WEIGHT) -> RuleWeights:
    """The columns' values as a model. A value of at most ``zero`` counts as 0."""
    weights: RuleWeights = {}
    for (sign, conjunction), value in zip(columns, np.asarray(values).tolist(), strict=True):
        if value > zero and not is_never(conjunction):
            weights[conjunction] = weights.get(conjunction, 0.0) + sign * float(value)
    return {conjunction: weight for conjunction, weight in weights.items() if weight}


def scores_of(table: BinaryTable, weights: RuleWeights) -> np.ndarray:
    scores = np.zeros(table.rows)
    for conjunction, weight in weights.items():
        scores += weight * table.cover(conjunction)
    return scores


def relabel(labels: pyo.Set, table: BinaryTable, conjunctions: Sequence[Conjunction]) -> pyo.Param:
    """Fill a model's set with a label for each conjunction, in place of those that it held.

    Returns the parameter that gives each label's conjunction. The caller adds it to the model, and
    declares anew whatever else the set indexes.
    """
    MASTER_MODEL.check(
        table.rows * len(conjunctions),
        "The Pyomo model would have",
        "Give fewer conjunctions, or let column generation find those that matter.",
    )
    labelled = table.labelled(conjunctions)
    labels.clear()
    labels.update(labelled)
    return pyo.Param(labels, initialize=labelled, domain=pyo.Any, doc="the Conjunction of a label")


def covering_sums(
    table: BinaryTable, conjunction: pyo.Param, weight: pyo.Var
) -> list[LinearExpression]:
    """``sum_j weight_j C_j(omega)`` for each row omega, where C_j is ``conjunction[j]``."""
    variables = np.fromiter(weight.values(), object, len(weight))
    covers = table.covers([conjunction[j] for j in weight]).T
    if covers.dtype == bool:
        return [LinearExpression(variables[row].tolist()) for row in covers]
    # A linear term has values between 0 and 1.
    return [LinearExpression((row[row > 0] * variables[row > 0]).tolist()) for row in covers]


def pricing_weights(solved_master: pyo.ConcreteModel) -> np.ndarray:
    """The row weights of the pricing problem, from a solved master, edited or not.

    Each is what the objective would gain from a unit more of that row's score. So a conjunction
    that raises the score should cover much of them, and one that lowers it much of their negative.

    Parameters
    ----------
    solved_master : ConcreteModel
        A master over conjunctions, after a solve that gave duals.

    Returns
    -------
    ndarray
        A weight for each row. Without an edit they are the duals u, negated on the negative class,
        for ``margin_master``, and lambda - mu for ``lar_master``.

    Examples
    --------
    >>> import lpmodels as lp
    >>> model = lp.lar_master([[0], [0], [1]], [1, 2, 6], [])  # no rule, so the fit is the median
    >>> result = lp.solve(model, "highs")
    >>> lp.pricing_weights(model).round().astype(int).tolist()
    [-1, 0, 1]
    """
    m = solved_master
    try:
        scores = m.f if m.component("Delta") is None else m.Delta
        return link_prices(m, list(scores.values()))
    except (AttributeError, KeyError):
        raise ValueError(
            "pricing_weights needs a master model with its duals. Solve it "
            "first, with a solver that gives them, such as 'highs'."
        ) from None
