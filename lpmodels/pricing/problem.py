"""A pricing problem, and what a search of it returns."""

from dataclasses import dataclass

import numpy as np

from lpmodels.pricing.conjunction import Conjunction


@dataclass(frozen=True, kw_only=True)
class Limits:
    """Which conjunctions are admissible. The empty one and one that covers no row always are."""

    max_degree: int | None = None


@dataclass(frozen=True, kw_only=True)
class Request:
    """(S1): find conjunctions that cover more than ``floor`` of ``weights``, net of costs.

    An ``exact`` search seeks the best alone. Another lists many, and may stop early with some.
    """

    weights: np.ndarray
    limits: Limits
    floor: float
    literal_cost: float = 0.0
    exact: bool = False


@dataclass(frozen=True)
class Finds:
    """Conjunctions above the floor with their values, and a bound on any conjunction's value."""

    values: dict[Conjunction, float]
    bound: float
