"""How an estimator keeps its model: fitted attributes, saved state, and training rows."""

import copy
import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from sklearn.utils.validation import check_is_fitted

from lpmodels.choquet.features.learning import Learner
from lpmodels.choquet.features.scaler import criteria_frame, scaled_rows, scaler_of
from lpmodels.choquet.features.table import ChoquetTable
from lpmodels.choquet.folds import METRICS
from lpmodels.choquet.learned import joined_again
from lpmodels.choquet.models.problem import ChoquetProblem
from lpmodels.choquet.result.effects import mean_row
from lpmodels.choquet.result.fitted import ChoquetModel
from lpmodels.choquet.result.importance import Sample, data_importances, sample_rows
from lpmodels.choquet.result.saved import ChoquetState, model_of, state_of
from lpmodels.choquet.result.utilities import utility_table
from lpmodels.choquet.result.verify import checks, posed_problem
from lpmodels.choquet.result.watching import histograms_of, own_copy, watched_columns
from lpmodels.choquet.spec import ChoquetSpec
from lpmodels.core.estimator import (
    Estimator,
    require_training_data,
)
from lpmodels.core.histograms import Watched, check_histograms
from lpmodels.core.records import Statistics
from lpmodels.core.verdict import Check
from lpmodels.inputs.frames import record_inputs
from lpmodels.solvers.clock import Clock
from lpmodels.tuning.search import path_frame

NO_ROWS = (
    "A loaded or unpickled model holds no training rows. Give them again: to_pyomo(X, y), or "
    "training=(X, y) for ranges, ranks and necessary preferences."
)


class KeepsModel(Estimator):
    """``_fitted`` is the model. ``_problem``, ``_sample`` and ``_rows`` hold training rows, so they
    are None once the model has been loaded or unpickled, until the rows are given again."""

    pull: float | str
    _sample: Sample | None
    _rows: ChoquetTable | None = None
    _unit: float  # the weight of one observation, or of one subject
    _State = ChoquetState
    _target: ClassVar[str]  # as in ``ChoquetProblem``

    def _table(
        self, frame: pd.DataFrame, X: Any, y: Any, sample_weight: Any, groups: Any
    ) -> ChoquetTable:
        """The observations, checked. ``frame`` is X as a table."""
        raise NotImplementedError

    def _edits(self) -> str:
        return str(self._fitted.fit.edit or "")

    def _saved(self, certificate: bool) -> ChoquetState:
        return state_of(self._fitted, hasattr(self, "feature_names_in_"))

    def _restore(self, state: ChoquetState) -> None:
        record_inputs(self, [each.name for each in state.criteria], state.named)
        counts = {len(self._statistics.means), len(self._statistics.importances)}
        if counts - {0, len(state.criteria)}:
            raise ValueError("the statistics are not those of these criteria")
        if (fitted := model_of(state)).target != self._target:
            raise ValueError(f"a {type(self).__name__} holds a model of {fitted.target}")
        if self.pull == "inf":  # as JSON spells it
            self.pull = self._given["pull"] = math.inf
        check_histograms(self._statistics, watched_columns(fitted), scores=1)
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
        self._sample = self._rows = None

    def _take_rows(self, X: Any, y: Any, sample_weight: Any, groups: Any = None) -> None:
        """Hold the training rows again, if they are gone. The caller has checked them."""
        if self._problem is not None:
            return
        spec, fitted = ChoquetSpec.of(self._given), self._fitted
        identifiers = [each.name for each in fitted.criteria if each.unused == "identifier"]
        rows = self._known_rows(X, y, sample_weight, groups).counted(identifiers)
        problem = posed_problem(spec, fitted, rows)
        if fitted.learned:
            learner = Learner.checked(list(rows.frame), **spec.scaling)
            learned = joined_again(fitted.learned, fitted.criteria, problem, rows, learner)
            self._fitted = replace(fitted, learned=learned)
        scaled = rows.scaled(fitted.criteria)
        if not self._statistics.means:
            self._statistics = Statistics(means=mean_row(scaled, rows.row_weights))
        self._problem, self._unit, self._rows = problem, rows.independent_unit, own_copy(rows)
        self._sample = sample_rows(scaled, rows.row_weights)

    def _with_rows(self, X: Any, y: Any, sample_weight: Any, groups: Any = None) -> Self:
        """A copy that holds the training rows. The caller has checked them."""
        twin = copy.copy(self)
        twin._take_rows(X, y, sample_weight, groups)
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

    def _known_rows(self, X: Any, y: Any, sample_weight: Any, groups: Any = None) -> ChoquetTable:
        frame = criteria_frame(self, self._fitted.criteria, X)
        return self._known_table(frame, X, y, sample_weight, groups).weighted()

    def _known_table(
        self, frame: pd.DataFrame, X: Any, y: Any, sample_weight: Any, groups: Any
    ) -> ChoquetTable:
        """As ``_table``, for the model that is fitted."""
        return self._table(frame, X, y, sample_weight, groups)

    def _known_problem(self) -> ChoquetProblem:
        check_is_fitted(self)
        if self._problem is None:
            raise ValueError(NO_ROWS)
        return self._problem

    def _on_data(self) -> tuple[float, ...]:
        """Each criterion's importance on the training rows, if it is known."""
        if self._sample is None:
            return self._statistics.importances
        return data_importances(self.capacity_, *self._sample, self._statistics.means)

    def _saved_statistics(self) -> Statistics:
        found: dict[str, Any] = {"importances": self._on_data()}
        if self._rows is not None:
            found["scores"], found["columns"] = histograms_of(self._fitted, self._rows)
        return self._statistics.model_copy(update=found)

    def _watched_columns(self) -> list[Watched]:
        return watched_columns(self._fitted)

    def _watched_scores(self, X: Any) -> np.ndarray:
        criteria = self._fitted.criteria
        scaled = scaled_rows(criteria, criteria_frame(self, criteria, X))
        return self._fitted.scores(scaled)[:, None]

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
