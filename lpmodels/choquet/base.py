"""What the estimators whose score is gamma C(x) share."""

import warnings
from collections.abc import Iterator
from typing import Any, Self

import numpy as np
import pandas as pd
import pyomo.environ as pyo
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from lpmodels.choquet.engines.choose import OWN_SOLVERS, fitted_model
from lpmodels.choquet.engines.edited import fit_edited
from lpmodels.choquet.engines.general import adopt
from lpmodels.choquet.features.scaler import criteria_frame, scaled_rows, scaler_of
from lpmodels.choquet.folds import METRIC
from lpmodels.choquet.models.problem import ChoquetProblem
from lpmodels.choquet.models.statements import KINDS
from lpmodels.choquet.result.diagnosis import STALLED, concerns
from lpmodels.choquet.result.effects import criterion_effects, mean_row, median_row
from lpmodels.choquet.result.fitted import ChoquetModel
from lpmodels.choquet.result.importance import data_importances, sample_rows
from lpmodels.choquet.result.saved import State, model_of, state_of
from lpmodels.choquet.result.summary import summarise
from lpmodels.choquet.result.utilities import joint_model, utility_table
from lpmodels.choquet.result.verify import checks
from lpmodels.choquet.spec import ChoquetSpec
from lpmodels.estimator import NO_ROWS, Estimator, Solving, restrictions_line, warn_unproved
from lpmodels.exceptions import ModelWarning
from lpmodels.inputs.frames import input_names, record_inputs
from lpmodels.inputs.parameters import check_choice, is_auto
from lpmodels.progress import showing
from lpmodels.proof import CUT_SHORT
from lpmodels.reasons import quantity_reasons
from lpmodels.records import Statistics
from lpmodels.tuning import path_frame
from lpmodels.verdict import Check
from solvers.clock import Clock
from solvers.result import Status


class ChoquetEstimator(Estimator):
    """An estimator that fits a capacity and its gamma. A subclass says to what."""

    _State = State
    _sample: tuple[np.ndarray, np.ndarray] | None = None  # scaled training rows, and their weights

    def explain(self, X: Any) -> pd.DataFrame:
        """Each criterion's part of each row's score, and the intercept. They sum to the score.

        The score is the log-odds of the positive class, or of lying above the lowest class.
        """
        criteria, solution = self._criteria(X), self._fitted.solution
        names, spare = input_names(self), "intercept"
        while spare in names:
            spare += "_"
        names = [spare if name == "intercept" else name for name in names]
        index = X.index if isinstance(X, pd.DataFrame) else None
        return pd.DataFrame(solution.parts(criteria), index, names).assign(intercept=-solution.b[0])

    def reasons(
        self, X: Any, *, top: int = 4, adverse: Any = None, against: Any = None
    ) -> pd.DataFrame:
        """The columns that most push each row's score to the ``adverse`` side, "high" or "low".

        None is the side on which the row lies. An effect is a Shapley value against the mean
        criteria of the training table, or of the table ``against``.
        """
        effects = self._effects(self._criteria(X), against)
        return quantity_reasons(effects, input_names(self), adverse, top, X)

    def to_pyomo(self, *, joint: bool = False) -> pyo.ConcreteModel:
        """A new model of the scaled training rows, holding the solution and any edit.

        With ``joint``, learned utilities are variables too. That model is not convex.
        """
        problem, fit = self._known_problem(), self._fitted.fit
        check_choice("joint", joint, [False, True])
        if joint:
            return joint_model(self._fitted)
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
        automatic = [name for name in ("penalty", "k", "pull") if is_auto(self._given[name])]
        given = restrictions_line(self, (*KINDS, "interaction_cost", "class_weight"))
        return summarise(self._fitted, automatic, given, self._on_data())

    def _edits(self) -> str:
        return str(self._fitted.fit.edit or "")

    def _saved(self, certificate: bool) -> State:
        return state_of(self._fitted, hasattr(self, "feature_names_in_"))

    def _restore(self, state: State) -> None:
        record_inputs(self, [each.name for each in state.criteria], state.named)
        counts = {len(self._statistics.means), len(self._statistics.importances)}
        if counts - {0, len(state.criteria)}:
            raise ValueError("the statistics are not those of these criteria")
        self._keep(model_of(state), None)

    def _checks(self, X: Any, y: Any, sample_weight: Any, clock: Clock) -> Iterator[Check]:
        spec, frame = ChoquetSpec.of(self._given), criteria_frame(self, self._fitted.criteria, X)
        return checks(spec, self._fitted, vars(self), frame, y, sample_weight, clock)

    def _criteria(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        return scaled_rows(self._fitted.criteria, criteria_frame(self, self._fitted.criteria, X))

    def _scores(self, X: Any) -> np.ndarray:
        criteria = self._criteria(X)
        return self._fitted.scores(criteria)

    def _known_problem(self) -> ChoquetProblem:
        check_is_fitted(self)
        if self._problem is None:
            raise ValueError(NO_ROWS)
        return self._problem

    def _keep_typical(self, rows: np.ndarray, weights: np.ndarray) -> None:
        self._statistics = Statistics(means=mean_row(rows, weights))
        self._sample = sample_rows(rows, weights)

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
        self.scaler_ = scaler_of(fitted.criteria, fitted.scale, self.directions, named)
        self.directions_, self.categories_ = self.scaler_.directions_, self.scaler_.categories_
        self.constraints_, self.k_, self.scale_ = fitted.constraints, fitted.k, fitted.scale
        self.penalty_, self.solver_ = fitted.penalty, fitted.solver
        self.best_params_ = fitted.parameters
        self.path_ = path_frame(fitted.tuned.candidates, METRIC, self.best_params_)
        self.capacity_, self.gamma_ = solution.capacity, solution.gamma
        self.objective_, self.bound_, self.status_ = fit.objective, fit.bound, fitted.status
        if fitted.learned:
            self.utilities_, self.pull_ = utility_table(fitted.criteria), fitted.learned.pull
        self.n_iter_ = fit.iterations
        self._fitted, self._problem = fitted, problem
        return self

    def _warn(self, problem: ChoquetProblem) -> Self:
        fit = self._fitted.fit
        if self.status_ in (*CUT_SHORT, Status.STALLED):
            proof = f"objective {fit.objective:.8g}, bound {fit.bound:.8g}"
            warn_unproved(self.status_, proof, STALLED * (fit.status == Status.STALLED))
        for message in concerns(problem, fit, self._fitted.tuned.stopped):
            warnings.warn(message, ModelWarning, stacklevel=3)
        return self

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = self.scale is not None
        return tags
