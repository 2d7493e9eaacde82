"""The least-absolute-residual (LAR) master, under any loss: its Pyomo model, dual and bound.

The source is Bonates 2009, whose constraints (4) and (5) belong here to the losses of the residual,
in ``lpmodels.losses.residual``.
"""

import copy
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pyomo.environ as pyo

from lpmodels.core.proof import balanced
from lpmodels.inputs.arrays import binary_labels, finite_vector, row_weights
from lpmodels.inputs.parameters import check_choice, check_number
from lpmodels.kernels.bits import gather
from lpmodels.lad.models.problem import (
    ZERO_WEIGHT,
    RuleProblem,
    RuleWeights,
    covering_sums,
    relabel,
    scores_of,
)
from lpmodels.losses import REGRESSION_LOSSES, regression_loss_name
from lpmodels.losses.base import Loss, Units
from lpmodels.losses.logistic import Logistic
from lpmodels.pricing.conjunction import ALWAYS, NEVER, Conjunction
from lpmodels.pricing.coverage import charge_factors, check_discount
from lpmodels.pricing.linear import LinearTerm, term_factor
from lpmodels.pricing.pricer import Column, Prices
from lpmodels.pricing.table import BinaryTable
from lpmodels.solvers.model.building import building

_DUAL_TOLERANCE = 2e-8  # of a typical v; a column that gains less gains only by rounding


def lar_master(
    B: Any,
    y: Any,
    conjunctions: Sequence[Conjunction],
    *,
    penalty: float = 0.0,
    signed: bool = False,
    loss: str = "auto",
    quantile: float | None = None,
    delta: float | str = "auto",
    literal_cost: float = 0.0,
    coverage_discount: float = 0.0,
    sample_weight: Any = None,
) -> pyo.ConcreteModel:
    """The least absolute residual that an intercept and these conjunctions give.

    This is Bonates 2009, (4) and (5), with a penalty:

        min  sum_i e_i + sum_j (penalty + literal_cost * degree_j) |beta_j|
        s.t. e_i + f_i >=  y_i    (4) underfit, dual lambda_i >= 0
             e_i - f_i >= -y_i    (5) overfit,  dual mu_i >= 0

    with f_i = beta0 + sum_j beta_j C_j(omega_i).

    Parameters
    ----------
    B : matrix or DataFrame
        A row for each observation and a column for each test: 0, 1, or NaN where it is unknown.
    y : array
        Each row's target.
    conjunctions : list of Conjunction
        The columns of the model.
    penalty : float
        The charge for a unit of weight on any conjunction.
    signed : bool
        Whether beta0 and the beta_j may be negative. The source keeps them all non-negative.
    loss : "auto", "absolute", "quantile", "squared", "huber" or "poisson"
        "auto" is "absolute", the LP above, unless ``quantile`` or ``delta`` is given. "squared"
        charges e_i^2 / 2. Under "poisson", f_i is the logarithm of a count's mean.
    quantile : float or None
        For the quantile loss, which divides e_i by this in (4) and by its complement in (5).
    delta : float or "auto"
        For the Huber loss, which adds a free z_i to f_i in both rows, and charges
        z_i^2 / 2 + delta * e_i.
    literal_cost : float
        The further charge for each of that conjunction's literals.
    coverage_discount : float
        With d for this, the charge of a conjunction that covers the share q of the rows is
        multiplied by sqrt((1 - d)^2 + (1 - (1 - d)^2) 4 q (1 - q)).
    sample_weight : array or None
        Each row's weight, which multiplies its part of the objective.

    Returns
    -------
    ConcreteModel
        The model, unsolved. Its ``penalty`` and ``literal_cost`` are mutable.

    Examples
    --------
    >>> import lpmodels as lp
    >>> B = [[0, 0], [0, 1], [1, 0], [1, 1]]
    >>> model = lp.lar_master(B, [1, 1, 4, 5], [lp.Conjunction(ones=(0,))])
    >>> round(lp.solve(model, "highs").objective, 6)
    1.0
    >>> round(model.beta0.value, 6)
    1.0
    """
    check_discount(coverage_discount)
    problem = checked_lar(B, y, penalty, signed, loss, quantile, delta, literal_cost, sample_weight)
    return replace(problem, discount=coverage_discount).model([Column(1, c) for c in conjunctions])


