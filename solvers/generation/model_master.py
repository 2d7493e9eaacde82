"""A user's own Pyomo model as the master of column generation."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pyomo.environ as pyo
from pyomo.common.modeling import unique_component_name
from scipy import sparse

from lpmodels.solvers.generation.columns import Column, Prices
from lpmodels.solvers.generation.restricted import RestrictedMaster
from lpmodels.solvers.generation.rounds import MasterSolution
from lpmodels.solvers.model import arrays
from lpmodels.solvers.model.admission import check_is_model
from lpmodels.solvers.model.expressions import terms_of
from lpmodels.solvers.model.problem import read_problem
from lpmodels.solvers.registry import require

_TINY, _ROUNDING = 1e-3, 1e-12  # a row whose largest number is between these is magnified


@dataclass(frozen=True, eq=False)
class ModelColumn:
    """A non-negative variable for a ``ModelMaster``.

    Attributes
    ----------
    label : hashable
        Its name in a solution. Equal labels mean the same column.
    cost : float
        What a unit of it adds to the objective.
    rows : list
        The master's constraints that it enters.
    coefficients : array
        What a unit of it adds to the body of each of those.
    """

    label: Hashable
    cost: float
    rows: Sequence[Any]
    coefficients: Any


@dataclass(frozen=True, kw_only=True)
class ModelSolution(MasterSolution):
    """``values`` has the columns in use, by label; ``point`` has the model's own variables.

    ``columns`` has the generated ones among them, each with its pricer.
    """

    point: Sequence[float | None] = field(default=(), repr=False)
    columns: Sequence[tuple[ModelColumn, Any]] = field(default=(), repr=False, compare=False)


class MasterRows:
    """A master's model as arrays, with the rows that only columns can make bind.

    ``rows`` are the active ones. A deactivated row has the position -1.
    """

    def __init__(self, model: pyo.ConcreteModel) -> None:
        problem = read_problem(model)
        limits = np.array([_limits(row) for row in problem.idle]).reshape(-1, 2).T
        self.problem = arrays.with_rows(problem, problem.idle, (limits[0], limits[1]))
        self.rows, self.sign = self.problem.rows, problem.sign
        self._every = list(model.component_data_objects(pyo.Constraint))  # keeps their ids alive
        self._positions = dict.fromkeys(map(id, self._every), -1)
        self._positions.update((id(row), k) for k, row in enumerate(self.rows))
        self.factors = np.ones(len(self.rows))  # by which the engine's rows are the model's

    def magnify(self, links: Sequence[sparse.csr_array]) -> bool:
        """Multiply each linear row whose numbers are all tiny, and say whether there was one.

        Tolerances are absolute, so anything would meet such a row. ``links`` have the columns'
        coefficients, as far as they are known.
        """
        problem = self.problem
        limits = np.nan_to_num(np.c_[problem.row_lower, problem.row_upper], posinf=0, neginf=0)
        numbers = sparse.hstack([sparse.csr_array(limits), problem.A, *links], format="coo")
        largest = np.zeros(len(self.rows))
        np.maximum.at(largest, numbers.row, np.abs(numbers.data))
        tiny = (largest > _ROUNDING) & (largest < _TINY)
        tiny[list(problem.other_rows)] = False
        if not tiny.any():
            return False
        self.factors[tiny] = 2.0 ** -np.floor(np.log2(largest[tiny]))
        self.problem = replace(
            problem,
            A=sparse.csr_array(sparse.diags_array(self.factors) @ problem.A),
            row_lower=self.factors * problem.row_lower,
            row_upper=self.factors * problem.row_upper,
        )
        return True

    def positions(self, rows: Any) -> np.ndarray:
        rows = rows.values() if isinstance(rows, pyo.Constraint) else rows
        try:
            return np.array([self._positions[id(row)] for row in rows], np.intp)
        except KeyError:
            raise ValueError(
                "A column names something that is not a row of the master's model. Give single "
                "constraints of that very model, such as model.demand[i]."
            ) from None

    def column(self, given: ModelColumn, block: int) -> Column:
        """As the engine holds it, minimised."""
        if not isinstance(given, ModelColumn):
            raise ValueError(
                f"A ModelMaster takes ModelColumn objects, not {type(given).__name__}."
            )
        if not isinstance(given.label, Hashable):
            raise ValueError(f"A column's label must be hashable, as a tuple is: {given.label!r}.")
        positions, coefficients = self.positions(given.rows), np.asarray(given.coefficients, float)
        if coefficients.shape != positions.shape or not np.isfinite(
            coefficients.sum() + given.cost
        ):
            raise ValueError(
                f"The column {given.label!r} needs a finite cost, and a finite coefficient for "
                "each of its rows."
            )
        dense = np.bincount(positions + 1, coefficients, len(self.rows) + 1)[1:] * self.factors
        rows = dense.nonzero()[0]
        cost = self.sign * float(given.cost)
        return Column(block, given.label, cost, rows, dense[rows], None, given=given)

    def duals(self, prices: Prices, decisions: tuple[Hashable, ...] = ()) -> "Duals":
        duals = np.append(self.factors * prices.rows, 0.0)
        return Duals(duals, self.sign * prices.cost_weight, self, decisions)

    def at_most_one(self) -> np.ndarray:
        """The rows that allow at most 1, and from which no own variable can take anything."""
        problem = self.problem
        negative = abs(problem.A.minimum(0)).sum(axis=1) + abs(problem.A) @ (
            1.0 * (problem.lower < 0)
        )
        plain = (problem.row_upper == 1) & (negative == 0)
        plain[list(problem.other_rows)] = False
        return plain


def _limits(row: Any) -> tuple[float, float]:
    """On what columns may add to a row that has no variable, or no bound."""
    low, body, high = row.to_bounded_expression(evaluate_bounds=True)
    constant = terms_of(body).constant
    return -np.inf if low is None else low - constant, np.inf if high is None else high - constant


@dataclass(frozen=True, eq=False)
class Duals:
    """A column improves the master if its gain is positive, whatever the objective's sense:

        gain = duals.of(rows) @ coefficients - duals.cost_weight * cost

    ``cost_weight`` is 1 in a minimisation, -1 in a maximisation, and 0 in phase 1.
    ``decisions`` are those of the branching that led to this node, which each column must obey.
    """

    prices: np.ndarray
    cost_weight: float
    index: MasterRows = field(repr=False)
    decisions: tuple[Hashable, ...] = ()

    def of(self, rows: Iterable[Any]) -> np.ndarray:
        """These rows' duals, with the signs that they have when the objective is minimised."""
        return self.prices[self.index.positions(rows)]


