"""How much a model depends on which rows it happened to get: refits on bootstrap resamples."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.base import clone, is_classifier
from sklearn.utils import check_random_state
from sklearn.utils.parallel import Parallel, delayed

from lpmodels.choquet.ranges import NoRanges
from lpmodels.common.exceptions import ModelWarning
from lpmodels.core.estimator import Estimator, Solving, as_fitted, require_fitted
from lpmodels.fitted.kinds import kind_of
from lpmodels.inputs.arrays import one_per_row, row_weights
from lpmodels.inputs.classes import known_classes
from lpmodels.inputs.events import events_and_times
from lpmodels.inputs.groups import group_numbers
from lpmodels.inputs.libraries import as_pandas
from lpmodels.inputs.pairs import checked_pairs
from lpmodels.inputs.parameters import check_choice, check_number, is_auto
from lpmodels.lad.base import RuleEstimator

_ENDS = (0.05, 0.95)  # the quantiles over the refits that are called low and high
_PURITIES = {"below 70%": 0.0, "70% to 80%": 0.7, "80% to 90%": 0.8, "90% to 100%": 0.9, "100%": 1}
_SAME = 1 - 1e-9  # the correlation of two rules that cover the same rows
_DRAWS = 100  # tries at a resample of groups that has every class
_BLOCK = 8192  # rows whose covers are held as numbers at once


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Stability:
    """What ``stability`` found.

    The columns ``low`` and ``high`` are the 5% and 95% quantiles over the refits.

    Attributes
    ----------
    predictions : DataFrame
        For each row of X, the model's prediction and how far it moves over the refits.
    refits : DataFrame
        The status of each resample's fit.
    rules : DataFrame or None
        For each rule of a rule model, the shares of refits with the same rule, and a similar one.
    purity : DataFrame or None
        For a rule classifier, the purity of the refits' rules in training and on left-out rows.
        Rules for ordered classes have none.
    shapley : DataFrame or None
        A Choquet model's Shapley values and their spread. Few pairs cannot show by resampling what
        they leave open, so their ends also span the ``shapley_ranges``.
    """

    predictions: pd.DataFrame
    refits: pd.DataFrame
    rules: pd.DataFrame | None = None
    purity: pd.DataFrame | None = None
    shapley: pd.DataFrame | None = None

    def __repr__(self) -> str:
        classes = "agreement" in self.predictions
        moves = f"a row's {'probability' if classes else 'prediction'} has a standard deviation of"
        line = f"Over {len(self.refits)} refits, {moves} {self.predictions['std'].mean():.3g}"
        line += " on average"
        if classes:
            line += f", and {self.predictions.agreement.mean():.1%} of predictions stay the same"
        tables = {
            "The share of refits with the same rule, or a similar one:": self.rules,
            "The refits' rules, by their purity on the rows that they were fitted to:": self.purity,
            "Shapley values:": self.shapley,
        }
        shown = (
            f"{title}\n{table.to_string(index=False, float_format='{:.3g}'.format)}"
            for title, table in tables.items()
            if table is not None and len(table)
        )
        return "\n\n".join([f"{line}.", *shown])


class _Refit(NamedTuple):
    status: str
    predicted: np.ndarray
    values: np.ndarray  # the probabilities, or the predicted numbers
    likeness: np.ndarray | None = None  # of each rule of the model to the nearest of the refit
    purities: pd.DataFrame | None = None
    shapley: pd.Series | None = None


def stability(
    estimator: Estimator,
    X: Any,
    y: Any,
    *,
    resamples: int = 30,
    similarity: float = 0.8,
    retune: bool = False,
    sample_weight: Any = None,
    groups: Any = None,
    n_jobs: int | None = None,
    random_state: Any = 0,
) -> Stability:
    """Refit on bootstrap resamples of the training rows or pairs, and compare with the model.

    Parameters
    ----------
    estimator : estimator
        A model without edits. If it is not fitted, a copy is fitted first.
    X, y, sample_weight
        Those of the fit. For a ranker, y is the pairs.
    resamples : int
        The number of refits.
    similarity : float
        Two rules are similar if what they add to the rows' scores has at least this correlation.
    retune : bool
        Whether each refit is tuned afresh. Otherwise it keeps ``best_params_``.
    groups : array, optional
        Rows with the same label are drawn together.
    n_jobs : int, optional
        The number of processes.
    random_state : int, RandomState or None
        The seed of the resamples.

    Returns
    -------
    Stability
        Tables of how much the predictions, and the rules or Shapley values, move.

    Examples
    --------
    >>> import lpmodels as lp
    >>> import pandas as pd
    >>> X = pd.DataFrame({"age": range(20, 60)})
    >>> y = X["age"] >= 40
    >>> model = lp.LADClassifier(nu=0.5, max_degree=1).fit(X, y)
    >>> found = lp.stability(model, X, y, resamples=2)
    >>> list(found.rules.columns)
    ['rule', 'weight', 'same', 'similar']
    """
    check_number("resamples", resamples, least=2, whole=True)
    check_number("similarity", similarity, above=0, most=1)
    check_choice("retune", retune, [False, True])
    Solving.of({"n_jobs": n_jobs})
    X, model = as_pandas(X), estimator
    if isinstance(model, Estimator) and not model.__sklearn_is_fitted__():
        model = clone(model).fit(X, y, sample_weight, groups)
    require_fitted(model, "stability")
    if edits := model._edits():
        raise ValueError(f"A refit would lack the model's edits ({edits}). Fit it without them.")
    predicted, values = _predictions(model, X)
    if kind_of(model).target == "pairs":
        labels = checked_pairs(y, X, len(values), sample_weight).tied
        if not len(labels):
            raise ValueError("There are no pairs to resample. Use shapley_ranges or rank_ranges.")
    elif kind_of(model).target == "events":
        labels = events_and_times(y, len(values))[0]
    else:
        labels = one_per_row(y, len(values), "y")
    weights = row_weights(sample_weight, len(labels))
    strata = np.zeros(len(labels), int)
    if is_classifier(model):
        strata = known_classes(labels, weights, model.classes_)
    elif kind_of(model).target == "events":  # so that every resample has events
        strata = labels.astype(int)
    of_rows = isinstance(X, pd.DataFrame) and kind_of(model).target != "pairs"
    units = group_numbers(groups, weights, X if of_rows else None)
    draws = _draws(strata, weights, units, check_random_state(random_state), resamples)
    blank = clone(as_fitted(model)).set_params(
        verbose=False, **{} if retune else model.best_params_
    )
    ranges = None
    if kind_of(model).target == "pairs":
        if is_auto(model._given["min_importance"]):  # which would hide how far the refits differ
            blank.set_params(min_importance=0.0)
        if model._has_few_pairs(X, y, sample_weight):
            ranges = _ranges(blank, X, y, sample_weight, groups)
    units = np.arange(len(labels)) if units is None else units  # a row's copies share a fold
    refits = Parallel(n_jobs=n_jobs)(
        delayed(_refit)(model, blank, X, y, weights, times, units) for times in draws
    )
    found = {"predictions": _movement(model, predicted, values, refits)}
    if isinstance(X, pd.DataFrame):
        found["predictions"].index = X.index
    found["refits"] = pd.DataFrame({"status": [each.status for each in refits]})
    if isinstance(model, RuleEstimator):
        likeness = np.array([each.likeness for each in refits])
        found["rules"] = model.rules_.filter(["class", "rule", "weight"]).assign(
            same=(likeness >= _SAME).mean(axis=0),
            similar=(likeness >= min(similarity, _SAME)).mean(axis=0),
        )
        if "purity" in model.rules_:
            found["purity"] = _purity(pd.concat([each.purities for each in refits]))
    else:
        own = model.capacity_.shapley()
        spread = _spread(np.array([each.shapley for each in refits]))
        if ranges is not None:
            spread["low"] = np.minimum(spread["low"], ranges.low.to_numpy())
            spread["high"] = np.maximum(spread["high"], ranges.high.to_numpy())
        found["shapley"] = pd.DataFrame({"column": own.index, "shapley": own.to_numpy(), **spread})
    return Stability(**found)


def _ranges(blank: Any, X: Any, y: Any, sample_weight: Any, groups: Any) -> pd.DataFrame:
    """The Shapley values' ranges, for pairs that are too few for their resamples to differ."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ModelWarning)  # which the model's own fit gave
        fitted = clone(blank).fit(X, y, sample_weight, groups)
    try:
        return fitted.shapley_ranges(_ENDS[1] - _ENDS[0])
    except NoRanges as error:
        raise ValueError(
            f"The pairs are too few to resample, and shapley_ranges has no answer. {error}"
        ) from None


