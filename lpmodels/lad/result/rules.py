"""A fitted LAD model as plain data, with its scores and its rules in words."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from lpmodels.core.edits import Edit
from lpmodels.core.proof import Proof
from lpmodels.lad.features.attributes import Attribute
from lpmodels.lad.features.attributes.base import BinShares
from lpmodels.lad.features.columns import Columns
from lpmodels.lad.features.conditions import rule_text
from lpmodels.lad.models.margin import MarginProblem
from lpmodels.lad.models.problem import ConjunctionProblem, RuleWeights, scores_of
from lpmodels.lad.result.decision import Decision
from lpmodels.lad.spec import traits_of
from lpmodels.pricing.conjunction import ALWAYS, Conjunction
from lpmodels.pricing.linear import LinearTerm
from lpmodels.pricing.table import BinaryTable
from lpmodels.solvers.result import Status
from lpmodels.tuning.search import Candidate

_BLOCK = 32_768  # rows whose scores stay in the cache while every rule is added


@dataclass(frozen=True)
class Rule:
    """``unseen`` is for a rounded rule of one column: its part of the whole points of the band
    that training never had. Without it, such a cell earns a share of the weight."""

    conjunction: Conjunction
    weight: float
    coverage: float
    unseen: float | None = None


@dataclass(frozen=True, kw_only=True)
class RuleSet:
    """One master's solution: the model itself, or its part for one class against the rest.

    The proof's duals are the certificate: v on each distinct training row.
    """

    rules: tuple[Rule, ...]
    intercept: float
    r: float
    s: float
    proof: Proof
    edit: Edit | None = None
    points: tuple[float, float] | None = None  # the log-odds of one point, and of a total of 0
    terms: dict[LinearTerm, float] = field(default_factory=dict)
    free: tuple[float, ...] = ()  # the loss's own variables: thresholds, or a baseline hazard

    @property
    def middle(self) -> float:
        """Of the margin."""
        return (self.r - self.s) / 2

    @property
    def weights(self) -> RuleWeights:
        rules = [(rule.conjunction, rule.weight) for rule in self.rules]
        return dict([*rules, *self.terms.items(), (ALWAYS, self.intercept)])

    def amounts(self, rule: Rule, cover: np.ndarray) -> np.ndarray:
        """What a rule adds where it holds so far. Whole points stay whole."""
        amounts = rule.weight * cover + 0.0
        if rule.unseen is not None:
            return np.where((cover > 0) & (cover < 1), rule.unseen, amounts)
        return amounts if self.points is None else np.floor(amounts + 0.5)

    @property
    def solution(self) -> RuleWeights:
        """The weights in the master problem, which for points are those of the log-odds."""
        if self.points is None:
            return self.weights
        unit, offset = self.points
        return {c: unit * w for c, w in self.weights.items()} | {ALWAYS: offset}


@dataclass(frozen=True)
class Scale:
    """A total of ``base_score`` is odds of ``base_odds`` to 1 against the class at ``event``, and
    each ``pdo`` points more double them."""

    event: int
    pdo: float
    base_score: float
    base_odds: float


@dataclass(frozen=True, kw_only=True)
class RoundingCost:
    """What rounding did on the training rows."""

    largest_change: float  # of a total
    changed_share: float  # of the predictions
    log_loss_before: float
    log_loss_after: float


@dataclass(frozen=True, kw_only=True)
class Rounding:
    """The scale of a rounded model, and the rules and decision that it had before."""

    scale: Scale
    rules: RuleSet
    decision: Decision
    cost: RoundingCost | None  # None if it was rounded without the training rows


def rule_set(
    problem: ConjunctionProblem,
    weights: RuleWeights,
    proof: Proof,
    row_weights: np.ndarray,
    edit: Edit | None = None,
) -> RuleSet:
    table, shares = problem.table, row_weights / row_weights.sum()
    if not problem.has_intercept:  # merging rules may have left one, which changes nothing
        weights = {c: w for c, w in weights.items() if c != ALWAYS}
    scores = scores_of(table, weights)
    r, s = problem.margins(scores)
    if edit and edit.model is not None and isinstance(problem, MarginProblem):
        r, s = edit.model.r.value, edit.model.s.value
    terms = {c: w for c, w in weights.items() if isinstance(c, LinearTerm)}
    rules = (
        Rule(c, w, float(shares[table.cover(c)].sum()))
        for c, w in weights.items()
        if c.degree and c not in terms
    )
    intercept = weights.get(ALWAYS, 0.0)
    return RuleSet(
        rules=tuple(rules),
        intercept=intercept,
        r=r,
        s=s,
        proof=proof,
        edit=edit,
        terms=terms,
        free=tuple(problem.free_values(scores, edit and edit.model).tolist()),
    )


@dataclass(frozen=True, kw_only=True, eq=False)
class RuleModel:
    """A set of rules for each score, and the settings that gave them. Only classes are decided."""

    attributes: tuple[Attribute, ...]
    classes: np.ndarray | None
    decision: Decision | None
    sets: tuple[RuleSet, ...]
    parameter: str  # "nu", "C" or "penalty"
    value: float
    loss: str
    delta: float | None  # of the Huber loss
    literal_cost: float
    degree: int | None
    gap: float
    solver: str
    path: tuple[Candidate, ...]
    metric: str
    literals: dict[str, Any] = field(default_factory=dict)  # parameters that give the attributes
    terms: tuple[LinearTerm, ...] = ()  # all that the model might have had
    discount: float = 0.0
    log_odds: bool = False
    shares: BinShares = field(default_factory=dict)  # which older files lack
    labels: tuple[Any, ...] = ()  # of the loss's target: classes in order, or the times of events
    balanced: bool = False  # whether each class's errors cost the same in all
    rounding: Rounding | None = None

    @property
    def unrounded(self) -> Self:
        """The model that was fitted."""
        if self.rounding is None:
            return self
        before = self.rounding
        return replace(self, sets=(before.rules,), decision=before.decision, rounding=None)

    @property
    def cuts(self) -> list[float]:
        """Of a classifier, for each score."""
        assert self.decision is not None
        return self.decision.cuts([rules.middle for rules in self.sets])

    @property
    def parameters(self) -> dict[str, Any]:
        """The estimator's, with which it fits this model again without tuning."""
        chosen = {
            "loss": self.loss,
            self.parameter: self.value,
            "literal_cost": self.literal_cost,
            "max_degree": self.degree,
            "gap": self.gap,
            **self.literals,
        }
        if self.discount or traits_of(self.loss).smooth:
            chosen["coverage_discount"] = self.discount
        if self.loss == "logistic":
            chosen["log_odds"] = self.log_odds
        if self.terms:
            chosen["linear"] = True
        if any(rules.proof.partial for rules in self.sets):
            chosen["pricing"] = "beam"
        return chosen

    @property
    def status(self) -> Status:
        unproved = (s.proof.status for s in self.sets if s.proof.status != Status.OPTIMAL)
        return next(unproved, Status.OPTIMAL)

    @cached_property
    def columns(self) -> Columns:
        return Columns(self.attributes, self.shares, expected=self.loss != "hamming")

    def scores(self, table: BinaryTable) -> np.ndarray:
        """A column for each rule set."""
        blocks = np.array_split(np.arange(table.rows), math.ceil(table.rows / _BLOCK))
        return np.vstack([self._block_scores(table.take(rows)) for rows in blocks])

    def _block_scores(self, table: BinaryTable) -> np.ndarray:
        scores = np.column_stack([scores_of(table, rules.weights) for rules in self.sets])
        if len(rows := self.columns.rows_with_unseen(table)):
            unusual = table.take(rows)
            for output in range(len(self.sets)):
                scores[rows, output] = sum(self._amounts(unusual, output))
        return scores

    def _amounts(self, table: BinaryTable, output: int) -> Iterator[np.ndarray]:
        """What each rule, each linear term and the intercept add to each row's score."""
        rules = self.sets[output]
        for rule in rules.rules:
            yield rules.amounts(rule, self.columns.cover(rule.conjunction, table))
        for term, weight in rules.terms.items():
            yield weight * table.cover(term)
        yield np.full(table.rows, rules.intercept)

    def listed(self, output: int) -> pd.DataFrame:
        rules = self.sets[output].rules
        texts = [rule_text(self.attributes, rule.conjunction) for rule in rules]
        return pd.DataFrame(
            {
                "rule": pd.Series(texts, dtype=str),
                "weight": np.array([rule.weight for rule in rules]),
                "coverage": np.array([rule.coverage for rule in rules]),
                "degree": np.array([rule.conjunction.degree for rule in rules], int),
                "conjunction": [rule.conjunction for rule in rules],
            }
        )

    def parts(self, table: BinaryTable, output: int, shift: float) -> pd.DataFrame:
        """What each rule and term adds to each row's score, then the intercept plus ``shift``."""
        parts = np.column_stack(list(self._amounts(table, output)))
        parts[:, -1] += shift
        names = [*self.listed(output).rule, *map(str, self.sets[output].terms), "intercept"]
        return pd.DataFrame(parts, columns=names)

    def without_rows(self) -> Self:
        """Without the duals, of which each tells of a row, and without an edited Pyomo model."""
        sets = tuple(
            replace(
                rules,
                proof=replace(rules.proof, duals=None),
                edit=rules.edit and replace(rules.edit, model=None),
            )
            for rules in self.sets
        )
        if self.rounding is None:
            return replace(self, sets=sets)
        [before] = self.unrounded.without_rows().sets
        return replace(self, sets=sets, rounding=replace(self.rounding, rules=before))

    def closing_lines(self, max_rules: int | None) -> list[str]:
        lines = [
            f"{self.loss} loss, {self._setting_text()}, gap {self.gap:g}",
            f"{self.proof_text()}, status {self.status}",
        ]
        if "cuts" in self.literals and self.path:
            tests = sum(attribute.width for attribute in self.attributes)
            lines.insert(0, f"The bound is over rules of the {tests} tests in binarizer_.")
        if partial := [s.proof.partial for s in self.sets if s.proof.partial]:
            lines.insert(
                0,
                f"Proved: no model whose rules have at most {partial[0][0]} literals has an "
                f"objective below {sum(bound for _, bound in partial):.8g}. Longer rules were "
                "sought by a beam search, which proves nothing.",
            )
        if self.rounding is not None:
            fitted = self.rounding.rules.proof
            before = (
                f"Before rounding, the objective was {fitted.objective:.8g} and the status "
                f"{fitted.status}. The rounded points are not claimed to be the best."
            )
            return [before, *lines]
        if partial or max_rules is None or self.status != Status.FEASIBLE:
            return lines
        loss = sum(abs(s.proof.bound - s.proof.objective) for s in self.sets)
        return [
            f"The best model within max_rules is at most {loss:.4g} better in objective.",
            *lines,
        ]

    def _setting_text(self) -> str:
        settings = [f"{self.parameter} {self.value:g}"]
        if self.literal_cost:
            settings.append(f"literal_cost {self.literal_cost:g}")
        if self.discount:
            settings.append(f"coverage_discount {self.discount:g}")
        settings.append(f"max_degree {self.degree}")
        text = ", ".join(settings)
        return f"{text} (chosen by cross-validation)" if self.path else text

    def proof_text(self) -> str:
        """With several rule sets, the sums over them."""
        objective, bound = np.sum([(s.proof.objective, s.proof.bound) for s in self.sets], axis=0)
        if math.isnan(objective):
            return f"objective not known, bound {bound:.8g}"
        summed = "summed over the classes, " if len(self.sets) > 1 else ""
        return f"{summed}objective {objective:.8g}, bound {bound:.8g}"
