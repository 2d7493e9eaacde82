"""What is known of instances, from a file in the .solu format of MIPLIB."""

import math
from pathlib import Path

from lpmodels.common.files import read_bytes
from lpmodels.studies.runs import Row

_VALUES = {"=opt=": ["known", "known_bound"], "=best=": ["known"], "=bestdual=": ["known_bound"]}
_STATUSES = {"=inf=": "infeasible", "=unbd=": "unbounded", "=unkn=": "", "=feas=": ""}


def read_known(path: Path) -> dict[str, Row]:
    """By name: a value that is reached, a bound that none passes, or that there is no optimum."""
    known: dict[str, Row] = {}
    for number, line in enumerate(read_bytes(path).decode("utf-8-sig").splitlines(), 1):
        match line.split():
            case []:
                continue
            case [first, *_] if first.startswith("#"):
                continue
            case [tag, name, *_] if tag in _STATUSES:
                facts: Row = {"known_status": _STATUSES[tag]}
            case [tag, name, value, *_] if tag in _VALUES and _is_finite(value):
                facts = dict.fromkeys(_VALUES[tag], float(value))
            case _:
                raise ValueError(
                    f"line {number} of {path.name} is not like '=opt= NAME 12.5' or '=inf= NAME'; "
                    f"the tags are {', '.join([*_VALUES, *_STATUSES])}"
                )
        known.setdefault(name, {}).update(facts)
    return known


def _is_finite(text: str) -> bool:
    try:
        return math.isfinite(float(text))
    except ValueError:
        return False
