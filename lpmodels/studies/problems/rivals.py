"""Runs that fit any estimator in scikit-learn's style."""

import sys
from contextlib import suppress
from typing import Any

import pandas as pd
from sklearn.base import is_classifier, is_regressor
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler

from lpmodels.core.estimator import Estimator
from lpmodels.datasets.generated import monotone_table
from lpmodels.fitted.kinds import KINDS
from lpmodels.studies.measuring import Meter, pricing_version
from lpmodels.studies.runs import Run, Skip
from lpmodels.studies.scores import scores

_warm: set[str] = set()


def check(run: Run) -> None:
    try:
        estimator = _estimator(run)
        is_classifier(estimator)
    except Exception as error:  # a user's class can raise anything
        raise ValueError(f"{type(error).__name__}: {error}") from None
    if hasattr(estimator, "_parameter_constraints"):
        estimator._validate_params()


def classifies(run: Run) -> bool:
    return is_classifier(_estimator(run))


def posed(run: Run) -> dict[str, Any]:
    return run.parameters


def perform(run: Run, meter: Meter) -> None:
    assert run.code is not None
    if run.code.id not in _warm:
        _warm.add(run.code.id)
        table = monotone_table(40, 3)
        with suppress(Exception):  # its parameters may suit the real table alone
            _pipeline(run, table.iloc[:, :-1]).fit(table.iloc[:, :-1], table.iloc[:, -1])
    X, y = run.training()
    if y.ndim > 1 and (is_classifier(own := _estimator(run)) or is_regressor(own)):
        raise Skip("The data has an event, and the estimator predicts no time to an event.")
    pipeline = _pipeline(run, X)
    with meter.timing():
        pipeline.fit(X, y)
    package = sys.modules.get(type(pipeline[-1]).__module__.partition(".")[0])
    meter.row |= {"status": "fitted", "solver_version": str(getattr(package, "__version__", ""))}
    if own_class(run):
        meter.row["pricing_version"] = pricing_version(pipeline[-1].pricing)
    meter.row |= scores(pipeline, run)


def models(run: Run) -> list[Any]:
    return []


def own_class(run: Run) -> type[Estimator] | None:
    """The class that the run names as its ``estimator``, if that is one of this package's."""
    if run.problem != "estimator" or run.code is None:
        return None
    for kind in KINDS.values():
        if run.code.name == kind.estimator and run.code.load() is kind.load():
            return kind.load()
    return None


def _estimator(run: Run) -> Any:
    assert run.code is not None
    estimator = run.code.load()(**run.parameters)
    if estimator.get_params().get("random_state", 0) is None:
        estimator.set_params(random_state=run.seed)
    return estimator


def _pipeline(run: Run, X: pd.DataFrame) -> Any:
    """Numbers get their median and are standardised. A missing text is a category of its own.

    Without ``encode``, cells stay as they are and text becomes pandas' categories.
    """
    numbers = list(X.select_dtypes(["number", "bool", "datetime"]))
    if not run.encode:
        assert run.split is not None
        types = {
            name: run.split.X[name].astype("category").dtype for name in X if name not in numbers
        }
        typed = FunctionTransformer(lambda X: X.assign(**_as_numbers(X[numbers])).astype(types))
        return make_pipeline(typed, _estimator(run))
    numeric = FunctionTransformer(_as_numbers), SimpleImputer(strategy="median"), StandardScaler()
    one_hot = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    columns = make_column_transformer(
        (make_pipeline(*numeric), numbers), (one_hot, [name for name in X if name not in numbers])
    )
    return make_pipeline(columns, _estimator(run))


def _as_numbers(X: pd.DataFrame) -> pd.DataFrame:
    return X.apply(pd.to_numeric).astype(float).where(X.notna())
