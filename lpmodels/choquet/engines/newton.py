"""The package's own solvers, "newton" and "simplex": column generation without a Pyomo model.

``descend`` picks a master and a pricer for the problem, and hands them to ``generate_columns``.
A default fit has the master of ``mixture.py`` and the ``PairPricer``.
"""

from dataclasses import replace

from lpmodels.choquet.engines.chain import Chain
from lpmodels.choquet.engines.mixture import FINAL_GAP, MixtureMaster, final_gap
from lpmodels.choquet.engines.pricers import MinMaxPricer, PairPricer
from lpmodels.choquet.engines.simplex import AbsoluteErrorMaster
from lpmodels.choquet.models.bound import (
    Fit,
    certify,
)
from lpmodels.choquet.models.problem import ChoquetProblem, Formulation
from lpmodels.choquet.models.sets.observed import Observed
from lpmodels.choquet.models.solution import Solution
from lpmodels.common.progress import report
from lpmodels.core.proof import CUT_SHORT
from lpmodels.kernels.threads import one_blas_thread
from lpmodels.solvers.clock import Clock
from lpmodels.solvers.generation.driver import generate_columns
from lpmodels.solvers.generation.rounds import Outcome, Round, SupportsPrice
from lpmodels.solvers.result import Status


def accepts(formulation: Formulation) -> bool:
    """Whether ``descend`` can solve it. The rest needs its Pyomo model."""
    if formulation.margin is not None:
        return False
    if not formulation.smooth:  # a linear program, over any set
        return True
    capacities = formulation.capacities
    return capacities.mixes_terms(formulation.k) or isinstance(capacities, Observed)


def prove(
    problem: ChoquetProblem,
    solution: Solution,
    otherwise: Status,
    iterations: int = 0,
    *,
    clock: Clock | None = None,
) -> Fit:
    """``certify`` for a point from anywhere. Without derivatives, it takes a search for duals."""
    bound = None
    if not problem.formulation.smooth:
        bound = descend(problem, solution, clock or Clock(None), None, FINAL_GAP, "bnb")[2]
    return certify(problem, solution, otherwise, iterations, bound=bound, clock=clock)


def fit_newton(
    problem: ChoquetProblem,
    clock: Clock,
    max_iter: int | None,
    start: Solution | None = None,
    pricing: str = "bnb",
) -> Fit:
    """Descend from ``start``, such as the solution for another penalty, or from equal weights."""
    start = start or problem.equal_weights()
    solution, outcome, bound = descend(problem, start, clock, max_iter, final_gap(problem), pricing)
    unproven = outcome.status if outcome.status in CUT_SHORT else Status.STALLED
    if unproven == Status.INTERRUPTED:
        clock = Clock(0)
    fit = certify(problem, solution, unproven, len(outcome.history), bound=bound, clock=clock)
    if fit.status == Status.STALLED and clock.expired:  # during the proof
        fit = replace(fit, status=Status.TIME_LIMIT)
    return replace(fit, history=outcome.history)


def descend(
    problem: ChoquetProblem,
    start: Solution,
    clock: Clock,
    max_iter: int | None,
    gap: float,
    pricing: str | None,
) -> tuple[Solution, Outcome, float | None]:
    """Newton's steps, until the bound is within ``gap`` per unit of weight.

    The last result is the bound, where proving it again would take another exact search.
    A loss without derivatives takes the simplex method in their place.
    """
    master: Chain | MixtureMaster | AbsoluteErrorMaster
    pricer: SupportsPrice
    if isinstance(problem.capacities, Observed) and not problem.levels.ordered_within(clock):
        return start, Outcome(status=Status.TIME_LIMIT, solution=None, bound=0, history=()), 0.0
    if not problem.formulation.smooth:
        master = pricer = AbsoluteErrorMaster(problem, start, pricing)
    elif isinstance(problem.capacities, Observed):
        master = pricer = Chain(problem, start)
    else:
        master = MixtureMaster(problem, start)
        pairwise = problem.formulation.pairwise
        pricer = PairPricer(problem) if pairwise else MinMaxPricer(problem, pricing)
    with one_blas_thread():
        outcome = generate_columns(
            master,
            pricer,
            gap=0.0,
            absolute_gap=gap * problem.loss_unit,
            time_limit=clock.left,
            max_iter=max_iter,
            callback=report_round,
        )
    if isinstance(master, AbsoluteErrorMaster):
        return master.solution(), outcome, max(outcome.bound, 0.0)
    # With statements, these duals belong to the point before its repair. verify has only the
    # repaired point, so the bound that is claimed must be derived from that one.
    if isinstance(master, Chain) or problem.formulation.pairwise or problem.formulation.knowledge:
        return master.solution(), outcome, None
    return master.solution(), outcome, max(outcome.bound, master.latest_bound)


def report_round(latest: Round) -> None:
    report(f"Round {latest.round}: objective {latest.objective:.6g}, bound {latest.bound:.6g}")