def _draws(
    strata: np.ndarray,
    weights: np.ndarray,
    groups: np.ndarray | None,
    random: np.random.RandomState,
    resamples: int,
) -> Iterator[np.ndarray]:
    """How often each row is drawn: within its class, or with its group."""
    live = weights > 0
    classes = [np.flatnonzero(live & (strata == each)) for each in np.unique(strata[live])]
    units = np.arange(len(weights)) if groups is None else groups
    pools = classes if groups is None else [np.unique(groups[live])]
    for _ in range(resamples):
        for _ in range(_DRAWS):
            drawn = np.concatenate([random.choice(pool, len(pool)) for pool in pools])
            times = np.bincount(drawn, minlength=units.max() + 1)[units]
            if all(times[rows].any() for rows in classes):
                yield times
                break
        else:
            raise ValueError("Resamples of these groups keep losing a class. Merge the rare ones.")


def _refit(
    model: Any,
    blank: Any,
    X: Any,
    y: Any,
    weights: np.ndarray,
    times: np.ndarray,
    units: np.ndarray,
) -> _Refit:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ModelWarning)  # of one resample's data, not the user's
        fitted = clone(blank).fit(X, y, weights * times, units)
        refit = _Refit(str(fitted.status_), *_predictions(fitted, X))
        if kind_of(model).target == "events":  # only differences of log hazards have a meaning
            shift = np.average(model.predict(X) - refit.values, weights=weights)
            refit = refit._replace(values=refit.values + shift)
        if not isinstance(fitted, RuleEstimator):
            return refit._replace(shapley=fitted.capacity_.shapley())
        refit = refit._replace(likeness=_likeness(model, fitted, X, weights))
        if "purity" not in fitted.rules_:
            return refit
        left_out = weights * (times == 0)
        new = fitted.score_rules(X, y, left_out) if left_out.any() else fitted.rules_.assign(rows=0)
    purities = {"training": fitted.rules_.purity, "held_out": new.purity, "rows": new.rows}
    return refit._replace(purities=pd.DataFrame(purities))


