"""Dealing observations out to the inner folds."""

from typing import Any

import numpy as np
from sklearn.utils import check_random_state

from lpmodels.tuning.observations import row_counts

FOLDS = 5
_ENOUGH_HELD_OUT = 1000  # rows of the rarest class
_MOST_DRAWN = 1e9  # observations that numpy can draw from; so many need no shuffling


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
