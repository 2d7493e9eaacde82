"""A fitted LAD model as plain data."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from lpmodels.lad.fitting import RuleFit
from lpmodels.lad.problem import RuleProblem, Weights, scores_of
from lpmodels.pricing.conjunction import ALWAYS, Conjunction
from lpmodels.tuning import Candidate
from solvers.column_generation import Round
from solvers.result import Status


@dataclass(frozen=True)
class Rule:
    conjunction: Conjunction
    weight: float
    coverage: float


@dataclass(frozen=True, kw_only=True)
class RuleSet:
    """One master's solution: the model itself, or its part for one class against the rest."""

    rules: tuple[Rule, ...]
    intercept: float
    r: float
    s: float
    objective: float
    bound: float
    status: Status
    history: tuple[Round, ...]
    duals: tuple[float, ...] | None  # the certificate: v on each distinct training row

    @property
    def middle(self) -> float:
        """Of the margin."""
        return (self.r - self.s) / 2

    @property
    def weights(self) -> Weights:
        return {rule.conjunction: rule.weight for rule in self.rules} | {ALWAYS: self.intercept}

    @property
    def fit(self) -> RuleFit:
        proof: dict[str, Any] = {
            "objective": self.objective,
            "bound": self.bound,
            "duals": self.duals,
        }
        return RuleFit(weights=self.weights, status=self.status, history=self.history, **proof)


@dataclass(frozen=True, kw_only=True)
class Fitted:
    sets: tuple[RuleSet, ...]
    parameter: str  # "nu", "C" or "penalty"
    value: float
    loss: str
    delta: float | None  # of the Huber loss
    literal_cost: float
    degree: int | None
    gap: float
    solver: str
    path: tuple[Candidate, ...]
    metric: str

    @property
    def parameters(self) -> dict[str, Any]:
        """The estimator's, with which it fits this model again without tuning."""
        return {
            "loss": self.loss,
            self.parameter: self.value,
            "literal_cost": self.literal_cost,
            "max_degree": self.degree,
            "gap": self.gap,
        }


def rule_set(problem: RuleProblem, fit: RuleFit, row_weights: np.ndarray) -> RuleSet:
    table, shares = problem.table, row_weights / row_weights.sum()
    r, s = problem.margins(scores_of(table, fit.weights))
    return RuleSet(
        rules=tuple(
            Rule(conjunction, weight, float(shares[table.cover(conjunction)].sum()))
            for conjunction, weight in fit.weights.items()
            if conjunction != ALWAYS
        ),
        intercept=fit.weights.get(ALWAYS, 0.0),
        r=r,
        s=s,
        objective=fit.objective,
        bound=fit.bound,
        status=fit.status,
        history=fit.history,
        duals=fit.duals,
    )
