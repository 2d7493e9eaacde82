"""Every limit on size. Each is checked before the work or the memory that it guards is spent."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Limit:
    most: int
    unit: str

    def check(self, count: int, subject: str, cure: str) -> None:
        """``subject`` leads up to the count, as in "Column 'town' has"."""
        if count > self.most:
            size = f"{count:,}" if count < 10**15 else "over 10^15"
            raise ValueError(
                f"{subject} {size} {self.unit}, and the limit is {self.most:,}. {cure}"
            )


FEWEST_ROWS = 5  # of a level or a band that a file or a report may name with its outcome

FILE = Limit(1_000_000_000, "bytes")
TABLE = Limit(100_000_000, "cells")
CLASSES = Limit(100, "classes")
CATEGORIES = Limit(10_000, "categories")

CUTS = Limit(10_000, "cuts")
TESTS = Limit(100_000, "binary tests")
BINARY_MATRIX = Limit(500_000_000, "cells")
CONJUNCTIONS = Limit(2_000_000, "conjunctions")
MASTER_MODEL = Limit(200_000_000, "pairs of a row and a conjunction")
PRICING_MODEL = Limit(10_000_000, "cells")

CRITERIA = Limit(2_000, "criteria")
CHOQUISTIC_MODEL = Limit(50_000_000, "pairs of a row and a term")
CR_ORIG = Limit(1_000_000, "coefficients")
OBSERVED_CRITERIA = Limit(62, "criteria")  # the bits of a mask
LEVEL_SETS = Limit(50_000, "level sets")
ENUMERATED = Limit(20, "criteria")
VARIANCE_TERMS = Limit(1_500, "terms")
COMPARED_ROWS = Limit(500, "rows")
RANGED_ROWS = Limit(200, "rows")
RANGED_TERMS = Limit(5_000, "terms")
SAMPLED_MASSES = Limit(210, "Möbius masses")  # 20 criteria at k = 2
SAMPLED_COEFFICIENTS = Limit(200_000, "coefficients")
DROPPED_PAIRS = Limit(2_000, "distinct pairs")

SQL_TEXT = Limit(5_000_000, "characters")
SQL_CRITERIA = Limit(12, "criteria")

COMPACT_MODEL = Limit(2_000_000, "variables or rows")
RUNS = Limit(200_000, "runs")
