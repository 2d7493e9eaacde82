"""What the commands' shared arguments name: an estimator, a table, a file to write."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import lpmodels

if TYPE_CHECKING:
    import pandas as pd

ESTIMATORS = {
    "choquistic": "ChoquisticClassifier",
    "margin": "LADClassifier",
    "lar": "LADRegressor",
}

Data = Annotated[
    str,
    typer.Argument(metavar="DATA", help="A CSV file, or the name of a data set such as slides."),
]
Target = Annotated[
    str | None, typer.Option(metavar="COLUMN", help="The column to predict; by default the last.")
]


def new_estimator(model: str) -> Any:
    return getattr(lpmodels, ESTIMATORS[model])(verbose=True)


def read_data(data: str, target: str | None) -> tuple["pd.DataFrame", "pd.Series"]:
    """X and y from the file ``data`` or, if there is none, from the data set of that name."""
    from lpmodels.datasets.loading import NAMES

    if os.path.exists(data) and not os.path.isdir(data):
        table = lpmodels.read_table(data)
    elif data in NAMES:
        table = lpmodels.load_dataset(data)
    else:
        raise ValueError(f"{data!r} is neither a file nor one of the data sets {', '.join(NAMES)}.")
    columns = ", ".join(map(repr, table.columns))
    if table.shape[1] < 2:
        raise ValueError(f"{data} has one column only, {columns}. Separate columns with commas.")
    if target is None:
        target = table.columns[-1]
    elif target not in table.columns:
        raise ValueError(f"--target {target!r} is not among the columns of {data}: {columns}.")
    return table.drop(columns=target), table[target]


def check_export_path(path: Path, problem: str) -> None:
    """Refuse now what the export would refuse after a long fit."""
    path = path.expanduser()
    suffixes = (".nl",) if problem == "choquistic" else (".lp", ".mps", ".nl")
    if path.suffix.lower() not in suffixes:
        reason = "nonlinear " if problem == "choquistic" else ""
        raise ValueError(
            f"Cannot write the {reason}{problem} model to {path}: "
            f"the name must end in {' or '.join(suffixes)}."
        )
    if not path.parent.is_dir():
        raise ValueError(f"Cannot write {path}: there is no folder {path.parent}.")
    if path.is_dir() or not os.access(path if path.exists() else path.parent, os.W_OK):
        raise ValueError(f"Cannot write {path}: it is a folder, or read-only.")
