"""Choquistic regression as a scikit-learn classifier."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from lpmodels import sql
from lpmodels.choquet.base import ChoquetEstimator
from lpmodels.choquet.features.table import ChoquetTable, RankedTable
from lpmodels.choquet.models.problem import ChoquetProblem
from lpmodels.choquet.result.fitted import ChoquetModel
from lpmodels.core.reasons import above_typical, main_reasons
from lpmodels.core.totals import Totals
from lpmodels.inputs.arrays import row_weights
from lpmodels.inputs.class_order import (
    REGRESSOR,
    is_highest,
    order_of_bare_arrays,
    ranked_classes,
    warn_of_scores,
)
from lpmodels.inputs.classes import class_position, encode_classes, known_classes
from lpmodels.inputs.frames import input_names
from lpmodels.inputs.groups import group_numbers
from lpmodels.losses.likelihood import log_probabilities


@dataclass(kw_only=True, eq=False, repr=False)
class ChoquisticClassifier(ClassifierMixin, ChoquetEstimator):
    """Logistic regression on a Choquet integral: monotone in each column, with interactions.

    The probability of the positive class is 1 / (1 + exp(-gamma (C(x) - beta))). More than two
    classes are ordered, and that is the probability of lying above each of several betas.
    C is the integral, gamma the precision and beta the threshold. The model is from Hüllermeier and
    Fallah Tehrani, *Efficient Learning of Classifiers based on the 2-additive Choquet Integral*.

    Parameters
    ----------
    constraints, k, form, interaction_cost, more_important, complements, substitutes
        The problem, as in ``choquistic_model``. ``k="auto"`` is tuned with the penalty.
    penalty : float or "auto"
        The price of a unit of gamma. "auto" chooses it by inner cross-validation.
    threshold : "auto", "bounded" or "free"
        "bounded" requires 0 <= beta <= 1, as that paper does. "auto" is "free".
    scale, directions, blanks, special, pool_levels
        How columns become criteria, as in ``CriteriaScaler``. The scale "auto" is "quantile".
        "learned" fits a monotone utility for each criterion, which is not convex.
    pull : float or "auto"
        How strongly learned utilities are held to the quantile scale. "auto" is tuned.
    knots : dict or None
        For a column, the values at which its learned utility may bend.
    class_weight : dict, "balanced" or None
        A factor on the weights of each class's rows.
    positive_class : label or None
        Of two classes, the one that the criteria raise. None is the last in order.
    class_order : list or None
        The classes from lowest to highest. None takes an ordered categorical's order, or sorts.
    solver : str
        "newton" for the convex form with k <= 2, "minmax" or "observed"; a nonlinear solver's
        name; or "alternating", the paper's heuristic for ``constraints="ai"``. "auto" is "newton"
        where it applies, else IPOPT.
    pricing : str
        The exact search for terms: "bnb" or a MILP solver's name.
    warm : bool
        False solves the Pyomo model with a general solver, and for "minmax" generates its terms.
    solver_options : dict or None
        Options in a general solver's own names.
    time_limit : float or None
        Seconds, after which the fit keeps its best model so far. Tuning takes at most half.
    max_iter : int or None
        A limit on Newton's rounds, IPOPT's iterations or the alternating scheme's rounds.
    n_jobs : int or None
        Threads for the inner folds, as in joblib. The model is the same for any number.
    random_state : int or None
        Seeds the folds that tune the penalty.
    verbose : bool
        Whether a long fit shows progress on standard error.

    Attributes
    ----------
    capacity_, gamma_, beta_
        The model. ``intercept_`` is -gamma * beta, and stays meaningful where gamma is 0.
        With more than two classes, it and ``beta_`` are arrays.
    scaler_, directions_, categories_
        The fitted ``CriteriaScaler``, and its attributes of those names.
    utilities_, pull_
        With ``scale="learned"``: a table of each criterion's utility at its knots, and the pull.
    class_order_, positive_class_
        The classes from lowest to highest, and the higher of two (None with more).
    constraints_, k_, penalty_, threshold_, scale_
        The values used.
    best_params_ : dict
        The parameters with which the estimator fits this model again, without tuning.
    path_ : DataFrame
        The penalties and orders tried, with their models' size and held-out score.
    objective_, bound_, status_
        The penalised negative log-likelihood, a lower bound on it, and why the fit stopped.
    solver_ : str
        The solver that ``fit`` used.

    Examples
    --------
    >>> import lpmodels as lp
    >>> from sklearn.datasets import load_diabetes
    >>> X, progression = load_diabetes(return_X_y=True, as_frame=True)
    >>> X, y = X[["bmi", "bp", "s3"]], progression > 140
    >>> model = lp.ChoquisticClassifier().fit(X, y)
    >>> print(model.status_)
    optimal
    >>> model.directions_
    {'bmi': 1, 'bp': 1, 's3': -1}
    >>> model.capacity_.shapley().idxmax()
    'bmi'
    >>> model.predict_proba(X).shape
    (442, 2)
    """

    _target = "classes"

    form: str = "convex"
    threshold: str = "auto"
    class_weight: Any = None
    positive_class: Any = None
    class_order: Any = None

    def fit(self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None) -> Self:
        """Tune what is open, and maximise the penalised likelihood.

        Parameters
        ----------
        X : DataFrame or array
            A row for each observation, and a column of numbers or categories for each criterion.
        y : array
            Each row's class. More than two classes are ordered: see ``class_order``.
        sample_weight : array or None
            A weight for each row. A weight of 2 counts a row twice.
        groups : array or None
            A label for each row, such as its patient's. Rows with one label stay in one inner fold.

        Returns
        -------
        self
            The fitted estimator.
        """
        return self._fit(X, y, sample_weight, groups)

    def decision_function(self, X: Any) -> np.ndarray:
        """Score each row.

        Parameters
        ----------
        X : DataFrame or array
            Rows with the columns of the fit.

        Returns
        -------
        ndarray
            The log-odds of ``classes_[1]``. With more classes, the log-probability of each.
        """
        check_is_fitted(self)
        if len(self.classes_) > 2:
            return self.predict_log_proba(X)
        last_class_is_higher = self._fitted.order[1] == 1
        return self._scores(X) if last_class_is_higher else -self._scores(X)

    def predict_log_proba(self, X: Any) -> np.ndarray:
        """Give the logarithm of ``predict_proba``.

        Parameters
        ----------
        X : DataFrame or array
            Rows with the columns of the fit.

        Returns
        -------
        ndarray
            A column for each class, in the order of ``classes_``.
        """
        scores, b = self._scores(X), self._fitted.solution.b
        return log_probabilities(scores, b - b[0])[:, self._fitted.order.argsort()]

    def predict_proba(self, X: Any) -> np.ndarray:
        """Give each row's probability of each class.

        Parameters
        ----------
        X : DataFrame or array
            Rows with the columns of the fit.

        Returns
        -------
        ndarray
            A column for each class, in the order of ``classes_``.
        """
        return np.exp(self.predict_log_proba(X))

    def predict(self, X: Any) -> np.ndarray:
        """Classify each row.

        Parameters
        ----------
        X : DataFrame or array
            Rows with the columns of the fit.

        Returns
        -------
        ndarray
            The most probable class of each row.
        """
        ranks = self._ranks(self._scores(X))
        return self.class_order_[ranks]

    def reasons(
        self, X: Any, *, top: int = 4, adverse: Any = None, against: Any = None
    ) -> pd.DataFrame:
        """Name the columns that most push each row towards the adverse class.

        An effect is a Shapley value in log-odds, against a typical row.

        Parameters
        ----------
        X : DataFrame or array
            Rows with the columns of the fit.
        top : int
            The most reasons to give for a row.
        adverse : label or None
            The lowest or the highest class. None is the predicted class or, for one in between, the
            side of typical that the row is on.
        against : DataFrame, array or None
            The table whose mean criteria count as typical. None is the training table.

        Returns
        -------
        DataFrame
            For each row, ``towards``, then ``reason_1``, ``effect_1`` and so on, the greatest
            first.
        """
        rows = self._criteria(X)
        order = self.class_order_
        effects, ranks = self._effects(rows, against), self._ranks(self._fitted.scores(rows))
        if adverse is not None:
            ranks[:] = len(order) - 1 if is_highest(order, adverse) else 0
        highest = ranks == len(order) - 1
        high = highest | ((ranks > 0) & above_typical(effects))
        signed = np.where(high[:, None], effects, -effects)
        return main_reasons(signed, input_names(self), order[np.where(high, -1, 0)], top, X)

    def to_sql(
        self,
        *,
        dialect: str = "sqlite",
        output: str = "prediction",
        for_class: Any = None,
        rank: int = 1,
        adverse: Any = None,
    ) -> str:
        """The model as one SQL expression on typed columns.

        Parameters
        ----------
        dialect : "sqlite", "duckdb", "postgres" or "mariadb"
            The database.
        output : "prediction", "score", "probability" or "reason"
            The class, the score of ``explain``, a class's probability, or the column that
            ``reasons`` names.
        for_class : label or None
            The class whose probability is wanted. None is the higher of two.
        rank : int
            Which reason. 1 is the greatest.
        adverse : label, optional
            The class to give the reason for, as in ``reasons``.

        Returns
        -------
        str
            An expression with no subquery, for a SELECT or a generated column.
        """
        return self._sql(dialect, sql.Request(output, for_class, rank, adverse))

    def _table(
        self, frame: pd.DataFrame, X: Any, y: Any, sample_weight: Any, groups: Any
    ) -> ChoquetTable:
        weights = row_weights(sample_weight, len(frame))
        classes, labels = encode_classes(y, weights, REGRESSOR)
        listed = self.class_order
        if listed is None:
            warn_of_scores(classes, y, int(np.count_nonzero(weights)))
            listed = order_of_bare_arrays(classes, X, y)
        order = ranked_classes(classes, y, listed, self.positive_class)
        subjects = group_numbers(groups, weights, frame)
        return RankedTable.of(frame, labels, weights, classes, order, self.class_weight, subjects)

    def _known_table(
        self, frame: pd.DataFrame, X: Any, y: Any, sample_weight: Any, groups: Any
    ) -> ChoquetTable:
        weights, classes = row_weights(sample_weight, len(frame)), self._fitted.classes
        labels, order = known_classes(y, weights, classes), self._fitted.order
        subjects = group_numbers(groups, weights, frame)
        return RankedTable.of(frame, labels, weights, classes, order, self.class_weight, subjects)

    def _totals(self, X: Any, for_class: Any) -> Totals:
        """Of two classes, the log-odds of this one, or by default of the higher."""
        event = higher = int(self._fitted.order[1])
        if for_class is not None:
            event = class_position(self.classes_, for_class, "for_class")
        scores = self._scores(X)
        refused = self._fitted.order[self._ranks(scores)] == event
        return Totals(values=scores if event == higher else -scores, event=event, refused=refused)

    def _ranks(self, scores: np.ndarray) -> np.ndarray:
        return (scores[:, None] > self._fitted.turns()).sum(axis=1)

    def _keep(self, fitted: ChoquetModel, problem: ChoquetProblem | None) -> Self:
        solution, two = fitted.solution, len(fitted.classes) == 2
        self.classes_, self.class_order_ = fitted.classes, fitted.classes[fitted.order]
        self.positive_class_ = self.class_order_.tolist()[1] if two else None
        self.threshold_ = fitted.threshold
        self.beta_ = solution.beta.item() if two else solution.beta
        self.intercept_ = -solution.b.item() if two else -solution.b
        return super()._keep(fitted, problem)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = True  # on classes that have no order
        return tags
