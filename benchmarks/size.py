"""Time and memory on large generated tables. Each fit has a fresh process."""

import multiprocessing
import resource
import sys
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from statistics import median
from typing import Any, NamedTuple

import lpmodels as lp
from benchmarks.data import LAD, PAPER, split
from benchmarks.measure import Row, duration, figure, once, slower, verdict
from lpmodels.datasets.generated import classification_table, monotone_table, regression_table

CAP = 600.0
FEW, MANY, MOST = 5_000, 50_000, 100_000
WIDE = (10_000, 200)
TABLES = {
    "LADClassifier": classification_table,
    "LADRegressor": regression_table,
    "ChoquisticClassifier": monotone_table,
}


class Run(NamedTuple):
    seconds: float
    status: str
    peak: float  # MB, of the whole process
    growth: float  # MB that the table and the fit added to the peak of a small fit


def scaling() -> Iterator[Row]:
    for name in TABLES:
        few, many = _isolated(name, FEW, 20), _isolated(name, MANY, 20)
        work = f"{_title(name, MANY)} on {MANY:,} rows against {FEW:,}, 20 attributes"
        yield slower(work, many.seconds, few.seconds, 15, many.status, few.status)
        ratio = many.growth / max(few.growth, 1)
        yield Row(
            f"The same: peak memory above that of a 200-row fit, `{name}`",
            f"{many.growth:,.0f} MB",
            f"{few.growth:,.0f} MB",
            f"{figure(ratio)}x the memory",
            f"at most {MANY / FEW:g}x",
            verdict(ratio <= MANY / FEW, many.status, few.status),
        )


def large() -> Iterator[Row]:
    for name, rows, attributes in [
        *((n, MOST, 30) for n in TABLES),
        ("ChoquisticClassifier", *WIDE),
    ]:
        run = _isolated(name, rows, attributes)
        yield Row(
            f"{_title(name, rows)} on {rows:,} rows of {attributes} attributes",
            f"{duration(run.seconds)}, {run.peak:,.0f} MB",
            target="a proof in under 2 GB",
            met=verdict(run.peak < 2000, run.status),
        )


def defaults() -> Iterator[Row]:
    for name in TABLES:
        run = _isolated(name, MOST, 30, tuned=True)
        ours = f"{duration(run.seconds)}, {run.peak:,.0f} MB"
        yield Row(
            f"`{name}()` on {MOST:,} rows of 30 attributes", ours, met=verdict(True, run.status)
        )


def _parameters(name: str, rows: int) -> dict[str, Any]:
    if name == "ChoquisticClassifier":
        return PAPER | {"k": 2, "penalty": rows / 1000}
    if name == "LADClassifier":
        return LAD | {"nu": 0.5}
    return LAD | {"loss": "absolute", "penalty": rows / 250}


def _title(name: str, rows: int) -> str:
    chosen = [f"{k}={v!r}" for k, v in _parameters(name, rows).items() if k not in LAD]
    return f"`{name}({', '.join(chosen)})`"


def _isolated(name: str, rows: int, attributes: int, tuned: bool = False) -> Run:
    _fit(name, 200, 5, tuned)  # fills numba's cache, so that the child's peak is not the compiler's
    # A spawned child would inherit this process's ru_maxrss; the fork server's child does not.
    with ProcessPoolExecutor(1, multiprocessing.get_context("forkserver")) as pool:
        return pool.submit(_measure, name, rows, attributes, tuned).result()


def _measure(name: str, rows: int, attributes: int, tuned: bool) -> Run:
    _fit(name, 200, 5, tuned)
    before = _peak()
    seconds, status = _fit(name, rows, attributes, tuned)
    peak = _peak()
    if seconds < 1:
        seconds = median([seconds, *(_fit(name, rows, attributes, tuned)[0] for _ in range(2))])
    return Run(min(seconds, CAP), status, peak, peak - before)


def _fit(name: str, rows: int, attributes: int, tuned: bool) -> tuple[float, str]:
    model = getattr(lp, name)(time_limit=CAP, **({} if tuned else _parameters(name, rows)))
    return once(model.fit, *split(TABLES[name](rows, attributes))).seconds, model.status_


def _peak() -> float:
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6
