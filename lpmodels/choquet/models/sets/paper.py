"""Three ways to make a capacity monotone, from Hüllermeier and Fallah Tehrani ("the paper").

They are its CR-orig (11), CR-AI (13) and CR-AII (14). For k <= 2 they describe the same set.
"""

from itertools import permutations
from math import comb
from typing import Any

import numpy as np
import pyomo.environ as pyo

from lpmodels.choquet.capacity.mobius import subsets
from lpmodels.choquet.models.problem import CapacitySet, ChoquetProblem
from lpmodels.choquet.models.sets.masses import MassSet
from lpmodels.choquet.models.term_search import best_mixture, extreme_gains
from lpmodels.common.limits import CR_ORIG
from lpmodels.solvers.clock import Clock


class PaperSet(MassSet):
    in_paper = True
    most_tuned_k: int | None = 2

    def order(self, count: int, k: int | None) -> int:
        if k is None or k > 2:
            raise ValueError(
                f"constraints={self.name!r} describes capacities of k = 1 or 2 only. "
                f"For k={k}, use constraints='orig' or 'minmax'."
            )
        return super().order(count, k)

    def mixes_terms(self, k: int) -> bool:
        return k <= 2

    def best_gain(self, problem: ChoquetProblem, u: np.ndarray, clock: Clock) -> float:
        """For k <= 2 it is reached at an extreme point of (14), unless statements cut that off."""
        if problem.formulation.pairwise:
            return extreme_gains(problem.X, u, problem.formulation.k).max()
        if problem.formulation.k <= 2:
            return best_mixture(problem, u, clock)
        return super().best_gain(problem, u, clock)


class CROrig(PaperSet):
    name, most_tuned_k = "orig", None

    def order(self, count: int, k: int | None) -> int:
        if (order := CapacitySet.order(self, count, k)) > 1:
            CR_ORIG.check(  # a mass of s criteria stands in s * 2^(count - s) rows
                sum(comb(count, s) * s * 2 ** (count - s) for s in range(1, order + 1)),
                f"On {count} criteria, the rows of constraints='orig' have",
                "Use constraints='aii' with k=2, 'minmax', or fewer columns.",
            )
        return order

    def add_rows(self, model: pyo.ConcreteModel, m: pyo.Var, k: int, total: Any) -> None:
        """(11): for every A and i in A, the sum of m(B + i) over the subsets B of A - i is >= 0."""
        names = list(model.criteria)
        rows = {}
        for i, name in enumerate(names):
            others = [j for j in range(len(names)) if j != i]
            term = {
                B: m[tuple(names[j] for j in sorted((*B, i)))]
                for B in subsets(others, k - 1, least=0)
            }
            largest = len(others) if k > 1 else 0  # for k = 1, all the rows of i are the same
            for rest in subsets(others, largest, least=0):
                gain = pyo.quicksum(term[B] for B in subsets(rest, k - 1, least=0))
                rows[name, *(names[j] for j in rest)] = gain >= 0
        model.additions = pyo.Set(initialize=list(rows), dimen=None, doc="i, then the rest of A")
        model.monotone = pyo.Constraint(
            model.additions,
            rule=lambda _, *index: rows[index],
            doc="(11) adding a criterion never lowers the capacity",
        )


class CRAI(PaperSet):
    name = "ai"

    def add_rows(self, model: pyo.ConcreteModel, m: pyo.Var, k: int, total: Any) -> None:
        """(13): m_i >= 0, m_ij >= -alpha_ij m_i, alpha >= 0, sum_j alpha_ij <= 1.

        The convex form has t_ij = alpha_ij w_i in place of alpha_ij, which makes the rows linear.
        """
        pairs = list(permutations(model.criteria, 2)) if k > 1 else []
        model.ordered_pairs = pyo.Set(initialize=pairs, dimen=2, doc="(i, j) with i != j")
        for i in model.criteria:
            m[i].setlb(0)
        need = {(i, j): max(0.0, -pair_mass(m, i, j).value) for i, j in pairs}
        paper = total is not model.gamma
        share = pyo.Var(model.ordered_pairs, domain=pyo.NonNegativeReals, initialize=need)
        share.doc = "the part of criterion i's mass that covers a negative mass of (i, j)"
        model.add_component("alpha" if paper else "t", share)
        if paper:
            share.set_values(
                {(i, j): need[i, j] / m[i].value if m[i].value else 0 for i, j in pairs}
            )

        @model.Constraint(model.ordered_pairs, doc="(13) a pair's negative mass is covered")
        def monotone(model: pyo.ConcreteModel, i: str, j: str) -> object:
            return pair_mass(m, i, j) >= -share[i, j] * (m[i] if paper else 1)

        @model.Constraint(model.criteria, doc="(13) a criterion covers no more than its own mass")
        def budget(model: pyo.ConcreteModel, i: str) -> object:
            if not pairs:
                return pyo.Constraint.Skip
            available = 1 if paper else m[i]
            return pyo.quicksum(share[i, j] for j in model.criteria if j != i) <= available


class CRAII(PaperSet):
    name = "aii"

    def add_rows(self, model: pyo.ConcreteModel, m: pyo.Var, k: int, total: Any) -> None:
        """(14): m mixes extreme points: x_i and min(x_i, x_j) by alpha, max(x_i, x_j) by alpha'."""
        pairs = list(model.pairs)
        model.alpha = pyo.Var(model.subsets, domain=pyo.NonNegativeReals, doc="weight of a minimum")
        model.alpha_prime = pyo.Var(
            model.pairs,
            domain=pyo.NonNegativeReals,
            initialize={B: max(0.0, -m[B].value) for B in pairs},
            doc="weight of a maximum",
        )
        of_maxima = {B: -model.alpha_prime[B] for B in pairs}
        for i in model.criteria:
            others = [j for j in model.criteria if j != i and pairs]
            of_maxima[i] = pyo.quicksum(pair_mass(model.alpha_prime, i, j) for j in others)
        for A in model.subsets:
            model.alpha[A] = max(0.0, pyo.value(m[A] - of_maxima[A]))
        mixture = {A: m[A] == model.alpha[A] + of_maxima[A] for A in model.subsets}
        model.monotone = pyo.Constraint(
            model.subsets,
            rule=lambda _, *A: mixture[A if len(A) > 1 else A[0]],
            doc="(14) the capacity is a mixture of extreme points",
        )


def pair_mass(m: pyo.Var, i: str, j: str) -> pyo.Var:
    """The variable of an unordered pair."""
    return m[i, j] if (i, j) in m else m[j, i]
