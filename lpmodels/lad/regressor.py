"""LAD-based regression."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from sklearn.base import RegressorMixin

from lpmodels.lad.one_score import OneScoreEstimator
from lpmodels.lad.result.rules import RuleModel
from lpmodels.lad.spec import regressor_spec
from lpmodels.losses import REGRESSION_LOSSES


@dataclass(kw_only=True, eq=False, repr=False)
class LADRegressor(RegressorMixin, OneScoreEstimator):
    """Weighted rules for numbers, learned by column generation.

    The loss is Huber's, the least absolute residual (LAR) of Bonates (2009), or another.

    Parameters
    ----------
    penalty : float or "auto"
        The price of a unit of weight.
    signed : bool
        Whether weights may be negative. In Bonates (2009) they are not.
    loss : "auto", "absolute", "squared", "huber", "quantile" or "poisson"
        "auto" follows ``quantile`` or ``delta`` if one is given. Otherwise it is "huber".
    quantile, delta
        The quantile to predict; the residual at which Huber's loss turns linear.
    max_degree : int, "auto" or None
        The most literals in a rule. "auto" is tuned, and None is no limit.
    max_cuts : int, "coarse", "fine", "auto" or None
        The most cuts in a number column. "auto" is "fine" under a smooth loss, else "coarse".
    cuts : dict or None
        Your own cuts, as {column: [cut, ...]}. An empty list leaves a column without tests.
    is_missing, category_sets : bool or "auto"
        Allow ``a is missing``, and ``a in {b, c}``. "auto": under a smooth loss.
        ``category_sets`` may also give your own levels and sets, as {column: [[level, ...], ...]}.
    special : dict or None
        Codes that measure nothing, as {column: [-999, ...]}. Each has a band of its own, outside
        the column's order and direction.
    level_groups : dict or None
        Levels that no rule may tell apart, as {column: [[level, ...], ...]}.
    literal_cost : float, "penalty" or "auto"
        The extra price of a unit of weight for each literal. "auto" is the penalty under a smooth
        loss, else 0.
    linear : bool
        Whether clipped linear terms of the number columns may stand beside the rules.
    coverage_discount : float or "auto"
        The share of its charge that a rule of next to no rows is spared. "auto" is 0.8 under a
        smooth loss on 1,500 rows or more, else 0.
    directions : dict or None
        {column: +1} if more of it must never lower the score, or -1 if never raise it.
    max_rules, exclude, min_coverage
        Limits on the rules: their number; columns that they may not use; the
        least share of all rows that each covers.
    solver, solver_options, pricing
        The master's solver and its options; "bnb" or a MILP solver to search for rules, or "beam",
        which proves only as much as it quickly can. "auto" is "bnb" where that is affordable.
    warm : bool
        False runs the plain loop on the Pyomo model, whichever the solver.
    gap, time_limit, max_iter
        Stop at this relative distance from the bound, after these seconds, or after these rounds.
    n_jobs : int or None
        The threads for folds, classes and searches; -1 is all. With None only the searches have
        several, as many as BLAS may use. The model does not depend on it.
    random_state, verbose
        The seed of the inner folds; whether a long fit shows progress on standard error.

    Attributes
    ----------
    rules_, terms_, intercept_
        The model.
    objective_, bound_, status_, history_
        Its objective, the proven bound, why the fit stopped, and a row for each round.
    best_params_, path_
        The parameters that fit this model again without tuning; the candidates that were tried.

    Examples
    --------
    >>> import lpmodels as lp
    >>> import pandas as pd
    >>> X = pd.DataFrame({"size": ["small", "large"] * 10})
    >>> y = [10, 30] * 10
    >>> model = lp.LADRegressor(loss="absolute", penalty=0.1, max_degree=1).fit(X, y)
    >>> model.predict(X.head(2)).round(3).tolist()
    [10.0, 30.0]
    """

    signed: bool = True
    quantile: float | None = None
    delta: float | str = "auto"

    def fit(self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None) -> Self:
        """Fit to a raw table.

        Parameters
        ----------
        X : DataFrame or array
            Numbers, dates and categories. Cells may be missing.
        y : array
            The target of each row.
        sample_weight : array, optional
            A weight of 2 counts a row twice.
        groups : array, optional
            Rows with the same label, such as a patient's, stay in one inner fold.

        Returns
        -------
        self
            The fitted estimator.
        """
        return self._fit(X, y, sample_weight, groups)

    def predict(self, X: Any) -> np.ndarray:
        """The intercept plus the weights of the rules that hold, and any linear terms.

        Parameters
        ----------
        X : DataFrame or array
            Rows with the columns of the fit.

        Returns
        -------
        ndarray
            That sum for each row, or for "poisson" its exponential.
        """
        scores = self._scores(X)[:, 0]
        return REGRESSION_LOSSES[self.loss_].prediction(scores)

    _spec = staticmethod(regressor_spec)

    def _keep(self, fitted: RuleModel) -> Self:
        self.delta_ = fitted.delta
        return super()._keep(fitted)
