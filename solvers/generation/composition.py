"""A ``ModelMaster`` and its pricers as a ``Formulation``, and the answer in the user's terms."""

import math
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pyomo.environ as pyo
from scipy import sparse

from lpmodels.solvers.checks import answers
from lpmodels.solvers.clock import Clock
from lpmodels.solvers.generation.blocks.base import Block
from lpmodels.solvers.generation.blocks.custom import CustomBlock, columns_of
from lpmodels.solvers.generation.blocks.linear import LinearBlock
from lpmodels.solvers.generation.blocks.modelled import PyomoBlock, block_of, point_of
from lpmodels.solvers.generation.columns import Column, Mix, Prices, entries_of, fractionality
from lpmodels.solvers.generation.formulation import Formulation
from lpmodels.solvers.generation.model_master import (
    MasterRows,
    ModelColumn,
    ModelMaster,
    ModelSolution,
)
from lpmodels.solvers.generation.model_pricer import Assignment, ModelPricer
from lpmodels.solvers.generation.rounds import MasterSolution, Outcome, Round, is_heuristic
from lpmodels.solvers.generation.tree.solutions import completed
from lpmodels.solvers.model import arrays

_ROUNDING, _TINY = 1e-12, 1e-4  # a limit between these may be lost in the absolute tolerances
_UNMET = 1e-4  # of a row's limit and terms


