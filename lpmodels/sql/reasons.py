"""The column with the k-th greatest effect, as ``core.reasons`` ranks them.

Each column gets an integer key: the size of its effect in the high digits, and its own place in
the low ones. The keys sort as the effects do, a tie goes to the earlier column, and the k-th key
names its column. So no effect is written once for each that it is compared with.
"""

import math
from collections.abc import Callable, Mapping, Sequence

import numpy as np

from lpmodels.sql.row import Row

_STEPS = 2**36  # up to the greatest possible effect. Closer effects are tied.
_LARGEST_KEY = 10**15
_ROUNDING = 1e-12  # of the greatest effect


def reason(row: Row, effects: Mapping[str, str], bound: float, rank: int) -> str:
    """From each column's effect in SQL, in the table's order. None can exceed ``bound``."""
    slots = len(effects) + 1
    if rank >= slots or not bound:
        return "NULL"
    steps = min(_STEPS, _LARGEST_KEY // (2 * slots))
    scale = row.dialect.double(2.0 ** math.floor(math.log2(steps / bound)))
    keys = [
        f"{row.dialect.whole(f'ROUND({scale} * {effect})')} * {slots} + {slots - place}"
        for place, effect in enumerate(effects.values(), start=1)
    ]
    return _named(row, keys, list(effects), rank)


def reason_by_place(
    row: Row,
    effects: Mapping[str, np.ndarray],
    written: Callable[[str, np.ndarray], str],
    rank: int,
) -> str:
    """The same where a column's effect depends on its own bin alone, so that keys are constants.

    ``written`` gives the SQL of a column with a value for each bin.
    """
    slots = len(effects) + 1
    if rank >= slots:
        return "NULL"
    sizes = np.unique(np.concatenate(list(effects.values())))
    sizes = sizes[sizes > _ROUNDING * np.abs(sizes).max()]
    keys = [
        written(name, np.searchsorted(sizes, own, side="right") * slots + slots - place)
        for place, (name, own) in enumerate(effects.items(), start=1)
    ]
    if len(sizes) * slots >= 10**4:  # large constants are written as doubles
        keys = [row.dialect.whole(key) for key in keys]
    return _named(row, keys, list(effects), rank)


def _named(row: Row, keys: Sequence[str], names: Sequence[str], rank: int) -> str:
    """A key below ``slots`` has no positive effect. It is raised to that, which names nothing."""
    dialect, slots = row.dialect, len(names) + 1
    key = f"{dialect.greatest}({slots}, {dialect.ranked(keys, rank)})"
    return dialect.chosen(f"MOD({key}, {slots})", names[::-1])
