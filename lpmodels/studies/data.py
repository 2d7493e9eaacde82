"""A study's tables, and their samples and folds."""

import hashlib
import os
import warnings
from dataclasses import dataclass
from inspect import signature
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.model_selection import KFold, StratifiedKFold, train_test_split

from lpmodels.common.exceptions import ModelWarning
from lpmodels.datasets import generated
from lpmodels.datasets.loading import NAMES, load_dataset
from lpmodels.inputs.events import read_columns
from lpmodels.studies.runs import Skip, Split, digest
from lpmodels.studies.schema import Data
from lpmodels.tables.reading import read_table

NO_ROWS = Split(pd.DataFrame(), pd.Series(), [], np.zeros(0, int), np.zeros(0, int), "", "")


@dataclass(frozen=True)
class Table:
    X: pd.DataFrame
    y: pd.Series | pd.DataFrame
    id: str


def data_name(data: Data) -> str:
    source = data.name or str(data.file or f"{data.generate} {data.rows}x{data.attributes}")
    changes = data.model_dump(
        include={"seed", "target", "event", "drop", "above"}, exclude_defaults=True
    )
    return data.label or " ".join([source, *(f"{key}={value}" for key, value in changes.items())])


def table_seed(data: Data, seed: int) -> int:
    """A table is the same for all of a grid's seeds, unless each generates its own."""
    return seed if data.generate and data.seed is None else data.seed or 0


def load(data: Data, folder: Path, seed: int) -> Table:
    """The table less its rows without a target."""
    frame = _frame(data, folder, seed)
    require_columns(frame, [*data.drop, *filter(None, [data.target, data.event])])
    frame = frame.drop(columns=data.drop)
    if frame.shape[1] < 2:
        raise ValueError("it needs a target and at least one more column")
    target = data.target or frame.columns[-1]
    frame = _with_value(frame, target, data)
    if data.event:
        frame = _with_value(frame, data.event, data)
        events, times = read_columns(frame[data.event], frame[target], len(frame))
        X = frame.drop(columns=[target, data.event])
        y = pd.DataFrame({"event": events, "time": times}, X.index)
        return Table(X, y, digest(list(X), [column_id(x[name]) for x in (X, y) for name in x]))
    X, y = frame.drop(columns=target), frame[target]
    if data.above is not None:
        if not pd.api.types.is_numeric_dtype(y):
            raise ValueError(f"above needs a target of numbers, which {target!r} is not")
        y = (y > data.above).astype(int)
    return Table(X, y, digest(list(X), [*(column_id(X[name]) for name in X), column_id(y)]))


def _with_value(frame: pd.DataFrame, target: str, data: Data) -> pd.DataFrame:
    if absent := frame[target].isna().sum():
        message = f"{data_name(data)}: {absent} rows have no {target!r}, and are left out."
        warnings.warn(message, ModelWarning, stacklevel=3)
    return frame.dropna(subset=target) if absent else frame


def column_id(column: pd.Series) -> str:
    """It depends on the values alone, and not on how a version of pandas holds or hashes them."""
    kind, labels = column.dtype.kind, []
    if kind in "mM":
        origin = pd.Timedelta(0) if kind == "m" else pd.Timestamp(0, tz=column.dt.tz and "UTC")
        cells = (column.dt.as_unit("us") - origin.as_unit("us")) / np.timedelta64(1, "us")
    elif kind in "biuf":
        kind, cells = "b" if kind == "b" else "f", column
    else:
        codes, distinct = pd.factorize(column)
        ranks = column.cat.categories if getattr(column.dtype, "ordered", False) else []
        cells, labels = pd.Series(codes), [list(map(str, distinct)), list(map(str, ranks))]
    numbers = cells.to_numpy(float, na_value=np.nan)
    return digest(kind, labels, _hashed(np.where(np.isnan(numbers), np.nan, numbers + 0.0)))


def _frame(data: Data, folder: Path, seed: int) -> pd.DataFrame:
    if data.file:
        known = list(signature(read_table).parameters)[1:]
        if strays := [key for key in data.read if key not in known]:
            raise ValueError(f"read has no option {strays[0]!r}; it has {', '.join(known)}")
        return read_table(folder / os.path.expanduser(os.path.expandvars(data.file)), **data.read)
    if data.generate:
        make = getattr(generated, f"{data.generate}_table")
        return make(data.rows, data.attributes, seed=seed)
    if data.name not in NAMES and Path(str(data.name)).suffix:
        raise ValueError(f'no data set has that name; for a file, write {{ file = "{data.name}" }}')
    return load_dataset(str(data.name))


def require_columns(frame: pd.DataFrame, names: list[str]) -> None:
    if absent := [name for name in names if name not in frame]:
        raise ValueError(f"it has no column {absent[0]!r}, only {', '.join(map(repr, frame))}")


def splits(
    table: Table,
    seed: int,
    rows: Any,
    attributes: Any,
    folds: int | None,
    test: float | None,
    stratified: bool,
) -> list[Split]:
    """The sample cut into folds, or once by the share ``test``, or else set against the rest."""
    for_rows, for_columns = np.random.default_rng(seed).spawn(2)
    count = rows if isinstance(rows, int) else max(2, round(rows * len(table.X)))
    sample = _sampled(len(table.X), count, for_rows, "rows")
    columns = attributes or list(table.X)
    if isinstance(attributes, int):
        chosen = _sampled(table.X.shape[1], attributes, for_columns, "attributes")
        columns = list(table.X.columns[chosen])
    if stratified and table.y.ndim > 1:
        raise Skip("The data has an event, and a classifier needs classes.")
    pairs = [(sample, np.delete(np.arange(len(table.X)), sample))]
    if folds:
        cutter = (StratifiedKFold if stratified else KFold)(folds, shuffle=True, random_state=seed)
        labels = pd.factorize(table.y.iloc[sample])[0] if stratified else None
        try:
            pairs = [(sample[train], sample[test]) for train, test in cutter.split(sample, labels)]
        except ValueError as error:
            raise Skip(f"The sample has too few rows for {folds} folds: {error}") from None
    elif test:
        strata = table.y.to_numpy()[sample] if stratified else None
        try:
            pairs = [train_test_split(sample, test_size=test, random_state=seed, stratify=strata)]
        except ValueError as error:
            raise Skip(f"The sample has too few rows to hold out {test}: {error}") from None
    return [_split(table, columns, *pair) for pair in pairs]


def _sampled(total: int, count: int, random: np.random.Generator, what: str) -> np.ndarray:
    """Positions in their own order. A smaller sample is part of a larger one of the same seed."""
    if count > total:
        raise Skip(f"The data has {total} {what}, fewer than {count}.")
    return np.sort(random.permutation(total)[:count])


def _split(table: Table, columns: list[str], train: np.ndarray, test: np.ndarray) -> Split:
    training = digest(table.id, columns, _hashed(train))
    return Split(table.X, table.y, columns, train, test, training, digest(training, _hashed(test)))


def _hashed(numbers: np.ndarray) -> str:
    return hashlib.sha256(numbers.astype("<f8").tobytes()).hexdigest()
