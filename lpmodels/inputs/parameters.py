"""Checks of single parameters, with messages that name the parameter and what it takes."""

import sys
from collections.abc import Collection
from numbers import Integral, Real
from typing import Any


def is_auto(value: Any) -> bool:
    return isinstance(value, str) and value == "auto"


def check_choice(name: str, value: Any, choices: Collection[Any]) -> None:
    if not any(isinstance(value, type(choice)) and value == choice for choice in choices):
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}.")


def check_number(
    name: str,
    value: Any,
    *,
    least: float | None = None,
    above: float | None = None,
    most: float | None = None,
    whole: bool = False,
    also: Collection[str | None] = (),
) -> None:
    """Require a finite number within the limits, or one of ``also``, such as None or "auto"."""
    if (value is None or isinstance(value, str)) and value in also:
        return
    if isinstance(value, Integral if whole else Real) and not isinstance(value, bool):
        number: Any = value
        if (
            abs(number) <= sys.float_info.max  # also false of NaN
            and (least is None or number >= least)
            and (above is None or number > above)
            and (most is None or number <= most)
        ):
            return
    limits = {"at least": least, "above": above, "at most": most}
    wanted = " and ".join(f"{words} {x:g}" for words, x in limits.items() if x is not None)
    kind = "a whole number" if whole else "a finite number"
    others = "".join(f", or {other!r}" for other in also)
    raise ValueError(f"{name} must be {kind}{wanted and f' ({wanted})'}{others}, not {value!r}.")
