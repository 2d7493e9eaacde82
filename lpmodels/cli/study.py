"""``lpmodels study``."""

from pathlib import Path
from typing import Annotated

import typer

import lpmodels


def study(
    file: Annotated[Path, typer.Argument(metavar="FILE.toml", help="The study's description.")],
    out: Annotated[
        Path, typer.Option(metavar="DIR", help="The folder for results.csv and report.html.")
    ],
    jobs: Annotated[int, typer.Option(metavar="N", help="How many runs go at once.")] = 1,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster instead.")
    ] = None,
    export: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Also write each instance as .lp or .nl.")
    ] = None,
    retry: Annotated[
        bool, typer.Option("--retry", help="Repeat the runs that ended in an error or a crash.")
    ] = False,
) -> None:
    """Compare solvers, formulations and estimators.

    Runs that DIR already holds are not repeated.
    """
    results = lpmodels.run_study(
        file, out, jobs=jobs, scheduler=scheduler, export=export, retry=retry, verbose=True
    )
    counts = ", ".join(f"{n} {status}" for status, n in results["status"].value_counts().items())
    typer.echo(f"{len(results)} runs: {counts}. {(results['flag'] != '').sum()} flagged.")
    for status in ("skipped", "error"):
        reasons = results.loc[results["status"] == status, "reason"]
        for reason, count in reasons.value_counts().head().items():
            typer.echo(f"{count} {status}: {reason}", err=True)
    if (results["status"] == "skipped").all():
        raise ValueError("No run of the study could take place.")
    typer.echo(f"{out / 'results.csv'}\n{out / 'report.html'}")
