"""A charge that follows a rule's coverage.

A rule that covers the share q of the rows has the standard deviation sqrt(q (1 - q)). Charging in
proportion to it is the lasso on standardised columns, and lets a narrow rule with a strong effect
in. In pricing, a rule's value is the weight that it covers, divided by this factor.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from lpmodels.inputs.parameters import check_number

_MOST_DISCOUNT = 0.99  # a rule that costs nothing would leave no bound


def check_discount(discount: Any, also: Sequence[Any] = ()) -> None:
    check_number("coverage_discount", discount, least=0, most=_MOST_DISCOUNT, also=also)


def charge_factors(shares: np.ndarray, discount: float) -> np.ndarray:
    """1 for a rule that covers half the rows, down to ``1 - discount`` for none or all of them."""
    narrow = (1 - discount) ** 2
    return np.sqrt(narrow + (1 - narrow) * 4 * shares * (1 - shares))
