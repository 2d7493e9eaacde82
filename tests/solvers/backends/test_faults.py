"""Solvers that are missing, unfit, broken, slow or wrong, and models that none could take."""

import os

import highspy
import numpy as np
import pyomo.environ as pyo
import pytest
from pytest import approx

from lpmodels.solvers.backends import executables, highs
from lpmodels.solvers.backends.base import Answer
from lpmodels.solvers.registry import available_solvers, require
from lpmodels.solvers.result import SolverError, Status
from lpmodels.solvers.solve import solve

VERSION = 'case "$1" in --version|-quit) echo "Version 3.14.0"; exit;; esac\n'


@pytest.mark.parametrize(
    ("name", "needs", "message"),
    [
        ("hihgs", {}, "Unknown solver 'hihgs'.*would do: highs, cbc, ipopt"),
        (None, {}, "Unknown solver None"),
        ("scip", {"duals": True}, "does not support duals.*would do: highs"),
        ("ipopt", {"integers": True}, "does not support integer.*would do: highs, cbc"),
        ("cbc", {"quadratic": True}, "does not support a quadratic"),
        ("highs", {"quadratic": True, "integers": True}, "over integer variables.*scip"),
        ("highs", {"nonlinear": True}, "does not support nonlinear terms.*would do: ipopt"),
        ("glpk", {}, "not installed.*glpk-utils.*would do: highs"),
        ("auto", {"duals": True, "integers": True, "nonlinear": True}, "No installed solver"),
        *((name, {}, "not a general solver") for name in ("newton", "alternating", "bnb")),
    ],
)
def test_refusals(name, needs, message, folders):
    with pytest.raises(ValueError, match=message):
        require(name, **needs)


def test_a_plain_install_has_three_solvers(folders):
    table = available_solvers()
    assert list(table.loc[["highs", "cbc", "ipopt"], "route"]) == ["highspy", "casadi", "casadi"]
    assert not table.loc["glpk", "available"] and "glpk" in table.loc["glpk", "install"]
    assert (require("auto"), require("auto", nonlinear=True)) == ("highs", "ipopt")
    assert require("HiGHS") == "highs"


def test_an_ipopt_that_does_not_run_is_passed_over(folders, script, small_lp):
    (folders.path / "libipopt.so").touch()  # Debian's package has no executable
    script(folders.idaes / "ipopt", "echo 'libgfortran.so.5.0: cannot open' >&2; exit 127")
    result = solve(small_lp(), "ipopt")
    assert (result.route, result.objective) == ("casadi", approx(7))


def test_path_comes_before_idaes_which_gets_its_libraries(folders, script):
    script(
        folders.idaes / "ipopt", f'echo "$LD_LIBRARY_PATH" | grep -q idaes || exit 127\n{VERSION}'
    )
    assert available_solvers().loc["ipopt", "route"] == "idaes"
    script(folders.path / "ipopt", VERSION)
    assert available_solvers().loc["ipopt", "route"] == "PATH"


def test_cbc_is_sought_in_the_idaes_folder(folders, script):
    script(folders.idaes / "cbc", VERSION)
    assert available_solvers().loc["cbc", "route"] == "idaes"


def test_a_given_executable_is_never_swapped(tmp_path, small_lp):
    with pytest.raises(ValueError, match="missing, or does not run"):
        solve(small_lp(), "ipopt", options={"executable": tmp_path / "ipopt"})
    with pytest.raises(ValueError, match="is a library"):
        solve(small_lp(), "highs", options={"executable": tmp_path / "highs"})


@pytest.mark.parametrize("name", ["ipopt", "cbc", "glpk"])
@pytest.mark.parametrize("ending", ["exit 3", "exit 0", "kill -9 $$"])
def test_a_crash_is_an_error_with_the_output(name, ending, tmp_path, script, small_lp):
    program = script(tmp_path / name, f"{VERSION}echo last words; {ending}")
    with pytest.raises(SolverError, match="last words"):
        solve(small_lp(), name, options={"executable": program})


def test_a_hanging_executable_is_ended_with_its_children(tmp_path, script, small_lp, monkeypatch):
    monkeypatch.setattr(executables, "GRACE", 0.1)
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    reader = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
    program = script(tmp_path / "cbc", f"{VERSION}(echo up; sleep 600) > '{pipe}' & wait")
    result = solve(small_lp(), "cbc", time_limit=0.7, options={"executable": program})
    assert (result.status, result.objective) == ("time_limit", None)
    os.set_blocking(reader, True)
    with open(reader) as stream:
        assert stream.read() == "up\n"  # returns only once no child holds the pipe


