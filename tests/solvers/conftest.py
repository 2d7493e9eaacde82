import os
import shutil
import sys
import tempfile
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pyomo.environ as pyo
import pytest

from lpmodels.solvers import registry

COMMERCIAL = ("gurobi", "cplex", "xpress")
LINEAR = ("highs", "cbc", "glpk", "scip", *COMMERCIAL)
IPOPT = ("ipopt-casadi", "ipopt-idaes")
SOLVERS = {
    "solver": LINEAR + IPOPT,
    "milp_solver": LINEAR,
    "dual_solver": tuple(name for name in LINEAR if name != "scip") + IPOPT,
    "qp_solver": ("highs", "scip", *COMMERCIAL, *IPOPT),
    "miqp_solver": ("scip", *COMMERCIAL),
    "ipopt": IPOPT,
}


def _solver_fixture(name):
    slow = dict.fromkeys(COMMERCIAL, pytest.mark.slow)
    params = [pytest.param(solver, marks=slow.get(solver, ())) for solver in SOLVERS[name]]

    @pytest.fixture(name=name, params=params)
    def fixture(request, need):
        """A solver's name, with the surroundings that make it take the route under test."""
        solver, _, route = request.param.partition("-")
        if route:
            program = os.environ.get("LPMODELS_TEST_IPOPT") or shutil.which("ipopt")
            folders = request.getfixturevalue("folders")
            if route == "idaes":
                need(program, "LPMODELS_TEST_IPOPT does not name an ipopt executable")
                request.getfixturevalue("script")(folders.idaes / "ipopt", f'exec "{program}" "$@"')
            assert registry.locate("ipopt").name == route
        need(registry.locate(solver), f"{solver} is not installed")
        return solver

    return fixture


globals().update({name: _solver_fixture(name) for name in SOLVERS})


@pytest.fixture
def folders(tmp_path, monkeypatch):
    """An empty folder that is all of PATH, and an empty stand-in for IDAES's binaries."""
    found = SimpleNamespace(path=tmp_path / "path", idaes=tmp_path / "idaes" / "bin")
    found.path.mkdir()
    found.idaes.mkdir(parents=True)
    monkeypatch.setenv("PATH", str(found.path))
    monkeypatch.setenv("IDAES_DATA", str(found.idaes.parent))
    return found


@pytest.fixture
def script():
    if sys.platform == "win32":
        pytest.skip("stand-in executables are shell scripts")

    def write(path, body):
        path.write_text(f"#!/bin/sh\nPATH=/bin:/usr/bin\n{body}\n")
        path.chmod(0o755)
        return path

    return write


@pytest.fixture(autouse=True)
def no_files_left(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("temporary")
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    yield
    assert not list(Path(folder).glob("lpmodels-*"))


@pytest.fixture
def small_lp():
    """The minimum is 7 at (4, 1, 2, 0), with duals -3, 2 and 5; sense=-1 negates all of them."""

    def build(sense=1):
        m = pyo.ConcreteModel()
        m.x = pyo.Var(range(4), domain=pyo.NonNegativeReals, doc="amounts")
        a, b, c, d = m.x.values()
        m.cost = pyo.Objective(expr=sense * (-3 * a + 2 * b + 5 * c + d + 7), sense=sense)
        m.most = pyo.Constraint(expr=a + d <= 4)
        m.least = pyo.Constraint(expr=b + d >= 1)
        m.exactly = pyo.Constraint(expr=c - d == 2)
        return m

    return build


@pytest.fixture
def knapsack():
    """A maximisation whose best packings differ by under 1e-4, and its enumerated optimum."""
    rng = np.random.default_rng(1)
    weight = rng.integers(20, 60, 14)
    profit = 100 * weight + rng.random(14)
    m = pyo.ConcreteModel()
    m.x = pyo.Var(range(14), domain=pyo.Binary)
    m.room = pyo.Constraint(expr=sum(int(w) * m.x[j] for j, w in enumerate(weight)) <= 250)
    m.profit = pyo.Objective(expr=5 + sum(p * m.x[j] for j, p in enumerate(profit)), sense=-1)
    packings = np.arange(2**14)[:, None] >> np.arange(14) & 1
    return m, 5 + (packings @ profit)[packings @ weight <= 250].max()


@pytest.fixture
def every_bound():
    """Each kind of bound and row binds. The optimum is -44.5 times the sense, or -44 if integer."""

    def build(sense=1, domain=pyo.Reals):
        m = pyo.ConcreteModel()
        bounds = [(None, None), (None, -2), (-7, -3), (0, None), (2, 2), (None, None), (0, 9)]
        m.x = pyo.Var(range(7), domain=domain, bounds=lambda _, j: bounds[j])
        m.fixed, m.unused = pyo.Var(), pyo.Var(bounds=(3, 4))
        m.fixed.fix(2)
        m.p = pyo.Param(initialize=3, mutable=True)
        x = m.x
        m.low_range = pyo.Constraint(expr=(-4, x[0] + 1, 6))
        m.high_range = pyo.Constraint(expr=(1, x[5], m.p))
        m.cap = pyo.Constraint(expr=m.fixed * x[3] <= 25)
        m.constant = pyo.Constraint(expr=m.fixed <= 5)
        m.off = pyo.Constraint(expr=x[0] >= 100)
        m.off.deactivate()
        total = x[0] - x[1] + x[2] - x[3] + x[4] - x[5] - x[6] - 12
        m.cost = pyo.Objective(expr=sense * total, sense=sense)
        return m

    return build
