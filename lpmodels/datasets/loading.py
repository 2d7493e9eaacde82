"""Data sets by name."""

import os
from pathlib import Path

import pandas as pd

from lpmodels.datasets.catalogue import CREDITS, RAW
from lpmodels.datasets.monotone import RECIPES, prepare
from lpmodels.datasets.offline import OFFLINE
from lpmodels.datasets.openml import download
from lpmodels.inputs.parameters import check_choice
from lpmodels.solvers.files import expanded
from lpmodels.tables.reading import read_table

NAMES = (*OFFLINE, *CREDITS)


def load_dataset(name: str) -> pd.DataFrame:
    """A data set by name.

    Parameters
    ----------
    name : str
        "breast_cancer", "diabetes" and "slides", the six rows of Bonates (2009), come with the
        install. The papers' sets, such as "voting" and "monotone/esl", are read from the folder
        that the environment variable ``LPMODELS_DATA`` names, or else fetched from OpenML into
        scikit-learn's cache.

    Returns
    -------
    DataFrame
        The table with its target last, and with ``attrs["credit"]`` and ``attrs["source"]``.

    Examples
    --------
    >>> import lpmodels as lp
    >>> table = lp.load_dataset("breast_cancer")
    >>> table.shape, table.columns[-1]
    ((569, 31), 'diagnosis')
    """
    check_choice("The data set's name", name, NAMES)
    if name in OFFLINE:
        return OFFLINE[name]()
    frame = _papers_set(name)
    frame.attrs["credit"] = CREDITS[name]
    return frame


def _papers_set(name: str) -> pd.DataFrame:
    if path := _local_file(name):
        frame = read_table(path)
        frame.attrs["source"] = str(path)
        return frame
    if name in RAW and RAW[name].openml_id is not None:
        return download(name)
    raw_name = name.removeprefix("monotone/")
    if raw_name in RECIPES:
        return prepare(raw_name, _papers_set(raw_name))
    raise ValueError(
        f"{name!r} cannot be made from any known OpenML data set. "
        f"Put {name}.csv in a folder and name that folder in LPMODELS_DATA."
    )


def _local_file(name: str) -> Path | None:
    setting = os.environ.get("LPMODELS_DATA")
    if not setting:
        return None
    folder = expanded(setting)
    if not folder.is_dir():
        raise ValueError(f"LPMODELS_DATA is {setting!r}, which is no folder. Correct or unset it.")
    path = folder / f"{name}.csv"
    return path if path.is_file() else None
