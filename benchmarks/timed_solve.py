"""One solver on one model file, in a process of its own.

    python timed_solve.py SOLVER MODEL SECONDS [WARM_UP_MODEL ...]

It prints a line when the imports and the warm-up are over, and then the result as JSON. The
solver's own text goes to stderr. GCG runs in another environment, so each solver is imported only
when it is asked for.
"""

import importlib
import json
import os
import sys
import time
from pathlib import Path
from typing import Any

Claim = tuple[str, float | None, float | None]  # the status, the objective and the bound


def _ours(lpmodels: Any, file: Path, deadline: float) -> Claim:
    result = lpmodels.solve(
        file, "branch-and-price", blocks=file.with_suffix(".dec"), time_limit=_left(deadline)
    )
    return str(result.status), result.objective, result.bound


def _gcg(pygcgopt: Any, file: Path, deadline: float) -> Claim:
    gcg = pygcgopt.Model()
    _KEPT.append(gcg)
    gcg.readProblem(str(file))
    gcg.readProblem(str(file.with_suffix(".dec")))
    gcg.setParam("limits/time", _left(deadline))
    gcg.optimize()
    objective = gcg.getObjVal() if gcg.getNSols() else None
    return gcg.getStatus(), objective, gcg.getDualbound()


def _highs(highspy: Any, file: Path, deadline: float) -> Claim:
    highs = highspy.Highs()
    _KEPT.append(highs)
    highs.setOptionValue("threads", 1)
    highs.setOptionValue("mip_rel_gap", 0.0)
    highs.readModel(str(file))
    highs.setOptionValue("time_limit", _left(deadline))
    highs.run()
    info = highs.getInfo()
    status = highs.modelStatusToString(highs.getModelStatus()).lower()
    return status, info.objective_function_value, info.mip_dual_bound


SOLVERS = {"ours": ("lpmodels", _ours), "gcg": ("pygcgopt", _gcg), "highs": ("highspy", _highs)}
_KEPT: list[Any] = []  # so that no rival is charged for freeing its model


def _left(deadline: float) -> float:
    return max(deadline - time.perf_counter(), 1e-3)


def _finite(value: float | None) -> float | None:
    """SCIP's infinity is 1e20."""
    return value if value is not None and abs(value) < 1e19 else None


def _cpu_seconds() -> float:
    times = os.times()
    return time.process_time() + times.children_user + times.children_system


def peak_mb(pid: int) -> float:
    """The most memory that a process has held, as Linux reports it."""
    status = Path(f"/proc/{pid}/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) / 1024


def main() -> None:
    solver, file, seconds, *warm_ups = sys.argv[1:]
    replies = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    package, solve = SOLVERS[solver]
    module = importlib.import_module(package)
    for tiny in warm_ups:
        solve(module, Path(tiny), time.perf_counter() + 600)
    print("ready", file=replies, flush=True)

    cpu, wall = _cpu_seconds(), time.perf_counter()
    status, objective, bound = solve(module, Path(file), wall + float(seconds))
    result = {
        "cpu_seconds": _cpu_seconds() - cpu,
        "wall_seconds": time.perf_counter() - wall,
        "peak_mb": peak_mb(os.getpid()),
        "status": status,
        "objective": _finite(objective),
        "bound": _finite(bound),
    }
    print(json.dumps(result), file=replies, flush=True)
    os._exit(0)  # a crash or a delay in freeing the model would spoil a finished run


if __name__ == "__main__":
    main()
