"""The instance library: seeded Pyomo models of each problem, on generated data.

No solver takes part in making one, so an instance is the same wherever it is built. Its best known
value is in ``instances/catalogue.csv``. A published instance never changes: add a new one instead.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
import pandas as pd
import pyomo.environ as pyo

from lpmodels.choquet.models.choquistic import choquistic_model
from lpmodels.datasets.combinatorial import random_assignment, random_bin_packing, random_colouring
from lpmodels.datasets.generated import classification_table, monotone_table, regression_table
from lpmodels.lad.features.binarizer import Binarizer
from lpmodels.lad.models.cover import cover_master
from lpmodels.lad.models.margin import margin_master
from lpmodels.lad.models.regression import lar_master
from lpmodels.pricing.conjunction import Conjunction
from lpmodels.pricing.model import FORMS, pricing_model
from lpmodels.pricing.table import BinaryTable, all_conjunctions

SEED = 1
NU, CHOQUISTIC_PENALTY = 0.5, 0.1
_DECIMALS = 3  # of the data, so that a file does not depend on a machine's rounding
_GENERATORS: dict[str, Callable[..., pyo.ConcreteModel]] = {
    "assignment": random_assignment,
    "packing": random_bin_packing,
    "colouring": random_colouring,
}


class Instance:
    suffix: ClassVar[str] = "lp"  # of the most readable format that holds it

    @property
    def name(self) -> str:
        raise NotImplementedError

    def model(self) -> pyo.ConcreteModel:
        raise NotImplementedError


@dataclass(frozen=True)
class Compact(Instance):
    """A textbook model with a block for each machine, bin or colour."""

    problem: str
    sizes: tuple[int, ...]

    @property
    def name(self) -> str:
        return f"{self.problem}-{'x'.join(map(str, self.sizes))}"

    def model(self) -> pyo.ConcreteModel:
        return _GENERATORS[self.problem](*self.sizes, seed=SEED)


@dataclass(frozen=True)
class _Learning(Instance):
    """A problem on a generated table."""

    rows: int
    attributes: int

    def data(self) -> tuple[pd.DataFrame, np.ndarray]:
        """The builder's two first arguments."""
        raise NotImplementedError

    def _table(self, generate: Any) -> tuple[pd.DataFrame, np.ndarray]:
        table = generate(self.rows, self.attributes, seed=SEED).round(_DECIMALS)
        return table.iloc[:, :-1], table.iloc[:, -1].to_numpy()


@dataclass(frozen=True)
class Choquistic(_Learning):
    """The 2-additive likelihood. Instances that differ in the last two fields share an optimum."""

    constraints: str
    form: str = "convex"

    suffix = "nl"

    @property
    def name(self) -> str:
        return f"choquistic-{self.constraints}-{self.form}-{self.rows}x{self.attributes}"

    def data(self) -> tuple[pd.DataFrame, np.ndarray]:
        return self._table(monotone_table)

    def model(self) -> pyo.ConcreteModel:
        return choquistic_model(
            *self.data(), constraints=self.constraints, form=self.form, penalty=CHOQUISTIC_PENALTY
        )


@dataclass(frozen=True)
class _Rules(_Learning):
    """A problem over all conjunctions of up to ``degree`` tests, with ``cuts`` an attribute."""

    cuts: int
    degree: int

    @property
    def _size(self) -> str:
        return f"{self.rows}x{self.attributes}-degree{self.degree}"

    def data(self) -> tuple[pd.DataFrame, np.ndarray]:
        return self._binary(classification_table)

    def _binary(self, generate: Any) -> tuple[pd.DataFrame, np.ndarray]:
        X, y = self._table(generate)
        tests = Binarizer(max_cuts=self.cuts).fit_transform(X)
        return pd.DataFrame(tests, columns=[f"x{j + 1}" for j in range(tests.shape[1])]), y

    def _conjunctions(self, B: pd.DataFrame) -> list[Conjunction]:
        """The shortest for each set of rows."""
        table, distinct = BinaryTable.from_matrix(B), dict[bytes, Conjunction]()
        for conjunction in all_conjunctions(B, self.degree):
            distinct.setdefault(np.packbits(table.cover(conjunction)).tobytes(), conjunction)
        return list(distinct.values())


class Margin(_Rules):
    @property
    def name(self) -> str:
        return f"margin-{self._size}"

    def model(self) -> pyo.ConcreteModel:
        B, y = self.data()
        every = self._conjunctions(B)
        return margin_master(B, y, every, every, nu=NU)


class LAR(_Rules):
    @property
    def name(self) -> str:
        return f"lar-{self._size}"

    @property
    def penalty(self) -> int:
        return round(self.rows**0.5 / 4)

    def data(self) -> tuple[pd.DataFrame, np.ndarray]:
        return self._binary(regression_table)

    def model(self) -> pyo.ConcreteModel:
        B, y = self.data()
        return lar_master(B, y, self._conjunctions(B), penalty=self.penalty, signed=True)


@dataclass(frozen=True)
class Cover(_Rules):
    max_rules: int

    @property
    def name(self) -> str:
        return f"cover-{self._size}-rules{self.max_rules}"

    def model(self) -> pyo.ConcreteModel:
        B, y = self.data()
        return cover_master(B, y, self._conjunctions(B), max_rules=self.max_rules)


@dataclass(frozen=True)
class Pricing(_Rules):
    """The weights are the class's residuals from a least-squares fit on the tests, in hundredths.

    Like the duals of a master that holds every single test, they favour no single literal.
    """

    form: str

    @property
    def name(self) -> str:
        return f"pricing-{self.form}-{self._size}"

    def data(self) -> tuple[pd.DataFrame, np.ndarray]:
        B, y = super().data()
        design = np.column_stack([np.ones(len(B)), B])
        residuals = y - design @ np.linalg.lstsq(design, y, rcond=None)[0]
        return B, np.round(100 * residuals + 1e-6) + 0.0  # a tie goes up on every machine

    def model(self) -> pyo.ConcreteModel:
        return pricing_model(*self.data(), max_degree=self.degree, form=self.form)


_SETS = ("orig", "ai", "aii")
_LP_SIZES = [(30, 3, 2, 2), (300, 6, 3, 2), (1000, 8, 4, 2)]
_PRICING_SIZES = [(30, 3, 2, 2), (100, 6, 3, 3), (400, 10, 3, 4), (2000, 20, 5, 8)]
_COVER_SIZES = [(30, 3, 2, 2, 2), (200, 6, 3, 2, 3), (600, 10, 4, 2, 5), (1500, 8, 3, 3, 10)]
LIBRARY: dict[str, Instance] = {
    instance.name: instance
    for instance in [
        *(Choquistic(*size, rows) for size in [(30, 3), (500, 8), (3000, 14)] for rows in _SETS),
        *(Choquistic(500, 8, rows, "paper") for rows in _SETS),
        *(problem(*size) for problem in (Margin, LAR) for size in _LP_SIZES),
        *(Pricing(*size, form) for size in _PRICING_SIZES for form in FORMS),
        *(Cover(*size) for size in _COVER_SIZES),
        *(Compact("assignment", sizes) for sizes in [(3, 10), (10, 60), (20, 120)]),
        *(Compact("packing", (items,)) for items in (10, 60, 200)),
        *(Compact("colouring", (vertices,)) for vertices in (10, 30, 50)),
    ]
}
