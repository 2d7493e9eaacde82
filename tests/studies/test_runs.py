import highspy
import numpy as np
import pandas as pd
import pyomo.environ as pyo
import pytest
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import Ridge
from sklearn.metrics import balanced_accuracy_score, log_loss, mean_absolute_error
from sklearn.model_selection import KFold, StratifiedKFold, train_test_split

import lpmodels as lp
from lpmodels.datasets.generated import monotone_table

pytestmark = pytest.mark.usefixtures("warm")
SMALL = {"generate": "monotone", "rows": 40, "attributes": 3}


def solved_file(path):
    highs = highspy.Highs()
    highs.silent()
    highs.readModel(str(path))
    highs.run()
    return highs.getObjectiveValue()


def test_choquistic_runs_match_a_direct_fit(tmp_path):
    grid = {"problem": "choquistic", "data": SMALL, "solver": ["ipopt", "newton", "highs"]}
    grid |= {"folds": 2, "parameters": {"penalty": 0.1}}
    results = lp.run_study({"grid": grid}, tmp_path, export=tmp_path / "files")
    table = monotone_table(40, 3)
    X, y = table.iloc[:, :-1], table.iloc[:, -1]
    train, test = next(StratifiedKFold(2, shuffle=True, random_state=0).split(X, y))
    direct = lp.ChoquisticClassifier(penalty=0.1).fit(X.iloc[train], y.iloc[train])
    ipopt, newton, highs = results.head(3).itertuples()
    for row in (ipopt, newton):
        assert (row.status, row.sense, row.feasible, row.flag) == ("optimal", "min", True, "")
        assert row.objective == pytest.approx(direct.objective_, rel=1e-5)
        assert row.error_rate == pytest.approx(1 - direct.score(X.iloc[test], y.iloc[test]))
        balanced = balanced_accuracy_score(y.iloc[test], direct.predict(X.iloc[test]))
        assert row.balanced_accuracy == pytest.approx(balanced)
        assert row.seconds == pytest.approx(row.build_seconds + row.solve_seconds)
    assert ipopt.build_seconds > 0 == newton.build_seconds and ipopt.solver_version
    assert highs.status == "skipped" and "nonlinear" in highs.reason
    manifest = pd.read_csv(tmp_path / "files/manifest.csv")
    assert list(manifest["instance"]) == list(results["instance"].unique())
    header = (tmp_path / "files" / manifest["file"][0]).read_text().splitlines()
    assert [int(n) for n in header[1].split()[:2]] == [ipopt.variables, ipopt.constraints]
    assert int(header[7].split()[0]) == ipopt.nonzeros


def test_a_held_out_share_and_raw_categories_match_a_direct_fit(tmp_path, monkeypatch):
    table = monotone_table(90, 2)
    table["x1"] = pd.cut(table["x1"], 4, labels=list("cadb")).astype(str)
    table.loc[::7, "x2"] = np.nan
    table.to_csv(tmp_path / "table.csv", index=False)
    monkeypatch.setenv("FOLDER", str(tmp_path))
    given = {"max_iter": 5, "min_samples_leaf": 3}
    grid = {"problem": "estimator", "estimator": HistGradientBoostingClassifier, "encode": False}
    grid |= {"data": {"file": "$FOLDER/table.csv"}, "test": 0.3, "parameters": given}
    row = lp.run_study({"grid": grid}, tmp_path / "out").iloc[0]
    X, y = table.iloc[:, :-1].astype({"x1": "category"}), table["class"]
    X, X_test, y, y_test = train_test_split(X, y, test_size=0.3, random_state=0, stratify=y)
    direct = HistGradientBoostingClassifier(**given).fit(X, y)
    assert row["rows"] == 63
    assert row["log_loss"] == pytest.approx(log_loss(y_test, direct.predict_proba(X_test)))
    chances = direct.predict_proba(X_test)[:, 1]
    common = balanced_accuracy_score(y_test, chances > y.mean())
    assert row["common_rule_balanced_accuracy"] == pytest.approx(common)
    with pytest.raises(ValueError, match="folds or test"):
        lp.run_study({"grid": grid | {"folds": 2}}, tmp_path / "out")


def test_a_decision_rule_gains_nothing_under_the_common_one(tmp_path):
    grid = {"problem": "classifier", "data": {"name": "diabetes", "above": 250}, "test": 0.5}
    grid["parameters"] = {"penalty": 3, "max_degree": 1, "class_weight": [None, "balanced"]}
    plain, balanced = lp.run_study({"grid": grid}, tmp_path).itertuples()
    assert plain.balanced_accuracy < balanced.balanced_accuracy
    assert plain.log_loss == pytest.approx(balanced.log_loss)
    for row in (plain, balanced):
        assert row.common_rule_balanced_accuracy == pytest.approx(balanced.balanced_accuracy)


