"""The losses. Each owns its value, its dual, its rows in a Pyomo model, and its scale."""

from typing import Any

from lpmodels.inputs.parameters import check_choice, check_number, is_auto
from lpmodels.losses.base import RegressionLoss
from lpmodels.losses.poisson import Poisson
from lpmodels.losses.residual import Absolute, Huber, Quantile, Squared

REGRESSION_LOSSES: dict[str, type[RegressionLoss]] = {
    "absolute": Absolute,
    "squared": Squared,
    "huber": Huber,
    "quantile": Quantile,
    "poisson": Poisson,
}


def regression_loss_name(loss: Any, quantile: Any, delta: Any, usual: str = "absolute") -> str:
    """Checks a user's ``loss``, ``quantile`` and ``delta``. Each of the last two names its loss."""
    check_choice("loss", loss, ["auto", *REGRESSION_LOSSES])
    check_number("quantile", quantile, least=0.001, most=0.999, also=[None])
    check_number("delta", delta, above=0, also=["auto"])
    if not is_auto(loss):
        return loss
    if quantile is not None and not is_auto(delta):
        raise ValueError(
            "quantile and delta belong to different losses. Give one, or name the loss."
        )
    return "quantile" if quantile is not None else usual if is_auto(delta) else "huber"
