"""What the two LAD estimators share."""

import warnings
from collections.abc import Mapping
from dataclasses import asdict, fields
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from lpmodels.inputs.arrays import row_weights
from lpmodels.inputs.frames import prediction_frame, training_frame
from lpmodels.inputs.parameters import check_number
from lpmodels.lad.binarizer import Binarizer, binary_table
from lpmodels.lad.fitting import RuleFit, Settings
from lpmodels.lad.problem import scores_of
from lpmodels.pricing.conjunction import ALWAYS
from lpmodels.pricing.pricer import require_pricer
from lpmodels.pricing.problem import Limits
from lpmodels.pricing.table import BinaryTable
from solvers.clock import Clock
from solvers.column_generation import Round
from solvers.registry import require
from solvers.result import Status


class RuleEstimator(BaseEstimator):
    max_degree: int | None
    max_cuts: int | None
    solver: str
    pricing: str
    gap: float
    time_limit: float | None
    max_iter: int | None
    solver_options: Mapping[str, Any] | None

    def _settings(self) -> Settings:
        check_number("max_degree", self.max_degree, least=1, whole=True, also=[None])
        check_number("gap", self.gap, least=0)
        check_number("time_limit", self.time_limit, above=0, also=[None])
        check_number("max_iter", self.max_iter, least=1, whole=True, also=[None])
        require(self.solver, duals=True)
        return Settings(
            limits=dict.fromkeys((1, -1), Limits(max_degree=self.max_degree)),
            solver=self.solver,
            options=self.solver_options,
            pricing=require_pricer(self.pricing),
            gap=self.gap,
            max_iter=self.max_iter,
            clock=Clock(self.time_limit),
        )

    def _binarize(self, X: Any, sample_weight: Any) -> tuple[BinaryTable, np.ndarray]:
        frame = training_frame(self, X)
        weights = row_weights(sample_weight, len(frame))
        self.binarizer_ = Binarizer(max_cuts=self.max_cuts).fit(X, sample_weight=weights)
        return binary_table(self.binarizer_._attributes, frame), weights

    def _adopt(self, fit: RuleFit, table: BinaryTable, weights: np.ndarray) -> None:
        self._fit = fit
        self.objective_, self.bound_, self.status_ = fit.objective, fit.bound, fit.status
        self.intercept_, self.n_iter_ = fit.weights.get(ALWAYS, 0.0), len(fit.history)
        columns = [field.name for field in fields(Round)]
        self.history_ = pd.DataFrame(map(asdict, fit.history), columns=columns)
        rules = [c for c in fit.weights if c != ALWAYS]
        self.rules_ = pd.DataFrame(
            {
                "rule": [table.wording(c) for c in rules],
                "weight": np.array([fit.weights[c] for c in rules]),
                "coverage": np.array([weights[table.cover(c)].sum() for c in rules])
                / weights.sum(),
                "degree": np.array([c.degree for c in rules], int),
                "conjunction": rules,
            }
        )
        if fit.status not in (Status.OPTIMAL, Status.FEASIBLE):
            warnings.warn(
                f"Column generation stopped ({fit.status}) at objective {fit.objective:.6g} with "
                f"bound {fit.bound:.6g}. The model is the best found, and not proved optimal.",
                ConvergenceWarning,
                stacklevel=3,
            )

    def _scores(self, X: Any) -> np.ndarray:
        check_is_fitted(self, "rules_")
        table = binary_table(self.binarizer_._attributes, prediction_frame(self, X))
        return scores_of(table, self._fit.weights)

    def _summary(self, heading: str) -> str:
        lines = [heading, "", f"{'weight':>10}  {'covers':>6}  rule"]
        lines += [
            f"{r.weight:+10.4g}  {r.coverage:6.1%}  {r.rule}" for r in self.rules_.itertuples()
        ]
        if self.intercept_:
            lines.append(f"{self.intercept_:+10.4g}  {1:6.1%}  always")
        proof = f"objective {self.objective_:.8g}, bound {self.bound_:.8g}, status {self.status_}"
        return "\n".join([*lines, "", proof])

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags
