"""``lpmodels round``."""

from pathlib import Path
from typing import Annotated

import typer

import lpmodels
from lpmodels.cli.outputs import check_outputs
from lpmodels.cli.saved import Saved, named_class


def round_model(
    model: Saved,
    file: Annotated[Path, typer.Argument(metavar="ROUNDED.json", help="The model to write.")],
    pdo: Annotated[float, typer.Option(help="The points that double the odds.")] = 20,
    base_score: Annotated[float, typer.Option(help="The total at --base-odds.")] = 600,
    base_odds: Annotated[float, typer.Option(help="The odds at --base-score.")] = 50,
    for_class: Annotated[
        str | None,
        typer.Option(
            metavar="LABEL", help="The class that the odds are against; by default the positive."
        ),
    ] = None,
) -> None:
    """Write a saved classifier in whole points, and print its card."""
    check_outputs([file], str(model))
    estimator = lpmodels.load(model)
    if not hasattr(estimator, "rounded"):
        raise ValueError(
            f"round needs an LADClassifier, and {model} holds a {type(estimator).__name__}."
        )
    rounded = estimator.rounded(
        pdo=pdo,
        base_score=base_score,
        base_odds=base_odds,
        for_class=named_class(estimator, for_class),
    )
    lpmodels.save(rounded, file)
    typer.echo(str(rounded.scorecard()))
    typer.echo(f"Wrote {file}.", err=True)
