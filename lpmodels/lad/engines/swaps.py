"""A good OR of ANDs without an LP: add rules greedily, and swap them one at a time."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lpmodels.lad.models.cover import CoverProblem
from lpmodels.lad.models.problem import scores_of
from lpmodels.pricing.bnb import BranchAndBound
from lpmodels.pricing.conjunction import ALWAYS, Conjunction, conjunction_of, literals_of
from lpmodels.pricing.problem import Admissible, PricingProblem
from lpmodels.pricing.table import BinaryTable
from lpmodels.solvers.clock import Clock

# A greedy rule is too wide, since it must cover what later ones would. So further starts count a
# positive row for only a share of its cost, which gives purer rules.
_CREDITS = 0.5, 0.25, 0.1
_RUNNERS_UP = 4  # other first rules, each of which begins a set too
_MOST_SEARCHES = 300  # after which no swap and no further start is tried
# Both are taken even past the time limit, since a set without rules is no answer:
_LEAST_RULES, _LEAST_SECONDS = 3, 0.3
_SEARCH_SHARE = 0.5  # of the time left, for one search
_LONGEST_STEM = 3
_STEM_FACTORS = 1, 5, 25, 125, 625  # on a negative row's cost. A greater one gives a purer stem


class SwapSearch:
    """``best`` is the best set of rules so far, so that Ctrl-C loses nothing."""

    def __init__(self, problem: CoverProblem, limits: Admissible, seconds: float | None) -> None:
        self._problem, self._limits = problem, limits
        self._searches = self._rules_sought = 0
        self._clock = Clock(None if seconds is None else max(seconds, _LEAST_SECONDS))
        self._empty_admitted = limits.admit(ALWAYS, problem.table)
        self.best = list[Conjunction]()

    def run(self, start: Sequence[Conjunction], afresh: bool, share: float = 1.0) -> None:
        """Improve these rules, and then perhaps some sets that are begun ``afresh``.

        After that ``share`` of the time, only rules are added.
        """
        self._improving = Clock(self._clock.share(share))
        self._descend(list(start))
        if not afresh:
            return
        for credit in _CREDITS:
            if not self._spent:
                self._descend(self._filled([], credit))
        for first in [] if self._spent else self._runners_up():
            if not self._spent:
                self._descend(self._filled([first], 1.0)[::-1])  # so that it is swapped last

    def _runners_up(self) -> list[Conjunction]:
        """The next best rules to begin with."""
        gains = self._gains(self._worth(_counts(self._problem, []), 1.0))
        return sorted(gains, key=lambda rule: -gains[rule])[1 : 1 + _RUNNERS_UP]

    @property
    def _spent(self) -> bool:
        return self._searches >= _MOST_SEARCHES or self._improving.expired

    def _descend(self, rules: list[Conjunction]) -> None:
        """Until no rule is worth adding, dropping or swapping."""
        while True:
            rules = self._filled(rules, 1.0)
            self._offer(rules)
            swapped = self._swapped(rules)
            if swapped == rules:
                return
            rules = swapped

    def _offer(self, rules: list[Conjunction]) -> None:
        if objective_of(self._problem, rules) < objective_of(self._problem, self.best):
            self.best = rules

    def _filled(self, rules: list[Conjunction], credit: float) -> list[Conjunction]:
        """With the best further rule, again and again, while one pays and the budget allows."""
        counts = _counts(self._problem, rules)
        while len(rules) < self._problem.most:
            if self._clock.expired and self._rules_sought >= _LEAST_RULES:
                break
            rule, gain = self._best_rule(self._worth(counts, credit))
            if gain <= self._problem.resolution:
                break
            rules = [*rules, rule]
            counts += self._problem.table.cover(rule)
        return rules

    def _swapped(self, rules: list[Conjunction]) -> list[Conjunction]:
        """Each in turn gives way to the best rule beside the others, or to none."""
        problem, counts, kept = self._problem, _counts(self._problem, rules), list[Conjunction]()
        for at, rule in enumerate(rules):
            if self._spent:
                return kept + rules[at:]
            counts -= problem.table.cover(rule)
            v = self._worth(counts, 1.0)
            rival, gain = self._best_rule(v)
            if gain > self._gain(rule, v) + problem.resolution:
                if gain <= problem.resolution:
                    continue
                rule = rival
            kept.append(rule)
            counts += problem.table.cover(rule)
        return kept

    def _worth(self, counts: np.ndarray, credit: float) -> np.ndarray:
        """What one more rule saves on each row, where so many hold already."""
        problem = self._problem
        return problem.costs * np.where(problem.y, credit * (counts == 0), -1.0)

    def _gain(self, rule: Conjunction, v: np.ndarray) -> float:
        return float(v @ self._problem.table.cover(rule)) - self._problem.charge(rule)

    def _best_rule(self, v: np.ndarray) -> tuple[Conjunction, float]:
        """The best that is found, and its gain. That is 0 if none pays."""
        self._rules_sought += 1
        empty = max(self._gain(ALWAYS, v), 0.0) if self._empty_admitted else 0.0
        return max([(ALWAYS, empty), *self._gains(v).items()], key=lambda pair: pair[1])

    def _gains(self, v: np.ndarray) -> dict[Conjunction, float]:
        """Some rules that pay, from a short search of (S1)."""
        problem = self._problem
        if self._limits.min_purity and (grown := self._grown(v)):
            return grown
        found = self._found(problem.table, v, self._limits, problem.penalty)
        return {rule: value - problem.penalty for rule, value in found.items()}

    def _grown(self, v: np.ndarray) -> dict[Conjunction, float]:
        """Pure rules with their gains, since a search under that condition is slow.

        Each is a stem that need not be pure, and one more literal. The best of them then gives
        further stems, by losing one of its literals.
        """
        problem, limits, gains = self._problem, self._limits, dict[Conjunction, float]()
        degree = int(min((limits.max_degree or math.inf) - 1, _LONGEST_STEM))
        impure = replace(limits, max_degree=degree, min_purity=0.0)
        for factor in _STEM_FACTORS:
            weights = np.where(problem.y, v, factor * v)
            floor = -np.abs(weights).sum() - problem.literal_cost * degree  # that any stem passes
            stems = self._found(problem.table, weights, impure, floor)
            if stems:
                gains |= self._completed(next(iter(stems)), v)
        tried = set[Conjunction]()
        while gains and (best := max(gains, key=gains.__getitem__)) not in tried:
            tried.add(best)
            for lost in literals_of(best):
                stem = conjunction_of(x for x in literals_of(best) if x != lost)
                gains |= self._completed(stem, v)
        return gains

    def _completed(self, stem: Conjunction, v: np.ndarray) -> dict[Conjunction, float]:
        """The stem with the best literal that makes it admissible and pay, if any; and its gain."""
        problem, limits = self._problem, self._limits
        if not (rows := problem.table.cover(stem)).any():
            return {}
        mass = None if limits.mass is None else limits.mass[rows]
        within = replace(limits, max_degree=1, mass=mass, members=problem.y[rows])
        for last in self._found(problem.table.take(rows), v[rows], within, problem.penalty):
            rule = conjunction_of({*literals_of(stem), *literals_of(last)})
            gain = self._gain(rule, v)
            if gain > problem.resolution and limits.admit(rule, problem.table):
                return {rule: gain}
        return {}

    def _found(
        self, table: BinaryTable, v: np.ndarray, limits: Admissible, floor: float
    ) -> dict[Conjunction, float]:
        """Conjunctions whose value in (S1) is above the floor, best first."""
        self._searches += 1
        request = PricingProblem(
            weights=v, limits=limits, floor=floor, literal_cost=self._problem.literal_cost
        )
        return BranchAndBound(table).find(request, Clock(self._clock.share(_SEARCH_SHARE))).values


def _counts(problem: CoverProblem, rules: Sequence[Conjunction]) -> np.ndarray:
    """How many of the rules hold on each row."""
    return scores_of(problem.table, dict.fromkeys(rules, 1.0))


def objective_of(problem: CoverProblem, rules: Sequence[Conjunction]) -> float:
    return problem.objective(dict.fromkeys(rules, 1.0), _counts(problem, rules))


def irredundant(
    problem: CoverProblem, limits: Admissible, rules: Sequence[Conjunction]
) -> list[Conjunction]:
    """Without the rules and the literals that the objective does not need. Widest first."""
    table, counts, kept = problem.table, _counts(problem, rules), []
    for rule in rules:
        best = problem.objective({rule: 1.0}, counts)
        counts -= table.cover(rule)
        if problem.objective({}, counts) <= best:
            continue
        for literal in literals_of(rule):
            shorter = conjunction_of(x for x in literals_of(rule) if x != literal)
            objective = problem.objective({shorter: 1.0}, counts + table.cover(shorter))
            if objective <= best and limits.admit(shorter, table):
                rule, best = shorter, objective
        kept.append(rule)
        counts += table.cover(rule)
    return sorted(set(kept), key=lambda c: (-problem.costs @ table.cover(c), c))
