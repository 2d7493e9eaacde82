"""The rules of a summary, in words."""

from typing import Any

import pandas as pd

from lpmodels.lad.result.linear import term_lines
from lpmodels.lad.result.rounding_cost import cost_notes
from lpmodels.lad.result.rules import RuleModel, RuleSet
from lpmodels.lad.result.scale import Line, card_scale, cut_note, event_odds, scale_note

_TRAINING = {
    "purity": "Purity is the share of a rule's training rows on its side, with a 95% interval.\n"
    "Expect less on new rows: see score_rules and stability.",
    "mean": "The mean is of the target on a rule's training rows, with a 95% interval.",
    "event_share": "A hazard ratio is that of a rule when the other rules stay as they are.\n"
    "event_share is the share of its training rows that had the event, with a 95% interval.",
}


def rule_lines(rules: RuleSet, listed: pd.DataFrame, points: Line | None = None) -> list[str]:
    """``listed`` is the set's part of ``rules_``. A rounded model is shown in its ``points``."""
    outcome, cells = _outcomes(listed)
    if points is None:
        amount, form, constant = "weight", "+10.4g", "always (intercept)"
        weights, intercept = listed.weight, rules.intercept
    else:
        amount, form, constant = "points", "+z10.0f", "always (base)"
        weights, intercept = points(listed.weight), points(rules.intercept)
    rows = [*zip(weights, listed.coverage, cells, listed.rule, strict=True)]
    if intercept:
        rows.append((intercept, 1.0, "", constant))
    width, heading = 0, ""
    if any(cells):
        width, heading = max(map(len, cells)) + 2, outcome
    lines = [f"{w:{form}}  {share:6.1%}{cell:>{width}}  {text}" for w, share, cell, text in rows]
    edit = [*rules.edit.lines(), ""] if rules.edit else []
    heading = f"{amount:>10}  {'covers':>6}{heading:>{width}}  rule"
    if "hazard_ratio" in listed:  # such a model has no intercept
        heading = f"hazard ratio{heading}"
        lines = [f"{x:#12.3g}{line}" for x, line in zip(listed.hazard_ratio, lines, strict=True)]
    return ["", heading, *lines, "", *term_lines(rules.terms), *edit]


def rounded_lines(model: RuleModel, listed: pd.DataFrame) -> list[str]:
    """A rounded model's rules, with the base and the cut of its card."""
    assert model.rounding is not None and model.classes is not None
    scale, points = model.rounding.scale, card_scale(model)
    z = event_odds(model, scale.event).of(points.inverse()).words("total")
    return [
        cut_note(model, points, scale.event),
        *rule_lines(model.sets[0], listed, points),
        f"P({model.classes[scale.event]}) = 1 / (1 + exp(-z)), where z = {z}",
        scale_note(model, scale),
        *cost_notes(model),
    ]


def disjunction_lines(
    rules: RuleSet, listed: pd.DataFrame, positive: Any, negative: Any
) -> list[str]:
    """An OR of ANDs."""
    notes = [cell and f"; purity {' '.join(cell.split())}" for cell in _outcomes(listed)[1]]
    rows = zip(listed.rule, listed.coverage, notes, strict=True)
    texts = [f"{text}  ({share:.1%} of rows{note})" for text, share, note in rows]
    if rules.intercept or not texts:
        return [f"{positive if rules.intercept else negative} always", ""]
    indent = " " * len(str(positive))
    others = (f"{indent} or {x}" for x in texts[1:])
    return [f"{positive} if {texts[0]}", *others, f"else {negative}", ""]


def training_note(listed: pd.DataFrame) -> list[str]:
    outcome, cells = _outcomes(listed)
    return [_TRAINING[outcome]] if any(cells) else []


def _outcomes(listed: pd.DataFrame) -> tuple[str, list[str]]:
    """Such as ``81% (72% to 88%) of 94``, or nothing where the rows are not known."""
    name = next(name for name in _TRAINING if name in listed)
    spec = ".4g" if name == "mean" else ".0%"
    tallies = listed[["rows", name, f"{name}_low", f"{name}_high"]].to_numpy()
    known = pd.notna(listed[name]).tolist()
    counts = [
        f"{rows:.10g}" if shown else "" for rows, shown in zip(listed.rows, known, strict=True)
    ]
    width = max(map(len, counts), default=0)
    cells = []
    for (_, mean, low, high), count in zip(tallies, counts, strict=True):
        if not count:
            cells.append("")
        elif pd.isna(low):
            cells.append(f"{mean:{spec}} of {count:<{width}}")
        else:
            cells.append(f"{mean:{spec}} ({low:{spec}} to {high:{spec}}) of {count:<{width}}")
    return name, cells