@pytest.mark.parametrize(
    ("x", "message"),
    [
        ([5, 1, 2, 0], "most by 1"),
        ([4, 2, 1, -1], r"domain of x\[3\]"),
        ([4, 1, np.nan, 0], "finite"),
        ([4, 1], "each variable"),
    ],
)
def test_a_wrong_point_is_never_loaded(x, message, small_lp, monkeypatch):
    m = small_lp()
    monkeypatch.setattr(highs, "run", lambda *_: Answer(Status.OPTIMAL, np.array(x, dtype=float)))
    with pytest.raises(SolverError, match=message):
        solve(m, "highs")
    assert m.x[0].value is None


@pytest.mark.parametrize(
    ("x", "duals"), [([3, 1, 2, 0], [-3, 2, 5]), ([4, 1, 2, 0], [0, 2, 1])], ids=["point", "duals"]
)
def test_an_optimum_needs_its_proof(x, duals, small_lp, monkeypatch):
    answer = Answer(Status.OPTIMAL, np.array(x, dtype=float), np.array(duals, dtype=float))
    monkeypatch.setattr(highs, "run", lambda *_: answer)
    m = small_lp()
    result = solve(m, "highs")
    assert (result.status, result.bound, hasattr(m, "dual")) == ("feasible", None, False)


def test_a_milp_optimum_needs_a_closed_gap(small_lp, monkeypatch):
    answer = Answer(Status.OPTIMAL, np.array([3.0, 1, 2, 0]), bound=7)
    monkeypatch.setattr(highs, "run", lambda *_: answer)
    m = small_lp()
    m.x.domain = pyo.NonNegativeIntegers
    result = solve(m, "highs")
    assert (result.status, result.objective, result.bound) == ("feasible", 10, 7)


def test_a_bound_past_the_point_is_an_error(small_lp, monkeypatch):
    answer = Answer(Status.TIME_LIMIT, np.array([4.0, 1, 2, 0]), bound=8)
    monkeypatch.setattr(highs, "run", lambda *_: answer)
    with pytest.raises(SolverError, match="refutes"):
        solve(small_lp(), "highs")


@pytest.mark.parametrize("failures", [1, 2])
def test_unknown_gets_one_cold_retry(failures, small_lp, monkeypatch):
    runs, run, status = [], highspy.Highs.run, highspy.Highs.getModelStatus
    unknown = highspy.HighsModelStatus.kUnknown
    monkeypatch.setattr(highspy.Highs, "run", lambda h: (runs.append(h), run(h)))
    monkeypatch.setattr(
        highspy.Highs, "getModelStatus", lambda h: unknown if len(runs) <= failures else status(h)
    )
    if failures == 1:
        assert solve(small_lp(), "highs").objective == 7
    else:
        with pytest.raises(SolverError, match=r"Unknown.*cold retry"):
            solve(small_lp(), "highs")
    assert len(runs) == 2 and runs[0] is not runs[1]


def test_highs_keeps_neither_a_clock_nor_a_thread_count(small_lp):
    m = small_lp()
    assert solve(m, "highs", time_limit=0).status == "time_limit"
    for options in ({}, {"threads": 1}, {"threads": 2}, {}):
        assert solve(m, "highs", options=options, time_limit=30).status == "optimal"


def test_models_that_need_no_solver(small_lp):
    m = small_lp()
    solve(m)
    m.x.fix()
    assert (solve(m).status, solve(m).objective) == ("optimal", 7)
    m.x[0].fix(9)
    assert (solve(m).status, solve(m).message) == ("infeasible", "most cannot be satisfied")
    m.x.unfix()
    m.x[1].bounds = (2, 1)
    assert solve(m).status == "infeasible"


@pytest.mark.parametrize(
    ("name", "component", "message"),
    [
        ("second", lambda m: pyo.Objective(expr=m.x[0]), "Several objectives"),
        ("sos", lambda m: pyo.SOSConstraint(var=m.x, sos=3), "sos is an SOS of type 3"),
        ("hole", lambda m: pyo.Constraint(expr=np.nan * m.x[0] <= 1), "hole has a coefficient"),
        ("dual", lambda m: pyo.Var(), "Rename"),
    ],
)
def test_bad_models(name, component, message, small_lp):
    m = small_lp()
    m.add_component(name, component(m))
    with pytest.raises(ValueError, match=message):
        solve(m)


def test_bad_arguments(small_lp):
    for limit in (-1, np.nan, "5", True):
        with pytest.raises(ValueError, match="time_limit"):
            solve(small_lp(), time_limit=limit)
    with pytest.raises(ValueError, match="options"):
        solve(small_lp(), options="threads=1")
    with pytest.raises(ValueError, match="ConcreteModel"):
        solve(42)
