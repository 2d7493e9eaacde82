"""The report's account of a survival model: concordance, and Kaplan-Meier curves by risk group."""

from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter

from lpmodels.common.limits import FEWEST_ROWS
from lpmodels.core.censored import Curve, kaplan_meier, pairs_of, pooled_steps
from lpmodels.core.estimator import Estimator
from lpmodels.inputs.arrays import row_weights
from lpmodels.inputs.events import events_and_times
from lpmodels.inputs.groups import group_numbers
from lpmodels.reports import bands
from lpmodels.reports.figures import colour, embedded, prepared
from lpmodels.reports.held_out import Sample, model_columns
from lpmodels.reports.performance import Estimate, Measure, Scored
from lpmodels.reports.validation import (
    GUESS,
    HELD_OUT,
    TEST,
    TRAINING,
    Table,
    held_out_rows,
    unseen_rows,
)
from lpmodels.tuning.folds import FOLDS
from lpmodels.tuning.observations import row_counts

_GROUP_NAMES = (["All rows"], ["Lower risk", "Higher risk"], ["Low risk", "Middle", "High risk"])
_DECIMALS = 9  # beyond which risks differ only by rounding


@dataclass(frozen=True, kw_only=True)
class SurvivalSample(Sample):
    """``truth`` has two columns: 1 for an event, and the time."""

    def strata(self, classes: Any) -> np.ndarray:
        events = self.truth[:, 0].astype(int)
        censored, happened = np.bincount(events, self.weights > 0, 2)
        if happened < FOLDS:
            raise ValueError(f"There are too few events for {FOLDS} folds.")
        return events if censored >= FOLDS else np.zeros_like(events)

    def predictions(self, model: Any, chosen: np.ndarray, classes: Any) -> np.ndarray:
        """Centred, since each fold's model has its own row that meets no rule."""
        risks = model.predict(self.X)
        return (risks[chosen, None] - np.average(risks, weights=self.weights)).round(_DECIMALS)

    def guess(self, train: np.ndarray, test: np.ndarray, classes: Any) -> np.ndarray:
        return np.zeros((len(test), 1))


def survival_sample(
    estimator: Estimator, X: Any, y: Any, sample_weight: Any = None, groups: Any = None
) -> SurvivalSample:
    frame = model_columns(estimator, X)
    events, times = events_and_times(y, len(frame))
    weights = row_weights(sample_weight, len(frame))
    return SurvivalSample(
        X=frame,
        y=pd.DataFrame({"event": events, "time": times}),
        truth=np.column_stack([events, times]),
        weights=weights,
        groups=group_numbers(groups, weights, frame),
    )


def _concordance(rows: Scored) -> Estimate:
    """The standard error is from each row's influence on the share."""
    events, times = rows.truth.T
    comparable, concordant = pairs_of(events > 0, times, rows.predicted[:, 0], rows.weights)
    pairs = rows.weights @ comparable / 2  # each is counted at both of its rows
    if pairs <= 0:
        return Estimate(np.nan)
    share = rows.weights @ concordant / 2 / pairs
    influences = rows.weights * (concordant - share * comparable) / pairs
    return Estimate(float(share), rows.standard_error(influences))


_MEANING = "chance that, of two rows, the one with the higher risk has the event first"
CONCORDANCE = Measure("Concordance", _MEANING, _concordance, ".3f", 0.5)


class Group(NamedTuple):
    """Some rows, and how they fared."""

    name: str
    times: np.ndarray
    events: int
    curve: Curve  # in pooled steps
    median: float  # the first time at which half have had the event; NaN if that is not reached
    concordance: Estimate

    def at_risk(self, time: float) -> int:
        return int((self.times >= time).sum())


def _group(name: str, rows: Scored) -> Group:
    events, times = rows.truth.T
    counts = row_counts(rows.weights)
    observations = counts.sum()
    if rows.subjects is not None:  # Kish's effective number of them
        shares = np.bincount(rows.subjects, rows.weights) / rows.weights.sum()
        observations = 1 / (shares @ shares)
    exact = kaplan_meier(events > 0, times, rows.weights, observations)
    halved = exact.times[exact.survival.round(_DECIMALS) <= 0.5]
    curve = exact.at(pooled_steps(events > 0, times, counts, rows.subjects))
    median = halved[0] if len(halved) else np.nan
    return Group(name, times, int(events.sum()), curve, median, _concordance(rows))


def risk_groups(rows: Scored) -> list[Group]:
    """About thirds by predicted risk, from the lowest. Equal risks stay together."""
    numbers = bands.bands_of(rows.predicted[:, 0], rows, len(_GROUP_NAMES))
    present = np.unique(numbers)
    names = _GROUP_NAMES[len(present) - 1]
    return [_group(x, rows.take(numbers == each)) for x, each in zip(names, present, strict=True)]


def _segments(rows: Scored, labels: pd.Categorical) -> list[Group]:
    return [_group(x, rows.take(own)) for x, own in bands.members(labels, rows.owners).items()]


def plot_curves(groups: list[Group], title: str, ticks: np.ndarray, ax: Axes) -> None:
    prepared(ax, title)
    for k, group in enumerate(groups):
        times, survival, low, high = group.curve
        ax.plot(times, survival, color=colour(k), label=group.name.lower())
        ax.fill_between(times, low, high, color=colour(k), alpha=0.15, linewidth=0)
    ax.set(xlabel="Time", ylabel="Still without the event", xticks=ticks, ylim=(0, 1.02))
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    ax.legend(fontsize="small", edgecolor="none")


def _curves(name: str, rows: Scored) -> dict[str, Any]:
    groups, end = risk_groups(rows), rows.truth[:, 1].max()
    ticks = np.asarray(MaxNLocator(5).tick_values(0, end))
    ticks = ticks[(ticks >= 0) & (ticks <= end)]
    draw = partial(plot_curves, groups, f"Kaplan-Meier curves: {name.lower()}", ticks)
    return {"groups": groups, "ticks": ticks, "figure": embedded(draw)}


def survival_validation(
    estimator: Estimator, tables: dict[str, Table], time_limit: float | None
) -> dict[str, Any]:
    """The values that ``survival.html`` shows."""
    training = tables[TRAINING]
    held, cautions = held_out_rows(estimator, training.sample, time_limit)
    unseen, labels = unseen_rows(tables, held)
    found = {name: _concordance(x) for name, x in (unseen | {TRAINING: training.scored}).items()}
    if held:
        found[GUESS] = Estimate(0.5)
        if not found[HELD_OUT].value - 0.5 > 2 * found[HELD_OUT].error:
            cautions.append("In concordance, the model is not clearly better than a trivial guess.")
    order = (HELD_OUT, GUESS, TEST, TRAINING)
    return {
        "folds": FOLDS,
        "grouped": training.sample.groups is not None,
        "cautions": cautions,
        "measures": [CONCORDANCE],
        "results": {x: {CONCORDANCE.name: found[x]} for x in order if x in found},
        "unseen": {name: len(rows.truth) for name, rows in unseen.items()},
        "curves": {
            x: _curves(x, rows) for x, rows in unseen.items() if len(rows.truth) >= FEWEST_ROWS
        },
        "segments": {name: _segments(unseen[name], values) for name, values in labels.items()},
    }
