"""What may be wrong with a saved LAD model that fits the schema. Each fault is a ValueError."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

from lpmodels.lad.features.attributes import attributes_in, sources
from lpmodels.lad.result.baseline import Baseline
from lpmodels.lad.result.rules import RuleModel
from lpmodels.lad.result.schema import SavedDecision, State
from lpmodels.lad.spec import ORDERED_LOSSES
from lpmodels.losses import REGRESSION_LOSSES


def check_saved(state: State, model: RuleModel, classifier: bool) -> None:
    """Refuse a file that no fit can have written. ``model`` is what ``state`` was read as."""
    _check_outputs(state, model, classifier)
    _check_numbers(model)
    _check_columns(state, model)
    _check_terms(model)
    _check_shares(model)
    _check_rules(model)
    _check_rounding(state, model)


def _check_outputs(state: State, model: RuleModel, classifier: bool) -> None:
    classes = state.classes or []
    if model.loss in ORDERED_LOSSES:
        _check_order(state, model, classifier)
        return
    if classifier:
        fits = state.decision is not None and _decides_among(state.decision, classes)
    else:
        fits = not classes and state.decision is None
    if not fits:
        raise ValueError("the classes do not fit the model")
    outputs = len(classes) if len(classes) > 2 else 1
    if len(model.sets) != outputs:
        raise ValueError("there is not one set of rules for each output")
    if not classifier and model.loss not in REGRESSION_LOSSES:
        raise ValueError("the loss is unknown")
    if model.loss == "cox":
        Baseline.of(model).check()


def _check_order(state: State, model: RuleModel, classifier: bool) -> None:
    classes = state.classes or []
    each_once = set(model.labels) == set(classes) and len(set(classes)) == len(classes)
    if not (classifier and each_once and len(model.labels) == len(classes) > 1) or state.decision:
        raise ValueError("the classes do not fit the model")
    if len(model.sets) != 1 or model.sets[0].intercept or model.sets[0].points:
        raise ValueError("ordered classes have one set of rules, with no intercept and no points")
    thresholds = model.sets[0].free
    if len(thresholds) != len(classes) - 1 or any(a >= b for a, b in pairwise(thresholds)):
        raise ValueError("there is not one threshold between each two classes, in rising order")


def _decides_among(decision: SavedDecision, classes: Sequence[Any]) -> bool:
    count, calibration = len(classes), decision.calibration
    if count < 2 or len(set(classes)) < count:
        return False
    possible = [(0,), (1,)] if count == 2 else [tuple(range(count))]
    if decision.positives not in possible:
        return False
    for of_classes in (calibration.offsets, decision.shifts):
        if of_classes is None:
            continue
        if len(of_classes) != count or not all(map(math.isfinite, of_classes)):
            return False
    return 0 < calibration.slope < math.inf


def _check_numbers(model: RuleModel) -> None:
    if not all(map(math.isfinite, _numbers(model))):
        raise ValueError("a number is not finite")
    if min(model.value, model.gap, model.degree or 0) < 0:
        raise ValueError("a setting is out of range")


def _numbers(model: RuleModel) -> Iterator[float]:
    """Those that must be finite. A bound need not be."""
    yield from (model.value, model.gap)
    for rules in model.sets:
        yield from (rule.weight for rule in rules.rules)
        yield from (rules.intercept, rules.r, rules.s)
        yield from rules.proof.duals or ()
        yield from rules.points or ()
        yield from rules.terms.values()
    for term in model.terms:
        yield from (term.span, term.missing)


def _check_columns(state: State, model: RuleModel) -> None:
    if len(set(state.columns)) < len(state.columns):
        raise ValueError("a name is repeated")
    for attribute in model.attributes:
        attribute.check()
    if not all(attributes_in(record) for record in state.attributes):
        raise ValueError("a column has no test")


def _check_terms(model: RuleModel) -> None:
    quantities = {(each.name, each.quantity) for each in model.attributes}
    for term in model.terms:
        if term.span <= 0 or (term.column, term.kind) not in quantities:
            raise ValueError("a linear term does not fit its column")
    for rules in model.sets:
        if not set(rules.terms) <= set(model.terms):
            raise ValueError("a linear term is not listed")


def _check_shares(model: RuleModel) -> None:
    if not model.shares:
        return
    stated = {name: len(shares) for name, shares in model.shares.items()}
    bins = {source.name: source.bin_count for source in sources(model.attributes)}
    if stated != bins:
        raise ValueError("the shares do not fit the columns")


def _check_rules(model: RuleModel) -> None:
    conjunctions = [rule.conjunction for rules in model.sets for rule in rules.rules]
    if not all(conjunction.degree for conjunction in conjunctions):
        raise ValueError("a rule is empty")
    tests = sum(attribute.width for attribute in model.attributes)
    for conjunction in conjunctions:
        if max(conjunction.ones + conjunction.zeros) >= tests:
            raise ValueError("a rule names no test")


def _check_rounding(state: State, model: RuleModel) -> None:
    fixed_cut = None if model.decision is None else model.decision.fixed_cut
    if state.model.rounding is None:
        unseen = {rule.unseen for each in model.sets for rule in each.rules}
        if fixed_cut is not None or unseen - {None}:
            raise ValueError("the model has rounded points, and no scale")
        return
    classes, before = state.classes or [], model.unrounded
    if fixed_cut is None or len(classes) != 2:
        raise ValueError("the rounding does not fit the model")
    if not _decides_among(state.model.rounding.decision, classes):
        raise ValueError("the classes do not fit the model")
    _check_numbers(before)
    [rules], [fitted] = model.sets, before.sets
    same_rules = [x.conjunction for x in rules.rules] == [x.conjunction for x in fitted.rules]
    if not same_rules or rules.terms or fitted.terms:
        raise ValueError("the rounded rules are not the fitted ones")
    points = [*rules.weights.values(), *(x.unseen or 0.0 for x in rules.rules), fixed_cut + 0.5]
    if rules.points is None or not all(x.is_integer() for x in points):
        raise ValueError("the rounded points are not whole")
