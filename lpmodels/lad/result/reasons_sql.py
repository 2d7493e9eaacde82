"""The Shapley values of ``effects.py`` in SQL, and the column that has the k-th greatest."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from lpmodels import sql
from lpmodels.core.records import Counts
from lpmodels.lad.result.effects import column_effects, shares_from_coverage
from lpmodels.lad.result.linear import term_sql
from lpmodels.lad.result.rules import Rule, RuleModel

_ROUNDING = 1e-12  # of the sum of the weights' sizes


class RuleReasons:
    """Writes ``reason_k`` for one ``rank``."""

    def __init__(
        self,
        model: RuleModel,
        counts: Sequence[Counts],
        names: Sequence[str],
        row: sql.Row,
        rank: int,
    ) -> None:
        self._model, self._names, self._row, self._rank = model, names, row, rank
        self._shares = [own.shares for own in counts] or [
            tuple(shares_from_coverage(model, rules)) for rules in model.sets
        ]

    def towards(self, signs: Sequence[float], slope: float = 1.0) -> str:
        """The reason, where an effect is ``slope`` times the sets' effects, each with its sign."""
        row, outputs = self._row, list(enumerate(signs))
        alone = slope * sum(sign * self._effects_alone(output) for output, sign in outputs)
        of_bins = {
            name: own[: self._model.columns.source(name).bin_count]
            for name, own in zip(self._names, np.transpose(alone), strict=True)
            if own.any()
        }
        shared: dict[str, list[str]] = defaultdict(list)
        for output, sign in outputs:
            for name, term in self._other_effects(output, slope * sign):
                shared[name].append(term)
        if not shared:
            return sql.reason_by_place(row, of_bins, self._case, self._rank)

        for name, own in of_bins.items():
            shared[name].insert(0, self._case(name, own))
        effects = {name: sql.total(shared[name]) for name in self._names if name in shared}
        bound = slope * sum(abs(sign) * self._weights(output) for output, sign in outputs)
        return sql.reason(row, effects, bound, self._rank)

    def typical_score(self) -> float:
        """Of the first set. A row's effects sum to more than 0 where its score is above this."""
        rules = self._model.sets[0]
        score = rules.intercept + _ROUNDING * self._weights(0)
        score += sum(rule.weight * math.prod(typical.values()) for rule, typical in self._rules(0))
        return score + sum(
            w * mean for w, mean in zip(rules.terms.values(), self._means(0), strict=True)
        )

    def _effects_alone(self, output: int) -> np.ndarray:
        """Of the rules that test one column: a row for each bin, and a column for each name."""
        alone = [(rule, typical) for rule, typical in self._rules(output) if len(typical) == 1]
        rules = replace(self._model.sets[output], rules=tuple(x for x, _ in alone), terms={})
        shares = [share for _, typical in alone for share in typical.values()]
        model = replace(self._model, sets=(rules,))
        return column_effects(model, 0, shares, model.columns.every_bin, self._names)

    def _other_effects(self, output: int, factor: float) -> Iterator[tuple[str, str]]:
        """Each column's part of each interaction and linear term."""
        for rule, typical in self._rules(output):
            if len(typical) > 1:
                yield from self._shapley(rule, typical, factor * rule.weight)
        terms = self._model.sets[output].terms.items()
        for (term, weight), mean in zip(terms, self._means(output), strict=True):
            yield term.column, term_sql(term, factor * weight, self._row)
            yield term.column, self._row.number(-factor * weight * mean)

    def _shapley(
        self, rule: Rule, p: Mapping[str, float], weight: float
    ) -> Iterator[tuple[str, str]]:
        """Owen's integral, in which each factor is a function of one column."""
        x = self._model.columns.chances(rule.conjunction)
        nodes, weights = np.polynomial.legendre.leggauss((len(x) + 1) // 2)
        for i in x:
            for t, share in zip((nodes + 1) / 2, weights / 2, strict=True):
                own = self._case(i, share * weight * (x[i] - p[i]))
                others = [self._case(j, t * x[j] + (1 - t) * p[j]) for j in x if j != i]
                yield i, sql.product([own, *others])

    def _rules(self, output: int) -> Iterator[tuple[Rule, dict[str, float]]]:
        """Each rule, with the share of typical rows that pass its test of each column."""
        shares = iter(self._shares[output])
        for rule in self._model.sets[output].rules:
            yield rule, {name: next(shares) for name in self._model.columns.tests(rule.conjunction)}

    def _means(self, output: int) -> Sequence[float]:
        """Of the linear terms, on typical rows."""
        shares = self._shares[output]
        return shares[len(shares) - len(self._model.sets[output].terms) :]

    def _weights(self, output: int) -> float:
        rules = self._model.sets[output]
        return sum(map(abs, [*(rule.weight for rule in rules.rules), *rules.terms.values()]))

    def _case(self, name: str, of_bins: np.ndarray) -> str:
        return self._model.columns.source(name).case_sql(of_bins, self._row)
