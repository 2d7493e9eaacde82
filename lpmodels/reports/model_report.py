"""One HTML page about a fitted estimator."""

import warnings
from collections.abc import Callable
from functools import partial
from itertools import combinations
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.base import is_classifier

from lpmodels import progress
from lpmodels.choquet.estimator import ChoquisticClassifier
from lpmodels.choquet.summary import _direction, groups, sampled
from lpmodels.exceptions import ModelWarning
from lpmodels.inputs.arrays import finite_vector, row_weights
from lpmodels.inputs.frames import prediction_frame
from lpmodels.inputs.parameters import check_number, is_auto
from lpmodels.reports import performance, plots
from lpmodels.reports.figures import SIZE, embedded
from lpmodels.reports.held_out import FOLDS, Sample, cross_validate, predictions
from lpmodels.reports.pages import write_page
from lpmodels.reports.proof import proof_in_words, tolerance


def write_report(
    model: Any,
    X: Any,
    y: Any,
    path: str | PathLike[str],
    *,
    sample_weight: Any = None,
    time_limit: float | None = 120.0,
) -> None:
    """Write a self-contained page: the model, held-out performance, plots and the proof.

    X, y and ``sample_weight`` are those of the fit. Clones are refitted on five folds of them, or
    on as many as fit into ``time_limit`` seconds. The model itself does not change.
    """
    plots.require_fitted(model, "write_report")
    check_number("time_limit", time_limit, above=0, also=[None])
    if not (folder := Path(path).expanduser().parent).is_dir():  # before the long refits
        raise ValueError(f"There is no folder {str(folder)!r} for the report. Create it first.")
    sample = _sample(model, X, y, sample_weight)
    choquistic = isinstance(model, ChoquisticClassifier)
    target = getattr(y, "name", None)
    with progress.showing(model.verbose, "Writing the report"):
        write_page(
            path,
            "choquistic.html" if choquistic else "rules.html",
            title=type(model).__name__ if target is None else f"A model of {target}",
            model=model,
            kind=type(model).__name__,
            rows=len(sample.truth),
            classes=model.classes_[plots.class_ranking(model)].tolist()
            if is_classifier(model)
            else None,
            proof=proof_in_words(model),
            tolerance=tolerance(model),
            settings=_settings(model),
            figures=_figures(model, sample),
            **(_capacity(model) if choquistic else _rules(model)),
            **_performance(model, sample, time_limit),
        )


def _sample(model: Any, X: Any, y: Any, sample_weight: Any) -> Sample:
    frame = prediction_frame(model, X)  # the clones must not see columns that the model lacks
    if is_classifier(model):
        truth = plots.class_positions(model, y, len(frame))
    else:
        truth = finite_vector(y, len(frame), "y")
    named = hasattr(model, "feature_names_in_")
    X = frame if named else frame.set_axis(range(frame.shape[1]), axis=1)
    return Sample(X=X, y=y, truth=truth, weights=row_weights(sample_weight, len(frame)))


def _performance(model: Any, sample: Sample, time_limit: float | None) -> dict[str, Any]:
    try:
        held = cross_validate(model, sample, time_limit)
    except ValueError as error:
        warnings.warn(
            f"The report has no held-out performance. {error}", ModelWarning, stacklevel=3
        )
        return {"measures": [], "cautions": [f"It could not be measured. {error}"]}
    classes = model.classes_ if is_classifier(model) else None
    found: dict[str, Any] = {
        "folds": FOLDS,
        "measures": performance.measures(sample, held, predictions(model, sample.X, classes)),
        "cautions": held.cautions,
    }
    if classes is None:
        return found | {"scatter": embedded(partial(performance.plot_predictions, sample, held))}
    order = plots.class_ranking(model)
    return found | {"confusion": performance.confusion(sample, held)[order][:, order].tolist()}


def _figures(model: Any, sample: Sample) -> dict[str, str]:
    """The plots that apply to this model."""

    def picture(plot: Callable[..., Any], *data: Any, size: tuple[float, float] = SIZE) -> str:
        return embedded(lambda ax: plot(model, *data, ax=ax), size)

    figures = {}
    if is_classifier(model):
        figures["scores"] = picture(plots.plot_discriminant, sample.X, sample.y)
    if not model.path_.empty:
        figures["path"] = picture(plots.plot_path)
    if not isinstance(model, ChoquisticClassifier):
        if not model.history_.empty:
            figures["rounds"] = picture(plots.plot_rounds)
    elif model.gamma_:
        figures["shapley"] = picture(plots.plot_shapley, size=plots.CAPACITY_SIZE)
        figures["interactions"] = picture(plots.plot_interactions, size=plots.CAPACITY_SIZE)
    return figures


def _settings(model: Any) -> list[tuple[str, Any]]:
    """Each parameter, with the value that "auto" stood for."""
    settings = model.get_params()
    for name, value in settings.items():
        used = getattr(model, f"{name}_", None)
        if is_auto(value) and isinstance(used, str | int | float):
            text = f"{used:.4g}" if isinstance(used, float) else used
            settings[name] = f"{text} ({'tuned' if name in model.path_ else 'auto'})"
    return [(name, value) for name, value in settings.items() if name != "verbose"]


def _rules(model: Any) -> dict[str, Any]:
    """A list of rules for each score: one, or one for each class against the rest."""
    rules = model.rules_
    owners = model.classes_.tolist() if "class" in rules else [None]
    numbers = [model.intercept_, getattr(model, "cut_", 0.0), model.objective_, model.bound_]
    lists = []
    for owner, intercept, cut, objective, bound in np.broadcast(np.array(owners, object), *numbers):
        own = rules if owner is None else rules[rules["class"] == owner]
        lists.append(
            {
                "owner": owner,
                "rules": own[["rule", "weight", "coverage"]].to_dict("records"),
                "heaviest": own["weight"].abs().max(),
                "intercept": intercept,
                "cut": cut,
                "objective": objective,
                "bound": bound,
            }
        )
    return {"problems": lists}


def _capacity(model: ChoquisticClassifier) -> dict[str, Any]:
    shapley, indices = model.capacity_.shapley(), model.capacity_.interactions()
    criteria = [(c.name, shapley[c.name], _direction(c)) for c in model._scaler._criteria]
    names, cells = indices.index, indices.to_numpy()
    pairs = [
        (names[i], names[j], cells[i, j])
        for i, j in combinations(range(len(names)), 2)
        if abs(cells[i, j]) >= 0.0005  # a smaller one would print as 0.000
    ]
    return {
        "criteria": sorted(criteria, key=lambda row: -row[1]),
        "pairs": sorted(pairs, key=lambda row: -abs(row[2])),
        "sampled": sampled(model.capacity_),
        "groups": groups(model.capacity_),
        "thresholds": np.atleast_1d(model.beta_).tolist(),
        "problems": [{"owner": None, "objective": model.objective_, "bound": model.bound_}],
    }
