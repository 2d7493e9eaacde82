"""Ranks over all capacities that meet the pairs, and the pairs that conflict, as tables."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import check_random_state

from lpmodels.choquet.capacity.terms import term_count
from lpmodels.choquet.engines.ranks import ENDS, RankSearch, pairs_to_drop
from lpmodels.choquet.engines.sampling import ERRORS, Shares, sampled_shares
from lpmodels.choquet.models.compatible import Conflict, listed
from lpmodels.choquet.models.pairs import PairProblem
from lpmodels.common.limits import RANGED_ROWS, RANGED_TERMS
from lpmodels.core.estimator import Solving
from lpmodels.inputs.pairs import Pairs
from lpmodels.solvers.clock import Clock, Overdue
from lpmodels.solvers.printing import WholeTable

_NAMING_SECONDS, _NAMING_PAIRS = 3.0, 200  # the most that an error spends on, to name pairs to drop


@dataclass(frozen=True, eq=False)
class Alternatives:
    """Rows of criteria to rank under the capacities that meet a problem's pairs."""

    problem: PairProblem
    X: np.ndarray
    labels: pd.Index

    def search(self) -> RankSearch:
        RANGED_ROWS.check(len(self.X), "The ranges of ranks are asked of", "Give a shortlist.")
        count, k = len(self.problem.names), self.problem.formulation.k
        terms = term_count(count, k) if self.problem.capacities.has_indices else self.X.size
        RANGED_TERMS.check(terms, "The MILP of a rank would have", "Lower k, or drop criteria.")
        return RankSearch(self.problem, self.X)

    def ranges(self, solving: Solving) -> pd.DataFrame:
        clock, search = Clock(solving.time_limit), self.search()
        search.run(solving, clock)
        table = WholeTable(search.outer, self.labels, list(ENDS))
        unproved = int((search.inner != search.outer).sum())
        table.attrs["tight"] = not unproved
        if unproved:
            message = (
                f"The search stopped early. The ranges hold every possible rank, but {unproved} of "
                f"their {table.size} ends are not proved tight. Allow it more time."
            )
            warnings.warn(message, ConvergenceWarning, stacklevel=3)
        return table

    def shares(self, tolerance: float, random_state: Any, seconds: float | None) -> Shares:
        random = check_random_state(random_state)
        try:
            shares = sampled_shares(self.problem, self.X, tolerance, random, Clock(seconds))
        except Overdue:
            raise ValueError(f"Sampling needs more than {seconds:g} s. Raise time_limit.") from None
        if (reached := ERRORS * shares.errors.max()) > tolerance:
            message = f"Time ran out with the shares good to {reached:.2g}. Raise time_limit."
            warnings.warn(message, ConvergenceWarning, stacklevel=3)
        return shares

    def acceptability(self, shares: Shares) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The shares of the ranks, and their standard errors."""
        ranks = pd.RangeIndex(1, len(self.X) + 1, name="rank")
        table = WholeTable(shares.ranks, self.labels, ranks)
        table.attrs["error"] = float(shares.errors.max())
        return table, WholeTable(shares.errors, self.labels, ranks)

    def questions(self, shares: Shares, count: int) -> pd.DataFrame:
        """The pairs that were seen in both orders, the most evenly split first."""
        wins = shares.losses.T
        first, second = np.nonzero(np.triu((wins > 0) & (shares.losses > 0)))
        chosen = np.argsort(np.abs(wins[first, second] - 0.5), kind="stable")[:count]
        first, second = first[chosen], second[chosen]
        labels = {"first": self.labels[first], "second": self.labels[second]}
        return WholeTable(labels | {"share": wins[first, second]})

    def conflicts(self, pairs: Pairs, solving: Solving) -> pd.DataFrame:
        """Which of the user's ``pairs`` of these rows to drop, by their positions."""
        problem = self.problem
        found = pairs_to_drop(problem, solving, Clock(solving.time_limit))
        if found is None:
            raise ValueError("Time ran out before any set of pairs was found. Raise time_limit.")
        if not found.proved:
            message = "Time ran out. The other pairs can be met, but a smaller set may do."
            warnings.warn(message, ConvergenceWarning, stacklevel=3)
        chosen, compared = np.zeros(len(pairs), bool), self.X[pairs.ends]
        for p in found.pairs:  # which stands for every pair of rows with the same criteria
            ends, tied = problem.X[problem.pairs.ends[p]], problem.pairs.tied[p]
            same = (compared == ends).all(axis=(1, 2))
            same |= tied & (compared == ends[::-1]).all(axis=(1, 2))
            chosen |= same & (pairs.tied == tied) & (pairs.weights > 0)
        table = WholeTable(pairs.frame()[chosen])
        table = table.assign(better=self.labels[table.better], worse=self.labels[table.worse])
        table.attrs["smallest"] = found.proved
        return table


@contextmanager
def naming_pairs_to_drop(time_limit: float | None) -> Iterator[None]:
    """Add a smallest set to drop to the error of pairs that conflict."""
    try:
        yield
    except Conflict as error:
        found, clock = None, Clock(min(_NAMING_SECONDS, time_limit or _NAMING_SECONDS))
        if len(error.problem.pairs) <= _NAMING_PAIRS:
            found = pairs_to_drop(error.problem, Solving(), clock)
        advice = "conflicting_pairs(X, pairs) finds a smallest set to drop."
        if found and found.proved:
            advice = f"A smallest set to drop is {listed(error.problem.given[found.pairs])}."
        raise ValueError(f"{error} {advice}") from None
