"""From a fitted LAD model to the records of ``schema.py``, and back.

A conversion passes on every field of what it converts, so one that the schema lacks is an error.
"""

from collections.abc import Sequence
from dataclasses import asdict
from dataclasses import fields as fields_of
from typing import Any

from lpmodels.core.edits import Edit
from lpmodels.core.proof import Proof
from lpmodels.inputs.classes import stored_classes
from lpmodels.lad.features.attributes import attributes_in, records_of
from lpmodels.lad.result.calibration import Calibration
from lpmodels.lad.result.decision import Decision
from lpmodels.lad.result.faults import check_saved
from lpmodels.lad.result.rules import Rounding, RoundingCost, Rule, RuleModel, RuleSet, Scale
from lpmodels.lad.result.schema import (
    SavedDecision,
    SavedLiterals,
    SavedModel,
    SavedRounding,
    SavedRuleSet,
    SavedTerm,
    State,
)
from lpmodels.pricing.conjunction import Conjunction
from lpmodels.pricing.linear import LinearTerm
from lpmodels.solvers.generation.rounds import Round
from lpmodels.solvers.result import Status
from lpmodels.tuning.search import Candidate


def state_of(model: RuleModel, columns: Sequence[str], named: bool, certificate: bool) -> State:
    """A classifier's model must be calibrated."""
    fields: dict[str, Any] = {each.name: getattr(model, each.name) for each in fields_of(model)}
    attributes, classes, decision = (fields.pop(x) for x in ("attributes", "classes", "decision"))
    fields["sets"] = [_saved_rule_set(rules, certificate) for rules in model.sets]
    fields["path"] = [vars(candidate) for candidate in model.path]
    fields["terms"] = list(map(_saved_term, model.terms))
    fields["shares"] = tuple(model.shares.items())
    fields["literals"] = _saved_literals(model.literals)
    fields["rounding"] = model.rounding and _saved_rounding(model.rounding, certificate)
    return State(
        columns=tuple(columns),
        named=named,
        attributes=records_of(attributes),
        classes=None if classes is None else classes.tolist(),
        decision=decision and SavedDecision(**asdict(decision)),
        model=SavedModel(**fields),
    )


def model_of(state: State, columns: Sequence[str], classifier: bool) -> RuleModel:
    fields: dict[str, Any] = dict(state.model, classes=None, decision=None)
    fields["sets"] = tuple(map(_rule_set, state.model.sets))
    fields["path"] = tuple(Candidate(**dict(candidate)) for candidate in state.model.path)
    fields["terms"] = tuple(LinearTerm(**dict(term)) for term in state.model.terms)
    if state.classes:
        fields["classes"] = stored_classes(state.classes)
    if state.decision:
        fields["decision"] = _decision(state.decision)
    fields["rounding"] = state.model.rounding and _rounding(state.model.rounding)
    fields["shares"] = dict(state.model.shares)
    fields["literals"] = _literals(state.model.literals)
    attributes = tuple(each for column in state.attributes for each in attributes_in(column))
    model = RuleModel(attributes=attributes, **fields)
    check_saved(state, model, classifier)
    if not set(columns) >= {attribute.name for attribute in model.attributes}:
        raise ValueError("a rule tests a column that the model does not have")
    return model


def _decision(saved: SavedDecision) -> Decision:
    calibration: Any = Calibration(**dict(saved.calibration))
    return Decision(**dict(saved, calibration=calibration))


def _saved_rounding(rounding: Rounding, certificate: bool) -> dict[str, Any]:
    return {
        "scale": asdict(rounding.scale),
        "rules": _saved_rule_set(rounding.rules, certificate),
        "decision": asdict(rounding.decision),
        "cost": rounding.cost and asdict(rounding.cost),
    }


def _rounding(saved: SavedRounding) -> Rounding:
    return Rounding(
        scale=Scale(**dict(saved.scale)),
        rules=_rule_set(saved.rules),
        decision=_decision(saved.decision),
        cost=None if saved.cost is None else RoundingCost(**dict(saved.cost)),
    )


def _saved_literals(literals: dict[str, Any]) -> dict[str, Any] | None:
    if not literals:
        return None
    return literals | {"cuts": tuple(literals.get("cuts", {}).items())}


def _literals(saved: SavedLiterals | None) -> dict[str, Any]:
    if saved is None:
        return {}
    named = saved.model_dump(exclude_defaults=True)
    if saved.cuts:
        named["cuts"] = dict(saved.cuts)
    return named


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
    if not certificate:
        fields["duals"] = None
    return SavedRuleSet(**fields)


def _rule_set(saved: SavedRuleSet) -> RuleSet:
    proof = Proof(
        objective=saved.objective,
        bound=saved.bound,
        status=Status(saved.status),
        history=tuple(Round(**dict(each)) for each in saved.history),
        duals=saved.duals,
        partial=saved.partial,
    )
    rules = (
        Rule(Conjunction(**dict(x.conjunction)), x.weight, x.coverage, x.unseen)
        for x in saved.rules
    )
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
        free=saved.free,
    )
