"""Fitted models as versioned JSON. Loading runs no code from the file."""

import json
import os
from collections.abc import Mapping
from datetime import date, time, timedelta
from decimal import Decimal
from typing import Any, Final, Generic, Literal, TypeVar

import numpy as np
import pandas as pd
from pydantic import ValidationError

from lpmodels.common.files import read_bytes, write_atomically
from lpmodels.core.estimator import (
    Estimator,
    Source,
    as_fitted,
    require_fitted,
    restored,
    source_of,
)
from lpmodels.core.records import Record, Statistics
from lpmodels.fitted.kinds import KINDS, kind_of
from lpmodels.fitted.upgrade import older_file
from lpmodels.inputs.frames import level_text
from lpmodels.inputs.parameters import check_choice
from lpmodels.solvers.files import expanded

FORMAT = "lpmodels model"
VERSION: Final = 3
S = TypeVar("S", bound=Record)


class SavedSource(Record):
    target: str | None
    event: str | None = None
    missing: tuple[str, ...]
    decimal: Literal[".", ","] | None
    day_first: bool | None


class Document(Record, Generic[S]):
    """A whole file. ``state`` has the schema of the estimator's family."""

    format: str
    version: Literal[1, 2, 3]
    estimator: str
    parameters: dict[str, Any]
    source: SavedSource
    state: S
    statistics: Statistics = Statistics()


def save(estimator: Estimator, path: str | os.PathLike[str], *, certificate: bool = False) -> None:
    """Write a fitted estimator to a JSON file, whole or not at all.

    Parameters
    ----------
    estimator : estimator
        Any fitted estimator of this package. A survival model's file holds the event times.
    path : str or path
        The file to write or replace.
    certificate : bool
        Whether to add a rule model's duals, which spare ``verify`` a solve. They say something of
        each training row, such as its residual.

    Examples
    --------
    >>> import lpmodels as lp
    >>> import pandas as pd
    >>> X = pd.DataFrame({"age": range(20, 60)})
    >>> y = X["age"] >= 40
    >>> model = lp.LADClassifier(nu=0.5, max_degree=1).fit(X, y)
    >>> lp.save(model, "model.json")
    >>> lp.load("model.json").summary() == model.summary()
    True
    """
    check_choice("certificate", certificate, [False, True])
    require_fitted(estimator, "save")
    document = Document[estimator._State](  # type: ignore[name-defined]
        format=FORMAT,
        version=VERSION,
        estimator=kind_of(estimator).estimator,
        parameters=_saved_parameters(estimator),
        source=SavedSource(**vars(source_of(estimator))),
        state=estimator._saved(certificate),
        statistics=estimator._saved_statistics(),
    )
    content = json.dumps(_plain(document.model_dump()), indent=1, allow_nan=False)
    write_atomically(path, content + "\n")


def load(path: str | os.PathLike[str]) -> Any:
    """Read an estimator that ``save`` wrote. No code from the file is run.

    Parameters
    ----------
    path : str or path
        The JSON file.

    Returns
    -------
    estimator
        The fitted estimator, without its training rows.

    Raises
    ------
    ValueError
        If the file is damaged, or has a newer format than this release reads.

    Examples
    --------
    >>> import lpmodels as lp
    >>> import pandas as pd
    >>> X = pd.DataFrame({"age": range(20, 60)})
    >>> y = X["age"] >= 40
    >>> model = lp.LADClassifier(nu=0.5, max_degree=1).fit(X, y)
    >>> lp.save(model, "model.json")
    >>> lp.load("model.json").predict(pd.DataFrame({"age": [25, 55]})).tolist()
    [False, True]
    """
    content = read_bytes(expanded(path))
    try:
        document = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"{path} is damaged, or is not a saved model: {error}.") from None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise ValueError(f"{path} is not a model saved by lpmodels.")
    version = document.get("version")
    if type(version) is int and version > VERSION:
        raise ValueError(
            f"{path} has format version {version}, which is newer than this release reads "
            f"({VERSION}). Upgrade lpmodels."
        )
    try:
        return _restored(document)
    except ValidationError as error:
        first = error.errors()[0]
        reason = f"{'.'.join(map(str, first['loc']))}: {first['msg']}"
    except KeyError as error:
        reason = f"{error} is missing or unknown"
    except (ValueError, TypeError, IndexError, AttributeError, ArithmeticError) as error:
        reason = str(error)
    raise ValueError(
        f"{path} is damaged ({reason}). Restore it from a copy, or fit again. If a later release "
        "saved it, upgrade lpmodels."
    )


def _restored(content: dict[str, Any]) -> Any:
    name = content["estimator"]
    kind = {each.estimator: each for each in KINDS.values()}[name].load()
    parameters = {key: _unpacked(value) for key, value in content["parameters"].items()}
    state = content["state"]
    if content["version"] in (1, 2):
        parameters, state = older_file(name, parameters, state)
    elif absent := kind().get_params().keys() - parameters.keys():
        raise KeyError(min(absent))  # today's default may not be what the fit had
    document = Document[kind._State].model_validate(content | {"state": state})  # type: ignore[name-defined]
    estimator = restored(kind, parameters, Source(**dict(document.source)), document.statistics)
    estimator._restore(document.state)
    return estimator


def _saved_parameters(estimator: Estimator) -> dict[str, Any]:
    """All of the package's own class. A subclass may have more, which no loaded model takes."""
    given = as_fitted(estimator).get_params(deep=False)
    if isinstance(given.get("directions"), pd.Series):
        given["directions"] = given["directions"].to_dict()
    defaults = kind_of(estimator).load()().get_params()
    return {name: _packed(given.get(name, default)) for name, default in defaults.items()}


def _packed(value: Any) -> Any:
    """A parameter with each dict as a list of pairs, since JSON's keys can only be text."""
    if isinstance(value, Mapping):
        return {"pairs": [[_packed(key), _packed(item)] for key, item in value.items()]}
    if isinstance(value, np.random.RandomState):
        return None
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Decimal):
        return float(value)
    if isinstance(value, np.datetime64 | np.timedelta64):
        value = pd.Timestamp(value) if isinstance(value, np.datetime64) else pd.Timedelta(value)
    if isinstance(value, date | time | timedelta | pd.Period | pd.Interval):  # it names a category
        return level_text(value)
    is_list = hasattr(value, "__iter__") and not isinstance(value, str)
    return [_packed(item) for item in value] if is_list else value


def _unpacked(value: Any) -> Any:
    if isinstance(value, dict):
        pairs = [map(_unpacked, pair) for pair in value["pairs"]]
        return {tuple(key) if isinstance(key, list) else key: item for key, item in pairs}
    return [_unpacked(item) for item in value] if isinstance(value, list) else value


def _plain(value: Any) -> Any:
    """Without numpy's types, and with infinities as text, which strict JSON needs."""
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    value = value.item() if isinstance(value, np.generic) else value
    return str(value) if isinstance(value, float) and not np.isfinite(value) else value
