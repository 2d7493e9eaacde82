"""A column of numbers or dates, tested against cuts."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from lpmodels import sql
from lpmodels.core.records import QuantityKind, Record
from lpmodels.inputs.quantities import in_single_precision, measured, measured_cuts, spelled
from lpmodels.kernels.binning import bins_of
from lpmodels.lad.features.attributes.base import (
    IS_NOT_MISSING,
    Condition,
    Source,
    Test,
    interval,
    one_of,
)


class SavedCuts(Record):
    name: str
    cuts: tuple[float, ...]
    kind: QuantityKind
    codes: tuple[float, ...] = ()
    is_missing: bool = False


@dataclass(frozen=True)
class Cuts(Source):
    """A quantity of a kind in ``inputs.quantities``: test t is ``value > cuts[t]``."""

    cuts: tuple[float, ...]
    kind: str = "number"
    banded: bool = field(default=False, compare=False)  # whether codes got cuts of their own

    record = SavedCuts

    @property
    def width(self) -> int:
        return len(self.cuts)

    @property
    def quantity(self) -> str:
        return self.kind

    def bins(self, column: pd.Series) -> np.ndarray:
        values, cuts = measured(column, self.kind), np.array(self.cuts, float)
        single = column.dtype in (np.float32, pd.Float32Dtype())
        if single:  # where 3.4 must not exceed 3.4
            cuts = np.maximum.accumulate(np.array([*map(in_single_precision, self.cuts)], float))
        bins = bins_of(values, cuts)
        for b, (_, code) in self.code_bins().items():
            bins[values == (float(np.float32(code)) if single else code)] = b
        return bins

    def blanks(self, column: pd.Series) -> np.ndarray:
        if column.dtype.kind == "O":  # text may spell a blank
            return super().blanks(column)
        return column.isna().to_numpy()

    # Words and SQL

    def conditions(self, tests: Sequence[Test]) -> list[Condition]:
        return interval(tests, self.cuts)

    def besides_codes(self, conditions: Sequence[Condition]) -> list[Condition]:
        low = max((x for operator, x in conditions if operator == ">"), default=-math.inf)
        high = min((x for operator, x in conditions if operator == "<="), default=math.inf)
        within = [code for code in self.codes if low < code <= high]
        if not within:
            return list(conditions)
        return [*(each for each in conditions if each != IS_NOT_MISSING), one_of(within, True)]

    def spell(self, value: Any) -> str:
        return spelled(value, self.kind)

    def case_sql(self, values: np.ndarray, row: sql.Row) -> str:
        steps, blank = values[: self.missing_bin].tolist(), values[self.missing_bin]
        codes = {code: values[b] for b, (_, code) in self.code_bins().items()}
        return row.steps(self.name, self.kind, self.cuts, steps, blank=blank, codes=codes)

    # Pruning. Only numbers lose single cuts.

    def cuts_needed(self, used: Sequence[int]) -> list[float] | None:
        """A column used only for being missing, or in linear terms, keeps its middle cut."""
        if self.kind != "number":
            return None
        if not used:
            return [self.cuts[self.width // 2]]
        return [self.cuts[t] for t in used]

    def cuts_to_name(self, moved: bool) -> list[float] | None:
        if self.kind == "number" and (moved or self.banded):
            return list(self.cuts)
        return None

    def with_cuts(self, cuts: Sequence[float]) -> Self:
        return replace(self, cuts=tuple(cuts))

    def bins_with_cuts(self, cuts: Sequence[float], bins: np.ndarray) -> np.ndarray:
        above_all, missing = len(cuts), len(cuts) + 1
        new_bin = np.append(np.searchsorted(cuts, self.cuts), [above_all, missing])
        return new_bin.astype(bins.dtype)[bins]

    # The saved form

    def saved_fields(self) -> dict[str, Any]:
        return {"name": self.name, "cuts": self.cuts, "kind": self.kind, "codes": self.codes}

    @classmethod
    def from_saved(cls, fields: Mapping[str, Any]) -> Self:
        return cls(fields["name"], fields["cuts"], fields["kind"], codes=fields["codes"])

    def check(self) -> None:
        if not all(map(math.isfinite, self.cuts + self.codes)):
            raise ValueError("a number is not finite")
        if list(self.cuts) != sorted(set(self.cuts)):
            raise ValueError("cuts are out of order")

    def compare_cuts(self, given: Sequence[Any]) -> tuple[Any, Any]:
        return measured_cuts(self.name, given, self.kind), self.cuts
