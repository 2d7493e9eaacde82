"""What a user asks of every rule, as limits on the pricing problems."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from lpmodels.inputs.frames import named_column
from lpmodels.inputs.parameters import check_number
from lpmodels.lad.features.attributes import Attribute
from lpmodels.pricing.problem import Admissible


@dataclass(frozen=True, kw_only=True)
class Restrictions:
    """Columns are as the user gave them, until ``on`` has put their names in their place."""

    directions: dict[Any, int]
    exclude: tuple[Any, ...]
    min_coverage: float
    min_purity: float

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> Self:
        """From an estimator's parameters, checked as far as they can be without a table."""
        purity = given.get("min_purity", 0.0)
        check_number("min_purity", purity, least=0, most=1)
        check_number("min_coverage", given["min_coverage"], least=0, most=1)
        directions, exclude = given["directions"], given["exclude"]
        if not isinstance(directions, Mapping | None):
            raise ValueError(f"directions must be a dict like {{'age': +1}}, not {directions!r}.")
        if isinstance(exclude, str) or not isinstance(exclude, Collection | None):
            raise ValueError(f"exclude must be a list of columns, not {exclude!r}.")
        for column, direction in (directions or {}).items():
            if isinstance(direction, bool) or direction not in (1, -1):
                raise ValueError(f"directions[{column!r}] must be +1 or -1, not {direction!r}.")
        return cls(
            directions={column: int(sign) for column, sign in (directions or {}).items()},
            exclude=() if exclude is None else tuple(exclude),
            min_coverage=float(given["min_coverage"]),
            min_purity=float(purity),
        )

    def on(self, columns: pd.Index) -> Self:
        """With each column by its name in this table."""
        directions = {named_column(c, columns, "directions"): x for c, x in self.directions.items()}
        exclude = tuple(named_column(column, columns, "exclude") for column in self.exclude)
        return replace(self, directions=directions, exclude=exclude)

    @property
    def directed(self) -> bool:
        """Whether a rule that may raise the score is thereby not free to lower it."""
        return bool(self.directions or self.min_purity)

    def direction(self, attribute: Attribute) -> int:
        """+1 or -1 if it is monotone, else 0."""
        return attribute.direction(self.directions.get(attribute.name, 0))

    def literals(self, attributes: Sequence[Attribute], sign: int) -> np.ndarray | None:
        """A rule that raises the score may only ask for more of what must raise it."""
        if not self.directions:
            return None
        allowed = [np.ones(0, bool)]
        for attribute in attributes:
            rising = sign * self.direction(attribute)
            if rising:
                attribute.check_direction()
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
                barred=frozenset(name for name, x in self.directions.items() if x != sign),
            )
            for sign in (1, -1)
        }
