"""``lpmodels verify``."""

from typing import Annotated

import typer

import lpmodels
from lpmodels.cli.data import Data, Drop, Target, open_data, training_rows, with_reading_flags
from lpmodels.cli.predict import Saved
from lpmodels.tables.options import Options


@with_reading_flags
def verify(
    model: Saved,
    data: Data,
    options: Options,
    target: Target = None,
    drop: Drop = None,
    time_limit: Annotated[
        float | None, typer.Option(metavar="SECONDS", help="Give up on the bound then.")
    ] = None,
) -> None:
    """Recheck a saved model's claims on its training data. Exits with 1 if any is unconfirmed."""
    estimator = lpmodels.load(model)
    regression = not hasattr(estimator, "classes_")
    X, y = training_rows(open_data(data, options), target, drop, regression=regression)
    verification = lpmodels.verify(estimator, X, y, time_limit=time_limit)
    typer.echo(str(verification))
    if not verification.ok:
        raise typer.Exit(1)
