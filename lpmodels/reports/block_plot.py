"""A constraint matrix, drawn in the order of its blocks."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle
from matplotlib.ticker import MaxNLocator
from scipy import sparse

from lpmodels.reports.figures import INK, colour, prepared
from lpmodels.solvers.decomposition.structure import LINKING, MASTER, Structure

_SIZE = (6.0, 4.5)  # inches
_SIDE = 240  # points that the dots of a full row or column may take together


def plot_blocks(A: sparse.csr_array, structure: Structure, ax: Axes | None) -> Axes:
    """The master's rows come first, and so do the linking variables and then the master's own."""
    ax = prepared(ax, f"Blocks: {structure.count:,}", _SIZE)
    row_order = np.argsort(structure.row_block, kind="stable")
    variable_order = np.argsort(structure.variable_block, kind="stable")
    rows, variables = A[row_order][:, variable_order].nonzero()
    height, width = A.shape

    def span(ordered: np.ndarray, block: int) -> tuple[int, int]:
        return int(ordered.searchsorted(block)), int(ordered.searchsorted(block, "right"))

    def shade(across: tuple[int, int], down: tuple[int, int], kind: int, name: str | None) -> None:
        (left, right), (top, bottom) = across, down
        if left < right and top < bottom:
            box = (left - 0.5, top - 0.5), right - left, bottom - top
            ax.add_patch(Rectangle(*box, facecolor=colour(kind), alpha=0.3, label=name))

    row_block, variable_block = np.sort(structure.row_block), np.sort(structure.variable_block)
    for block in range(structure.count):
        shade(span(variable_block, block), span(row_block, block), 0, None if block else "blocks")
    shade((0, width), span(row_block, MASTER), 1, "master's rows")
    shade(span(variable_block, LINKING), (0, height), 2, "linking variables")

    dot = float(np.clip(_SIDE / max(height, width), 0.7, 5.0))
    ax.plot(variables, rows, "s", markersize=dot, markeredgewidth=0, color=INK, rasterized=True)
    ax.set(xlim=(-0.5, width - 0.5), ylim=(height - 0.5, -0.5), xlabel="variable", ylabel="row")
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_locator(MaxNLocator("auto", integer=True))
    ax.legend(loc="lower right", bbox_to_anchor=(1, 1), ncols=3, frameon=False, fontsize="small")
    return ax
