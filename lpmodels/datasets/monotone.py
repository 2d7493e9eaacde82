"""The choquistic paper's versions of the raw sets: criteria in [0, 1], and a class of 0 or 1.

A recipe gives the criteria, turned so that more is better, and which rows are positive.
"""

from collections.abc import Callable

import pandas as pd

Parts = tuple[pd.DataFrame, pd.Series]


def _rank(column: pd.Series, *levels: str) -> pd.Series:
    unknown = set(column) - set(levels)
    if unknown:
        raise ValueError(f"Column {column.name!r} holds {unknown}; it should hold only {levels}.")
    return column.map(levels.index)


def _lower_end(ranges: pd.Series) -> pd.Series:
    return ranges.str.split("-").str[0].astype(int)


def _cut_at(least: float) -> Callable[[pd.DataFrame], Parts]:
    return lambda raw: (raw.iloc[:, :-1], raw.iloc[:, -1] >= least)


def _bcc(raw: pd.DataFrame) -> Parts:
    raw = raw.dropna(subset="node-caps")
    criteria = {
        "menopause": _rank(raw["menopause"], "lt40", "ge40", "premeno"),
        "tumor-size": -abs(_lower_end(raw["tumor-size"]) - 30),  # folded in the published version
        "inv-nodes": _lower_end(raw["inv-nodes"]),
        "node-caps": _rank(raw["node-caps"], "no", "yes"),
        "deg-malig": raw["deg-malig"],
        "breast": _rank(raw["breast"], "right", "left"),
        "irradiat": _rank(raw["irradiat"], "no", "yes"),
    }
    return pd.DataFrame(criteria), raw["Class"] == "recurrence-events"


def _cev(raw: pd.DataFrame) -> Parts:
    orders = {
        "buying": ("vhigh", "high", "med", "low"),
        "maint": ("vhigh", "high", "med", "low"),
        "doors": ("2", "3", "4", "5more"),
        "persons": ("2", "4", "more"),
        "lug_boot": ("small", "med", "big"),
        "safety": ("low", "med", "high"),
    }
    criteria = {name: _rank(raw[name], *levels) for name, levels in orders.items()}
    return pd.DataFrame(criteria), raw["class"] != "unacc"


def _mmg(raw: pd.DataFrame) -> Parts:
    return _cut_at(1)(raw.dropna())


def _mpg(raw: pd.DataFrame) -> Parts:
    costs = ("cylinders", "displacement", "horsepower", "weight")
    return _cut_at(29)(raw.assign(**{name: -raw[name] for name in costs}))


RECIPES: dict[str, Callable[[pd.DataFrame], Parts]] = {
    "bcc": _bcc,
    "cev": _cev,
    "era": _cut_at(5),
    "esl": _cut_at(6),
    "lev": _cut_at(3),
    "mmg": _mmg,
    "mpg": _mpg,
    "swd": _cut_at(4),
}


def prepare(name: str, raw: pd.DataFrame) -> pd.DataFrame:
    """The monotone version of the raw set ``name``."""
    try:
        criteria, positive = RECIPES[name](raw)
    except KeyError as error:
        raise ValueError(f"{raw.attrs['source']} lacks the column {error} of {name!r}.") from None
    scaled = (criteria - criteria.min()) / (criteria.max() - criteria.min())
    frame = scaled.assign(**{"class": positive.astype(int)}).reset_index(drop=True)
    frame.attrs["source"] = f"prepared from {raw.attrs['source']}"
    return frame
