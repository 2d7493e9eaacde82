import pytest

import lpmodels as lp
from lpmodels.studies.plan import plan_study

SOLVERS = ["highs", "branch-and-price"]


@pytest.fixture
def files(tmp_path):
    """A grid of two assignments, of which the second has a .dec file with one block."""
    for seed, name in enumerate("ab"):
        lp.export(model := lp.random_assignment(3, 10, seed=seed), tmp_path / f"{name}.lp")
    lp.decompose(model, [model.within[0]]).write(tmp_path / "b.dec")
    return {"problem": "file", "files": tmp_path / "*.lp", "solver": SOLVERS}


@pytest.mark.slow
def test_it_runs_beside_a_compact_solver(files, knapsack, warm, tmp_path):
    (tmp_path / "c.lp").write_bytes((tmp_path / "a.lp").read_bytes())
    (tmp_path / "c.dec").write_text("NBLOCKS 1 BLOCK 1 absent")
    built = {"problem": "builder", "builder": "lpmodels:random_bin_packing", "solver": SOLVERS}
    grids = [files, built | {"parameters": {"items": 10}}, knapsack.grid(room=8)]
    grids[-1]["solver"] = "branch-and-price"
    runs = lp.run_study({"grid": grids}, tmp_path / "out")
    skipped = runs[runs["status"] != "optimal"]
    assert list(skipped["status"]) == ["skipped"] * 2
    assert skipped["reason"].iloc[0].startswith("c.dec does not fit")
    assert skipped["reason"].iloc[1].startswith("No blocks were found")
    solved = runs[runs["status"] == "optimal"]
    assert list(solved["solver"]).count("branch-and-price") == 3 and set(solved["flag"]) == {""}
    assert (solved.groupby("instance")["objective"].agg(lambda x: x.max() - x.min()) < 1e-6).all()


def test_a_new_dec_file_repeats_only_the_run_that_reads_it(files, tmp_path):
    def runs():
        plan = plan_study({"grid": files})[1]
        return {(run.factors["name"], run.factors["solver"]): run.factors["run"] for run in plan}

    before = runs()
    (tmp_path / "b.dec").write_text("NBLOCKS 1 BLOCK 1 c_u_within(1)_")
    assert [key for key, run in runs().items() if run != before[key]] == [("b", SOLVERS[1])]


def test_a_wrong_option_is_found_before_any_run(files):
    solver = {"name": "branch-and-price", "options": {"nodes": 3}}
    with pytest.raises(ValueError, match="one option is node_limit"):
        plan_study({"grid": files | {"solver": solver}})
