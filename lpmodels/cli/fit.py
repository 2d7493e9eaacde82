"""``lpmodels fit``."""

from pathlib import Path
from typing import Annotated, Any, Literal

import typer

import lpmodels
from lpmodels.cli.data import Data, Drop, Target, open_data, training_rows, with_reading_flags
from lpmodels.cli.estimators import new_estimator, require_two_classes
from lpmodels.cli.flags import given_parameters, with_flags
from lpmodels.cli.json_result import to_json
from lpmodels.cli.outputs import check_outputs, export_files
from lpmodels.tables.options import Options
from solvers.result import Status


@with_reading_flags
@with_flags
def fit(
    model: Annotated[Literal["choquistic", "margin", "lar"], typer.Argument(metavar="MODEL")],
    data: Data,
    options: Options,
    target: Target = None,
    drop: Drop = None,
    save: Annotated[
        Path | None, typer.Option(metavar="MODEL.json", help="Also save the fitted model.")
    ] = None,
    report: Annotated[
        Path | None,
        typer.Option(metavar="PAGE.html", help="Also write a report, with held-out performance."),
    ] = None,
    export: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Also write the fitted model as .lp, .mps or .nl."),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the result as JSON.")] = False,
    **flags: Any,
) -> None:
    """Fit a model to a table and print it.

    choquistic is a monotone classifier built on the Choquet integral, margin a classifier made of
    rules, and lar a regression made of rules.
    """
    from lpmodels.cli.labels import with_labels

    estimator = new_estimator(model)
    given = given_parameters(flags, estimator.get_params(), model)
    exported = export_files(export, model) if export else []
    check_outputs([path for path in (save, report, *exported) if path], data)
    X, y = training_rows(open_data(data, options), target, drop, regression=model == "lar")
    estimator.set_params(**with_labels(given, X, y))
    if export and model == "margin":
        require_two_classes(y)
    estimator.fit(X, y)
    if save:  # first, so that a closed pipe does not lose the fit
        lpmodels.save(estimator, save)
    typer.echo(to_json(estimator, model, y.name) if as_json else estimator.summary())
    if export:
        lpmodels.export(estimator.to_pyomo(), export)
    if estimator.status_ == Status.INTERRUPTED:
        raise typer.Exit(130)
    if report:
        lpmodels.write_report(estimator, X, y, report)
