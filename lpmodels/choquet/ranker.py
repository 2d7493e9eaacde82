"""A capacity from pairwise judgements."""

from dataclasses import dataclass
from typing import Any, ClassVar, Self, cast

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.utils.metadata_routing import UNUSED

from lpmodels.choquet.features.criterion import in_use
from lpmodels.choquet.features.table import ChoquetTable, PairedTable
from lpmodels.choquet.fit import problem_of
from lpmodels.choquet.models.pairs import PairProblem
from lpmodels.choquet.models.problem import ChoquetProblem
from lpmodels.choquet.policy import TUNING
from lpmodels.choquet.result.fitted import ChoquetModel
from lpmodels.choquet.result.ranks import Alternatives, naming_pairs_to_drop
from lpmodels.choquet.robust import RobustRanking
from lpmodels.choquet.spec import ChoquetSpec
from lpmodels.common.limits import CRITERIA
from lpmodels.inputs.frames import training_frame
from lpmodels.inputs.groups import group_numbers
from lpmodels.inputs.pairs import checked_pairs, row_labels
from lpmodels.tuning.observations import row_counts


@dataclass(kw_only=True, eq=False, repr=False)
class ChoquetRanker(RobustRanking):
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
            array. With none, ``[]``, the fit is the capacity of least variance that meets the
            statements, and needs every column in ``directions``.
        sample_weight : array or None
            A weight for each pair.
        groups : array or None
            A label for each pair, such as its judge's. Pairs with one label stay in one inner fold.

        Returns
        -------
        self
            The fitted estimator.
        """
        with naming_pairs_to_drop(self.time_limit):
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
        judged = checked_pairs(pairs, X, len(scores), sample_weight)
        if not len(judged):
            raise ValueError("pairs is empty, so there is nothing to score. Give at least one.")
        return judged.in_order(scores)

    def conflicting_pairs(
        self,
        X: Any,
        pairs: Any,
        sample_weight: Any = None,
        *,
        solver: str = "auto",
        solver_options: Any = None,
        time_limit: float | None = None,
    ) -> pd.DataFrame:
        """Find a smallest set of pairs without which some capacity meets all the others.

        It needs no fit, and uses the parameters as they stand. Other sets may be as small.

        Parameters
        ----------
        X, pairs
            As in ``fit``.
        sample_weight : array or None
            A weight for each pair. The set is then one of the least total weight.
        solver, solver_options, time_limit
            As in ``rank_ranges``. When time runs out, a warning says that a smaller set may do.

        Returns
        -------
        DataFrame
            ``better``, ``worse`` and ``relation``, indexed by position in ``pairs``. It is empty if
            all can be met. ``attrs["smallest"]`` is whether it is proved to be a smallest set.
        """
        solving = self._milp_solving(solver, solver_options, time_limit)
        frame = training_frame(clone(self), X, CRITERIA)
        rows = self._table(frame, X, pairs, sample_weight, None)
        problem, criteria = problem_of(ChoquetSpec.of(self.get_params()), rows.weighted())
        labels = row_labels(X, len(frame))
        compared = Alternatives(cast(PairProblem, problem), rows.scaled(criteria), labels)
        return compared.conflicts(rows.y, solving)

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
