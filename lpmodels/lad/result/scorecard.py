"""A rule model as points: a base, each column's bands, linear terms, then the interactions."""

import html
from collections.abc import Iterator, Sequence
from typing import Any, ClassVar

import numpy as np
import pandas as pd
from scipy.special import expit

from lpmodels.common.limits import FEWEST_ROWS
from lpmodels.core.records import Counts
from lpmodels.lad.features.conditions import rule_text
from lpmodels.lad.result.bands import bands_of
from lpmodels.lad.result.counts import complement, tally_array
from lpmodels.lad.result.linear import term_note
from lpmodels.lad.result.rounding_cost import cost_notes
from lpmodels.lad.result.rules import Rule, RuleModel
from lpmodels.lad.result.scale import (
    Line,
    card_scale,
    checked_scale,
    cut_note,
    event_odds,
    event_of,
    log_odds,
    scale_note,
    scaled_points,
    whole_points,
)
from lpmodels.losses import REGRESSION_LOSSES

_LEFT = ("class", "kind", "condition", "unseen")


class Scorecard(pd.DataFrame):
    """A model's points, as a DataFrame that prints whole, with how to read it.

    An estimator's ``scorecard()`` gives one. It has a row for the base, each band of a column, each
    linear term and each interaction.

    Attributes
    ----------
    notes : tuple of str
        How to add up the points, and what their total means.
    risks : DataFrame or None
        Each possible total with its risk, on a card of whole points for two classes.

    Examples
    --------
    >>> import lpmodels as lp
    >>> import pandas as pd
    >>> X = pd.DataFrame({"age": range(20, 60)})
    >>> model = lp.LADClassifier(penalty=1, max_degree=1, cuts={"age": [40]}).fit(X, X.age > 40)
    >>> card = model.scorecard()
    >>> card.condition.tolist()
    ['always', 'age <= 40', 'age > 40', 'age is missing']
    """

    _metadata: ClassVar[list[str]] = ["notes", "risks", "_units"]
    notes: tuple[str, ...] = ()
    risks: pd.DataFrame | None = None
    _units: tuple[float, ...] = (1.0,)  # the points of a weight of 1, in each score

    def __repr__(self) -> str:
        table = _printed(self.drop(columns="column", errors="ignore"))
        risks = [] if self.risks is None else [_printed(self.risks)]
        return "\n\n".join([table, "\n".join(self.notes), *risks])

    def _repr_html_(self) -> str:
        return f"<pre>{html.escape(repr(self))}</pre>"


def regression_card(model: RuleModel, counts: Sequence[Counts]) -> Scorecard:
    loss = REGRESSION_LOSSES[model.loss]
    notes = [f"The {loss.prediction_name} is {loss.prediction_words} of the points."]
    return card_of_means(model, counts, notes, f"{loss.outcome_name} is {loss.outcome_words}")


def card_of_means(
    model: RuleModel, counts: Sequence[Counts], notes: Sequence[str], mean: str
) -> Scorecard:
    """The points are the weights. ``notes`` say what a total means, and ``mean`` what that is."""
    card = Scorecard(_entries(model, 0, counts, Line(), REGRESSION_LOSSES[model.loss].outcome_name))
    card.notes = (_adding(model), *notes, _counted(counts, mean))
    return card


def card_of_two(
    model: RuleModel,
    counts: Sequence[Counts],
    for_class: Any,
    pdo: float | None,
    base_score: float,
    base_odds: float,
) -> Scorecard:
    """The points are log-odds, unless they are scaled or the weights are whole numbers."""
    assert model.decision is not None and model.classes is not None
    event = event_of(model, for_class)
    odds, label = event_odds(model, event), model.classes[event]
    asked = None if pdo is None else checked_scale(event, pdo, base_score, base_odds)
    if model.rounding is not None and asked in (None, model.rounding.scale):
        points = card_scale(model)
        scale_notes = [scale_note(model, model.rounding.scale), *cost_notes(model)]
    elif asked is not None:
        points, scale_notes = scaled_points(asked).of(odds), [scale_note(model, asked)]
    else:
        points, scale_notes = Line() if whole_points(model) else odds, []

    flipped = event != model.decision.positives[0]
    card = Scorecard(_entries(model, 0, counts, points, "rate", flipped))
    card._units = (points.slope,)
    link = odds.of(points.inverse())  # from the total to the log-odds
    card.notes = (
        _adding(model, points.slope),
        f"P({label}) = 1 / (1 + exp(-z)), where z = {link.words('total')}",
        cut_note(model, points, event),
        *scale_notes,
        _counted(counts, f"rate is the share of {label} among them"),
    )
    if pdo is None and model.rounding is None and whole_points(model):
        totals = _totals(card)
        card.risks = pd.DataFrame({"total": totals, "risk": expit(link(totals))})
    return card


