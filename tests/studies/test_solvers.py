import re

import pyomo.environ as pyo
import pytest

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


PRINTS_ITS_THREADS = """
import lpmodels as lp

def build(options):
    log = lp.solve(lp.random_assignment(2, 4), "gurobi", solver_options=options, log="keep").log
    print(*(line for line in log.splitlines() if "parameter threads" in line.lower()))
    return lp.random_assignment(2, 4)
"""


@pytest.mark.slow
def test_a_solver_that_the_grid_does_not_name_gets_one_thread_too(warm, need, tmp_path):
    """As a pricer's does."""
    need(registry.locate("gurobi"), "Gurobi is not installed")
    (tmp_path / "inner.py").write_text(PRINTS_ITS_THREADS)
    grid = {"problem": "builder", "builder": f"{tmp_path / 'inner.py'}:build", "solver": "highs"}
    grid["parameters"] = {"options": [{}, {"threads": 3}]}
    results = run_study({"grid": [grid]}, tmp_path / "out")
    for run, threads in zip(results["run"], [1, 3], strict=True):
        log = (tmp_path / "out" / "logs" / f"{run}.log").read_text()
        assert re.findall(r"Threads to value (\d+)", log)[-1] == str(threads)
