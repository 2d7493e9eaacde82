"""The comparison with optbinning counts bands alike on both sides, and keeps to the limit."""

import importlib
from pathlib import Path

import numpy as np
import pandas as pd
import pytest


@pytest.fixture
def scorecards(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2])
    return importlib.import_module("benchmarks.scorecards")


def test_empty_bands_and_columns_of_one_value_do_not_count(scorecards):
    bands = pd.DataFrame(
        [
            ("age", 0, 50),
            ("age", 7, 48),
            ("age", 0, np.nan),  # under five rows
            ("age", 3, 0),
            ("job", 4, 60),
            ("job", 4, 40),
            ("job", 9, 0),
        ],
        columns=["column", "points", "rows"],
    )
    assert scorecards.count_bands(bands) == 3


def test_the_standard_error_allows_for_shared_training_rows(scorecards):
    first = [scorecards.Result(auc, 0, 0, 0) for auc in (0.9, 0.7, 0.8, 0.6, 0.5)]
    second = [scorecards.Result(auc, 0, 0, 0) for auc in (0.7, 0.7, 0.6, 0.6, 0.4)]
    # The differences have a variance of 0.01, and 1/5 + 1/4 is 0.45.
    assert scorecards.paired_difference(first, second) == pytest.approx((0.1, 0.0045**0.5))


@pytest.mark.slow
def test_a_card_keeps_to_the_limit_on_bands(scorecards):
    random = np.random.default_rng(0)
    X = pd.DataFrame(random.normal(size=(300, 3)), columns=["a", "b", "c"])
    y = 2 * X.sum(axis=1) + random.logistic(size=300) > 0

    def bands_seen(model):
        """By moving one column at a time over its values: each step in risk begins a band."""
        count = 0
        for column in X:
            rows = (0 * X).assign(**{column: np.sort(X[column])})
            steps = np.count_nonzero(np.abs(np.diff(model.predict_proba(rows)[:, 1])) > 1e-12)
            count += steps + 1 if steps else 0
        return count

    assert bands_seen(scorecards.fit_within(X, y, 100)) > 8
    assert 2 <= bands_seen(scorecards.fit_within(X, y, 8)) <= 8
    with pytest.raises(ValueError, match="Even one rule"):
        scorecards.fit_within(X, y, 1)


def test_without_optbinning_the_table_says_so(scorecards):
    [row] = scorecards.scorecards(None)
    assert row.met.startswith("not run")
