"""What the estimators whose score is gamma C(x) share."""

import copy
import math
import warnings
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
import pyomo.environ as pyo
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from lpmodels import sql
from lpmodels.choquet.engines.choose import OWN_SOLVERS, fitted_model
from lpmodels.choquet.engines.edited import fit_edited
from lpmodels.choquet.engines.general import adopt
from lpmodels.choquet.features.learning import Learner
from lpmodels.choquet.features.scaler import criteria_frame, scaled_rows, scaler_of
from lpmodels.choquet.features.table import Table
from lpmodels.choquet.fit import fit_choquet
from lpmodels.choquet.folds import METRICS
from lpmodels.choquet.learned import joined_again
from lpmodels.choquet.models.choquistic import build_model
from lpmodels.choquet.models.problem import ChoquetProblem
from lpmodels.choquet.models.sets import SETS
from lpmodels.choquet.models.statements import KINDS
from lpmodels.choquet.ranges import NoRanges, index_ranges
from lpmodels.choquet.result.diagnosis import STALLED, concerns, thin_directions
from lpmodels.choquet.result.effects import criterion_effects, mean_row, median_row
from lpmodels.choquet.result.fitted import ChoquetModel
from lpmodels.choquet.result.importance import Sample, data_importances, sample_rows
from lpmodels.choquet.result.saved import State, model_of, state_of
from lpmodels.choquet.result.sql import score_sql
from lpmodels.choquet.result.summary import summarise
from lpmodels.choquet.result.utilities import joint_model, utility_table
from lpmodels.choquet.result.verify import checks, posed_problem
from lpmodels.choquet.spec import ChoquetSpec
from lpmodels.common.exceptions import ModelWarning
from lpmodels.common.limits import CRITERIA
from lpmodels.common.progress import showing
from lpmodels.core.estimator import (
    Estimator,
    Posed,
    Solving,
    require_training_data,
    restrictions_line,
    warn_unproved,
)
from lpmodels.core.proof import CUT_SHORT
from lpmodels.core.reasons import quantity_reasons
from lpmodels.core.records import Statistics
from lpmodels.core.verdict import Check
from lpmodels.inputs.frames import input_names, record_inputs, training_frame
from lpmodels.inputs.parameters import check_choice
from lpmodels.solvers.clock import Clock
from lpmodels.solvers.result import Status
from lpmodels.tuning.search import path_frame

_NO_ROWS = (
    "A loaded or unpickled model holds no training rows. Give them again: to_pyomo(X, y), or "
    "training=(X, y) for ranges and necessary preferences."
)
_GOALS = {
    "logistic": "minimises the negative log-likelihood of the training {}, plus its penalty",
    "squared": "minimises half the sum of squared errors, plus its penalty",
    "absolute": "minimises the sum of absolute errors, plus its penalty",
    "variance": "minimises the capacity's variance, and meets every pair by the margin",
}


