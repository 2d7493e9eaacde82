"""The walk over degrees and penalties, and the choice among its trials."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
import pandas as pd

from lpmodels.solvers.result import Status

_TIE = 0.25  # standard errors of the difference from the best
_NO_PATH = pd.DataFrame(columns=["size", "score", "chosen", "params"])  # quick to copy


@dataclass(frozen=True)
class Candidate:
    """One setting of the tuned parameters, its models' mean size, and their held-out score."""

    parameters: dict[str, int | float | None]
    size: float
    score: float
    chosen: bool = False


@dataclass(frozen=True, kw_only=True, eq=False)
class Trial:
    """One setting, with what its fold models gave on the rows that they had not seen."""

    parameters: dict[str, Any]
    size: float
    row_scores: np.ndarray  # higher is better
    score: float  # their weighted mean
    rank: float = 0  # of trials that tie, one of the least rank wins, and then the smallest
    handicap: float = 0.0  # taken off its score when trials are compared
    outputs: Any = None
    models: Any = None  # the folds' own

    @property
    def net_score(self) -> float:
        return self.score - self.handicap


class Search(Protocol):
    """A family's folds. An order is a degree or a k, and each has a path of penalties."""

    weights: np.ndarray  # of the held-out rows in a score

    def path(self, order: Any, earlier: Sequence[Trial]) -> Iterator[Trial]:
        """Trials from strong to weak regularisation. Raises Stopped at a limit or Ctrl-C."""

    def ends_path(self, path: Sequence[Trial]) -> bool:
        """Whether weaker regularisation is no longer worth trying."""

    def ends_search(self, earlier: Sequence[Trial], path: Sequence[Trial]) -> bool:
        """Whether a higher order than this path's is not worth trying."""


class Stopped(Exception):
    """A limit or Ctrl-C ended a path. The argument is the status."""


@dataclass(frozen=True, kw_only=True)
class Tuned:
    """The best trial, if any ended, the record of all, and what stopped the walk early."""

    best: Trial | None = None
    candidates: tuple[Candidate, ...] = ()
    stopped: Status | None = None


def tune(search: Search, orders: Sequence[Any], held_out: float | None = None) -> Tuned:
    """Walk each order's path while it gains, and raise the order while that gains.

    ``held_out`` is the number of observations in a score, if that is not one for each row.
    """
    trials, stopped = list[Trial](), None
    try:
        for order in orders if len(search.weights) else ():
            first = len(trials)
            for trial in search.path(order, trials[:first]):
                trials.append(trial)
                if search.ends_path(trials[first:]):
                    break
            if search.ends_search(trials[:first], trials[first:]):
                break
    except Stopped as stop:
        stopped = stop.args[0]
    except KeyboardInterrupt:
        stopped = Status.INTERRUPTED
    best = choose(trials, search.weights, held_out) if trials else None
    candidates = tuple(Candidate(t.parameters, t.size, t.score, t is best) for t in trials)
    return Tuned(best=best, candidates=candidates, stopped=stopped)


def choose(trials: Sequence[Trial], weights: np.ndarray, held_out: float | None = None) -> Trial:
    """The simplest trial among those that tie with the best."""
    scores, shares = np.array([t.row_scores - t.handicap for t in trials]), weights / weights.sum()
    best = int(np.argmax(scores @ shares))
    behind = scores[best] - scores
    mean = behind @ shares
    error = np.sqrt((behind - mean[:, None]) ** 2 @ shares / (held_out or len(weights)))
    allowed = _TIE * error + 1e-9 * np.median(np.abs(scores))
    ties = np.flatnonzero(mean <= allowed)
    return min((trials[at] for at in ties.tolist()), key=lambda trial: (trial.rank, trial.size))


def path_frame(candidates: Sequence[Candidate], metric: str, fixed: dict[str, Any]) -> pd.DataFrame:
    """An estimator's ``path_``. Its ``params`` are the ``fixed`` ones and the candidate's own."""
    rows = [
        c.parameters
        | {"size": c.size, "score": c.score, "chosen": c.chosen, "params": fixed | c.parameters}
        for c in candidates
    ]
    frame = pd.DataFrame(rows) if rows else _NO_PATH.copy()
    frame.attrs["metric"] = metric
    return frame
