"""Against pricing by MILP. The sets are small ones, since the MILP's cap grows with our time."""

import math
from collections.abc import Iterator

import numpy as np

import lpmodels as lp
from benchmarks.data import LAD, two_classes
from benchmarks.measure import Row, Timed, faster, once, timed
from lpmodels.pricing.pricer import Prices
from lpmodels.pricing.table import BinaryTable

SETS = ["voting", "hepatitis", "heart", "breast-w"]
COVER_SETS = {"voting": 3, "heart": 2, "pima": 2, "breast-w": 2, "credit-a": 2}  # with the degree
NU = 0.2
LONGEST_CAP = 45.0


class Recorder(lp.ConjunctionPricer):
    """Keeps the row weights of each round."""

    def __init__(self, B: np.ndarray, max_degree: int) -> None:
        super().__init__(B, max_degree=max_degree)
        self.weights: list[np.ndarray] = []

    def price(self, duals: Prices, time_limit: float | None) -> lp.Priced:
        self.weights.append(duals.weights.copy())
        return super().price(duals, time_limit)


def pricing() -> Iterator[Row]:
    """Both sides start from the 0/1 matrix, so the MILP's time includes building it."""
    for name in SETS:
        X, y = two_classes(name)
        B = lp.Binarizer(max_cuts=9).fit_transform(X)
        recorder = Recorder(B, max_degree=3)
        lp.generate_columns(lp.MarginMaster(B, y, nu=NU), recorder, gap=0.01)
        weights = recorder.weights[len(recorder.weights) // 2]
        ours = timed(lp.best_conjunction, B, weights, max_degree=3, solver="bnb")
        lp.best_conjunction(B[:20], weights[:20], max_degree=1, solver="highs")  # warm-up
        cap = _cap(ours, 1000)
        milp = once(lp.best_conjunction, B, weights, max_degree=3, solver="highs", time_limit=cap)
        _agree(name, ours.result.value, milp.result.value, milp.result.status, 1e-4)
        work = f"`bnb` against HiGHS, degree 3, the middle round's duals at nu={NU}: {name}"
        yield faster(work, ours, milp, 1000, ours.result.status, cap)


def textbook() -> Iterator[Row]:
    """Ours starts from the raw table, and the textbook loop from the 0/1 matrix."""
    for name in SETS:
        X, y = two_classes(name)
        B, labels = lp.Binarizer(max_cuts=9).fit_transform(X), y.to_numpy()
        ours = timed(lp.LADClassifier(nu=NU, **LAD).fit, X, y)
        _textbook_loop(B, labels, 0.2)  # warm-up
        cap = _cap(ours, 100)
        loop = once(_textbook_loop, B, labels, cap)
        if loop.result.solution is not None:
            _agree(name, ours.result.objective_, loop.result.objective, loop.result.status, 0.01)
        work = f"A fit against the textbook loop, degree 2, nu={NU}, gap 1%: {name}"
        yield faster(work, ours, loop, 100, ours.result.status_, cap)


def _textbook_loop(B: np.ndarray, y: np.ndarray, cap: float) -> lp.Outcome:
    master = lp.MarginMaster(B, y, nu=NU, warm=False)
    pricer = lp.ConjunctionPricer(B, max_degree=2, solver="highs")
    return lp.generate_columns(master, pricer, gap=0.01, time_limit=cap)


def _cap(ours: Timed, target: float) -> float:
    return min(1.5 * target * ours.seconds, LONGEST_CAP)


def _agree(name: str, ours: float, theirs: float, status: str, tolerance: float) -> None:
    if status == "optimal" and not math.isclose(ours, theirs, rel_tol=tolerance):
        raise RuntimeError(f"Two optima differ on {name}: ours is {ours}, the MILP's {theirs}.")


def cover() -> Iterator[Row]:
    """Ours starts from the raw table. The MILP's time leaves out listing and building it."""
    for name, degree in COVER_SETS.items():
        X, y = two_classes(name)
        fit = lp.LADClassifier(loss="hamming", max_rules=5, max_degree=degree, max_cuts=9).fit
        ours, B = timed(fit, X, y), lp.Binarizer(max_cuts=9).fit_transform(X)
        table = BinaryTable.from_matrix(B)
        distinct = {table.cover(c).tobytes(): c for c in reversed(lp.all_conjunctions(B, degree))}
        model = lp.cover_master(B, y, list(distinct.values()), max_rules=5)
        whole = once(lp.solve, model, "highs", time_limit=LONGEST_CAP)
        _agree(name, ours.result.objective_, whole.result.objective, whole.result.status, 1e-6)
        work = f"5 rules against HiGHS on all {len(distinct):,} distinct conjunctions: {name}"
        yield faster(work, ours, whole, 1, ours.result.status_, LONGEST_CAP)
