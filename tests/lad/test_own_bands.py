"""Special codes and groups of levels, from the parameters to the saved file and the card."""

import numpy as np
import pandas as pd
import pyomo.environ as pyo
import pytest

import lpmodels as lp

SPECIAL = {"months": [-999, -998]}
JOBS = {"job": [["clerk", "sales"], ["driver"]]}


def applicants(rows=600, seed=0):
    """Risk falls with the months. The lowest code is the safest, and the next the riskiest."""
    random = np.random.default_rng(seed)
    months = random.integers(0, 60, rows).astype(float)
    kind = random.choice(4, rows, p=[0.65, 0.15, 0.1, 0.1])
    job = random.choice(["clerk", "sales", "driver", "nurse", "cook"], rows)
    risk = np.choose(kind, [1.5 - months / 20, -3, 3, 0]) + 2 * (job == "clerk") - (job == "sales")
    X = pd.DataFrame({"months": np.choose(kind, [months, -999, -998, np.nan]), "job": job})
    return X, risk + random.logistic(size=rows) > 0


def fitted(**given):
    X, y = applicants()
    return lp.LADClassifier(penalty=1, max_degree=2, **given).fit(X, y), X, y


def test_codes_are_outside_the_direction():
    model, X, y = fitted(special=SPECIAL, directions={"months": -1})
    later = pd.DataFrame({"months": [-999, -998, *range(-5, 70)], "job": "cook"})
    safest, riskiest, *ordinary = model.decision_function(later)
    assert (np.diff(ordinary) <= 1e-9).all()
    assert safest < min(ordinary[:30]) and riskiest > max(ordinary)
    assert lp.verify(model, X, y).optimal


def test_the_optimum_is_that_of_a_column_of_blanks_beside_a_column_of_codes():
    X, y = applicants(300)
    given = {"penalty": 1, "max_degree": 2, "cuts": {"months": [10, 30]}, "gap": 1e-7}
    given |= {"is_missing": False, "category_sets": False}
    coded = X.months < 0
    code = X.months.where(coded, 0).map(str).mask(X.months.isna())
    apart = X.assign(months=X.months.mask(coded), a=code.eq("-999.0"), b=code.eq("-998.0"))
    apart[["a", "b"]] = apart[["a", "b"]].astype(float).mask(X.months.isna(), axis=0)
    model = lp.LADClassifier(special=SPECIAL, **given).fit(X, y)
    assert model.objective_ == pytest.approx(lp.LADClassifier(**given).fit(apart, y).objective_)


def test_each_code_has_a_band_and_every_band_reads_true():
    model, X, _ = fitted(special=SPECIAL)
    card = model.scorecard()
    bands = card[(card.kind == "band") & (card.column == "months")].set_index("condition").rows
    assert bands["months = -999"] == (X.months == -999).sum()
    assert bands["months = -998"] == (X.months == -998).sum()
    for condition, rows in bands.iloc[:-3].items():
        assert len(X.query(condition.replace("{", "[").replace("}", "]"))) == rows


def test_a_code_that_training_lacked_is_scored_as_a_typical_row():
    X, y = applicants()
    model = lp.LADRegressor(penalty=1, max_degree=1, special={"months": [-999, -998, 9999]})
    model.fit(X[["months"]], 1.0 * y)
    unseen = model.predict(pd.DataFrame({"months": [9999]}))
    assert unseen == pytest.approx(model.predict(X[["months"]]).mean())


def test_a_linear_term_takes_no_code_for_a_value():
    X, _ = applicants()
    y = X.months.where(X.months >= 0, 100.0)
    model = lp.LADRegressor(penalty=0.5, max_degree=1, linear=True, special=SPECIAL).fit(X, y)
    assert len(model.terms_) and model.terms_.low.min() >= 0
    assert model.predict(X)[X.months == -999] == pytest.approx(100, abs=2)


