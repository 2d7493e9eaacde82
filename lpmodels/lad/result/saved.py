"""The schema of a saved LAD model, and its conversion to and from the fitted model.

A conversion passes on every field of what it converts, so one that the schema lacks is an error.
"""

import itertools
import math
from collections.abc import Sequence
from dataclasses import asdict
from dataclasses import fields as fields_of
from typing import Annotated, Any, Literal

from pydantic import Field, NonNegativeInt, PositiveInt

from lpmodels.core.edits import Edit
from lpmodels.core.proof import Proof
from lpmodels.core.records import (
    Classes,
    QuantityKind,
    Record,
    SavedCandidate,
    SavedEdit,
    Share,
    StatusName,
)
from lpmodels.inputs.classes import stored_classes
from lpmodels.lad.features.attributes import (
    Attribute,
    Cuts,
    Levels,
    LevelSets,
    Missing,
    family,
    sources,
)
from lpmodels.lad.result.calibration import Calibration
from lpmodels.lad.result.decision import Decision
from lpmodels.lad.result.rules import Rule, RuleModel, RuleSet
from lpmodels.losses import REGRESSION_LOSSES
from lpmodels.pricing.conjunction import Conjunction
from lpmodels.pricing.linear import LinearTerm
from lpmodels.solvers.generation.rounds import Round
from lpmodels.solvers.result import Status
from lpmodels.tuning.search import Candidate


class SavedCuts(Record):
    name: str
    cuts: tuple[float, ...]
    kind: QuantityKind
    is_missing: bool = False


class SavedLevels(Record):
    name: str
    levels: tuple[str, ...]
    in_order: bool
    declared: tuple[str, ...] = ()
    pooled: bool = False
    parts: tuple[NonNegativeInt, ...] = ()
    is_missing: bool = False


class SavedLiterals(Record):
    """None is a parameter that the fit did not have to name."""

    max_cuts: PositiveInt | None
    is_missing: bool | None = None
    category_sets: bool | None = None
    cuts: tuple[tuple[str, list[float] | list[str]], ...] = ()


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


class SavedTerm(Record):
    column: str
    low: float
    high: float
    missing: float
    kind: str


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
    edit: SavedEdit | None = None
    terms: tuple[tuple[SavedTerm, float], ...] = ()
    points: tuple[float, float] | None = None
    partial: tuple[PositiveInt, float] | None = None


class SavedModel(Record):
    sets: tuple[SavedRuleSet, ...]
    parameter: Literal["nu", "C", "penalty"]
    value: float
    loss: str
    delta: float | None
    literal_cost: float
    degree: int | None
    gap: float
    solver: str
    path: tuple[SavedCandidate, ...]
    metric: str
    literals: SavedLiterals | None = None
    discount: Annotated[float, Field(ge=0, lt=1)] = 0.0
    log_odds: bool = False
    balanced: bool
    shares: tuple[tuple[str, tuple[Share, ...]], ...] = ()
    terms: tuple[SavedTerm, ...] = ()


class State(Record):
    """``named`` says whether the columns' names are the user's own. A regressor has no classes."""

    columns: tuple[str, ...]
    named: bool
    attributes: tuple[SavedCuts | SavedLevels, ...]
    classes: Classes | None
    decision: SavedDecision | None
    model: SavedModel


def state_of(model: RuleModel, columns: Sequence[str], named: bool, certificate: bool) -> State:
    """A classifier's model must be calibrated."""
    fields: dict[str, Any] = {each.name: getattr(model, each.name) for each in fields_of(model)}
    attributes, classes, decision = (fields.pop(x) for x in ("attributes", "classes", "decision"))
    fields["sets"] = [_saved_rule_set(rules, certificate) for rules in model.sets]
    fields["path"] = [vars(candidate) for candidate in model.path]
    fields["terms"] = list(map(_saved_term, model.terms))
    fields["shares"] = tuple(model.shares.items())
    cuts = tuple(model.literals.get("cuts", {}).items())
    fields["literals"] = model.literals | {"cuts": cuts} if model.literals else None
    return State(
        columns=tuple(columns),
        named=named,
        attributes=tuple(_saved_column(each, attributes) for each in sources(attributes)),
        classes=None if classes is None else classes.tolist(),
        decision=decision and SavedDecision(**asdict(decision)),
        model=SavedModel(**fields),
    )


def model_of(state: State, columns: Sequence[str], classifier: bool) -> RuleModel:
    fields: dict[str, Any] = dict(state.model, classes=None, decision=None)
    fields["sets"] = tuple(map(_rule_set, state.model.sets))
    fields["path"] = tuple(Candidate(**dict(candidate)) for candidate in state.model.path)
    fields["terms"] = tuple(LinearTerm(**dict(term)) for term in state.model.terms)
    if state.classes and state.decision:
        calibration: Any = Calibration(**dict(state.decision.calibration))
        fields["classes"] = stored_classes(state.classes)
        fields["decision"] = Decision(**dict(state.decision, calibration=calibration))
    fields["shares"] = dict(state.model.shares)
    fields["literals"] = _literals(state.model.literals)
    attributes = tuple(each for column in state.attributes for each in _attributes(column))
    model = RuleModel(attributes=attributes, **fields)
    _check(state, model, classifier)
    if not set(columns) >= {attribute.name for attribute in model.attributes}:
        raise ValueError("a rule tests a column that the model does not have")
    return model


