"""Run a study: plan it, perform what is missing, and write the results."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from lpmodels import progress
from lpmodels.inputs.parameters import check_number
from lpmodels.reports.study_report import write_study_report
from lpmodels.studies import executors
from lpmodels.studies.exporting import export_instances
from lpmodels.studies.plan import Planned, plan_study
from lpmodels.studies.results import Store, results_table, write_table
from lpmodels.studies.runs import Row
from solvers.clock import Clock
from solvers.registry import NOT_INSTALLED


def run_study(
    study: str | os.PathLike[str] | Mapping[str, Any],
    out: str | os.PathLike[str],
    *,
    jobs: int = 1,
    scheduler: str | None = None,
    export: str | os.PathLike[str] | None = None,
    verbose: bool = False,
) -> pd.DataFrame:
    """Run a study, given as a TOML file or a dict of the same shape, and return a row a run.

    The folder ``out`` gets ``results.csv`` and ``report.html``, and runs that it already holds are
    not repeated. ``jobs`` counts local processes; ``scheduler`` is a Dask cluster's address
    instead. The folder ``export`` gets each instance as .lp or .nl, and ``manifest.csv``.
    """
    check_number("jobs", jobs, least=1, whole=True)
    if scheduler is not None and jobs != 1:
        raise ValueError("Give jobs or a scheduler, not both: a cluster has its own workers.")
    title, plan = plan_study(study)
    folder = Path(out).expanduser()
    executor = executors.local(jobs) if scheduler is None else executors.cluster(scheduler)
    with executor as perform, progress.showing(verbose, title):
        if export is not None:
            Path(export).expanduser().mkdir(parents=True, exist_ok=True)
        table = _complete(plan, folder, perform)
        if export is not None:
            progress.report("Exporting the instances")
            export_instances(plan, table, Path(export).expanduser(), perform)
    write_study_report(table, folder, title=title)
    return table


def _complete(plan: list[Planned], folder: Path, perform: executors.Perform) -> pd.DataFrame:
    store = Store(folder)
    rows = _finished(plan, store)
    missing = {p.factors["run"]: p.run for p in plan if p.factors["run"] not in rows}
    total, due = len(rows) + len(missing), Clock(0)
    try:
        for key, row in perform("run", missing):
            rows[key] = store.put(key, row)
            progress.report(f"{len(rows):,} of {total:,} runs are finished")
            if due.expired:
                writing = Clock()
                _write(plan, rows, folder)
                due = Clock(50 * writing.elapsed)
    finally:
        table = _write(plan, rows, folder)
    return table


def _finished(plan: list[Planned], store: Store) -> dict[str, Row]:
    """A run that lacked its solver is tried again, since that may have been installed."""
    rows = {}
    for planned in plan:
        key = planned.factors["run"]
        if planned.skip:
            rows[key] = {"status": "skipped", "reason": planned.skip}
        elif (row := store.get(key)) and NOT_INSTALLED not in row.get("reason", ""):
            rows[key] = row
    return rows


def _write(plan: list[Planned], rows: dict[str, Row], folder: Path) -> pd.DataFrame:
    table = results_table(plan, rows)
    write_table(table, folder / "results.csv")
    return table
