"""A study's results made uniform, and what each run achieved."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

TOLERANCE = 2e-5  # relative to 1 + |objective|: twice what ``optimal`` allows a single run
SCORES = (
    *("log_loss", "common_rule_balanced_accuracy", "error_rate", "balanced_accuracy"),
    *("mean_absolute_error", "correlation", "concordance"),
)
OUTCOMES = ("solved", "local match", "fitted", "unproved", "flagged", "limit", "failed", "skipped")
_SUCCESSES = OUTCOMES[:3]
_OUTCOME_OF_STATUS = {
    "optimal": "solved",
    "fitted": "fitted",
    "skipped": "skipped",
    **dict.fromkeys(["locally_optimal", "feasible", "stalled", "interrupted"], "unproved"),
    **dict.fromkeys(["infeasible", "unbounded", "infeasible_or_unbounded"], "unproved"),
    **dict.fromkeys(["time_limit", "iteration_limit", "killed_time", "killed_memory"], "limit"),
}
_REQUIRED = ("problem", "method", "instance", "status")
_TEXTS = (
    *_REQUIRED,
    *("data", "sample", "seed", "fold", "reason", "sense", "feasible", "flag"),
    *("solver", "solver_version", "versions", "hardware", "run", "name", "algorithm", "loss"),
    "pricing_version",
)
_NUMBERS = (
    *SCORES,
    *("rows", "attributes", "objective", "claimed_objective", "known", "gap", "final_gap"),
    *("nodes", "rounds", "master_seconds", "pricing_seconds"),
    *("build_seconds", "solve_seconds", "seconds", "cpu_seconds", "time_limit"),
)


def judged(results: pd.DataFrame) -> pd.DataFrame:
    """The runs, with ``best``, ``distance`` from it, ``verdict``, ``outcome`` and ``success``.

    An empty cell becomes "" in a column of text and NaN in a column of numbers.
    """
    missing = [name for name in _REQUIRED if name not in results]
    if missing and len(results):
        raise ValueError(f"The results lack the columns {missing}; pass a study's results.csv.")
    given = results.reset_index(drop=True).reindex(columns=[*_TEXTS, *_NUMBERS])
    runs = pd.DataFrame(
        {name: given[name].map(_text).astype(str) for name in _TEXTS}
        | {name: _numbers(given[name]) for name in _NUMBERS}
    )
    # A run that died before it counted its rows and attributes takes those of its instance.
    sizes = runs.groupby(["problem", "instance"])[["rows", "attributes"]].transform("first")
    runs = runs.fillna(sizes)
    unnamed = (runs["data"] + " " + runs["instance"]).str.strip()
    runs["name"] = runs["name"].mask(runs["name"] == "", unnamed)
    refuted, best = _refuted(runs), _best_with_stated(runs)
    runs["verdict"] = _verdicts(runs, best)
    runs["best"] = best = best.where(runs["verdict"] == "")
    runs["distance"] = (runs["objective"].mask(refuted) - best).abs() / (1 + best.abs())
    runs["outcome"] = (
        runs["status"]
        .map(lambda status: _OUTCOME_OF_STATUS.get(status, "failed"))
        .mask((runs["verdict"] != "") & (runs["status"] == runs["verdict"]), "solved")
        .mask(
            (runs["status"] == "locally_optimal") & (runs["distance"] <= TOLERANCE), "local match"
        )
        .mask((runs["flag"] != "") | (refuted & (runs["status"] == "optimal")), "flagged")
    )
    runs["success"] = runs["outcome"].isin(_SUCCESSES)
    return runs


def best_known(runs: pd.DataFrame) -> pd.Series:
    """For each run, the best objective of a feasible point of its instance."""
    instances = [runs["problem"], runs["instance"]]
    objectives = runs["objective"].mask(_refuted(runs)).groupby(instances)
    maximised = (runs["sense"] == "max").groupby(instances).transform("any")
    return objectives.transform("min").mask(maximised, objectives.transform("max"))


def _best_with_stated(runs: pd.DataFrame) -> pd.Series:
    """The best of the runs' objectives and of the value that the study states as known."""
    stated = runs.assign(objective=runs["known"], feasible="", flag="")
    return best_known(pd.concat([runs, stated], ignore_index=True)).iloc[: len(runs)]


def _verdicts(runs: pd.DataFrame, best: pd.Series) -> pd.Series:
    """Whether each run's instance is infeasible or unbounded, by a claim that nothing denies."""
    standing = runs["status"].where(runs["flag"] == "", "")
    infeasible, unbounded, optimal = (
        (standing == status).groupby([runs["problem"], runs["instance"]]).transform("any")
        for status in ("infeasible", "unbounded", "optimal")
    )
    verdicts = pd.Series("", runs.index).mask(infeasible & ~unbounded & best.isna(), "infeasible")
    return verdicts.mask(unbounded & ~infeasible & ~optimal, "unbounded")


def read_rounds(path: Path) -> pd.DataFrame:
    """A study's ``rounds.csv``, with no rows if there is none."""
    numbers = ["seconds", "objective", "bound"]
    given = pd.read_csv(path, dtype={"run": str}) if path.exists() else pd.DataFrame()
    given = given.reindex(columns=["run", *numbers])
    return given.assign(**{name: _numbers(given[name]) for name in numbers})


def _refuted(runs: pd.DataFrame) -> pd.Series:
    infeasible = runs["feasible"].astype(str).str.lower().isin(["false", "0"])
    return infeasible | (runs["flag"] == "infeasible")


def _text(cell: object) -> str:
    if pd.isna(cell):
        return ""
    return str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)


def _numbers(column: pd.Series) -> pd.Series:
    try:
        numbers = pd.to_numeric(column).astype(float)
    except ValueError as error:
        raise ValueError(f"Column {column.name!r} must hold numbers or nothing: {error}") from None
    return numbers.where(np.isfinite(numbers))


def comparable(runs: pd.DataFrame) -> Iterator[tuple[str, pd.DataFrame]]:
    """Named groups of runs of one problem, in which every method attempted every instance."""
    for problem, own in runs[runs["outcome"] != "skipped"].groupby("problem", sort=False):
        rivals = own.groupby("instance")["method"].transform(lambda m: repr(sorted(set(m))))
        groups = [group for _, group in own.groupby(rivals, sort=False)]
        for number, group in enumerate(groups, 1):
            yield f"{problem}, group {number}" if len(groups) > 1 else problem, group


def data_labels(runs: pd.DataFrame) -> pd.Series:
    """The data's name, with the number of attributes where the study varies it."""
    counts = runs.groupby(["data", "sample", "seed", "fold", "problem", "method"])["attributes"]
    varied = (counts.transform("nunique") > 1).groupby(runs["data"]).transform("any")
    sized = runs["data"] + ", " + runs["attributes"].map(_text).astype(str) + " attributes"
    return runs["data"].mask(varied, sized)
