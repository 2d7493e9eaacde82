"""The tables of a study's results."""

import math
from pathlib import Path

import pandas as pd

from lpmodels.common.files import write_atomically
from lpmodels.studies.claims import judged
from lpmodels.studies.plan import Planned
from lpmodels.studies.runs import Row
from lpmodels.tables.writing import csv_text

FORMAT = 3

_TEXT, _COUNT, _REAL = "object", "Int64", "float64"
COLUMNS = {
    "format": _COUNT,
    "run": _TEXT,
    "grid": _COUNT,
    **dict.fromkeys(["problem", "method", "instance", "data", "sample"], _TEXT),
    **dict.fromkeys(["rows", "attributes", "seed", "fold"], _COUNT),
    **dict.fromkeys(["solver", "solver_options", "pricing", "parameters"], _TEXT),
    **dict.fromkeys(["status", "reason", "sense"], _TEXT),
    **dict.fromkeys(["objective", "claimed_objective", "bound"], _REAL),
    "feasible": "boolean",
    "flag": _TEXT,
    **dict.fromkeys(["variables", "constraints", "nonzeros", "rules"], _COUNT),
    **dict.fromkeys(["build_seconds", "solve_seconds", "seconds", "cpu_seconds", "peak_mb"], _REAL),
    "iterations": _COUNT,
    "time_limit": _REAL,
    **dict.fromkeys(["error_rate", "balanced_accuracy", "mean_absolute_error"], _REAL),
    "correlation": _REAL,
    **dict.fromkeys(["solver_version", "versions"], _TEXT),
    "name": _TEXT,  # format 1 ends before this
    **dict.fromkeys(["gap", "final_gap", "known"], _REAL),
    **dict.fromkeys(["nodes", "rounds"], _COUNT),
    **dict.fromkeys(["master_seconds", "pricing_seconds"], _REAL),
    **dict.fromkeys(["algorithm", "loss", "hardware"], _TEXT),
    "log_loss": _REAL,
    "common_rule_balanced_accuracy": _REAL,  # format 2 ends before this
    "concordance": _REAL,
    "pricing_version": _TEXT,
}
_UNSHOWN = {"own_gap": _REAL, "tuned": _TEXT, "known_bound": _REAL, "known_status": _TEXT}


def results_table(plan: list[Planned], rows: dict[str, Row]) -> pd.DataFrame:
    """A row for each planned run that has finished, indexed by its place in the plan.

    Besides ``COLUMNS``, it has those that the judgement of claims rests on.
    """
    done = {
        place: row | {"own_gap": row.get("gap")} | planned.factors | {"format": FORMAT}
        for place, planned in enumerate(plan)
        if (row := rows.get(planned.factors["run"])) is not None
    }
    columns = COLUMNS | _UNSHOWN
    table = pd.DataFrame(list(done.values()), list(done), list(columns), object).astype(columns)
    texts = [name for name, kind in columns.items() if kind == _TEXT and name != "sample"]
    table[texts] = table[texts].where(table[texts].notna(), "")
    table["instance"] = _instances(table)
    table["name"] = _names(table)
    return judged(table)


def rounds_table(rows: dict[str, Row]) -> pd.DataFrame:
    """A row for each round of column generation. A value that is not yet finite is left empty."""
    lines = [
        (run, number, *point)
        for run in sorted(rows)
        for number, point in enumerate(rows[run].get("history", []), 1)
    ]
    table = pd.DataFrame(lines, columns=["run", "round", "seconds", "objective", "bound"])
    return table.mask(table.isin([math.inf, -math.inf]))


def write_table(table: pd.DataFrame, path: Path) -> None:
    """A sample stays as it was given, since 1.0 is a share and 100 a count."""
    samples = ["" if pd.isna(sample) else str(sample) for sample in table["sample"]]
    write_atomically(path, csv_text(table.assign(sample=samples)))


def _instances(table: pd.DataFrame) -> pd.Series:
    """Runs whose tuning chose different values have solved different problems."""
    tuned = table["tuned"].where(table["tuned"] != "")
    several = tuned.groupby(table["instance"]).transform("nunique") > 1
    return table["instance"].mask(several & tuned.notna(), table["instance"] + "-" + table["tuned"])


def _names(table: pd.DataFrame) -> pd.Series:
    """Instances that would share a name add their seed or loss, and failing that a number."""
    first = table.drop_duplicates("instance").set_index("instance")
    names = first["name"]
    for key in ("seed", "loss"):
        varies = first[key].groupby(first["name"]).transform("nunique") > 1
        names = names.mask(varies, names + f" {key}=" + first[key].astype(str).astype(object))
    numbers = (names.groupby(names).cumcount() + 1).astype(str).astype(object)
    names = names.mask(names.duplicated(keep=False), names + " (" + numbers + ")")
    return table["instance"].map(names).astype(object)
