"""The report's account of rows that the fit has not seen: held out in turn, or a test table."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import is_classifier

from lpmodels.common.exceptions import ModelWarning
from lpmodels.core.estimator import Estimator
from lpmodels.inputs.arrays import column_names, finite_vector, row_weights
from lpmodels.inputs.groups import group_numbers
from lpmodels.inputs.libraries import as_pandas
from lpmodels.reports import bands, performance, plots
from lpmodels.reports.cutoffs import error_costs
from lpmodels.reports.figures import embedded
from lpmodels.reports.held_out import HeldOut, Sample, cross_validate, model_columns, predictions
from lpmodels.reports.performance import Estimate, Scored
from lpmodels.tuning.folds import FOLDS

HELD_OUT, TEST, GUESS, TRAINING = "Held out", "Test table", "Trivial guess", "Training rows"


@dataclass(frozen=True)
class Table:
    """A user's table, with the model's predictions and each row's value of the column ``by``."""

    sample: Sample
    predicted: np.ndarray
    segments: pd.Categorical | None = None

    @property
    def scored(self) -> Scored:
        return self.sample.beside(self.predicted[self.counted], self.counted)

    @property
    def counted(self) -> np.ndarray:
        return self.sample.weights > 0


def sample_of(
    estimator: Estimator, X: Any, y: Any, sample_weight: Any = None, groups: Any = None
) -> Sample:
    frame = model_columns(estimator, X)
    if is_classifier(estimator):
        truth = plots.class_positions(estimator, y, len(frame))
    else:
        truth = finite_vector(y, len(frame), "y")
    weights = row_weights(sample_weight, len(frame))
    if is_classifier(estimator):  # in the order of the fit, however that was given
        order = estimator.classes_[plots.class_ranking(estimator)]
        y = pd.Categorical(estimator.classes_[truth], order, ordered=True)
    y = pd.Series(y if is_classifier(estimator) else truth)
    groups = group_numbers(groups, weights, frame)
    return Sample(X=frame, y=y, truth=truth, weights=weights, groups=groups)


def tables_of(
    estimator: Estimator,
    sample: Sample,
    X: Any,
    test: Any,
    by: Any,
    read: Callable[..., Sample] = sample_of,
) -> dict[str, Table]:
    """The training rows, whose table as the user gave it is X, and any test table."""
    classes = estimator.classes_ if is_classifier(estimator) else None
    tables, given = {TRAINING: Table(sample, predictions(estimator, X, classes))}, {TRAINING: X}
    if test is not None:
        try:
            predicted = predictions(estimator, test[0], classes)
            tables[TEST], given[TEST] = Table(read(estimator, *test), predicted), test[0]
        except ValueError as error:
            raise ValueError(f"In the test table: {error}") from None
    if by is None:
        return tables
    if np.ndim(by):
        raise ValueError(
            "by must be the name of one column. Add its values to X or the test table."
        )
    columns = {name: x for name, table in given.items() if (x := _column(table, by)) is not None}
    if not columns:
        raise ValueError(
            f"by names the column {by!r}, which is neither in X nor in a test table. Add it to "
            "either: the model ignores columns that it was not fitted on."
        )
    joined = pd.concat(columns)  # so that both tables get the same ranges
    labels, owners = bands.segments(joined), joined.index.get_level_values(0)
    return tables | {x: replace(tables[x], segments=labels[owners == x]) for x in columns}


def _column(X: Any, name: Any) -> pd.Series | None:
    frame = pd.DataFrame(as_pandas(X)).infer_objects().reset_index(drop=True)
    for names in (frame.columns.tolist(), column_names(frame)):
        if name in names:
            return frame.iloc[:, names.index(name)]
    return None


def held_out_rows(
    estimator: Estimator, sample: Sample, time_limit: float | None
) -> tuple[HeldOut | None, list[str]]:
    """The cross-validation, if the rows allow one, and what the reader must know of it."""
    try:
        held = cross_validate(estimator, sample, time_limit)
    except ValueError as error:
        warnings.warn(f"The report has no held-out performance. {error}", ModelWarning, 4)
        return None, [f"It could not be measured. {error}"]
    return held, held.cautions