def test_an_unchecked_fit_reports_its_own_objective(tmp_path):
    grid = {"problem": "margin", "data": "slides", "parameters": {"C": 10, "max_degree": 2}}
    results = lp.run_study({"grid": [grid, grid | {"check": False}]}, tmp_path)
    assert results["objective"][1] == pytest.approx(results["objective"][0])
    assert list(results["status"]) == ["optimal"] * 2
    assert list(results["variables"].isna()) == list(results["feasible"].isna()) == [False, True]


def test_rule_models_and_pricing_export_their_optima(tmp_path):
    small = {"max_degree": 2, "max_cuts": 1}
    grids = [
        {"problem": "margin", "data": "slides", "parameters": {"C": 10, "max_degree": 2}},
        {"problem": "lar", "data": SMALL, "parameters": small | {"penalty": 0.5, "gap": 0}},
        {
            "problem": "pricing",
            "data": SMALL,
            "solver": ["bnb", "highs"],
            "parameters": small
            | {"master": ["margin", "lar"], "round": [1, 999], "form": ["tight", "paper"]},
        },
    ]
    results = lp.run_study({"grid": grids}, tmp_path, export=tmp_path / "files")
    assert results["objective"][0] == pytest.approx(4 / 3)
    late = results["parameters"].str.contains("999")
    assert results["reason"][late].str.contains("ends in round").all()
    assert set(results["status"][~late]) == {"optimal"} and set(results["flag"]) == {""}
    manifest = pd.read_csv(tmp_path / "files/manifest.csv").dropna(subset="file")
    assert len(manifest) == 6 and manifest["instance"].nunique() == 4 and manifest["proved"].all()
    for line in manifest.itertuples():
        assert solved_file(tmp_path / "files" / line.file) == pytest.approx(line.best_known)
        found = results["objective"][results["instance"] == line.instance]
        assert np.allclose(found, line.best_known)


def test_a_rival_is_prepared_on_its_training_fold(tmp_path):
    rng = np.random.default_rng(0)
    size, red = rng.normal(size=30) * 100, rng.random(30) < 0.5
    y = size / 100 + red + rng.normal(size=30)
    size[::7] = np.nan
    frame = pd.DataFrame({"size": size, "colour": np.where(red, "red", "blue"), "y": y})
    frame.to_csv(tmp_path / "t.csv", index=False)
    grid = {"problem": "estimator", "estimator": "sklearn.linear_model:Ridge", "folds": 2}
    grid |= {"data": {"file": tmp_path / "t.csv"}, "parameters": {"alpha": 5}}
    row = lp.run_study({"grid": grid}, tmp_path).iloc[0]
    train, test = next(KFold(2, shuffle=True, random_state=0).split(y))
    size[::7] = np.nanmedian(size[train])
    X = np.column_stack([(size - size[train].mean()) / size[train].std(), red, ~red])
    predicted = Ridge(5).fit(X[train], y[train]).predict(X[test])
    assert (row["status"], row["solver"]) == ("fitted", "Ridge")
    assert row["mean_absolute_error"] == pytest.approx(mean_absolute_error(y[test], predicted))
    assert row["correlation"] == pytest.approx(np.corrcoef(y[test], predicted)[0, 1])


def test_a_local_optimum_is_no_false_claim_when_another_run_does_better(tmp_path):
    def two_valleys(X, y, start):
        m = pyo.ConcreteModel()
        m.x = pyo.Var(bounds=(-1, len(X)), initialize=start)
        m.height = pyo.Objective(expr=-(m.x**2))
        return m

    grid = {"problem": "builder", "builder": two_valleys, "data": SMALL, "rows": 4}
    grid |= {"solver": "ipopt", "parameters": {"start": [-0.9, 3]}, "equivalent": "start"}
    results = lp.run_study({"grid": grid}, tmp_path)
    assert list(results["objective"]) == pytest.approx([-1, -16])
    assert list(results["flag"]) == ["", ""]
    assert pd.read_csv(tmp_path / "results.csv", dtype=str)["sample"].tolist() == ["4", "4"]


def test_an_edit_reruns_only_what_changed(tmp_path, knapsack):
    first = lp.run_study({"grid": knapsack.grid(room=[3, 7])}, tmp_path)
    edited = {"title": "More", "grid": knapsack.grid(room=[8, 7]) | {"label": "mine"}}
    second = lp.run_study(edited, tmp_path)
    assert [call.room for call in knapsack.calls()] == [3, 7, 8]
    assert list(second["objective"]) == [11, 9] and second["seconds"][1] == first["seconds"][1]
    knapsack.file.write_text(knapsack.file.read_text().replace("7 * m.take", "8 * m.take"))
    assert list(lp.run_study(edited, tmp_path)["objective"]) == [12, 9]


def test_peak_memory_is_each_runs_own(tmp_path, knapsack):
    results = lp.run_study({"grid": knapsack.grid(room=3, trouble=["spike", None])}, tmp_path)
    assert len({call.pid for call in knapsack.calls()}) == 1
    assert results["peak_mb"][0] > results["peak_mb"][1] + 150
