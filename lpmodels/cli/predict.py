"""``lpmodels predict``."""

import warnings
from typing import TYPE_CHECKING, Annotated, Any

import typer

import lpmodels
from lpmodels.cli.data import Data, open_data, require_columns, with_reading_flags
from lpmodels.cli.flags import listed
from lpmodels.cli.saved import Saved, named_class
from lpmodels.tables.options import Options

if TYPE_CHECKING:
    from lpmodels.core.estimator import Estimator


@with_reading_flags
def predict(
    model: Saved,
    data: Data,
    options: Options,
    keep: Annotated[
        list[str] | None,
        typer.Option(metavar="COLUMN,...", help="Columns of DATA to copy."),
    ] = None,
    probabilities: Annotated[
        bool, typer.Option("--probabilities", help="Add each class's probability.")
    ] = False,
    points: Annotated[
        bool, typer.Option("--points", help="Add each row's total on the scorecard.")
    ] = False,
    times: Annotated[
        list[str] | None,
        typer.Option(metavar="TIME,...", help="survival: add the chance of no event by each time."),
    ] = None,
    explain: Annotated[
        bool, typer.Option("--explain", help="Add the parts that sum to each row's score.")
    ] = False,
    reasons: Annotated[
        bool, typer.Option("--reasons", help="Add the columns that count most against each row.")
    ] = False,
    top: Annotated[
        int | None, typer.Option(metavar="N", help="The most reasons for a row; 4 by default.")
    ] = None,
    adverse: Annotated[
        str | None,
        typer.Option(
            metavar="CLASS", help="What the reasons are for: a class, or else high or low."
        ),
    ] = None,
) -> None:
    """Print a saved model's predictions as CSV, a row for each row of DATA."""
    import pandas as pd

    from lpmodels.cli.known_columns import as_in_training, known_columns
    from lpmodels.tables.writing import csv_text

    estimator = lpmodels.load(model)
    if probabilities and not hasattr(estimator, "predict_proba"):
        raise ValueError(f"--probabilities needs a classifier, and {model} holds none.")
    if points and not hasattr(estimator, "totals"):
        raise ValueError(f"--points needs an LADClassifier, and {model} holds none.")
    if times and not hasattr(estimator, "predict_survival"):
        raise ValueError(f"--times needs a survival model, and {model} holds none.")
    cells = as_in_training(estimator, open_data(data, options, keep_empty=True))
    kept = require_columns(cells, listed(keep, cells.frame), "--keep")
    X = known_columns(estimator, cells)
    predicted = estimator.predict(X)
    parts = [*map(cells.written, kept), pd.Series(predicted, X.index, name="prediction")]
    if probabilities:
        chances = estimator.predict_proba(X)
        _warn_of_less_likely(estimator, predicted, chances)
        parts.append(pd.DataFrame(chances, X.index, [f"P({c})" for c in estimator.classes_]))
    if points:
        totals = estimator.totals(X)
        names = ["points"] if totals.ndim == 1 else [f"points({c})" for c in estimator.classes_]
        parts.append(pd.DataFrame(totals, X.index, names))
    if times:
        asked = list(dict.fromkeys(listed(times, ())))
        survival = estimator.predict_survival(X, _numbers(asked))
        parts.append(survival.set_axis([f"survival({time})" for time in asked], axis=1))
    if explain:
        parts.append(estimator.explain(X).set_axis(X.index).rename(columns="score({})".format))
    if reasons or top is not None or adverse is not None:
        most = {} if top is None else {"top": top}
        parts.append(estimator.reasons(X, adverse=named_class(estimator, adverse), **most))
    output = pd.concat(parts, axis=1)
    if output.columns.has_duplicates:
        twice = output.columns[output.columns.duplicated()][0]
        raise ValueError(f"The output would have two columns {twice!r}. Leave it out of --keep.")
    typer.echo(csv_text(output).encode(), nl=False)


def _numbers(times: list[str]) -> list[float]:
    try:
        return [float(time) for time in times]
    except ValueError:
        raise ValueError(f"--times takes numbers, as in 12,60, not {','.join(times)!r}.") from None


def _warn_of_less_likely(estimator: "Estimator", predicted: Any, chances: Any) -> None:
    likeliest = estimator.classes_[chances.argmax(axis=1)]
    has_cuts = hasattr(estimator, "cut_") and estimator.thresholds_ is None
    if has_cuts and (count := (likeliest != predicted).sum()):
        warnings.warn(
            f"In {count} rows the prediction is not the likeliest class, since the fit weighs the "
            "classes. Fit with --class-weight none for the fewest errors.",
            lpmodels.ModelWarning,
            stacklevel=2,
        )
