"""The plain loop: the paper's Pyomo model gains a variable for each column, for any solver."""

import numpy as np

from lpmodels.core.edits import LinkedMaster
from lpmodels.core.engines import Accepts
from lpmodels.lad.engines.pool import ColumnPool, Engine
from lpmodels.lad.models.problem import RuleProblem, RuleWeights, net_weights
from lpmodels.solvers.clock import Clock
from lpmodels.solvers.generation.restricted import Restricted
from lpmodels.solvers.generation.rounds import MasterSolution
from lpmodels.solvers.registry import require


class PyomoMaster(Engine):
    """Takes every problem, and is what the other engines are tested against."""

    accepts = Accepts[RuleProblem]()

    def retarget(self, problem: RuleProblem) -> None:
        super().retarget(problem)
        self.solver = general_solver(problem, self.solving.solver)
        self._linked: LinkedMaster | None = None

    def solve(self, time_limit: float | None) -> MasterSolution | None:
        clock = Clock(time_limit)
        if self._linked is None:
            m, options = self.standard.model([]), self.solving.solver_options
            links = self.standard.links(m)
            self._linked = LinkedMaster(m, links, self.solver, options, feasible=True)
        answer = solve_over(self.pool, self._linked, clock.left)
        if answer is None:
            return None
        _, weights, prices = answer
        return self.solution(weights, prices[: self.problem.table.rows])


def general_solver(problem: RuleProblem, solver: str) -> str:
    """The solver that a name stands for, if it can solve this problem's Pyomo model."""
    quadratic, nonlinear = problem.kind == "quadratic", problem.kind == "nonlinear"
    return require(solver, duals=True, quadratic=quadratic, nonlinear=nonlinear)


def solve_over(
    pool: ColumnPool, master: LinkedMaster, time_limit: float | None
) -> tuple[Restricted, RuleWeights, np.ndarray] | None:
    """Solve over the pool's columns: the optimum, its weights, and the price of each link."""
    sums = (pool.problem.sums(pool.signs, pool.degrees) * pool.factors).T
    numbers = iter(pool.numbers)
    for j, (column, own) in enumerate(zip(pool.columns, sums, strict=True)):
        cover = next(numbers) if pool.linear[j] else pool.covers(j)
        master.add(column, np.append(column.sign * cover, own))
    if (answer := master.solve(time_limit)) is None:
        return None
    found, prices = answer
    weights = net_weights(pool.columns, [found.values[column] for column in pool.columns])
    return found, pool.problem.weights_in(master.model) | weights, prices
