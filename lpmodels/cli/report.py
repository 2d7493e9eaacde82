"""The tables that ``fit --report`` reads for ``--test`` and ``--by``."""

from collections.abc import Sequence
from typing import Any

import pandas as pd
from sklearn.base import is_classifier

from lpmodels.cli.data import require_columns, training_target
from lpmodels.cli.events import FollowUp
from lpmodels.cli.known_columns import as_in_training, known_columns
from lpmodels.core.estimator import Estimator
from lpmodels.inputs.groups import numbered_subjects, subject_column
from lpmodels.tables.cells import Cells


def check_report_tables(
    cells: Cells, test: Cells | None, targets: Sequence[str], by: str | None
) -> None:
    """Refuse before a long fit what the report would refuse after it."""
    for target in targets:
        if test is not None and target not in test.frame:
            raise ValueError(
                f"--test needs the target {target!r}, to score the predictions. Add it."
            )
    if by and (test is None or by not in test.frame):
        require_columns(cells, [by], "--by")


def scored_rows(
    estimator: Estimator, test: Cells, target: str | FollowUp, by: str | None
) -> tuple[pd.DataFrame, pd.Series | pd.DataFrame]:
    """X and y of the test table."""
    test = as_in_training(estimator, test)
    try:
        if isinstance(target, FollowUp):
            y, names = target.target(test), list(target)
        else:
            y = training_target(test, target, regression=not is_classifier(estimator))
            names = [target]
        X = known_columns(estimator, test, *names).loc[y.index]
    except ValueError as error:
        raise ValueError(f"In --test: {error}") from None
    return with_column(X, test, by), y


def with_subjects(
    rows: tuple[Any, Any], test: Cells, training: pd.DataFrame, groups: str | None
) -> tuple[Any, ...]:
    """The test table's X and y, and its subjects if it has the column that named the fit's."""
    name = groups or subject_column(training)
    if name is None or name not in test.frame:
        return rows
    subjects = numbered_subjects(test.inferred(name).loc[rows[1].index])
    return (*rows, None, subjects) if subjects.any() else rows


def with_column(X: pd.DataFrame, cells: Cells, name: str | None) -> pd.DataFrame:
    """X with the file's column of that name, if it has one that was not read for the model."""
    if name is None or name not in cells.frame or (name in X and X[name].notna().any()):
        return X
    return X.assign(**{name: cells.inferred(name)})