def _predictions(model: Any, X: Any) -> tuple[np.ndarray, np.ndarray]:
    predicted = model.predict(X)
    return predicted, model.predict_proba(X) if is_classifier(model) else predicted


def _likeness(model: Any, refit: Any, X: Any, weights: np.ndarray) -> np.ndarray:
    """Each rule's greatest correlation with a rule of the refit for the same class.

    A cover counts with its weight's sign, so ``a > 3`` for a class is ``a <= 3`` against it.
    """
    rules, others, shares = model.rules_, refit.rules_, weights / weights.sum()
    a, b = (each._table(X).covers(each.rules_.conjunction) for each in (model, refit))
    blocks = [slice(start, start + _BLOCK) for start in range(0, len(shares), _BLOCK)]
    both = sum((a[:, rows] * shares[rows]) @ b[:, rows].T for rows in blocks)
    p, q = (np.array([shares[cover].sum() for cover in covers]) for covers in (a, b))
    deviations = np.sqrt(np.outer(p * (1 - p), q * (1 - q)).clip(min=np.finfo(float).eps))
    alike = (both - np.outer(p, q)) / deviations * np.sign(np.outer(rules.weight, others.weight))
    if "class" in rules:
        alike *= rules["class"].to_numpy()[:, None] == others["class"].to_numpy()
    return alike.max(axis=1, initial=0.0)


def _movement(
    model: Any, predicted: np.ndarray, values: np.ndarray, refits: list[_Refit]
) -> pd.DataFrame:
    """A probability is that of the positive class or, of more classes, the predicted one."""
    if not is_classifier(model):
        spread = _spread(np.array([each.values for each in refits]))
        return pd.DataFrame({"prediction": predicted, **spread})
    labels = [model.positive_class_] if len(model.classes_) == 2 else predicted
    at = np.arange(len(values)), pd.Index(model.classes_).get_indexer(labels)
    spread = _spread(np.array([each.values[at] for each in refits]))
    agreement = np.mean([each.predicted == predicted for each in refits], axis=0)
    own = {"prediction": predicted, "agreement": agreement, "probability": values[at]}
    return pd.DataFrame(own | spread)


def _spread(samples: np.ndarray) -> dict[str, np.ndarray]:
    low, high = np.quantile(samples, _ENDS, axis=0)
    return {"std": samples.std(axis=0, ddof=1), "low": low, "high": high}


def _purity(rules: pd.DataFrame) -> pd.DataFrame:
    """Rules by their purity in training. Each counts by the left-out rows that it covers."""
    rules = rules[rules.rows > 0]
    names, ends = list(_PURITIES), list(_PURITIES.values())
    listed = [
        (
            names[at - 1],
            len(own),
            *np.average(own[["training", "held_out"]], axis=0, weights=own.rows),
        )
        for at, own in rules.groupby(np.digitize(rules.training, ends))
    ]
    return pd.DataFrame(listed[::-1], columns=["purity", "rules", "training", "held_out"])
