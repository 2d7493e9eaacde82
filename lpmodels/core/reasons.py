"""From each column's effect on each row to the few that count most against it."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from lpmodels.inputs.parameters import check_choice, check_number

_ROUNDING = 1e-12  # of the greatest effect in a row
_TIED = 10  # times that: effects that are no further apart are equal


def quantity_reasons(
    effects: np.ndarray, names: Sequence[str], adverse: Any, top: int, X: Any
) -> pd.DataFrame:
    """``effects`` are on a predicted quantity, of which "high" or "low" is adverse.

    None stands for the side of typical on which each row lies.
    """
    check_choice("adverse", adverse, [None, "high", "low"])
    high = above_typical(effects) if adverse is None else np.full(len(effects), adverse == "high")
    signed = np.where(high[:, None], effects, -effects)
    return main_reasons(signed, names, np.where(high, "high", "low"), top, X)


def above_typical(effects: np.ndarray) -> np.ndarray:
    """Whether each row's effects sum to more than rounding could leave of 0."""
    return effects.sum(axis=1) > _ROUNDING * np.abs(effects).sum(axis=1)


def main_reasons(
    effects: np.ndarray, names: Sequence[str], towards: np.ndarray, top: int, X: Any
) -> pd.DataFrame:
    """Each row's ``top`` greatest positive effects, with blanks where it has fewer.

    There are never more places than columns. Of effects that differ only by rounding, the earlier
    column's comes first.
    """
    check_number("top", top, least=1, whole=True)
    least = _ROUNDING * np.abs(effects).max(axis=1, initial=0.0)
    steps = np.round(effects / np.where(least > 0, _TIED * least, 1.0)[:, None])
    listed: dict[str, Any] = {"towards": towards}
    for place, at in enumerate(np.argsort(-steps, axis=1, kind="stable").T[:top], start=1):
        effect = effects[np.arange(len(at)), at]
        listed[f"reason_{place}"] = np.where(effect > least, np.array(names, object)[at], None)
        listed[f"effect_{place}"] = np.where(effect > least, effect, np.nan)
    return pd.DataFrame(listed, index=X.index if isinstance(X, pd.DataFrame) else None)
