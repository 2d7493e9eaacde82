"""Run a study: plan it, perform what is missing, and write the results."""

import errno
import os
import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from lpmodels.common import progress
from lpmodels.common.exceptions import ModelWarning
from lpmodels.common.files import write_atomically
from lpmodels.inputs.parameters import check_choice, check_number
from lpmodels.reports.study.report import write_study_report
from lpmodels.solvers.clock import Clock
from lpmodels.solvers.files import expanded
from lpmodels.solvers.registry import NOT_INSTALLED
from lpmodels.studies import executors
from lpmodels.studies.exporting import export_instances
from lpmodels.studies.plan import Planned, plan_study
from lpmodels.studies.results import COLUMNS, results_table, rounds_table, write_table
from lpmodels.studies.runs import Row, met_disk_fault
from lpmodels.studies.store import Store
from lpmodels.tables.writing import csv_text

_FAILED = ("error", "crashed")


def run_study(
    study: str | os.PathLike[str] | Mapping[str, Any],
    out: str | os.PathLike[str],
    *,
    jobs: int = 1,
    scheduler: str | None = None,
    export: str | os.PathLike[str] | None = None,
    retry: bool = False,
    verbose: bool = False,
) -> pd.DataFrame:
    """Run every combination of a study's problems, data and solvers, and write the results.

    Parameters
    ----------
    study : str, path or dict
        A TOML file, or a dict of the same shape.
    out : str or path
        The folder for ``results.csv`` and ``report.html``. Runs that it holds are not repeated.
    jobs : int
        The number of local processes.
    scheduler : str, optional
        The address of a Dask cluster to use instead.
    export : str or path, optional
        A folder that gets each instance as .lp or .nl, and ``manifest.csv``.
    retry : bool
        Whether to repeat the runs that ended in "error" or "crashed".
    verbose : bool
        Whether to show progress on standard error.

    Returns
    -------
    DataFrame
        A row for each run, as in ``results.csv``.

    Examples
    --------
    >>> import lpmodels as lp
    >>> grid = {"problem": "margin", "data": "slides", "solver": "highs", "parameters": {"nu": 0.5}}
    >>> lp.run_study({"grid": [grid]}, "results")["status"].tolist()
    ['optimal']
    """
    check_number("jobs", jobs, least=1, whole=True)
    check_choice("retry", retry, [False, True])
    if scheduler is not None and jobs != 1:
        raise ValueError("Give jobs or a scheduler, not both: a cluster has its own workers.")
    title, plan = plan_study(study)
    executor = executors.local(jobs) if scheduler is None else executors.cluster(scheduler)
    with executor as perform, progress.showing(verbose, title):
        folder = _writable(out)
        instances = None if export is None else _writable(export)
        table = _complete(plan, folder, perform, retry)
        if instances:
            progress.report("Exporting the instances")
            export_instances(plan, table, instances, perform)
    table = table[list(COLUMNS)]
    write_study_report(table, folder, title=title)
    return table


def _writable(path: str | os.PathLike[str]) -> Path:
    """A folder that cannot take the results is refused before any run is spent on them."""
    folder = expanded(path)
    folder.mkdir(parents=True, exist_ok=True)
    if not os.access(folder, os.W_OK):
        raise PermissionError(errno.EACCES, "The folder is read-only", str(path))
    return folder


def _complete(
    plan: list[Planned], folder: Path, perform: executors.Perform, retry: bool
) -> pd.DataFrame:
    store, logs = Store(_writable(folder / "runs")), _writable(folder / "logs")
    _adopt_older_runs(plan, store)
    rows = _finished(plan, store, retry)
    missing = {p.factors["run"]: p.run for p in plan if p.factors["run"] not in rows}
    total, due = len(rows) + len(missing), Clock(0)
    try:
        for key, row in perform("run", missing):
            write_atomically(logs / f"{key}.log", row.pop("log", b""))
            rows[key] = store.put(key, row)
            progress.report(f"{len(rows):,} of {total:,} runs are finished")
            if due.expired:
                writing = Clock()
                _write(plan, rows, folder)
                due = Clock(50 * writing.elapsed)
    finally:
        table = _write(plan, rows, folder)
    return table


def _adopt_older_runs(plan: list[Planned], store: Store) -> None:
    """A run of an older format keeps its key, and so is reused, while its problem is the same."""
    outdated = 0
    for planned in plan:
        if planned.older and planned.older.key in store and planned.factors["run"] not in store:
            if planned.older.same_problem:
                planned.factors.update(run=planned.older.key, pricing=planned.older.pricing)
            else:
                outdated += 1
    if outdated:
        warnings.warn(
            f"The folder holds {outdated} runs from when this study's words posed another problem. "
            "They stay in runs/, and new ones take their place in the results. To keep the earlier "
            "meaning and reuse them, put version = 2 at the top of the study.",
            ModelWarning,
            stacklevel=4,
        )


def _finished(plan: list[Planned], store: Store, retry: bool) -> dict[str, Row]:
    rows = {}
    for planned in plan:
        key = planned.factors["run"]
        if planned.skip:
            rows[key] = {"status": "skipped", "reason": planned.skip}
        elif (row := store.get(key)) and not _curable(row, retry):
            rows[key] = row
    return rows


def _curable(row: Row, retry: bool) -> bool:
    """A solver may have been installed since, or room made on a disk."""
    missed = NOT_INSTALLED in row.get("reason", "") or met_disk_fault(row)
    return missed or (retry and row["status"] in _FAILED)


def _write(plan: list[Planned], rows: dict[str, Row], folder: Path) -> pd.DataFrame:
    table = results_table(plan, rows)
    write_table(table[list(COLUMNS)], folder / "results.csv")
    write_atomically(folder / "rounds.csv", csv_text(rounds_table(rows)))
    return table
