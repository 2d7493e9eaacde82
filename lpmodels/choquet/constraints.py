"""The paper's three ways to make a capacity monotone.

Each function adds its variables and rows to a model. ``m`` is the Möbius variable: the paper's m,
or w = gamma * m in the convex form. The rows are the same for both, except in CR-AI. New variables
start at values that fit those of ``m``, so that a model built at a solution is feasible.
"""

from collections.abc import Callable
from itertools import combinations, permutations

import pyomo.environ as pyo

from lpmodels.choquet.formulation import Formulation
from lpmodels.choquet.mobius import subsets


def cr_orig(model: pyo.ConcreteModel, m: pyo.Var, formulation: Formulation) -> None:
    """(11): for every A and i in A, the sum of m(B + i) over the subsets B of A - i is >= 0."""
    names, k = list(model.criteria), formulation.k
    rows = {}
    for i, name in enumerate(names):
        others = [j for j in range(len(names)) if j != i]
        term = {
            B: m[tuple(names[j] for j in sorted((*B, i)))] for B in subsets(others, k - 1, least=0)
        }
        for rest in subsets(others, len(others) if k > 1 else 0, least=0):  # k = 1: all rows equal
            gain = pyo.quicksum(term[B] for B in subsets(rest, k - 1, least=0))
            rows[name, *(names[j] for j in rest)] = gain >= 0
    model.additions = pyo.Set(initialize=list(rows), dimen=None, doc="i, then the rest of A")
    model.monotone = pyo.Constraint(
        model.additions,
        rule=lambda _, *index: rows[index],
        doc="(11) adding a criterion never lowers the capacity",
    )


def cr_ai(model: pyo.ConcreteModel, m: pyo.Var, formulation: Formulation) -> None:
    """(13): m_i >= 0, m_ij >= -alpha_ij m_i, alpha >= 0, sum_j alpha_ij <= 1.

    The convex form has t_ij = alpha_ij w_i in place of alpha_ij, which makes the rows linear.
    """
    pairs = list(permutations(model.criteria, 2)) if formulation.k > 1 else []
    model.ordered_pairs = pyo.Set(initialize=pairs, dimen=2, doc="(i, j) with i != j")
    for i in model.criteria:
        m[i].setlb(0)
    need = {(i, j): max(0.0, -pair_mass(m, i, j).value) for i, j in pairs}
    paper = formulation.form == "paper"
    share = pyo.Var(model.ordered_pairs, domain=pyo.NonNegativeReals, initialize=need)
    share.doc = "the part of criterion i's mass that covers a negative mass of (i, j)"
    model.add_component("alpha" if paper else "t", share)
    if paper:
        share.set_values({(i, j): need[i, j] / m[i].value if m[i].value else 0 for i, j in pairs})

    @model.Constraint(model.ordered_pairs, doc="(13) a pair's negative mass is covered")
    def monotone(model: pyo.ConcreteModel, i: str, j: str) -> object:
        return pair_mass(m, i, j) >= -share[i, j] * (m[i] if paper else 1)

    @model.Constraint(model.criteria, doc="(13) a criterion covers no more than its own mass")
    def budget(model: pyo.ConcreteModel, i: str) -> object:
        if not pairs:
            return pyo.Constraint.Skip
        return pyo.quicksum(share[i, j] for j in model.criteria if j != i) <= (1 if paper else m[i])


def cr_aii(model: pyo.ConcreteModel, m: pyo.Var, formulation: Formulation) -> None:
    """(14): m mixes the extreme points x_i, min(x_i, x_j) (alpha) and max(x_i, x_j) (alpha')."""
    pairs = list(combinations(model.criteria, 2)) if formulation.k > 1 else []
    model.pairs = pyo.Set(initialize=pairs, dimen=2, doc="E', the subsets of two criteria")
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


CONSTRAINT_SETS: dict[str, Callable[[pyo.ConcreteModel, pyo.Var, Formulation], None]] = {
    "orig": cr_orig,
    "ai": cr_ai,
    "aii": cr_aii,
}


def pair_mass(m: pyo.Var, i: str, j: str) -> pyo.Var:
    """The variable of an unordered pair."""
    return m[i, j] if (i, j) in m else m[j, i]
