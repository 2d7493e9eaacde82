"""Column generation for any master and pricer."""

from collections.abc import Callable, Sequence

from lpmodels.solvers.clock import Clock
from lpmodels.solvers.generation.integer import solve_in_whole_numbers
from lpmodels.solvers.generation.model_master import ModelMaster, load
from lpmodels.solvers.generation.relaxation import Relaxation
from lpmodels.solvers.generation.rounds import (
    Master,
    Outcome,
    Pricer,
    Progress,
    Round,
    Stages,
    is_heuristic,
    run_rounds,
)


def generate_columns(
    master: Master | ModelMaster,
    pricer: Pricer | Sequence[Pricer],
    *,
    gap: float = 1e-6,
    absolute_gap: float = 1e-9,
    time_limit: float | None = None,
    max_iter: int | None = None,
    callback: Callable[[Round], object] | None = None,
    integer: bool = False,
) -> Outcome:
    """Alternate master and pricer until a limit, Ctrl-C, or a bound that proves the gap.

    An exception carries the ``outcome`` so far. A bound that a solution beats by more than rounding
    is no bound, and raises SolverError.

    Parameters
    ----------
    master : ModelMaster or Master
        The problem over the columns so far.
    pricer : Pricer or list of Pricer
        One for each pricing problem, each behind its heuristics.
    gap, absolute_gap : float
        The status is ``optimal`` once the objective is within ``gap * |objective|``, or within
        ``absolute_gap``, of the bound.
    time_limit, max_iter : float, int or None
        The most seconds, and the most rounds.
    callback : callable or None
        Gets each ``Round``, and may raise StopIteration to end the run.
    integer : bool
        Whether to ask a ``ModelMaster`` for a solution in whole numbers.

    Returns
    -------
    Outcome
        The best solution, its bound and the status.

    Examples
    --------
    >>> import lpmodels as lp
    >>> import pyomo.environ as pyo
    >>> m = pyo.ConcreteModel()  # the master: cut 5 pieces of width 3, and 4 of width 4
    >>> m.cut = pyo.Expression([3, 4], initialize=0)
    >>> m.demand = pyo.Constraint([3, 4], rule=lambda m, w: m.cut[w] >= {3: 5, 4: 4}[w])
    >>> p = pyo.ConcreteModel()  # a pattern for a roll of width 10
    >>> p.a = pyo.Var([3, 4], domain=pyo.NonNegativeIntegers)
    >>> p.fits = pyo.Constraint(expr=3 * p.a[3] + 4 * p.a[4] <= 10)
    >>> pricer = lp.ModelPricer(p, cost=1, coefficients=[(m.demand[w], p.a[w]) for w in p.a])
    >>> outcome = lp.generate_columns(lp.ModelMaster(m), pricer, integer=True)
    >>> print(outcome.status, round(outcome.objective))
    optimal 4
    """
    pricers = _listed(pricer)
    if not isinstance(master, ModelMaster) and (integer or not hasattr(master, "maximize")):
        raise ValueError(
            f"{'With integer=True, the' if integer else 'The'} master cannot be a "
            f"{type(master).__name__}. Give a Pyomo model as ModelMaster(model)."
        )
    clock, run = Clock(time_limit), Progress(master.maximize, gap, absolute_gap, callback)
    if not isinstance(master, ModelMaster):
        with run.kept():
            run_rounds(master, Stages.of(pricers), run, clock, max_iter)
        return run.outcome()
    relaxation = Relaxation(master, pricers)
    try:
        with run.kept():
            if integer:
                solve_in_whole_numbers(relaxation, run, clock, max_iter)
            else:
                run_rounds(relaxation, Stages.of(relaxation.pricers), run, clock, max_iter)
    finally:
        load(master, run.best)
    return run.outcome()


def _listed(pricer: Pricer | Sequence[Pricer]) -> list[Pricer]:
    several = isinstance(pricer, Sequence) and not hasattr(pricer, "price")
    pricers: list = list(pricer) if several else [pricer]  # type: ignore[arg-type]
    if not pricers or not all(hasattr(each, "price") for each in pricers):
        raise ValueError(
            "pricer must be a ModelPricer, another object with a method price, or a list of them."
        )
    if is_heuristic(pricers[-1]) and not all(map(is_heuristic, pricers)):
        raise ValueError("The last pricer is a heuristic. Put it ahead of its exact pricer.")
    return pricers
