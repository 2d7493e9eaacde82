"""A model of at most so many rules, by forward steps and swaps with fresh pricing.

This is a heuristic. The optimum without the limit still bounds what it can lose.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import islice

import numpy as np

from lpmodels.kernels.annealing import anneal
from lpmodels.kernels.subsets import best_subset
from lpmodels.lad.engines.linear import with_term_pricing
from lpmodels.lad.engines.pool import ColumnPool
from lpmodels.lad.engines.sparsify import eliminations
from lpmodels.lad.models.margin import MarginProblem
from lpmodels.lad.models.problem import RuleProblem, RuleWeights, columns_of, scores_of
from lpmodels.lad.models.regression import PenalisedProblem
from lpmodels.pricing.conjunction import ALWAYS, conjunction_of, literals_of
from lpmodels.pricing.histogram import HistogramPricer
from lpmodels.pricing.pricer import Column, Prices, TablePricer
from lpmodels.pricing.problem import Admissible
from lpmodels.solvers.clock import Clock

Refit = Callable[[Sequence[Column]], RuleWeights]

_PATIENCE = 2  # rounds without a gain, after which a search ends
_DISCOUNT = 0.9  # in pricing, so that rules are ranked by their gain and not by their slope
_SHIFTS = (1, 3)  # of a threshold, in cuts
_LEAST_MARGIN = 0.05  # that sets the temperature
_VARIED = 10  # rules whose neighbours are tried in one round
_GRID, _RULES_A_GRID = 60, 8  # annealing moves weight in sixtieths, and finer with more rules
_MOVES = 8000  # in one run of annealing
_TEMPERATURES = 0.06, 0.6  # of the margin at the start: a run that stays near, and one that roams


class BudgetSearch:
    """``candidates`` has the columns that the last search last chose among."""

    def __init__(self, problem: RuleProblem, limits: Mapping[int, Admissible], most: int) -> None:
        self._table, self._limits, self._most = problem.table, limits, most
        search = (
            TablePricer(self._table, limits, "bnb")
            if limits[1].min_purity
            else HistogramPricer(self._table, limits, _DISCOUNT)
        )
        self._search, self._random = (
            with_term_pricing(search, problem, limits),
            np.random.default_rng(0),
        )
        self.candidates = list[Column]()

    def improve(
        self,
        problem: RuleProblem,
        weights: RuleWeights,
        refit: Refit,
        rounds: int,
        gap: float,
        clock: Clock,
    ) -> RuleWeights:
        """From a model of any size. A round must gain the share ``gap`` to count."""
        self._problem, self._known, self._clock = problem, rule_columns(weights), clock
        self._scale = max(abs(self._objective(weights)), _LEAST_MARGIN)
        sense, idle, tried = 1 if problem.maximize else -1, 0, set[frozenset[Column]]()
        within = len(self._known) <= self._most
        best = refit(self._known) if within else problem.baseline()
        record, point = sense * self._objective(best), best if within else weights
        for _ in range(rounds):
            before = record
            for columns in self._moves(point):
                if frozenset(columns) in tried:
                    continue
                tried.add(frozenset(columns))
                if (value := sense * self._objective(found := refit(columns))) > record:
                    best, record = found, value
            idle = idle + 1 if record - before <= gap * abs(record) and point is not weights else 0
            point = best
            if idle == _PATIENCE or clock.expired:
                break
        return best

    def _objective(self, weights: RuleWeights) -> float:
        return self._problem.objective(weights, scores_of(self._table, weights))

    def _moves(self, weights: RuleWeights) -> Iterator[list[Column]]:
        """Sets of columns that are worth a refit."""
        problem, own = self._problem, rule_columns(weights)
        pool, scores = ColumnPool(problem), scores_of(self._table, weights)
        first = len(pool.columns)
        pool.add(own)
        held = list(range(len(pool.columns) - first))
        if len(own) <= self._most or isinstance(problem, MarginProblem):
            pool.add([*self._known, *self._priced(weights, scores), *self._neighbours(own)])
        self.candidates = columns = pool.columns[first:]
        if not columns:
            return
        # The margin is stood in for by least squares on the classes.
        v, curvatures = self._quadratic(0 * scores if problem.maximize else scores)
        A = pool.matrix(first)
        H, b = A.gram(curvatures), v @ A
        if isinstance(problem, PenalisedProblem):
            b += curvatures * scores @ A
            b[1:] -= (problem.charges(pool.degrees) * pool.factors)[first:]
        if len(held) > 2 * self._most:  # these steps are quicker than those of best_subset
            size = len(held) + 1
            square = H[:size, :size] + 1e-7 * np.diag(H.diagonal()[:size] + 1e-300)
            steps = eliminations(square, np.linalg.solve(square, b[:size]), fixed=1)
            held = sorted(set(held) - {j - 1 for j, _ in islice(steps, len(held) - 2 * self._most)})
        chosen = best_subset(H, b, [j + 1 for j in held], self._most, free=1)
        yield [columns[j - 1] for j in chosen]
        if problem.maximize:
            start = own if 0 < len(own) <= self._most else [columns[j - 1] for j in chosen]
            yield from self._annealed(pool, first, start)

    def _quadratic(self, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Minus each row's gradient, and a curvature, in a quadratic model of the loss."""
        problem = self._problem
        if isinstance(problem, PenalisedProblem):
            return problem.loss.quadratic(scores)
        assert isinstance(problem, MarginProblem)
        inside = problem.violations(scores, *np.add(problem.margins(scores), 1e-9)) > 0
        costs = problem.costs / np.bincount(problem.y, problem.costs * inside)[1 * problem.y]
        return np.where(problem.y, costs, -costs) * inside, costs

    def _priced(self, weights: RuleWeights, scores: np.ndarray) -> Iterator[Column]:
        """Rules to add, and rules to replace some that are taken out at random."""
        rules, signs = [c for c in weights if c.degree], self._problem.prices(scores, {1: 0, -1: 0})
        fewer = {c: w for c, w in weights.items() if self._random.random() < 0.6 or not c.degree}
        others = scores_of(self._table, fewer)
        for each in (scores, others + (scores - others).mean()):
            v, curvatures = self._quadratic(each)
            prices = Prices(
                v - curvatures * v.sum() / curvatures.sum(), dict.fromkeys(signs.floors, 0.0)
            )
            if self._limits[1].min_purity:
                yield from self._search.price(prices, self._clock.left).columns
            else:
                yield from self._search.guess(prices, rules).columns

    def _neighbours(self, own: list[Column]) -> Iterator[Column]:
        """Rules with a literal less, or with a threshold moved."""
        table = self._table
        for sign, rule in (own[at] for at in self._random.permutation(len(own))[:_VARIED]):
            literals = literals_of(rule)
            for at, literal in enumerate(literals):
                a, rest = table.attribute[literal >> 1], literals[:at] + literals[at + 1 :]
                moved = [literal + 2 * s * way for s in _SHIFTS for way in (1, -1)]
                moved = [x for x in moved if table.first[a] <= x >> 1 < table.first[a + 1]]
                for other in [rest, *((*rest, x) for x in moved if table.ordered[a])]:
                    if other and self._limits[sign].admit(c := conjunction_of(other), table):
                        yield Column(sign, c)

    def _annealed(
        self, pool: ColumnPool, first: int, chosen: list[Column]
    ) -> Iterator[list[Column]]:
        """For the margin: from equal weights on the chosen columns, at least one of each sign."""
        problem, random = self._problem, self._random
        assert isinstance(problem, MarginProblem)
        order = first + np.argsort(-pool.signs[first:], kind="stable")
        signs, start = pool.signs[order].astype(np.int32), np.zeros(len(order), np.int64)
        if self._most < 2 or signs[0] == signs[-1]:
            return
        total = _GRID * -(-self._most // _RULES_A_GRID)
        for sign in (1, -1):
            own = np.flatnonzero(signs == sign)
            held = [j for j in own if pool.columns[order[j]] in chosen][: self._most - 1] or own[:1]
            np.add.at(start, np.resize(held[: self._most - np.count_nonzero(start)], total), 1)
        rows = pool.covers(order), signs, problem.y, problem.costs, problem.kind == "quadratic"
        for temperature in _TEMPERATURES:
            draws = random.random((_MOVES, 5))
            found = anneal(*rows, start, self._most, temperature * self._scale, draws)
            yield [pool.columns[j] for j in order[found > 0]]


def rule_columns(weights: RuleWeights) -> list[Column]:
    return columns_of({c: w for c, w in weights.items() if c != ALWAYS and w})
