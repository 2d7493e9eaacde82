"""``lpmodels predict`` and ``lpmodels sql``: using a saved model."""

from pathlib import Path
from typing import Annotated

import typer

import lpmodels
from lpmodels.cli.data import Data, open_data, require_columns, with_reading_flags
from lpmodels.tables.options import Options

Saved = Annotated[Path, typer.Argument(metavar="MODEL.json", help="A model from fit --save.")]


@with_reading_flags
def predict(
    model: Saved,
    data: Data,
    options: Options,
    keep: Annotated[
        list[str] | None,
        typer.Option(metavar="COLUMN", help="Copy this column of DATA. Repeat it for more."),
    ] = None,
    probabilities: Annotated[
        bool, typer.Option("--probabilities", help="Add each class's probability.")
    ] = False,
    explain: Annotated[
        bool, typer.Option("--explain", help="Add the reasons that sum to each row's score.")
    ] = False,
) -> None:
    """Print a saved model's predictions as CSV, a row for each row of DATA."""
    import pandas as pd

    from lpmodels.cli.known_columns import known_columns
    from lpmodels.tables.writing import csv_text

    estimator = lpmodels.load(model)
    if probabilities and not hasattr(estimator, "predict_proba"):
        raise ValueError(f"--probabilities needs a classifier, and {model} holds a regression.")
    cells = open_data(data, options, keep_empty=True)
    require_columns(cells, keep or [], "--keep")
    X = known_columns(estimator, cells)
    parts = [cells.written(name) for name in keep or []]
    parts.append(pd.Series(estimator.predict(X), X.index, name="prediction"))
    if probabilities:
        names = [f"P({label})" for label in estimator.classes_]
        parts.append(pd.DataFrame(estimator.predict_proba(X), X.index, names))
    if explain:
        parts.append(estimator.explain(X).set_axis(X.index))
    typer.echo(csv_text(pd.concat(parts, axis=1)).encode(), nl=False)


def sql(model: Saved) -> None:
    """Print a saved model's prediction as a SQLite expression."""
    typer.echo(lpmodels.load(model).to_sql().encode())
