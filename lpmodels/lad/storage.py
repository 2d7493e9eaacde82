"""What a saved LAD model holds."""

import itertools
import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from lpmodels.inputs.frames import input_names
from lpmodels.lad.attributes import Cuts, Levels
from lpmodels.lad.calibration import Calibration
from lpmodels.lad.classifier import LADClassifier
from lpmodels.lad.fitted import Fitted


@dataclass(frozen=True, kw_only=True)
class Classes:
    labels: tuple[bool | int | float | str, ...]
    positives: tuple[int, ...]
    parameter: str
    shifts: tuple[float, ...] | None
    calibration: Calibration


@dataclass(frozen=True, kw_only=True)
class State:
    columns: tuple[str, ...]
    named: bool
    attributes: tuple[Cuts | Levels, ...]
    classes: Classes | None
    model: Fitted


def state_of(estimator: Any) -> State:
    classes = None
    if isinstance(estimator, LADClassifier):
        classes = Classes(
            labels=tuple(estimator.classes_.tolist()),
            positives=estimator._positives,
            parameter=estimator._parameter,
            shifts=estimator._shifts,
            calibration=estimator._calibration(),
        )
    return State(
        columns=tuple(input_names(estimator)),
        named=hasattr(estimator, "feature_names_in_"),
        attributes=estimator._attributes,
        classes=classes,
        model=estimator._fitted,
    )


def without_certificate(state: State) -> State:
    sets = tuple(replace(rules, duals=None) for rules in state.model.sets)
    return replace(state, model=replace(state.model, sets=sets))


def restore(estimator: Any, state: State) -> None:
    _check(state, isinstance(estimator, LADClassifier))
    estimator.n_features_in_ = len(state.columns)
    if state.named:
        estimator.feature_names_in_ = np.array(state.columns, dtype=object)
    estimator._attributes, estimator._training = state.attributes, None
    if classes := state.classes:
        text = isinstance(classes.labels[0], str)
        estimator.classes_ = np.array(classes.labels, dtype=object if text else None)
        estimator._positives, estimator._parameter = classes.positives, classes.parameter
        estimator._shifts, estimator._saved_calibration = classes.shifts, classes.calibration
    if not set(input_names(estimator)) >= {attribute.name for attribute in state.attributes}:
        raise ValueError("a rule tests a column that the model does not have")
    estimator._keep(state.model)


def _check(state: State, classifier: bool) -> None:
    sets, classes = state.model.sets, state.classes
    rules = [rule for rule_set in sets for rule in rule_set.rules]
    tested = [j for rule in rules for j in rule.conjunction.ones + rule.conjunction.zeros]
    cuts = [a.cuts for a in state.attributes if isinstance(a, Cuts)]
    levels = [a.levels for a in state.attributes if isinstance(a, Levels)]
    numbers = [rule.weight for rule in rules] + [x for s in sets for x in (s.intercept, s.r, s.s)]
    numbers += [v for rule_set in sets for v in rule_set.duals or ()]
    numbers += [state.model.value, state.model.gap, *itertools.chain(*cuts)]
    outputs, fits = 1, classes is None
    if classes is not None:
        count, calibration = len(classes.labels), classes.calibration
        outputs = count if count > 2 else 1
        numbers += [calibration.slope, *calibration.offsets, *(classes.shifts or ())]
        fits = (
            2 <= count == len(set(classes.labels)) == len(calibration.offsets)
            and len({type(label) for label in classes.labels}) == 1
            and classes.positives in ([(0,), (1,)] if count == 2 else [tuple(range(count))])
            and (classes.shifts is None or len(classes.shifts) == count)
            and calibration.slope > 0
        )
    faults = {
        "the classes do not fit the model": not fits or (classes is not None) != classifier,
        "there is not one set of rules for each output": len(sets) != outputs,
        "a number is not finite": not all(map(math.isfinite, numbers)),
        "cuts are out of order": any(list(c) != sorted(set(c)) for c in cuts),
        "a name is repeated": any(len(set(x)) < len(x) for x in [state.columns, *levels]),
        "a column has no test": any(a.width < 1 for a in state.attributes),
        "a rule is empty": not all(rule.conjunction.degree for rule in rules),
        "a rule names no test": max(tested, default=-1) >= sum(a.width for a in state.attributes),
    }
    for fault, present in faults.items():
        if present:
            raise ValueError(fault)