@pytest.mark.parametrize("loss", ["logistic", "hinge", "hamming"])
def test_a_group_is_never_split(loss):
    X, y = applicants(250)
    strength = {"nu": 0.5} if loss == "hinge" else {"penalty": 1}
    model = lp.LADClassifier(loss=loss, max_degree=2, level_groups=JOBS, **strength).fit(X, y)
    clerks, sales = (model.decision_function(X.assign(job=job)) for job in ("clerk", "sales"))
    assert clerks.tolist() == sales.tolist()
    joined = X.replace({"job": {"sales": "clerk"}})
    same = lp.LADClassifier(loss=loss, max_degree=2, **strength).fit(joined, y)
    assert model.objective_ == pytest.approx(same.objective_, rel=0.01)


def test_an_order_keeps_its_groups_and_leaves_out_its_codes():
    levels = ["none", "A", "B", "C", "D"]
    X = pd.DataFrame({"grade": pd.Categorical(levels * 20, levels, ordered=True)})
    given = {"special": {"grade": ["none"]}, "level_groups": {"grade": [["B", "C"]]}}
    model = lp.LADRegressor(penalty=0.01, loss="squared", directions={"grade": 1}, **given)
    model.fit(X, [9.0, 1, 2, 4, 5] * 20)
    assert model.predict(X[:5]) == pytest.approx([9, 1, 3, 3, 5], abs=0.01)
    with pytest.raises(ValueError, match="neighbours"):
        lp.Binarizer(level_groups={"grade": [["A", "C"]]}).fit(X)


def test_numbers_in_groups_are_categories_and_a_date_can_be_a_code():
    dates = pd.to_datetime(["1900-01-01", "2020-01-01", "2022-01-01"] * 2)
    X = pd.DataFrame({"region": [1, 2, 3] * 2, "opened": dates})
    given = {"level_groups": {"region": [[1, 3]]}, "special": {"opened": ["1900-01-01"]}}
    names = lp.Binarizer(**given).fit(X).get_feature_names_out().tolist()
    assert names[0] == "region = 2" and names[-1] == "opened = 1900-01-01" and len(names) == 3


def test_both_reach_the_file_and_the_pyomo_model(tmp_path):
    model, X, y = fitted(special=SPECIAL, level_groups=JOBS, linear=True)
    lp.save(model, tmp_path / "model.json")
    loaded = lp.load(tmp_path / "model.json")
    assert loaded.predict_proba(X).tolist() == model.predict_proba(X).tolist()
    assert lp.verify(loaded, X, y).optimal
    names = " ".join(x.name for x in loaded.to_pyomo(X, y).component_data_objects(pyo.Var))
    assert "months = -998" in names and "clerk" not in names.replace("clerk, sales", "")


@pytest.mark.parametrize("given", [{"special": {"months": [-999]}}, {"level_groups": JOBS}])
def test_verify_sees_bands_that_the_model_lacks(given):
    model, X, y = fitted()
    model._given |= given
    assert not lp.verify(model, X, y).ok


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"special": [-999]}, "special must be a dict"),
        ({"special": {"months": -999}}, "must be a list"),
        ({"special": {"months": ["none"]}}, "must hold finite numbers"),
        ({"special": {"age": [0]}}, "does not have"),
        ({"level_groups": {"job": ["clerk", "sales"]}}, "list of lists"),
        ({"level_groups": {"job": [["clerk"], ["Clerk", "cook"]]}}, "'clerk' twice"),
        ({"level_groups": {"job": [["pilot", "judge"]]}}, "does not hold"),
        ({"level_groups": {"job": [["cook", None]]}}, "blank has its own band"),
        ({"level_groups": JOBS, "special": {"job": ["sales"]}}, "band of its own"),
        ({"level_groups": {"months": [[1, 2]]}, "cuts": {"months": [5]}}, "Keep one"),
    ],
)
def test_bad_bands_are_refused_with_the_cause(given, cause):
    with pytest.raises(ValueError, match=cause):
        fitted(**given)


def test_a_misspelled_level_is_named():
    with pytest.warns(lp.ModelWarning, match="clerck"):
        fitted(level_groups={"job": [["clerck", "sales"]]})
