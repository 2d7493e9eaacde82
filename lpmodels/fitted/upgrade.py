"""The one reader of older saved models: it turns the JSON of versions 1 and 2 into today's.

Those versions left out parameters at their defaults, and some parameters changed the meaning of
others. Each family keeps a frozen copy of those rules in its ``result/upgrade.py``.
"""

from collections.abc import Mapping
from types import ModuleType
from typing import Any

from lpmodels.choquet.result import upgrade as choquet_upgrade
from lpmodels.lad.result import upgrade as lad_upgrade


def older_parameters(estimator: str, given: Mapping[str, Any]) -> dict[str, Any]:
    """Today's parameters for the problem that ``given`` posed in format versions 1 and 2."""
    return _family(estimator).older_parameters(estimator, dict(given))


def older_file(
    estimator: str, parameters: dict[str, Any], state: dict[str, Any]
) -> tuple[dict[str, Any], dict[str, Any]]:
    """The parameters and the state of a saved model of version 1 or 2, as version 3 has them."""
    return _family(estimator).older_file(estimator, parameters, state)


def _family(estimator: str) -> ModuleType:
    return lad_upgrade if estimator.startswith("LAD") else choquet_upgrade
