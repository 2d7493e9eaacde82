"""A decomposition in words."""

from collections import Counter

from lpmodels.solvers.decomposition.splitting import Split
from lpmodels.solvers.decomposition.structure import LINKING, MASTER, Structure

_MOST_LINES = 10  # on the pricing problems


def summary(structure: Structure, split: Split) -> str:
    """A line on the whole, one on the master, and one for each shape of pricing problem."""
    rows = int((structure.row_block == MASTER).sum())
    own, linking = (int((structure.variable_block == kind).sum()) for kind in (MASTER, LINKING))
    master = [_counted(rows, "row")]
    if own:
        master.append(f"{_counted(own, 'variable')} of its own")
    if linking:
        master.append(_counted(linking, "linking variable"))

    shapes: Counter[tuple[int, int, int, int]] = Counter()
    for subproblem in sorted(split.subproblems, key=lambda subproblem: subproblem.blocks):
        height, width = subproblem.problem.A.shape
        shapes[len(subproblem.blocks), height, width, int(subproblem.problem.integer.sum())] += 1
    lines = []
    for (copies, height, width, integers), count in shapes.items():
        blocks = _counted(count, "block") if copies == 1 else f"{copies:,} identical blocks"
        times = f"{count:,} times " if copies > 1 and count > 1 else ""
        size = f"{_counted(height, 'row')}, {_counted(width, 'variable')} ({integers:,} integer)"
        lines.append(f"  {times}{blocks}: {size}")
    if len(lines) > _MOST_LINES:
        lines[_MOST_LINES - 1 :] = [f"  and blocks of {len(lines) - _MOST_LINES + 1:,} other sizes"]
    whole = f"{_counted(structure.count, 'block')}, {structure.source}"
    return "\n".join([whole, f"  master: {', '.join(master)}", *lines])


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
