"""The base class of a user's own pricer, and the branching decisions that it may take."""

import math
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from lpmodels.solvers.generation.model_master import ModelColumn
from lpmodels.solvers.generation.rounds import Priced


class Pricer:
    """A search for columns that would improve a master. A subclass must have ``price``.

    For whole numbers to be proved, it also has ``branch`` and ``allows``, or sets ``ryan_foster``,
    or has ``listed``. Those, and the attributes other than ``heuristic``, serve a ``ModelMaster``.

    Attributes
    ----------
    heuristic : bool
        Whether it only saves calls of the exact pricer that follows it in the list.
    most : float or None
        A limit on the sum of its columns' values.
    cost_range : pair of float
        The least and the greatest cost of a column, for Farley's bound.
    whole_costs : bool
        Whether every column's cost is whole, so that bounds can be rounded.
    ryan_foster : bool
        Whether ``price`` obeys ``RyanFoster`` decisions. The tree then makes them, on the master's
        rows that allow at most 1.

    Examples
    --------
    >>> import lpmodels as lp
    >>> import pyomo.environ as pyo
    >>> m = pyo.ConcreteModel()
    >>> m.packed = pyo.Expression(initialize=0)
    >>> m.demand = pyo.Constraint(expr=m.packed >= 12)
    >>> class Boxes(lp.Pricer):
    ...     def price(self, duals, time_limit):
    ...         gain = 4 * duals.of([m.demand])[0] - duals.cost_weight * 5
    ...         box = lp.ModelColumn("box of 4", 5, [m.demand], [4])
    ...         return lp.Priced(columns=[box], bounds=[gain])
    >>> lp.generate_columns(lp.ModelMaster(m), Boxes()).solution.values
    {'box of 4': 3.0}
    """

    heuristic: bool = False
    most: float | None = None
    cost_range: tuple[float, float] = (-math.inf, math.inf)
    whole_costs: bool = False
    ryan_foster: bool = False

    def price(self, duals: Any, time_limit: float | None) -> Priced:
        """Search for columns that would improve the master.

        Parameters
        ----------
        duals : object
            Those of the master's solution. A ``ModelMaster``'s have the branching ``decisions``
            that every column must obey.
        time_limit : float or None
            Seconds.

        Returns
        -------
        Priced
            Its bounds must hold even if time ran out. A heuristic's are infinite.
        """
        raise NotImplementedError(f"{type(self).__name__} needs a method price.")

    def branch(self, values: Mapping[ModelColumn, float]) -> Sequence[Hashable]:
        """Split a fractional solution, so that each solution in whole numbers is in some child.

        Parameters
        ----------
        values : dict
            This pricer's columns in use, with their values.

        Returns
        -------
        list
            A decision for each child, the most promising first, or none if it cannot split them.
            Each must forbid one of the columns.
        """
        return []

    def allows(self, column: ModelColumn, decision: Any) -> bool:
        """Say whether a column obeys a decision.

        Parameters
        ----------
        column : ModelColumn
            One that this pricer, or its heuristic, has found.
        decision : object
            One that ``branch`` gave.

        Returns
        -------
        bool
            Whether the column may be used under that decision.
        """
        raise NotImplementedError(f"{type(self).__name__} has branch, so it needs allows too.")

    def listed(
        self, duals: Any, within: float, time_limit: float | None
    ) -> list[ModelColumn] | None:
        """List every column whose gain is at least ``-within``, to close a gap with no branching.

        Parameters
        ----------
        duals : object
            As for ``price``.
        within : float
            The greatest reduced cost to list.
        time_limit : float or None
            Seconds.

        Returns
        -------
        list of ModelColumn, or None
            None if they are too many.
        """
        return None


@dataclass(frozen=True)
class RyanFoster:
    """Ryan and Foster's (1981) branching decision, on two rows of the master.

    Parameters
    ----------
    first, second : Constraint
        The rows.
    together : bool
        If true, a column enters both rows or neither. If false, none enters both.

    Examples
    --------
    >>> import lpmodels as lp
    >>> import pyomo.environ as pyo
    >>> m = pyo.ConcreteModel()
    >>> m.nothing = pyo.Expression(initialize=0)
    >>> m.once = pyo.Constraint(["a", "b"], rule=lambda m, job: m.nothing == 1)
    >>> apart = lp.RyanFoster(m.once["a"], m.once["b"], together=False)
    >>> apart.allows(lp.ModelColumn("both", 1, list(m.once.values()), [1, 1]))
    False
    """

    first: Any
    second: Any
    together: bool

    def allows(self, column: ModelColumn) -> bool:
        """Say whether a column obeys this decision.

        Parameters
        ----------
        column : ModelColumn
            Any.

        Returns
        -------
        bool
            Whether it may be used.
        """
        rows = column.rows.values() if hasattr(column.rows, "values") else column.rows
        entered = {id(row) for row, a in zip(rows, column.coefficients, strict=True) if a}
        first, second = id(self.first) in entered, id(self.second) in entered
        return first == second if self.together else not (first and second)
