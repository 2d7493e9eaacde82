"""A capacity from overall scores, as a scikit-learn regressor."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import RegressorMixin

from lpmodels.choquet.base import ChoquetEstimator
from lpmodels.choquet.features.table import ChoquetTable, ScoredTable
from lpmodels.choquet.models.problem import ChoquetProblem
from lpmodels.choquet.result.fitted import ChoquetModel
from lpmodels.inputs.arrays import finite_vector, row_weights
from lpmodels.inputs.groups import group_numbers
from lpmodels.tuning.observations import row_counts


@dataclass(kw_only=True, eq=False, repr=False)
class ChoquetRegressor(RegressorMixin, ChoquetEstimator):
    """Fit overall scores by ``intercept_ + gamma_ * C(x)``, with C a Choquet integral.

    Parameters
    ----------
    loss : "squared" or "absolute"
        Half the sum of squared errors, a quadratic program, or the sum of absolute ones, a linear
        program. For the second, the solver "auto" is "simplex" in place of "newton".
    constraints, k, penalty, interaction_cost, more_important, complements, substitutes
        The capacities allowed, and the price of a unit of gamma, as in ``ChoquisticClassifier``.
    scale, pull, knots, directions, blanks, special, pool_levels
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

    Examples
    --------
    >>> import lpmodels as lp
    >>> import pandas as pd
    >>> X = pd.DataFrame({"taste": [0, 0, 1, 1, 0.5], "service": [0, 1, 0, 1, 0.5]})
    >>> y = 10 * X.min(axis=1)  # a meal is as good as its worse side
    >>> model = lp.ChoquetRegressor(penalty=0, scale=None).fit(X, y)
    >>> round(model.capacity_.interaction(["taste", "service"]), 2)
    1.0
    >>> model.predict(pd.DataFrame({"taste": [0.9], "service": [0.4]})).round(1)
    array([4.])
    """

    _target = "scores"

    loss: str = "squared"

    def fit(self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None) -> Self:
        """Tune what is open, and minimise the penalised error.

        Parameters
        ----------
        X : DataFrame or array
            A row for each observation, and a column of numbers or categories for each criterion.
        y : array
            Each row's overall score.
        sample_weight : array or None
            A weight for each row. A weight of 2 counts a row twice.
        groups : array or None
            A label for each row, such as its judge's. Rows with one label stay in one inner fold.

        Returns
        -------
        self
            The fitted estimator.
        """
        return self._fit(X, y, sample_weight, groups)

    def predict(self, X: Any) -> np.ndarray:
        """Score each row.

        Parameters
        ----------
        X : DataFrame or array
            Rows with the columns of the fit.

        Returns
        -------
        ndarray
            Each row's overall score, ``intercept_ + gamma_ * C(x)``.
        """
        return self._scores(X)

    def _table(
        self, frame: pd.DataFrame, X: Any, y: Any, sample_weight: Any, groups: Any
    ) -> ChoquetTable:
        weights, scores = row_weights(sample_weight, len(frame)), finite_vector(y, len(frame), "y")
        subjects = group_numbers(groups, weights, frame)
        return ScoredTable(
            frame=frame, y=scores, weights=weights, counts=row_counts(weights), groups=subjects
        )

    def _keep(self, fitted: ChoquetModel, problem: ChoquetProblem | None) -> Self:
        self.intercept_ = fitted.solution.intercept
        return super()._keep(fitted, problem)
