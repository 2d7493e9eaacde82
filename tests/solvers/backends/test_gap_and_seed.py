import pytest

from lpmodels import read_model, solve
from lpmodels.solvers import registry


def test_optimal_means_that_the_bound_meets_the_gap(milp_solver, data_dir, capfd):
    result = solve(data_dir / "mps" / "lseu.mps", milp_solver, gap=0.2, seed=0, log="keep")
    assert result.status == "optimal"
    assert 0.8 * result.objective <= result.bound < 1120 <= result.objective
    assert result.nodes >= 0
    assert len(result.log) > 500
    assert not capfd.readouterr().out


@pytest.mark.parametrize("gap", [None, 0.01])
def test_a_wider_gap_in_the_options_proves_nothing(gap, data_dir):
    result = solve(data_dir / "mps" / "lseu.mps", "highs", gap=gap, options={"mip_rel_gap": 0.3})
    assert result.status == "feasible"
    assert result.bound < 1120 < result.objective
    assert result.log == ""


def test_a_seed_repeats_its_run_and_another_differs(data_dir):
    model = read_model(data_dir / "mps" / "lseu.mps")
    runs = [solve(model.clone(), "highs", gap=0.2, seed=seed) for seed in (1, 1, 2, 3)]
    paths = [(run.iterations, run.objective, run.bound) for run in runs]
    assert paths[0] == paths[1]
    assert len(set(paths)) > 1
    assert list(map(registry.takes_seed, ("highs", "glpk", "ipopt"))) == [True, False, False]


@pytest.mark.parametrize("wrong", [{"gap": -1}, {"gap": 5}, {"seed": -1}, {"seed": 0.5}])
def test_a_wrong_gap_or_seed(wrong, small_lp):
    with pytest.raises(ValueError, match=f"{next(iter(wrong))} must be"):
        solve(small_lp(), **wrong)