def logistic_master(
    B: Any,
    y: Any,
    conjunctions: Sequence[Conjunction],
    *,
    penalty: float = 0.0,
    literal_cost: float = 0.0,
    coverage_discount: float = 0.0,
    sample_weight: Any = None,
) -> pyo.ConcreteModel:
    """Logistic regression on an intercept and these conjunctions.

    The model is

        min  sum_i log(1 + exp(-+z_i)) + sum_j (penalty + literal_cost * degree_j) |beta_j|
        s.t. z_i = beta0 + sum_j beta_j C_j(omega_i)    log_odds

    where the sign is minus for a row of class 1, and plus for one of class 0.

    Parameters
    ----------
    B : matrix or DataFrame
        A row for each observation and a column for each test: 0, 1, or NaN where it is unknown.
    y : array
        Each row's class, 0 or 1.
    conjunctions : list of Conjunction
        The columns of the model.
    penalty : float
        The charge for a unit of weight on any conjunction.
    literal_cost : float
        The further charge for each of that conjunction's literals.
    coverage_discount : float
        Lowers the charge of a conjunction that covers few rows, or most, as in ``lar_master``.
    sample_weight : array or None
        Each row's weight, which multiplies its part of the objective.

    Returns
    -------
    ConcreteModel
        The model, unsolved. Its ``penalty`` and ``literal_cost`` are mutable.

    Examples
    --------
    >>> import lpmodels as lp
    >>> B = [[0, 0], [0, 1], [1, 0], [1, 1]]
    >>> rules = [lp.Conjunction(ones=(0,)), lp.Conjunction(ones=(0, 1))]
    >>> model = lp.logistic_master(B, [0, 0, 0, 1], rules, penalty=0.1)
    >>> len(model.beta), len(model.log_odds)
    (2, 4)
    """
    check_discount(coverage_discount)
    _check_charges(penalty, literal_cost)
    table = BinaryTable.from_matrix(B)
    weights = row_weights(sample_weight, table.rows)
    loss = Logistic(binary_labels(y, weights).astype(float), weights)
    problem = PenalisedProblem(table, loss, penalty, True, literal_cost, discount=coverage_discount)
    return problem.model([Column(1, c) for c in conjunctions])


