import inspect
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import StratifiedKFold

import lpmodels as lp
from lpmodels import LADClassifier
from lpmodels.studies.code import find_code
from lpmodels.studies.data import column_id
from lpmodels.studies.plan import plan_study

SMALL = {"generate": "monotone", "rows": 50, "attributes": 5}


def planned(*grids, **top):
    return plan_study(
        {"grid": [{"problem": "choquistic", "data": SMALL} | g for g in grids]} | top
    )[1]


def column(plan, name):
    return [entry.factors[name] for entry in plan]


def test_every_mistake_is_listed_before_anything_runs(tmp_path):
    good = {"problem": "margin", "data": "slides"}
    faults = {
        "solvr: unknown key": {"solvr": "highs"},
        "'hihgs'": {"solver": "hihgs"},
        "'bmb'": {"pricing": "bmb"},
        "no_such_option": {"solver": {"name": "highs", "options": {"no_such_option": 1}}},
        "'slids'": {"data": "slids"},
        "absent.csv": {"data": {"file": "absent.csv"}},
        "exactly one of": {"data": {"name": "slides", "file": "a.csv"}},
        "no column 'height'": {"attributes": ["x1", "height"]},
        "no column 'label'": {"data": {"name": "slides", "target": "label"}},
        "above needs": {"data": {"name": "slides", "above": 1}},
        "not 1.5": {"rows": [0.5, 1.5]},
        "listed twice": {"seeds": [1, 1]},
        "empty list": {"solver": []},
        "'degree'": {"parameters": {"degree": 2}},
        "nu must": {"parameters": {"nu": [0.5, 2]}},
        "grid's own keys": {"parameters": {"solver": "cbc"}},
        "takes no builder": {"builder": "a:b"},
        "'aiii'": {"problem": "choquistic", "parameters": {"constraints": ["ai", "aiii"]}},
        "round must": {"problem": "pricing", "parameters": {"round": 0}},
        "does not load": {"problem": "estimator", "estimator": "sklearn.svm:SVD"},
        "'kernel'": {
            "problem": "estimator",
            "estimator": "sklearn.svm:SVC",
            "parameters": {"kernel": "round"},
        },
        "cannot take": {"problem": "builder", "builder": "lpmodels:lar_master"},
    }
    study = {"time_limit": -1, "grid": [good, *(good | fault for fault in faults.values())]}
    with pytest.raises(ValueError, match="time_limit: ") as caught:
        lp.run_study(study, tmp_path / "out")
    lines = str(caught.value).splitlines()
    for number, words in enumerate(faults, 2):
        assert any(f"grid {number}:" in line and words in line for line in lines), words
    assert "grid 1:" not in str(caught.value)
    assert not (tmp_path / "out").exists()


def test_a_huge_cross_is_refused():
    with pytest.raises(ValueError, match="1,000,000 runs"):
        planned({"seeds": list(range(1000)), "parameters": {"penalty": list(range(1000))}})


def test_a_file_finds_its_data_beside_it(tmp_path):
    (tmp_path / "t.csv").write_text("y,a,b\n" + "".join(f"{i},{i % 3},{i % 2}\n" for i in range(9)))
    file = tmp_path / "study.toml"
    text = '[[grid]]\nproblem = "margin"\ndata = {file = "t.csv", target = "y", above = 5}\n'
    file.write_text(text + 'parameters = {max_cuts = "none"}', encoding="utf-8-sig")
    (entry,) = plan_study(file)[1]
    X, y = entry.run.training()
    assert list(X) == ["a", "b"] and list(y) == [0] * 6 + [1] * 3
    assert entry.run.parameters == {"max_cuts": None}
    (tmp_path / "t.csv").write_text((tmp_path / "t.csv").read_text().replace("8,2,0", "8,1,0"))
    assert plan_study(file)[1][0].factors["run"] != entry.factors["run"]
    file.write_text("[[grid]\n")
    with pytest.raises(ValueError, match="line 1"):
        plan_study(file)


def test_folds_are_those_of_scikit_learn_and_samples_are_nested():
    plan = planned({"data": "breast_cancer", "folds": 3, "seeds": 4})
    y = lp.load_dataset("breast_cancer").iloc[:, -1]
    folds = StratifiedKFold(3, shuffle=True, random_state=4).split(y, y)
    for entry, (train, test) in zip(plan, folds, strict=True):
        assert np.array_equal(entry.run.split.train, train)
        assert np.array_equal(entry.run.split.test, test)
    few, more = (entry.run.split for entry in planned({"rows": [10, 0.5], "attributes": 2}))
    assert (len(few.train), len(more.train), len(few.test), len(few.columns)) == (10, 25, 40, 2)
    assert set(few.train) < set(more.train) and not set(few.train) & set(few.test)


def test_crosses_that_cannot_work_are_skipped():
    plan = planned(
        {"attributes": [5, 6], "parameters": {"k": [2, 3], "constraints": ["orig", "ai"]}}
    )
    assert [bool(entry.skip) for entry in plan] == [False] * 3 + [True] * 5
    assert "fewer than 6" in plan[4].skip
    assert len(set(column(plan, "run"))) == 8


