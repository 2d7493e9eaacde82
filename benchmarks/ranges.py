"""How often a 90% range holds the value of the capacity that generated the data."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit

import lpmodels as lp
from benchmarks.measure import Row

_NAMES = ["a", "b", "c", "d"]
_TABLES = 200


def _planted(random: np.random.Generator) -> lp.Capacity:
    """Random weights on a, b, c, min(a, b) and max(b, c). The criterion d has none."""
    a, b, c, low, high = random.dirichlet(np.ones(5))
    return lp.Capacity(
        {"a": a, "b": b + high, "c": c + high, "d": 0.0, ("a", "b"): low, ("b", "c"): -high}
    )


def _fitted(kind: str, X: pd.DataFrame, C: np.ndarray, random: np.random.Generator) -> Any:
    """With the default tuning, on the true scales and directions."""
    raw: dict[str, Any] = {"scale": None, "directions": None}
    if kind == "classes":
        return lp.ChoquisticClassifier(**raw).fit(X, random.random(len(X)) < expit(10 * C - 5))
    if kind == "scores":
        return lp.ChoquetRegressor(**raw).fit(X, 10 * C + random.normal(size=len(X)))
    pairs = np.column_stack([np.arange(len(X)), np.roll(np.arange(len(X)), 1)])
    won = random.random(len(X)) < expit(10 * (C - np.roll(C, 1)))
    return lp.ChoquetRanker(**raw).fit(X, np.where(won[:, None], pairs, pairs[:, ::-1]))


def ranges() -> Iterator[Row]:
    for kind in ("classes", "scores", "pairs"):
        for rows in (40, 400):
            random, held = np.random.default_rng(0), []
            for _ in range(_TABLES):
                truth = _planted(random)
                X = pd.DataFrame(random.random((rows, 4)), columns=_NAMES)
                model = _fitted(kind, X, truth.choquet(X), random)
                found = model.shapley_ranges(), model.interaction_ranges(pairs=[("a", "b")])
                low, high = np.vstack([each[["low", "high"]] for each in found]).T
                values = np.append(truth.shapley()[_NAMES], truth.interaction(("a", "b")))
                held.append((low - 1e-6 <= values) & (values <= high + 1e-6))
            shares = np.mean(held, axis=0)
            rest = f"{shares[3]:.1%} for a Shapley value of 0, {shares[4]:.1%} for an interaction"
            yield Row(
                f"Coverage of 90% ranges: {rows} {kind}", f"{shares[:3].mean():.1%}", rest, ""
            )
