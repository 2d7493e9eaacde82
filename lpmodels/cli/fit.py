"""``lpmodels fit``."""

from pathlib import Path
from typing import Annotated, Any, Literal

import typer

import lpmodels
from lpmodels.cli.arguments import Data, Target, check_export_path, new_estimator, read_data
from lpmodels.cli.flags import given_parameters, with_flags
from lpmodels.cli.json_result import to_json
from solvers.result import Status


@with_flags
def fit(
    model: Annotated[Literal["choquistic", "margin", "lar"], typer.Argument(metavar="MODEL")],
    data: Data,
    target: Target = None,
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
    estimator = new_estimator(model)
    estimator.set_params(**given_parameters(flags, estimator.get_params(), model))
    if export:
        check_export_path(export, model)
    X, y = read_data(data, target)
    estimator.fit(X, y)
    if as_json:
        typer.echo(to_json(estimator, model, y.name))
    else:
        typer.echo(estimator.summary())
    if export:
        lpmodels.export(estimator.to_pyomo(), export)
    if estimator.status_ == Status.INTERRUPTED:
        raise typer.Exit(130)
