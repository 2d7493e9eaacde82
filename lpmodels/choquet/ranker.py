"""A capacity from pairwise judgements."""

from collections.abc import Mapping
from typing import Any, Self, cast

import numpy as np
import pandas as pd

from lpmodels.choquet.base import ChoquetEstimator
from lpmodels.choquet.features.table import PairedTable, Table
from lpmodels.choquet.models.pairs import PairProblem
from lpmodels.choquet.result.preferences import necessary_table
from lpmodels.inputs.groups import group_numbers
from lpmodels.inputs.pairs import checked_pairs


class ChoquetRanker(ChoquetEstimator):
    """Score rows by a Choquet integral, so that the better row of each given pair scores higher.

    The probability that x is preferred to x' is 1 / (1 + exp(-gamma (C(x) - C(x')))), and a tie
    counts as half a preference each way.

    Parameters
    ----------
    margin : float or None
        None maximises the likelihood, so pairs may contradict each other. A number asks for the
        capacity of least variance with C(better) - C(worse) >= margin in every pair, and equal
        integrals in every tie. Then gamma is 1, and nothing is tuned.
    constraints, k, penalty, interaction_cost, more_important, complements, substitutes
        The capacities allowed, and the price of a unit of gamma, as in ``ChoquisticClassifier``.
    scale, pull, knots, directions
        How columns become criteria, likewise.
    solver, pricing, warm, solver_options, time_limit, max_iter, n_jobs, random_state, verbose
        How the problem is tuned and solved, likewise.

    Attributes
    ----------
    capacity_, gamma_
        The model.
    scaler_, directions_, categories_, utilities_, pull_, constraints_, k_, penalty_, scale_
        The criteria and the values used, as in ``ChoquisticClassifier``.
    best_params_, path_, objective_, bound_, status_, solver_
        The tuning and the proof, likewise.
    """

    _target = "pairs"

    def __init__(
        self,
        *,
        margin: float | None = None,
        constraints: str = "auto",
        k: int | str | None = 2,
        penalty: float | str = "auto",
        interaction_cost: float = 0.0,
        more_important: Any = None,
        complements: Any = None,
        substitutes: Any = None,
        scale: str | None = "auto",
        pull: float | str = "auto",
        knots: Any = None,
        directions: Any = "auto",
        solver: str = "auto",
        pricing: str = "bnb",
        warm: bool = True,
        solver_options: Mapping[str, Any] | None = None,
        time_limit: float | None = None,
        max_iter: int | None = None,
        n_jobs: int | None = None,
        random_state: int | None = 0,
        verbose: bool = False,
    ) -> None:
        self.margin = margin
        self.constraints = constraints
        self.k = k
        self.penalty = penalty
        self.interaction_cost = interaction_cost
        self.more_important = more_important
        self.complements = complements
        self.substitutes = substitutes
        self.scale = scale
        self.pull = pull
        self.knots = knots
        self.directions = directions
        self.solver = solver
        self.pricing = pricing
        self.warm = warm
        self.solver_options = solver_options
        self.time_limit = time_limit
        self.max_iter = max_iter
        self.n_jobs = n_jobs
        self.random_state = random_state
        self.verbose = verbose

    def fit(self, X: Any, pairs: Any, sample_weight: Any = None, groups: Any = None) -> Self:
        """``pairs`` lists (better, worse), or (i, j, "=") for a tie.

        A number is a row's position, and text its label in the index of X. ``pairs`` may be a
        table with the columns better, worse and relation. ``sample_weight`` and
        ``groups`` have an entry for each pair. Every row of X shapes the scales.
        """
        return self._fit(X, pairs, sample_weight, groups)

    def decision_function(self, X: Any) -> np.ndarray:
        """Each row's score, ``gamma_ * C(x)``. A difference of two is the log-odds of a pair."""
        return self._scores(X)

    def predict(self, X: Any) -> np.ndarray:
        """The same as ``decision_function``."""
        return self._scores(X)

    def score(self, X: Any, pairs: Any, sample_weight: Any = None) -> float:
        """The share of pairs, other than ties, in which the better row scores higher."""
        scores = self._scores(X)
        return checked_pairs(pairs, X, len(scores), sample_weight).in_order(scores)

    def necessary_preferences(self, X: Any) -> pd.DataFrame:
        """The pairs of rows of X that every capacity that meets the fitted pairs puts in order.

        ``better`` is at least as good as ``worse``, and both are labels of X's index. ``because``
        is "stated", "dominance" or "implied". If no capacity meets the pairs, the error names some
        that conflict.
        """
        problem, rows = cast(PairProblem, self._known_problem()), self._criteria(X)
        if edits := self._edits():
            raise ValueError(f"These preferences would ignore the model's edits ({edits}).")
        used = rows[:, [not each.unused for each in self._fitted.criteria]]
        return necessary_table(problem, used, X.index if isinstance(X, pd.DataFrame) else None)

    def _table(self, frame: pd.DataFrame, X: Any, y: Any, sample_weight: Any, groups: Any) -> Table:
        pairs = checked_pairs(y, X, len(frame), sample_weight)
        subjects = group_numbers(groups, pairs.weights)
        return PairedTable(frame=frame, y=pairs, weights=pairs.weights, groups=subjects)
