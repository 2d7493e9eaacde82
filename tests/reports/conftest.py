import matplotlib
import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot
from matplotlib.figure import Figure

import lpmodels as lp

matplotlib.use("agg")


@pytest.fixture(autouse=True)
def no_open_figures():
    pyplot.close("all")


@pytest.fixture
def ax():
    return Figure().add_subplot()


@pytest.fixture(scope="session")
def data():
    """X, and a noisy target for each kind of model."""
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.integers(0, 5, (90, 3)), columns=["a", "b", "c"])
    amount = (2 * np.minimum(X.a, X.b) + X.c + rng.normal(0, 1, 90)).rename("amount")
    grade = pd.qcut(amount, 3, labels=["low", "mid", "high"])
    return X, {
        "amount": amount,
        "two": (amount > 4).map({True: "yes", False: "no"}),
        "three": grade,
    }


@pytest.fixture(scope="session")
def fitted(data):
    """fitted["margin"] is a model with its X and y."""
    X, targets = data
    cases = {
        "margin": (lp.LADClassifier(nu=0.5), "two"),
        "rest": (lp.LADClassifier(nu=0.5, max_degree=2), "three"),
        "lar": (lp.LADRegressor(penalty=2, max_degree=2), "amount"),
        "choquistic": (lp.ChoquisticClassifier(), "two"),
        "ordered": (lp.ChoquisticClassifier(penalty=0.1), "three"),
    }
    return {name: (m.fit(X, targets[y]), X, targets[y]) for name, (m, y) in cases.items()}
