"""Pricing with linear terms: a search's answer, joined with the value of every term."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from lpmodels.lad.models.problem import RuleProblem
from lpmodels.pricing.linear import term_sums
from lpmodels.pricing.pricer import Column, Prices
from lpmodels.pricing.problem import Admissible
from lpmodels.solvers.generation.rounds import Priced


def with_term_pricing(search: Any, problem: RuleProblem, limits: Mapping[int, Admissible]) -> Any:
    """A pricer of all the problem's columns, from one of its conjunctions."""
    return TermPricer(problem, limits, search) if problem.table.terms else search


class TermPricer:
    """A term's value is that of a rule of one literal, with its values as the cover."""

    def __init__(self, problem: RuleProblem, limits: Mapping[int, Admissible], search: Any) -> None:
        self._table = table = problem.table
        self._search = search
        self._factors = problem.factors(table.terms)
        self._allowed = {
            sign: np.array([own.admit(term, table) for term in table.terms], bool)
            for sign, own in limits.items()
        }

    def price(self, duals: Prices, time_limit: float | None) -> Priced:
        return self.joined(self._search.price(duals, time_limit), duals)

    def guess(self, prices: Prices, *starts: Any) -> Priced:
        return self.joined(self._search.guess(prices, *starts), prices)

    def joined(self, found: Priced, prices: Prices) -> Priced:
        """Of a column's improving terms of one sign, which are much alike, the best is added."""
        terms, columns, bounds = self._table.terms, list(found.columns), []
        sums = term_sums(terms, self._table.numbers, prices.weights) / self._factors
        for (sign, floor), bound in zip(prices.floors.items(), found.bounds, strict=True):
            values = np.where(self._allowed[sign], sign * sums - prices.literal_cost, -np.inf)
            best = {terms[j].column: terms[j] for j in values.argsort() if values[j] > floor}
            columns += [Column(sign, term) for term in best.values()]
            bounds.append(float(values.max(initial=bound)))
        return Priced(columns=columns, bounds=bounds)