def card_of_classes(model: RuleModel, counts: Sequence[Counts]) -> Scorecard:
    assert model.decision is not None and model.classes is not None
    labels, odds = model.classes.tolist(), log_odds(model)
    points = [card_scale(model, output) for output in range(len(odds))]
    parts = [_entries(model, at, counts, own, "rate") for at, own in enumerate(points)]
    stacked = pd.concat(parts, keys=labels, names=["class"]).reset_index(level=0)
    card = Scorecard(stacked.reset_index(drop=True))
    card._units = tuple(own.slope for own in points)
    card.notes = (
        f"{_adding(model)} Each class has its own total.",
        "A class's probability is exp(z), divided by the sum of that over the classes.",
        *(
            f"Class {label}: z = {z.of(own.inverse()).words('total')}; its cut is {own(cut):.7g}"
            for label, z, own, cut in zip(labels, odds, points, model.cuts, strict=True)
        ),
        "The prediction is the class whose total exceeds its cut by the most.",
        _counted(counts, "rate is the share of the class among them"),
    )
    return card


def _entries(
    model: RuleModel,
    output: int,
    counts: Sequence[Counts],
    points: Line,
    outcome: str,
    flipped: bool = False,
) -> pd.DataFrame:
    rules, columns = model.sets[output], model.columns
    bands = bands_of(columns, rules)
    joint = {at: x for at, x in enumerate(rules.rules) if len(columns.tests(x.conjunction)) > 1}
    entries = [("base", "", "always", points(rules.intercept))]
    entries += [("band", x.column, x.condition, points.slope * x.weight) for x in bands]
    entries += [
        ("linear", x.column, f"{x}  ({term_note(x)})", points.slope * weight / x.span)
        for x, weight in rules.terms.items()
    ]
    entries += [
        (
            "interaction",
            ", ".join(columns.tests(x.conjunction)),
            rule_text(model.attributes, x.conjunction),
            points.slope * x.weight,
        )
        for x in joint.values()
    ]
    listed = None
    if counts:
        own = counts[output]
        listed = [own.everyone, *own.bands, *[own.everyone] * len(rules.terms)]
        listed += [own.rules[at] for at in joint]
    tallies = tally_array(listed, len(entries))
    frame = pd.DataFrame(entries, columns=["kind", "column", "condition", "points"])
    frame["points"] += 0.0  # which turns -0.0 into 0.0
    names = ["rows", outcome, f"{outcome}_low", f"{outcome}_high"]
    frame = frame.join(pd.DataFrame(complement(tallies) if flipped else tallies, columns=names))
    if not _has_shared_points(model):
        return frame
    shares = [_unseen_shares(model, rule) for rule in joint.values()]
    return frame.assign(unseen=[""] * (len(frame) - len(shares)) + shares)


def _has_shared_points(model: RuleModel) -> bool:
    """Whether a cell that training never had can earn a share of an interaction's points."""
    tests = (model.columns.tests(x.conjunction) for rules in model.sets for x in rules.rules)
    joint = (name for own in tests if len(own) > 1 for name in own)
    return model.loss != "hamming" and any(map(model.columns.unseen, joint))


def _unseen_shares(model: RuleModel, rule: Rule) -> str:
    shares = []
    for name, chances in model.columns.chances(rule.conjunction).items():
        if unseen := model.columns.unseen(name):
            shares.append(f"{name} {chances[unseen[0]]:.7g}")
    return "; ".join(shares)


def _totals(card: pd.DataFrame) -> np.ndarray:
    """Every total of one band for each column and any of the interactions."""
    bands = card[card.kind == "band"].groupby("column").points
    choices = [set(own) for _, own in bands]
    choices += [{0, x} for x in card.points[card.kind == "interaction"]]
    totals = {card.points[0]}
    for choice in choices:
        totals = {total + x for total in totals for x in choice}
    return np.array(sorted(totals), int)


def _adding(model: RuleModel, unit: float = 1.0) -> str:
    """How to add up a card on which a weight of 1 is ``unit`` points."""
    text = (
        "Add the points of the base, of one band for each column, and of each interaction that "
        "holds. A missing cell meets no condition but 'is missing'."
    )
    if _has_shared_points(model):
        text += (
            " Where a blank or a level is one that training never had, multiply an interaction's "
            "points by that column's share under unseen"
        )
        if model.sets[0].points:  # a half goes to the higher score
            half = "up" if unit > 0 else "down"
            text += f", and round to a multiple of {abs(unit):.7g}, a half {half}"
        text += "."
    if any(rules.terms for rules in model.sets):
        text += " A linear term's points are multiplied by its value."
    return text


def _counted(counts: Sequence[Counts], outcome: str) -> str:
    if not counts:
        return "The saved file has no counts of the training rows. Fit again to have them."
    return (
        f"rows are training rows, and {outcome}, with a 95% interval. It is left out where it "
        f"would tell of under {FEWEST_ROWS} rows."
    )


def _printed(frame: pd.DataFrame) -> str:
    columns = [list(_cells(str(name), column)) for name, column in frame.items()]
    return "\n".join("  ".join(line).rstrip() for line in zip(*columns, strict=True))


def _cells(name: str, column: pd.Series) -> Iterator[str]:
    formats = {"points": "+.7g", "rows": ".10g", "risk": "#.4g", "mean": ".5g"}
    formats |= dict.fromkeys(["rate", "event"], ".1%")
    spec = formats.get(name.split("_", maxsplit=1)[0], "")
    cells = [name, *("" if pd.isna(x) else format(x, spec) for x in column.tolist())]
    width = max(map(len, cells))
    return (cell.ljust(width) if name in _LEFT else cell.rjust(width) for cell in cells)