def unseen_rows(
    tables: dict[str, Table], held: HeldOut | None
) -> tuple[dict[str, Scored], dict[str, pd.Categorical]]:
    """The held-out rows and the test table, and their values of the column ``by``."""
    training, unseen, labels = tables[TRAINING], {}, {}
    if held:
        unseen[HELD_OUT] = training.sample.beside(held.model, held.rows)
        if training.segments is not None:
            labels[HELD_OUT] = training.segments[held.rows]
    if test := tables.get(TEST):
        unseen[TEST] = test.scored
        if test.segments is not None:
            labels[TEST] = test.segments[test.counted]
    return unseen, labels


def validation(
    estimator: Estimator, tables: dict[str, Table], time_limit: float | None
) -> dict[str, Any]:
    """The values that ``validation.html`` shows."""
    training, guess = tables[TRAINING], None
    sample = training.sample
    costs = error_costs(estimator) if is_classifier(estimator) else None
    held, cautions = held_out_rows(estimator, sample, time_limit)
    unseen, labels = unseen_rows(tables, held)
    if held:
        guess = replace(unseen[HELD_OUT], predicted=held.baseline)
        if costs is not None:
            guess = performance.best_constant(guess, costs)
    measures = performance.measures(training.scored, costs)
    results = {name: {m.name: m.of(rows) for m in measures} for name, rows in unseen.items()}
    if guess:
        results[GUESS] = {
            m.name: m.of(guess) if m.chance is None else Estimate(m.chance) for m in measures
        }
        if costs is None and not performance.beats(unseen[HELD_OUT], guess):
            cautions.append(
                f"In {measures[0].name.lower()}, the model is not clearly better than a trivial "
                "guess."
            )
    results[TRAINING] = {m.name: m.of(training.scored) for m in measures}
    in_costs, doubts = _in_costs(estimator, unseen, costs)
    return {
        **in_costs,
        "folds": FOLDS,
        "grouped": sample.groups is not None,
        "cautions": cautions + doubts,
        "measures": measures,
        "results": {x: results[x] for x in (HELD_OUT, GUESS, TEST, TRAINING) if x in results},
        "unseen": {name: len(rows.truth) for name, rows in unseen.items()},
    } | (_details(estimator, unseen, labels) if unseen else {})


def _in_costs(
    estimator: Estimator, unseen: dict[str, Scored], costs: np.ndarray | None
) -> tuple[dict[str, Any], list[str]]:
    """For each table, the best constant decision, and a caution unless the model costs less."""
    if costs is None:
        return {"constants": {}}, []
    labels, constants, cautions = estimator.classes_.tolist(), {}, []
    for name, rows in unseen.items():
        constant = performance.best_constant(rows, costs)
        label = labels[int(constant.predicted[0, 0])]
        cost = performance.measures(rows, costs)[0].of(constant).value
        constants[name] = {"label": label, "cost": cost}
        if not performance.beats(rows, constant, costs):
            where = "held-out rows" if name == HELD_OUT else "test table"
            cautions.append(
                f"In cost, on the {where}, the model is not clearly better than always deciding "
                f"{label}."
            )
    return {"constants": constants, "costs": list(zip(labels, costs, strict=True))}, cautions


def _details(
    estimator: Estimator, unseen: dict[str, Scored], labels: dict[str, pd.Categorical]
) -> dict[str, Any]:
    """The bands and the scatter are those of the test table, if there is one."""
    name, last = list(unseen.items())[-1]
    order = plots.class_ranking(estimator) if last.classes else np.zeros(0, int)
    positive = order[-1] if last.classes == 2 else None
    banded = {name: bands.score_bands(rows, positive) for name, rows in unseen.items()}
    found = {
        "banded": name,
        "bands": banded[name],
        "calibration": embedded(partial(bands.plot_calibration, banded)),
        "segments": {x: bands.by_segment(unseen[x], labels[x], positive) for x in labels},
    }
    if not last.classes:
        draw = partial(performance.plot_predictions, last, f"Predictions: {name.lower()}")
        return found | {"scatter": embedded(draw)}
    counts = {
        x: performance.confusion(rows)[order][:, order].tolist() for x, rows in unseen.items()
    }
    return found | {"confusion": counts}
