"""A capacity from overall scores, as a scikit-learn regressor."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import RegressorMixin

from lpmodels.choquet.base import ChoquetEstimator
from lpmodels.choquet.features.table import ScoredTable, Table
from lpmodels.choquet.models.problem import ChoquetProblem
from lpmodels.choquet.result.fitted import ChoquetModel
from lpmodels.inputs.arrays import finite_vector, row_weights
from lpmodels.inputs.groups import group_numbers


class ChoquetRegressor(RegressorMixin, ChoquetEstimator):
    """Fit overall scores by ``intercept_ + gamma_ * C(x)``, with C a Choquet integral.

    Parameters
    ----------
    loss : "squared" or "absolute"
        Half the sum of squared errors, a quadratic program, or the sum of absolute ones, a linear
        program. For the second, the solver "auto" is "simplex" in place of "newton".
    constraints, k, penalty, interaction_cost, more_important, complements, substitutes
        The capacities allowed, and the price of a unit of gamma, as in ``ChoquisticClassifier``.
    scale, pull, knots, directions
        How columns become criteria, likewise.
    solver, pricing, warm, solver_options, time_limit, max_iter, n_jobs, random_state, verbose
        How the problem is tuned and solved, likewise.

    Attributes
    ----------
    capacity_, gamma_, intercept_
        The model. Its predictions lie between ``intercept_`` and ``intercept_ + gamma_``.
    scaler_, directions_, categories_, utilities_, pull_, constraints_, k_, penalty_, scale_
        The criteria and the values used, as in ``ChoquisticClassifier``.
    best_params_, path_, objective_, bound_, status_, solver_
        The tuning and the proof, likewise.
    """

    _target = "scores"

    def __init__(
        self,
        *,
        loss: str = "squared",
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
        self.loss = loss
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

    def fit(self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None) -> Self:
        """Minimise the error. A weight of 2 counts a row twice.

        Rows with the same label in ``groups``, such as a judge's, stay in one inner fold.
        """
        return self._fit(X, y, sample_weight, groups)

    def predict(self, X: Any) -> np.ndarray:
        """Each row's overall score."""
        return self._scores(X)

    def _table(self, frame: pd.DataFrame, X: Any, y: Any, sample_weight: Any, groups: Any) -> Table:
        weights, scores = row_weights(sample_weight, len(frame)), finite_vector(y, len(frame), "y")
        subjects = group_numbers(groups, weights)
        return ScoredTable(frame=frame, y=scores, weights=weights, groups=subjects)

    def _keep(self, fitted: ChoquetModel, problem: ChoquetProblem | None) -> Self:
        self.intercept_ = fitted.solution.intercept
        return super()._keep(fitted, problem)
