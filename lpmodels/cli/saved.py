"""``lpmodels show``, ``sql`` and ``verify``: looking at a saved model."""

from pathlib import Path
from typing import Annotated, Any

import typer

import lpmodels
from lpmodels.cli.data import Data, open_data, training_target, with_reading_flags
from lpmodels.cli.events import Event, Time, follow_up
from lpmodels.cli.json_result import AsJson, to_json
from lpmodels.cli.pairs import Id, PairsFile, check_pairs_flags, read_pairs, row_names
from lpmodels.fitted.kinds import kind_of, model_name
from lpmodels.tables.options import Options

Saved = Annotated[Path, typer.Argument(metavar="MODEL.json", help="A model from fit --save.")]


def show(
    model: Saved,
    as_json: AsJson = False,
    scorecard: Annotated[
        bool, typer.Option("--scorecard", help="Print a rule model as bands and points.")
    ] = False,
    for_class: Annotated[
        str | None, typer.Option(metavar="LABEL", help="The class whose risk the card gives.")
    ] = None,
    pdo: Annotated[
        float | None, typer.Option(help="The points that double the odds against that class.")
    ] = None,
    base_score: Annotated[
        float | None, typer.Option(help="With --pdo, the total at --base-odds; 600 by default.")
    ] = None,
    base_odds: Annotated[
        float | None, typer.Option(help="With --pdo, the odds at --base-score; 50 by default.")
    ] = None,
) -> None:
    """Print a saved model, as fit did, or as a scorecard."""
    estimator = lpmodels.load(model)
    given = {"for_class": for_class, "pdo": pdo, "base_score": base_score, "base_odds": base_odds}
    options = {name: value for name, value in given.items() if value is not None}
    if not (scorecard or options):
        typer.echo(to_json(estimator, model_name(estimator)) if as_json else estimator.summary())
        return
    if as_json:
        raise ValueError("Give --json or --scorecard, not both.")
    if not hasattr(estimator, "scorecard"):
        raise ValueError(f"--scorecard needs a rule model, and {model} holds a Choquet model.")
    if options and not hasattr(estimator, "classes_"):
        raise ValueError(f"A regression has no odds. Give --scorecard alone for {model}.")
    if pdo is None and options.keys() - {"for_class"}:
        raise ValueError("--base-score and --base-odds need --pdo.")
    options |= {"for_class": named_class(estimator, for_class)} if for_class else {}
    typer.echo(str(estimator.scorecard(**options)))


def named_class(estimator: Any, text: str | None) -> Any:
    """The model's class that this text names. Any other text is left to the estimator."""
    from lpmodels.inputs.spellings import Categories

    if text is None or not hasattr(estimator, "classes_"):
        return text
    labels = {str(label): label for label in estimator.classes_.tolist()}
    return labels.get(Categories(labels).level(text) or "", text)


def sql(
    model: Saved,
    dialect: Annotated[
        str, typer.Option(metavar="NAME", help="sqlite, duckdb, postgres or mariadb.")
    ] = "sqlite",
    output: Annotated[
        str, typer.Option(metavar="WHAT", help="prediction, score, probability, points or reason.")
    ] = "prediction",
    for_class: Annotated[
        str | None,
        typer.Option(metavar="LABEL", help="The class of the score, probability or points."),
    ] = None,
    rank: Annotated[int, typer.Option(metavar="N", help="Which reason; 1 is the greatest.")] = 1,
    adverse: Annotated[
        str | None,
        typer.Option(metavar="LABEL", help="The class to give the reason for, or high or low."),
    ] = None,
) -> None:
    """Print a saved model as a SQL expression."""
    estimator = lpmodels.load(model)
    chosen = {"rank": rank, "adverse": named_class(estimator, adverse)}
    if for_class is not None:
        if not hasattr(estimator, "classes_"):
            raise ValueError("This model has no classes. Leave out --for-class.")
        chosen["for_class"] = named_class(estimator, for_class)
    typer.echo(estimator.to_sql(dialect=dialect, output=output, **chosen).encode())


@with_reading_flags
def verify(
    model: Saved,
    data: Data,
    options: Options,
    target: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="The target; by default that of the fit.")
    ] = None,
    time: Time = None,
    event: Event = None,
    pairs: PairsFile = None,
    key: Id = None,
    time_limit: Annotated[
        float | None, typer.Option(metavar="SECONDS", help="Give up on the bound then.")
    ] = None,
) -> None:
    """Recheck a saved model's claims on its training data. Exits with 1 if any is unconfirmed."""
    from lpmodels.cli.known_columns import as_in_training, known_columns
    from lpmodels.core.estimator import source_of

    estimator = lpmodels.load(model)
    cells, known = as_in_training(estimator, open_data(data, options)), source_of(estimator).target
    check_pairs_flags(kind_of(estimator).target == "pairs", pairs, key, target)
    if survival := kind_of(estimator).target == "events":
        time, event = time or known or "time", event or source_of(estimator).event or "event"
    if followed := follow_up(survival, time, event, target):
        y = followed.target(cells)
        X = known_columns(estimator, cells, *followed).loc[y.index]
    elif pairs:
        names = row_names(cells, key)
        X, y = known_columns(estimator, cells, names.name), read_pairs(pairs, names, options)[0]
    else:
        target = target or str(known if known in cells.frame else cells.frame.columns[-1])
        y = training_target(cells, target, regression=not hasattr(estimator, "classes_"))
        X = known_columns(estimator, cells, target).loc[y.index]
    verification = lpmodels.verify(estimator, X, y, time_limit=time_limit)
    typer.echo(str(verification))
    if not verification.ok:
        raise typer.Exit(1)
