"""The parameters and public methods of the estimators whose score is gamma C(x)."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any, Self

import numpy as np
import pandas as pd
import pyomo.environ as pyo
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from lpmodels import sql
from lpmodels.choquet.engines.choose import OWN_SOLVERS, fitted_model
from lpmodels.choquet.engines.edited import fit_edited
from lpmodels.choquet.engines.general import adopt
from lpmodels.choquet.features.scaler import criteria_frame, scaled_rows
from lpmodels.choquet.fit import fit_choquet, starting_model
from lpmodels.choquet.keeping import NO_ROWS, KeepsModel
from lpmodels.choquet.models.problem import ChoquetProblem
from lpmodels.choquet.models.sets import SETS
from lpmodels.choquet.models.statements import KINDS
from lpmodels.choquet.ranges import NoRanges, index_ranges
from lpmodels.choquet.result.diagnosis import STALLED, concerns
from lpmodels.choquet.result.effects import criterion_effects, median_row
from lpmodels.choquet.result.sql import model_sql
from lpmodels.choquet.result.summary import summarise
from lpmodels.choquet.result.utilities import joint_model
from lpmodels.choquet.result.watching import own_copy
from lpmodels.choquet.spec import ChoquetSpec
from lpmodels.common.exceptions import ModelWarning
from lpmodels.common.limits import CRITERIA
from lpmodels.common.progress import showing
from lpmodels.core.estimator import (
    Posed,
    Solving,
    require_training_data,
    restrictions_line,
    warn_unproved,
)
from lpmodels.core.proof import CUT_SHORT
from lpmodels.core.reasons import quantity_reasons
from lpmodels.inputs.frames import input_names, training_frame
from lpmodels.inputs.parameters import check_choice
from lpmodels.solvers.clock import Clock
from lpmodels.solvers.result import Status

_GOALS = {
    "logistic": "minimises the negative log-likelihood of the training {}, plus its penalty",
    "squared": "minimises half the sum of squared errors, plus its penalty",
    "absolute": "minimises the sum of absolute errors, plus its penalty",
    "variance": "minimises the capacity's variance, and meets every pair by the margin",
}


@dataclass(kw_only=True, eq=False, repr=False)
class ChoquetEstimator(KeepsModel):
    """An estimator that fits a capacity and its gamma. A subclass says to what."""

    constraints: str = "auto"
    k: int | str | None = 2
    penalty: float | str = "auto"
    interaction_cost: float = 0.0
    more_important: Any = None
    complements: Any = None
    substitutes: Any = None
    scale: str | None = "auto"
    pull: float | str = "auto"
    knots: Any = None
    directions: Any = "auto"
    blanks: str = "learned"
    special: Any = "auto"
    pool_levels: bool = True
    solver: str = "auto"
    pricing: str = "bnb"
    warm: bool = True
    solver_options: Mapping[str, Any] | None = None
    time_limit: float | None = None
    max_iter: int | None = None
    n_jobs: int | None = None
    random_state: int | None = 0
    verbose: bool = False

    def explain(self, X: Any) -> pd.DataFrame:
        """Split each row's score into a part for each criterion, and the intercept.

        A classifier's score is the log-odds of lying above the lowest class.

        Parameters
        ----------
        X : DataFrame or array
            Rows with the columns of the fit.

        Returns
        -------
        DataFrame
            A column for each criterion, and ``intercept``. Each row sums to its score.
        """
        criteria, solution = self._criteria(X), self._fitted.solution
        names, spare = input_names(self), "intercept"
        while spare in names:
            spare += "_"
        names = [spare if name == "intercept" else name for name in names]
        index = X.index if isinstance(X, pd.DataFrame) else None
        parts = pd.DataFrame(solution.parts(criteria), index, names)
        return parts.assign(intercept=solution.intercept)

    def reasons(
        self, X: Any, *, top: int = 4, adverse: Any = None, against: Any = None
    ) -> pd.DataFrame:
        """Name the columns that most push each row's score to the adverse side.

        An effect is a Shapley value, against a typical row.

        Parameters
        ----------
        X : DataFrame or array
            Rows with the columns of the fit.
        top : int
            The most reasons to give for a row.
        adverse : "high", "low" or None
            The side to explain. None is the side of typical on which each row lies.
        against : DataFrame, array or None
            The table whose mean criteria count as typical. None is the training table.

        Returns
        -------
        DataFrame
            For each row, ``towards``, then ``reason_1``, ``effect_1`` and so on, the greatest
            first.
        """
        effects = self._effects(self._criteria(X), against)
        return quantity_reasons(effects, input_names(self), adverse, top, X)

    def shapley_ranges(self, level: float = 0.9, *, training: Any = None) -> pd.DataFrame:
        """Give the range of each Shapley value over all capacities that fit about as well.

        Those are the capacities that a likelihood-ratio test does not reject. With a ranker's
        ``margin``, they are all that meet the pairs by it.

        Parameters
        ----------
        level : float
            The confidence level of the likelihood-ratio test.
        training : tuple or None
            The (X, y), or (X, y, sample_weight), of the fit. Only a loaded model needs it.

        Returns
        -------
        DataFrame
            For each criterion, its ``shapley`` value, and the ``low`` and ``high`` end.
        """
        check_is_fitted(self)
        values = self.capacity_.shapley().rename_axis("criterion")
        ends = self._given_training(training)._ranges([(name,) for name in values.index], level)
        return values.to_frame("shapley").assign(low=ends[:, 0], high=ends[:, 1])

    def interaction_ranges(
        self, level: float = 0.9, *, pairs: Any = None, training: Any = None
    ) -> pd.DataFrame:
        """Give the range of each interaction index, as ``shapley_ranges`` does for importances.

        Parameters
        ----------
        level : float
            The confidence level of the likelihood-ratio test.
        pairs : list or None
            Pairs of column names. None is every two criteria.
        training : tuple or None
            The (X, y), or (X, y, sample_weight), of the fit. Only a loaded model needs it.

        Returns
        -------
        DataFrame
            For each pair, its ``interaction`` index, and the ``low`` and ``high`` end.
        """
        check_is_fitted(self)
        if pairs is None:
            pairs = combinations(self.capacity_.criteria, 2)
        pairs = [tuple(pair) for pair in pairs]
        if any(len({*pair}) != 2 or len(pair) != 2 for pair in pairs):
            raise ValueError("pairs must list two different column names each, as in [('a', 'b')].")
        values = [self.capacity_.interaction(pair) for pair in pairs]
        index = pd.MultiIndex.from_tuples(pairs, names=["first", "second"])
        ends = self._given_training(training)._ranges(pairs, level)
        return pd.DataFrame({"interaction": values, "low": ends[:, 0], "high": ends[:, 1]}, index)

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
        output : "prediction", "score" or "reason"
            What ``predict`` gives, which is also the score, or the column that ``reasons`` names.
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
        self, X: Any = None, y: Any = None, *, sample_weight: Any = None, joint: bool = False
    ) -> pyo.ConcreteModel:
        """Build the Pyomo model of the scaled training rows, to inspect, export or edit.

        Only a loaded or unpickled model needs the data of its fit. It keeps them for ``fit_pyomo``
        and ``from_pyomo``.

        Parameters
        ----------
        X : DataFrame, array or None
            The rows of the fit.
        y : array, pairs or None
            The target of the fit.
        sample_weight : array or None
            The weights of the fit, if it had any.
        joint : bool
            Whether learned utilities are variables too. That model is not convex.

        Returns
        -------
        ConcreteModel
            A new model, which holds the solution and any edit.
        """
        check_choice("joint", joint, [False, True])
        if any(given is not None for given in (X, y, sample_weight)):
            if X is None or y is None:
                raise ValueError("to_pyomo takes both the X and the y of the fit, or neither.")
            check_is_fitted(self)
            require_training_data(self, X, y, sample_weight, "to_pyomo")
            self._take_rows(X, y, sample_weight)
        problem, fit = self._known_problem(), self._fitted.fit
        if joint:
            return joint_model(self._fitted)
        if fit.edit and fit.edit.model is not None:
            return fit.edit.model.clone()
        if fit.edit:
            message = f"A saved model does not hold its edits ({fit.edit}). Make them again."
            warnings.warn(message, ModelWarning, stacklevel=2)
        generated = self.solver_ in OWN_SOLVERS or bool(fit.history)
        return fitted_model(problem, fit.solution, generated)

    def fit_pyomo(self, model: pyo.ConcreteModel) -> Self:
        """Fit a model from ``to_pyomo`` with rows, variables or objective terms of your own.

        Under "minmax", terms are generated until the edited problem is proved.

        Parameters
        ----------
        model : ConcreteModel
            The edited model. It need not be solved, and is not changed.

        Returns
        -------
        self
            The estimator, whose objective, bound and status now refer to the edited problem.
        """
        problem, solving = self._known_problem(), Solving.of(self._solving_now())
        with showing(self.verbose, "Solving the edited model"):
            fit, solver = fit_edited(problem, model, solving, Clock(solving.time_limit))
        return self._keep(self._fitted.with_capacity(fit, solver), problem)._warn(problem)

    def from_pyomo(self, model: pyo.ConcreteModel) -> Self:
        """Take over the solution of a model from ``to_pyomo`` that was edited and solved.

        Parameters
        ----------
        model : ConcreteModel
            The model, with a value for each variable.

        Returns
        -------
        self
            The estimator, whose objective, bound and status refer to the problem without the edits.
        """
        problem = self._known_problem()
        fit = adopt(problem, model, Clock(self.time_limit))
        return self._keep(self._fitted.with_capacity(fit, self.solver_), problem)._warn(problem)

    def summary(self) -> str:
        """Describe the fitted model in text.

        Returns
        -------
        str
            Shapley values, directions and interactions, then objective, bound and status.
        """
        check_is_fitted(self)
        given = restrictions_line(self, (*KINDS, "interaction_cost", "class_weight", "margin"))
        return summarise(self._fitted, given, self._on_data())

    def _fit(self, X: Any, y: Any, sample_weight: Any, groups: Any) -> Self:
        self._begin(y)
        spec = ChoquetSpec.of(self._given)
        frame = training_frame(self, X, CRITERIA, y)
        with showing(self.verbose, "Building the Choquet model"):
            rows = self._table(frame, X, y, sample_weight, groups).weighted()
            done = fit_choquet(spec, rows)
        self._statistics, self._sample, self._unit = done.statistics, done.sample, done.unit
        self._rows = own_copy(rows)
        self._keep(done.model, done.problem)
        return self._warn(done.problem, stacklevel=4)

    def _starting_model(self, X: Any, y: Any) -> pyo.ConcreteModel:
        spec = ChoquetSpec.of(self.get_params())
        frame = training_frame(self, X, CRITERIA)
        return starting_model(spec, self._table(frame, X, y, None, None))

    def _posed(self) -> Posed:
        spec = ChoquetSpec.of(self.get_params(deep=False))
        if getattr(self, "_fitted", None) and self._fitted.loss == "variance":
            spec = spec.for_observations(0)  # with a margin, or for want of pairs
        posed = spec.outline
        kind = SETS.get(getattr(self, "constraints_", ""), posed.capacities).rivals
        stated = " that meets the statements" if any(spec.statements.values()) else ""
        return Posed(
            loss=posed.loss,
            kind=posed.kind,
            maximize=False,
            goal=_GOALS[posed.loss].format("pairs" if self._target == "pairs" else "rows"),
            rivals=f"{kind} of this order{stated}, with these directions and this scaling,",
        )

    def _sql(self, dialect: str, request: sql.Request) -> str:
        check_is_fitted(self)
        row = sql.Row(dialect, self._source)
        return model_sql(self._fitted, self._statistics.means, row, request)

    def _criteria(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        return scaled_rows(self._fitted.criteria, criteria_frame(self, self._fitted.criteria, X))

    def _scores(self, X: Any) -> np.ndarray:
        criteria = self._criteria(X)
        return self._fitted.scores(criteria)

    def _ranges(
        self, indices: Sequence[Sequence[str]], level: float, seconds: float | None = None
    ) -> np.ndarray:
        """Both ends for each criterion or pair. A column that is not used has 0 and 0."""
        if self._problem is None:
            raise NoRanges(NO_ROWS)
        settings = self._solving_now()
        if seconds:
            settings["time_limit"] = seconds
        solving = Solving.of(settings)
        places = {name: i for i, name in enumerate(self._problem.names)}
        used = np.array([places.keys() >= {*map(str, names)} for names in indices], bool)
        members = [
            tuple(sorted(places[str(name)] for name in indices[at]))
            for at in np.flatnonzero(used).tolist()
        ]
        ends = np.zeros((len(indices), 2))
        with showing(self.verbose, "Searching for the ranges"):
            fit = self._fitted.fit
            ends[used] = index_ranges(self._problem, fit, members, level, self._unit, solving)
        return ends

    def _effects(self, rows: np.ndarray, against: Any) -> np.ndarray:
        typical = self._statistics.means or median_row(self._fitted.criteria)
        if against is not None:
            typical = self._criteria(against).mean(axis=0).tolist()
        return self.gamma_ * criterion_effects(self.capacity_, rows, typical)

    def _warn(self, problem: ChoquetProblem, stacklevel: int = 3) -> Self:
        fit = self._fitted.fit
        if self.status_ in (*CUT_SHORT, Status.STALLED):
            proof = f"objective {fit.objective:.8g}, bound {fit.bound:.8g}"
            advice = STALLED if fit.status == Status.STALLED else ""
            warn_unproved(self.status_, proof, advice)
        for message in concerns(problem, fit, self._fitted.tuned.stopped):
            warnings.warn(message, ModelWarning, stacklevel=stacklevel)
        return self

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = self.scale is not None
        return tags
