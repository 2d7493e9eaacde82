"""``lpmodels cutoffs`` and ``lpmodels drift``: choosing a saved model's cut, and watching it."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import lpmodels
from lpmodels.cli.data import Data, open_data, require_columns, training_target, with_reading_flags
from lpmodels.cli.outputs import check_outputs
from lpmodels.cli.saved import Saved, named_class
from lpmodels.tables.options import Options

if TYPE_CHECKING:
    import pandas as pd

    from lpmodels.tables.cells import Cells

Weight = Annotated[
    str | None, typer.Option(metavar="COLUMN", help="A column of DATA with each row's weight.")
]
_PICTURES = (".png", ".svg", ".pdf")


@with_reading_flags
def cutoffs(
    model: Saved,
    data: Data,
    options: Options,
    target: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="The target; by default that of the fit.")
    ] = None,
    for_class: Annotated[
        str | None, typer.Option(metavar="LABEL", help="The event: the class to keep out.")
    ] = None,
    costs: Annotated[
        list[str] | None,
        typer.Option(metavar="LABEL=COST", help="What an error on a class costs. Repeatable."),
    ] = None,
    steps: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, help="Try about N cuts, in place of every total."),
    ] = None,
    cut: Annotated[
        list[float] | None, typer.Option(metavar="TOTAL", help="Try this cut. Repeatable.")
    ] = None,
    weight: Weight = None,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Draw the table to a .png, .svg or .pdf.")
    ] = None,
) -> None:
    """Print as CSV what each cut would accept, catch and cost on DATA."""
    from lpmodels.cli.known_columns import as_in_training, known_columns
    from lpmodels.core.estimator import source_of

    if steps and cut:
        raise ValueError("Give --steps or --cut, not both.")
    if plot:
        if plot.suffix.lower() not in _PICTURES:
            raise ValueError(f"The name of --plot must end in {' or '.join(_PICTURES)}.")
        check_outputs([plot], data)
    estimator = lpmodels.load(model)
    if not hasattr(estimator, "classes_"):
        raise ValueError(f"A cut needs a classifier, and {model} holds none.")
    cells = as_in_training(estimator, open_data(data, options))
    target = target or source_of(estimator).target or str(cells.frame.columns[-1])
    y = training_target(cells, target, regression=False)
    table = lpmodels.cutoff_table(
        estimator,
        known_columns(estimator, cells, target).loc[y.index],
        y,
        sample_weight=_weights(cells, weight, y.index),
        for_class=named_class(estimator, for_class),
        costs=dict(_cost(estimator, text) for text in costs) if costs else None,
        cuts=cut or steps,
    )
    if plot:
        _draw(table, plot)
    _print(table)
    event, safer = table.attrs["event"], "lower" if table.attrs["high_is_risky"] else "higher"
    typer.echo(f"The event is {event}. A total is accepted if it is the cut or {safer}.", err=True)


@with_reading_flags
def drift(
    model: Saved,
    data: Data,
    options: Options,
    against: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="Compare with this table, not with the training rows."),
    ] = None,
    bands: Annotated[bool, typer.Option("--bands", help="Print a row for each band.")] = False,
    weight: Weight = None,
) -> None:
    """Print as CSV the population stability index of the score and of each column on DATA."""
    from lpmodels.cli.known_columns import as_in_training, known_columns

    estimator, reference = lpmodels.load(model), None
    cells = as_in_training(estimator, open_data(data, options))
    X = known_columns(estimator, cells)
    if against is not None:
        try:
            earlier = as_in_training(estimator, open_data(against, options))
            reference = known_columns(estimator, earlier)
        except ValueError as error:
            raise ValueError(f"In --against: {error}") from None
    weights = _weights(cells, weight, X.index)
    table = lpmodels.drift(estimator, X, sample_weight=weights, against=reference, bands=bands)
    _print(table.reset_index())


def _weights(cells: "Cells", column: str | None, rows: "pd.Index") -> "pd.Series | None":
    if column is None:
        return None
    require_columns(cells, [column], "--weight")
    return cells.numbers(column).loc[rows]


def _cost(estimator: Any, text: str) -> tuple[Any, float]:
    label, _, cost = text.rpartition("=")
    try:
        return named_class(estimator, label), float(cost)
    except ValueError:
        raise ValueError(f"--costs takes LABEL=COST, as in bad=5, not {text!r}.") from None


def _draw(table: "pd.DataFrame", path: Path) -> None:
    from lpmodels.common.files import write_atomically
    from lpmodels.reports.figures import rendered
    from lpmodels.reports.monitoring import PLOT_SIZE, plot_cutoffs

    kind = path.suffix.lower().removeprefix(".")
    write_atomically(path, rendered(lambda ax: plot_cutoffs(table, ax=ax), PLOT_SIZE, kind))


def _print(table: "pd.DataFrame") -> None:
    from lpmodels.tables.writing import csv_text

    typer.echo(csv_text(table).encode(), nl=False)
