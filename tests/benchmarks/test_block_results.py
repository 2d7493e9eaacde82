"""The branch-and-price benchmark catches wrong claims, and charges a miss the limit."""

import importlib
from pathlib import Path

import pytest


@pytest.fixture
def results(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2])
    return importlib.import_module("benchmarks.block_results")


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize(
    ("status", "objective", "bound", "seconds", "cell"),
    [
        ("optimal", 100, 100, 2, "2.00 s"),
        ("optimal", 100, 100, 31, "late"),
        ("optimal", 101, 99, 2, "**wrong**"),
        ("optimal", None, None, 2, "**wrong**"),
        ("infeasible", None, None, 2, "**wrong**"),
        ("time_limit", 99, 90, 30, "**wrong**"),
        ("time_limit", 110, 101, 30, "**wrong**"),
        ("time_limit", 100, 95, 30, "5.00%"),
        ("time_limit", None, 95, 30, "no solution"),
    ],
)
def test_a_claim_is_checked_in_either_sense(results, sign, status, objective, bound, seconds, cell):
    claims = [value and sign * value for value in (objective, bound)]
    run = results.Run("a/b", "gcg", 30, sign * 100, sign < 0, status, seconds, seconds, 50, *claims)
    assert run.cell == cell
    assert run.charged("cpu_seconds") == (2 if cell == "2.00 s" else 30)


def test_the_mean_is_over_the_instances_that_either_proves(results):
    seconds = {"a/1": (0, 3), "a/2": (3, None), "b/3": (None, None)}
    runs = [
        results.Run(
            name,
            solver,
            15,
            7,
            False,
            "killed" if took is None else "optimal",
            took,
            took,
            50,
            7,
            7,
        )
        for name, pair in seconds.items()
        for solver, took in zip(["ours", "gcg"], pair, strict=True)
    ]
    lines = list(results.report(runs))
    assert "| CPU seconds | 1 | 7 | 0.143 | yes |" in lines  # sqrt(1 * 4) - 1, and sqrt(4 * 16) - 1
    assert "| a | 2 | 2 | 1 |" in lines
