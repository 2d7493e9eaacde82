"""The runs of the branch-and-price benchmark: the check of their claims, and their tables."""

import statistics
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from benchmarks.measure import figure, verdict

TITLES = {"ours": "Ours", "gcg": "GCG", "highs": "HiGHS"}
SHIFT, MOST_RATIO, MOST_MB = 1.0, 0.5, 2048
_TOLERANCE = 1e-5  # of the optimum


@dataclass(frozen=True)
class Run:
    instance: str
    solver: str
    limit: float
    optimum: float
    maximize: bool
    status: str
    cpu_seconds: float | None = None
    wall_seconds: float | None = None
    peak_mb: float | None = None
    objective: float | None = None
    bound: float | None = None
    message: str = ""

    @property
    def family(self) -> str:
        return self.instance.partition("/")[0]

    @property
    def fault(self) -> str:
        """The claim that the known optimum contradicts, if there is one."""
        slack = _TOLERANCE * max(1, abs(self.optimum))
        sign = -1 if self.maximize else 1
        if self.status == "inforunbd" or "infeasible" in self.status or "unbounded" in self.status:
            return f"the status {self.status}"
        if self.objective is not None and sign * (self.optimum - self.objective) > slack:
            return f"a solution of {self.objective:.10g}"
        if self.bound is not None and sign * (self.bound - self.optimum) > slack:
            return f"a bound of {self.bound:.10g}"
        reached = self.objective is not None and abs(self.objective - self.optimum) <= slack
        if self.status == "optimal" and not reached:
            return f"an optimum of {self.objective}"
        return ""

    @property
    def proved(self) -> bool:
        in_time = self.wall_seconds is not None and self.wall_seconds <= self.limit
        return self.status == "optimal" and in_time and not self.fault

    def charged(self, clock: str) -> float:
        """A miss counts as the limit."""
        return getattr(self, clock) if self.proved else self.limit

    @property
    def cell(self) -> str:
        if self.fault:
            return "**wrong**"
        if self.proved:
            return f"{self.cpu_seconds:.2f} s"
        if self.status in ("killed", "failed"):
            return self.status
        if self.status == "optimal":
            return "late"
        if self.objective is None:
            return "no solution"
        if self.bound is None:
            return f"{self.objective:.10g}, no bound"
        return f"{abs(self.objective - self.bound) / max(abs(self.objective), 1e-9):.2%}"


def shifted_mean(seconds: Iterable[float]) -> float:
    return statistics.geometric_mean(each + SHIFT for each in seconds) - SHIFT


def report(runs: list[Run]) -> Iterator[str]:
    """Markdown. Each solver has one run on each instance, in the same order."""
    by_solver: dict[str, list[Run]] = {}
    for run in runs:
        by_solver.setdefault(run.solver, []).append(run)
    yield from _instances(by_solver)
    yield from _families(by_solver)
    if {"ours", "gcg"} <= by_solver.keys():
        yield from _means(by_solver["ours"], by_solver["gcg"])
    if "ours" in by_solver:
        yield from _targets(by_solver)
    yield ""
    for run in runs:
        who = f"{TITLES[run.solver]} on {run.instance}"
        if run.fault:
            yield f"- {who} claims {run.fault}, but the optimum is {run.optimum:g}."
        elif run.message:
            yield f"- {who} {run.status}: {run.message}"


def _table(header: list[str], rows: Iterable[list[str]]) -> Iterator[str]:
    yield ""
    yield f"| {' | '.join(header)} |"
    yield "|---" + "|--:" * (len(header) - 1) + "|"
    yield from (f"| {' | '.join(row)} |" for row in rows)


def _instances(by_solver: dict[str, list[Run]]) -> Iterator[str]:
    rows = [
        [runs[0].instance, f"{runs[0].optimum:g}", *(run.cell for run in runs)]
        for runs in zip(*by_solver.values(), strict=True)
    ]
    return _table(["Instance", "Optimum", *(TITLES[name] for name in by_solver)], rows)


def _proofs(runs: list[Run], family: str | None = None) -> int:
    return sum(run.proved for run in runs if family in (None, run.family))


def _peak(runs: list[Run]) -> float:
    return max(run.peak_mb or 0 for run in runs)


def _families(by_solver: dict[str, list[Run]]) -> Iterator[str]:
    every = list(by_solver.values())
    families = [run.family for run in every[0]]
    rows = [
        [family, str(families.count(family)), *(str(_proofs(runs, family)) for runs in every)]
        for family in dict.fromkeys(families)
    ]
    rows.append(["All", str(len(families)), *(str(_proofs(runs)) for runs in every)])
    rows.append(["Peak memory, MB", "", *(figure(_peak(runs)) for runs in every)])
    return _table(["Proofs", "Instances", *(TITLES[name] for name in by_solver)], rows)


def _means(ours: list[Run], gcg: list[Run]) -> Iterator[str]:
    pairs = [pair for pair in zip(ours, gcg, strict=True) if any(run.proved for run in pair)]
    if not pairs:
        return
    rows = []
    for title, clock in [("CPU", "cpu_seconds"), ("Wall", "wall_seconds")]:
        mine = shifted_mean(run.charged(clock) for run, _ in pairs)
        theirs = shifted_mean(run.charged(clock) for _, run in pairs)
        met = verdict(mine <= MOST_RATIO * theirs)
        rows.append([f"{title} seconds", *map(figure, (mine, theirs, mine / theirs)), met])
    mean = f"Geometric mean, shifted by {SHIFT:g} s, of the {len(pairs)} that either proves"
    yield from _table([mean, "Ours", "GCG", "Ratio", f"At most {MOST_RATIO:g}"], rows)


def _targets(by_solver: dict[str, list[Run]]) -> Iterator[str]:
    ours, met = by_solver["ours"], {}
    if gcg := by_solver.get("gcg"):
        met["As many proofs as GCG in each family"] = all(
            _proofs(ours, run.family) >= _proofs(gcg, run.family) for run in ours
        )
    if highs := by_solver.get("highs"):
        met["As many proofs as HiGHS in all"] = _proofs(ours) >= _proofs(highs)
    met["A solution of every instance"] = all(run.objective is not None for run in ours)
    met["No wrong claim"] = not any(run.fault for run in ours)
    met[f"Under {MOST_MB:,} MB"] = all(run.peak_mb and run.peak_mb < MOST_MB for run in ours)
    return _table(["Target", "Met"], ([target, verdict(ok)] for target, ok in met.items()))
