"""Special codes: numbers such as -999 that stand for "unknown", and measure nothing."""

from collections.abc import Collection, Mapping, Sequence
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from lpmodels.inputs.frames import named_column
from lpmodels.inputs.parameters import check_number, is_auto

_FEWEST_ROWS = 5  # that share a code; a rarer value is an outlier
_MOST_CODES = 4  # at one end of a column
_FAR = 3  # times the range of the other values
_MANY_VALUES = 10  # that are not negative, for a negative one to stand out


def given_codes(special: Any, names: Sequence[str]) -> dict[str, list[float]] | None:
    """The parameter ``special`` by column name, or None if the codes are to be found."""
    if is_auto(special):
        return None
    if not isinstance(special, Mapping | None):
        raise ValueError(
            f"special must be 'auto', None or a dict like {{'months': [-999]}}, not {special!r}."
        )
    found = {}
    for column, codes in (special or {}).items():
        if not isinstance(codes, Collection) or isinstance(codes, str | Mapping):
            raise ValueError(f"special[{column!r}] must list numbers, not {codes!r}.")
        for code in codes:
            check_number(f"A code in special[{column!r}]", code)
        found[named_column(column, pd.Index(names), "special")] = sorted({*map(float, codes)})
    return found


def found_codes(values: np.ndarray, counts: np.ndarray) -> list[float]:
    """Whole numbers that many rows share, and that lie apart from the column's other values."""
    known = ~np.isnan(values)
    distinct, position = np.unique(values[known], return_inverse=True)
    shared = np.bincount(position, counts[known]).round(6) >= _FEWEST_ROWS
    possible = shared & (distinct == distinct.round())
    codes = _far_off(distinct, possible) | _only_negatives(distinct, possible)
    return distinct[codes].tolist()


def _far_off(distinct: np.ndarray, possible: np.ndarray) -> np.ndarray:
    """A few values at either end that are far nearer to each other than to the rest."""
    codes, count = np.zeros(len(distinct), bool), len(distinct)
    if not count or not (possible[0] or possible[-1]):
        return codes
    for below, above in product(range(_MOST_CODES + 1), repeat=2):
        end = count - above
        if end - below <= max(below + above, 1):
            continue
        if not (possible[:below].all() and possible[end:].all()):
            continue
        low, rest, high = distinct[:below], distinct[below:end], distinct[end:]
        if _apart(low, rest) and _apart(high, rest):
            codes[:below] = codes[end:] = True
    return codes


def _apart(codes: np.ndarray, rest: np.ndarray) -> bool:
    if not len(codes):
        return True
    gap = max(rest[0] - codes[-1], codes[0] - rest[-1])
    return bool(gap > _FAR * np.ptp(rest) and gap > np.ptp(codes))


def _only_negatives(distinct: np.ndarray, possible: np.ndarray) -> np.ndarray:
    """One negative value among amounts, or a few that do not continue the amounts below 0."""
    negative = distinct < 0
    count, amounts = int(negative.sum()), distinct[~negative]
    if 0 < count <= _MOST_CODES and len(amounts) >= _MANY_VALUES and possible[negative].all():
        step = np.median(np.diff(amounts))
        if count == 1 or -distinct[count - 1] > count * step:
            return negative
    return np.zeros(len(distinct), bool)
