import time
from contextlib import closing
from types import SimpleNamespace

import psutil
import pytest

from lpmodels.studies import executors, study
from lpmodels.studies.isolation import Workers

BUILDERS = '''
import errno
import os
import subprocess
import sys
import time
from pathlib import Path

import pyomo.environ as pyo


def knapsack(room, folder, trouble=None, seed=0):
    """Items of weight 3, 4, 5 and value 4, 5, 7. Each call leaves a line in calls.txt."""
    folder = Path(folder)
    with (folder / "calls.txt").open("a") as calls:
        print(room, os.getpid(), os.getppid(), os.environ["OMP_NUM_THREADS"], file=calls)
    print("noise on standard output", flush=True)
    if (folder / "full").exists():
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
    if trouble == "crash":
        os._exit(7)
    if trouble == "raise":
        raise KeyError("no such item")
    if trouble == "hang":
        child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(120)"])
        (folder / "child.txt").write_text(str(child.pid))
        child.wait()
    if trouble in ("spike", "hog"):
        held = b"x" * 2**20 * (200 if trouble == "spike" else 800)
        del held
    while (folder / f"hold{room}").exists():
        time.sleep(0.05)
    m = pyo.ConcreteModel()
    m.take = pyo.Var([3, 4, 5], domain=pyo.Binary)
    m.worth = pyo.Objective(expr=4 * m.take[3] + 5 * m.take[4] + 7 * m.take[5], sense=pyo.maximize)
    m.fits = pyo.Constraint(expr=sum(w * m.take[w] for w in m.take) <= room)
    if trouble == "cut":
        m.invalid = pyo.Constraint(expr=m.take[5] <= 0)
    return m
'''


@pytest.fixture(autouse=True)
def no_report(monkeypatch):
    """The report has tests of its own, and its figures are slow."""
    monkeypatch.setattr(study, "write_study_report", lambda *_, **__: None)


@pytest.fixture(scope="package")
def pool():
    with closing(Workers()) as workers:
        yield workers


@pytest.fixture
def warm(pool, monkeypatch):
    """Studies share their worker processes, which take seconds to start."""
    lent = SimpleNamespace(perform=pool.perform, close=lambda: None)
    monkeypatch.setattr(executors, "Workers", lambda: lent)


@pytest.fixture
def knapsack(tmp_path):
    """grid(room=...) is a grid of the builder above; calls() lists its calls so far."""
    file, log = tmp_path / "mine.py", tmp_path / "calls.txt"
    file.write_text(BUILDERS)
    log.touch()

    def grid(**parameters):
        parameters["folder"] = str(tmp_path)
        return {"problem": "builder", "builder": f"{file}:knapsack", "parameters": parameters}

    def calls():
        names = ["room", "pid", "parent", "threads"]
        lines = [map(int, line.split()) for line in log.read_text().splitlines()]
        return [SimpleNamespace(**dict(zip(names, line, strict=True))) for line in lines]

    return SimpleNamespace(grid=grid, calls=calls, file=file)


@pytest.fixture
def until():
    def wait(condition):
        deadline = time.monotonic() + 120
        while not condition():
            assert time.monotonic() < deadline, "it never happened"
            time.sleep(0.05)

    return wait


@pytest.fixture
def ended(until):
    """Waits for the end of a process."""

    def is_over(pid):
        try:
            return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    return lambda pid: until(lambda: is_over(pid))
