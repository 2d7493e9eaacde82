"""The driver against a hand-written loop on highspy, with the same pricer, in CPU time."""

import statistics
import time
from collections.abc import Iterator
from typing import Any

import highspy
import numpy as np
import pyomo.environ as pyo

import lpmodels as lp
from benchmarks.measure import Row, slower

ROLL, SEEDS, REPEATS, MOST = 1000, 3, 3, 2


def driver() -> Iterator[Row]:
    for count in (40, 120):
        ours, theirs, statuses = 0.0, 0.0, []
        for seed in range(SEEDS):
            rng = np.random.default_rng(seed)
            widths = rng.choice(np.arange(ROLL // 20, ROLL // 2), count, replace=False)
            demand, seconds = rng.integers(1, 100, count).astype(float), []
            for _ in range(REPEATS):
                began = time.process_time()
                outcome = _driven(widths, demand)
                between = time.process_time()
                optimum = _by_hand(widths, demand)
                seconds.append((between - began, time.process_time() - between))
            np.testing.assert_allclose(outcome.objective or 0.0, optimum, rtol=2e-6)
            ours += statistics.median(pair[0] for pair in seconds)
            theirs += statistics.median(pair[1] for pair in seconds)
            statuses.append(outcome.status)
        yield slower(f"Cutting stock, {count} widths", ours, theirs, MOST, *statuses)


def _knapsack(widths: np.ndarray, prices: np.ndarray) -> tuple[float, np.ndarray]:
    """The best pattern and its value, by dynamic programming over the roll's length."""
    best, last = np.zeros(ROLL + 1), np.full(ROLL + 1, -1)
    for i in np.flatnonzero(prices > 0):
        width, price = int(widths[i]), prices[i]
        while width <= ROLL:  # 1, 2, 4, ... pieces
            longer = best[:-width] + price
            last[width:][longer > best[width:]] = i
            np.maximum(best[width:], longer, out=best[width:])
            width, price = 2 * width, 2 * price
    pattern, left = np.zeros(len(widths)), ROLL
    while last[left] >= 0:
        pattern[last[left]] += 1
        left -= widths[last[left]]
    return float(best[-1]), pattern


class _Patterns:
    cost_range = (1, 1)

    def __init__(self, widths: np.ndarray, rows: list[Any]) -> None:
        self._widths, self._rows = widths, rows

    def price(self, duals: Any, time_limit: float | None) -> lp.Priced:
        value, pattern = _knapsack(self._widths, duals.of(self._rows))
        column = lp.ModelColumn(pattern.tobytes(), 1, self._rows, pattern)
        return lp.Priced(columns=[column], bounds=[value - duals.cost_weight])


def _driven(widths: np.ndarray, demand: np.ndarray) -> lp.Outcome:
    m = pyo.ConcreteModel()
    m.cut = pyo.Expression(initialize=0)
    m.demand = pyo.Constraint(range(len(widths)), rule=lambda m, i: m.cut >= demand[i])
    master, rows = lp.ModelMaster(m), list(m.demand.values())
    master.add(lp.ModelColumn(i, 1, [rows[i]], [ROLL // w]) for i, w in enumerate(widths))
    return lp.generate_columns(master, _Patterns(widths, rows))


def _by_hand(widths: np.ndarray, demand: np.ndarray) -> float:
    highs: Any = highspy.Highs()
    highs.setOptionValue("output_flag", False)
    for i, width in enumerate(widths):
        highs.addRow(demand[i], np.inf, 0, [], [])
        highs.addCol(1, 0, np.inf, 1, [i], [ROLL // width])
    while True:
        highs.run()
        value, pattern = _knapsack(widths, np.array(highs.getSolution().row_dual))
        if value <= 1 + 1e-6:
            return highs.getObjectiveValue()
        cut = np.flatnonzero(pattern)
        highs.addCol(1, 0, np.inf, len(cut), cut, pattern[cut])
