"""What a saved LAD model holds."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from lpmodels.inputs.classes import stored_classes
from lpmodels.inputs.frames import input_names, record_inputs
from lpmodels.lad.attributes import Cuts, Levels
from lpmodels.lad.classifier import LADClassifier
from lpmodels.lad.decision import Decision
from lpmodels.lad.fitted import Fitted


@dataclass(frozen=True, kw_only=True)
class State:
    """``named`` says whether the columns' names are the user's own. A regressor has no classes."""

    columns: tuple[str, ...]
    named: bool
    attributes: tuple[Cuts | Levels, ...]
    classes: list[bool] | list[int] | list[float] | list[str] | None
    decision: Decision | None
    model: Fitted


def state_of(estimator: Any) -> State:
    classes = decision = None
    if isinstance(estimator, LADClassifier):
        classes = estimator.classes_.tolist()
        decision = replace(estimator._decision, calibration=estimator._calibration())
    return State(
        columns=tuple(input_names(estimator)),
        named=hasattr(estimator, "feature_names_in_"),
        attributes=estimator._attributes,
        classes=classes,
        decision=decision,
        model=estimator._fitted,
    )


def without_certificate(state: State) -> State:
    sets = tuple(replace(rules, duals=None) for rules in state.model.sets)
    return replace(state, model=replace(state.model, sets=sets))


def restore(estimator: Any, state: State) -> None:
    _check(state, isinstance(estimator, LADClassifier))
    record_inputs(estimator, list(state.columns), state.named)
    estimator._attributes, estimator._training = state.attributes, None
    if state.classes:
        estimator.classes_, estimator._decision = stored_classes(state.classes), state.decision
    if not set(input_names(estimator)) >= {attribute.name for attribute in state.attributes}:
        raise ValueError("a rule tests a column that the model does not have")
    estimator._keep(state.model)


def _check(state: State, classifier: bool) -> None:
    sets, classes = state.model.sets, state.classes or []
    rules = [rule for rule_set in sets for rule in rule_set.rules]
    tested = [j for rule in rules for j in rule.conjunction.ones + rule.conjunction.zeros]
    cuts = [a.cuts for a in state.attributes if isinstance(a, Cuts)]
    levels = [a.levels for a in state.attributes if isinstance(a, Levels)]
    numbers = [rule.weight for rule in rules] + [x for s in sets for x in (s.intercept, s.r, s.s)]
    numbers += [v for rule_set in sets for v in rule_set.duals or ()]
    numbers += [state.model.value, state.model.gap, *itertools.chain(*cuts)]
    degree = (state.model.degree or 1) - 1
    fits = _decides(state.decision, classes) if classifier else not (classes or state.decision)
    faults = {
        "the classes do not fit the model": not fits,
        "there is not one set of rules for each output": len(sets)
        != (len(classes) if len(classes) > 2 else 1),
        "a number is not finite": not all(map(math.isfinite, numbers)),
        "a setting is out of range": min(state.model.value, state.model.gap, degree) < 0,
        "cuts are out of order": any(list(c) != sorted(set(c)) for c in cuts),
        "a name is repeated": any(len(set(x)) < len(x) for x in [state.columns, *levels]),
        "a column has no test": any(a.width < 1 for a in state.attributes),
        "a rule is empty": not all(rule.conjunction.degree for rule in rules),
        "a rule names no test": max(tested, default=-1) >= sum(a.width for a in state.attributes),
    }
    for fault, present in faults.items():
        if present:
            raise ValueError(fault)


def _decides(decision: Decision | None, classes: Sequence[Any]) -> bool:
    if decision is None or (calibration := decision.calibration) is None:
        return False
    count = len(classes)
    return (
        2 <= count == len(set(classes)) == len(calibration.offsets)
        and decision.positives in ([(0,), (1,)] if count == 2 else [tuple(range(count))])
        and (decision.shifts is None or len(decision.shifts) == count)
        and all(map(math.isfinite, [*calibration.offsets, *(decision.shifts or ())]))
        and 0 < calibration.slope < math.inf
    )
