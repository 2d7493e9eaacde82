"""Column generation for any master and pricer."""

from collections.abc import Callable, Sequence
from typing import Any

from lpmodels.solvers.clock import Clock
from lpmodels.solvers.generation.composition import Composition
from lpmodels.solvers.generation.model_master import ModelMaster
from lpmodels.solvers.generation.rounds import (
    Master,
    Outcome,
    Progress,
    Round,
    Stages,
    SupportsPrice,
    is_heuristic,
    run_rounds,
)
from lpmodels.solvers.generation.tree.root import solve_relaxation
from lpmodels.solvers.generation.tree.search import branch_and_price, checked_node_limit


def generate_columns(
    master: Master | ModelMaster,
    pricer: SupportsPrice | Sequence[SupportsPrice],
    *,
    gap: float = 1e-6,
    absolute_gap: float = 1e-9,
    time_limit: float | None = None,
    max_iter: int | None = None,
    callback: Callable[[Round], object] | None = None,
    integer: bool = False,
    node_limit: int | None = None,
    incumbent: Any = None,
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
        Whether to ask a ``ModelMaster`` for a solution in whole numbers, by branch-and-price.
    node_limit : int or None
        The most nodes of that tree. The root is one.
    incumbent : solution, dict, list or None
        A solution in whole numbers to start from: an earlier outcome's, or columns with their
        counts, or a list of columns.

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
    _check_tree(integer, node_limit, incumbent)
    clock = Clock(time_limit)
    if not isinstance(master, ModelMaster):
        run = Progress(master.maximize, gap, absolute_gap, callback)
        with run.kept():
            run_rounds(master, Stages.of(pricers), run, clock, max_iter)
        return run.outcome()

    composed = Composition(master, pricers)
    formulation, columns = composed.formulation, composed.earlier_columns()
    if integer:
        formulation.require_milp_solver()
    start = None if incumbent is None else composed.incumbent(incumbent, Clock())
    run = Progress(False, gap, absolute_gap, callback and (lambda r: callback(composed.round(r))))
    with run.kept(composed.outcome):
        if integer:
            limits = {"max_iter": max_iter, "node_limit": node_limit}
            branch_and_price(formulation, run, clock, incumbent=start, columns=columns, **limits)
        else:
            solve_relaxation(formulation, run, clock, max_iter, columns)
    if run.best is not None:
        composed.check_tiny_limits(run.best.values)
    return composed.outcome(run.outcome())


def _check_tree(integer: bool, node_limit: Any, incumbent: Any) -> None:
    for name, value in {"node_limit": node_limit, "incumbent": incumbent}.items():
        if value is not None and not integer:
            raise ValueError(f"{name} belongs to a search for whole numbers. Add integer=True.")
    checked_node_limit(node_limit)


def _listed(pricer: SupportsPrice | Sequence[SupportsPrice]) -> list[SupportsPrice]:
    several = isinstance(pricer, Sequence) and not hasattr(pricer, "price")
    pricers: list = list(pricer) if several else [pricer]  # type: ignore[arg-type]
    if not pricers or not all(hasattr(each, "price") for each in pricers):
        raise ValueError(
            "pricer must be a ModelPricer, another object with a method price, or a list of them."
        )
    if is_heuristic(pricers[-1]) and not all(map(is_heuristic, pricers)):
        raise ValueError("The last pricer is a heuristic. Put it ahead of its exact pricer.")
    return pricers
