"""What a user asks of every rule, as limits on the pricing problems."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from lpmodels.inputs.parameters import check_number
from lpmodels.lad.features.attributes import Attribute, Levels
from lpmodels.pricing.problem import Admissible


@dataclass(frozen=True, kw_only=True)
class Restrictions:
    monotone: dict[str, int]
    exclude: tuple[str, ...]
    min_coverage: float
    min_purity: float

    @classmethod
    def of(cls, given: Mapping[str, Any], columns: pd.Index) -> Self:
        """The estimator's parameters, checked against the table's columns."""
        purity = given.get("min_purity", 0.0)
        check_number("min_purity", purity, least=0, most=1)
        check_number("min_coverage", given["min_coverage"], least=0, most=1)
        monotone, exclude = given["monotone"], given["exclude"]
        if not isinstance(monotone, Mapping | None):
            raise ValueError(f"monotone must be a dict like {{'income': +1}}, not {monotone!r}.")
        if isinstance(exclude, str) or not isinstance(exclude, Collection | None):
            raise ValueError(f"exclude must be a list of columns, not {exclude!r}.")
        for column, direction in (monotone or {}).items():
            if isinstance(direction, bool) or direction not in (1, -1):
                raise ValueError(f"monotone[{column!r}] must be +1 or -1, not {direction!r}.")
        return cls(
            monotone={_named(c, columns, "monotone"): int(d) for c, d in (monotone or {}).items()},
            exclude=tuple(
                _named(c, columns, "exclude") for c in (() if exclude is None else exclude)
            ),
            min_coverage=float(given["min_coverage"]),
            min_purity=float(purity),
        )

    @property
    def directed(self) -> bool:
        """Whether a rule that may raise the score is thereby not free to lower it."""
        return bool(self.monotone or self.min_purity)

    def literals(self, attributes: Sequence[Attribute], sign: int) -> np.ndarray | None:
        """A rule that raises the score may only ask for more of what must raise it."""
        if not self.monotone:
            return None
        allowed = [np.ones(0, bool)]
        for attribute in attributes:
            rising = sign * self.monotone.get(attribute.name, 0)
            if rising and isinstance(attribute, Levels) and not attribute.in_order:
                raise ValueError(
                    f"monotone needs an order in column {attribute.name!r}. Make it numbers or an "
                    "ordered categorical."
                )
            allowed.append(np.tile([rising >= 0, rising <= 0], attribute.width))
        return np.concatenate(allowed)

    def limits(
        self,
        attributes: Sequence[Attribute],
        degree: int | None,
        weights: np.ndarray,
        positive: np.ndarray | None,
    ) -> dict[int, Admissible]:
        return {
            sign: Admissible(
                max_degree=degree,
                literals=self.literals(attributes, sign),
                mass=weights,
                min_coverage=self.min_coverage,
                members=None if positive is None else positive == (sign > 0),
                min_purity=self.min_purity,
            )
            for sign in (1, -1)
        }


def _named(column: Any, columns: pd.Index, parameter: str) -> str:
    if str(column) in columns:
        return str(column)
    if isinstance(column, int | np.integer) and 0 <= column < len(columns):
        return str(columns[column])
    raise ValueError(f"{parameter} names the column {column!r}, which X does not have.")
