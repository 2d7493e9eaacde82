"""Ranks over all capacities: their CPU time, the shares' error, and the worth of a question."""

import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations
from statistics import fmean, median, stdev
from typing import Any

import numpy as np

import lpmodels as lp
from benchmarks.measure import Row, slower, verdict

_ROWS, _CRITERIA, _PAIRS = 30, 8, 15
_TIMED_TABLES, _JUDGES = 5, 20
_MARGIN = 1e-5  # the least there is, since the judge notices any difference
_EVERY_PAIR = list(combinations(range(_ROWS), 2))


def _table(random: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Uniform criteria, and their scores under a uniformly drawn 2-additive capacity."""
    while True:
        X = random.random((_ROWS, _CRITERIA))
        two = X[:, list(combinations(range(_CRITERIA), 2))]
        coins = random.random(two.shape[1]) < 0.5
        terms = np.hstack([X, np.where(coins, two.min(axis=2), two.max(axis=2))])
        worth = terms @ random.dirichlet(np.ones(terms.shape[1]))
        if np.diff(np.sort(worth)).min() > _MARGIN:
            return X, worth


def _answer(worth: np.ndarray, first: int, second: int) -> tuple[int, int]:
    return (first, second) if worth[first] > worth[second] else (second, first)


def _shuffled_answers(worth: np.ndarray, random: np.random.Generator) -> list[tuple[int, int]]:
    return [_answer(worth, *two) for two in random.permutation(_EVERY_PAIR).tolist()]


def _cpu(work: Callable[[], Any]) -> tuple[float, Any]:
    began = time.process_time()
    result = work()
    return time.process_time() - began, result


def times() -> Iterator[Row]:
    fits, samplings, searches, misses, statuses = [], [], [], [], []
    for seed in range(_TIMED_TABLES):
        X, worth = _table(random := np.random.default_rng(seed))
        pairs = _shuffled_answers(worth, random)[:_PAIRS]
        ranker = lp.ChoquetRanker(scale=None).fit(X, pairs)
        ranker.rank_acceptability(X, tolerance=1)  # with that fit, the warm-up
        fits.append(median(_cpu(partial(ranker.fit, X, pairs))[0] for _ in range(3)))
        seconds, shares = _cpu(partial(ranker.rank_acceptability, X, tolerance=0.01))
        samplings.append(seconds)
        seconds, ranges = _cpu(partial(ranker.rank_ranges, X))
        searches.append(seconds)
        statuses.append("optimal" if ranges.attrs["tight"] else "not tight")
        closer = ranker.set_params(random_state=1).rank_acceptability(X, tolerance=0.005)
        misses.append(abs(shares - closer).max(axis=None))
    size = f"{_ROWS} rows, {_CRITERIA} criteria, {_PAIRS} pairs"
    yield slower(
        f"Shares good to .01 against a tuned fit: {size}", fmean(samplings), fmean(fits), 50
    )
    yield Row("Their largest difference from a run good to .005", f"{max(misses):.4f}")
    ranged = slower("Ranges of ranks against that fit", fmean(searches), fmean(fits), None)
    yield ranged._replace(met=verdict(True, *statuses))


def _questions_needed(X: np.ndarray, worth: np.ndarray, ask: Callable[..., Any]) -> int:
    """Until the fitted model's top three are the judge's, in any order."""
    ranker = lp.ChoquetRanker(scale=None, margin=_MARGIN)
    pairs: list[tuple[int, int]] = []
    while {*ranker.fit(X, pairs).predict(X).argsort()[-3:]} != {*worth.argsort()[-3:]}:
        pairs.append(_answer(worth, *ask(ranker, len(pairs))))
    return len(pairs)


def _judge(seed: int) -> tuple[int, int]:
    """The questions needed with ``next_questions``, and with pairs drawn without replacement."""
    X, worth = _table(random := np.random.default_rng(seed))
    drawn = _shuffled_answers(worth, random)
    return (
        _questions_needed(
            X, worth, lambda ranker, _: ranker.next_questions(X).iloc[0, :2].astype(int)
        ),
        _questions_needed(X, worth, lambda _, asked: drawn[asked]),
    )


def questions() -> Iterator[Row]:
    chosen, drawn = np.array([_judge(seed) for seed in range(_JUDGES)]).T
    saved = (drawn - chosen).tolist()
    yield Row(
        f"Questions to the true top three, chosen against random: mean of {_JUDGES} judges",
        f"{chosen.mean():.1f} (median {median(chosen):g})",
        f"{drawn.mean():.1f} (median {median(drawn):g})",
        f"{fmean(saved):.1f} ± {stdev(saved) / _JUDGES**0.5:.1f} fewer; fewer for "
        f"{(chosen < drawn).sum()} judges, more for {(chosen > drawn).sum()}",
        "fewer",
        verdict(fmean(saved) > 0),
    )
