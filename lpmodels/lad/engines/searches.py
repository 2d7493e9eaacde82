"""Which search prices a problem's conjunctions."""

from collections.abc import Mapping

import numpy as np

from lpmodels.lad.models.problem import ConjunctionProblem
from lpmodels.lad.models.regression import PenalisedProblem
from lpmodels.losses.base import Smooth
from lpmodels.pricing.exhaustive import sweep_work
from lpmodels.pricing.histogram import HistogramPricer
from lpmodels.pricing.pricer import TablePricer
from lpmodels.pricing.problem import Admissible
from lpmodels.pricing.table import BinaryTable
from lpmodels.solvers.generation.rounds import SupportsPrice
from lpmodels.solvers.registry import normal_name

BEAM = "beam"
_ANY_WORK, _WORK_A_CELL = 1.5e9, 2000  # what a proof's search may cost: on any table, and a large
_MANY_ROWS = 2000  # from which the sweep beats bnb
_DEEPEST_SWEEP = 3  # beyond it, bnb's pruning is worth more


def provable_degree(table: BinaryTable, degree: int | None) -> int:
    """The most literals, up to ``degree``, for which an exhaustive search is quick enough."""
    most, proved = max(_ANY_WORK, _WORK_A_CELL * table.bins.size), 1
    while proved < (degree or 2 * len(table.names)) and sweep_work(table, proved + 1) <= most:
        proved += 1
    return proved


def is_guessed(problem: ConjunctionProblem, limits: Mapping[int, Admissible]) -> bool:
    """Whether the beam search and Newton's method can go ahead of exact pricing."""
    smooth = isinstance(problem, PenalisedProblem) and isinstance(problem.loss, Smooth)
    return smooth and not limits[1].min_purity and bool(problem.table.names)


def exact_pricer(
    problem: ConjunctionProblem,
    limits: Mapping[int, Admissible],
    pricing: str,
    degree: int | None = None,
    *,
    edited: bool = False,
) -> SupportsPrice:
    """With a ``degree``, it is exact only up to that many literals."""
    table, name = problem.table, normal_name(pricing)
    shallow = (limits[1].max_degree or np.inf) <= _DEEPEST_SWEEP
    large = name in ("auto", "bnb") and shallow and table.rows >= _MANY_ROWS
    # bnb counts the empty conjunction, which an edit can make worth having.
    never_empty = edited and not problem.has_intercept and name in ("auto", "bnb")
    guessed = large and is_guessed(problem, limits)
    if problem.discount or degree or name == BEAM or guessed or never_empty:
        pricer = HistogramPricer(table, limits, problem.discount, degree)
        pricer.relative = not edited and getattr(problem, "signed", False)
        return pricer
    return TablePricer(table, limits, pricing)
