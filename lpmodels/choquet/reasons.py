"""What a Choquet estimator needs for ``reasons``."""

from typing import Any

import numpy as np
import pandas as pd

from lpmodels.choquet.result.effects import criterion_effects, mean_row, median_row
from lpmodels.estimator import Estimator
from lpmodels.inputs.frames import input_names
from lpmodels.reasons import quantity_reasons
from lpmodels.records import Statistics


class WithReasons(Estimator):
    """For an estimator whose score is gamma C(x).

    It has ``capacity_``, ``gamma_`` and ``_fitted.criteria``, and its fit calls ``_keep_typical``.
    """

    def reasons(
        self, X: Any, *, top: int = 4, adverse: Any = None, against: Any = None
    ) -> pd.DataFrame:
        """The columns that most push each row's score to the ``adverse`` side, "high" or "low".

        None is the side on which the row lies. An effect is a Shapley value against the mean
        criteria of the training table, or of the table ``against``.
        """
        effects = self._effects(self._criteria(X), against)
        return quantity_reasons(effects, input_names(self), adverse, top, X)

    def _criteria(self, X: Any) -> np.ndarray:
        """The scaled rows."""
        raise NotImplementedError

    def _keep_typical(self, rows: np.ndarray, weights: np.ndarray) -> None:
        self._statistics = Statistics(means=mean_row(rows, weights))

    def _effects(self, rows: np.ndarray, against: Any) -> np.ndarray:
        typical = self._statistics.means or median_row(self._fitted.criteria)
        if against is not None:
            typical = self._criteria(against).mean(axis=0).tolist()
        return self.gamma_ * criterion_effects(self.capacity_, rows, typical)
