"""One HTML page about a fitted estimator."""

from collections.abc import Callable
from os import PathLike
from typing import Any

import numpy as np
from sklearn.base import is_classifier

from lpmodels.choquet.base import ChoquetEstimator
from lpmodels.choquet.ranker import ChoquetRanker
from lpmodels.common import progress
from lpmodels.core.estimator import Estimator, as_fitted, require_fitted, require_training_data
from lpmodels.fitted.kinds import kind_of
from lpmodels.inputs.parameters import check_number, is_auto
from lpmodels.lad.result.linear import term_note
from lpmodels.losses import REGRESSION_LOSSES
from lpmodels.reports import plots
from lpmodels.reports.capacity_report import capacity_values
from lpmodels.reports.figures import embedded
from lpmodels.reports.held_out import Sample
from lpmodels.reports.monitoring import cutoff_values, drift_values
from lpmodels.reports.pages import write_page
from lpmodels.reports.pairs import PairSample, pair_sample, pair_validation
from lpmodels.reports.proof import headline, is_rounded, proof_in_words
from lpmodels.reports.ranks import rank_values
from lpmodels.reports.survival import survival_sample, survival_validation
from lpmodels.reports.validation import TEST, Table, sample_of, tables_of, validation
from lpmodels.solvers.files import expanded

_READERS: dict[str, Callable[..., Sample]] = {"pairs": pair_sample, "events": survival_sample}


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
    """Write a self-contained page: the model, held-out performance, cuts, drift and the proof.

    Parameters
    ----------
    estimator : estimator
        A fitted or loaded model.
    X, y, sample_weight, groups
        Those of the fit. For a ranker, y is the pairs.
    path : str or path
        The HTML file to write, in a folder that exists.
    test : tuple, optional
        (X, y) of other rows, such as a later period, and perhaps their sample_weight and groups.
        Cuts and drift are measured on them.
    by : column name, optional
        A column of either table to break the results down by. The model need not use it.
    time_limit : float or None
        Copies of the model are refitted on five folds, or on as many as fit into these seconds.

    Examples
    --------
    >>> import lpmodels as lp
    >>> import pandas as pd
    >>> X = pd.DataFrame({"age": range(20, 60)})
    >>> y = X["age"] >= 40
    >>> model = lp.LADClassifier(nu=0.5, max_degree=1).fit(X, y)
    >>> lp.write_report(model, X, y, "report.html")
    """
    require_fitted(estimator, "write_report")
    estimator = as_fitted(estimator)
    check_number("time_limit", time_limit, above=0, also=[None])
    if not (folder := expanded(path).parent).is_dir():  # before the long refits
        raise ValueError(f"There is no folder {str(folder)!r} for the report. Create it first.")
    if test is not None and (not isinstance(test, tuple | list) or len(test) not in (2, 3, 4)):
        raise ValueError("test must be (X, y), and may go on with sample_weight and groups.")
    kind = kind_of(estimator)
    if kind.target == "pairs" and by is not None:
        raise ValueError("by breaks down rows, and a ranker is scored on pairs. Leave it out.")
    read = _READERS.get(kind.target, sample_of)
    sample = read(estimator, X, y, sample_weight, groups)
    require_training_data(estimator, X, y, sample_weight, "write_report")
    tables = {} if kind.target == "pairs" else tables_of(estimator, sample, X, test, by, read)
    target = getattr(y, "name", None)
    with progress.showing(estimator.verbose, "Writing the report"):
        if isinstance(estimator, ChoquetEstimator):
            with_rows = estimator._with_rows(X, y, sample_weight, groups)
            values = capacity_values(with_rows)
            if isinstance(with_rows, ChoquetRanker):
                values |= rank_values(with_rows, X, y, sample_weight)
        else:
            values = _rules(estimator, tables.get(TEST))
        if isinstance(sample, PairSample):
            values |= pair_validation(estimator, sample, X, test, time_limit)
            later: Sample | None = None if test is None else pair_sample(estimator, *test)
        else:
            account = survival_validation if kind.target == "events" else validation
            values |= account(estimator, tables, time_limit)
            later = tables[TEST].sample if TEST in tables else None
        values |= cutoff_values(estimator, sample, later) | drift_values(estimator, sample, later)
        write_page(
            path,
            f"{kind.family}.html",
            title=type(estimator).__name__ if target is None else f"A model of {target}",
            model=estimator,
            kind=type(estimator).__name__,
            rows=len(sample.X),
            classes=estimator.classes_[plots.class_ranking(estimator)].tolist()
            if is_classifier(estimator)
            else None,
            proof=proof_in_words(estimator),
            headline=headline(estimator),
            rounded=is_rounded(estimator),
            by=by,
            settings=_settings(estimator),
            figures=_figures(estimator, sample),
            **values,
        )


def _figures(estimator: Estimator, sample: Sample) -> dict[str, str]:
    """The plots of the fit that apply to this model."""

    def picture(plot: Callable[..., Any], *data: Any) -> str:
        return embedded(lambda ax: plot(estimator, *data, ax=ax))

    figures = {}
    if is_classifier(estimator):
        figures["scores"] = picture(plots.plot_scores, sample.X, sample.y, sample.owners)
    if not estimator.path_.empty:
        figures["path"] = picture(plots.plot_path)
    if hasattr(estimator, "history_") and estimator.history_["round"].nunique() > 1:
        figures["rounds"] = picture(plots.plot_rounds)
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
        tested = estimator._scored_rules(
            test.sample.X,
            test.sample.y,
            test.sample.weights,
            discreet=True,
            subjects=test.sample.subjects,
        )
        rules = rules.assign(test=tested.to_dict("records"))
    heads = card[["kind", "column"]]
    entries = card.assign(opens=(heads != heads.shift()).any(axis=1))
    owners = estimator.classes_.tolist() if "class" in rules else [None]
    numbers = [estimator.objective_, estimator.bound_]
    lists: list[dict[str, Any]] = []
    for owner, objective, bound in np.broadcast(np.array(owners, object), *numbers):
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
                "objective": objective,
                "bound": bound,
            }
        )
    loss = REGRESSION_LOSSES.get(estimator.loss_)
    return {
        "problems": lists,
        "scorecard": card,
        "outcome_name": loss.outcome_name if loss else "mean",
        "prediction_words": loss and loss.prediction_words,
    }
