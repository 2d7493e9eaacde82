"""A capacity from pairwise judgements."""

from dataclasses import dataclass
from typing import Any, ClassVar, Self, cast

import numpy as np
import pandas as pd
from sklearn.utils.metadata_routing import UNUSED

from lpmodels.choquet.base import ChoquetEstimator
from lpmodels.choquet.features.criterion import in_use
from lpmodels.choquet.features.scaler import criteria_frame, scaled_rows
from lpmodels.choquet.features.table import ChoquetTable, PairedTable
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

    Examples
    --------
    >>> import lpmodels as lp
    >>> import pandas as pd
    >>> X = pd.DataFrame({"maths": [18, 10, 14], "arts": [10, 18, 14]}, ["Ann", "Bo", "Cy"])
    >>> pairs = [("Cy", "Ann"), ("Ann", "Bo")]  # the all-rounder comes first
    >>> ranker = lp.ChoquetRanker(margin=0.1, directions=[1, 1]).fit(X, pairs)
    >>> X.index[ranker.predict(X).argsort()[::-1]].tolist()
    ['Cy', 'Ann', 'Bo']
    >>> ranker.capacity_.interaction(["maths", "arts"]) > 0
    True
    """

    _target = "pairs"
    # The pairs take the place of y, so scikit-learn must not route them as metadata too.
    __metadata_request__fit: ClassVar = {"pairs": UNUSED}
    __metadata_request__score: ClassVar = {"pairs": UNUSED}

    margin: float | None = None
    min_importance: float | str = "auto"

    def fit(self, X: Any, pairs: Any, sample_weight: Any = None, groups: Any = None) -> Self:
        """Learn a capacity from pairwise judgements.

        Parameters
        ----------
        X : DataFrame or array
            A row for each alternative. Every row shapes the scales, whether or not it is in a pair.
        pairs : list or DataFrame
            (better, worse), or (i, j, "=") for a tie; or a table with the columns better, worse and
            relation. A row is named by its label in a frame's index, or by its position in an
            array.
        sample_weight : array or None
            A weight for each pair.
        groups : array or None
            A label for each pair, such as its judge's. Pairs with one label stay in one inner fold.

        Returns
        -------
        self
            The fitted estimator.
        """
        return self._fit(X, pairs, sample_weight, groups)

    def decision_function(self, X: Any) -> np.ndarray:
        """Score each row.

        Parameters
        ----------
        X : DataFrame or array
            Rows with the columns of the fit.

        Returns
        -------
        ndarray
            ``gamma_ * C(x)``. The difference of two scores is the log-odds of that pair.
        """
        return self._scores(X)

    def predict(self, X: Any) -> np.ndarray:
        """Score each row, as ``decision_function`` does.

        Parameters
        ----------
        X : DataFrame or array
            Rows with the columns of the fit.

        Returns
        -------
        ndarray
            Each row's score. Higher is better.
        """
        return self._scores(X)

    def score(self, X: Any, pairs: Any, sample_weight: Any = None) -> float:
        """Measure how many pairs the model puts in order.

        Parameters
        ----------
        X : DataFrame or array
            Rows with the columns of the fit.
        pairs : list or DataFrame
            Pairs of rows of X, as in ``fit``.
        sample_weight : array or None
            A weight for each pair.

        Returns
        -------
        float
            The share of pairs, other than ties, in which the better row scores higher.
        """
        scores = self._scores(X)
        return checked_pairs(pairs, X, len(scores), sample_weight).in_order(scores)

    def necessary_preferences(self, X: Any, *, training: Any = None) -> pd.DataFrame:
        """List the pairs of rows that every capacity that meets the fitted pairs puts in order.

        If no capacity meets the fitted pairs, the error names some that conflict.

        Parameters
        ----------
        X : DataFrame or array
            Rows with the columns of the fit.
        training : tuple or None
            The (X, pairs) of the fit. Only a loaded model needs it.

        Returns
        -------
        DataFrame
            ``better`` is at least as good as ``worse``, and both are labels of X's index.
            ``because`` is "stated", "dominance" or "implied".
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

    def _table(
        self, frame: pd.DataFrame, X: Any, y: Any, sample_weight: Any, groups: Any
    ) -> ChoquetTable:
        pairs = checked_pairs(y, X, len(frame), sample_weight)
        subjects = group_numbers(groups, pairs.weights)
        return PairedTable(
            frame=frame,
            y=pairs,
            weights=pairs.weights,
            counts=row_counts(pairs.weights),
            groups=subjects,
        )
