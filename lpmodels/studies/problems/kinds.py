"""The kinds of problem, behind one interface."""

from typing import Any, Protocol

from lpmodels.fitted.kinds import KINDS as ESTIMATORS
from lpmodels.studies.measuring import Meter
from lpmodels.studies.problems import builders, decompositions, fits, model_files, pricing, rivals
from lpmodels.studies.runs import Run


class Kind(Protocol):
    def check(self, run: Run) -> None:
        """Raise ValueError if the parameters are wrong, whatever the data and the solver."""

    def classifies(self, run: Run) -> bool:
        """Whether the target holds classes, so that folds are stratified."""

    def posed(self, run: Run) -> dict[str, Any]:
        """What, with the training rows, decides the optimum."""

    def perform(self, run: Run, meter: Meter) -> None:
        """Warm up, do the timed work, and check it."""

    def models(self, run: Run) -> list[Any]:
        """The Pyomo models to export."""


KINDS: dict[str, Kind] = {
    **dict.fromkeys(ESTIMATORS, fits),
    "pricing": pricing,
    "builder": builders,
    "column_generation": decompositions,
    "file": model_files,
    "estimator": rivals,
}
