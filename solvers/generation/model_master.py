"""A user's own Pyomo model as the master of column generation."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pyomo.environ as pyo
from pyomo.common.modeling import unique_component_name

from lpmodels.solvers.checks.answers import assign
from lpmodels.solvers.generation.restricted import RestrictedMaster
from lpmodels.solvers.generation.rounds import MasterSolution
from lpmodels.solvers.model.admission import check_is_model
from lpmodels.solvers.registry import require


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
    """``values`` has the columns in use, by label; ``point`` has the model's own variables."""

    point: Sequence[float | None] = field(default=(), repr=False)


class RowIndex:
    """The positions of a model's rows. A deactivated one has -1, a spare place at the end."""

    def __init__(self, model: pyo.ConcreteModel) -> None:
        self._rows = list(model.component_data_objects(pyo.Constraint))  # keeps their ids alive
        self._positions = dict.fromkeys(map(id, self._rows), -1)
        active = list(model.component_data_objects(pyo.Constraint, active=True))
        self._positions.update((id(row), k) for k, row in enumerate(active))
        self.count = len(active)

    def of(self, rows: Any) -> np.ndarray:
        rows = rows.values() if isinstance(rows, pyo.Constraint) else rows
        try:
            return np.array([self._positions[id(row)] for row in rows], np.intp)
        except KeyError:
            raise ValueError(
                "A column names something that is not a row of the master's model. Give single "
                "constraints of that very model, such as model.demand[i]."
            ) from None


@dataclass(frozen=True, eq=False)
class Duals:
    """A column improves the master if its gain is positive, whatever the objective's sense:

        gain = duals.of(rows) @ coefficients - duals.cost_weight * cost

    ``cost_weight`` is 1 in a minimisation, -1 in a maximisation, and 0 in phase 1.
    """

    prices: np.ndarray
    cost_weight: float
    index: RowIndex = field(repr=False)

    def of(self, rows: Iterable[Any]) -> np.ndarray:
        """These rows' duals, with the signs that they have when the objective is minimised."""
        return self.prices[self.index.of(rows)]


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
        self.model, self._solver, self._options = model, solver, solver_options
        self._milp_solver = milp_solver
        self._columns = dict[Hashable, tuple[ModelColumn, Any]]()  # with the pricer of each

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
            ``ModelColumn`` objects to start from. They count towards no pricer's ``most``.

        Returns
        -------
        int
            How many were new.
        """
        index, before = RowIndex(self.model), len(self._columns)
        for column in columns:
            entries(column, index)
            self._columns.setdefault(column.label, (column, None))
        return len(self._columns) - before

    def to_pyomo(self) -> pyo.ConcreteModel:
        """A copy of the model with the columns so far.

        Returns
        -------
        ConcreteModel
            The columns are its variables ``generated.column``.
        """
        index, (restricted, _) = RowIndex(self.model), copy_of(self, [], relaxed=False)
        for label, (column, _) in self._columns.items():
            restricted.add(label, entries(column, index)[:-1], column.cost)
        restricted.write()
        return restricted.model


def entries(column: ModelColumn, index: RowIndex, spare: int = 0) -> np.ndarray:
    """The column's coefficient in each row, in ``spare`` more, and in the index's spare place."""
    if not isinstance(column, ModelColumn):
        raise ValueError(f"A ModelMaster takes ModelColumn objects, not {type(column).__name__}.")
    rows, given = index.of(column.rows), np.asarray(column.coefficients, float)
    if given.shape != rows.shape or not np.isfinite(given.sum() + column.cost):
        raise ValueError(
            f"The column {column.label!r} needs a finite cost, and a finite coefficient for each "
            "of its rows."
        )
    dense = np.zeros(index.count + spare + 1)
    np.add.at(dense, rows, given)
    return dense


def copy_of(
    master: ModelMaster, limits: Sequence[float], *, relaxed: bool
) -> tuple[RestrictedMaster, list[Any]]:
    """The model with no columns, and an empty row for each limit; and its own variables."""
    m = master.model.clone()
    variables = list(m.component_data_objects(pyo.Var))
    rows = list(m.component_data_objects(pyo.Constraint, active=True))
    block = pyo.Block(concrete=True)
    m.add_component(unique_component_name(m, "limits"), block)
    block.nothing, block.most = pyo.Expression(initialize=0), pyo.ConstraintList()
    rows += [block.most.add(block.nothing <= most) for most in limits]
    if not list(m.component_data_objects(pyo.Objective, active=True)):
        block.cost = pyo.Objective(expr=0)
    for x in variables if relaxed else ():
        if x.is_integer() and not x.fixed:
            x.bounds, x.domain = x.bounds, pyo.Reals
    return RestrictedMaster(m, rows, master._solver, master._options, warm=relaxed), variables


def load(master: ModelMaster, solution: MasterSolution | None) -> None:
    """Leave the answer in the model's own variables."""
    if isinstance(solution, ModelSolution):
        assign(list(master.model.component_data_objects(pyo.Var)), list(solution.point))