@dataclass(eq=False)
class PenalisedProblem(RuleProblem):
    """A loss plus a penalty, over all conjunctions. Its dual is

    max  loss.dual(v)
    s.t. sum(v * C) <= (penalty + literal_cost * degree(C)) * factor(C)   for all conjunctions C
         the same for -v if signed
         sum(v) <= 0, with equality if signed,  and v within the loss's limits.
    """

    table: BinaryTable
    loss: Loss
    penalty: float
    signed: bool = True
    literal_cost: float = 0.0
    directed: bool = False  # whether a column's coefficient must keep its sign
    discount: float = 0.0
    mass: np.ndarray | None = None  # each row's weight in coverage, if not that in the loss

    maximize = False
    rule_parts = ("beta0", "beta", "magnitude", "magnitude_covers")

    def __post_init__(self) -> None:
        loss, rows = self.loss, self.table.rows
        mass = loss.weights if self.mass is None else self.mass
        self._shares, self._factors = mass / mass.sum(), dict[Conjunction, float]()
        self.kind, self.model_name = loss.kind, loss.model_name
        standard, units = loss.standardised(self.signed)
        weight = float(loss.weights.mean())
        self._standard = standard.in_units_of(weight)
        self._units = units._replace(dual=units.dual * weight)
        self._balanced = self.signed or units.centre > 0  # whether v sums to 0
        self._constant = loss.constant() if self.signed else max(loss.constant(), 0.0)
        self.slope = loss.slope() * weight  # the size of a typical v
        rounding = 1e-15 * float(np.abs(loss.y).max())
        self.resolution = (1e-8 * loss.spread() + rounding) * self.slope * rows
        self.gap_share = loss.gap_share(np.full(rows, self._constant))
        self.least, self.has_intercept = loss.least(), loss.has_intercept

    def charging(self, penalty: float, literal_cost: float) -> Self:
        """The same problem under other charges."""
        other = copy.copy(self)
        other.penalty, other.literal_cost = penalty, literal_cost
        return other

    @building()
    def model(self, columns: Sequence[Column]) -> pyo.ConcreteModel:
        m = pyo.ConcreteModel(self.model_name)
        m.Omega = pyo.RangeSet(0, self.table.rows - 1, doc="observations")
        m.J = pyo.Set(dimen=1, doc="conjunctions")
        m.y = pyo.Param(m.Omega, initialize=dict(enumerate(self.loss.y.tolist())), doc="target")
        m.penalty = pyo.Param(initialize=self.penalty, mutable=True, doc="of a unit of weight")
        m.literal_cost = pyo.Param(initialize=self.literal_cost, mutable=True, doc="of a literal")
        m.beta0 = pyo.Var(domain=self._domain, doc="intercept")
        if not self.has_intercept:
            m.beta0.fix(0)

        m.f = pyo.Expression(m.Omega, doc="fitted value")
        m.total_weight = pyo.Expression(doc="sum of |beta|, less any discount for coverage")
        m.total_literals = pyo.Expression(doc="the same, each times its conjunction's degree")
        self.set_columns(m, columns)  # declares beta, and fills those three

        losses = zip(self.loss.weights.tolist(), self.loss.add_to(m), strict=True)
        charges = self._if_charged(
            m, m.penalty * m.total_weight + m.literal_cost * m.total_literals, 0
        )
        m.objective = pyo.Objective(
            expr=pyo.quicksum(weight * loss for weight, loss in losses) + charges,
            doc="loss plus penalty",
        )
        return m

    def set_columns(self, m: pyo.ConcreteModel, columns: Sequence[Column]) -> None:
        rules = [c for _, c in columns if c not in (ALWAYS, NEVER)]
        conjunction = relabel(m.J, self.table, rules)
        for name in ("magnitude_covers", "magnitude", "beta", "conjunction"):
            m.del_component(name)
        m.conjunction = conjunction
        m.beta = pyo.Var(m.J, domain=self._domain, doc="coefficient of a conjunction")
        if self.directed:
            _keep_signs(m, set(columns))

        # f_i = beta0 + sum_j beta_j C_j(omega_i)
        sums = covering_sums(self.table, m.conjunction, m.beta)
        for i in m.Omega:
            m.f[i] = m.beta0 + sums[i]

        if self.signed:
            self._add_magnitudes(m)
        else:
            m.total_weight, m.total_literals = self._totals(m, m.beta)

    def _add_magnitudes(self, m: pyo.ConcreteModel) -> None:
        """Charge |beta_j| through a variable that is at least beta_j and -beta_j."""
        m.magnitude = pyo.Var(m.J, domain=pyo.NonNegativeReals, doc="|beta|")
        least = self._if_charged(m, 0, -np.inf)

        @m.Constraint(m.J, [1, -1], doc="of each sign")
        def magnitude_covers(m: Any, j: str, sign: int) -> Any:
            return m.magnitude[j] - sign * m.beta[j] >= least

        weight, literals = self._totals(m, m.magnitude)
        absolute_weight, absolute_literals = self._totals(m, {j: abs(m.beta[j]) for j in m.J})
        m.total_weight = self._if_charged(m, weight, absolute_weight)
        m.total_literals = self._if_charged(m, literals, absolute_literals)

    def _totals(self, m: pyo.ConcreteModel, size: Any) -> tuple[Any, Any]:
        """sum_j factor_j size_j, and the same with each term times its conjunction's degree."""
        factors = self.factors([m.conjunction[j] for j in m.J]).tolist()
        scaled = {j: factor * size[j] for j, factor in zip(m.J, factors, strict=True)}
        literals = pyo.quicksum(m.conjunction[j].degree * scaled[j] for j in m.J)
        return pyo.quicksum(scaled.values()), literals

    def _if_charged(self, m: pyo.ConcreteModel, usual: Any, otherwise: Any) -> Any:
        """Magnitudes that cost nothing drift in an interior-point method. So a model that is built
        without charges does without them, until its parameters are raised."""
        if self.penalty or self.literal_cost or not self.signed:
            return usual
        return pyo.Expr_if(m.penalty + m.literal_cost, usual, otherwise)

    @property
    def _domain(self) -> Any:
        return pyo.Reals if self.signed else pyo.NonNegativeReals

    def columns_in(self, m: pyo.ConcreteModel) -> list[Column]:
        columns = []
        for j in m.J:
            if m.beta[j].ub != 0:
                columns.append(Column(1, m.conjunction[j]))
            if m.beta[j].lb != 0:
                columns.append(Column(-1, m.conjunction[j]))
        return columns

    def weights_in(self, m: pyo.ConcreteModel) -> RuleWeights:
        rules = {m.conjunction[j]: m.beta[j].value or 0.0 for j in m.J}
        return {ALWAYS: m.beta0.value or 0.0} | rules

    def values_at(self, m: pyo.ConcreteModel, weights: RuleWeights) -> dict[str, dict[Any, float]]:
        of_loss = self.loss.values_at(scores_of(self.table, weights))
        values: dict[str, Any] = {
            name: x if isinstance(x, dict) else dict(enumerate(x.tolist()))
            for name, x in of_loss.items()
        }
        values["beta0"] = {None: weights.get(ALWAYS, 0.0)}
        values["beta"] = {j: weights.get(m.conjunction[j], 0.0) for j in m.J}
        if self.signed:
            values["magnitude"] = {j: abs(beta) for j, beta in values["beta"].items()}
        return values

    def free_values(self, scores: np.ndarray, m: pyo.ConcreteModel | None = None) -> np.ndarray:
        return self.loss.free_values(scores) if m is None else self.loss.free_in(m, scores)

    def links(self, m: pyo.ConcreteModel) -> list[Any]:
        return [*m.f.values(), m.total_weight, m.total_literals]

    def sums(self, signs: np.ndarray, degrees: np.ndarray) -> np.ndarray:
        return np.array([degrees > 0, degrees], float)

    def factors(self, conjunctions: Sequence[Conjunction]) -> np.ndarray:
        if not (self.discount or self.table.terms):
            return super().factors(conjunctions)
        factors = np.array([self._factors.get(c, 0.0) for c in conjunctions])
        unknown = np.flatnonzero(factors == 0).tolist()
        for at in unknown:
            if isinstance(conjunctions[at], LinearTerm):
                factors[at] = term_factor(self.table.cover(conjunctions[at]), self._shares)
        if rules := np.flatnonzero(factors == 0).tolist():
            words = self.table.words([conjunctions[at] for at in rules])
            factors[rules] = charge_factors(gather(words, self._shares).clip(0, 1), self.discount)
        self._factors.update((conjunctions[at], float(factors[at])) for at in unknown)
        return factors

    def standardised(self) -> tuple[Self, Units]:
        standard = self.charging(*np.divide([self.penalty, self.literal_cost], self._units.dual))
        standard.loss = self._standard  # only its model is ever used
        return standard, self._units

    def from_standard(self, weights: RuleWeights) -> RuleWeights:
        centre, unit, _ = self._units
        kept = {}
        for conjunction, weight in weights.items():
            size = abs(weight) if self.signed else weight
            if size > ZERO_WEIGHT:
                kept[conjunction] = unit * weight
        return kept | {ALWAYS: centre + kept.get(ALWAYS, 0.0) if self.has_intercept else 0.0}

    def baseline(self) -> RuleWeights:
        return {ALWAYS: self._constant}

    def admits(self, weights: RuleWeights) -> bool:
        return self.signed or min(weights.values(), default=0) >= -1e-6 * self.loss.spread()

    def charges(self, degrees: np.ndarray) -> np.ndarray:
        """The price of a unit of weight on conjunctions of these degrees."""
        return np.where(degrees > 0, self.penalty + self.literal_cost * degrees, 0.0)

    def objective(self, weights: RuleWeights, scores: np.ndarray) -> float:
        charges = self.charges(np.array([c.degree for c in weights])) * self.factors([*weights])
        return self.loss.value(scores) + float(charges @ np.abs(list(weights.values())))

    def feasible(self, v: np.ndarray) -> np.ndarray:
        v = np.clip(v, *self._dual_limits())
        return balanced(v) if self._balanced or v.sum() > 0 else v

    def _dual_limits(self) -> list[np.ndarray]:
        weights = self.loss.weights
        return [np.where(weights > 0, end, 0) * weights for end in self.loss.dual_limits()]

    def prices(self, v: np.ndarray, best: Mapping[int, float]) -> Prices:
        signs = (1, -1) if self.signed else (1,)
        return Prices(v, dict.fromkeys(signs, self.penalty), self.literal_cost)

    def bound(self, v: np.ndarray, bounds: Sequence[float]) -> float:
        """The dual objective of v, once it is scaled down until no conjunction violates it."""
        excess = max(bounds) - self.penalty  # by which the dual's constraints are violated
        least = self.penalty + self.literal_cost  # that any conjunction is charged
        rounding = min(_DUAL_TOLERANCE * self.slope, 1e-6 * np.abs(v).sum())
        if 0.01 * least < excess <= rounding:
            excess = 0.0  # which with next to no charge would scale v down to 0
        points = self._within_constraints(v, excess, least) if excess else [v]
        _, score, dual = self._units
        return max(
            self.least, *(score * dual * self._standard.dual(point / dual) for point in points)
        )

    def _within_constraints(self, v: np.ndarray, excess: float, least: float) -> list[np.ndarray]:
        """Points near v that no conjunction violates: v scaled down, and perhaps v lowered."""
        points = [v * least / (least + excess)]
        if self._balanced or self.table.terms:
            return points
        lowest = self._dual_limits()[0]
        if np.isfinite(lowest).all():
            # Lowering v on every row lowers each conjunction that covers any row by as much.
            step = excess / -lowest[lowest < 0].max()
            points.append((v + step * lowest) / (1 + step))
        return points


