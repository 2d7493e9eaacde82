"""Mixtures of minima and maxima, which are monotone without any row.

This extends (14) of Hüllermeier and Fallah Tehrani beyond pairs.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pyomo.environ as pyo

from lpmodels.choquet.capacity.terms import Term, all_terms, term_count
from lpmodels.choquet.models.problem import CapacitySet, ChoquetProblem, check_size
from lpmodels.choquet.models.sets.base import NOISE, by_term, normalised
from lpmodels.choquet.models.solution import Scaled, Solution
from lpmodels.choquet.models.term_search import best_mixture
from lpmodels.solvers.clock import Clock


class MinMax(CapacitySet):
    name, generated, rivals = "minmax", True, "mixture of minima and maxima"

    def mixes_terms(self, k: int) -> bool:
        return True

    def add_to(
        self,
        model: pyo.ConcreteModel,
        problem: ChoquetProblem,
        point: Solution,
        terms: Sequence[Term],
    ) -> None:
        count, k = len(problem.names), problem.formulation.k
        check_size(problem, len(terms) or term_count(count, k))
        model.subsets = pyo.Set(dimen=None, doc="T of a minimum")
        model.maxima = pyo.Set(dimen=None, doc="T of a maximum")
        options = {"domain": pyo.NonNegativeReals, "initialize": 0.0}
        model.alpha = pyo.Var(model.subsets, doc="gamma times the weight of a minimum", **options)
        model.alpha_prime = pyo.Var(
            model.maxima, doc="gamma times the weight of a maximum", **options
        )
        shares = dict.fromkeys(terms or all_terms(range(count), k), 0.0) | point.capacity._terms
        self.load(model, problem, {term: point.gamma * share for term, share in shares.items()})

    def load(
        self, model: pyo.ConcreteModel, problem: ChoquetProblem, weights: Mapping[Term, float]
    ) -> None:
        """Set these weights. A term that the model lacks gets a variable."""
        for term, weight in weights.items():
            variable, T = (
                model.alpha_prime if term.maximum else model.alpha,
                problem.named(term.members),
            )
            if T not in variable.index_set():
                variable.index_set().add(T)
            variable[T] = max(weight, 0.0)

    def read(self, model: pyo.ConcreteModel, problem: ChoquetProblem) -> dict[Term, Any]:
        weights = by_term(problem, model.alpha) | by_term(problem, model.alpha_prime, True)
        if max(len(term.members) for term in weights) > problem.formulation.k:
            raise KeyError("it has another k")
        return weights

    def violation(self, problem: ChoquetProblem, weights: Mapping[Term, float]) -> float:
        return -min(weights.values())

    def repair(self, problem: ChoquetProblem, weights: Mapping[Term, float]) -> Scaled:
        used = {term: w for term, w in weights.items() if w > NOISE}
        return normalised(problem, problem.formulation.knowledge.repaired(used))

    def best_gain(self, problem: ChoquetProblem, u: np.ndarray, clock: Clock) -> float:
        return best_mixture(problem, u, clock)


class AllTerms(MinMax):
    """The same set with every term listed, so that one solve needs no pricing."""

    generated = False
