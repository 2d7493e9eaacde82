"""A capacity from pairwise judgements."""

from dataclasses import dataclass
from typing import Any, ClassVar, Self, cast

import numpy as np
import pandas as pd
from sklearn.utils.metadata_routing import UNUSED

from lpmodels.choquet.base import ChoquetEstimator
from lpmodels.choquet.features.criterion import in_use
from lpmodels.choquet.features.scaler import criteria_frame, scaled_rows
from lpmodels.choquet.features.table import PairedTable, Table
from lpmodels.choquet.models.pairs import PairProblem
from lpmodels.choquet.models.problem import ChoquetProblem
from lpmodels.choquet.policy import TUNING
from lpmodels.choquet.result.fitted import ChoquetModel
from lpmodels.choquet.result.preferences import necessary_table
from lpmodels.inputs.groups import group_numbers
from lpmodels.inputs.pairs import checked_pairs
from lpmodels.tuning.observations import row_counts


@dataclass(kw_only=True, eq=False, repr=False)
class ChoquetRanker(ChoquetEstimator):
    """Score rows by a Choquet integral, so that the better row of each given pair scores higher.

    The probability that x is preferred to x' is 1 / (1 + exp(-gamma (C(x) - C(x')))), and a tie
    counts as half a preference each way.

    Parameters
    ----------
    margin : float or None
        None maximises the likelihood, so pairs may contradict each other. A number asks for the
        capacity of least variance with C(better) - C(worse) >= margin in every pair, and equal
        integrals in every tie. Then gamma is 1, and nothing is tuned.
    min_importance : float or "auto"
        The least Shapley value of any criterion. Of n pairs on m criteria, "auto" is
        (1 - n / 4m) / m, so that few pairs stay near equal importance. It is 0 from 4m pairs on,
        with a margin, and under "observed".
    constraints, k, penalty, interaction_cost, more_important, complements, substitutes
        The capacities allowed, and the price of a unit of gamma, as in ``ChoquisticClassifier``.
    scale, pull, knots, directions, blanks, special, pool_levels
        How columns become criteria, likewise. With a margin, the scale "auto" is "minmax".
    solver, pricing, warm, solver_options, time_limit, max_iter, n_jobs, random_state, verbose
        How the problem is tuned and solved, likewise.

    Attributes
    ----------
    capacity_, gamma_
        The model.
    min_importance_ : float
        The value used.
    scaler_, directions_, categories_, utilities_, pull_, constraints_, k_, penalty_, scale_
        The criteria and the values used, as in ``ChoquisticClassifier``.
    best_params_, path_, objective_, bound_, status_, solver_
        The tuning and the proof, likewise.
    """

    _target = "pairs"
    # The pairs take the place of y, so scikit-learn must not route them as metadata too.
    __metadata_request__fit: ClassVar = {"pairs": UNUSED}
    __metadata_request__score: ClassVar = {"pairs": UNUSED}

    margin: float | None = None
    min_importance: float | str = "auto"

    def fit(self, X: Any, pairs: Any, sample_weight: Any = None, groups: Any = None) -> Self:
        """``pairs`` lists (better, worse), or (i, j, "=") for a tie.

        A row is named by its label in a frame's index, or by its position in an array. ``pairs``
        may be a table with the columns better, worse and relation. ``sample_weight`` and
        ``groups`` have an entry for each pair. Every row of X shapes the scales.
        """
        return self._fit(X, pairs, sample_weight, groups)

    def decision_function(self, X: Any) -> np.ndarray:
        """Each row's score, ``gamma_ * C(x)``. A difference of two is the log-odds of a pair."""
        return self._scores(X)

    def predict(self, X: Any) -> np.ndarray:
        """The same as ``decision_function``."""
        return self._scores(X)

    def score(self, X: Any, pairs: Any, sample_weight: Any = None) -> float:
        """The share of pairs, other than ties, in which the better row scores higher."""
        scores = self._scores(X)
        return checked_pairs(pairs, X, len(scores), sample_weight).in_order(scores)

    def necessary_preferences(self, X: Any, *, training: Any = None) -> pd.DataFrame:
        """The pairs of rows of X that every capacity that meets the fitted pairs puts in order.

        ``better`` is at least as good as ``worse``, and both are labels of X's index. ``because``
        is "stated", "dominance" or "implied". If no capacity meets the pairs, the error names some
        that conflict. A loaded model needs ``training``, the (X, pairs) of its fit.
        """
        problem = cast(PairProblem, self._given_training(training)._known_problem())
        if edits := self._edits():
            raise ValueError(f"These preferences would ignore the model's edits ({edits}).")
        criteria = in_use(self._fitted.criteria)
        frame = criteria_frame(self, self._fitted.criteria, X)
        labels = X.index if isinstance(X, pd.DataFrame) else pd.RangeIndex(len(frame))
        rows = scaled_rows(criteria, frame)
        return necessary_table(problem, criteria, frame.set_axis(labels), rows)

    def _has_few_pairs(self, X: Any, pairs: Any, sample_weight: Any) -> bool:
        count = self._known_rows(X, pairs, sample_weight).counted(()).counts.sum()
        return bool(count < TUNING.enough_pairs * len(in_use(self._fitted.criteria)))

    def _keep(self, fitted: ChoquetModel, problem: ChoquetProblem | None) -> Self:
        self.min_importance_ = fitted.min_importance
        return super()._keep(fitted, problem)

    def _table(self, frame: pd.DataFrame, X: Any, y: Any, sample_weight: Any, groups: Any) -> Table:
        pairs = checked_pairs(y, X, len(frame), sample_weight)
        subjects = group_numbers(groups, pairs.weights)
        return PairedTable(
            frame=frame,
            y=pairs,
            weights=pairs.weights,
            counts=row_counts(pairs.weights),
            groups=subjects,
        )
