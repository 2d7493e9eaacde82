"""How a classifier's scores are read: as two classes, each class against the rest, or an order."""

from lpmodels.lad.result.deciders.base import Decider
from lpmodels.lad.result.deciders.ordered import OrderedClasses
from lpmodels.lad.result.deciders.unordered import AgainstTheRest, TwoClasses
from lpmodels.lad.result.rules import RuleModel

__all__ = ["Decider", "decider_of"]


def decider_of(model: RuleModel) -> Decider:
    if model.decision is None:  # the loss has thresholds of its own
        return OrderedClasses(model)
    return TwoClasses(model) if model.decision.binary else AgainstTheRest(model)
