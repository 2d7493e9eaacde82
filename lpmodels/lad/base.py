"""What the LAD estimators share. The fit itself is in ``fit.py``."""

import warnings
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from lpmodels import sql
from lpmodels.common import progress
from lpmodels.common.exceptions import ModelWarning
from lpmodels.common.limits import TESTS
from lpmodels.core.estimator import (
    NO_ROWS,
    Estimator,
    Posed,
    require_training_data,
    restrictions_line,
    warn_unproved,
)
from lpmodels.core.histograms import (
    Watched,
    check_histograms,
    column_histograms,
    score_histograms,
)
from lpmodels.core.records import Counts, Statistics
from lpmodels.core.verdict import Check
from lpmodels.inputs.arrays import finite_vector, row_weights
from lpmodels.inputs.frames import input_names, prediction_frame, record_inputs, training_frame
from lpmodels.inputs.parameters import is_auto
from lpmodels.lad import editing
from lpmodels.lad.features.binarizer import (
    binarizer_of,
    later_table,
)
from lpmodels.lad.fit import fit_rules, require_solvers
from lpmodels.lad.result import saved, verify
from lpmodels.lad.result.counts import check_counts, count, counted_rules
from lpmodels.lad.result.diagnosis import concerns
from lpmodels.lad.result.effects import column_effects, shares_from_coverage
from lpmodels.lad.result.linear import listed_terms
from lpmodels.lad.result.rules import RuleModel
from lpmodels.lad.result.sql import NEED_CALIBRATION, model_sql
from lpmodels.lad.result.summary import rule_lines, training_note
from lpmodels.lad.result.watching import rows_of, shown_scale, watched_columns, watched_scores
from lpmodels.lad.spec import Spec
from lpmodels.lad.tasks import Task, target_of, task_of
from lpmodels.lad.training import RuleTraining
from lpmodels.pricing.table import BinaryTable
from lpmodels.solvers.clock import Clock
from lpmodels.solvers.generation.rounds import Round
from lpmodels.solvers.result import Status
from lpmodels.tuning.observations import observation_counts
from lpmodels.tuning.search import path_frame

_RESTRICTIONS = (
    "max_rules points directions exclude min_coverage min_purity signed quantile "
    "class_weight max_cuts cuts is_missing category_sets special level_groups linear"
)


