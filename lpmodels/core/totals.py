"""A two-class model's scores as the totals on which a cut is chosen."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True, kw_only=True, eq=False)
class Totals:
    """Each row's total. The log-odds of the event are ``slope * total + offset``."""

    values: np.ndarray
    event: int  # its position in ``classes_``
    refused: np.ndarray  # the rows for which the model predicts the event
    cut: float = 0.0
    slope: float = 1.0
    offset: float = 0.0
    whole: bool = False  # whether the model can give no other totals than whole numbers

    @property
    def tie_is_refused(self) -> bool:
        """A total at the cut is predicted as the first class."""
        return self.event == 0
