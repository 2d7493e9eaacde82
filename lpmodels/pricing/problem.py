"""A pricing problem, and what a search of it returns."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from lpmodels.inputs.arrays import finite_vector
from lpmodels.inputs.parameters import check_number
from lpmodels.pricing.conjunction import Conjunction, literals_of
from lpmodels.pricing.linear import LinearTerm
from lpmodels.pricing.table import BinaryTable

CONDITIONS = ("coverage", "purity")


@dataclass(frozen=True, kw_only=True, eq=False)
class Admissible:
    """Which conjunctions are admissible. The empty one and one that covers no row always are."""

    max_degree: int | None = None
    literals: np.ndarray | None = None  # a mask over the literals, by number
    mass: np.ndarray | None = None  # each row's weight in coverage and purity
    min_coverage: float = 0.0  # share of all the mass
    members: np.ndarray | None = None  # the rows of the class for which a pattern speaks
    min_purity: float = 0.0  # the members' share of the mass covered
    barred: frozenset[str] = frozenset()  # columns that may have no linear term

    @classmethod
    def checked(
        cls, rows: int, max_degree: Any, min_coverage: Any, min_purity: Any, members: Any
    ) -> Self:
        check_number("max_degree", max_degree, least=0, whole=True, also=[None])
        check_number("min_coverage", min_coverage, least=0, most=1)
        check_number("min_purity", min_purity, least=0, most=1)
        if min_purity and members is None:
            raise ValueError("min_purity needs members: 1 on the rows of the pattern's class.")
        return cls(
            max_degree=max_degree,
            min_coverage=min_coverage,
            members=None if members is None else finite_vector(members, rows, "members") != 0,
            min_purity=min_purity,
        )

    def admit(self, conjunction: Conjunction, table: BinaryTable) -> bool:
        if isinstance(conjunction, LinearTerm):
            return conjunction.column not in self.barred
        terms, needs = self.conditions(table.rows)
        return bool(
            (self.max_degree is None or conjunction.degree <= self.max_degree)
            and (self.literals is None or self.literals[list(literals_of(conjunction))].all())
            and (terms @ table.cover(conjunction) >= needs).all()
        )

    def conditions(self, rows: int) -> tuple[np.ndarray, np.ndarray]:
        """Coverage and purity, if asked for, as ``terms @ cover >= needs``."""
        if not (self.min_coverage or self.min_purity):
            return np.zeros((0, rows)), np.zeros(0)
        mass = np.ones(rows) if self.mass is None else self.mass / self.mass.mean()
        pure = 1.0 if self.members is None else self.members
        needs = np.array([self.min_coverage * mass.sum(), 0.0]) - 1e-9
        return np.array([mass, mass * (pure - self.min_purity)]), needs


@dataclass(frozen=True, kw_only=True)
class PricingProblem:
    """(S1): find conjunctions that cover more than ``floor`` of ``weights``, net of costs.

    An ``exact`` search seeks the best alone. Another lists many, and may stop early with some.
    """

    weights: np.ndarray
    limits: Admissible
    floor: float
    literal_cost: float = 0.0
    exact: bool = False


@dataclass(frozen=True)
class PricedConjunctions:
    """Conjunctions above the floor with their values, and a bound on any conjunction's value."""

    values: dict[Conjunction, float]
    bound: float
