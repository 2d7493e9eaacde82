"""Timing, running a peer, and the rows of the table."""

import json
import os
import platform
import re
import statistics
import subprocess
import time
from collections.abc import Callable, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

HEADER = "| Work | Ours | Against | Ratio | Target | Met |\n|---|--:|--:|--:|---|---|"
_THREADS = ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NUMBA_NUM_THREADS"]
# The environment of a timed process. The safe path keeps this folder's modules from hiding those
# that it imports.
ONE_THREAD = dict.fromkeys(_THREADS, "1") | {"PYTHONSAFEPATH": "1"}


class Row(NamedTuple):
    work: str
    ours: str = ""
    against: str = ""
    ratio: str = ""
    target: str = ""
    met: str = ""


class Timed(NamedTuple):
    seconds: float
    result: Any


def once(work: Callable[..., Any], *args: Any, **options: Any) -> Timed:
    began = time.perf_counter()
    result = work(*args, **options)
    return Timed(time.perf_counter() - began, result)


def timed(work: Callable[..., Any], *args: Any, **options: Any) -> Timed:
    """After a warm-up, the median of up to nine runs: as many as begin within half a second."""
    work(*args, **options)
    seconds: list[float] = []
    while len(seconds) < 9 and sum(seconds) < 0.5:
        run = once(work, *args, **options)
        seconds.append(run.seconds)
    return Timed(statistics.median(seconds), run.result)


def ask_peer(python: str, script: Path, job: dict[str, Any]) -> Any:
    """Run a script with another environment's Python, on one thread. Both ways it is JSON."""
    reply = subprocess.run(
        [python, script],
        input=json.dumps(job),
        stdout=subprocess.PIPE,
        env=os.environ | ONE_THREAD,
        text=True,
        check=True,
    )
    return json.loads(reply.stdout)


def mean_and_error(differences: Sequence[float], folds: int) -> tuple[float, float]:
    """The mean of paired differences over repeats of so many folds, and its standard error.

    The folds share training rows, so the variance has Nadeau and Bengio's correction: the ratio of
    held-out rows to training rows is added to 1 / n.
    """
    variance = statistics.variance(differences) * (1 / len(differences) + 1 / (folds - 1))
    return statistics.fmean(differences), variance**0.5


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def duration(seconds: float) -> str:
    return f"{figure(1000 * seconds)} ms" if seconds < 1 else f"{figure(seconds)} s"


def verdict(met: bool, *statuses: str) -> str:
    """A time counts only if each of our runs behind it ended with a proof."""
    if unproved := sorted({str(status) for status in statuses} - {"optimal"}):
        return f"no: {', '.join(unproved)}"
    return "yes" if met else "no"


def slower(work: str, ours: float, against: float, most: float | None, *statuses: str) -> Row:
    """Our time as a multiple of the other. With ``most=None`` the row is part of a total."""
    row = Row(work, duration(ours), duration(against), f"{figure(ours / against)}x the time")
    if most is None:
        return row
    return row._replace(target=f"at most {most:g}x", met=verdict(ours <= most * against, *statuses))


def faster(work: str, ours: Timed, against: Timed, least: float, status: str, cap: float) -> Row:
    """A run that reached its cap counts as the cap, which makes the ratio a lower bound."""
    capped, ratio = against.seconds >= cap, min(against.seconds, cap) / ours.seconds
    met = verdict(ratio >= least, status)
    return Row(
        work,
        duration(ours.seconds),
        f"{duration(cap)} (cap)" if capped else duration(against.seconds),
        f"{'over ' * capped}{figure(ratio)}x faster",
        f"at least {least:,}x",
        "not shown within the cap" if capped and met == "no" else met,
    )


def hardware() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.*)", cpuinfo.read_text()) if cpuinfo.exists() else None
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / 1e9
    packages = ["lpmodels", "pyomo", "highspy", "casadi", "numba", "numpy", "scikit-learn"]
    return (
        f"{named[1] if named else platform.machine()}, {cores} cores, {memory:.0f} GB, "
        f"{platform.system()}; Python {platform.python_version()}, "
        + ", ".join(f"{package} {version(package)}" for package in packages)
    )
