"""The straight lines between a rule model's score, its log-odds and the total on its card."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from lpmodels.inputs.classes import class_position
from lpmodels.inputs.parameters import check_number
from lpmodels.lad.result.rules import RuleModel, Scale


@dataclass(frozen=True)
class Line:
    """``slope * x + offset``."""

    slope: float = 1.0
    offset: float = 0.0

    def __call__(self, x: Any) -> Any:
        return self.slope * x + self.offset

    def of(self, inner: "Line") -> "Line":
        return Line(self.slope * inner.slope, self(inner.offset))

    def inverse(self) -> "Line":
        return Line(1 / self.slope, -self.offset / self.slope)

    def words(self, x: str) -> str:
        slope, offset = f"{self.slope:.7g}", round(self.offset, 12)
        scaled = {"1": x, "-1": f"-{x}"}.get(slope, f"{slope} * {x}")
        if not offset:
            return scaled
        sign = "-" if offset < 0 else "+"
        return f"{scaled} {sign} {abs(offset):.7g}"


def log_odds(model: RuleModel) -> list[Line]:
    """Of each rule set's class, from its score. The model must be calibrated."""
    assert model.decision is not None and model.decision.calibration is not None
    slope, offsets = model.decision.calibration.slope, model.decision.calibration.offsets
    own = np.diff(offsets).tolist() if model.decision.binary else offsets
    return [Line(slope, b - slope * s.middle) for s, b in zip(model.sets, own, strict=True)]


def whole_points(model: RuleModel) -> bool:
    """Whether the model has rules, and every score that it can give is a whole number."""
    weights = [rule.weight for s in model.sets for rule in s.rules]
    numbers = [*weights, *(s.intercept for s in model.sets)]
    linear = any(s.terms for s in model.sets)
    return bool(weights) and not linear and all(float(x).is_integer() for x in numbers)


def card_scale(model: RuleModel, output: int = 0) -> Line:
    """From a score to the total of ``scorecard()``. A classifier's model must be calibrated."""
    if model.decision is None:
        return Line()
    if model.rounding is not None:  # a high total is a low risk of the event
        speaks_for_event = model.rounding.scale.event == model.decision.positives[0]
        return Line(-1.0 if speaks_for_event else 1.0)
    return Line() if whole_points(model) else log_odds(model)[output]


def event_of(model: RuleModel, for_class: Any) -> int:
    """Of two classes, the position of the one whose risk a card gives."""
    assert model.decision is not None and model.classes is not None
    if for_class is not None:
        return class_position(model.classes, for_class, "for_class")
    if model.rounding is not None:
        return model.rounding.scale.event
    return model.decision.positives[0]


def event_odds(model: RuleModel, event: int) -> Line:
    """From the score to the log-odds of one of two classes."""
    assert model.decision is not None
    sign = 1.0 if event == model.decision.positives[0] else -1.0
    return Line(sign).of(log_odds(model)[0])


def checked_scale(event: int, pdo: float, base_score: float, base_odds: float) -> Scale:
    check_number("pdo", pdo, above=0)
    check_number("base_score", base_score)
    check_number("base_odds", base_odds, above=0)
    return Scale(event, float(pdo), float(base_score), float(base_odds))


def scaled_points(scale: Scale) -> Line:
    """From the event's log-odds to a total."""
    factor = scale.pdo / math.log(2)
    return Line(-factor, scale.base_score - factor * math.log(scale.base_odds))


def scale_note(model: RuleModel, scale: Scale) -> str:
    assert model.classes is not None
    return (
        f"A total of {scale.base_score:g} is odds of {scale.base_odds:g} to 1 against the class "
        f"{model.classes[scale.event]}, and each {scale.pdo:g} points more double them."
    )


def cut_note(model: RuleModel, points: Line, event: int) -> str:
    """How a total decides between two classes. ``points`` leads from the score to the total.

    A whole cut is the last total that is not the ``event``, as in ``cutoff_table``.
    """
    assert model.decision is not None and model.classes is not None
    [named], cut = model.decision.positives, round(points(model.cuts[0]), 12)
    above = points.slope > 0
    whole = model.sets[0].points is not None and (model.rounding is not None or whole_points(model))
    if whole and points == card_scale(model) and cut % 1:
        above, named = above == (event == named), event
        cut = math.floor(cut) if above else math.ceil(cut)
    return (
        f"The prediction is {model.classes[named]} if the total is {'above' if above else 'below'} "
        f"{cut + 0.0:.7g}, else {model.classes[1 - named]}."
    )
