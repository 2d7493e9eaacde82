"""The schema of a saved LAD model, and its conversion to and from the fitted estimator.

A conversion passes on every field of what it converts, so one that the schema lacks is an error.
"""

import itertools
import math
from collections.abc import Sequence
from typing import Annotated, Any, Literal

from pydantic import NonNegativeInt

from lpmodels.inputs.classes import stored_classes
from lpmodels.inputs.frames import input_names, record_inputs
from lpmodels.lad.attributes import Attribute, Cuts, Levels
from lpmodels.lad.calibration import Calibration
from lpmodels.lad.classifier import LADClassifier
from lpmodels.lad.decision import Decision
from lpmodels.lad.fitted import Fitted, Rule, RuleSet
from lpmodels.pricing.conjunction import Conjunction
from lpmodels.records import (
    Classes,
    FirstValues,
    Record,
    SavedCandidate,
    StatusName,
    with_restored_kind,
    with_saved_kind,
)
from lpmodels.tuning import Candidate
from solvers.column_generation import Round
from solvers.result import Status


class SavedCuts(Record):
    name: str
    cuts: tuple[float, ...]
    dates: bool
    kind: str | None = None


class SavedLevels(Record):
    name: str
    levels: tuple[str, ...]
    in_order: bool
    declared: tuple[str, ...] = ()


class SavedCalibration(Record):
    slope: float
    offsets: tuple[float, ...]


class SavedDecision(Record):
    positives: tuple[int, ...]
    threshold: Literal["middle", "zero"]
    shifts: tuple[float, ...] | None
    calibration: SavedCalibration


class SavedConjunction(Record):
    ones: tuple[NonNegativeInt, ...]
    zeros: tuple[NonNegativeInt, ...]


class SavedRule(Record):
    conjunction: SavedConjunction
    weight: float
    coverage: float


class SavedRound(Record):
    round: int
    objective: float
    bound: float
    columns_added: int
    master_seconds: float
    pricing_seconds: float


class SavedRuleSet(Record):
    rules: tuple[SavedRule, ...]
    intercept: float
    r: float
    s: float
    objective: float
    bound: float
    status: StatusName
    history: tuple[SavedRound, ...]
    duals: tuple[float, ...] | None


class SavedModel(Record):
    sets: tuple[SavedRuleSet, ...]
    parameter: Annotated[str, FirstValues("nu", "C", "penalty")]
    value: float
    loss: Annotated[
        str,
        FirstValues(
            "hinge", "squared_hinge", "logistic", "absolute", "squared", "huber", "quantile"
        ),
    ]
    delta: float | None
    literal_cost: float
    degree: int | None
    gap: float
    solver: str
    path: tuple[SavedCandidate, ...]
    metric: str


class State(Record):
    """``named`` says whether the columns' names are the user's own. A regressor has no classes."""

    columns: tuple[str, ...]
    named: bool
    attributes: tuple[SavedCuts | SavedLevels, ...]
    classes: Classes | None
    decision: SavedDecision | None
    model: SavedModel


def state_of(estimator: Any, *, certificate: bool = True) -> State:
    classes = decision = None
    if isinstance(estimator, LADClassifier):
        classes = estimator.classes_.tolist()
        calibration: Any = vars(estimator._calibration())
        decision = SavedDecision(**dict(vars(estimator._decision), calibration=calibration))
    fitted = estimator._fitted
    parts: dict[str, Any] = {
        "sets": [_saved_rule_set(rules, certificate) for rules in fitted.sets],
        "path": [vars(candidate) for candidate in fitted.path],
    }
    return State(
        columns=tuple(input_names(estimator)),
        named=hasattr(estimator, "feature_names_in_"),
        attributes=tuple(map(_saved_attribute, estimator._attributes)),
        classes=classes,
        decision=decision,
        model=SavedModel(**vars(fitted) | parts),
    )


