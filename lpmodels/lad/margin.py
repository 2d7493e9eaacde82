"""(MP) over all conjunctions: its objective, its dual and its bound."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pyomo.environ as pyo

from lpmodels.lad.margin_model import build_margin, margin_weights
from lpmodels.lad.problem import Weights, pricing_weights, scores_of
from lpmodels.pricing.conjunction import ALWAYS, NEVER
from lpmodels.pricing.pricer import Column, Prices
from lpmodels.pricing.table import BinaryTable
from solvers.native.cover_lp import Observations, Rows

_MANY_ROWS = 4000


@dataclass(eq=False)
class MarginProblem:
    """The dual, with v = u on positive rows and -u on negative ones, is

    min  theta+ + theta-
    s.t. sum(v * P) <= theta+,  -sum(v * N) <= theta-   for all conjunctions P and N
         0 <= u <= costs,  and u sums to at least 1 on each class.
    """

    table: BinaryTable
    y: np.ndarray
    costs: np.ndarray
    literal_cost: float = 0.0

    def __post_init__(self) -> None:
        self.maximize, self.kind, self.free_intercept = True, "linear", False
        self.large = self.table.rows > _MANY_ROWS
        self.resolution, self.gap_share = 2e-8, 1.0
        self.start: Sequence[Column] = [Column(s, c) for s in (1, -1) for c in (ALWAYS, NEVER)]

    def baseline(self) -> Weights:
        return {}

    def admits(self, weights: Weights) -> bool:
        return max(_totals(weights)) <= 1 + 1e-6

    def charged_sums(self, signs: np.ndarray, degrees: np.ndarray) -> np.ndarray:
        return np.array([signs > 0, signs < 0, self.literal_cost * degrees])

    def margins(self, scores: np.ndarray) -> tuple[float, float]:
        """The best r and s for these scores."""
        y = self.y
        return self.margin(scores[y], self.costs[y]), self.margin(-scores[~y], self.costs[~y])

    def margin(self, scores: np.ndarray, costs: np.ndarray) -> float:
        """The r >= 0 that maximises ``r - sum(costs * max(r - scores, 0))``.

        Where a whole interval does, take its middle, or its start if it has no end.
        """
        order = np.argsort(scores)[costs[np.argsort(scores)] > 0]
        ends = np.searchsorted(np.cumsum(costs[order]), [1 - 1e-9, 1 + 1e-9])
        return float(np.maximum(scores[order[np.minimum(ends, len(order) - 1)]], 0).mean())

    def cost_of(self, violations: np.ndarray) -> float:
        return float(self.costs @ violations)

    def violations(self, scores: np.ndarray, r: float, s: float) -> np.ndarray:
        return np.maximum(np.where(self.y, r - scores, s + scores), 0)

    def objective(self, weights: Weights, scores: np.ndarray) -> float:
        r, s = self.margins(scores)
        charge = self.literal_cost * sum(c.degree * abs(w) for c, w in weights.items())
        return r + s - self.cost_of(self.violations(scores, r, s)) - charge

    def prices(self, v: np.ndarray, best: Mapping[int, float]) -> Prices:
        floors = {sign: max(0.0, sign * v.sum(), best[sign]) for sign in (1, -1)}
        return Prices(v, floors, self.literal_cost)

    def feasible(self, v: np.ndarray) -> np.ndarray:
        u = np.clip(np.where(self.y, v, -v), 0, self.costs)
        for members in (self.y, ~self.y):
            lack, room = 1 - u[members].sum(), (self.costs - u)[members]
            if lack > 1e-12 and room.any():
                u[members] += room * min(1.0, lack / room.sum())
        return np.where(self.y, u, -u)

    def bound(self, v: np.ndarray, bounds: Sequence[float]) -> float:
        return float(sum(bounds))

    def model(self, columns: Sequence[Column]) -> pyo.ConcreteModel:
        positive, negative = ([c for s, c in columns if s == sign] for sign in (1, -1))
        return build_margin(
            self.table,
            self.y,
            self.costs,
            positive,
            negative,
            self.kind == "quadratic",
            self.literal_cost,
        )

    def read(self, model: pyo.ConcreteModel) -> tuple[Weights, np.ndarray]:
        return _normalised(margin_weights(model)), pricing_weights(model)

    def holding(self, weights: Weights) -> pyo.ConcreteModel:
        """The paper's model over the conjunctions of these weights, with their values loaded."""
        columns = [Column(1 if weight > 0 else -1, c) for c, weight in weights.items()]
        m = self.model([*columns, *self.start])
        for sign, variables, meaning in ((1, m.alpha, m.positive), (-1, m.beta, m.negative)):
            values = {c: max(0.0, sign * weight) for c, weight in weights.items()}
            values[NEVER] = max(0.0, 1 - sum(values.values()))
            variables.set_values({j: values.get(meaning[j], 0.0) for j in variables})
        scores = scores_of(self.table, weights)
        m.r.value, m.s.value = r, s = self.margins(scores)
        m.epsilon.set_values(dict(enumerate(self.violations(scores, r, s).tolist())))
        return m

    def dual(
        self, covers: np.ndarray, signs: np.ndarray, degrees: np.ndarray
    ) -> tuple[Observations, Rows]:
        y = self.y.astype(float)
        data = Observations(reward=0 * y, scale=self.costs, low=y - 1, high=y, group=self.y)
        return data, Rows(
            covers=np.vstack([self.y, ~self.y, covers]),
            sign=np.r_[-1.0, 1.0, signs],
            lower=np.full(2 + len(signs), -np.inf),
            upper=np.r_[-1.0, -1.0, self.literal_cost * degrees],
            theta=np.r_[-1, -1, signs < 0],
        )

    def read_dual(self, own: np.ndarray, weights: Weights) -> Weights:
        return _normalised(weights)


def _totals(weights: Weights) -> list[float]:
    """The sums of beta and of alpha."""
    return [sum(abs(w) for w in weights.values() if (w > 0) == up) for up in (False, True)]


def _normalised(weights: Weights) -> Weights:
    """(3) without a solver's tolerance. A sum below 1 leaves the rest on "never"."""
    totals = _totals(weights)
    return {c: w / max(1.0, totals[w > 0]) for c, w in weights.items()}
