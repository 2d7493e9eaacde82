import gzip
import json

import numpy as np
import pandas as pd
import pyomo.environ as pyo
import pytest

import lpmodels as lp
from lpmodels.reports.study.report import write_study_report
from lpmodels.solvers.backends import highs
from lpmodels.studies.measuring import Meter
from lpmodels.studies.plan import plan_study
from lpmodels.studies.problems import builders

pytestmark = pytest.mark.usefixtures("warm")
SMALL = {"generate": "monotone", "rows": 40, "attributes": 3}
KNAPSACK = "max\nobj: 4 a + 5 b + 7 c\nst\nfits: 3 a + 4 b + 5 c <= {}\nbinary\na b c\nend\n"


def packing(size):
    weights = np.random.default_rng(0).integers(20, 100, (4, size)).tolist()
    m = pyo.ConcreteModel()
    m.x = pyo.Var(range(size), domain=pyo.Binary)
    loads = [sum(w * m.x[j] for j, w in enumerate(row)) for row in weights]
    m.worth = pyo.Objective(expr=sum(loads) + 50 * sum(m.x.values()), sense=pyo.maximize)
    m.fits = pyo.Constraint(range(4), rule=lambda m, i: loads[i] <= sum(weights[i]) // 2)
    return m


def rolls(solver, pricing):
    """Chvátal's cutting stock, whose optimum is 452.25 rolls, or 453 whole ones."""
    widths, demand, items = [45, 36, 31, 14], [97, 610, 395, 211], range(4)
    m, p = pyo.ConcreteModel(), pyo.ConcreteModel()
    m.cut = pyo.Expression(items, initialize=0)
    m.demand = pyo.Constraint(items, rule=lambda m, i: m.cut[i] >= demand[i])
    p.a = pyo.Var(items, domain=pyo.NonNegativeIntegers)
    p.fits = pyo.Constraint(expr=sum(widths[i] * p.a[i] for i in items) <= 100)
    pairs = [(m.demand[i], p.a[i]) for i in items]
    print("solvers:", solver, pricing)
    pricer = lp.ModelPricer(p, cost=1, coefficients=pairs, solver=pricing)
    return lp.ModelMaster(m, solver=solver), pricer


def log(folder, run):
    return (folder / "logs" / f"{run}.log").read_text()


def test_files_are_solved_checked_and_run_again_when_changed(tmp_path):
    (tmp_path / "seven.lp").write_text(KNAPSACK.format(7))
    (tmp_path / "eight.lp.gz").write_bytes(gzip.compress(KNAPSACK.format(8).encode()))
    (tmp_path / "torn.mps").write_text("ROWS\n N")
    (tmp_path / "values.solu").write_text("=opt= seven 9\n=opt= eight 12\n")
    study = tmp_path / "study.toml"
    study.write_text('[[grid]]\nproblem = "file"\nfiles = "*"\nknown = "values.solu"')
    first = lp.run_study(study, tmp_path / "out").set_index("name")
    assert first["objective"].dropna().to_dict() == {"eight": 11, "seven": 9}
    assert first["flag"].to_dict() == {"eight": "not_best", "seven": "", "torn": ""}
    assert first["status"]["torn"] == "error" and " torn.mps" in first["reason"]["torn"]
    (tmp_path / "seven.lp").write_text(KNAPSACK.format(9))
    second = lp.run_study(study, tmp_path / "out").set_index("name")
    assert second["objective"]["seven"] == 12 and second["flag"]["seven"] == "against_known"
    assert second["seconds"]["eight"] == first["seconds"]["eight"]
    with pytest.raises(ValueError, match="matches no"):
        plan_study({"grid": {"problem": "file", "files": tmp_path / "*.nl"}})


def test_the_gap_reaches_the_solver_and_only_a_closed_one_is_proved(tmp_path):
    grid = {"problem": "builder", "builder": packing, "parameters": {"size": 30}}
    loose = {"name": "highs", "options": {"mip_rel_gap": 0.05}}
    grids = [grid | {"solver": "highs", "gap": 0.05, "seeds": [1, 2]}, grid | {"solver": loose}]
    results = lp.run_study({"grid": grids}, tmp_path, export=tmp_path / "files")
    assert list(results["status"]) == ["optimal", "optimal", "feasible"]
    assert set(results["name"]) == {"packing size=30"} and results["instance"].nunique() == 1
    assert results["final_gap"].between(1e-4, 0.05).all() and set(results["flag"]) == {""}
    assert results["nodes"].notna().all() and results["hardware"].str.contains("GB").all()
    assert "HiGHS" in log(tmp_path, results["run"][0])
    line = pd.read_csv(tmp_path / "files/manifest.csv").iloc[0]
    assert not line["proved"] and line["bound"] == pytest.approx(results["bound"].min())


def test_each_seed_is_given_to_the_solver(monkeypatch):
    seen, run = [], highs.run
    monkeypatch.setattr(highs, "run", lambda p, r: seen.append(r.settings({}, None)) or run(p, r))
    grid = {"problem": "builder", "builder": builders.tiny_model, "solver": "highs"}
    for planned in plan_study({"grid": grid | {"seeds": [4, 7]}})[1]:
        builders.perform(planned.run, Meter(lambda *_: None))
    assert [options["random_seed"] for options in seen if options] == [4, 7]


def test_the_pricing_solvers_versions_are_recorded(tmp_path):
    small = {"nu": 0.5, "max_degree": 1, "max_cuts": 1}
    fit = {"problem": "margin", "data": SMALL, "parameters": small, "pricing": ["cbc", "bnb"]}
    by_class = {"problem": "estimator", "estimator": "lpmodels:LADClassifier", "data": SMALL}
    by_class["parameters"] = small | {"pricing": "highs"}
    own = {"problem": "column_generation", "builder": rolls, "parameters": {"pricing": "highs"}}
    results = lp.run_study({"grid": [fit, by_class, own]}, tmp_path)
    versions = lp.available_solvers()["version"]
    by_cbc, by_highs = f"cbc {versions['cbc']}", f"highs {versions['highs']}"
    assert list(results["pricing_version"]) == [by_cbc, "", by_highs, by_highs]
    write_study_report(results, tmp_path, title="Pricing")
    assert by_cbc in (tmp_path / "report.html").read_text()


def test_a_users_master_and_pricer(tmp_path):
    grid = {"problem": "column_generation", "builder": rolls, "pricing": "highs"}
    deaf = grid | {"builder": packing, "parameters": {"size": 2}}
    results = lp.run_study({"grid": [grid, grid | {"integer": True}, deaf]}, tmp_path)
    assert list(results["objective"][:2]) == pytest.approx([452.25, 453])
    assert list(results["status"]) == ["optimal", "optimal", "skipped"]
    assert list(results["name"][:2]) == ["rolls", "rolls integer"]
    run = results.iloc[0]
    assert "solvers: auto highs" in log(tmp_path, run["run"])
    rounds = pd.read_csv(tmp_path / "rounds.csv", dtype={"run": str})
    rounds = rounds[rounds["run"] == run["run"]]
    assert len(rounds) == run["rounds"] and rounds["bound"].iloc[-1] == pytest.approx(452.25)
    spent = run["master_seconds"] + run["pricing_seconds"]
    assert rounds["seconds"].iloc[-1] == pytest.approx(spent) and spent < run["seconds"]


def test_what_a_solvers_name_changes_is_recorded_or_held(tmp_path):
    small = {"max_degree": 1, "max_cuts": 1}
    grid = {"problem": "margin", "data": SMALL, "solver": ["auto", "highs"], "parameters": small}
    curve = {"problem": "choquistic", "data": SMALL, "solver": ["auto", "ipopt"]}
    curve["parameters"] = {"penalty": 0.1}
    cover = grid | {"problem": "classifier", "solver": "highs", "seeds": 1}
    cover["parameters"] = small | {"loss": "hamming", "max_rules": 2}
    held = {"like_for_like": True}
    grids = [grid, grid | held, curve, curve | held, cover]
    results = lp.run_study({"gap": 0.01, "grid": grids}, tmp_path)
    assert set(results["status"]) == {"optimal"} and set(results["flag"]) == {""}
    free, fixed, curves, fixed_curves, covers = (part for _, part in results.groupby("grid"))
    assert set(free["loss"] + free["algorithm"]) == {"hingesimplex on the dual"}
    assert set(fixed["loss"] + fixed["algorithm"]) == {"hingePyomo master"}
    assert list(curves["algorithm"]) == ["Newton", "Pyomo model"] and curves["rounds"].iloc[0]
    assert fixed_curves["algorithm"].nunique() == 1 == fixed["instance"].nunique()
    assert list(covers["loss"] + covers["sense"]) == ["hammingmin"] and covers["feasible"].all()
    assert json.loads(fixed["parameters"].iloc[0])["warm"] is False


def test_only_failed_runs_are_retried(tmp_path, knapsack):
    study = {"grid": knapsack.grid(room=3, trouble=[None, "raise"])}
    results = lp.run_study(study, tmp_path)
    assert "KeyError" in log(tmp_path, results["run"][1])
    assert "KeyError" not in log(tmp_path, results["run"][0])
    lp.run_study(study, tmp_path)
    assert len(knapsack.calls()) == 2
    again = lp.run_study(study, tmp_path, retry=True)
    assert len(knapsack.calls()) == 3 and again["seconds"][0] == results["seconds"][0]


def test_scores_and_pairs_reach_one_optimum_by_every_set_and_solver(tmp_path):
    grid = {
        "problem": ["choquet-scores", "choquet-pairs"],
        "data": SMALL,
        "test": 0.25,
        "solver": ["auto", "ipopt"],
        "parameters": {"penalty": 0.1, "constraints": ["ai", "minmax"]},
    }
    runs = lp.run_study({"grid": [grid]}, tmp_path)
    assert (len(runs), {*runs.status}) == (8, {"optimal"})
    assert (runs.groupby("problem").objective.agg(np.ptp) < 1e-4).all()
    assert runs.query("problem == 'choquet-pairs'").error_rate.between(0, 0.5).all()
