"""Inner cross-validation for every estimator: the folds, the walk, and the choice."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
import pandas as pd
from sklearn.utils import check_random_state

from lpmodels.inputs.copies import without_copies
from solvers.result import Status

FOLDS = 5
_ENOUGH_HELD_OUT = 1000  # rows of the rarest class
_MOST_DRAWN = 1e9  # observations that numpy can draw from; so many need no shuffling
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


def unit_weight(weights: np.ndarray) -> float:
    """The weight of one observation: 1 if the weights are counts, and otherwise their mean."""
    return 1.0 if whole_counts(weights) else float(weights.mean())


def whole_counts(weights: np.ndarray) -> bool:
    """Whether the weights can be read as numbers of rows."""
    return bool((weights == np.round(weights)).all())


def row_counts(weights: np.ndarray) -> np.ndarray:
    """How many rows each one stands for: its weight if all are whole, and otherwise 1 or 0."""
    return weights if whole_counts(weights) else 1.0 * (weights > 0)


def observation_counts(frame: pd.DataFrame, y: Any, weights: np.ndarray) -> np.ndarray:
    """How many independent observations each row of a training table holds.

    That is ``row_counts``, unless equal rows are copies, which share one observation. So the counts
    of equal rows add up to a whole number, and are summed when such rows are merged.
    """
    counts, kept = row_counts(weights).astype(float), weights > 0
    if kept.all():
        return without_copies(frame, y, counts)
    counts[kept] = without_copies(frame[kept], np.asarray(y)[kept], counts[kept])
    return counts


def observations(frame: pd.DataFrame, y: Any, weights: np.ndarray) -> float:
    """How many independent observations a training table holds."""
    return float(observation_counts(frame, y, weights).sum().round())


def held_out_weights(
    strata: np.ndarray,
    weights: np.ndarray,
    random_state: Any,
    *,
    counts: np.ndarray | None = None,
    groups: np.ndarray | None = None,
    every_fold: bool = False,
    enough: tuple[int, int] = (_ENOUGH_HELD_OUT, 0),
) -> np.ndarray:
    """A row for each fold: the weight that it holds out of each row. The rest trains.

    Each stratum is spread evenly, and one that a fold would take whole stays in training. With
    plenty of rows, and unless ``every_fold`` is set, only as many folds are used as hold out
    ``enough`` rows of the rarest stratum and in all. With too few rows none is. The rows of a
    group, numbered from 0 in ``groups``, all go to the same fold.

    A row's weight is dealt out in as many equal parts as it holds observations. Those are its
    ``counts``, from ``observation_counts``; without groups, equal rows must have been merged.
    """
    random = check_random_state(random_state)
    counts = row_counts(weights) if counts is None else counts
    sizes = np.bincount(strata, counts).round(6)
    if groups is None:
        counts = counts.round()
        held = _dealt_rows(strata, counts, random) * (weights / np.maximum(counts, 1))
        held[:, sizes[strata] < 2] = 0.0
    else:
        held = _dealt_groups(strata, counts, groups, random) * weights
    rows = np.bincount(strata, np.minimum(counts, 1))  # a fold costs by its rows, not their counts
    used = int(np.ceil(FOLDS * np.divide(enough, [rows[rows > 0].min(), rows.sum()]).max()))
    return held[held.any(axis=1)][: FOLDS if every_fold else used]


def _dealt_rows(strata: np.ndarray, counts: np.ndarray, random: Any) -> np.ndarray:
    """How many observations of each row each fold gets, when they are shuffled and dealt out."""
    order = random.permutation(len(counts))
    order = order[np.argsort(strata[order], kind="stable")]
    ends = np.append(0, np.cumsum(counts[order]))
    dealt = np.zeros((FOLDS, len(counts)))
    dealt[:, order] = np.diff((ends + np.arange(FOLDS)[:, None]) // FOLDS)
    # Even shares of every row would make each fold a mirror of its training rows.
    shuffler = np.random.default_rng(random.randint(2**31 - 1))
    in_every_fold = counts >= FOLDS
    for stratum in np.unique(strata[in_every_fold]):
        rows = np.flatnonzero((strata == stratum) & in_every_fold)
        if counts[rows].sum() >= _MOST_DRAWN:
            continue
        left = counts[rows].astype(np.int64)
        for fold in dealt:
            drawn = shuffler.multivariate_hypergeometric(left, int(fold[rows].sum()))
            fold[rows], left = drawn, left - drawn
    return dealt


def _dealt_groups(
    strata: np.ndarray, counts: np.ndarray, groups: np.ndarray, random: Any
) -> np.ndarray:
    """Whether each fold gets each row. Groups are dealt out by their rarest stratum and size."""
    sizes, group_sizes = np.bincount(strata, counts), np.bincount(groups, counts)
    rarity = np.full(len(group_sizes), len(sizes))
    np.minimum.at(rarity, groups[counts > 0], sizes.argsort().argsort()[strata[counts > 0]])
    order = np.lexsort((random.random(len(rarity)), -group_sizes, rarity))
    dealt = order.argsort()[groups] % FOLDS == np.arange(FOLDS)[:, None]
    for fold in dealt:
        taken_whole = np.bincount(strata, counts * ~fold) == 0
        fold &= ~np.isin(groups, groups[taken_whole[strata] & (counts > 0)])
    return dealt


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