def test_instances_ignore_the_solver_and_the_formulation_only():
    parameters = {"constraints": ["ai", "aii"], "form": ["convex", "paper"], "penalty": 1}
    same = planned({"solver": ["ipopt", "newton"], "parameters": parameters})
    same += planned({"parameters": {"penalty": 1.0, "k": 2}, "folds": None})
    assert len(set(column(same, "instance"))) == 1
    other = planned({"rows": [0.5, 1.0], "seeds": [0, 1], "parameters": {"penalty": [1, 2]}})
    assert len(set(column(other, "instance"))) == 8


@pytest.mark.parametrize(
    ("problem", "loss"),
    [("margin", "hinge"), ("lar", "absolute"), ("classifier", "logistic"), ("regressor", "huber")],
)
def test_a_solver_never_changes_the_problem(problem, loss):
    plan = planned({"problem": problem, "solver": ["auto", "highs", "ipopt"]})
    assert set(column(plan, "loss")) == {loss} and len(set(column(plan, "instance"))) == 1


def test_a_parameter_that_contradicts_the_name_is_a_mistake():
    with pytest.raises(ValueError, match="use classifier in place of margin"):
        planned({"problem": "margin", "parameters": {"penalty": 1}})


def test_a_fits_key_rests_on_all_its_parameters(monkeypatch):
    def key(problem, **parameters):
        return column(planned({"problem": problem, "parameters": parameters}), "run")

    usual = key("margin", nu=0.5)
    assert usual == key("classifier", nu=0.5) == key("margin", nu=0.5, min_coverage=0.0)
    assert usual != key("margin", nu=0.5, min_coverage=0.1)
    monkeypatch.setitem(LADClassifier.__init__.__kwdefaults__, "min_coverage", 0.1)
    assert key("margin", nu=0.5) != usual


def test_a_run_is_new_only_if_its_work_is():
    (first,) = column(planned({}), "run")
    assert column(planned({"seeds": 1}, {"label": "mine"}, title="New"), "run")[1] == first
    assert column(planned({}, time_limit=5), "run") != [first]


def test_a_column_counts_by_its_values_and_not_by_their_storage():
    words, days = ["a", None, "b"], pd.Series(pd.to_datetime(["2024-01-02", None, "1999-03-04"]))
    graded = [pd.CategoricalDtype(list(order), ordered=True) for order in ("ab", "ba")]
    alike = [
        [pd.Series([1, None, 0], dtype=kind) for kind in ("float64", "float32", "Int8")]
        + [pd.Series([1, -np.nan, -0.0])],
        [pd.Series([True, None, False], dtype="boolean")],
        [pd.Series([1, 0, None])],
        [pd.Series(words, dtype=kind) for kind in (object, "string", "category")],
        [pd.Series(words[::-1])],
        *([pd.Series(words, dtype=kind)] for kind in graded),
        [days.dt.as_unit(unit) for unit in ("s", "us", "ns")],
        [days + pd.Timedelta(seconds=1)],
        [days.dt.tz_localize("Etc/GMT+2")],
        [(days - days[0]).dt.as_unit(unit) for unit in ("s", "ns")],
    ]
    ids = [set(map(column_id, columns)) for columns in alike]
    assert all(len(own) == 1 for own in ids) and len(set.union(*ids)) == len(alike)


def test_code_counts_by_its_own_source_and_not_by_its_libraries(tmp_path, monkeypatch):
    def build():
        return np.sum(costs), StratifiedKFold

    def ids():
        given = [build, StratifiedKFold, "lpmodels:lar_master", "own_rival:Rival"]
        return [find_code(code, tmp_path).id for code in given]

    (tmp_path / "own_rival.py").write_text("class Rival: ...")
    monkeypatch.syspath_prepend(tmp_path)
    costs = np.zeros(5000)
    first, source = ids(), inspect.getsource
    monkeypatch.setattr(inspect, "getsource", lambda code: source(code) + "#" * (code is not build))
    assert [a == b for a, b in zip(first, ids(), strict=True)] == [True, True, True, False]
    costs[2500] = 1
    assert ids()[0] != first[0]


def test_pricing_is_a_factor_of_the_choquistic_model():
    plan = planned({"pricing": ["bnb", "highs"], "parameters": {"k": 3}})
    assert column(plan, "method") == ["choquistic pricing=bnb", "choquistic pricing=highs"]
    assert len(set(column(plan, "instance"))) == 1


def test_methods_show_what_varies_and_never_clash():
    plan = planned(
        {"label": "CR", "solver": "ipopt", "parameters": {"constraints": ["ai", "aii"], "k": 2}},
        {"solver": ["newton", {"name": "ipopt", "options": {"tol": 1e-3}, "label": "loose"}]},
        {"label": "twin", "parameters": {"k": 1}},
        {"label": "twin", "parameters": {"k": 2}},
        {"problem": "pricing", "solver": "bnb", "parameters": {"round": [1, 2]}},
    )
    assert column(plan, "method") == [
        *["CR constraints=ai", "CR constraints=aii", "choquistic newton", "choquistic loose"],
        *["twin (1)", "twin (2)", "pricing bnb", "pricing bnb"],
    ]


def test_the_quick_study_is_offline_and_has_three_solvers(monkeypatch):
    monkeypatch.delenv("LPMODELS_DATA", raising=False)
    _, plan = plan_study(Path(__file__).parents[2] / "instances/studies/quick.toml")
    assert {"highs", "cbc", "ipopt"} <= set(column(plan, "solver"))
    assert not any(entry.skip for entry in plan)
