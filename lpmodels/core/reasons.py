"""From each column's effect on each row to the few that count most against it."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from lpmodels.inputs.parameters import check_choice, check_number

_ROUNDING = 1e-12  # of the greatest effect in a row


def quantity_reasons(
    effects: np.ndarray, names: Sequence[str], adverse: Any, top: int, X: Any
) -> pd.DataFrame:
    """``effects`` are on a predicted quantity, of which "high" or "low" is adverse.

    None stands for the side of typical on which each row lies.
    """
    check_choice("adverse", adverse, [None, "high", "low"])
    high = effects.sum(axis=1) > 0 if adverse is None else np.full(len(effects), adverse == "high")
    signed = np.where(high[:, None], effects, -effects)
    return main_reasons(signed, names, np.where(high, "high", "low"), top, X)


def main_reasons(
    effects: np.ndarray, names: Sequence[str], towards: np.ndarray, top: int, X: Any
) -> pd.DataFrame:
    """Each row's ``top`` greatest positive effects, with blanks where it has fewer.

    There are never more places than columns.
    """
    check_number("top", top, least=1, whole=True)
    least = _ROUNDING * np.abs(effects).max(axis=1, initial=0.0)
    listed: dict[str, Any] = {"towards": towards}
    for place, at in enumerate(np.argsort(-effects, axis=1, kind="stable").T[:top], start=1):
        effect = effects[np.arange(len(at)), at]
        listed[f"reason_{place}"] = np.where(effect > least, np.array(names, object)[at], None)
        listed[f"effect_{place}"] = np.where(effect > least, effect, np.nan)
    return pd.DataFrame(listed, index=X.index if isinstance(X, pd.DataFrame) else None)
