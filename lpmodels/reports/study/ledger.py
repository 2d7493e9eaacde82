"""The account of every run: its outcome, why it did not count, and what it ran on."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from lpmodels.reports.study.notes import solved_meaning
from lpmodels.reports.study.runs import OUTCOMES
from lpmodels.reports.study.tables import Table

_MEANINGS = {
    "local match": "a local optimum as good as the best known, without proof",
    "fitted": "an estimator that claims no optimum",
    "unproved": "stopped with no proof that it meets the gap",
    "flagged": "a claim shown to be false",
    "limit": "out of time, iterations or memory",
    "failed": "a crash or an error",
}


def outcomes(runs: pd.DataFrame) -> Iterator[Table]:
    if runs.empty:
        return
    seen = [name for name in OUTCOMES if name == "solved" or (runs["outcome"] == name).any()]
    tally = runs.assign(runs=1, **{name: runs["outcome"] == name for name in seen})
    counts = tally.groupby(["problem", "method"], sort=False)[["runs", *seen]].sum()
    meanings = _MEANINGS | {"solved": solved_meaning(runs)}
    note = " ".join(f"{name.capitalize()}: {meanings[name]}." for name in seen if name in meanings)
    yield Table("solved", "Outcome of every run", counts.reset_index(), labels=2, note=note)


def exceptions(runs: pd.DataFrame) -> Iterator[Table]:
    flagged = runs[runs["outcome"] == "flagged"].rename(
        columns={"claimed_objective": "claimed", "objective": "recomputed", "best": "best known"}
    )
    if len(flagged):
        flagged = flagged.assign(instance=flagged["name"])
        labels = ["problem", "method", "instance", "seed", "status", "flag"]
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


def logs(runs: pd.DataFrame, folder: Path) -> list[tuple[str, list[tuple[str, str]]]]:
    """Each instance's name, with the label and the id of each of its runs that left a log."""
    runs = runs[runs["run"].isin([path.stem for path in folder.glob("*.log")])]
    repeated = runs.duplicated(["instance", "method"], keep=False)
    labels = runs["method"].mask(repeated, runs["method"] + ", seed " + runs["seed"])
    return [
        (own["name"].iloc[0], list(zip(labels[own.index], own["run"], strict=True)))
        for _, own in runs.groupby(["problem", "instance"], sort=False)
    ]


def versions(runs: pd.DataFrame) -> Iterator[Table]:
    runs = runs.assign(versions=runs["versions"].str.replace(r'[{}":]', "", regex=True))  # JSON
    for name, caption, columns in (
        ("hardware", "Hardware", ["hardware"]),
        ("solver-versions", "Solvers", ["solver", "solver_version"]),
        ("pricing-versions", "Pricing solvers", ["pricing_version"]),
        ("versions", "Software", ["versions"]),
    ):
        own = runs[runs[columns[-1]] != ""]
        if len(own):
            yield _counted(name, caption, own, columns)


def _counted(name: str, caption: str, runs: pd.DataFrame, columns: list[str]) -> Table:
    counts = runs.groupby(columns, sort=False).size().reset_index(name="runs")
    headings = {"solver_version": "version", "pricing_version": "solver and version"}
    return Table(name, caption, counts.rename(columns=headings), len(columns))
