"""A loss plus a penalty, over all conjunctions: the objective, the dual and the bound."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyomo.environ as pyo

from lpmodels.lad.losses import Huber, Logistic, Loss, Pinball, mean_deviation, winsorised
from lpmodels.lad.penalised_model import build_penalised, load_penalised, penalised_weights
from lpmodels.lad.problem import Weights, pricing_weights, scores_of
from lpmodels.pricing.conjunction import ALWAYS
from lpmodels.pricing.pricer import Column, Prices
from lpmodels.pricing.table import BinaryTable
from solvers.native.cover_lp import Observations, Rows
from solvers.native.covers import SignedCovers
from solvers.native.newton import minimise

_MANY_ROWS = 300
_FAR = 1000  # ranges of the target


@dataclass(eq=False)
class PenalisedProblem:
    """The dual, with v = lambda - mu for the slides' LAR, is

        max  loss.dual(v)
        s.t. sum(v * C) <= penalty + literal_cost * degree(C)   for all conjunctions C
             the same for -v if signed
             sum(v) <= 0, with equality if signed,  and v in the loss's box.

    Solvers see the ``standard`` loss: its target is centred, and for an LP in units of its spread,
    since their tolerances are absolute.
    """

    table: BinaryTable
    loss: Loss
    penalty: float
    signed: bool = True
    literal_cost: float = 0.0
    directed: bool = False  # whether a column's coefficient must keep its sign

    def __post_init__(self) -> None:
        loss, self.maximize, self.free_intercept = self.loss, False, self.signed
        self.start: Sequence[Column] = []
        self.kind = {Pinball: "linear", Huber: "quadratic", Logistic: "nonlinear"}[type(loss)]
        self.large = self.penalty > 0 and self.table.rows > _MANY_ROWS
        self.least_charge = self.penalty + self.literal_cost
        self._constant = loss.constant() if self.signed else max(loss.constant(), 0.0)
        self._centre = 0.0 if isinstance(loss, Logistic) else self._constant
        if not self.signed:  # solvers keep the intercept above this, and the bound does not
            self._centre = max(0.0, float(loss.y.min() - _FAR * np.ptp(loss.y)))
        self._balanced = self.signed or self._centre > 0  # whether v sums to 0
        robust = isinstance(loss, Pinball) or (isinstance(loss, Huber) and loss.delta < np.inf)
        tame = replace(loss, y=winsorised(loss.y, loss.weights)) if robust else loss
        constant = np.full(self.table.rows, self._constant)
        self.gap_share = tame.value(constant) / (loss.value(constant) or 1.0) or 1.0
        self._spread = mean_deviation(tame.y, loss.weights)
        self._unit = self._spread if isinstance(loss, Pinball) else 1.0
        self.standard = replace(loss, y=(loss.y - self._centre) / self._unit)
        steepness = min(self._spread, loss.delta) if isinstance(loss, Huber) else 1.0
        self.slope = steepness * float(loss.weights.mean())  # the size of a typical v
        rounding = 1e-15 * float(np.abs(loss.y).max())
        self.resolution = (1e-8 * self._spread + rounding) * self.slope * self.table.rows

    def baseline(self) -> Weights:
        return {ALWAYS: self._constant}

    def admits(self, weights: Weights) -> bool:
        return self.signed or min(weights.values(), default=0) >= -1e-6 * self._spread

    def charges(self, degrees: np.ndarray) -> np.ndarray:
        return (self.penalty + self.literal_cost * degrees) * (degrees > 0)

    def objective(self, weights: Weights, scores: np.ndarray) -> float:
        charges = self.charges(np.array([c.degree for c in weights]))
        return self.loss.value(scores) + float(charges @ np.abs(list(weights.values())))

    def charged_sums(self, signs: np.ndarray, degrees: np.ndarray) -> np.ndarray:
        return self.charges(degrees)[None] / (self.least_charge or 1.0)

    def margins(self, scores: np.ndarray) -> tuple[float, float]:
        return 0.0, 0.0

    def prices(self, v: np.ndarray, best: Mapping[int, float]) -> Prices:
        signs = (1, -1) if self.signed else (1,)
        return Prices(v, dict.fromkeys(signs, self.penalty), self.literal_cost)

    def feasible(self, v: np.ndarray) -> np.ndarray:
        weights = self.loss.weights
        v = np.clip(v, *(np.where(weights > 0, end, 0) * weights for end in self.loss.box()))
        up, down = v[v > 0].sum(), -v[v < 0].sum()
        if up > down:
            v[v > 0] *= down / up
        elif self._balanced and down > up:
            v[v < 0] *= up / down
        return v

    def bound(self, v: np.ndarray, bounds: Sequence[float]) -> float:
        """The dual objective of v, once it is scaled down until no conjunction violates it."""
        excess, least = max(bounds) - self.penalty, self.least_charge
        if 0.01 * least < excess <= min(1e-8 * self.slope, 1e-6 * np.abs(v).sum()):
            excess = 0.0  # rounding, which with next to no charge would scale v down to 0
        points = [v * least / (least + excess) if excess else v]
        if excess and not self._balanced and isinstance(self.loss, Pinball):
            # Lowering v on every row lowers each conjunction that covers any row by as much.
            lowest = -self.loss.over * self.loss.weights
            step = excess / -lowest[lowest < 0].max()
            points.append((v + step * lowest) / (1 + step))
        return max(0.0, *(self._unit * self.standard.dual(point) for point in points))

    def model(self, columns: Sequence[Column]) -> pyo.ConcreteModel:
        """With the residuals and the rows' weights near 1."""
        loss, unit = self.standard, self._residual_unit
        loss = replace(loss, y=loss.y / unit, weights=loss.weights / loss.weights.mean())
        loss = replace(loss, delta=loss.delta / unit) if isinstance(loss, Huber) else loss
        return self._model(loss, columns, self._dual_unit)

    def read(self, model: pyo.ConcreteModel) -> tuple[Weights, np.ndarray]:
        weights = {c: self._residual_unit * w for c, w in penalised_weights(model).items()}
        return self._in_units(weights), self._dual_unit * pricing_weights(model)

    def holding(self, weights: Weights) -> pyo.ConcreteModel:
        """The paper's model over the conjunctions of these weights, with their values loaded."""
        m = self._model(self.loss, [Column(1 if w > 0 else -1, c) for c, w in weights.items()])
        load_penalised(m, self.loss, weights, scores_of(self.table, weights))
        return m

    def dual(
        self, covers: np.ndarray, signs: np.ndarray, degrees: np.ndarray
    ) -> tuple[Observations, Rows]:
        one, (low, high) = np.ones(self.table.rows), self.loss.box()
        data = Observations(
            reward=self.standard.y,
            scale=self.loss.weights,
            low=low * one,
            high=high * one,
            group=0 * one,
        )
        return data, Rows(
            covers=np.vstack([one > 0, covers]),
            sign=np.append(1.0, signs),
            lower=np.append(0.0 if self.signed else -np.inf, np.full(len(signs), -np.inf)),
            upper=np.append(0.0, self.charges(degrees)),
            theta=np.full(1 + len(signs), -1),
        )

    def descend(
        self, rows: Rows, start: np.ndarray, tolerance: float, time_limit: float | None
    ) -> tuple[np.ndarray, np.ndarray]:
        """For a smooth loss: v and the weights of those rows, by Newton's method."""
        assert not isinstance(self.standard, Pinball)
        descent = minimise(
            SignedCovers(rows.covers, rows.sign),
            self.standard,
            rows.upper,
            start,
            tolerance=tolerance,
            free=rows.lower == rows.upper,
            time_limit=time_limit,
            max_iter=100,
        )
        return -descent.row_gradients, descent.w

    def read_dual(self, own: np.ndarray, weights: Weights) -> Weights:
        return self._in_units(weights | {ALWAYS: float(own[0]) + weights.get(ALWAYS, 0.0)})

    @property
    def _residual_unit(self) -> float:
        """Of the standard loss."""
        return self._spread if isinstance(self.loss, Huber) else 1.0

    @property
    def _dual_unit(self) -> float:
        return self._residual_unit * float(self.loss.weights.mean())

    def _model(self, loss: Loss, columns: Sequence[Column], unit: float = 1.0) -> pyo.ConcreteModel:
        conjunctions = [conjunction for _, conjunction in columns]
        m = build_penalised(
            self.table,
            loss,
            conjunctions,
            self.penalty / unit,
            self.signed,
            self.literal_cost / unit,
        )

        for j in m.J if self.directed else ():
            up, down = (Column(sign, m.conjunction[j]) in columns for sign in (1, -1))
            m.beta[j].bounds = (None if down else 0, None if up else 0)
        return m

    def _in_units(self, standard: Weights) -> Weights:
        weights = {c: self._unit * w for c, w in standard.items()}
        dust = 1e-11 * self._spread
        weights = {c: w for c, w in weights.items() if (abs(w) if self.signed else w) > dust}
        return weights | {ALWAYS: self._centre + weights.get(ALWAYS, 0.0)}
