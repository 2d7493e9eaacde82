"""The opening of a large model's summary: its columns by importance, then its interactions."""

import itertools
import math
import textwrap
from collections.abc import Sequence

import numpy as np

from lpmodels.lad.features.conditions import rule_text
from lpmodels.lad.result.importance import TypicalScore, bin_shares
from lpmodels.lad.result.linear import term_note
from lpmodels.lad.result.rules import RuleModel
from lpmodels.lad.result.scale import card_scale

_MOST_RULES = 30  # that still read as a list
_COLUMNS = 12  # that are shown with their steps
_STEPS = 10  # of a column, besides its blank and its special codes
_PAIRS = 5
_RULES_OF_A_PAIR = 3
_WIDTH = 100


def overview_lines(model: RuleModel) -> list[str]:
    """There are none for a model of few rules, or for a rule set, whose rules do not add up."""
    count = sum(len(rules.rules) for rules in model.sets)
    if count <= _MOST_RULES or model.loss == "hamming":
        return []
    scores = [TypicalScore(model, output) for output in range(len(model.sets))]
    used = {name for score in scores for tested in score.tested for name in tested}
    sizes = {name: _size(scores, [name]) for name in model.columns.first if name in used}
    ranked, total = sorted(sizes, key=lambda name: -sizes[name]), sum(sizes.values()) or 1.0

    lines = _opening(model, count, len(ranked))
    for name in ranked[:_COLUMNS]:
        lines.append(f"{name}: importance {sizes[name] / total:.1%}")
        lines += [*_step_lines(model, scores, name), *_term_lines(model, name), ""]
    if others := [f"{name} {sizes[name] / total:.1%}" for name in ranked[_COLUMNS:]]:
        lines += [*textwrap.wrap(f"The other columns: {', '.join(others)}", _WIDTH), ""]
    return [*lines, *_interaction_lines(model, scores, total), f"All {count} rules", ""]


def _size(scores: Sequence[TypicalScore], names: Sequence[str]) -> float:
    """The root mean square of what averaging out changes. The classes' squares are added."""
    return math.sqrt(sum(score.mean_square(names) for score in scores))


def _opening(model: RuleModel, rules: int, columns: int) -> list[str]:
    total = "the sum of the weights" if model.rounding is None else "the total"
    if len(model.sets) > 1:
        total = "each class's sum of weights"
    text = (
        f"A column's importance is its share of how much the columns move {total}. A step is what "
        "its values add to that on average, against a typical row."
    )
    if not model.shares:
        text += " Both are estimates, since the saved file does not say how the rows were spread."
    heading = f"Columns by importance ({rules} rules on {columns} column{'s' * (columns > 1)})"
    return [heading, *textwrap.wrap(text, _WIDTH), ""]


def _step_lines(model: RuleModel, scores: Sequence[TypicalScore], name: str) -> list[str]:
    source, shares = model.columns.source(name), bin_shares(model, name)
    effects = _unit(model) * np.column_stack([score.mean_effects(name) for score in scores])
    if not effects.any():
        return []
    ordinary = slice(source.missing_bin)
    step_of_bin = np.zeros((len(shares), 1), int)
    step_of_bin[ordinary, 0] = _steps(effects[ordinary], shares[ordinary], source.ordered)
    steps = []
    for bins, condition in source.bands(step_of_bin):
        if share := shares[bins].sum():
            steps.append((shares[bins] @ effects[bins] / share, share, condition))
    if not source.ordered:
        steps.sort(key=lambda step: step[0][0])

    headings = ["step"] if len(scores) == 1 else list(map(str, np.asarray(model.classes)))
    widths = [max(10, len(heading) + 1) for heading in headings]
    heading = "".join(map(str.rjust, headings, widths))
    lines = [f"{heading}  {'covers':>6}  band"]
    largest = float(np.abs(effects).max())
    for means, share, condition in steps:
        cells = [_spelled(mean, largest).rjust(w) for mean, w in zip(means, widths, strict=True)]
        covers = f"{share:.1%}" if model.shares else ""
        lines.append(f"{''.join(cells)}  {covers:>6}  {condition}")
    return lines


