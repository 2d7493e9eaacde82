"""Where to cut a column of numbers or dates."""

import math
from collections.abc import Collection, Mapping
from typing import Any

import numpy as np
import pandas as pd

from lpmodels.common.limits import CUTS
from lpmodels.inputs.frames import named_column
from lpmodels.inputs.quantities import (
    in_single_precision,
    kind_of,
    measured_cuts,
    round_unit,
    spelled,
)
from lpmodels.lad.policy import POLICY

_NEARBY = 0.4  # of the rows between two cuts: how far a cut may move to reach a round number
_CLEARANCE = 1e-3  # of a gap: a cut any nearer to the upper value may be that value, rounded
_SHARED = 10, 0.002  # a value that many share has at least these observations, and this share
_SPIKE, _AROUND = 5, 5  # it stands out with this many times the median of so many on each side
_FEW_CODES, _MOST_BANDS = 10, 10  # values beyond a wide gap; values of a column that get a band
_DIGITS = 17  # tell any two floats apart


def cut_count(rows: float, fine: bool) -> int:
    """What "coarse" and "fine" mean for ``max_cuts``. A penalty guards against their noise."""
    usual = int(np.clip(round(rows ** (1 / 3)), *POLICY.coarse_cuts))  # as a histogram's bins grow
    share = np.interp(math.log(rows), np.log(POLICY.finer_rows), (0, 1)) if fine else 0
    return round(usual * (POLICY.finest_cuts / usual) ** float(share))


def choose_cuts(
    values: np.ndarray, kind: str, weights: np.ndarray, most: int | None, name: str, move: bool
) -> tuple[float, ...]:
    """A cut between each two neighbouring values, or ``most`` of them at equal shares of weight.

    With ``move``, each of the latter goes to the nearby gap that holds the roundest number.
    """
    unit, known = round_unit(values, kind), ~np.isnan(values)
    if not known.all():
        values, weights = values[known], weights[known]
    if (weights == 1).all():  # sorting values is many times quicker than sorting their positions
        distinct, mass = np.unique(values, return_counts=True)
    else:
        distinct, position = np.unique(values, return_inverse=True)
        mass = np.bincount(position, weights)
    distinct /= unit
    count = min(len(distinct) - 1, most or len(distinct))
    CUTS.check(count, f"Column {name!r} would get", "Lower max_cuts.")
    gaps = np.arange(count)
    if count < len(distinct) - 1:
        gaps = _spread(distinct, mass, count, move and kind == "number")
    calendar = kind not in ("number", "duration", "time")
    return tuple(unit * _between(distinct.item(g), distinct.item(g + 1), calendar) for g in gaps)


def with_bands(
    cuts: tuple[float, ...], values: np.ndarray, counts: np.ndarray
) -> tuple[float, ...]:
    """More cuts for a column of numbers, on both sides of each value that looks like a code.

    Many observations share such a value, and it is either far more common than its neighbours, as
    0 often is, or lies far from the rest, as -999 does. ``counts`` are each row's observations.
    """
    known = ~np.isnan(values)
    position, distinct = pd.factorize(values[known])
    sizes = np.bincount(position, counts[known]).round(6)
    enough = max(_SHARED[0], _SHARED[1] * sizes.sum())
    if len(distinct) <= len(cuts) + 1 or sizes.max() < enough:
        return cuts
    order = np.argsort(distinct)
    distinct, sizes = distinct[order], sizes[order]
    shared = np.flatnonzero(sizes >= enough)
    apart = _far_from_the_rest(distinct)
    codes = [at for at in shared.tolist() if apart[at] or _is_spike(sizes, at)]
    codes = sorted(codes, key=lambda at: (not apart[at], -sizes[at]))[:_MOST_BANDS]
    gaps = {gap for at in codes for gap in (at - 1, at) if 0 <= gap < len(distinct) - 1}
    gaps -= set((np.searchsorted(distinct, cuts, side="right") - 1).tolist())
    more = (_between(distinct.item(gap), distinct.item(gap + 1), False) for gap in gaps)
    return tuple(sorted((*cuts, *more)))


