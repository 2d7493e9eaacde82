"""Files that releases 0.1.0 and 0.2.0 wrote, with what those releases predicted from them."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone

import lpmodels as lp

SAVED = Path(__file__).with_name("saved")
SCORES = json.loads((SAVED / "older-scores.json").read_text())
pytestmark = pytest.mark.filterwarnings("ignore::lpmodels.ModelWarning")


def table(seed=0, rows=90):
    """Blanks, a code and many categories, with classes, scores and a few pairs."""
    rng = np.random.default_rng(seed)
    X = pd.DataFrame({"a": rng.integers(0, 9, rows) / 2, "b": rng.integers(0, 6, rows)})
    X["town"] = [f"t{number}" for number in rng.integers(0, 12, rows)]
    scores = X.a - X.b + rng.normal(size=rows)
    X.loc[:9, "a"], X.loc[10:16, "b"] = np.nan, -999
    pairs = [tuple(sorted((i, i + 30), key=lambda row: -scores[row])) for i in range(8, 18)]
    targets = {"ChoquisticClassifier": scores > 0, "ChoquetRegressor": scores}
    return X, targets | {"ChoquetRanker": pairs}


def later_rows():
    return pd.DataFrame(
        {"a": [np.nan, 1, 9, 2], "b": [2, np.nan, -999, 3], "town": ["t1", None, "t3", "new"]}
    )


@pytest.mark.parametrize("name", SCORES)
def test_an_older_file_predicts_verifies_and_refits_as_it_did(name, tmp_path):
    lp.save(lp.load(SAVED / f"older-{name}.json"), tmp_path / "upgraded.json")
    model, (X, targets) = lp.load(tmp_path / "upgraded.json"), table()
    y = targets[type(model).__name__]
    score = getattr(model, "decision_function", model.predict)
    assert score(later_rows()) == pytest.approx(SCORES[name], abs=1e-12)
    assert lp.verify(model, X, y).ok
    assert clone(model).fit(X, y).objective_ == pytest.approx(model.objective_, rel=1e-5)
