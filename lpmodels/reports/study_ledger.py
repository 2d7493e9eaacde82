"""The account of every run: its outcome, why it did not count, and what it ran on."""

from collections.abc import Iterator

import pandas as pd

from lpmodels.reports.study_runs import OUTCOMES
from lpmodels.reports.study_tables import Table

_MEANINGS = {
    "solved": "proved optimal and not flagged",
    "local match": "a local optimum as good as the best known, without proof",
    "fitted": "an estimator that claims no optimum",
    "unproved": "stopped without proof",
    "flagged": "a claim that the checks refute",
    "limit": "out of time, iterations or memory",
    "failed": "a crash, an error, or a report of infeasibility or unboundedness",
}


def outcomes(runs: pd.DataFrame) -> Iterator[Table]:
    if runs.empty:
        return
    seen = [name for name in OUTCOMES if name == "solved" or (runs["outcome"] == name).any()]
    tally = runs.assign(runs=1, **{name: runs["outcome"] == name for name in seen})
    counts = tally.groupby(["problem", "method"], sort=False)[["runs", *seen]].sum()
    note = " ".join(
        f"{name.capitalize()}: {_MEANINGS[name]}." for name in seen if name in _MEANINGS
    )
    yield Table("solved", "Outcome of every run", counts.reset_index(), labels=2, note=note)


def exceptions(runs: pd.DataFrame) -> Iterator[Table]:
    flagged = runs[runs["outcome"] == "flagged"].rename(
        columns={"claimed_objective": "claimed", "objective": "recomputed", "best": "best known"}
    )
    if len(flagged):
        labels = ["problem", "method", "data", "instance", "status", "flag"]
        labels += ["reason"] if (flagged["reason"] != "").any() else []
        figures = ["claimed", "recomputed", "best known"]
        numbers = flagged[labels + figures]
        digits = {name: numbers[name].map("{:.9g}".format, na_action="ignore") for name in figures}
        shown = numbers.assign(**digits)
        yield Table("flagged", "Flagged claims", shown, len(labels), numbers=numbers)
    for name, caption, kinds, columns in (
        ("failed", "Failures and limits", ["failed", "limit"], ["status", "reason"]),
        ("skipped", "Skipped pairings", ["skipped"], ["reason"]),
    ):
        own = runs[runs["outcome"].isin(kinds)]
        if len(own):
            yield _counted(name, caption, own, ["problem", "method", *columns])


def versions(runs: pd.DataFrame) -> Iterator[Table]:
    for name, caption, columns in (
        ("solver-versions", "Solvers", ["solver", "solver_version"]),
        ("versions", "Software", ["versions"]),
    ):
        own = runs[runs[columns[-1]] != ""]
        if len(own):
            yield _counted(name, caption, own, columns)


def _counted(name: str, caption: str, runs: pd.DataFrame, columns: list[str]) -> Table:
    counts = runs.groupby(columns, sort=False).size().reset_index(name="runs")
    return Table(name, caption, counts.rename(columns={"solver_version": "version"}), len(columns))
