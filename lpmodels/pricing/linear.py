"""Linear terms: columns of a master that are listed in full, and so need no search."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from lpmodels.inputs.quantities import spelled
from lpmodels.pricing.conjunction import Conjunction

_LEAST_FACTOR = 0.05  # a term that costs nothing would leave no bound


@dataclass(frozen=True, kw_only=True)
class LinearTerm(Conjunction):
    """A column of numbers, clipped to [low, high] and rescaled to [0, 1].

    It stands wherever a conjunction does, with no literal and those values as its cover. A missing
    cell or one of the special ``codes`` counts as ``missing``, and a quantity as
    ``inputs.quantities`` counts its ``kind``.
    """

    column: str
    low: float
    high: float
    missing: float
    kind: str = "number"
    codes: tuple[float, ...] = ()

    @property
    def degree(self) -> int:
        return 1

    @property
    def span(self) -> float:
        return self.high - self.low

    def values(self, numbers: Mapping[str, np.ndarray]) -> np.ndarray:
        return (np.clip(numbers[self.column], self.low, self.high) - self.low) / self.span

    def __str__(self) -> str:
        """What its slope multiplies."""
        low, high = (spelled(end, self.kind) for end in (self.low, self.high))
        clipped = f"clip({self.column}, {low}, {high})"
        if low == "0":
            return clipped
        return f"{clipped} + {low[1:]}" if low.startswith("-") else f"{clipped} - {low}"


def term_factor(values: np.ndarray, shares: np.ndarray) -> float:
    """What multiplies a term's charge: its standard deviation, as RuleFit standardises.

    A term is a mean of rules of one literal, so at their full charge it would never be preferred.
    """
    variance = shares @ (values - shares @ values) ** 2
    return max(float(variance) ** 0.5, _LEAST_FACTOR)


def term_sums(
    terms: Iterable[LinearTerm], numbers: Mapping[str, np.ndarray], v: np.ndarray
) -> np.ndarray:
    """``term.values(numbers) @ v`` for each. A column's terms share the sums up to their ends."""
    up_to: dict[tuple[str, float], float] = {}
    sums, column = [], None
    for term in terms:
        if term.column != column:
            column, least = term.column, numbers[term.column].min()
            x = numbers[column] - least  # which keeps the digits of large numbers
        for end in (term.low, term.high):
            if (column, end) not in up_to:
                up_to[column, end] = np.minimum(x, end - least) @ v
        covered = up_to[column, term.high] - up_to[column, term.low]
        sums.append(covered / term.span)
    return np.array(sums)
