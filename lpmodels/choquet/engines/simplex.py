"""The least absolute error, by the simplex method on the dual of its linear program.

    max  y.u   s.t.  |u_r| <= weight_r,  sum_r u_r = 0,  and no capacity gains more than its price

The weights and b are that program's multipliers. A residual of 0 does not determine its u, so a
solution is not its own certificate here: a proof takes u from this program, and then checks it.
"""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from scipy.optimize import linprog

from lpmodels.choquet.capacity.terms import Term
from lpmodels.choquet.engines.pricers import MinMaxPricer, TermDuals
from lpmodels.choquet.models.bound import best_gain, lower_bound, strict_bound
from lpmodels.choquet.models.problem import ChoquetProblem
from lpmodels.choquet.models.solution import Solution
from lpmodels.choquet.models.term_search import TermPrices
from lpmodels.solvers.clock import Clock
from lpmodels.solvers.generation.rounds import MasterSolution, Priced
from lpmodels.solvers.result import SolverError

_TOLERANCES = {f"{side}_feasibility_tolerance": 1e-9 for side in ("primal", "dual")}
_OUT_OF_TIME = 1  # linprog's status


class AbsoluteErrorMaster:
    """The master and its pricer. Mixtures are generated, and any other set is solved whole."""

    maximize = False

    def __init__(self, problem: ChoquetProblem, start: Solution, pricing: str | None) -> None:
        self.problem, self._solution, self._terms = problem, start, list[Term]()
        self._pricer = None
        if problem.capacities.mixes_terms(problem.formulation.k):
            self._pricer = MinMaxPricer(problem, pricing)
            self.add([Term((i,)) for i in range(len(problem.names))])
            self.add([*problem.formulation.knowledge.interior, *start.capacity._terms])

    def solution(self) -> Solution:
        return self._solution

    def solve(self, time_limit: float | None) -> MasterSolution | None:
        problem, loss = self.problem, self.problem.likelihood.rows
        cone, count = problem.capacities.as_cone(problem, self._terms), len(problem.X)
        unit, centre, mean = problem.score_unit, loss.constant(), problem.weight / count
        prices, stated = problem.penalty * cone.total, cone.rows.shape[0]
        if problem.formulation.interaction_cost:
            prices = problem.prices(cone.terms)
        gains = sparse.hstack([cone.integrals.T, cone.rows.T], format="csr")
        balance = sparse.csr_array(1.0 * (np.arange(count + stated) < count)[None])
        rows, limits = sparse.vstack([balance, gains], format="csr"), np.append(0, prices / mean)
        equal = rows.shape[0] if cone.free else 1
        box = np.column_stack([-loss.weights, loss.weights]) / mean
        found = linprog(
            np.append((centre - loss.y) / unit, np.zeros(stated)),
            A_eq=rows[:equal],
            b_eq=limits[:equal],
            A_ub=rows[equal:],
            b_ub=limits[equal:],
            bounds=np.vstack([box, np.tile([0, np.inf], (stated, 1))]),
            options={**_TOLERANCES, "time_limit": time_limit, "presolve": False},
        )
        if found.status == _OUT_OF_TIME:
            return None
        if not found.success:
            raise SolverError(f"The linear program of the absolute error failed: {found.message}")
        intercept, *x = -unit * np.append(found.eqlin.marginals, found.ineqlin.marginals)
        weights = dict(zip(cone.terms, x, strict=False))  # the set's own variables follow them
        self._solution = problem.solution(weights, [-centre - intercept])
        u = problem.balanced(np.clip(mean * found.x[:count], -loss.weights, loss.weights))
        multipliers = mean * found.x[len(found.x) - len(problem.formulation.knowledge) :].clip(0)
        duals = TermDuals(
            u=u,
            prices=TermPrices.of(problem, problem.to_rows(u), multipliers),
            of_cut={None: 0.0},
            cost=problem.penalty,
            used=[term for term, weight in weights.items() if weight > 0],
            settled=True,
        )
        return MasterSolution(objective=problem.objective(self._solution), duals=duals)

    def price(self, duals: TermDuals, time_limit: float | None) -> Priced:
        if self._pricer:
            return self._pricer.price(duals, time_limit)
        return Priced(columns=[], bounds=[best_gain(self.problem, duals.u, Clock(time_limit))])

    def bound(self, solution: MasterSolution, priced: Priced) -> float:
        """The dual tolerance assumes that this gamma is the optimum's, so it waits for the end."""
        u, gain = solution.duals.u, max(priced.bounds)
        if {*priced.columns} - {*self._terms}:
            return strict_bound(self.problem, u, gain)
        return lower_bound(self.problem, u, gain, self._solution.gamma)

    def add(self, columns: Sequence[Term]) -> int:
        before, self._terms = len(self._terms), list(dict.fromkeys([*self._terms, *columns]))
        return len(self._terms) - before
