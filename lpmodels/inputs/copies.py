"""Whether equal rows are copies of one observation, or separate observations that agree.

Everything here is decided from the distinct rows and their counts, so a whole-number weight and
that many repeats of the row give the same answer.
"""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

_MANY_COPIES = 0.15  # the share of rows that repeat another, from which tuning suffers
_FEW_ROWS = 10  # so few distinct rows cannot be held out whole
_MANY_ROWS = 30  # so many distinct rows' counts have no common factor by chance
_MIXED = 0.5  # of the disagreement in outcome that chance would give: copies have less
_FILLED = 0.8  # of the combinations of values that chance would give: copies have fewer
_ROUGH = 0.2  # the share of a column's values at which a noisy outcome turns, at least


class _Column(NamedTuple):
    codes: np.ndarray  # from 0; for a measurement, in the order of its values
    measured: bool  # whether it holds more than two numbers or dates


def without_copies(frame: pd.DataFrame, y: Any, counts: np.ndarray) -> np.ndarray:
    """How many observations each row holds, of the ``counts`` rows that it stands for.

    The copies of a row share one observation between them. All counts are whole and positive.
    """
    most_distinct = (1 - _MANY_COPIES) * counts.sum()
    cells = np.zeros(len(frame), np.int64)  # rows that are equal in every column share a cell
    for _, column in frame.items():
        cells = _joint(cells, _codes(column))
        if cells.max() >= most_distinct:
            return counts
    outcomes = _codes(np.ravel(y), sort=np.asarray(y).dtype.kind in "biuf")
    rows = _joint(cells, outcomes)
    totals = np.bincount(rows, counts)
    if not _FEW_ROWS < len(totals) <= most_distinct:
        return counts

    first = np.unique(rows, return_index=True)[1]
    cells, outcomes = cells[first], outcomes[first]
    if _outcomes_agree(cells, outcomes, totals):
        columns = _unrelated_columns(frame.iloc[first])
        if _leaves_gaps(columns, cells, totals) or _is_rough(columns, outcomes):
            return counts / totals[rows]
    if len(totals) >= _MANY_ROWS:  # the whole table may be there several times
        return counts / np.gcd.reduce(np.minimum(totals, 2**62).astype(np.int64))
    return counts


def _outcomes_agree(cells: np.ndarray, outcomes: np.ndarray, totals: np.ndarray) -> bool:
    """Whether the rows of a cell share their outcome far more often than separate rows would."""
    sizes, shares = np.bincount(cells, totals), np.bincount(outcomes, totals) / totals.sum()
    all_agree = (shares @ shares) * shares.max() ** (sizes[sizes > 1] - 2)
    mixed_cells = np.count_nonzero(np.bincount(cells) > 1)
    return bool(mixed_cells < _MIXED * (1 - all_agree).sum())


def _leaves_gaps(columns: list[_Column], cells: np.ndarray, totals: np.ndarray) -> bool:
    """Whether rows repeat far more often than independent columns would make them.

    If they are separate, the share that repeats is the chance that one more row would fall in a
    known cell (Good 1953).
    """
    chances = np.ones(len(cells))
    for codes, _ in columns:
        chances *= (np.bincount(codes, totals) / totals.sum())[codes]
    by_chance = chances[np.unique(cells, return_index=True)[1]].sum()
    repeating = 1 - np.count_nonzero(np.bincount(cells, totals) == 1) / totals.sum()
    return bool(by_chance < _FILLED * repeating)


def _is_rough(columns: list[_Column], outcomes: np.ndarray) -> bool:
    """Whether the outcome goes up and down like noise along a lone measurement.

    One column leaves no gaps to judge by. But equal rows that agree, where their neighbours do not,
    are copies.
    """
    if len(columns) != 1 or not columns[0].measured or len(outcomes) < _MANY_ROWS:
        return False
    steps = np.sign(np.diff(outcomes[np.lexsort((outcomes, columns[0].codes))]))
    turns = np.count_nonzero(np.diff(steps[steps != 0]))
    return bool(turns > _ROUGH * len(outcomes))


def _unrelated_columns(frame: pd.DataFrame) -> list[_Column]:
    """Neighbours that spell one variable, as a code and its name or dummies do, become one."""
    columns: list[_Column] = []
    for _, values in frame.items():
        quantity = values.dtype.kind in "iufmM"
        codes = _codes(values, sort=quantity)
        column = _Column(codes, quantity and codes.max() > 1)
        if columns and not (column.measured and columns[-1].measured):
            last = columns[-1]
            joint = _joint(last.codes, codes, sort=True)
            if joint.max() <= last.codes.max() + codes.max():
                if column.measured:
                    joint = _joint(codes, last.codes, sort=True)
                columns[-1] = _Column(joint, column.measured or last.measured)
                continue
        columns.append(column)
    return columns


def _codes(values: Any, sort: bool = False) -> np.ndarray:
    return pd.factorize(values, sort=sort, use_na_sentinel=False)[0]


def _joint(first: np.ndarray, second: np.ndarray, sort: bool = False) -> np.ndarray:
    """A code for each pair of codes that occurs."""
    return _codes(first * (second.max() + 1) + second, sort)