def _keep_signs(m: pyo.ConcreteModel, columns: set[Column]) -> None:
    """Let each beta_j take only the signs with which its conjunction is among the columns."""
    for j in m.J:
        lower = None if Column(-1, m.conjunction[j]) in columns else 0
        upper = None if Column(1, m.conjunction[j]) in columns else 0
        m.beta[j].bounds = (lower, upper)


def checked_lar(
    B: Any,
    y: Any,
    penalty: Any,
    signed: Any,
    loss: Any,
    quantile: Any,
    delta: Any,
    literal_cost: Any,
    sample_weight: Any,
) -> PenalisedProblem:
    """The problem that a user's arguments pose."""
    _check_charges(penalty, literal_cost)
    check_choice("signed", signed, [False, True])
    name, table = regression_loss_name(loss, quantile, delta), BinaryTable.from_matrix(B)
    y, weights = finite_vector(y, table.rows, "y"), row_weights(sample_weight, table.rows)
    measure = REGRESSION_LOSSES[name].of(y, weights, quantile, delta)
    return PenalisedProblem(table, measure, penalty, signed, literal_cost)


def _check_charges(penalty: Any, literal_cost: Any) -> None:
    check_number("penalty", penalty, least=0)
    check_number("literal_cost", literal_cost, least=0)
