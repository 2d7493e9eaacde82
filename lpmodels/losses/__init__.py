"""The losses. Each owns its value, its dual, its rows in a Pyomo model, and its scale."""

from typing import Any

from lpmodels.inputs.parameters import check_choice, check_number, is_auto
from lpmodels.losses.base import RegressionLoss
from lpmodels.losses.cox import Cox
from lpmodels.losses.ordinal import Ordinal
from lpmodels.losses.poisson import Poisson
from lpmodels.losses.residual import Absolute, Huber, Quantile, Squared

NUMBER_LOSSES: dict[str, type[RegressionLoss]] = {
    "absolute": Absolute,
    "squared": Squared,
    "huber": Huber,
    "quantile": Quantile,
    "poisson": Poisson,
}
"""Those of a target that is a number, which ``LADRegressor`` and ``lar_master`` take."""

REGRESSION_LOSSES: dict[str, type[RegressionLoss]] = {
    **NUMBER_LOSSES,
    "ordinal": Ordinal,
    "cox": Cox,
}


def regression_loss_name(loss: Any, quantile: Any, delta: Any, usual: str = "absolute") -> str:
    """Checks a user's ``loss``, ``quantile`` and ``delta``. Each of the last two names its loss."""
    check_choice("loss", loss, ["auto", *NUMBER_LOSSES])
    check_number("quantile", quantile, least=0.001, most=0.999, also=[None])
    check_number("delta", delta, above=0, also=["auto"])
    owners = {}
    if quantile is not None:
        owners["quantile"] = "quantile"
    if not is_auto(delta):
        owners["delta"] = "huber"
    if len(owners) > 1:
        raise ValueError("quantile and delta belong to different losses. Give one of them.")
    for parameter, owner in owners.items():
        if loss not in ("auto", owner):
            raise ValueError(
                f"{parameter} belongs to loss={owner!r}, and the loss is {loss!r}. Leave one out."
            )
        return owner
    return usual if is_auto(loss) else loss
