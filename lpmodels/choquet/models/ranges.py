"""The range of a Shapley value or an interaction index over the capacities that fit about as well.

An index is I(w) / gamma, with I linear in the weights. The upper end of its range is

    max  I(w) / gamma    s.t.  objective(w, b) <= limit,  and the rows of the fitted model

and the lower end is the same with -I. The limit is the fitted objective plus the allowance of a
likelihood-ratio test. The feasible set is convex, so every value between the ends is taken too.
"""

from itertools import combinations
from typing import NamedTuple

import numpy as np
import pyomo.environ as pyo
from pyomo.common.modeling import unique_component_name

from lpmodels.choquet.capacity.mobius import Subset
from lpmodels.choquet.capacity.terms import Term
from lpmodels.choquet.models.cone import maximise
from lpmodels.choquet.models.problem import ChoquetProblem
from lpmodels.choquet.models.solution import Solution
from lpmodels.choquet.models.statements import Knowledge, Statement


class End(NamedTuple):
    """The greatest value of ``sign`` times the index of one criterion or of a pair."""

    members: Subset
    sign: int

    @property
    def most(self) -> float:
        """Over all capacities: Shapley values lie in [0, 1], and interactions in [-1, 1]."""
        return 0.0 if len(self.members) == 1 and self.sign < 0 else 1.0

    def most_in_mixtures(self, problem: ChoquetProblem) -> float:
        """Over the mixtures of terms that meet the statements: a linear program. Criteria that
        nothing names are alike, so only their number in a term matters."""
        knowledge, k = problem.formulation.knowledge, problem.formulation.k
        if not knowledge:
            return self.most
        named = sorted({*self.members, *(i for s in knowledge.statements for i in (s.i, s.j))})
        spare = [i for i in range(len(problem.names)) if i not in named]
        terms = [
            Term(tuple(sorted([*T, *spare[:more]])), maximum)
            for size in range(min(k, len(named)) + 1)
            for T in combinations(named, size)
            for more in range(not T, min(k - size, len(spare)) + 1)
            for maximum in (False, True)[: size + more]
        ]
        index = Knowledge((self.reaching(0.0),)).rows(terms)[0]
        return maximise(index, knowledge.rows(terms), np.ones(len(terms)), 0.0).value

    def at(self, problem: ChoquetProblem, solution: Solution) -> float:
        return self.sign * solution.capacity.interaction(problem.named(self.members))

    def reaching(self, t: float) -> Statement:
        """The row sign * I(w) >= t * gamma."""
        kinds = ("substitutes", "complements") if len(self.members) > 1 else ("minor", "major")
        return Statement(kinds[self.sign > 0], self.members[0], self.members[-1], t)


def range_model(
    fitted: pyo.ConcreteModel, problem: ChoquetProblem, end: End, limit: float, t: float
) -> pyo.ConcreteModel:
    """A copy of the fitted model, in the convex form, for one step of Dinkelbach's method.

        max  sign * I(w) - t * gamma    s.t.  objective(w, b) <= limit

    The optimum is 0 if t is the end. For a smaller t, the optimal point's index is above t.
    """
    model, names = fitted.clone(), problem.named(end.members)
    (objective,) = model.component_data_objects(pyo.Objective, active=True)
    objective.deactivate()
    index = model.interaction[names] if len(names) > 1 else model.shapley[names[0]]
    block = pyo.Block(concrete=True)
    model.add_component(unique_component_name(model, "range"), block)
    block.fits = pyo.Constraint(expr=objective.expr <= limit, doc="it fits about as well")
    block.shortfall = pyo.Objective(expr=t * model.gamma - end.sign * index, doc="of the index")
    return model
