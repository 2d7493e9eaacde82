"""The table of a study's results, with its flags."""

from pathlib import Path

import pandas as pd

from lpmodels.files import write_atomically
from lpmodels.reports.study_runs import TOLERANCE, best_known
from lpmodels.studies.plan import Planned
from lpmodels.studies.runs import Row
from lpmodels.tables.writing import csv_text

FORMAT = 1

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
}
_OPTIMA = ["optimal", "locally_optimal"]


def results_table(plan: list[Planned], rows: dict[str, Row]) -> pd.DataFrame:
    """A row for each planned run that has finished, indexed by its place in the plan."""
    done = {
        place: rows[planned.factors["run"]] | planned.factors | {"format": FORMAT}
        for place, planned in enumerate(plan)
        if planned.factors["run"] in rows
    }
    columns = COLUMNS | {"gap": _REAL, "tuned": _TEXT}
    table = pd.DataFrame(list(done.values()), list(done), list(columns), object).astype(columns)
    texts = [name for name, kind in columns.items() if kind == _TEXT and name != "sample"]
    table[texts] = table[texts].where(table[texts].notna(), "")
    table["instance"] = _instances(table)
    table["flag"] = _flags(table)
    return table[list(COLUMNS)]


def write_table(table: pd.DataFrame, path: Path) -> None:
    """A sample stays as it was given, since 1.0 is a share and 100 a count."""
    samples = ["" if pd.isna(sample) else str(sample) for sample in table["sample"]]
    write_atomically(path, csv_text(table.assign(sample=samples)))


def _instances(table: pd.DataFrame) -> pd.Series:
    """Runs whose tuning chose different values have solved different problems."""
    tuned = table["tuned"].where(table["tuned"] != "")
    several = tuned.groupby(table["instance"]).transform("nunique") > 1
    return table["instance"].mask(several & tuned.notna(), table["instance"] + "-" + table["tuned"])


def _flags(table: pd.DataFrame) -> pd.Series:
    objective, best, claims = table["objective"], best_known(table), table["status"].isin(_OPTIMA)
    slack = TOLERANCE * (1 + objective.abs())
    beaten = (objective - best).abs() > slack + table["gap"].fillna(0) * objective.abs()
    refuted = (table["status"] == "infeasible") & best.notna()
    misstated = (objective - table["claimed_objective"]).abs() > slack
    flags = pd.Series("", table.index, object).mask((claims & beaten) | refuted, "not_best")
    flags = flags.mask(claims & misstated, "wrong_objective")
    return flags.mask(~table["feasible"].fillna(True), "infeasible")