def restore(estimator: Any, state: State) -> None:
    """Make a new estimator the fitted one that ``state`` describes."""
    attributes = tuple(map(_attribute, state.attributes))
    parts: dict[str, Any] = {
        "sets": tuple(map(_rule_set, state.model.sets)),
        "path": tuple(Candidate(**dict(candidate)) for candidate in state.model.path),
    }
    fitted = Fitted(**dict(state.model) | parts)
    _check(state, attributes, fitted, isinstance(estimator, LADClassifier))
    record_inputs(estimator, list(state.columns), state.named)
    estimator._attributes, estimator._training = attributes, None
    if state.classes and state.decision:
        calibration: Any = Calibration(**dict(state.decision.calibration))
        estimator.classes_ = stored_classes(state.classes)
        estimator._decision = Decision(**dict(state.decision, calibration=calibration))
    if not set(input_names(estimator)) >= {attribute.name for attribute in attributes}:
        raise ValueError("a rule tests a column that the model does not have")
    estimator._keep(fitted)


def _saved_attribute(attribute: Attribute) -> SavedCuts | SavedLevels:
    if isinstance(attribute, Cuts):
        return SavedCuts(**with_saved_kind(vars(attribute)))
    return SavedLevels(**vars(attribute))


def _attribute(saved: SavedCuts | SavedLevels) -> Attribute:
    return (
        Cuts(**with_restored_kind(saved)) if isinstance(saved, SavedCuts) else Levels(**dict(saved))
    )


def _saved_rule_set(rules: RuleSet, certificate: bool) -> SavedRuleSet:
    parts: dict[str, Any] = {
        "rules": [vars(rule) | {"conjunction": vars(rule.conjunction)} for rule in rules.rules],
        "status": rules.status.value,
        "history": [vars(each) for each in rules.history],
        "duals": rules.duals if certificate else None,
    }
    return SavedRuleSet(**vars(rules) | parts)


def _rule_set(saved: SavedRuleSet) -> RuleSet:
    parts: dict[str, Any] = {
        "rules": tuple(
            Rule(Conjunction(**dict(rule.conjunction)), rule.weight, rule.coverage)
            for rule in saved.rules
        ),
        "status": Status(saved.status),
        "history": tuple(Round(**dict(each)) for each in saved.history),
    }
    return RuleSet(**dict(saved) | parts)


def _check(state: State, attributes: Sequence[Attribute], fitted: Fitted, classifier: bool) -> None:
    sets, classes = fitted.sets, state.classes or []
    rules = [rule for rule_set in sets for rule in rule_set.rules]
    tested = [j for rule in rules for j in rule.conjunction.ones + rule.conjunction.zeros]
    cuts = [a.cuts for a in attributes if isinstance(a, Cuts)]
    levels = [a.categories for a in attributes if isinstance(a, Levels)]
    declared = [a for a in attributes if isinstance(a, Levels) and a.declared]
    numbers = [rule.weight for rule in rules] + [x for s in sets for x in (s.intercept, s.r, s.s)]
    numbers += [v for rule_set in sets for v in rule_set.duals or ()]
    numbers += [fitted.value, fitted.gap, *itertools.chain(*cuts)]
    degree = (fitted.degree or 1) - 1
    fits = _decides(state.decision, classes) if classifier else not (classes or state.decision)
    faults = {
        "the classes do not fit the model": not fits,
        "there is not one set of rules for each output": len(sets)
        != (len(classes) if len(classes) > 2 else 1),
        "a number is not finite": not all(map(math.isfinite, numbers)),
        "a setting is out of range": min(fitted.value, fitted.gap, degree) < 0,
        "cuts are out of order": any(list(c) != sorted(set(c)) for c in cuts),
        "a name is repeated": any(len(set(x)) < len(x) for x in [state.columns, *levels]),
        "levels are not in their declared order": any(
            not a.in_order or a.levels != tuple(x for x in a.declared if x in a.levels)
            for a in declared
        ),
        "a column has no test": any(a.width < 1 for a in attributes),
        "a rule is empty": not all(rule.conjunction.degree for rule in rules),
        "a rule names no test": max(tested, default=-1) >= sum(a.width for a in attributes),
    }
    for fault, present in faults.items():
        if present:
            raise ValueError(fault)


def _decides(decision: SavedDecision | None, classes: Sequence[Any]) -> bool:
    if decision is None:
        return False
    count, calibration = len(classes), decision.calibration
    return (
        2 <= count == len(set(classes)) == len(calibration.offsets)
        and decision.positives in ([(0,), (1,)] if count == 2 else [tuple(range(count))])
        and (decision.shifts is None or len(decision.shifts) == count)
        and all(map(math.isfinite, [*calibration.offsets, *(decision.shifts or ())]))
        and 0 < calibration.slope < math.inf
    )
