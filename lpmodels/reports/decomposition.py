"""A model's Dantzig-Wolfe decomposition, to read, draw, write and solve."""

import os
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from lpmodels.solvers.clock import Clock
from lpmodels.solvers.decomposition.dec import dec_beside, write_dec
from lpmodels.solvers.decomposition.given import structure_of
from lpmodels.solvers.decomposition.models import master_and_pricers
from lpmodels.solvers.decomposition.splitting import split
from lpmodels.solvers.decomposition.structure import MASTER, Structure, members
from lpmodels.solvers.decomposition.summary import summary
from lpmodels.solvers.formats.assembly import name_of
from lpmodels.solvers.formats.export import lp_labels
from lpmodels.solvers.formats.reading import as_model, holds_arrays, is_path, read_arrays
from lpmodels.solvers.generation.model_master import ModelMaster
from lpmodels.solvers.generation.model_pricer import ModelPricer
from lpmodels.solvers.model.admission import check_is_model
from lpmodels.solvers.model.problem import Problem, read_problem

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def decompose(model: Any, blocks: Any = None) -> "Decomposition":
    """Split a linear model into a master and blocks, as ``solve(model, "branch-and-price")`` does.

    Rows in no block are the master's. So is a variable in no block's rows, or in several blocks'.

    Parameters
    ----------
    model : Pyomo model, str or path
        The model, or a file for ``read_model``.
    blocks : list, Pyomo component, str or path, optional
        A list with an item for each block: a Pyomo block, a constraint, or a list of those or of
        rows' names. Or an indexed Pyomo block. Or an indexed constraint, which gives a block for
        each first index. Or the path of a .dec file. By default, the .dec file beside a model's
        file is read, and without one the blocks are found in the model.

    Returns
    -------
    Decomposition
        Print it to see the blocks.

    Raises
    ------
    ValueError
        If the model is not linear, the blocks do not fit it, or none are found.

    Examples
    --------
    >>> import lpmodels as lp
    >>> model = lp.random_assignment(3, 8)
    >>> lp.decompose(model, blocks=model.within)
    3 blocks, given
      master: 8 rows
      3 blocks: 1 row, 8 variables (8 integer)
    >>> parts = lp.decompose(model)
    >>> parts.blocks
    [['within[0]'], ['within[1]'], ['within[2]']]
    >>> print(lp.generate_columns(parts.master, parts.pricers, integer=True).status)
    optimal
    """
    from_file = is_path(model)
    if from_file and blocks is None:
        blocks = dec_beside(model)
    if holds_arrays(model):
        problem = read_arrays(model)
    else:
        model = as_model(model)
        check_is_model(model)
        problem = read_problem(model, sos=True)
    if problem.impossible:
        raise ValueError(f"{problem.impossible}, so the model is infeasible. Correct its bounds.")
    return Decomposition(problem, structure_of(problem, blocks, Clock()), from_file)


class Decomposition:
    """What ``decompose`` returns. It holds the model's numbers as they were then.

    Attributes
    ----------
    blocks : list of lists of str
        The names of each block's rows.
    master_rows : list of str
        The names of the other rows.
    master : ModelMaster
        For ``generate_columns``. Its model has the master's own variables as ``x`` and its
        constraints as ``rows``, both indexed by their names.
    pricers : list of ModelPricer
        One for each block, or for each group of identical blocks, with ``x`` and ``rows`` alike.
    """

    def __init__(self, problem: Problem, structure: Structure, from_file: bool) -> None:
        self._problem, self._structure, self._from_file = problem, structure, from_file
        self._split = split(problem, structure)
        self._block_rows = members(structure.row_block, structure.count)
        self._master_rows = np.flatnonzero(structure.row_block == MASTER)
        self.blocks = [[name_of(problem.rows[i]) for i in rows] for rows in self._block_rows]
        self.master_rows = [name_of(problem.rows[i]) for i in self._master_rows]

    def __repr__(self) -> str:
        return summary(self._structure, self._split)

    @cached_property
    def _models(self) -> tuple[ModelMaster, list[ModelPricer]]:
        return master_and_pricers(self._split, self._problem.sign)

    @property
    def master(self) -> ModelMaster:
        return self._models[0]

    @property
    def pricers(self) -> list[ModelPricer]:
        return self._models[1]

    def plot(self, *, ax: "Axes | None" = None) -> "Axes":
        """Draw the matrix's entries in block order, with the master's rows on top.

        Parameters
        ----------
        ax : matplotlib Axes, optional
            Where to draw. By default, on a new figure.

        Returns
        -------
        matplotlib Axes
            The plot.
        """
        from lpmodels.reports.block_plot import plot_blocks  # matplotlib is slow to import

        return plot_blocks(self._problem.A, self._structure, ax)

    def write(self, path: str | os.PathLike[str]) -> None:
        """Write the blocks as a .dec file, which GCG reads too.

        A file's rows keep their names. A Pyomo model's get those of its ``export`` to .lp.

        Parameters
        ----------
        path : str or path
            The file, in a folder that exists.
        """
        if self._from_file:
            write_dec(path, self.blocks, self.master_rows)
            return
        labels, rows = lp_labels(self._problem.model), self._problem.rows

        def exported(positions: np.ndarray) -> list[str]:
            return [label for i in positions for label in labels.get(id(rows[i]), ())]

        write_dec(path, list(map(exported, self._block_rows)), exported(self._master_rows))
