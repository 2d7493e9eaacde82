"""Fitted models as versioned JSON. Loading runs no code from the file."""

import json
import os
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from pydantic import TypeAdapter, ValidationError

from lpmodels.choquet import storage as choquet_storage
from lpmodels.choquet.estimator import ChoquisticClassifier
from lpmodels.estimator import (
    Estimator,
    Source,
    as_fitted,
    require_fitted,
    restored,
    source_of,
)
from lpmodels.files import read_bytes, write_atomically
from lpmodels.lad import storage as lad_storage
from lpmodels.lad.classifier import LADClassifier
from lpmodels.lad.regressor import LADRegressor

FORMAT, VERSION = "lpmodels model", 1
_KINDS: dict[str, tuple[type[Estimator], Any]] = {
    "ChoquisticClassifier": (ChoquisticClassifier, choquet_storage),
    "LADClassifier": (LADClassifier, lad_storage),
    "LADRegressor": (LADRegressor, lad_storage),
}


def save(estimator: Any, path: str | os.PathLike[str], *, certificate: bool = True) -> None:
    """Write a fitted estimator to a JSON file, whole or not at all.

    ``certificate=False`` leaves out a rule model's duals, which say something of each training row.
    """
    require_fitted(estimator, "save")
    name = next(name for name, (kind, _) in _KINDS.items() if isinstance(estimator, kind))
    storage = _KINDS[name][1]
    state = storage.state_of(estimator)
    if storage is lad_storage and not certificate:
        state = lad_storage.without_certificate(state)
    parameters = as_fitted(estimator).get_params(deep=False)
    if isinstance(parameters.get("directions"), pd.Series):
        parameters["directions"] = parameters["directions"].to_dict()
    document = {
        "format": FORMAT,
        "version": VERSION,
        "estimator": name,
        "parameters": {key: _packed(value) for key, value in parameters.items()},
        "source": asdict(source_of(estimator)),
        "state": TypeAdapter(storage.State).dump_python(state, warnings=False),
    }
    write_atomically(path, json.dumps(_plain(document), indent=1, allow_nan=False) + "\n")


def load(path: str | os.PathLike[str]) -> Any:
    """The estimator that ``save`` wrote. A damaged or newer file raises ValueError."""
    content = read_bytes(Path(path).expanduser())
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
    raise ValueError(f"{path} is damaged ({reason}). Restore it from a copy, or fit again.")


def _restored(document: dict[str, Any]) -> Any:
    if document["version"] != VERSION:
        raise ValueError(f"there is no format version {document['version']!r}")
    kind, storage = _KINDS[document["estimator"]]
    parameters = {key: _unpacked(value) for key, value in document["parameters"].items()}
    estimator = restored(kind, parameters, TypeAdapter(Source).validate_python(document["source"]))
    storage.restore(estimator, TypeAdapter(storage.State).validate_python(document["state"]))
    return estimator


def _packed(value: Any) -> Any:
    """A parameter with each dict as a list of pairs, since JSON's keys can only be text."""
    if isinstance(value, Mapping):
        return {"pairs": [[_packed(key), _packed(item)] for key, item in value.items()]}
    if isinstance(value, np.random.RandomState):
        return None
    if isinstance(value, os.PathLike):
        return os.fspath(value)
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
