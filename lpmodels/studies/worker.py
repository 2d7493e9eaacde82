"""The process that performs runs, one at a time: pickles in, pickles out."""

import gc
import os
import pickle
import platform
import shutil
import sys
import threading
import time
import traceback
import warnings
from contextlib import nullcontext
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

import highspy
import psutil

from lpmodels.solvers.backends.base import Threads
from lpmodels.solvers.backends.executables import kill_all
from lpmodels.solvers.formats.export import export
from lpmodels.solvers.model.problem import read_problem
from lpmodels.solvers.result import InfeasibleClaim
from lpmodels.studies.code import unpack_solvers
from lpmodels.studies.measuring import Meter, hardware, sizes
from lpmodels.studies.problems.kinds import KINDS
from lpmodels.studies.runs import Row, Run, Skip, as_json

_PACKAGES = ("lpmodels", "pyomo", "highspy", "casadi", "numpy", "scipy", "numba", "scikit-learn")


def serve(supervisor: int, scratch: str) -> None:
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)  # what a solver or a builder prints must not reach the replies
    threading.Thread(target=_end_with, args=[supervisor, scratch], daemon=True).start()
    warnings.simplefilter("ignore")
    versions = {"python": platform.python_version()} | {name: version(name) for name in _PACKAGES}
    machine = {"versions": as_json(versions), "hardware": hardware()}
    Threads.default = 1
    gc.freeze()

    def announce(phase: str, row: Row) -> None:
        pickle.dump((phase, row | machine), replies)
        replies.flush()

    while requests.peek(1):
        _one_highs_thread()
        row = outcome(pickle.load(requests), Meter(announce))
        gc.collect()
        announce("done", row)


def outcome(request: bytes, meter: Meter) -> Row:
    try:
        task, run = pickle.loads(request)
        unpack_solvers(run.registered)
        with run.code.neighbours.importable() if run.code else nullcontext():
            if task == "export":
                return {"models": _exported(run, meter)}
            KINDS[run.problem].perform(run, meter)
    except Skip as reason:
        return {"status": "skipped", "reason": str(reason)}
    except MemoryError as error:
        return meter.row | {"status": "killed_memory", "reason": f"Out of memory. {error}"}
    except Exception as error:
        traceback.print_exc()
        meter.row |= {"status": "error", "reason": f"{type(error).__name__}: {error}"}
        if isinstance(error, InfeasibleClaim):
            meter.row["feasible"] = False
    return meter.row


def _exported(run: Run, meter: Meter) -> list[Row]:
    """Each model's sizes, and its files by suffix."""
    with meter.timing() if run.problem == "builder" else nullcontext():  # it may hang again
        models = KINDS[run.problem].models(run)
    exported = []
    for model in models:
        problem = read_problem(model, sos=True)
        suffix = ".nl" if problem.nonlinear else ".lp"
        with TemporaryDirectory() as folder:
            export(model, Path(folder, f"model{suffix}"))
            files = {file.suffix: file.read_text("utf-8") for file in Path(folder).iterdir()}
        exported.append(sizes(problem) | {"suffix": suffix, "files": files})
    return exported


def _one_highs_thread() -> None:
    """HiGHS keeps the thread count of its first solve, unless a run's options name another."""
    highspy.Highs.resetGlobalScheduler(True)
    highs = highspy.Highs()
    highs.silent()
    highs.setOptionValue("threads", 1)
    highs.run()


def _end_with(supervisor: int, scratch: str) -> None:
    """A study that is killed leaves no solver running, and no temporary file."""
    while psutil.pid_exists(supervisor) and (os.name == "nt" or os.getppid() == supervisor):
        time.sleep(0.2)
    _clear(scratch)
    psutil.Process().kill()


def _clear(scratch: str) -> None:
    kill_all(psutil.Process().children(recursive=True))
    shutil.rmtree(scratch, ignore_errors=True)


if __name__ == "__main__":
    try:
        serve(int(sys.argv[1]), sys.argv[2])
    finally:  # an idle worker learns of the study's end from its pipe
        _clear(sys.argv[2])
