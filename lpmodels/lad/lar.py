"""LAR regression over all conjunctions: its objective, its dual and its bound."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pyomo.environ as pyo

from lpmodels.lad.lar_model import build_lar, lar_weights
from lpmodels.lad.problem import Weights, scores_of
from lpmodels.pricing.conjunction import ALWAYS
from lpmodels.pricing.pricer import Column, Prices
from lpmodels.pricing.table import BinaryTable
from solvers.native.cover_lp import Observations, Rows

_MANY_ROWS = 300


@dataclass(eq=False)
class LarProblem:
    """The dual, with v = lambda - mu, is

        max  sum(y * v)
        s.t. sum(v * C) <= penalty   for all conjunctions C, and -sum(v * C) too if signed
             sum(v) <= 0, with equality if signed,  and |v| <= row_weights.

    Solvers see the target in units of its spread, since their tolerances are absolute.
    """

    table: BinaryTable
    y: np.ndarray
    row_weights: np.ndarray
    penalty: float
    signed: bool

    def __post_init__(self) -> None:
        self.maximize = False
        self.large = self.penalty > 0 and self.table.rows > _MANY_ROWS
        self.start: Sequence[Column] = []
        median = float(np.quantile(self.y, 0.5, weights=self.row_weights, method="inverted_cdf"))
        self._centre = median if self.signed else 0.0
        self._median = median if self.signed else max(median, 0.0)
        self._unit = float(np.average(np.abs(self.y - self._median), weights=self.row_weights)) or 1
        self._standard = (self.y - self._centre) / self._unit
        self.resolution = 1e-8 * self._unit * float(self.row_weights.sum())

    def baseline(self) -> Weights:
        return {ALWAYS: self._median}

    def admits(self, weights: Weights) -> bool:
        return self.signed or min(weights.values(), default=0) >= -1e-6 * self._unit

    def objective(self, weights: Weights, scores: np.ndarray) -> float:
        size = sum(abs(weight) for c, weight in weights.items() if c != ALWAYS)
        return float(self.row_weights @ np.abs(self.y - scores)) + self.penalty * size

    def prices(self, v: np.ndarray, best: Mapping[int, float]) -> Prices:
        return Prices(v, dict.fromkeys((1, -1) if self.signed else (1,), self.penalty))

    def feasible(self, v: np.ndarray) -> np.ndarray:
        v = np.clip(v, -self.row_weights, self.row_weights)
        up, down = v[v > 0].sum(), -v[v < 0].sum()
        if up > down:
            v[v > 0] *= down / up
        elif self.signed and down > up:
            v[v < 0] *= up / down
        return v

    def bound(self, v: np.ndarray, bounds: Sequence[float]) -> float:
        most, target = max(bounds), self.y - self._centre
        if most <= self.penalty + 1e-8 * self.row_weights.mean():
            return max(0.0, float(target @ v))
        scaled = self.penalty / most * float(target @ v)
        if self.signed:
            return max(0.0, scaled)
        # Lowering v on every row lowers each conjunction that covers any row by as much.
        step = (most - self.penalty) / self.row_weights[self.row_weights > 0].min()
        return max(0.0, scaled, float(target @ (v - step * self.row_weights)) / (1 + step))

    def model(self, columns: Sequence[Column]) -> pyo.ConcreteModel:
        return self._model(self._standard, [conjunction for _, conjunction in columns])

    def read(self, model: pyo.ConcreteModel) -> Weights:
        return self._in_units(lar_weights(model))

    def holding(self, weights: Weights) -> pyo.ConcreteModel:
        """The paper's model over the conjunctions of these weights, with their values loaded."""
        m = self._model(self.y, list(weights))
        m.beta0.value = weights.get(ALWAYS, 0.0)
        m.beta.set_values({j: weights[m.conjunction[j]] for j in m.J})
        if self.signed and self.penalty:
            m.magnitude.set_values({j: abs(m.beta[j].value) for j in m.J})
        m.e.set_values(dict(enumerate(np.abs(self.y - scores_of(self.table, weights)).tolist())))
        return m

    def dual(self, covers: np.ndarray, signs: np.ndarray) -> tuple[Observations, Rows]:
        one = np.ones(len(self.y))
        data = Observations(
            reward=self._standard, scale=self.row_weights, low=-one, high=one, group=0 * one
        )
        return data, Rows(
            covers=np.vstack([one > 0, covers]),
            sign=np.r_[1.0, signs],
            lower=np.r_[0.0 if self.signed else -np.inf, np.full(len(signs), -np.inf)],
            upper=np.r_[0.0, np.full(len(signs), self.penalty)],
            theta=np.full(1 + len(signs), -1),
        )

    def read_dual(self, own: np.ndarray, weights: Weights) -> Weights:
        return self._in_units(weights | {ALWAYS: float(own[0]) + weights.get(ALWAYS, 0.0)})

    def _model(self, y: np.ndarray, conjunctions: list) -> pyo.ConcreteModel:
        return build_lar(self.table, y, self.row_weights, conjunctions, self.penalty, self.signed)

    def _in_units(self, standard: Weights) -> Weights:
        kept = {c: w for c, w in standard.items() if (abs(w) if self.signed else w) > 1e-11}
        weights = {c: self._unit * w for c, w in kept.items()}
        return weights | {ALWAYS: self._centre + weights.get(ALWAYS, 0.0)}
