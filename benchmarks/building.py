"""Builders and exports: the time for each non-zero should not grow with the rows or the zeros."""

from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pyomo.environ as pyo
from pyomo.core.expr import identify_variables

import lpmodels as lp
from benchmarks.measure import Row, duration, figure, timed, verdict

Shape = tuple[int, int, float]  # rows, columns, share of ones
Builder = Callable[[np.ndarray, np.ndarray], pyo.ConcreteModel]

SMALL, LONG, SPARSE = (400, 20, 0.5), (4000, 20, 0.5), (400, 200, 0.05)
MOST = 2  # a quadratic cost, or one for each zero, tends to 10


def _literals(B: np.ndarray) -> list[lp.Conjunction]:
    return [lp.Conjunction(ones=(j,)) for j in range(B.shape[1])]


def _margin(B: np.ndarray, u: np.ndarray) -> pyo.ConcreteModel:
    return lp.margin_master(B, u > 0, _literals(B)[::2], _literals(B)[1::2], nu=0.5)


def _lar(B: np.ndarray, u: np.ndarray) -> pyo.ConcreteModel:
    return lp.lar_master(B, u, _literals(B), penalty=1)


def _pricing(B: np.ndarray, u: np.ndarray) -> pyo.ConcreteModel:
    return lp.pricing_model(B, u, max_degree=3)


def _choquistic(B: np.ndarray, u: np.ndarray) -> pyo.ConcreteModel:
    return lp.choquistic_model(B[:, :8] * np.abs(u)[:, None], u > 0, k=2, penalty=1)


def builders() -> Iterator[Row]:
    longer, sparser = "10 times the rows", "10 times the columns, as many ones"
    yield from _compare("margin_master", _margin, ".lp", {longer: LONG, sparser: SPARSE})
    yield from _compare("lar_master", _lar, ".mps", {longer: LONG, sparser: SPARSE})
    yield from _compare("pricing_model", _pricing, ".lp", {longer: LONG})
    yield from _compare("choquistic_model", _choquistic, ".nl", {longer: LONG})


def _compare(name: str, build: Builder, suffix: str, shapes: dict[str, Shape]) -> Iterator[Row]:
    few, before = _measure(build, suffix, SMALL)
    for change, shape in shapes.items():
        many, after = _measure(build, suffix, shape)
        for step, small, big in zip(["Build", f"Export {suffix} of"], before, after, strict=True):
            ratio = (big / many) / (small / few)
            yield Row(
                f"{step} `{name}`, {change}: {many:,} non-zeros against {few:,}",
                duration(big),
                duration(small),
                f"{figure(ratio)}x the time a non-zero",
                f"at most {MOST}x",
                verdict(ratio <= MOST),
            )


def _measure(build: Builder, suffix: str, shape: Shape) -> tuple[int, list[float]]:
    """The model's non-zeros, and the seconds to build and to export it."""
    rows, columns, share = shape
    rng = np.random.default_rng(0)
    B = (rng.random((rows, columns)) < share).astype(float)
    built = timed(build, B, rng.uniform(-1, 1, rows))
    with TemporaryDirectory() as folder:
        exported = timed(lp.export, built.result, Path(folder, f"model{suffix}"))
    parts = built.result.component_data_objects([pyo.Constraint, pyo.Objective], active=True)
    nonzeros = sum(1 for part in parts for _ in identify_variables(part.expr))
    return nonzeros, [built.seconds, exported.seconds]
