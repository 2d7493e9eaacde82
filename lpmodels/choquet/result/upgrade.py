"""What a Choquet model's parameters and saved state meant in format versions 1 and 2."""

from typing import Any

from lpmodels.records import with_one_kind


def older_parameters(estimator: str, given: dict[str, Any]) -> dict[str, Any]:
    """Today's parameters for the same problem."""
    return given


def older_file(
    estimator: str, parameters: dict[str, Any], state: dict[str, Any]
) -> tuple[dict[str, Any], dict[str, Any]]:
    """A file's parameters and state, as today's version has them."""
    state = state | {"criteria": [with_one_kind(each) for each in state["criteria"]]}
    return older_parameters(estimator, parameters), state