def _literals(saved: SavedLiterals | None) -> dict[str, Any]:
    if saved is None:
        return {}
    named = saved.model_dump(exclude_defaults=True)
    return named | ({"cuts": dict(saved.cuts)} if saved.cuts else {})


def _saved_column(
    source: Cuts | Levels, attributes: Sequence[Attribute]
) -> SavedCuts | SavedLevels:
    """One record holds all the attributes of a column."""
    own = [each for each in attributes if each.name == source.name]
    fields: dict[str, Any] = vars(source) | {
        "is_missing": any(isinstance(each, Missing) for each in own)
    }
    if isinstance(source, Cuts):
        return SavedCuts(**{name: x for name, x in fields.items() if name != "banded"})
    return SavedLevels(**fields, parts=next((a.parts for a in own if isinstance(a, LevelSets)), ()))


def _attributes(saved: SavedCuts | SavedLevels) -> list[Attribute]:
    fields = dict(saved)
    missing, parts = fields.pop("is_missing"), fields.pop("parts", ())
    if isinstance(saved, SavedCuts):
        return family(Cuts(**fields), None, missing)
    levels = Levels(**fields)
    return family(levels, LevelSets(levels, parts) if parts else None, missing)


def _saved_term(term: LinearTerm) -> SavedTerm:
    return SavedTerm(**{name: getattr(term, name) for name in SavedTerm.model_fields})


def _saved_rule_set(rules: RuleSet, certificate: bool) -> SavedRuleSet:
    edit, fields = rules.edit, vars(rules) | asdict(rules.proof)
    del fields["proof"]
    fields["terms"] = [(_saved_term(term), weight) for term, weight in rules.terms.items()]
    fields["rules"], fields["status"] = list(map(asdict, rules.rules)), rules.proof.status.value
    fields["edit"] = edit and {
        "changes": edit.changes,
        "unedited_objective": edit.unedited_objective,
    }
    return SavedRuleSet(**fields if certificate else fields | {"duals": None})


def _rule_set(saved: SavedRuleSet) -> RuleSet:
    proof = Proof(
        objective=saved.objective,
        bound=saved.bound,
        status=Status(saved.status),
        history=tuple(Round(**dict(each)) for each in saved.history),
        duals=saved.duals,
        partial=saved.partial,
    )
    rules = (Rule(Conjunction(**dict(x.conjunction)), x.weight, x.coverage) for x in saved.rules)
    edit = Edit(**dict(saved.edit)) if saved.edit else None
    terms = {LinearTerm(**dict(term)): weight for term, weight in saved.terms}
    return RuleSet(
        rules=tuple(rules),
        intercept=saved.intercept,
        r=saved.r,
        s=saved.s,
        proof=proof,
        edit=edit,
        terms=terms,
        points=saved.points,
    )


def _check(state: State, fitted: RuleModel, classifier: bool) -> None:
    sets, attributes, classes = fitted.sets, fitted.attributes, state.classes or []
    rules = [rule for rule_set in sets for rule in rule_set.rules]
    tested = [j for rule in rules for j in rule.conjunction.ones + rule.conjunction.zeros]
    cuts = [a.cuts for a in attributes if isinstance(a, Cuts)]
    levels = [a.categories for a in attributes if isinstance(a, Levels)]
    declared = [a for a in attributes if isinstance(a, Levels) and a.declared]
    numbers = [rule.weight for rule in rules] + [x for s in sets for x in (s.intercept, s.r, s.s)]
    numbers += [v for rule_set in sets for v in rule_set.proof.duals or ()]
    numbers += [x for rule_set in sets for x in rule_set.points or ()]
    numbers += [fitted.value, fitted.gap, *itertools.chain(*cuts)]
    numbers += [weight for rule_set in sets for weight in rule_set.terms.values()]
    numbers += [x for term in fitted.terms for x in (term.span, term.missing)]
    quantities = {(a.name, a.kind) for a in attributes if isinstance(a, Cuts)}
    degree = (fitted.degree or 1) - 1
    fits = _decides(state.decision, classes) if classifier else not (classes or state.decision)
    faults = {
        "the classes do not fit the model": not fits,
        "there is not one set of rules for each output": len(sets)
        != (len(classes) if len(classes) > 2 else 1),
        "the loss is unknown": not classifier and fitted.loss not in REGRESSION_LOSSES,
        "a number is not finite": not all(map(math.isfinite, numbers)),
        "a setting is out of range": min(fitted.value, fitted.gap, degree) < 0,
        "cuts are out of order": any(list(c) != sorted(set(c)) for c in cuts),
        "a name is repeated": any(len(set(x)) < len(x) for x in [state.columns, *levels]),
        "levels are not in their declared order": any(
            not a.in_order or a.levels != tuple(x for x in a.declared if x in a.levels)
            for a in declared
        ),
        "a column has no test": not all(map(_attributes, state.attributes)),
        "sets do not fit their levels": any(
            a.source.ordered
            or len(a.parts) != len(a.source.levels) + 1
            or len(set(a.parts)) <= a.width
            for a in attributes
            if isinstance(a, LevelSets)
        ),
        "a linear term does not fit its column": any(
            term.span <= 0 or (term.column, term.kind) not in quantities for term in fitted.terms
        ),
        "a linear term is not listed": any(s.terms.keys() - set(fitted.terms) for s in sets),
        "the shares do not fit the columns": bool(fitted.shares)
        and {name: len(own) for name, own in fitted.shares.items()}
        != {each.name: each.width + 2 for each in sources(attributes)},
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
