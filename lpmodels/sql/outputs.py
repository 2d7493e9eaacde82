"""What is asked for, and the way to it from scores, with few copies of each score."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from lpmodels.inputs.parameters import check_choice, check_number
from lpmodels.sql.layout import case
from lpmodels.sql.row import Row


@dataclass(frozen=True)
class Request:
    """The options of ``to_sql`` that say what to compute."""

    output: str
    for_class: Any = None
    rank: int = 1
    adverse: Any = None

    def check(self, has_classes: bool) -> None:
        """Refuse an option that the output does not use."""
        of_classes = ["probability"] if has_classes else []
        outputs = ["prediction", "score", *of_classes, "points", "reason"]
        check_choice("output", self.output, outputs)
        check_number("rank", self.rank, least=1, whole=True)
        if self.output != "reason" and (self.rank != 1 or self.adverse is not None):
            raise ValueError("rank and adverse are for output='reason'. Leave them out.")
        if self.for_class is not None and self.output in ("prediction", "reason"):
            raise ValueError(
                f"output={self.output!r} takes no for_class. A reason's class is named by adverse."
            )
        if not has_classes:
            check_choice("adverse", self.adverse, [None, "high", "low"])


def best_class(row: Row, scores: Sequence[str], results: Sequence[str]) -> str:
    """The result of the first class that has the highest score."""
    return case(list(zip(scores[:-1], results, strict=False)), results[-1], row.greatest(scores))


def ordered_class(row: Row, score: str, turns: Sequence[float], results: Sequence[str]) -> str:
    """The result of a score's class, which passes to the next one beyond each turn."""
    conditions = [f"{score} <= {row.number(turn)}" for turn in sorted(turns)]
    return case(list(zip(conditions, results, strict=False)), results[-1])


def ordered_probability(row: Row, score: str, thresholds: np.ndarray, rank: int) -> str:
    """A difference of two logistic functions, as a product. Rank 0 is the lowest class."""
    factors = []
    if rank > 0:
        factors.append(row.odds_share([f"{row.number(thresholds[rank - 1])} - {score}"]))
    if rank < len(thresholds):
        factors.append(row.odds_share([f"{row.number(-thresholds[rank])} + {score}"]))
    if 0 < rank < len(thresholds):
        factors.append(row.number(-np.expm1(thresholds[rank - 1] - thresholds[rank])))
    return " * ".join(factors)
