"""A LAD estimator's parameters, checked once, with each "auto" that needs no data resolved."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

from lpmodels.estimator import Posed, Solving
from lpmodels.inputs.parameters import check_choice, check_number, is_auto
from lpmodels.lad.engines.searches import BEAM
from lpmodels.lad.models.cover import CoverProblem
from lpmodels.lad.models.margin import MARGIN_PROBLEMS
from lpmodels.losses import REGRESSION_LOSSES, regression_loss_name
from lpmodels.losses.base import Smooth
from lpmodels.losses.logistic import Logistic
from lpmodels.pricing.coverage import check_discount
from solvers.registry import normal_name

MANY_ROWS = 1500  # from which tuning treats a table as large
_DISCOUNT = 0.8
_MOST_POINTS = 1000


@dataclass(frozen=True, kw_only=True)
class Spec:
    """``parameter`` names what regularises the loss: "nu", "C" or "penalty"."""

    given: Mapping[str, Any]  # the parameters as the user gave them
    loss: str
    parameter: str
    value: float | None  # None: tuned
    literal_cost: float | None  # None: equal to a tuned penalty
    max_degree: Any
    max_rules: int | None
    gap: float | None  # None: by the size of the problem
    solving: Solving
    discount: float = 0.0
    log_odds: bool = False  # whether the logistic loss leaves the classes unweighted
    guesses: bool = False  # whether tuning prices by the beam search

    @property
    def tunes(self) -> bool:
        return (self.value is None and not self.fewest_patterns) or is_auto(self.max_degree)

    @property
    def fewest_patterns(self) -> bool:
        """Whether this is classical LAD: cover all that pure patterns can, with as few as can."""
        return self.loss == "hamming" and self.value is None and self.given["min_purity"] == 1

    @property
    def posed(self) -> Posed:
        kinds: dict[str, Any] = {**MARGIN_PROBLEMS, **REGRESSION_LOSSES, "logistic": Logistic}
        kinds["hamming"] = CoverProblem
        margin = self.loss in MARGIN_PROBLEMS
        return Posed(
            loss=self.loss,
            kind=kinds[self.loss].kind,
            maximize=margin,
            goal="maximises the margin between the classes, less a cost for the rows inside it"
            if margin
            else f"minimises the {self.loss} loss of the training rows, plus its penalty",
            rivals=f"{'choice' if self.loss == 'hamming' else 'weighting'} of any rules that the "
            f"degree and the cut points allow{', and of the linear terms,' * self.given['linear']}",
        )

    def for_rows(self, rows: float) -> Self:
        """With few rows a narrow rule rests on a handful, so "auto" gives it no discount."""
        small = is_auto(self.given["coverage_discount"]) and rows < MANY_ROWS
        return replace(self, discount=0.0) if small else self

    def literal_cost_at(self, value: float) -> float:
        return value if self.literal_cost is None else self.literal_cost


def classifier_spec(given: Mapping[str, Any]) -> Spec:
    """C, nu, a general solver by name or the slides' cut asks for the slides' LP."""
    check_choice("loss", given["loss"], ["auto", *MARGIN_PROBLEMS, "logistic", "hamming"])
    check_choice("threshold", given["threshold"], ["middle", "zero"])
    check_number("C", given["C"], above=0, also=[None])
    check_number("nu", given["nu"], above=0, most=1, also=["auto", None])
    check_number("penalty", given["penalty"], least=0, also=["auto"])
    numbers = [n for n in ("C", "nu", "penalty") if given[n] is not None and not is_auto(given[n])]
    if len(numbers) > 1:
        raise ValueError(
            f"Give a number for one of {numbers[0]} and {numbers[1]}, and not for both."
        )
    slides = is_auto(given["nu"]) or given["threshold"] == "zero" or _names_general_solver(given)
    margin = numbers != ["penalty"] if numbers else slides and not given["points"]
    loss = given["loss"] if not is_auto(given["loss"]) else "hinge" if margin else "logistic"
    name = numbers[0] if numbers else "nu" if loss in MARGIN_PROBLEMS else "penalty"
    if (name == "penalty") == (loss in MARGIN_PROBLEMS):
        raise ValueError(
            "penalty belongs to 'logistic' and 'hamming', and C and nu to the other losses."
        )
    if loss == "hamming" and not numbers and given["max_rules"] is not None:
        return _spec(given, loss, name, 0.0)  # the budget keeps the model small
    spec = _spec(given, loss, name, given[name] if numbers else None)
    check_choice("log_odds", given["log_odds"], ["auto", False, True])
    if given["log_odds"] is True and loss != "logistic":
        raise ValueError(f"log_odds is for the logistic loss, and the loss is {loss!r}.")
    check_number("points", given["points"], least=1, most=_MOST_POINTS, whole=True, also=[None])
    if given["points"] and (loss != "logistic" or given["linear"] or given["log_odds"] is False):
        raise ValueError(
            "points needs the logistic loss with true log-odds, and no linear terms. Leave out C, "
            "nu, loss, linear and log_odds."
        )
    odds = loss == "logistic" and (spec.value is None or bool(given["points"]))
    spec = replace(spec, log_odds=odds if is_auto(given["log_odds"]) else given["log_odds"])
    return replace(spec, literal_cost=spec.literal_cost or 0.0) if spec.fewest_patterns else spec


def regressor_spec(given: Mapping[str, Any]) -> Spec:
    """A number for the penalty, a general solver by name or the slides' signs ask for their LP."""
    check_number("penalty", given["penalty"], least=0, also=["auto"])
    check_choice("signed", given["signed"], [False, True])
    tuned = is_auto(given["penalty"])
    usual = (
        "huber" if tuned and given["signed"] and not _names_general_solver(given) else "absolute"
    )
    loss = regression_loss_name(given["loss"], given["quantile"], given["delta"], usual)
    return _spec(given, loss, "penalty", None if tuned else given["penalty"])


