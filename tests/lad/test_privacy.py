"""Nothing of a single training row is in a saved file, a pickle or a report."""

import copy
import json
import pickle
import re

import numpy as np
import pandas as pd
import pyomo.environ as pyo
import pytest

import lpmodels as lp

pytestmark = pytest.mark.filterwarnings("ignore::lpmodels.ModelWarning")
KINDS = {
    "huber": lambda: lp.LADRegressor(),
    "absolute": lambda: lp.LADRegressor(loss="absolute", penalty=3, max_degree=2),
    "budget": lambda: lp.LADRegressor(max_rules=3, max_degree=2),
    "logistic": lambda: lp.LADClassifier(coverage_discount=0.8),
    "margin": lambda: lp.LADClassifier(nu=0.5, max_degree=2),
    "rule set": lambda: lp.LADClassifier(loss="hamming", max_rules=2, max_degree=2, max_cuts=3),
}


def table(rows, name="huber"):
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(size=(rows, 3)).round(2), columns=list("abc"))
    y = (X.a + (X.b > 0) + rng.normal(size=rows)).to_numpy()
    return X, y if isinstance(KINDS[name](), lp.LADRegressor) else y > 0.5


@pytest.mark.parametrize("name", KINDS)
def test_verify_and_to_pyomo_find_in_the_data_what_was_left_out(name, tmp_path):
    X, y = table(150, name)
    model = KINDS[name]().fit(X, y)
    lp.save(model, tmp_path / "model.json")
    assert '"duals": null' in (tmp_path / "model.json").read_text()
    for bare in (lp.load(tmp_path / "model.json"), pickle.loads(pickle.dumps(model))):
        found = lp.verify(bare, X[::-1], y[::-1])
        assert found.ok and found.optimal == (model.status_ == "optimal")
        with pytest.raises(ValueError, match=r"to_pyomo\(X, y\)"):
            bare.to_pyomo()
        with pytest.raises(ValueError, match="of the fit"):
            bare.to_pyomo(X[1:], y[1:])
        m = bare.to_pyomo(X, y)
        assert pyo.value(m.objective) == pytest.approx(model.objective_)
        assert bare.from_pyomo(m).objective_ == pytest.approx(model.objective_)
    assert pyo.value(copy.deepcopy(model).to_pyomo().objective) == pytest.approx(model.objective_)


@pytest.mark.parametrize("name", ["huber", "absolute", "margin"])
def test_a_bound_that_is_too_good_fails_without_a_certificate_too(name, tmp_path):
    X, y = table(150, name)
    model = KINDS[name]().set_params(max_iter=1).fit(X, y)
    assert model.status_ == "iteration_limit"
    lp.save(model, path := tmp_path / "model.json")
    assert lp.verify(lp.load(path), X, y).ok
    document = json.loads(path.read_text())
    document["state"]["model"]["sets"][0] |= {"bound": model.objective_, "status": "optimal"}
    path.write_text(json.dumps(document))
    assert [c.name for c in lp.verify(lp.load(path), X, y).checks if c.passed is False] == [
        "bound",
        "optimality",
    ]


@pytest.mark.parametrize("edited", [False, True])
def test_a_pickle_does_not_grow_with_the_rows(edited):
    sizes = []
    for rows in (100, 600):
        model = lp.LADRegressor(loss="absolute", penalty=rows / 8, max_degree=1, max_cuts=2)
        model.fit(*table(rows))
        if edited:
            m = model.to_pyomo()
            m.cap = pyo.Constraint(expr=m.f[0] <= 0)
            model.fit_pyomo(m)
        sizes.append(len(pickle.dumps(model)))
    assert sizes[1] < sizes[0] + 1500  # a number for each further row would take 4,000 bytes


@pytest.mark.parametrize("name", ["huber", "margin"])
def test_a_few_names_among_a_common_value_stay_out(name, tmp_path):
    X, y = table(200, name)
    X["guarantor"] = [f"Surname{i}" if i % 25 == 0 else "none" for i in range(200)]
    model = KINDS[name]().set_params(max_degree=1).fit(X, y)
    lp.save(model, tmp_path / "model.json")
    lp.write_report(model, X, y, tmp_path / "report.html", by="guarantor")
    texts = [file.read_bytes() for file in tmp_path.iterdir()] + [pickle.dumps(model)]
    assert not [text for text in texts if re.search(b"Surname", text)]
    assert lp.verify(lp.load(tmp_path / "model.json"), X, y).ok


@pytest.mark.parametrize("weight", [1, 200])
def test_the_outcome_of_a_small_band_cannot_be_worked_out(weight):
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"grade": np.repeat([1, 2, 3, 4], [60, 40, 20, 3]), "x": rng.random(123)})
    y = X.grade**3 + rng.normal(size=123)
    model = lp.LADRegressor(loss="absolute", penalty=0.1, max_degree=1, cuts={"x": []})
    card = model.fit(X, y, np.full(123, weight)).scorecard()
    shown = card[card.kind == "band"].dropna(subset="mean")
    assert list(shown.rows) == [60 * weight, 40 * weight]
    known = model.rules_.dropna(subset="mean")
    assert len(known) and not known.rule.str.contains("3").any()
    assert model.score_rules(X, y)["mean"].notna().all()  # which stays in the caller's hands
