import pyomo.environ as pyo

from lpmodels import register_solver, run_study
from lpmodels.solvers import registry


def test_workers_know_registered_solvers_and_pyomo_names(warm, knapsack, tmp_path):
    register_solver("mine", lambda: pyo.SolverFactory("appsi_highs"))
    try:
        grid = knapsack.grid(room=8) | {"solver": ["mine", "appsi_highs"]}
        results = run_study({"grid": [grid]}, tmp_path / "out")
    finally:
        registry.REGISTERED.clear()
    assert list(results["status"]) == ["optimal", "optimal"]
    assert list(results["objective"]) == [11, 11]
