"""``lpmodels show``, ``sql`` and ``verify``: looking at a saved model."""

from pathlib import Path
from typing import Annotated

import typer

import lpmodels
from lpmodels.cli.data import Data, open_data, training_target, with_reading_flags
from lpmodels.cli.json_result import AsJson, to_json
from lpmodels.tables.options import Options

Saved = Annotated[Path, typer.Argument(metavar="MODEL.json", help="A model from fit --save.")]


def show(model: Saved, as_json: AsJson = False) -> None:
    """Print a saved model, as fit did."""
    estimator = lpmodels.load(model)
    typer.echo(to_json(estimator) if as_json else estimator.summary())


def sql(
    model: Saved,
    dialect: Annotated[
        str, typer.Option(metavar="NAME", help="sqlite, duckdb or postgres; others are untested.")
    ] = "sqlite",
    output: Annotated[
        str, typer.Option(metavar="WHAT", help="prediction, score or probability.")
    ] = "prediction",
    for_class: Annotated[
        str | None, typer.Option(metavar="LABEL", help="The class of the score or probability.")
    ] = None,
) -> None:
    """Print a saved model as a SQL expression."""
    from lpmodels.inputs.spellings import Categories

    estimator, chosen = lpmodels.load(model), {}
    if for_class is not None:
        if not hasattr(estimator, "classes_"):
            raise ValueError("This model has no classes. Leave out --for-class.")
        labels = {str(label): label for label in estimator.classes_.tolist()}
        chosen["for_class"] = labels.get(Categories(labels).level(for_class) or "", for_class)
    typer.echo(estimator.to_sql(dialect=dialect, output=output, **chosen).encode())


@with_reading_flags
def verify(
    model: Saved,
    data: Data,
    options: Options,
    target: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="The target; by default that of the fit.")
    ] = None,
    time_limit: Annotated[
        float | None, typer.Option(metavar="SECONDS", help="Give up on the bound then.")
    ] = None,
) -> None:
    """Recheck a saved model's claims on its training data. Exits with 1 if any is unconfirmed."""
    from lpmodels.cli.known_columns import as_in_training, known_columns
    from lpmodels.estimator import source_of

    estimator = lpmodels.load(model)
    cells, known = as_in_training(estimator, open_data(data, options)), source_of(estimator).target
    target = target or str(known if known in cells.frame else cells.frame.columns[-1])
    y = training_target(cells, target, regression=not hasattr(estimator, "classes_"))
    X = known_columns(estimator, cells, target).loc[y.index]
    verification = lpmodels.verify(estimator, X, y, time_limit=time_limit)
    typer.echo(str(verification))
    if not verification.ok:
        raise typer.Exit(1)