def _is_spike(sizes: np.ndarray, at: int) -> bool:
    around = np.append(sizes[max(at - _AROUND, 0) : at], sizes[at + 1 : at + 1 + _AROUND])
    return bool(sizes[at] >= _SPIKE * np.median(around))


def _far_from_the_rest(distinct: np.ndarray) -> np.ndarray:
    """Marks the few values at either end that lie beyond a wide gap, or alone are negative."""
    gaps = np.diff(distinct / 2)
    ends = min(_FEW_CODES, len(distinct) // 3)
    wide = gaps >= _SPIKE * np.median(gaps)
    apart = np.zeros(len(distinct), bool)
    for gap in np.flatnonzero(wide[:ends]):
        apart[: gap + 1] = True
    for gap in np.flatnonzero(wide[::-1][:ends]):
        apart[-gap - 1 :] = True
    if np.count_nonzero(distinct < 0) <= ends:
        apart |= distinct < 0
    return apart


def _spread(distinct: np.ndarray, mass: np.ndarray, most: int, move: bool) -> np.ndarray:
    """The gaps between the distinct values that split their mass most evenly."""
    for _ in range(most):  # a value that many rows share must not use up the cuts
        share = mass.sum() / (most + 1)
        if mass.max() <= 1.05 * share:
            break
        mass = np.minimum(mass, share)
    below = np.cumsum(mass[:-1], dtype=float)
    below /= mass.sum()
    wanted = np.arange(1, most + 1) / (most + 1) - 1e-12
    after = np.searchsorted(below, wanted).clip(1, len(below) - 1)
    gaps = np.unique(after - ((below[after - 1] + below[after]) / 2 >= wanted))  # the nearer gap
    if not move:
        return gaps
    reach = _NEARBY / (most + 1) + 1e-12
    lows, highs = (distinct[np.searchsorted(below, below[gaps] + x)] for x in (-reach, reach))
    cuts = [_between(*ends, False) for ends in zip(lows.tolist(), highs.tolist(), strict=True)]
    return np.unique(np.searchsorted(distinct, cuts, side="right") - 1)


def _between(low: float, high: float, calendar: bool) -> float:
    """Of the numbers of fewest digits with ``low <= cut < high``, the nearest to the middle.

    In a calendar, no whole day or period is rounder than another.
    """
    if low <= 0 < high and not calendar:
        return 0.0
    middle, top = low / 2 + high / 2, high - (_CLEARANCE * high - _CLEARANCE * low)
    coarsest = 0 if calendar else -math.floor(math.log10(max(abs(middle), 1e-300)))
    for places in range(max(coarsest, -307), coarsest + _DIGITS):
        for cut in (round(middle, places), round(low, places)):
            if low <= cut <= top and in_single_precision(cut) < high:
                return cut + 0.0
    return low


def cut_kind(column: pd.Series) -> str | None:
    """The kind of quantity as which a column can be cut. Truth values are numbers here."""
    return "number" if pd.api.types.infer_dtype(column) == "boolean" else kind_of(column)


def given_cuts(cuts: Any, frame: pd.DataFrame) -> dict[str, list[Any]]:
    """The parameter ``cuts`` by column name, sorted, as floats or as the text of dates."""
    if not isinstance(cuts, Mapping | None):
        raise ValueError(f"cuts must be a dict like {{'albumin': [3.5]}}, not {cuts!r}.")
    found: dict[str, list[Any]] = {}
    for column, own in (cuts or {}).items():
        name = named_column(column, frame.columns, "cuts")
        if name in found:
            raise ValueError(f"cuts names the column {name!r} twice. Give it one list.")
        if isinstance(own, str | Mapping) or not isinstance(own, Collection):
            raise ValueError(f"cuts[{column!r}] must be a list, such as [{own!r}].")
        CUTS.check(len(own), f"cuts[{column!r}] has", "Give fewer.")
        kind = cut_kind(frame[name])
        if len(own) and kind is None:
            raise ValueError(
                f"cuts needs numbers or dates, and column {name!r} holds categories. Convert the "
                "column, or take it out of cuts."
            )
        values = measured_cuts(name, own, kind) if kind else ()
        found[name] = [x if kind == "number" else spelled(x, str(kind)) for x in values]
    return found
