"""What a user asks of every rule, as limits on the pricing problems."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from lpmodels.inputs.frames import named_column
from lpmodels.inputs.parameters import check_number
from lpmodels.lad.features.attributes import Attribute, Levels, Missing
from lpmodels.pricing.problem import Admissible
from solvers.spellings import one_spelling


@dataclass(frozen=True, kw_only=True)
class Restrictions:
    monotone: dict[str, int]
    exclude: tuple[str, ...]
    min_coverage: float
    min_purity: float
    cuts: tuple[str, ...] = ()  # the columns whose cuts are the user's own

    @classmethod
    def of(cls, given: Mapping[str, Any], columns: pd.Index) -> Self:
        """The estimator's parameters, checked against the table's columns."""
        purity = given.get("min_purity", 0.0)
        check_number("min_purity", purity, least=0, most=1)
        check_number("min_coverage", given["min_coverage"], least=0, most=1)
        name, monotone = one_spelling(directions=given["directions"], monotone=given["monotone"])
        exclude = given["exclude"]
        if not isinstance(monotone, Mapping | None):
            raise ValueError(f"{name} must be a dict like {{'income': +1}}, not {monotone!r}.")
        if isinstance(exclude, str) or not isinstance(exclude, Collection | None):
            raise ValueError(f"exclude must be a list of columns, not {exclude!r}.")
        for column, direction in (monotone or {}).items():
            if isinstance(direction, bool) or direction not in (1, -1):
                raise ValueError(f"{name}[{column!r}] must be +1 or -1, not {direction!r}.")
        return cls(
            monotone={named_column(c, columns, name): int(d) for c, d in (monotone or {}).items()},
            exclude=tuple(
                named_column(c, columns, "exclude") for c in (() if exclude is None else exclude)
            ),
            min_coverage=float(given["min_coverage"]),
            min_purity=float(purity),
            cuts=tuple(named_column(c, columns, "cuts") for c in given["cuts"] or ()),
        )

    @property
    def directed(self) -> bool:
        """Whether a rule that may raise the score is thereby not free to lower it."""
        return bool(self.monotone or self.min_purity)

    def direction(self, attribute: Attribute) -> int:
        """+1 or -1 if it is monotone, else 0. A blank is neither more nor less than a value."""
        return 0 if isinstance(attribute, Missing) else self.monotone.get(attribute.name, 0)

    def literals(self, attributes: Sequence[Attribute], sign: int) -> np.ndarray | None:
        """A rule that raises the score may only ask for more of what must raise it."""
        if not self.monotone:
            return None
        allowed = [np.ones(0, bool)]
        for attribute in attributes:
            rising = sign * self.direction(attribute)
            if rising and isinstance(attribute, Levels) and not attribute.in_order:
                raise ValueError(
                    f"A monotone direction needs an order in column {attribute.name!r}. "
                    "Make it numbers or an ordered categorical."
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
                barred=frozenset(name for name, x in self.monotone.items() if x != sign),
            )
            for sign in (1, -1)
        }
