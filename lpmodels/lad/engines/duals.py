"""Duals for a model that was saved without them. Any feasible duals prove their own bound."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from lpmodels.core.estimator import Solving
from lpmodels.core.proof import CUT_SHORT
from lpmodels.kernels.threads import one_blas_thread
from lpmodels.lad.engines.cover import CoverPath
from lpmodels.lad.engines.generation import Effort
from lpmodels.lad.engines.path import RulePath
from lpmodels.lad.models.cover import CoverProblem
from lpmodels.lad.models.problem import ConjunctionProblem, RuleProblem, RuleWeights, columns_of
from lpmodels.pricing.problem import Admissible
from lpmodels.solvers.clock import Clock
from lpmodels.solvers.result import Status

_TIGHTER = 8  # the factor by which the gap shrinks from one solve to the next
_FINEST = 5e-8


def ever_better_duals(
    problem: ConjunctionProblem,
    limits: Mapping[int, Admissible],
    start: RuleWeights,
    gap: float,
    clock: Clock,
) -> Iterator[np.ndarray]:
    """Solve the problem again from the model ``start``: to this gap, and then to smaller ones."""
    effort = Effort(solving=Solving(), gap=max(gap, _FINEST), clock=clock)
    while not clock.expired:
        with one_blas_thread():
            if isinstance(problem, CoverProblem):  # its duals are those of the LP relaxation
                effort = replace(effort, gap=0.0)
                start, proof = CoverPath(limits[1], effort).generate(problem)
            else:
                assert isinstance(problem, RuleProblem)
                rules = {c: w for c, w in start.items() if c.degree}
                columns = [x for x in columns_of(rules) if _admitted(x, limits, problem)]
                start, proof = RulePath(limits, effort).solve(problem, columns, final=True)
        if proof.status == Status.INTERRUPTED:
            raise KeyboardInterrupt
        if proof.duals is not None:
            yield np.array(proof.duals)
        if proof.status in CUT_SHORT or effort.gap <= _FINEST:
            return
        effort = replace(effort, gap=max(effort.gap / _TIGHTER, _FINEST))


def _admitted(column: tuple, limits: Mapping[int, Admissible], problem: RuleProblem) -> bool:
    sign, conjunction = column
    return limits[sign].admit(conjunction, problem.table)
