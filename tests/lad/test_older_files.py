"""Files whose parameters implied others, as the release of each format version wrote them.

``implied.json`` has what each release itself predicted.
"""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone

import lpmodels as lp

pytestmark = pytest.mark.filterwarnings("ignore::lpmodels.ModelWarning")
SAMPLES = Path(__file__).parent / "saved"
PREDICTED = json.loads((SAMPLES / "implied.json").read_text())


def table(classes):
    """The training table and target, and new rows with cells that training never had."""
    i = np.arange(90)
    X = pd.DataFrame(
        {"a": i * 37 % 23, "b": i * 11 % 7 * 1.0, "town": np.array(list("pqr"))[i % 3]}
    )
    y = X.a / 8 + (X.b > 3) + (X.town == "q") + np.sin(i * i)
    new = X[:12].assign(b=X.b[:12].mask(i[:12] % 2 == 0), town=["p", "new", "q"] * 4)
    return X, y > 3 if classes else y, new


@pytest.mark.parametrize("name", PREDICTED)
def test_it_predicts_verifies_and_refits_as_it_did(name):
    model = lp.load(SAMPLES / f"{name}.json")
    X, y, new = table(isinstance(model, lp.LADClassifier))
    found = [model.predict(new) * 1.0]
    if isinstance(model, lp.LADClassifier):
        found.append(model.predict_proba(new)[:, 1])
    assert np.array(found) == pytest.approx(np.array(PREDICTED[name]), abs=1e-12)
    assert lp.verify(model, X, y).optimal
    refit = clone(model).fit(X, y)
    assert (refit.loss_, refit.status_) == (model.loss_, "optimal")
    assert refit.objective_ == pytest.approx(model.objective_, rel=max(model.gap_, 1e-5))
