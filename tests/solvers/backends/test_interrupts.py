"""A real Ctrl-C inside each solver's own code."""

import os
import signal
import threading

import numpy as np
import psutil
import pyomo.environ as pyo
import pytest

from lpmodels import available_solvers, solve
from lpmodels.solvers.clock import Clock


def market_split():
    """Far too hard for any solver here."""
    sizes = np.random.default_rng(0).integers(0, 100, (7, 60)).tolist()
    m = pyo.ConcreteModel()
    m.x = pyo.Var(range(60), domain=pyo.Binary)
    m.split = pyo.Constraint(
        range(7), rule=lambda m, i: pyo.sum_product(sizes[i], m.x, index=m.x) == sum(sizes[i]) // 2
    )
    m.chosen = pyo.Objective(expr=sum(m.x.values()))
    return m


def valley():
    """Rosenbrock's, along which IPOPT takes many thousands of steps."""
    m = pyo.ConcreteModel()
    m.x = pyo.Var(range(3000), initialize=-1.2)
    steps = (1e6 * (m.x[i + 1] - m.x[i] ** 2) ** 2 + (1 - m.x[i]) ** 2 for i in range(2999))
    m.depth = pyo.Objective(expr=pyo.quicksum(steps))
    return m


@pytest.mark.parametrize("name", ["highs", "cbc", "glpk", "scip", "ipopt"])
@pytest.mark.slow
def test_ctrl_c_ends_a_solve_and_leaves_nothing(name, need, tmp_path, monkeypatch, request):
    need(available_solvers().at[name, "available"], f"{name} is not installed")
    before = signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, before))
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    model, options = (valley(), {"max_iter": 10**7}) if name == "ipopt" else (market_split(), {})
    children, clock = set(psutil.Process().children()), Clock(60)
    press = threading.Timer(1.5, os.kill, [os.getpid(), signal.SIGINT])
    request.addfinalizer(press.cancel)
    with pytest.raises(KeyboardInterrupt):
        press.start()
        solve(model, name, time_limit=clock.left, options=options)
    assert not clock.expired  # so it was not the limit that ended the solve
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
    assert set(psutil.Process().children()) <= children
    assert list(tmp_path.iterdir()) == []