def _names_general_solver(given: Mapping[str, Any]) -> bool:
    return normal_name(given["solver"]) not in ("auto", "newton")


def _discount(given: Mapping[str, Any], loss: Any, tuned: bool) -> tuple[float, bool]:
    """The discount for coverage, and whether the beam search suits the problem."""
    check_discount(discount := given["coverage_discount"], also=["auto"])
    pricing = normal_name(given["pricing"])
    penalised = loss is not None and not given.get("min_purity")
    smooth = penalised and issubclass(loss, Smooth)
    if pricing == BEAM and not smooth:
        raise ValueError("pricing='beam' needs a smooth loss with a penalty, and no min_purity.")
    own_search = penalised and pricing in ("auto", "bnb", BEAM)
    if is_auto(discount):
        return _DISCOUNT * (tuned and smooth and own_search), smooth and own_search
    if discount and not own_search:
        raise ValueError(
            "coverage_discount needs a loss with a penalty on the weights, no min_purity, and "
            "pricing by 'bnb' or 'beam'."
        )
    return float(discount), smooth and own_search


def _spec(given: Mapping[str, Any], loss: str, parameter: str, value: float | None) -> Spec:
    for name in ("max_degree", "max_cuts"):
        check_number(name, given[name], least=1, whole=True, also=["auto", None])
    check_number("max_rules", given["max_rules"], least=1, whole=True, also=[None])
    for name in ("gap", "literal_cost"):
        check_number(name, given[name], least=0, also=["auto"])
    usual_cost = None if parameter == "penalty" and value is None else 0.0
    measure = {**REGRESSION_LOSSES, "logistic": Logistic}.get(loss)
    check_choice("linear", given["linear"], [False, True])
    if given["linear"] and measure is None:
        raise ValueError(
            f"linear=True needs a loss with a penalty on the weights, and the loss is {loss!r}. "
            "Use loss='logistic', without C or nu."
        )
    discount, searched = _discount(given, measure, value is None)
    return Spec(
        discount=discount,
        guesses=searched,
        given=given,
        loss=loss,
        parameter=parameter,
        value=value,
        literal_cost=usual_cost if is_auto(given["literal_cost"]) else float(given["literal_cost"]),
        max_degree=given["max_degree"],
        max_rules=given["max_rules"],
        gap=None if is_auto(given["gap"]) else given["gap"],
        solving=Solving.of(given),
    )
