"""The report's account of a ranker: held-out pairs, the judgements it contradicts, its ranking."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from lpmodels.core.estimator import Estimator
from lpmodels.inputs.groups import group_numbers
from lpmodels.inputs.pairs import Pairs, checked_pairs, row_labels
from lpmodels.reports import performance
from lpmodels.reports.held_out import Sample, model_columns
from lpmodels.reports.performance import Estimate, Measure, Scored
from lpmodels.reports.validation import GUESS, HELD_OUT, TEST, TRAINING, held_out_rows
from lpmodels.tuning.folds import FOLDS

_MOST_LISTED = 200


@dataclass(frozen=True, kw_only=True)
class PairSample(Sample):
    """An observation is a pair. Its prediction is the first row's score less the second's."""

    pairs: Pairs
    unit = "pairs"

    def training(self, chosen: np.ndarray) -> tuple[Any, Any]:
        return self.X, self.y.iloc[chosen]

    def predictions(self, model: Any, chosen: np.ndarray, classes: Any) -> np.ndarray:
        return self.pairs[chosen].differences(model.predict(self.X)).round(9)[:, None]

    def scored(self, model: Any) -> Scored:
        every = np.arange(len(self.pairs))
        return self.beside(self.predictions(model, every, None), every)


def pair_sample(
    estimator: Estimator, X: Any, y: Any, sample_weight: Any = None, groups: Any = None
) -> PairSample:
    frame = model_columns(estimator, X)
    pairs = checked_pairs(y, X, len(frame), sample_weight)
    return PairSample(
        X=frame.reset_index(drop=True) if isinstance(frame, pd.DataFrame) else frame,
        y=pairs.frame(),
        pairs=pairs,
        truth=pairs.outcomes,
        weights=pairs.weights,
        groups=group_numbers(groups, pairs.weights),
    )


def _in_order(rows: Scored) -> Estimate:
    weights = rows.weights * (rows.truth == 1)
    hits = (np.sign(rows.predicted[:, 0]) + 1) / 2
    return performance.mean(hits, rows, weights) if weights.any() else Estimate(np.nan)


_IN_ORDER = Measure("Pairs in order", "the better row scores higher; ties apart", _in_order, ".1%")


def pair_validation(
    estimator: Estimator, sample: PairSample, X: Any, test: Any, time_limit: float | None
) -> dict[str, Any]:
    """The values that ``pairs.html`` shows."""
    held, cautions = held_out_rows(estimator, sample, time_limit) if len(sample.y) else (None, [])
    unseen = {}
    if held:
        unseen[HELD_OUT] = sample.beside(held.model, held.rows)
    if test is not None:
        unseen[TEST] = pair_sample(estimator, *test).scored(estimator)
    found = {name: _in_order(rows) for name, rows in unseen.items()}
    found |= {GUESS: Estimate(0.5), TRAINING: _in_order(training := sample.scored(estimator))}
    if held and not found[HELD_OUT].value - 2 * found[HELD_OUT].error > 0.5:
        cautions.append("The model is not clearly better than a toss of a coin.")
    labels = row_labels(X, len(sample.X))
    scores = pd.Series(estimator.predict(X), labels).round(9)
    ranking = pd.DataFrame({"rank": scores.rank(method="min", ascending=False), "score": scores})
    leads = training.predicted[:, 0]
    wrong = np.flatnonzero((leads <= 0) & ~sample.pairs.tied & (sample.weights > 0))
    wrong = wrong[np.argsort(leads[wrong], kind="stable")]
    return {
        "folds": FOLDS,
        "grouped": sample.groups is not None,
        "cautions": cautions,
        "measures": [_IN_ORDER],
        "results": {name: {_IN_ORDER.name: value} for name, value in found.items()},
        "unseen": {name: len(rows.truth) for name, rows in unseen.items()},
        "judgements": len(sample.pairs),
        "contradictions": len(wrong),
        "contradicted": [
            (*labels[sample.pairs.ends[at]], -leads[at]) for at in wrong[:_MOST_LISTED]
        ],
        "ranking": [*ranking.sort_values("rank", kind="stable")[:_MOST_LISTED].itertuples()],
    }