class ModelMaster:
    """A linear or convex Pyomo model that gains a non-negative variable for each column.

    Each run reads the model as it then stands, and leaves the answer in the model's own variables.
    Those that are integer are relaxed, unless the run has ``integer=True``.

    Parameters
    ----------
    model : ConcreteModel
        With no objective, it minimises the columns' cost. It needs no feasible start.
    solver : str
        Any that gives duals.
    solver_options : dict or None
        For that solver.
    milp_solver : str or None
        Solves the master in whole numbers over the columns so far, if ``solver`` should not.

    Examples
    --------
    >>> import lpmodels as lp
    >>> import pyomo.environ as pyo
    >>> m = pyo.ConcreteModel()  # the master: cut 5 pieces of width 3, and 4 of width 4
    >>> m.cut = pyo.Expression([3, 4], initialize=0)
    >>> m.demand = pyo.Constraint([3, 4], rule=lambda m, w: m.cut[w] >= {3: 5, 4: 4}[w])
    >>> master = lp.ModelMaster(m)
    >>> master.add([lp.ModelColumn("3, 3, 4", 1, [m.demand[3], m.demand[4]], [2, 1])])
    1
    >>> round(lp.solve(master.to_pyomo()).objective)
    4
    """

    def __init__(
        self,
        model: pyo.ConcreteModel,
        *,
        solver: str = "auto",
        solver_options: Mapping[str, Any] | None = None,
        milp_solver: str | None = None,
    ) -> None:
        check_is_model(model)
        if model.parent_block() is not None:
            raise ValueError(f"{model.name} is a block of another model. Give the whole model.")
        if not isinstance(solver_options, Mapping | None):
            raise ValueError(f"solver_options must be a dict, not {solver_options!r}.")
        require(solver, duals=True, installed="executable" not in (solver_options or {}))
        if milp_solver is not None:
            require(milp_solver, integers=True)
        self.model, self.solver, self.solver_options = model, solver, solver_options
        self.milp_solver = milp_solver
        self.given: dict[Hashable, ModelColumn] = {}  # to ``add``
        self.generated: list[tuple[ModelColumn, Any]] = []  # by the last run, each with its pricer

    @property
    def maximize(self) -> bool:
        objectives = list(self.model.component_data_objects(pyo.Objective, active=True))
        if len(objectives) > 1:
            raise ValueError("The master has several active objectives. Deactivate all but one.")
        return bool(objectives) and objectives[0].sense == pyo.maximize

    def add(self, columns: Iterable[ModelColumn]) -> int:
        """Take the columns that are new.

        Parameters
        ----------
        columns : list
            ``ModelColumn`` objects that belong to no pricer, and so count towards no ``most``.
            Columns that should count go in the ``incumbent`` of ``generate_columns``.

        Returns
        -------
        int
            How many were new.
        """
        rows, before = MasterRows(self.model), len(self.given)
        for column in columns:
            rows.column(column, -1)
            self.given.setdefault(column.label, column)
        return len(self.given) - before

    def to_pyomo(self) -> pyo.ConcreteModel:
        """A copy of the model with the columns so far.

        Returns
        -------
        ConcreteModel
            The columns are its variables ``generated.column``, and ``limits.most`` has each
            pricer's limit.
        """
        rows, m = MasterRows(self.model), self.model.clone()
        originals, copies = (
            each.component_data_objects(pyo.Constraint) for each in (self.model, m)
        )
        copy_of = dict(zip(map(id, originals), copies, strict=True))
        limited = list({id(p): p for _, p in self.generated if getattr(p, "most", None)}.values())
        block = pyo.Block(concrete=True)
        m.add_component(unique_component_name(m, "limits"), block)
        block.nothing, block.most = pyo.Expression(initialize=0), pyo.ConstraintList()
        limits = [block.most.add(block.nothing <= pricer.most) for pricer in limited]
        if rows.problem.objective is None:
            block.cost = pyo.Objective(expr=0)
        every_row = [*(copy_of[id(row)] for row in rows.rows), *limits]
        restricted = RestrictedMaster(m, every_row, self.solver, self.solver_options, warm=False)
        given = ((column, None) for column in self.given.values())
        for number, (column, pricer) in enumerate([*given, *self.generated]):
            entered, entries = rows.column(column, -1), np.zeros(len(every_row))
            entries[entered.rows] = entered.coefficients
            if not getattr(column.label, "ray", False):
                entries[len(rows.rows) :] = [pricer is each for each in limited]
            restricted.add(number, entries, column.cost)
        restricted.write()
        return restricted.model