def _steps(effects: np.ndarray, shares: np.ndarray, ordered: bool) -> np.ndarray:
    """Each bin's step. Ward's method joins bins of equal effects, then those that differ least.

    In an order, only neighbours are joined.
    """
    together: dict[bytes, list[int]] = {}
    for b, effect in enumerate(effects):
        together.setdefault(effect.tobytes(), []).append(b)
    groups = list(together.values())
    if ordered:
        changes = np.flatnonzero(np.diff(effects, axis=0).any(axis=1)) + 1
        groups = [run.tolist() for run in np.split(np.arange(len(effects)), changes)]

    weights = shares + 1e-12  # so that a bin without rows has a mean
    while len(groups) > _STEPS:
        sizes = np.array([weights[group].sum() for group in groups])
        means = np.array([weights[group] @ effects[group] for group in groups]) / sizes[:, None]
        if ordered:
            one, other = np.arange(len(groups) - 1), np.arange(1, len(groups))
        else:
            one, other = np.triu_indices(len(groups), 1)
        distances = ((means[one] - means[other]) ** 2).sum(axis=1)
        best = np.argmin(distances / (1 / sizes[one] + 1 / sizes[other]))
        groups[one[best]] += groups.pop(other[best])

    steps = np.zeros(len(effects), int)
    for step, group in enumerate(groups):
        steps[group] = step
    return steps


def _term_lines(model: RuleModel, name: str) -> list[str]:
    return [
        f"{weight / term.span:+10.4g}  times   {term}  ({term_note(term)}){_owner(model, output)}"
        for output, rules in enumerate(model.sets)
        for term, weight in rules.terms.items()
        if term.column == name
    ]


def _interaction_lines(model: RuleModel, scores: Sequence[TypicalScore], total: float) -> list[str]:
    """``total`` is the size of which the columns' importances are shares."""
    tested = (names for score in scores for names in score.tested)
    pairs = dict.fromkeys(pair for names in tested for pair in itertools.combinations(names, 2))
    if not pairs:
        return ["No rule tests more than one column, so there are no interactions.", ""]
    sizes = {pair: _size(scores, pair) for pair in pairs}
    lines = ["The strongest interactions, on the scale of importance, with their chief rules", ""]
    for pair in sorted(sizes, key=lambda pair: -sizes[pair])[:_PAIRS]:
        strengths = {
            (output, at): score.mean_square(pair, [at])
            for output, score in enumerate(scores)
            for at in score.parts_with(pair)
        }
        count = f"{len(strengths)} rule{'s' * (len(strengths) > 1)}"
        lines.append(f"{pair[0]} with {pair[1]}: {sizes[pair] / total:.1%}, in {count}")
        for output, at in sorted(strengths, key=lambda x: -strengths[x])[:_RULES_OF_A_PAIR]:
            rule = model.sets[output].rules[at]
            text = rule_text(model.attributes, rule.conjunction) + _owner(model, output)
            lines.append(f"{_unit(model) * rule.weight:+z10.4g}  {rule.coverage:6.1%}  {text}")
        lines.append("")
    return lines


def _unit(model: RuleModel) -> float:
    """What the summary shows for a weight of 1. A rounded model is shown in its points."""
    return 1.0 if model.rounding is None else card_scale(model).slope


def _owner(model: RuleModel, output: int) -> str:
    if len(model.sets) == 1:
        return ""
    return f"  (class {np.asarray(model.classes)[output]})"


def _spelled(x: float, largest: float) -> str:
    """With the decimals that give a column's largest step three digits."""
    if not 1e-4 <= largest < 1e8:
        return f"{x:+z.2e}"
    return f"{x:+z.{max(0, 2 - math.floor(math.log10(largest)))}f}"
