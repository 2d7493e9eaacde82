"""The tables that ``fit --report`` reads for ``--test`` and ``--by``."""

import pandas as pd
from sklearn.base import is_classifier

from lpmodels.cli.data import require_columns, training_target
from lpmodels.cli.known_columns import as_in_training, known_columns
from lpmodels.core.estimator import Estimator
from lpmodels.tables.cells import Cells


def check_report_tables(cells: Cells, test: Cells | None, y: pd.Series, by: str | None) -> None:
    """Refuse before a long fit what the report would refuse after it."""
    if test is not None and y.name not in test.frame:
        raise ValueError(f"--test needs the target {y.name!r}, to score the predictions. Add it.")
    if by and (test is None or by not in test.frame):
        require_columns(cells, [by], "--by")


def scored_rows(
    estimator: Estimator, test: Cells, trained: pd.Series, by: str | None
) -> tuple[pd.DataFrame, pd.Series]:
    """X and y of the test table, whose target has the name of ``trained``."""
    test, target = as_in_training(estimator, test), str(trained.name)
    try:
        y = training_target(test, target, regression=not is_classifier(estimator))
        X = known_columns(estimator, test, target).loc[y.index]
    except ValueError as error:
        raise ValueError(f"In --test: {error}") from None
    return with_column(X, test, by), y


def with_column(X: pd.DataFrame, cells: Cells, name: str | None) -> pd.DataFrame:
    """X with the file's column of that name, if it has one that was not read for the model."""
    if name is None or name not in cells.frame or (name in X and X[name].notna().any()):
        return X
    return X.assign(**{name: cells.inferred(name)})
