"""What the rule models share that predict a number from one score, and decide no class."""

from typing import Any, Self

import pandas as pd
import pyomo.environ as pyo
from sklearn.utils.validation import check_is_fitted

from lpmodels import sql
from lpmodels.core.reasons import quantity_reasons
from lpmodels.inputs.frames import input_names
from lpmodels.lad.base import RuleEstimator
from lpmodels.lad.result.overview import overview_lines
from lpmodels.lad.result.scorecard import Scorecard, regression_card
from lpmodels.losses import REGRESSION_LOSSES


class OneScoreEstimator(RuleEstimator):
    """The loss says what the score means."""

    def explain(self, X: Any) -> pd.DataFrame:
        """What each rule and term, and the intercept, add to each row's score.

        Parameters
        ----------
        X : DataFrame or array
            Rows with the columns of the fit.

        Returns
        -------
        DataFrame
            A column for each part. A row's entries sum to its prediction, or for "poisson" to the
            logarithm of that.
        """
        return self._parts(X, 0, 0.0)

    def scorecard(self) -> Scorecard:
        """The model as points: a base, each column's bands, linear terms, then the interactions.

        Returns
        -------
        Scorecard
            The table of points, which prints as a card.
        """
        check_is_fitted(self)
        return regression_card(self._fitted, self._statistics.counts)

    def reasons(
        self, X: Any, *, top: int = 4, adverse: str | None = None, against: Any = None
    ) -> pd.DataFrame:
        """The columns that most push each row's score up, or down.

        An effect is a Shapley value against a typical row.

        Parameters
        ----------
        X : DataFrame or array
            Rows with the columns of the fit.
        top : int
            The most reasons for a row.
        adverse : "high" or "low", optional
            The side to give reasons for. By default it is the side on which each row lies.
        against : DataFrame or array, optional
            The table whose rows count as typical. By default it is the training table.

        Returns
        -------
        DataFrame
            For each row ``towards``, then ``reason_1``, ``effect_1``, ``reason_2`` and so on, from
            the greatest effect down. They are blank where a row has fewer reasons.
        """
        [effects] = self._effects(self._table(X), against)
        return quantity_reasons(effects, input_names(self), adverse, top, X)

    def to_sql(
        self,
        *,
        dialect: str = "sqlite",
        output: str = "prediction",
        rank: int = 1,
        adverse: str | None = None,
    ) -> str:
        """The model as one SQL expression on typed columns.

        Parameters
        ----------
        dialect : "sqlite", "duckdb", "postgres" or "mariadb"
            The database.
        output : "prediction", "score", "points" or "reason"
            What ``predict`` gives, what ``explain`` sums to, the total of ``scorecard()``, or the
            column that ``reasons`` names.
        rank : int
            Which reason. 1 is the greatest.
        adverse : "high" or "low", optional
            The side to give the reason for, as in ``reasons``.

        Returns
        -------
        str
            An expression with no subquery, for a SELECT or a generated column.
        """
        return self._sql(dialect, sql.Request(output, None, rank, adverse))

    def to_pyomo(
        self, X: Any = None, y: Any = None, *, sample_weight: Any = None, budget: bool = False
    ) -> pyo.ConcreteModel:
        """The master problem over the fitted rules and the training rows.

        Parameters
        ----------
        X, y, sample_weight : optional
            Those of the fit. Only a loaded or unpickled model needs them, and it keeps them for
            ``from_pyomo`` and ``fit_pyomo``.
        budget : bool
            Whether to include all candidate rules, with ``max_rules`` as a row.

        Returns
        -------
        pyomo.ConcreteModel
            A model to inspect, edit or export. Its variables hold the solution.
        """
        return self._to_pyomo(X, y, sample_weight, 0, budget)

    def fit_pyomo(self, model: pyo.ConcreteModel) -> Self:
        """Generate rules for a model from ``to_pyomo``, with your edits, until it is proved.

        The solvers and limits are those of the present parameters.

        Parameters
        ----------
        model : pyomo.ConcreteModel
            The edit may add rows, variables and objective terms. It is refused if it names a rule's
            weight, which a new rule would evade.

        Returns
        -------
        self
            The estimator, with the new rules and weights.
        """
        return self._fit_pyomo(model, 0)

    def from_pyomo(self, model: pyo.ConcreteModel) -> Self:
        """Take over the solution of a model from ``to_pyomo`` that was edited and solved.

        Parameters
        ----------
        model : pyomo.ConcreteModel
            The model, with the solution in its variables.

        Returns
        -------
        self
            The estimator, with the new rules and weights.
        """
        return self._from_pyomo(model, 0)

    def summary(self) -> str:
        """The rules with their weights and coverage, then objective, bound and status.

        Past 30 rules it opens with the columns by importance, and the strongest interactions.

        Returns
        -------
        str
            Text to print.
        """
        check_is_fitted(self)
        loss = REGRESSION_LOSSES[self.loss_]
        heading = (
            f"The {loss.prediction_name} is {loss.prediction_words} of the weights of the rules "
            "that hold."
        )
        lines = [*overview_lines(self._fitted), heading, *self._rule_lines()[0]]
        return "\n".join([*lines, *self._closing_lines()])
