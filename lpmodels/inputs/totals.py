"""A row of totals. It is known by its numbers, so its label may be in any language, or absent."""

import re
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

TOTAL = re.compile(r"(?i)(grand )?(totals?|sum):?")
_COINCIDENCE = 1e-3  # sums that chance would give more often than this are data
_OTHER_COLUMN = 10  # how many times likelier chance is, for each number of the row that is no sum
_AMID_ROWS = 20  # the same, for a row that is neither the first nor the last
_DOUBLING = 0.2  # the chance of a sum that is twice its largest term
_ROUNDING = 2e-3  # the most by which a total of rounded numbers may be off, as a share of it
_MOST_DECIMALS = 6
_FEWEST_TERMS = 3


def totals_row(frame: pd.DataFrame) -> int | None:
    """The position of a row whose numbers are the sums of the other rows', beyond coincidence."""
    numeric = [column for _, column in frame.items() if column.dtype.kind in "iuf"]
    with np.errstate(over="ignore", invalid="ignore"):  # an infinite cell is refused elsewhere
        candidates = {_largest_if_sum(_numbers(column)) for column in numeric}
        for row in sorted(row for row in candidates if row is not None):
            if any(TOTAL.fullmatch(label) for label in _labels(frame.iloc[row])):
                return row
            chances = [_chance(_numbers(column), row) for column in numeric]
            if 0 < row < len(frame) - 1:
                chances.append(_AMID_ROWS)
            if np.log(chances).sum() <= np.log(_COINCIDENCE):
                return row
    return None


def check_no_totals(frame: pd.DataFrame) -> None:
    if (row := totals_row(frame)) is not None:
        raise totals_error(frame.index[row], frame.iloc[row])


def totals_error(row: Any, cells: Iterable[Any]) -> ValueError:
    labels = _labels(cells)
    label = f"labelled {', '.join(map(repr, labels[:3]))}" if labels else "which has no label"
    return ValueError(
        f"Row {row}, {label}, holds totals: its numbers are the sums of the other rows'. Delete it."
    )


def _labels(cells: Iterable[Any]) -> list[str]:
    return [cell.strip() for cell in cells if isinstance(cell, str) and cell.strip()]


def _numbers(column: pd.Series) -> np.ndarray:
    """A blank adds nothing to a sum."""
    return column.to_numpy(float, na_value=0.0)


def _largest_if_sum(values: np.ndarray) -> int | None:
    if np.count_nonzero(values) < _FEWEST_TERMS:
        return None
    row = int(np.abs(values).argmax())
    return row if _is_near_sum(values, row) else None


def _is_near_sum(values: np.ndarray, row: int) -> bool:
    return bool(abs(values.sum() - 2 * values[row]) <= _ROUNDING * abs(values[row]) < np.inf)


def _chance(values: np.ndarray, row: int) -> float:
    """A rough factor in the chance that the row's numbers are sums by coincidence.

    It is small where the total has many digits and dwarfs its terms, and above 1 for no sum.
    """
    total, others = values[row], np.delete(values, row)
    if total == 0:  # as a blank is, below a column that nobody would add up
        return 1.0
    if not _is_near_sum(values, row):
        return _OTHER_COLUMN
    terms, error, unit = np.count_nonzero(others), abs(others.sum() - total), _unit(values)
    if error > unit * np.sqrt(terms):  # more than rounding explains
        return _OTHER_COLUMN
    if terms < _FEWEST_TERMS:
        return 1.0
    largest_term = np.abs(others).max() / np.abs(values).max()
    if np.isclose(largest_term, 0.5, rtol=_ROUNDING):  # in 1, 1, 2, 4, 8 each number is a sum
        return _DOUBLING
    return float((unit + 2 * error) / np.abs(values).max() * largest_term**2)


def _unit(values: np.ndarray) -> float:
    """The greatest number of which all the values are multiples, or else a tiny one."""
    largest = np.abs(values).max()
    for decimals in range(_MOST_DECIMALS + 1):
        if largest * 10**decimals < 2**53 and (values.round(decimals) == values).all():
            digits = (values * 10**decimals).round().astype(np.int64)
            return float(np.gcd.reduce(digits) / 10**decimals)
    return float(largest / 10**_MOST_DECIMALS)
