"""One HTML page about a fitted estimator."""

from collections.abc import Callable
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.base import is_classifier

from lpmodels import progress
from lpmodels.choquet.classifier import ChoquisticClassifier
from lpmodels.choquet.result.summary import groups as term_groups
from lpmodels.choquet.result.summary import importances, interacting_pairs, raised, sampled
from lpmodels.estimator import Estimator, as_fitted, require_fitted
from lpmodels.inputs.parameters import check_number, is_auto
from lpmodels.lad.result.linear import term_note
from lpmodels.losses import REGRESSION_LOSSES
from lpmodels.reports import plots
from lpmodels.reports.figures import SIZE, embedded
from lpmodels.reports.held_out import Sample
from lpmodels.reports.pages import write_page
from lpmodels.reports.proof import headline, proof_in_words
from lpmodels.reports.validation import TEST, Table, sample_of, tables_of, validation
from lpmodels.verification import require_training_data


def write_report(
    estimator: Estimator,
    X: Any,
    y: Any,
    path: str | PathLike[str],
    *,
    sample_weight: Any = None,
    groups: Any = None,
    test: tuple[Any, ...] | None = None,
    by: Any = None,
    time_limit: float | None = 120.0,
) -> None:
    """Write a self-contained page: the model, held-out performance, plots and the proof.

    X, y, ``sample_weight`` and ``groups`` are those of the fit. Clones are refitted on five folds,
    or on as many as fit into ``time_limit`` seconds. The model itself does not change.

    ``test`` is (X, y) or (X, y, sample_weight) of other rows, such as a later period. ``by`` names
    a column of either table, which the model need not use, to break the results down by.
    """
    require_fitted(estimator, "write_report")
    estimator = as_fitted(estimator)
    check_number("time_limit", time_limit, above=0, also=[None])
    if not (folder := Path(path).expanduser().parent).is_dir():  # before the long refits
        raise ValueError(f"There is no folder {str(folder)!r} for the report. Create it first.")
    sample = sample_of(estimator, X, y, sample_weight, groups)
    require_training_data(estimator, X, y, sample_weight, "write_report")
    tables = tables_of(estimator, sample, X, test, by)
    choquistic = isinstance(estimator, ChoquisticClassifier)
    target = getattr(y, "name", None)
    with progress.showing(estimator.verbose, "Writing the report"):
        write_page(
            path,
            "choquistic.html" if choquistic else "rules.html",
            title=type(estimator).__name__ if target is None else f"A model of {target}",
            model=estimator,
            kind=type(estimator).__name__,
            rows=len(sample.truth),
            classes=estimator.classes_[plots.class_ranking(estimator)].tolist()
            if is_classifier(estimator)
            else None,
            proof=proof_in_words(estimator),
            headline=headline(estimator),
            by=by,
            settings=_settings(estimator),
            figures=_figures(estimator, sample),
            **(_capacity(estimator) if choquistic else _rules(estimator, tables.get(TEST))),
            **validation(estimator, tables, time_limit),
        )


def _figures(estimator: Estimator, sample: Sample) -> dict[str, str]:
    """The plots that apply to this model."""

    def picture(plot: Callable[..., Any], *data: Any, size: tuple[float, float] = SIZE) -> str:
        return embedded(lambda ax: plot(estimator, *data, ax=ax), size)

    figures = {}
    if is_classifier(estimator):
        figures["scores"] = picture(plots.plot_discriminant, sample.X, sample.y)
    if not estimator.path_.empty:
        figures["path"] = picture(plots.plot_path)
    if not isinstance(estimator, ChoquisticClassifier):
        if estimator.history_["round"].nunique() > 1:
            figures["rounds"] = picture(plots.plot_rounds)
    elif estimator.gamma_:
        figures["shapley"] = picture(plots.plot_shapley, size=plots.CAPACITY_SIZE)
        figures["interactions"] = picture(plots.plot_interactions, size=plots.CAPACITY_SIZE)
    return figures


def _settings(estimator: Estimator) -> list[tuple[str, Any]]:
    """Each parameter, with the value that "auto" stood for."""
    settings = estimator.get_params()
    for name, value in settings.items():
        used = getattr(estimator, f"{name}_", None)
        if is_auto(value) and isinstance(used, str | int | float):
            text = f"{used:.4g}" if isinstance(used, float) else used
            settings[name] = f"{text} ({'tuned' if name in estimator.path_ else 'auto'})"
    return [(name, value) for name, value in settings.items() if name != "verbose"]


def _rules(estimator: Estimator, test: Table | None) -> dict[str, Any]:
    """The rules and the scorecard of each score: one, or one for each class against the rest."""
    rules, card = estimator.rules_, estimator.scorecard()
    if test:
        tested = estimator.score_rules(test.sample.X, test.sample.y, test.sample.weights)
        rules = rules.assign(test=tested.to_dict("records"))
    heads = card[["kind", "column"]]
    entries = card.assign(opens=(heads != heads.shift()).any(axis=1))
    owners = estimator.classes_.tolist() if "class" in rules else [None]
    numbers = [
        estimator.intercept_,
        getattr(estimator, "cut_", 0.0),
        estimator.objective_,
        estimator.bound_,
    ]
    lists: list[dict[str, Any]] = []
    for owner, intercept, cut, objective, bound in np.broadcast(np.array(owners, object), *numbers):
        own, own_entries = (
            x if owner is None else x[x["class"] == owner] for x in (rules, entries)
        )
        terms = estimator._fitted.sets[len(lists)].terms
        lists.append(
            {
                "owner": owner,
                "rules": own.to_dict("records"),
                "heaviest": own["weight"].abs().max(),
                "terms": [(str(t), term_note(t), w / t.span) for t, w in terms.items()],
                "card": own_entries.to_dict("records"),
                "intercept": intercept,
                "cut": cut,
                "objective": objective,
                "bound": bound,
            }
        )
    loss = REGRESSION_LOSSES.get(estimator.loss_)
    return {
        "problems": lists,
        "scorecard": card,
        "prediction_words": loss and loss.prediction_words,
    }


def _capacity(estimator: ChoquisticClassifier) -> dict[str, Any]:
    return {
        "criteria": importances(estimator._fitted, estimator._on_data()),
        "raised": raised(estimator._fitted),
        "pairs": interacting_pairs(estimator.capacity_),
        "sampled": sampled(estimator.capacity_),
        "groups": term_groups(estimator.capacity_),
        "thresholds": np.atleast_1d(estimator.beta_).tolist(),
        "problems": [{"owner": None, "objective": estimator.objective_, "bound": estimator.bound_}],
    }
