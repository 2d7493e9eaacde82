"""The large-margin LAD classifier."""

import copy
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, Self

import numpy as np
import pandas as pd
import pyomo.environ as pyo
from sklearn.base import ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from lpmodels import sql
from lpmodels.core.reasons import main_reasons
from lpmodels.core.totals import Totals
from lpmodels.inputs.arrays import one_per_row
from lpmodels.inputs.class_order import with_order_of_bare_arrays
from lpmodels.inputs.frames import input_names, prediction_frame
from lpmodels.inputs.parameters import check_number
from lpmodels.lad.base import RuleEstimator
from lpmodels.lad.result.deciders import Decider, decider_of
from lpmodels.lad.result.overview import overview_lines
from lpmodels.lad.result.rounding import require_rare_event, require_roundable, rounded_model
from lpmodels.lad.result.rules import RuleModel
from lpmodels.lad.result.scale import card_scale, checked_scale, event_of
from lpmodels.lad.result.scorecard import Scorecard
from lpmodels.lad.result.sql import NEED_CALIBRATION
from lpmodels.lad.spec import ORDERED_LOSSES, classifier_spec
from lpmodels.lad.tasks import Task


@dataclass(kw_only=True, eq=False, repr=False)
class LADClassifier(ClassifierMixin, RuleEstimator):
    """Weighted rules for classes, learned by column generation.

    The loss is logistic, ordinal, or that of the large-margin problem (MP) of Bonates (2009).

    Parameters
    ----------
    C, nu : float or None
        Either asks for (MP): the cost of a violation, or the share of each class that may fall
        inside its margin. ``nu="auto"`` is tuned.
    loss : "auto", "hinge", "squared_hinge", "logistic", "ordinal" or "hamming"
        "auto" is "hinge" given C or nu, else "logistic". "hamming" gives an OR of ANDs.
        "ordinal" gives ordered classes one score f, with P(y <= c) = expit(threshold_c - f).
    penalty : float or "auto"
        The price of a unit of weight under a smooth loss, or of a rule under Hamming's.
    threshold : "middle" or "zero"
        Where the discriminant is cut: in the middle of the margin, or at 0 as in Bonates (2009).
    class_weight : "auto", "balanced", dict or None
        What an error on a row of each class costs. "auto" is "balanced" with nu, else None.
        Under the ordinal loss it is a factor on the weights of the class's rows.
    positive_class : label or None
        Of two classes, the one for which positive weights speak. None is the last.
    class_order : list or None
        Under the ordinal loss, the classes from lowest to highest. None takes an ordered
        categorical's order, or sorts.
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
    log_odds : bool or "auto"
        Whether the logistic loss leaves the rows unweighted, so that the weights are true log-odds.
        Otherwise the classes weigh the same. "auto" is True.
    directions : dict or None
        {column: +1} if more of it must never lower the score, or -1 if never raise it.
    max_rules, exclude, min_coverage, min_purity
        Limits on the rules: their number; columns that they may not use; the
        least share of all rows that each covers; the least share of those that are of its class.
    points : int or None
        Gives whole-number weights of at most this size, whose total sets the risk.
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
    rules_, terms_, intercept_, cut_
        The model.
    class_order_, thresholds_
        Under the ordinal loss, the classes from lowest to highest and the thresholds between them.
        ``cut_`` then holds the scores past which a higher class is the likeliest. Otherwise None.
    objective_, bound_, status_, history_
        Its objective, the proven bound, why the fit stopped, and a row for each round.
    best_params_, path_
        The parameters that fit this model again without tuning; the candidates that were tried.

    Examples
    --------
    >>> import lpmodels as lp
    >>> table = lp.load_dataset("slides")
    >>> X, y = table.drop(columns="class"), table["class"]
    >>> model = lp.LADClassifier(nu=0.5, max_degree=2).fit(X, y)
    >>> model.predict(X).tolist()
    ['+', '+', '+', '-', '-', '-']
    >>> print(model.status_, round(model.objective_, 3))
    optimal 1.333
    """

    C: float | None = None
    nu: float | str | None = None
    log_odds: bool | str = "auto"
    threshold: Literal["middle", "zero"] = "middle"
    class_weight: Mapping[Any, float] | str | None = "auto"
    positive_class: Any = None
    class_order: Any = None
    points: int | None = None
    min_purity: float = 0.0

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
        if self.loss in ORDERED_LOSSES and self.class_order is None:
            y = with_order_of_bare_arrays(X, y)
        return self._fit(X, y, sample_weight, groups)

    def discriminant(self, X: Any) -> np.ndarray:
        """The discriminant Delta of Bonates (2009): the sum of the weights that apply to a row.

        Parameters
        ----------
        X : DataFrame or array
            Rows with the columns of the fit.

        Returns
        -------
        ndarray
            A number a row, for ``positive_class_`` or the higher classes. With more than two
            classes in no order, a column for each.
        """
        scores = self._scores(X)
        return scores[:, 0] if scores.shape[1] == 1 else scores

    def decision_function(self, X: Any) -> np.ndarray:
        """The discriminant less the cut.

        Parameters
        ----------
        X : DataFrame or array
            Rows with the columns of the fit.

        Returns
        -------
        ndarray
            A number a row, positive for ``classes_[1]``. With more classes, a column for each,
            which under the ordinal loss is its log-probability.
        """
        scores = self._scores(X)
        return self._decider.decision_function(scores)

    def predict(self, X: Any) -> np.ndarray:
        """The side of the cut, or the class of the highest score. A tie goes to the first.

        Parameters
        ----------
        X : DataFrame or array
            Rows with the columns of the fit.

        Returns
        -------
        ndarray
            A label of ``classes_`` for each row.
        """
        scores = self._scores(X)
        return self.classes_[self._decider.winners(scores)]

    def predict_proba(self, X: Any) -> np.ndarray:
        """Probabilities calibrated on held-out rows, with the classes as common as in training.

        Parameters
        ----------
        X : DataFrame or array
            Rows with the columns of the fit.

        Returns
        -------
        ndarray
            A row for each row of X, and a column for each of ``classes_``.
        """
        return np.exp(self.predict_log_proba(X))

    def predict_log_proba(self, X: Any) -> np.ndarray:
        """The logarithm of ``predict_proba``.

        Parameters
        ----------
        X : DataFrame or array
            Rows with the columns of the fit.

        Returns
        -------
        ndarray
            A row for each row of X, and a column for each of ``classes_``.
        """
        scores = self._scores(X)
        return self._calibrated().log_probabilities(scores)

    def decide(self, X: Any) -> np.ndarray:
        """Like ``predict``, but a row in a tie stays unclassified, as in Bonates (2009).

        Parameters
        ----------
        X : DataFrame or array
            Rows with the columns of the fit.

        Returns
        -------
        ndarray
            A label or None for each row.
        """
        scores = self._scores(X)
        decisions = self.classes_[self._decider.winners(scores)].astype(object)
        decisions[self._decider.ties(scores)] = None
        return decisions

    def explain(self, X: Any, *, for_class: Any = None) -> pd.DataFrame:
        """What each rule and term, and the intercept, add to each row's score.

        Parameters
        ----------
        X : DataFrame or array
            Rows with the columns of the fit.
        for_class : label, optional
            Where each class has its own rules, the one to explain. By default the predicted one.

        Returns
        -------
        DataFrame
            A column for each part. A row's entries sum to its discriminant less the cut, or under
            the ordinal loss less the first threshold.
        """
        table = self._table(X)
        parts = self._decider.parts(table, for_class)
        return parts.set_axis(X.index) if isinstance(X, pd.DataFrame) else parts

    def scorecard(
        self,
        *,
        for_class: Any = None,
        pdo: float | None = None,
        base_score: float = 600.0,
        base_odds: float = 50.0,
    ) -> Scorecard:
        """The model as points: a base, each column's bands, linear terms, then the interactions.

        Parameters
        ----------
        for_class : label, optional
            The class that the points speak for, by default the positive one. They are its log-odds,
            or the weights if those are whole numbers.
        pdo : float, optional
            Scales the card: each ``pdo`` points more double the odds against that class.
        base_score, base_odds : float
            With ``pdo``, a total of ``base_score`` stands for odds of ``base_odds`` to 1 against.

        Returns
        -------
        Scorecard
            The table of points, which prints as a card.
        """
        check_is_fitted(self)
        check_number("pdo", pdo, above=0, also=[None])
        check_number("base_score", base_score)
        check_number("base_odds", base_odds, above=0)
        counts = self._statistics.counts
        return self._calibrated().card(counts, for_class, pdo, base_score, base_odds)

    def totals(self, X: Any) -> np.ndarray:
        """Each row's total on ``scorecard()``, as ``to_sql(output="points")`` gives it.

        Parameters
        ----------
        X : DataFrame or array
            Rows with the columns of the fit.

        Returns
        -------
        ndarray
            A number a row, which for a rounded model is an integer. With more than two classes in
            no order, a column for each.
        """
        scores, model = self._scores(X), self._complete()
        totals = np.column_stack([card_scale(model, at)(own) for at, own in enumerate(scores.T)])
        if model.rounding is not None:
            totals = totals.round().astype(int)
        return totals[:, 0] if totals.shape[1] == 1 else totals

    def rounded(
        self,
        *,
        pdo: float = 20.0,
        base_score: float = 600.0,
        base_odds: float = 50.0,
        for_class: Any = None,
    ) -> Self:
        """A copy of this model of two classes, whose ``scorecard()`` is whole points.

        Its probabilities, predictions, reasons and SQL all come from those points. Its summary
        and card say what the rounding cost, and it claims no optimum.

        Parameters
        ----------
        pdo : float
            Each ``pdo`` points more double the odds against ``for_class``.
        base_score, base_odds : float
            A total of ``base_score`` stands for odds of ``base_odds`` to 1 against that class.
        for_class : label, optional
            The class whose risk falls as the total rises. By default it is the positive one. It
            must be given if ``positive_class`` was not, and that class has over 60% of the rows.

        Returns
        -------
        LADClassifier
            A new fitted estimator. This one is unchanged.

        Examples
        --------
        >>> import lpmodels as lp
        >>> import pandas as pd
        >>> X = pd.DataFrame({"age": range(20, 60)})
        >>> model = lp.LADClassifier(penalty=1, max_degree=1, cuts={"age": [40]}).fit(X, X.age > 40)
        >>> card = model.rounded(pdo=20, base_score=600, base_odds=50).scorecard()
        >>> bool((card.points % 1 == 0).all())
        True
        """
        check_is_fitted(self)
        require_roundable(self._fitted)
        if for_class is None and self._given["positive_class"] is None:
            require_rare_event(self._fitted, self._statistics.counts)
        scale = checked_scale(event_of(self._fitted, for_class), pdo, base_score, base_odds)
        task = None if self._training is None else self._training.merged
        return copy.copy(self)._keep(rounded_model(self._complete(), scale, task))

    def reasons(
        self, X: Any, *, top: int = 4, adverse: Any = None, against: Any = None
    ) -> pd.DataFrame:
        """The columns that most push each row towards a class.

        An effect is a Shapley value in log-odds, against a typical row.

        Parameters
        ----------
        X : DataFrame or array
            Rows with the columns of the fit.
        top : int
            The most reasons for a row.
        adverse : label, optional
            The class to give reasons for. By default it is each row's predicted class. Of ordered
            classes it is the lowest or the highest, and a row predicted in between goes by the side
            of typical that it is on.
        against : DataFrame or array, optional
            The table whose rows count as typical. By default it is the training table.

        Returns
        -------
        DataFrame
            For each row ``towards``, then ``reason_1``, ``effect_1``, ``reason_2`` and so on, from
            the greatest effect down. They are blank where a row has fewer reasons.
        """
        table, decider = self._table(X), self._calibrated()
        of_sets = list(self._effects(table, against))
        if adverse is None:
            at = decider.towards(self._fitted.scores(table), of_sets)
        else:
            at = np.full(table.rows, decider.adverse(adverse))
        signs = np.array([decider.signs(towards) for towards in range(len(self.classes_))])[at]
        signed = (signs[:, [k]] * own for k, own in enumerate(of_sets))
        effects = decider.slope * sum(signed, np.zeros_like(of_sets[0]))
        return main_reasons(effects, input_names(self), self.classes_[at], top, X)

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
        output : "prediction", "score", "probability", "points" or "reason"
            The class, the score that ``explain`` sums to, a class's probability, the total of
            ``scorecard()``, or the column that ``reasons`` names.
        for_class : label, optional
            Whose score, probability or points, among more than two classes. Of two, the score is
            that of ``positive_class_``, and so by default are the others. Ordered classes share
            their score and points.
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

    def to_pyomo(
        self,
        X: Any = None,
        y: Any = None,
        *,
        sample_weight: Any = None,
        for_class: Any = None,
        budget: bool = False,
    ) -> pyo.ConcreteModel:
        """The master problem over the fitted rules and the training rows.

        Parameters
        ----------
        X, y, sample_weight : optional
            Those of the fit. Only a loaded or unpickled model needs them, and it keeps them for
            ``from_pyomo`` and ``fit_pyomo``.
        for_class : label, optional
            Whose rules are meant. Give it if each class has its own rules, and only then.
        budget : bool
            Whether to include all candidate rules, with ``max_rules`` and ``points`` as rows.

        Returns
        -------
        pyomo.ConcreteModel
            A model to inspect, edit or export. Its variables hold the solution.
        """
        self._require_unrounded("to_pyomo")
        return self._to_pyomo(X, y, sample_weight, self._output(for_class), budget)

    def fit_pyomo(self, model: pyo.ConcreteModel, *, for_class: Any = None) -> Self:
        """Generate rules for a model from ``to_pyomo``, with your edits, until it is proved.

        The solvers and limits are those of the present parameters.

        Parameters
        ----------
        model : pyomo.ConcreteModel
            The edit may add rows, variables and objective terms. It is refused if it names a rule's
            weight, which a new rule would evade.
        for_class : label, optional
            The class that was given to ``to_pyomo``.

        Returns
        -------
        self
            The estimator, with the new rules and weights.
        """
        self._require_unrounded("fit_pyomo")
        return self._fit_pyomo(model, self._output(for_class))

    def from_pyomo(self, model: pyo.ConcreteModel, *, for_class: Any = None) -> Self:
        """Take over the solution of a model from ``to_pyomo`` that was edited and solved.

        Parameters
        ----------
        model : pyomo.ConcreteModel
            The model, with the solution in its variables.
        for_class : label, optional
            The class that was given to ``to_pyomo``.

        Returns
        -------
        self
            The estimator, with the new rules and weights.
        """
        self._require_unrounded("from_pyomo")
        return self._from_pyomo(model, self._output(for_class))

    def summary(self) -> str:
        """The rules with their weights and coverage, then objective, bound and status.

        Past 30 rules it opens with the columns by importance, and the strongest interactions.

        Returns
        -------
        str
            Text to print.
        """
        check_is_fitted(self)
        lines = self._decider.lines(self._listed(self._statistics.counts), self._complete)
        return "\n".join([*overview_lines(self._fitted), *lines, *self._closing_lines()])

    def _sql(self, dialect: str, request: sql.Request) -> str:
        check_is_fitted(self)
        row = sql.Row(dialect, self._source)
        decider = self._calibrated() if request.output in NEED_CALIBRATION else self._decider
        return decider.to_sql(self._statistics.counts, input_names(self), row, request)

    def _totals(self, X: Any, for_class: Any) -> Totals:
        """Of two classes, the totals on the card of this one."""
        scores = self._scores(X)
        return self._calibrated().totals(scores, for_class)

    _spec = staticmethod(classifier_spec)

    def _known_target(self, y: Any, weights: np.ndarray) -> np.ndarray:
        at, labels = pd.factorize(one_per_row(y, len(weights), "y"))
        return self._decider.coded(labels.tolist())[at]

    def _task_on(self, X: Any, y: Any, sample_weight: Any) -> Task:
        rows = len(prediction_frame(self, X, ()))
        return super()._task_on(X, self._decider.declared(y, rows), sample_weight)

    @property
    def _decider(self) -> Decider:
        return decider_of(self._fitted)

    def _calibrated(self) -> Decider:
        return decider_of(self._complete())

    def _keep(self, fitted: RuleModel) -> Self:
        super()._keep(fitted)
        decider, sets = self._decider, fitted.sets
        self.classes_: np.ndarray = decider.classes
        self.nu_ = fitted.value if fitted.parameter == "nu" else None
        self.positive_class_, self.class_order_ = decider.positive_class, decider.class_order
        self.r_, self.s_ = self._each([s.r for s in sets]), self._each([s.s for s in sets])
        self.cut_, self.thresholds_ = self._each(decider.cuts), decider.thresholds
        return self

    def _output(self, for_class: Any) -> int:
        check_is_fitted(self)
        return self._decider.output(for_class)

    def _require_unrounded(self, method: str) -> None:
        check_is_fitted(self)
        if self._fitted.rounding is not None:
            raise ValueError(
                f"Rounded points solve no Pyomo model. Call {method} on the model that was fitted, "
                "and round it afterwards."
            )

    def _complete(self) -> RuleModel:
        """Where nothing was tuned, the first call fits the folds that calibrate."""
        if self._decider.calibrated:
            return self._fitted
        return self._known_training().calibrated(self._fitted)
