"""The comparisons on censored and ordered outcomes weigh tables alike, and say when they miss."""

import importlib
from pathlib import Path

import numpy as np
import pytest


@pytest.fixture
def benchmark_named(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2])
    return lambda name: importlib.import_module(f"benchmarks.{name}")


def table_with(leads, boosting=0.7):
    """The linear model has a concordance of 0.7 on each fold."""
    ones = np.ones(len(leads))
    return {
        "ours": {"concordance": 0.7 + np.array(leads), "seconds": ones, "rules": ones},
        "cox": {"concordance": 0.7 * ones, "seconds": ones},
        "boosting": {"concordance": boosting * ones, "seconds": ones},
    }


def test_a_table_with_more_folds_counts_no_more(benchmark_named):
    few, many = table_with([0.2, 0.0, 0.2, 0.0, 0.1]), table_with([-0.04] * 15)
    # The first has a variance of 0.01, and 1/5 + 1/4 is 0.45. The second has none.
    expected = (0.1 - 0.04) / 2, 0.0045**0.5 / 2
    assert benchmark_named("survival").mean_lead([few, many], "cox") == pytest.approx(expected)


@pytest.mark.parametrize(
    ("lead", "boosting", "met"), [(-0.005, 0.7, ["no", "yes"]), (0.005, 0.72, ["yes", "no"])]
)
def test_each_rival_has_its_own_target(benchmark_named, monkeypatch, lead, boosting, met):
    survival = benchmark_named("survival")
    monkeypatch.setattr(survival, "ask_peer", lambda *_: {"trial": {"X": {}, "y": {}}})
    monkeypatch.setattr(survival, "_measured", lambda *_: table_with([lead] * 5, boosting))
    assert [row.met for row in survival.survival("python") if row.target] == met


def test_without_the_peers_the_table_says_so(benchmark_named):
    [row] = benchmark_named("survival").survival(None)
    assert row.met.startswith("not run")


def test_the_generated_outcomes_follow_one_score(benchmark_named):
    _, y = benchmark_named("outcomes").generated_outcomes(2000, 5, 0)
    by_grade = y.groupby("grade").mean()
    assert by_grade["class"].tolist() == [0, 0, 0.5, 1, 1]
    assert by_grade["event"].is_monotonic_increasing
    assert by_grade["time"].is_monotonic_decreasing
