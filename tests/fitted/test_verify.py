import json

import numpy as np
import pandas as pd
import pytest
from scipy.special import log_expit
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
    "lar": (
        lp.LADRegressor(
            loss="absolute", penalty=2, literal_cost=0, max_degree=2, directions={"x1": 1}
        ),
        GRADES + X.x2,
    ),
    "choquistic": (lp.ChoquisticClassifier(penalty=0, scale="minmax", threshold="bounded"), Y),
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


def test_without_a_certificate_or_time_the_bound_is_not_proved(tmp_path):
    lp.save(clone(MODELS["margin"][0]).fit(X, Y), tmp_path / "bare.json", certificate=False)
    verification = lp.verify(lp.load(tmp_path / "bare.json"), X, Y, time_limit=1e-9)
    passed = {check.name: check.passed for check in verification.checks}
    assert (verification.ok, passed["objective"], passed["bound"]) == (False, True, None)


def test_a_budgeted_model_is_ok_and_not_optimal():
    fitted = lp.LADRegressor(penalty=1, max_degree=2, max_rules=2).fit(X, GRADES + X.x2)
    verification = lp.verify(fitted, X, GRADES + X.x2)
    assert (verification.ok, verification.optimal) == (True, False)


def edited(estimator, y, path, changes):
    """The model saved, changed at paths such as "state.model.gap", and loaded."""
    lp.save(clone(estimator).fit(X, y), path)
    document = json.loads(path.read_text())
    for place, value in changes.items():
        *keys, last = (int(key) if key.isdigit() else key for key in place.split("."))
        holder = document
        for key in keys:
            holder = holder[key]
        holder[last] = value
    path.write_text(json.dumps(document))
    return lp.load(path)


@pytest.mark.parametrize(
    ("model", "place", "value", "check"),
    [
        ("lar", "parameters.penalty", 0.1, "settings"),
        ("lar", "parameters.max_degree", 3, "settings"),
        ("lar", "parameters.exclude", ["x2"], "settings"),
        ("lar", "state.model.gap", 1, "settings"),
        ("lar", "state.model.loss", "squared", "settings"),
        ("lar", "state.model.literal_cost", 7, "settings"),
        ("lar", "state.model.sets.0.rules.0.coverage", 0.99, "feasibility"),
        ("margin", "parameters.nu", 0.1, "settings"),
        ("margin", "state.model.parameter", "C", "settings"),
        ("margin", "state.decision.positives", [0], "settings"),
        ("margin", "state.decision.shifts", [0, 100], "settings"),
        ("stated", "parameters.penalty", 0.01, "settings"),
        ("minmax", "parameters.k", 4, "settings"),
        ("choquistic", "parameters.directions", [-1, -1, -1, -1], "settings"),
    ],
)
def test_a_model_must_be_what_its_parameters_say(model, place, value, check, tmp_path):
    loaded = edited(*MODELS[model], tmp_path / "model.json", {place: value})
    checks = lp.verify(loaded, X, MODELS[model][1]).checks
    assert check in [each.name for each in checks if each.passed is False]


@pytest.mark.parametrize(
    ("changes", "check"),
    [
        ({"state.gamma": 0, "state.b": [1.0]}, "feasibility"),
        (
            {
                "state.gamma": 1e11,
                "state.mobius": [
                    {"criteria": ["x1"], "mass": -1e-10},
                    {"criteria": ["x2"], "mass": 1 + 1e-10},
                ],
            },
            "monotonicity",
        ),
    ],
)
def test_an_extreme_gamma_hides_nothing(changes, check, tmp_path):
    loaded = edited(*MODELS["choquistic"], tmp_path / "model.json", changes)
    assert check in [each.name for each in lp.verify(loaded, X, Y).checks if each.passed is False]


def test_the_parameters_are_those_of_the_fit(tmp_path):
    fitted = lp.LADRegressor(penalty=2, max_degree=1).fit(X, X.x2 - Y)
    lp.save(fitted.set_params(penalty=50, signed=False), tmp_path / "model.json")
    assert lp.verify(fitted, X, X.x2 - Y).optimal
    assert lp.load(tmp_path / "model.json").get_params()["penalty"] == 2


def test_directions_as_a_series_keep_their_names(tmp_path):
    fitted = lp.ChoquisticClassifier(penalty=1, directions=pd.Series({"x3": -1, "x1": 1}))
    assert edited(fitted, Y, tmp_path / "model.json", {}).directions == {"x3": -1, "x1": 1}


@pytest.mark.filterwarnings("ignore")
def test_a_fit_that_claims_no_bound_needs_no_certificate():
    fitted = lp.LADRegressor(
        loss="absolute", penalty=1, max_degree=2, solver="cbc", time_limit=1e-9
    ).fit(X, X.x2)
    verification = lp.verify(fitted, X, X.x2)
    assert (fitted.bound_, verification.ok, verification.optimal) == (-np.inf, True, False)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("direction", [1, -1])
@pytest.mark.parametrize("outlier", [1e4, 1e8, 1e9, 1e12])
@pytest.mark.parametrize("solver", ["newton", "ipopt"])
def test_an_outlier_never_makes_a_flat_model_optimal(solver, outlier, direction):
    cells = np.append(np.arange(59.0), outlier)
    y = cells + np.random.default_rng(0).logistic(0, 5, 60) > 30
    feasible = -log_expit(np.where(y, 0.2, -0.2) * (cells - 30)).sum()
    y = y if direction > 0 else ~y
    fitted = lp.ChoquisticClassifier(penalty=0, solver=solver).fit(cells[:, None], y)
    assert fitted.bound_ <= feasible
    assert fitted.status_ != "optimal" or fitted.objective_ <= feasible
