"""What a ranker can say of all the capacities that meet its pairs."""

import warnings
from typing import Any, cast

import numpy as np
import pandas as pd
import pyomo.environ as pyo

from lpmodels.choquet.base import ChoquetEstimator
from lpmodels.choquet.engines.ranks import ENDS
from lpmodels.choquet.features.criterion import in_use
from lpmodels.choquet.features.scaler import criteria_frame, scaled_rows
from lpmodels.choquet.models.pairs import PairProblem
from lpmodels.choquet.result.preferences import necessary_table, shortfalls
from lpmodels.choquet.result.ranks import Alternatives, naming_pairs_to_drop
from lpmodels.common.exceptions import ModelWarning
from lpmodels.common.limits import COMPARED_ROWS
from lpmodels.common.progress import showing
from lpmodels.core.estimator import Solving
from lpmodels.inputs.pairs import row_labels
from lpmodels.inputs.parameters import check_choice, check_number
from lpmodels.solvers.registry import require

QUESTIONS_TOLERANCE = 0.02  # a split this far from even loses a thousandth of a bit


class RobustRanking(ChoquetEstimator):
    """A row's rank is 1 plus the number of rows that score higher. Rows share a rank only if they
    tie under every capacity that meets the pairs."""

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
        problem, frame, rows = self._compared(X, training)
        with naming_pairs_to_drop(self.time_limit):
            return necessary_table(problem, in_use(self._fitted.criteria), frame, rows)

    def rank_ranges(
        self,
        X: Any,
        *,
        solver: str = "auto",
        solver_options: Any = None,
        time_limit: float | None = None,
        training: Any = None,
    ) -> pd.DataFrame:
        """Give each row's best and worst rank over the capacities that meet the fitted pairs.

        Each end is the optimum of ``rank_model``. Rank 1 is the top, and rows share a rank only if
        they tie under all those capacities.

        Parameters
        ----------
        X : DataFrame or array
            Rows with the columns of the fit. They are ranked among themselves.
        solver : str
            The MILP solver, by name.
        solver_options : dict or None
            Options by that solver's own names.
        time_limit : float or None
            Seconds; None is the estimator's. When they run out, the ranges still hold every
            possible rank, and a warning says that they are not proved tight.
        training : tuple or None
            The (X, pairs) of the fit. Only a loaded model needs it.

        Returns
        -------
        DataFrame
            ``best`` and ``worst`` for each row. ``attrs["tight"]`` is whether all are proved.

        Examples
        --------
        >>> import lpmodels as lp
        >>> X = [[1, 0], [0, 1], [0.5, 0.5]]
        >>> ranker = lp.ChoquetRanker(margin=0.1, directions=[1, 1]).fit(X, [(0, 1)])
        >>> ranker.rank_ranges(X).to_numpy().tolist()
        [[1, 2], [2, 3], [1, 3]]
        """
        solving = self._milp_solving(solver, solver_options, time_limit)
        with (
            showing(self.verbose, "Bounding the ranks"),
            naming_pairs_to_drop(self.time_limit),
        ):
            return self._alternatives(X, training).ranges(solving)

    def rank_model(
        self, X: Any, row: Any, *, end: str = "best", training: Any = None
    ) -> pyo.ConcreteModel:
        """Build the MILP whose optimum is one end of a row's range, to inspect, export or solve.

        Parameters
        ----------
        X : DataFrame or array
            As in ``rank_ranges``.
        row : label
            Its label in a frame's index, or its position in an array.
        end : "best" or "worst"
            Which rank.
        training : tuple or None
            The (X, pairs) of the fit. Only a loaded model needs it.

        Returns
        -------
        ConcreteModel
            The model, unsolved. It indexes the rows by their positions in X.
        """
        check_choice("end", end, ENDS)
        alternatives = self._alternatives(X, training)
        labels = alternatives.labels.tolist()
        if labels.count(row) != 1:
            raise ValueError(f"row={row!r} names no single row. Give a label of X's index.")
        with naming_pairs_to_drop(self.time_limit):
            return alternatives.search().model(labels.index(row), end)

    def rank_acceptability(
        self,
        X: Any,
        *,
        tolerance: float = 0.01,
        return_errors: bool = False,
        time_limit: float | None = None,
        training: Any = None,
    ) -> Any:
        """Give the share of the capacities that meet the fitted pairs in which a row has each rank.

        The capacities are sampled uniformly in their Möbius masses, seeded by ``random_state``.

        Parameters
        ----------
        X : DataFrame or array
            As in ``rank_ranges``, with the same meaning of a rank.
        tolerance : float
            Sampling goes on until three standard errors of every share are at most this.
        return_errors : bool
            Whether to return each share's standard error too, as a second table.
        time_limit : float or None
            Seconds; None is the estimator's. When they run out, a warning gives the error reached.
        training : tuple or None
            The (X, pairs) of the fit. Only a loaded model needs it.

        Returns
        -------
        DataFrame, or two
            A column for each rank from 1. ``attrs["error"]`` is the largest standard error.

        Examples
        --------
        >>> import lpmodels as lp
        >>> X = [[1, 0], [0, 1], [0.5, 0.5]]
        >>> shares = lp.ChoquetRanker(directions=[1, 1]).fit(X, []).rank_acceptability(X)
        >>> (8 * shares).round().to_numpy().tolist()  # in eighths
        [[3.0, 2.0, 3.0], [3.0, 2.0, 3.0], [2.0, 4.0, 2.0]]
        """
        check_number("tolerance", tolerance, least=1e-4, most=1)
        check_choice("return_errors", return_errors, [False, True])
        alternatives, seconds = self._alternatives(X, training), self._seconds(time_limit)
        with showing(self.verbose, "Sampling capacities"), naming_pairs_to_drop(self.time_limit):
            shares = alternatives.shares(tolerance, self.random_state, seconds)
        tables = alternatives.acceptability(shares)
        return tables if return_errors else tables[0]

    def next_questions(
        self, X: Any, *, count: int = 10, time_limit: float | None = None, training: Any = None
    ) -> pd.DataFrame:
        """List the comparisons that most evenly split the capacities that meet the fitted pairs.

        Either answer to the first rules out about half of them. It changes the other splits, so
        fit again before the next question.

        Parameters
        ----------
        X : DataFrame or array
            Rows with the columns of the fit.
        count : int
            The most pairs to list. One on which all sampled capacities agree is never listed.
        time_limit, training
            As in ``rank_acceptability``.

        Returns
        -------
        DataFrame
            ``first`` and ``second`` are labels of X's index, and ``share`` is that of the
            capacities in which the first is better. The most telling pair comes first.
        """
        check_number("count", count, least=1, whole=True)
        alternatives, seconds = self._alternatives(X, training), self._seconds(time_limit)
        with showing(self.verbose, "Sampling capacities"), naming_pairs_to_drop(self.time_limit):
            shares = alternatives.shares(QUESTIONS_TOLERANCE, self.random_state, seconds)
        return alternatives.questions(shares, count)

    def _compared(self, X: Any, training: Any) -> tuple[PairProblem, pd.DataFrame, np.ndarray]:
        """The problem of the fit, the raw rows under their labels, and their criteria in use."""
        problem = cast(PairProblem, self._given_training(training)._known_problem())
        if edits := self._edits():
            raise ValueError(f"These preferences would ignore the model's edits ({edits}).")
        frame = criteria_frame(self, self._fitted.criteria, X)
        COMPARED_ROWS.check(len(frame), "The ranker is to compare", "Give it a shortlist.")
        rows = scaled_rows(in_use(self._fitted.criteria), frame)
        return problem.without_floor(), frame.set_axis(row_labels(X, len(frame))), rows

    def _alternatives(self, X: Any, training: Any) -> Alternatives:
        problem, frame, rows = self._compared(X, training)
        if shortfalls(in_use(self._fitted.criteria), frame)[1].any():
            message = (
                "Some values lie beyond the training range, where a scale is level, so these ranks "
                "ignore the excess. Put every row into the X of the fit."
            )
            warnings.warn(message, ModelWarning, stacklevel=3)
        return Alternatives(problem, rows, frame.index)

    def _seconds(self, time_limit: float | None) -> float | None:
        seconds = self.time_limit if time_limit is None else time_limit
        check_number("time_limit", seconds, above=0, also=[None])
        return seconds

    def _milp_solving(self, solver: str, solver_options: Any, time_limit: float | None) -> Solving:
        """Checked here, since a search may need no MILP."""
        settings = {"solver_options": solver_options, "time_limit": self._seconds(time_limit)}
        solving = Solving.of(settings | {"solver": solver})
        require(solver, integers=True, installed="executable" not in (solver_options or {}))
        return solving
