"""Rules for the time to an event, in Cox's model of proportional hazards."""

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.utils import Tags

from lpmodels.common.exceptions import ModelWarning
from lpmodels.core.censored import concordance, pooled_steps
from lpmodels.core.records import Counts
from lpmodels.core.verdict import Check
from lpmodels.inputs.arrays import row_weights
from lpmodels.inputs.events import events_and_times, times_of
from lpmodels.lad.one_score import OneScoreEstimator
from lpmodels.lad.result.baseline import Baseline, baseline_checks, with_steps
from lpmodels.lad.result.rules import RuleModel
from lpmodels.lad.spec import cox_spec
from lpmodels.lad.tasks import Regression
from lpmodels.solvers.clock import Clock


@dataclass(kw_only=True, eq=False, repr=False)
class LADSurvival(OneScoreEstimator):
    """Rules for the time to an event, each with a hazard ratio, learned by column generation.

    The loss is Cox's partial likelihood, with Breslow's ties.

    Parameters
    ----------
    penalty : float or "auto"
        The price of a unit of weight, which is a log hazard ratio. "auto" is tuned.
    loss : "auto" or "cox"
        Both are the partial likelihood.
    max_degree : int, "auto" or None
        The most literals in a rule. "auto" is tuned, and None is no limit.
    directions : dict or None
        {column: +1} if more of it must never lower the hazard, or -1 if never raise it.
    max_rules, exclude, min_coverage
        Limits on the rules: their number; columns that they may not use; the least share of all
        rows that each covers.
    max_cuts, cuts, is_missing, category_sets, special, level_groups, linear
        The tests and terms that a column gives, as in ``LADRegressor``.
    literal_cost, coverage_discount
        What a long rule pays more, and a narrow one less, as in ``LADRegressor``.
    solver, solver_options, pricing, warm, gap, time_limit, max_iter, n_jobs, random_state, verbose
        How the problem is solved, as in ``LADRegressor``.

    Attributes
    ----------
    rules_, terms_
        The model. A rule's ``hazard_ratio`` is the exponential of its weight.
    baseline_ : DataFrame
        The cumulative hazard and the survival of a row that meets no rule. It is stated after every
        five events, and so shows no single one.
    objective_, bound_, status_, history_
        Its objective, the proven bound, why the fit stopped, and a row for each round.
    best_params_, path_
        The parameters that fit this model again without tuning; the candidates that were tried.

    Examples
    --------
    >>> import lpmodels as lp
    >>> import pandas as pd
    >>> X = pd.DataFrame({"stage": ["late"] * 20 + ["early"] * 20})
    >>> y = pd.DataFrame({"event": [1, 1, 1, 0] * 10, "time": [*range(1, 21), *range(11, 31)]})
    >>> model = lp.LADSurvival(penalty=0.5, max_degree=1).fit(X, y)
    >>> late, early = model.predict_survival(X.iloc[[0, -1]], [15])[15]
    >>> late < 0.5 < early
    True
    """

    def fit(self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None) -> Self:
        """Fit to a raw table.

        Parameters
        ----------
        X : DataFrame or array
            Numbers, dates and categories, as they were known at the start. Cells may be missing.
        y : DataFrame or structured array
            The columns ``event``, which is true or 1 unless the row was censored, and ``time``. Or
            scikit-survival's array. Durations are counted in days.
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
        """The log hazard ratio against a row that meets no rule. A higher one is a higher risk.

        Parameters
        ----------
        X : DataFrame or array
            Rows with the columns of the fit.

        Returns
        -------
        ndarray
            For each row, the sum of the weights of the rules that hold, and of any linear terms.
        """
        return self._scores(X)[:, 0]

    def predict_survival(self, X: Any, times: Any) -> pd.DataFrame:
        """Each row's chance of being still without the event after each time.

        Parameters
        ----------
        X : DataFrame or array
            Rows with the columns of the fit.
        times : number or array
            In the unit of the fit. ``baseline_.index`` has those between which it interpolates.

        Returns
        -------
        DataFrame
            A column for each time. It is blank past the mean of the five longest follow-ups.
        """
        scores, baseline = self.predict(X), Baseline.of(self._fitted)
        asked = pd.Series(times if np.ndim(times) else [times])
        at = times_of(asked, len(asked), "times")
        if (at > baseline.end).any():
            warnings.warn(
                f"Too few training rows were followed past the time {baseline.end:g}, so survival "
                f"at {at.max():g} is not known and is left blank.",
                ModelWarning,
                stacklevel=2,
            )
        index = X.index if isinstance(X, pd.DataFrame) else None
        return pd.DataFrame(baseline.survival(scores, at), index, pd.Index(asked, name="time"))

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Harrell's concordance: how often the row with the higher risk has the event first.

        Parameters
        ----------
        X, y
            A table with the columns of the fit, and its events and times.
        sample_weight : array, optional
            A pair of rows counts by the product of their weights.

        Returns
        -------
        float
            The share among the pairs whose order is known. Equal risks count as half.
        """
        risks = self.predict(X)
        weights = row_weights(sample_weight, len(risks))
        share = concordance(*events_and_times(y, len(risks)), risks, weights)
        if np.isnan(share):
            raise ValueError("y has no event that another row outlasts, so it has no concordance.")
        return share

    _spec = staticmethod(cox_spec)

    def _keep(self, fitted: RuleModel) -> Self:
        if training := self._training:
            task = training.task
            assert isinstance(task, Regression) and task.times is not None
            events = task.loss.outcomes(task.y)
            steps = pooled_steps(events, task.times, task.observed, training.subjects)
            fitted = with_steps(task, fitted, steps)
        baseline = Baseline.of(fitted)
        hazard = np.exp(baseline.log_hazard)
        self.baseline_ = pd.DataFrame(
            {"cumulative_hazard": hazard, "survival": np.exp(-hazard)},
            pd.Index(baseline.times, name="time"),
        )
        return super()._keep(fitted)

    def _listed(self, counts: Sequence[Counts]) -> list[pd.DataFrame]:
        [rules] = super()._listed(counts)
        rules.insert(2, "hazard_ratio", np.exp(rules.weight))
        return [rules]

    def _known_target(self, y: Any, weights: np.ndarray) -> np.ndarray:
        """As the loss codes it, but for the times. Other rows than a fit's need have no event."""
        return 1.0 * ~events_and_times(y, len(weights))[0]

    def _checks(self, X: Any, y: Any, sample_weight: Any, clock: Clock) -> Iterator[Check]:
        task = self._task_on(X, y, sample_weight)
        assert isinstance(task, Regression)
        yield from baseline_checks(task, self._fitted)
        yield from super()._checks(X, y, sample_weight, clock)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        return tags