@dataclass(kw_only=True, eq=False, repr=False)
class ChoquetEstimator(Estimator):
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

    _State = State
    _target: ClassVar[str]  # as in ``ChoquetProblem``

    def explain(self, X: Any) -> pd.DataFrame:
        """Each criterion's part of each row's score, and the intercept. They sum to the score.

        A classifier's score is the log-odds of lying above the lowest class.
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
        """The columns that most push each row's score to the ``adverse`` side, "high" or "low".

        None is the side on which the row lies. An effect is a Shapley value against the mean
        criteria of the training table, or of the table ``against``.
        """
        effects = self._effects(self._criteria(X), against)
        return quantity_reasons(effects, input_names(self), adverse, top, X)

    def shapley_ranges(self, level: float = 0.9, *, training: Any = None) -> pd.DataFrame:
        """Each criterion's ``shapley`` value, and its ``low`` and ``high`` end over all capacities
        that fit about as well: those that a likelihood-ratio test at this level does not reject.

        With a ranker's ``margin``, they are all the capacities that meet the pairs by it. A loaded
        model needs ``training``: the (X, y), or (X, y, sample_weight), of its fit.
        """
        check_is_fitted(self)
        values = self.capacity_.shapley().rename_axis("criterion")
        ends = self._given_training(training)._ranges([(name,) for name in values.index], level)
        return values.to_frame("shapley").assign(low=ends[:, 0], high=ends[:, 1])

    def interaction_ranges(
        self, level: float = 0.9, *, pairs: Any = None, training: Any = None
    ) -> pd.DataFrame:
        """The same for the ``interaction`` index of each two criteria, or of the listed pairs."""
        check_is_fitted(self)
        pairs = [*map(tuple, combinations(self.capacity_.criteria, 2) if pairs is None else pairs)]
        if any(len({*pair}) != 2 or len(pair) != 2 for pair in pairs):
            raise ValueError("pairs must list two different column names each, as in [('a', 'b')].")
        values = [self.capacity_.interaction(pair) for pair in pairs]
        index = pd.MultiIndex.from_tuples(pairs, names=["first", "second"])
        ends = self._given_training(training)._ranges(pairs, level)
        return pd.DataFrame({"interaction": values, "low": ends[:, 0], "high": ends[:, 1]}, index)

    def to_sql(self, *, dialect: str = "sqlite", output: str = "prediction") -> str:
        """A SQL expression for the "prediction", which is also the "score"."""
        check_choice("output", output, sql.OUTPUTS)
        row, score = self._score_sql(dialect)
        return row.select(score)

    def to_pyomo(
        self, X: Any = None, y: Any = None, *, sample_weight: Any = None, joint: bool = False
    ) -> pyo.ConcreteModel:
        """A new model of the scaled training rows, holding the solution and any edit.

        A loaded or unpickled model needs the X, y and ``sample_weight`` of its fit, and keeps them
        for ``fit_pyomo`` and ``from_pyomo``. With ``joint``, learned utilities are variables too.
        That model is not convex.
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
        if fit.edit and fit.edit.model is None:
            message = f"A saved model does not hold its edits ({fit.edit}). Make them again."
            warnings.warn(message, ModelWarning, stacklevel=2)
        if fit.edit and fit.edit.model:
            return fit.edit.model.clone()
        return fitted_model(problem, fit.solution, self.solver_ in OWN_SOLVERS or bool(fit.history))

    def fit_pyomo(self, model: pyo.ConcreteModel) -> Self:
        """Fit a model from ``to_pyomo`` with rows, variables or objective terms of your own.

        The model need not be solved, and is not changed. Under "minmax", terms are generated until
        the edited problem is proved. The objective, bound and status refer to that problem.
        """
        problem, solving = self._known_problem(), Solving.of(self._solving_now())
        with showing(self.verbose, "Solving the edited model"):
            fit, solver = fit_edited(problem, model, solving, Clock(solving.time_limit))
        return self._keep(self._fitted.with_capacity(fit, solver), problem)._warn(problem)

    def from_pyomo(self, model: pyo.ConcreteModel) -> Self:
        """Take over the solution of a model from ``to_pyomo`` that was edited and solved.

        The objective, bound and status refer to the problem without the edits.
        """
        problem = self._known_problem()
        fit = adopt(problem, model, Clock(self.time_limit))
        return self._keep(self._fitted.with_capacity(fit, self.solver_), problem)._warn(problem)

    def summary(self) -> str:
        """Shapley values, directions and interactions, then objective, bound and status."""
        check_is_fitted(self)
        given = restrictions_line(self, (*KINDS, "interaction_cost", "class_weight", "margin"))
        return summarise(self._fitted, given, self._on_data())

    def _table(self, frame: pd.DataFrame, X: Any, y: Any, sample_weight: Any, groups: Any) -> Table:
        """The observations, checked. ``frame`` is X as a table."""
        raise NotImplementedError

    def _fit(self, X: Any, y: Any, sample_weight: Any, groups: Any) -> Self:
        self._begin(y)
        spec, frame = ChoquetSpec.of(self._given), training_frame(self, X, CRITERIA, y)
        with showing(self.verbose, "Building the Choquet model"):
            rows = self._table(frame, X, y, sample_weight, groups).weighted()
            fitted, problem, rows = fit_choquet(spec, rows)
        scaled, self._unit = rows.scaled(fitted.criteria), rows.unit
        self._statistics = Statistics(means=mean_row(scaled, rows.row_weights))
        self._sample: Sample | None = sample_rows(scaled, rows.row_weights)
        for message in thin_directions(fitted.criteria, scaled, rows.row_weights / rows.row_unit):
            warnings.warn(message, ModelWarning, stacklevel=3)
        return self._keep(fitted, problem)._warn(problem, stacklevel=4)

    def _starting_model(self, X: Any, y: Any) -> pyo.ConcreteModel:
        """The whole model that a fit would solve, after any tuning, at the solvers' start."""
        spec, frame = ChoquetSpec.of(self.get_params()), training_frame(self, X, CRITERIA)
        fitted, problem, _ = fit_choquet(spec, self._table(frame, X, y, None, None), solve=False)
        return build_model(problem, fitted.fit.solution)

    def _posed(self) -> Posed:
        spec = ChoquetSpec.of(self.get_params(deep=False))
        posed = spec.outline
        kind = SETS.get(getattr(self, "constraints_", ""), posed.capacities).rivals
        stated = " that meets the statements" * any(spec.statements.values())
        return Posed(
            loss=posed.loss,
            kind=posed.kind,
            maximize=False,
            goal=_GOALS[posed.loss].format("pairs" if self._target == "pairs" else "rows"),
            rivals=f"{kind} of this order{stated}, with these directions and this scaling,",
        )

    def _score_sql(self, dialect: str) -> tuple[sql.Row, str]:
        check_is_fitted(self)
        row, found = sql.Row(self._source.missing, dialect), self._fitted.solution
        criteria = self._fitted.criteria
        return row, score_sql(found.capacity, found.gamma, found.intercept, criteria, row)

    def _edits(self) -> str:
        return str(self._fitted.fit.edit or "")

    def _saved(self, certificate: bool) -> State:
        return state_of(self._fitted, hasattr(self, "feature_names_in_"))

    def _restore(self, state: State) -> None:
        record_inputs(self, [each.name for each in state.criteria], state.named)
        counts = {len(self._statistics.means), len(self._statistics.importances)}
        if counts - {0, len(state.criteria)}:
            raise ValueError("the statistics are not those of these criteria")
        if (fitted := model_of(state)).target != self._target:
            raise ValueError(f"a {type(self).__name__} holds a model of {fitted.target}")
        if self.pull == "inf":  # as JSON spells it
            self.pull = self._given["pull"] = math.inf
        self._sample = None
        self._keep(fitted, None)

    def _checks(self, X: Any, y: Any, sample_weight: Any, clock: Clock) -> Iterator[Check]:
        rows = self._known_rows(X, y, sample_weight)
        return checks(self._given, self._fitted, vars(self), rows, clock)

    def _forget_rows(self) -> None:
        """Keep only what a saved file holds, of all that the training rows left."""
        self._statistics = self._saved_statistics()
        fitted, fit = self._fitted, self._fitted.fit
        if fit.edit:
            fit = replace(fit, edit=replace(fit.edit, model=None))
        learned = fitted.learned and replace(fitted.learned, joint=None, rises=None)
        self._fitted: ChoquetModel = replace(fitted, fit=fit, learned=learned)
        self._problem: ChoquetProblem | None = None
        self._sample = None

    def _take_rows(self, X: Any, y: Any, sample_weight: Any) -> None:
        """Hold the training rows again, if they are gone. The caller has checked them."""
        if self._problem is not None:
            return
        spec, fitted = ChoquetSpec.of(self._given), self._fitted
        identifiers = [each.name for each in fitted.criteria if each.unused == "identifier"]
        rows = self._known_rows(X, y, sample_weight).counted(identifiers)
        problem = posed_problem(spec, fitted, rows)
        if fitted.learned:
            learner = Learner.checked(list(rows.frame), **spec.scaling)
            learned = joined_again(fitted.learned, fitted.criteria, problem, rows, learner)
            self._fitted = replace(fitted, learned=learned)
        scaled = rows.scaled(fitted.criteria)
        if not self._statistics.means:
            self._statistics = Statistics(means=mean_row(scaled, rows.row_weights))
        self._problem, self._unit = problem, rows.unit
        self._sample = sample_rows(scaled, rows.row_weights)

    def _with_rows(self, X: Any, y: Any, sample_weight: Any) -> Self:
        """A copy that holds the training rows. The caller has checked them."""
        twin = copy.copy(self)
        twin._take_rows(X, y, sample_weight)
        return twin

    def _given_training(self, training: Any) -> Self:
        """The model, with the rows of a method's argument ``training`` if there is one."""
        check_is_fitted(self)
        if training is None:
            return self
        if not isinstance(training, tuple) or len(training) not in (2, 3):
            raise ValueError("training must be (X, y) or (X, y, sample_weight).")
        X, y, sample_weight = (*training, None)[:3]
        require_training_data(self, X, y, sample_weight, "training")
        return self._with_rows(X, y, sample_weight)

    def _known_rows(self, X: Any, y: Any, sample_weight: Any) -> Table:
        frame = criteria_frame(self, self._fitted.criteria, X)
        return self._known_table(frame, X, y, sample_weight).weighted()

    def _known_table(self, frame: pd.DataFrame, X: Any, y: Any, sample_weight: Any) -> Table:
        """As ``_table``, for the model that is fitted."""
        return self._table(frame, X, y, sample_weight, None)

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
            raise NoRanges(_NO_ROWS)
        solving = Solving.of(self._solving_now() | ({"time_limit": seconds} if seconds else {}))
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

    def _known_problem(self) -> ChoquetProblem:
        check_is_fitted(self)
        if self._problem is None:
            raise ValueError(_NO_ROWS)
        return self._problem

    def _on_data(self) -> tuple[float, ...]:
        """Each criterion's importance on the training rows, if it is known."""
        if self._sample is None:
            return self._statistics.importances
        return data_importances(self.capacity_, *self._sample, self._statistics.means)

    def _saved_statistics(self) -> Statistics:
        return self._statistics.model_copy(update={"importances": self._on_data()})

    def _effects(self, rows: np.ndarray, against: Any) -> np.ndarray:
        typical = self._statistics.means or median_row(self._fitted.criteria)
        if against is not None:
            typical = self._criteria(against).mean(axis=0).tolist()
        return self.gamma_ * criterion_effects(self.capacity_, rows, typical)

    def _keep(self, fitted: ChoquetModel, problem: ChoquetProblem | None) -> Self:
        """Set the fitted attributes."""
        fit, solution = fitted.fit, fitted.solution
        named = hasattr(self, "feature_names_in_")
        given = {
            name: self._given[name] for name in ("directions", "blanks", "special", "pool_levels")
        }
        self.scaler_ = scaler_of(fitted.criteria, named, scale=fitted.scale, **given)
        self.directions_, self.categories_ = self.scaler_.directions_, self.scaler_.categories_
        self.constraints_, self.k_, self.scale_ = fitted.constraints, fitted.k, fitted.scale
        self.penalty_, self.solver_ = fitted.penalty, fitted.solver
        self.best_params_ = fitted.parameters
        metric = METRICS.get(fitted.loss, "mean log-likelihood")
        self.path_ = path_frame(fitted.tuned.candidates, metric, self.best_params_)
        self.capacity_, self.gamma_ = solution.capacity, solution.gamma
        self.objective_, self.bound_, self.status_ = fit.objective, fit.bound, fitted.status
        if fitted.learned:
            self.utilities_, self.pull_ = utility_table(fitted.criteria), fitted.learned.pull
        self.n_iter_ = fit.iterations
        self._fitted, self._problem = fitted, problem
        return self

    def _warn(self, problem: ChoquetProblem, stacklevel: int = 3) -> Self:
        fit = self._fitted.fit
        if self.status_ in (*CUT_SHORT, Status.STALLED):
            proof = f"objective {fit.objective:.8g}, bound {fit.bound:.8g}"
            warn_unproved(self.status_, proof, STALLED * (fit.status == Status.STALLED))
        for message in concerns(problem, fit, self._fitted.tuned.stopped):
            warnings.warn(message, ModelWarning, stacklevel=stacklevel)
        return self

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = self.scale is not None
        return tags
