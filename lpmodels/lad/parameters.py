"""What a LAD estimator's parameters ask for, and what each "auto" stands for."""

from typing import Any, NamedTuple

from lpmodels.estimator import check_solving
from lpmodels.inputs.parameters import check_choice, check_number, is_auto
from lpmodels.lad.fitting import Settings
from lpmodels.lad.losses import regression_loss_name
from lpmodels.pricing.pricer import require_pricer
from solvers.clock import Clock
from solvers.registry import normal_name, require


class Objective(NamedTuple):
    """The loss, and the parameter that regularises it: a number, or "auto"."""

    loss: str
    parameter: str
    value: Any
    literal_cost: float | None  # None: in step with a tuned penalty


def check_parameters(estimator: Any) -> None:
    """Those that both estimators have, but for the solvers' names."""
    check_solving(estimator)
    check_number("max_degree", estimator.max_degree, least=1, whole=True, also=["auto", None])
    check_number("max_cuts", estimator.max_cuts, least=1, whole=True, also=["auto", None])
    check_number("max_rules", estimator.max_rules, least=1, whole=True, also=[None])
    check_number("gap", estimator.gap, least=0, also=["auto"])


def settings_of(estimator: Any) -> Settings:
    """Checks the parameters and the solvers, and starts the clock."""
    check_parameters(estimator)
    if (solver := normal_name(estimator.solver)) != "newton":
        require(estimator.solver, duals=True)
    return Settings(
        max_rules=estimator.max_rules,
        solver=solver,
        options=estimator.solver_options,
        pricing=require_pricer(estimator.pricing),
        gap=0.0,
        max_iter=estimator.max_iter,
        clock=Clock(estimator.time_limit),
    )


def classifier_objective(estimator: Any) -> Objective:
    """C, nu, a general solver by name or the slides' cut asks for the slides' LP."""
    check_choice("loss", estimator.loss, ["auto", "hinge", "squared_hinge", "logistic"])
    check_choice("threshold", estimator.threshold, ["middle", "zero"])
    check_number("C", estimator.C, above=0, also=[None])
    check_number("nu", estimator.nu, above=0, most=1, also=["auto", None])
    check_number("penalty", estimator.penalty, least=0, also=["auto"])
    numbers = {"C": estimator.C, "nu": estimator.nu, "penalty": estimator.penalty}
    given = [name for name, x in numbers.items() if x is not None and not is_auto(x)]
    if len(given) > 1:
        raise ValueError(f"Give a number for one of {given[0]} and {given[1]}, and not for both.")
    slides = is_auto(estimator.nu) or estimator.threshold == "zero"
    slides |= _names_general_solver(estimator)
    margin = given != ["penalty"] if given else slides
    loss = estimator.loss if not is_auto(estimator.loss) else "hinge" if margin else "logistic"
    name = given[0] if given else "penalty" if loss == "logistic" else "nu"
    if (name == "penalty") != (loss == "logistic"):
        raise ValueError("penalty belongs to loss='logistic', and C and nu to the other losses.")
    return _objective(estimator, loss, name, numbers[name] if given else "auto")


def regressor_objective(estimator: Any) -> Objective:
    """A number for the penalty, a general solver by name or the slides' signs ask for their LP."""
    loss, penalty = estimator.loss, estimator.penalty
    check_number("penalty", penalty, least=0, also=["auto"])
    check_choice("signed", estimator.signed, [False, True])
    left_open = is_auto(penalty) and estimator.signed and not _names_general_solver(estimator)
    usual = "huber" if left_open else "absolute"
    loss = regression_loss_name(loss, estimator.quantile, estimator.delta, usual)
    return _objective(estimator, loss, "penalty", penalty)


def _names_general_solver(estimator: Any) -> bool:
    return normal_name(estimator.solver) not in ("auto", "newton")


def _objective(estimator: Any, loss: str, parameter: str, value: Any) -> Objective:
    cost = estimator.literal_cost
    check_number("literal_cost", cost, least=0, also=["auto"])
    if not is_auto(cost):
        return Objective(loss, parameter, value, float(cost))
    in_step = parameter == "penalty" and is_auto(value)
    return Objective(loss, parameter, value, None if in_step else 0.0)
