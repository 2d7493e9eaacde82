import json

import numpy as np
import pytest
from sklearn.base import clone

import lpmodels as lp
from lpmodels.datasets.generated import monotone_table

pytestmark = pytest.mark.filterwarnings("ignore::lpmodels.ModelWarning")
TABLE = monotone_table(90, 4)
X, Y = TABLE.iloc[:, :-1], TABLE.iloc[:, -1]
GRADES = Y + (X.x1 > 0.6)
MODELS = {
    "margin": (lp.LADClassifier(nu=0.6, max_degree=2), Y),
    "classes": (lp.LADClassifier(max_degree=1), GRADES),
    "lar": (lp.LADRegressor(penalty=2, max_degree=2, monotone={"x1": 1}), GRADES + X.x2),
    "choquistic": (lp.ChoquisticClassifier(penalty=0), Y),
    "ordered": (lp.ChoquisticClassifier(), GRADES),
    "orig": (lp.ChoquisticClassifier(constraints="orig", k=3, penalty=0.1), Y),
    "minmax": (lp.ChoquisticClassifier(constraints="minmax", k=3, penalty=0.1), Y),
    "observed": (lp.ChoquisticClassifier(constraints="observed", penalty=0.1), Y),
    "stated": (lp.ChoquisticClassifier(penalty=0.1, more_important=[("x2", "x1")]), Y),
}


@pytest.fixture(scope="module", params=MODELS)
def saved(request, tmp_path_factory):
    estimator, y = MODELS[request.param]
    path = tmp_path_factory.mktemp("saved") / "model.json"
    lp.save(clone(estimator).fit(X, y), path)
    return path, y


def test_a_saved_model_verifies_in_any_row_order(saved):
    path, y = saved
    verification = lp.verify(lp.load(path), X[::-1], y[::-1])
    assert verification.ok and verification.optimal, str(verification)


def test_other_data_fails(saved):
    path, y = saved
    assert not lp.verify(lp.load(path), X, np.roll(y, 1)).ok
    assert not lp.verify(lp.load(path), X[5:], y[5:]).ok


@pytest.mark.parametrize("factor", [0.9, 1.1])
@pytest.mark.parametrize("what", ["weight", "bound", "objective"])
def test_a_changed_number_fails(saved, what, factor, tmp_path):
    path, y = saved
    document = json.loads(path.read_text())
    holder = state = document["state"]
    if "model" in state:
        holder = state["model"]["sets"][0]
        holder = holder["rules"][0] if what == "weight" else holder
    holder["gamma" if what == "weight" and "gamma" in holder else what] *= factor
    (tmp_path / "changed.json").write_text(json.dumps(document))
    verification = lp.verify(lp.load(tmp_path / "changed.json"), X, y)
    assert not verification.ok
    assert "FAILED" in str(verification)


def test_without_a_certificate_the_bound_is_not_proved(tmp_path):
    lp.save(clone(MODELS["margin"][0]).fit(X, Y), tmp_path / "bare.json", certificate=False)
    verification = lp.verify(lp.load(tmp_path / "bare.json"), X, Y)
    passed = {check.name: check.passed for check in verification.checks}
    assert (verification.ok, passed["objective"], passed["bound"]) == (False, True, None)


def test_a_budgeted_model_is_ok_and_not_optimal():
    fitted = lp.LADRegressor(penalty=1, max_degree=2, max_rules=2).fit(X, GRADES + X.x2)
    verification = lp.verify(fitted, X, GRADES + X.x2)
    assert (verification.ok, verification.optimal) == (True, False)