class Composition:
    """Each exact pricer is a block, and each column given to ``master.add`` an own variable."""

    def __init__(self, master: ModelMaster, pricers: Sequence[Any]) -> None:
        self._master, self._rows = master, MasterRows(master.model)
        self._pricers = [pricer for pricer in pricers if not is_heuristic(pricer)] or list(pricers)
        blocks = [self._block(pricer) for pricer in self._pricers]
        linear = [block for block in blocks if isinstance(block, LinearBlock)]
        links = [part for b in linear for part in (b.link, sparse.csr_array(b.constants[:, None]))]
        if self._rows.magnify(links):
            blocks = [self._block(pricer) for pricer in self._pricers]
        for at, pricer in enumerate(pricers):
            if isinstance(pricer, ModelPricer) and pricer.heuristic:
                pricer._read()  # which refuses what pricing would get wrong
            number = sum(not is_heuristic(earlier) for earlier in pricers[:at])
            if not any(pricer is exact for exact in self._pricers):
                blocks[number].heuristics.append(partial(self._guess, pricer, blocks[number]))

        problem = self._rows.problem
        if not problem.convex:
            raise ValueError(
                "The master is not known to be convex, so its duals would prove nothing. Use "
                "linear or convex quadratic rows and objective terms."
            )
        self._given = [self._rows.column(given, -1) for given in master.given.values()]
        count, costs = len(self._given), np.array([column.cost for column in self._given])
        problem = arrays.with_variables(
            problem,
            arrays.named("given column", count),
            costs,
            (np.zeros(count), np.full(count, np.inf)),
            np.ones(count, bool),
            entries_of(self._given, len(problem.rows)),
        )
        solvers = master.solver, master.solver_options, master.milp_solver
        self.formulation = Formulation(problem, blocks, *solvers)

    def _block(self, pricer: Any) -> Block:
        if isinstance(pricer, ModelPricer) and not pricer.heuristic:
            return block_of(pricer, self._rows)
        return CustomBlock(pricer, self._rows)

    def _guess(self, pricer: Any, block: Block, prices: Prices, clock: Clock) -> list[Column]:
        priced = pricer.price(self._rows.duals(prices, block.decisions), clock.left)
        return [self._adopted(block, given) for given in columns_of(priced)]

    def _adopted(self, block: Block, given: ModelColumn) -> Column:
        if isinstance(block, CustomBlock | PyomoBlock):
            return block.adopted(given)
        return self._rows.column(given, block.number)

    def _renewed(self, label: Hashable) -> Column | None:
        """A ``ModelPricer``'s column of an earlier run, if its model still allows it."""
        for pricer, block in zip(self._pricers, self.formulation.blocks, strict=True):
            ours = isinstance(label, Assignment) and label.pricer is pricer
            if ours and isinstance(block, LinearBlock | PyomoBlock):
                point = point_of(block, label)  # type: ignore[arg-type]
                return None if point is None else block.column(point)
        return None

    def earlier_columns(self) -> list[Column]:
        """Those of the last run that are known to be allowed still. No other pricer's are."""
        renewed = (self._renewed(given.label) for given, _ in self._master.generated)
        return [column for column in renewed if column is not None]

    def incumbent(self, given: Any, clock: Clock) -> Mix:
        """The user's columns, with the best values of the master's own variables for them."""
        own: dict[int, float] = {}
        first_given = self.formulation.own - len(self._given)
        places = {column.key: first_given + k for k, column in enumerate(self._given)}
        given = given.solution if isinstance(given, Outcome) else given
        known = [*self._master.generated, *getattr(given, "columns", ())]
        owners = {column.label: (column, pricer) for column, pricer in known}
        counts: dict[Column, float] = {}
        for key, count in _counts(given).items():
            label = key.label if isinstance(key, ModelColumn) else key
            if label in places:
                own[places[label]] = count
            elif isinstance(label, Assignment) and not label.pricer.heuristic:
                if (column := self._renewed(label)) is None:
                    raise ValueError(f"No pricer allows the incumbent's column {label!r}.")
                counts[column] = count
            else:
                made, pricer = owners.get(label, (key, None))
                counts[self._stated(key if key is not label else made, pricer, clock)] = count
        own = dict.fromkeys(places.values(), 0.0) | own
        return completed(self.formulation, counts, own, clock)

    def _stated(self, given: Any, pricer: Any, clock: Clock) -> Column:
        """A column that comes as a cost and coefficients. A linear pricing model must allow it."""
        if not isinstance(given, ModelColumn):
            raise ValueError(f"The incumbent's column {given!r} is unknown. Give a ModelColumn.")
        every = range(len(self._pricers))
        numbers = [k for k in every if self._pricers[k] is pricer] or list(every)
        if len(numbers) != 1:
            raise ValueError(
                f"The incumbent's column {given.label!r} could be any pricer's. Give it to "
                "master.add first, where it counts towards no pricer's most."
            )
        block = self.formulation.blocks[numbers[0]]
        column = self._adopted(block, given)
        if not isinstance(block, LinearBlock):
            return column
        if (point := block.point_behind(column, clock)) is None:
            raise ValueError(f"No pricer allows the incumbent's column {given.label!r}.")
        return block.column(point)

    # The way back

    def check_tiny_limits(self, mix: Mix) -> None:
        """Raise if the solution meets a row only because its limit lies within the tolerances."""
        master, amounts = self.formulation.master, np.array(list(mix.columns.values()))
        entries = entries_of(list(mix.columns), self.formulation.rows)
        activity = master.A @ mix.own + entries @ amounts
        terms = abs(master.A) @ np.abs(mix.own) + abs(entries) @ amounts
        nearest = activity.clip(master.row_lower, master.row_upper)
        tiny = (np.abs(nearest) > _ROUNDING) & (np.abs(nearest) < _TINY)
        unmet = tiny & (np.abs(activity - nearest) > _UNMET * (np.abs(nearest) + terms))
        unmet[list(master.other_rows)] = False
        if unmet.any():
            raise ValueError(
                f"The limit of {master.rows[unmet.argmax()].name} is too small beside the row's "
                "coefficients for the solver to tell whether it is met. Rescale the model."
            )

    def _label(self, column: Column) -> Hashable:
        if column.given is not None:
            return column.given.label
        block = self.formulation.blocks[column.block]
        assert isinstance(block, LinearBlock) and column.point is not None
        return self._pricers[column.block]._label(block.problem, column.point, column.ray)

    def solution(self, found: MasterSolution) -> ModelSolution:
        mix: Mix = found.values
        variables = self._rows.problem.variables
        values: dict[Hashable, float] = {}
        given = zip(self._given, mix.own[len(variables) :].tolist(), strict=True)
        for column, value in [*given, *mix.columns.items()]:
            if value > 1e-9:
                label = self._label(column)
                values[label] = values.get(label, 0) + float(value)
        if found.duals is None:  # a solution in whole numbers
            values = {k: x if fractionality(x) else round(x) for k, x in values.items()}
        own = dict(zip(map(id, variables), mix.own.tolist(), strict=False))
        every = self._master.model.component_data_objects(pyo.Var)
        return ModelSolution(
            objective=self._rows.sign * found.objective + 0.0,
            duals=found.duals and self._rows.duals(found.duals),
            values=values,
            columns=self._with_pricers(mix.columns),
            point=[own.get(id(x), answers.unused_value(x)) for x in every],
        )

    def round(self, done: Round) -> Round:
        sign = self._rows.sign
        return replace(done, objective=sign * done.objective + 0.0, bound=sign * done.bound + 0.0)

    def outcome(self, done: Outcome) -> Outcome:
        """In the master's own sense. The master gets the answer, and keeps the run's columns."""
        solution = None if done.solution is None else self.solution(done.solution)
        columns = self.formulation.columns
        if done.solution is not None and solution is not None:
            columns = [*columns, *done.solution.values.columns]
            every = list(self._master.model.component_data_objects(pyo.Var))
            answers.assign(every, list(solution.point))
        distinct = {(column.block, column.key): column for column in columns}.values()
        self._master.generated = self._with_pricers(distinct)
        return replace(
            done,
            solution=solution,
            bound=self._rows.sign * done.bound + 0.0,
            root_bound=self._rows.sign * done.root_bound + 0.0,
            history=tuple(map(self.round, done.history)),
            duals=done.duals and self._rows.duals(done.duals),
        )

    def _with_pricers(self, columns: Iterable[Column]) -> list[tuple[ModelColumn, Any]]:
        return [(self._given_form(column), self._pricers[column.block]) for column in columns]

    def _given_form(self, column: Column) -> ModelColumn:
        if column.given is not None:
            return column.given
        rows = [self._rows.rows[i] for i in column.rows.tolist()]
        cost = self._rows.sign * column.cost
        coefficients = column.coefficients / self._rows.factors[column.rows]
        return ModelColumn(self._label(column), cost, rows, coefficients)


def _counts(incumbent: Any) -> dict[Any, float]:
    if isinstance(incumbent, MasterSolution):
        incumbent = incumbent.values
    if isinstance(incumbent, list | tuple):
        incumbent = {column: incumbent.count(column) for column in incumbent}
    if not isinstance(incumbent, Mapping):
        raise ValueError(
            "incumbent must be an earlier solution, a list of columns, or a dict of columns and "
            f"their counts, not {type(incumbent).__name__}."
        )
    for column, count in incumbent.items():
        if not 0 <= count < math.inf or fractionality(count):
            label = getattr(column, "label", column)
            raise ValueError(f"The incumbent has {count} of {label!r}. Give a whole number.")
    return {column: float(round(count)) for column, count in incumbent.items() if round(count)}