@dataclass(kw_only=True, eq=False, repr=False)
class RuleEstimator(Estimator):
    """Holds a ``RuleModel`` in ``_fitted`` and, unless it was loaded, the rows in ``_training``."""

    loss: str = "auto"
    penalty: float | str = "auto"
    literal_cost: float | str = "auto"
    linear: bool = False
    coverage_discount: float | str = "auto"
    max_degree: int | str | None = "auto"
    max_cuts: int | str | None = "auto"
    cuts: Mapping[Any, Collection[Any]] | None = None
    is_missing: bool | str = "auto"
    category_sets: bool | str | Mapping[Any, Any] = "auto"
    special: Mapping[Any, Collection[Any]] | None = None
    level_groups: Mapping[Any, Collection[Collection[Any]]] | None = None
    max_rules: int | None = None
    directions: Mapping[Any, int] | None = None
    exclude: Collection[Any] | None = None
    min_coverage: float = 0.0
    solver: str = "auto"
    pricing: str = "auto"
    gap: float | str = "auto"
    time_limit: float | None = None
    max_iter: int | None = None
    solver_options: Mapping[str, Any] | None = None
    random_state: Any = 0
    warm: bool = True
    n_jobs: int | None = None
    verbose: bool = False

    _State = saved.State

    @staticmethod
    def _spec(given: Mapping[str, Any]) -> Spec:
        raise NotImplementedError

    def score_rules(self, X: Any, y: Any, sample_weight: Any = None) -> pd.DataFrame:
        """Count each rule on other rows than those that it was chosen on.

        Parameters
        ----------
        X, y
            A table with the columns of the fit, and its target.
        sample_weight : array or None
            A weight for each row.

        Returns
        -------
        DataFrame
            ``rules_``, with its coverage, rows and outcomes taken from these rows.
        """
        return self._scored_rules(X, y, sample_weight, discreet=False)

    def _scored_rules(
        self, X: Any, y: Any, sample_weight: Any, discreet: bool, subjects: np.ndarray | None = None
    ) -> pd.DataFrame:
        table = self._table(X)
        weights = row_weights(sample_weight, table.rows)
        target = self._known_target(y, weights)
        counts = count(self._fitted, table, target, weights, subjects=subjects, discreet=discreet)
        scored = self._stacked(self._listed(counts))
        shares = [np.average(table.cover(c), weights=weights) for c in scored.conjunction]
        return scored.assign(coverage=np.array(shares, float))

    def _known_target(self, y: Any, weights: np.ndarray) -> np.ndarray:
        """y as floats, or as each row's position among the fitted classes."""
        return finite_vector(y, len(weights), "y")

    def _fit(self, X: Any, y: Any, sample_weight: Any, groups: Any) -> Self:
        self._begin(y)
        spec = self._spec(self._given)
        require_solvers(spec)
        clock, frame = Clock(spec.solving.time_limit), training_frame(self, X, TESTS, y)
        with progress.showing(self.verbose, "column generation"):
            fitted, training = fit_rules(spec, frame, y, sample_weight, groups, clock)
        self._training: RuleTraining | None = training
        return self._keep(fitted)._count_columns(frame)._warn()

    def _to_pyomo(self, X: Any, y: Any, sample_weight: Any, output: int, budget: bool) -> Any:
        check_is_fitted(self)
        if X is not None or y is not None or sample_weight is not None:
            require_training_data(self, X, y, sample_weight, "to_pyomo")
            self._training = RuleTraining(self._task_on(X, y, sample_weight))
            self._count_columns(prediction_frame(self, X, ()))
        build = editing.budget_model if budget else editing.to_pyomo
        return build(self._known_training(), self._fitted, output)

    def _from_pyomo(self, model: Any, output: int) -> Self:
        return self._keep(editing.from_pyomo(self._known_training(), self._fitted, output, model))

    def _fit_pyomo(self, model: Any, output: int) -> Self:
        training, given = self._known_training(), self._solving_now("gap")
        with progress.showing(self.verbose, "column generation"):
            fitted = editing.fit_pyomo(training, self._fitted, output, model, self._spec(given))
        self._given = given
        return self._keep(fitted)._warn()

    def _keep(self, fitted: RuleModel) -> Self:
        """Set every fitted attribute."""
        self._fitted, proofs = fitted, [rules.proof for rules in fitted.sets]
        self.binarizer_ = binarizer_of(self, fitted.attributes, self._given | fitted.literals)
        self.max_degree_, self.gap_, self.loss_ = fitted.degree, fitted.gap, fitted.loss
        self.literal_cost_, self.solver_ = fitted.literal_cost, fitted.solver
        self.penalty_ = fitted.value if fitted.parameter == "penalty" else None
        self.best_params_, self.status_ = fitted.parameters, fitted.status
        self.path_ = path_frame(fitted.path, fitted.metric, self.best_params_)
        self.objective_ = self._each([proof.objective for proof in proofs])
        self.bound_ = self._each([proof.bound for proof in proofs])
        self.intercept_ = self._each([rules.intercept for rules in fitted.sets])
        self.n_iter_ = sum(len(proof.history) for proof in proofs)
        names = [field.name for field in fields(Round)]
        self.history_ = self._stacked(
            [pd.DataFrame(map(vars, p.history), columns=names) for p in proofs]
        )
        if training := self._training:
            task = training.task
            counts = count(fitted, task.table, task.y, task.weights, task.counts, training.subjects)
            self._statistics = Statistics(counts=counts, columns=self._statistics.columns)
        self.rules_ = self._stacked(self._listed(self._statistics.counts))
        self.terms_ = self._stacked([listed_terms(rules.terms) for rules in fitted.sets])
        return self

    def _count_columns(self, frame: pd.DataFrame) -> Self:
        """Count the training table for ``drift``. The scores can wait until they are needed."""
        task = self._known_training().task
        columns = column_histograms(self._watched_columns(), frame, rows_of(task))
        self._statistics = self._statistics.model_copy(update={"columns": columns})
        return self

    def _saved_statistics(self) -> Statistics:
        if self._training is None:
            return self._statistics
        task = self._training.task
        scores = watched_scores(self._complete(), task.table)
        counted = score_histograms(scores, rows_of(task))
        return self._statistics.model_copy(update={"scores": counted})

    def _watched_columns(self) -> list[Watched]:
        return watched_columns(self._fitted)

    def _watched_scores(self, X: Any) -> np.ndarray:
        return watched_scores(self._complete(), self._table(X))

    def _shown_scale(self) -> Callable[[float], float] | None:
        return shown_scale(self._fitted)

    def _warn(self) -> Self:
        for message in concerns(self._known_training().merged, self._fitted):
            warnings.warn(message, ModelWarning, stacklevel=4)
        if self.status_ not in (Status.OPTIMAL, Status.FEASIBLE):
            warn_unproved(self.status_, self._fitted.proof_text())
        return self

    def _each(self, values: list[float]) -> Any:
        return values[0] if len(values) == 1 else np.array(values)

    def _stacked(self, frames: list[pd.DataFrame]) -> pd.DataFrame:
        if len(frames) == 1:
            return frames[0]
        stacked = pd.concat(frames, keys=np.asarray(self._fitted.classes).tolist(), names=["class"])
        return stacked.reset_index(level=0).reset_index(drop=True)

    def _table(self, X: Any) -> BinaryTable:
        check_is_fitted(self)
        fitted = self._fitted
        return later_table(self, fitted.attributes, X, fitted.terms, fitted.shares)

    def _scores(self, X: Any) -> np.ndarray:
        table = self._table(X)
        return self._fitted.scores(table)

    def _parts(self, X: Any, output: int, shift: float) -> pd.DataFrame:
        table = self._table(X)
        parts = self._fitted.parts(table, output, shift)
        return parts.set_axis(X.index) if isinstance(X, pd.DataFrame) else parts

    def _listed(self, counts: Sequence[Counts]) -> list[pd.DataFrame]:
        outputs = range(len(self._fitted.sets))
        return [counted_rules(self._fitted, at, counts[at] if counts else None) for at in outputs]

    def _rule_lines(self) -> list[list[str]]:
        return list(map(rule_lines, self._fitted.sets, self._listed(self._statistics.counts)))

    def _effects(self, table: BinaryTable, against: Any) -> Iterator[np.ndarray]:
        """For each score, each column's effect on each row, against a typical row."""
        fitted, counts = self._fitted, self._statistics.counts
        if against is not None:
            typical = self._table(against)
            counts = count(fitted, typical, np.zeros(typical.rows), np.ones(typical.rows))
        for output, rules in enumerate(fitted.sets):
            shares = counts[output].shares if counts else shares_from_coverage(fitted, rules)
            yield column_effects(fitted, output, shares, table, input_names(self))

    def _sql(self, dialect: str, request: sql.Request) -> str:
        check_is_fitted(self)
        row = sql.Row(dialect, self._source)
        model = self._complete() if request.output in NEED_CALIBRATION else self._fitted
        return model_sql(model, self._statistics.counts, input_names(self), row, request)

    def _known_training(self) -> RuleTraining:
        check_is_fitted(self)
        if self._training is None:
            raise ValueError(NO_ROWS)
        return self._training

    def _closing_lines(self) -> list[str]:
        given = restrictions_line(self, _RESTRICTIONS.split())
        return [
            *training_note(self.rules_),
            *given,
            *self._fitted.closing_lines(self._given["max_rules"]),
        ]

    def _posed(self) -> Posed:
        return self._spec(self.get_params()).posed

    def _edits(self) -> str:
        return "; ".join(str(rules.edit) for rules in self._fitted.sets if rules.edit)

    def _saved(self, certificate: bool) -> saved.State:
        named = hasattr(self, "feature_names_in_")
        return saved.state_of(self._complete(), input_names(self), named, certificate)

    def _complete(self) -> RuleModel:
        """The model with all that prediction needs."""
        return self._fitted

    def _forget_rows(self) -> None:
        self._statistics = self._saved_statistics()
        self._fitted, self._training = self._complete().without_rows(), None

    def _restore(self, state: saved.State) -> None:
        record_inputs(self, list(state.columns), state.named)
        self._training = None
        fitted = saved.model_of(state, input_names(self), hasattr(self, "predict_proba"))
        check_counts(fitted, self._statistics.counts)
        check_histograms(self._statistics, watched_columns(fitted), len(fitted.sets))
        self._keep(fitted)

    def _task_on(self, X: Any, y: Any, sample_weight: Any) -> Task:
        """The fit's own task on these rows. Each "auto" is what it was in the fit."""
        fitted, table = self._fitted, self._table(X)
        spec = self._spec(self._given)
        resolved: dict[str, dict[str, Any]] = {
            "literal_cost": {"literal_cost": fitted.literal_cost},
            "coverage_discount": {"discount": fitted.discount},
            "log_odds": {"log_odds": fitted.log_odds},
            "class_weight": {"class_weight": "balanced" if fitted.balanced else None},
            "delta": {"delta": fitted.delta or "auto"},
        }
        for name, field in resolved.items():
            if is_auto(self._given.get(name)):
                spec = replace(spec, **field)
        weights = row_weights(sample_weight, table.rows)
        limits = spec.restrictions.on(pd.Index(input_names(self)))
        usable = prediction_frame(self, X, ()).drop(columns=list(limits.exclude))
        counts = observation_counts(usable, target_of(spec, y, weights).values, weights)
        rows = {"table": table, "attributes": fitted.attributes, "counts": counts}
        return task_of(spec, y, weights, fitted.classes, restrictions=limits, **rows)

    def _checks(self, X: Any, y: Any, sample_weight: Any, clock: Clock) -> Iterator[Check]:
        task, names = self._task_on(X, y, sample_weight), input_names(self)
        claims = verify.Claims(
            [*self.rules_["weight"], *self.terms_["weight"]], self.objective_, self.bound_
        )
        return verify.checks(task.merged(), self._fitted, claims, names, clock)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags
