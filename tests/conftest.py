import ctypes
import gc
import os
import sys
from pathlib import Path

import pandas as pd
import pytest


def pytest_collection_finish():
    gc.freeze()  # spares each later collection the libraries' objects and the tests themselves


@pytest.fixture(scope="session")
def need():
    """need(condition, reason) skips a test in a user's clone, and fails it in CI."""

    def check(condition, reason):
        if not condition:
            (pytest.fail if os.environ.get("LPMODELS_CI") else pytest.skip)(reason)

    return check


@pytest.fixture(scope="session")
def data_dir(need):
    folder = os.environ.get("LPMODELS_DATA")
    need(folder and Path(folder).is_dir(), "LPMODELS_DATA does not name the papers' data folder")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def table(data_dir):
    """table("monotone/esl") gives X and y, read without the package's own loader."""

    def read(name):
        frame = pd.read_csv(data_dir / f"{name}.csv")
        return frame.iloc[:, :-1], frame.iloc[:, -1]

    return read


@pytest.fixture(scope="session")
def optima(data_dir, need):
    """The independently computed optima that lie beside the data folder."""
    path = data_dir.parent / "optima.csv"
    need(path.is_file(), "there is no optima.csv beside the folder in LPMODELS_DATA")
    return pd.read_csv(path, keep_default_na=False)


if sys.platform == "linux":

    @pytest.fixture(autouse=True)
    def floating_point_mode():
        """Xpress lowers the precision of long doubles, with which SQLite reads its constants."""
        libm, mode = ctypes.CDLL("libm.so.6"), ctypes.create_string_buffer(256)
        libm.fegetenv(mode)
        yield
        libm.fesetenv(mode)
