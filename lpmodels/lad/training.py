"""One fit from start to end: tune what is left open, then solve on all the rows."""

from dataclasses import replace
from typing import Any

import numpy as np

from lpmodels.inputs.parameters import is_auto
from lpmodels.lad.calibration import Calibration
from lpmodels.lad.fitted import Fitted, rule_set
from lpmodels.lad.fitting import Settings, fit_rules
from lpmodels.lad.masters import master_for
from lpmodels.lad.task import Classification, Task, huber_delta
from lpmodels.lad.tuning import Trial, Validation, affordable_degrees
from lpmodels.tuning import Candidate
from solvers.clock import Clock
from solvers.native.threads import one_blas_thread
from solvers.result import Status

TIGHT_GAP, LOOSE_GAP = 1e-6, 0.01
_MOST_ROWS_FOR_A_TIGHT_GAP = 5000


class Training:
    """Keeps the training rows, for the Pyomo model and for calibration."""

    def __init__(
        self, task: Task, settings: Settings, random_state: Any, groups: np.ndarray | None
    ) -> None:
        self.task, self._settings, self._random_state = task, settings, random_state
        self.merged = task.merged()
        self._groups = groups
        self._seconds = settings.clock.left
        self._calibration: Calibration | None = None

    @one_blas_thread()
    def run(self, value: Any, degree: Any, gap: Any) -> Fitted:
        task, settings, path = self.merged, self._settings, list[Candidate]()
        if is_auto(gap):
            tight = not is_auto(value) and task.table.rows <= _MOST_ROWS_FOR_A_TIGHT_GAP
            gap = TIGHT_GAP if tight else LOOSE_GAP
        interrupted = False
        if is_auto(value) or is_auto(degree):
            values = task.grid() if is_auto(value) else [value]
            for problem in task.problems(values[0]):  # refuses a bad C or solver before any work
                master_for(problem, settings.solver, settings.options)
            validation = self._validation(settings.clock.share(0.6))
            degrees = affordable_degrees(task.table) if is_auto(degree) else [degree]
            trials = validation.search(values, degrees)
            value, degree = values[len(values) // 3], degrees[:2][-1]
            if trials:
                chosen, path = validation.choice(trials)
                value, degree = chosen.value, chosen.degree
                self._calibrate(validation, chosen)
            interrupted = validation.interrupted

        settings, sets, solvers = replace(settings, gap=gap), [], set()
        problems = task.problems(value)
        for done, problem in enumerate(problems):
            clock = Clock(0.5 if interrupted else settings.clock.share(1 / (len(problems) - done)))
            fit = fit_rules(problem, task.limits(done, degree), replace(settings, clock=clock))
            interrupted |= fit.status == Status.INTERRUPTED
            fit = replace(fit, status=Status.INTERRUPTED) if interrupted else fit
            solvers.add(fit.solver)
            sets.append(rule_set(problem, fit, task.weights))
        return Fitted(
            sets=tuple(sets),
            parameter=task.parameter,
            value=float(value),
            loss=task.loss,
            delta=huber_delta(task),
            literal_cost=problems[0].literal_cost,
            degree=degree,
            gap=gap,
            solver=min(solvers, key=lambda name: name == "newton"),  # HiGHS may finish some classes
            path=tuple(path),
            metric=task.metric,
        )

    @one_blas_thread()
    def calibration(self, fitted: Fitted) -> Calibration:
        """From the folds of tuning or, where there were none, from folds fitted on first need."""
        task = self.task
        assert isinstance(task, Classification)
        interrupted = any(rules.status == Status.INTERRUPTED for rules in fitted.sets)
        if self._calibration is None and not interrupted:
            validation = self._validation(self._seconds)
            for trial in validation.search([fitted.value], [fitted.degree]):
                self._calibrate(validation, trial)
            if validation.interrupted:
                raise KeyboardInterrupt
        if self._calibration is None:  # too few rows to hold any out, too little time, or Ctrl-C
            outputs = task.outputs(fitted.value, [s.weights for s in fitted.sets], task.table)
            self._calibration = task.calibration(outputs, task.y, task.weights)
        return self._calibration

    def _validation(self, seconds: float | None) -> Validation:
        task = self.merged if self._groups is None else self.task
        return Validation(task, self._settings, self._random_state, seconds, self._groups)

    def _calibrate(self, validation: Validation, trial: Trial) -> None:
        if isinstance(self.merged, Classification):
            rows = (trial.outputs, validation.y, validation.weights)
            self._calibration = self.merged.calibration(*rows)
