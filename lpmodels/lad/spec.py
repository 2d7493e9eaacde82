"""A rule model's parameters, checked and resolved once.

``loss`` chooses the problem. Every other "auto" follows from the loss and the data, and the
parameters in ``Solving`` never change the problem. A parameter that it does not use is refused.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple, Self

from lpmodels.core.estimator import Posed, Solving
from lpmodels.inputs.parameters import check_choice, check_number, is_auto
from lpmodels.lad.engines.searches import BEAM
from lpmodels.lad.features.learning import LiteralSpec
from lpmodels.lad.models.cover import CoverProblem
from lpmodels.lad.models.margin import MARGIN_PROBLEMS
from lpmodels.lad.models.restrictions import Restrictions
from lpmodels.lad.policy import POLICY
from lpmodels.losses import REGRESSION_LOSSES, regression_loss_name
from lpmodels.losses.base import Smooth
from lpmodels.losses.logistic import Logistic
from lpmodels.pricing.coverage import check_discount
from lpmodels.solvers.registry import normal_name

_MOST_POINTS = 1000
_CLASS_LOSSES = [*MARGIN_PROBLEMS, "logistic", "hamming"]
ORDERED_LOSSES = ("ordinal",)


class LossTraits(NamedTuple):
    """What the other parameters need to know of a loss."""

    kind: str  # of its Pyomo model: "linear", "quadratic" or "nonlinear"
    penalised: bool  # it has a penalty on continuous weights
    smooth: bool  # and Newton's method takes it. The others get the source's own settings


def traits_of(loss: str) -> LossTraits:
    penalised: dict[str, Any] = {**REGRESSION_LOSSES, "logistic": Logistic}
    if loss in penalised:
        return LossTraits(penalised[loss].kind, True, issubclass(penalised[loss], Smooth))
    return LossTraits(MARGIN_PROBLEMS.get(loss, CoverProblem).kind, False, False)


@dataclass(frozen=True, kw_only=True)
class Spec:
    """The problem that an estimator's parameters pose, and how to solve it."""

    loss: str
    parameter: str  # what regularises the loss: "nu", "C" or "penalty"
    value: float | None  # of that parameter. None: tuned
    literal_cost: float | None  # None: equal to the penalty
    discount: float | None  # None: by the number of rows, which ``for_rows`` settles
    linear: bool
    max_degree: Any
    max_rules: int | None
    literals: LiteralSpec
    restrictions: Restrictions
    gap: float | None  # None: by the number of distinct rows
    random_state: Any
    solving: Solving
    # Of a classifier
    log_odds: bool = False  # whether the logistic loss leaves the classes unweighted
    threshold: Literal["middle", "zero"] = "middle"
    class_weight: Any = None
    positive_class: Any = None
    points: int | None = None
    class_order: Any = None
    # Of a regressor
    signed: bool = True
    quantile: float | None = None
    delta: float | str = "auto"

    @property
    def classifies(self) -> bool:
        """Whether each score sets one class against the rest."""
        return self.loss in _CLASS_LOSSES

    @property
    def guesses(self) -> bool:
        """Whether the beam search suits the problem, so that tuning prices with it."""
        return traits_of(self.loss).smooth and not self.restrictions.min_purity

    @property
    def tunes(self) -> bool:
        return (self.value is None and not self.fewest_patterns) or is_auto(self.max_degree)

    @property
    def fewest_patterns(self) -> bool:
        """Whether this is classical LAD: cover all that pure patterns can, with as few as can."""
        return self.loss == "hamming" and self.value is None and self.restrictions.min_purity == 1

    @property
    def weighs_objective(self) -> bool:
        """Whether class weights are in the objective. Otherwise they move the cut."""
        return self.parameter == "C" or self.loss == "hamming"

    @property
    def posed(self) -> Posed:
        margin = self.loss in MARGIN_PROBLEMS
        goal = f"minimises the {self.loss} loss of the training rows, plus its penalty"
        if margin:
            goal = "maximises the margin between the classes, less a cost for the rows inside it"
        rivals = "choice" if self.loss == "hamming" else "weighting"
        rivals += " of any rules that the degree and the cut points allow"
        if self.linear:
            rivals += ", and of the linear terms,"
        kind = traits_of(self.loss).kind
        return Posed(loss=self.loss, kind=kind, maximize=margin, goal=goal, rivals=rivals)

    def for_rows(self, rows: float) -> Self:
        """With few rows a narrow rule rests on a handful, so "auto" gives it no discount."""
        if self.discount is not None:
            return self
        settled = replace(self, discount=POLICY.discount if rows >= POLICY.many_rows else 0.0)
        _check_pricing(settled)
        return settled

    def gap_for(self, distinct_rows: int) -> float:
        """The source's linear programs are solved exactly, unless they are large."""
        if self.gap is not None:
            return self.gap
        exact = not traits_of(self.loss).smooth and distinct_rows <= POLICY.most_exact_rows
        return POLICY.tight_gap if exact else POLICY.loose_gap

    def literal_cost_at(self, value: float) -> float:
        return value if self.literal_cost is None else self.literal_cost


def classifier_spec(given: Mapping[str, Any]) -> Spec:
    """The problem of a ``LADClassifier``. Only the hinges have C and nu, so those name one."""
    check_choice("loss", given["loss"], ["auto", *_CLASS_LOSSES, *ORDERED_LOSSES])
    loss = given["loss"]
    if is_auto(loss):
        loss = "logistic" if given["C"] is None and given["nu"] is None else "hinge"
    spec = _shared_spec(given, loss, *_regularisation(given, loss))

    check_choice("threshold", given["threshold"], ["middle", "zero"])
    check_choice("log_odds", given["log_odds"], ["auto", False, True])
    _check_order(given, loss)
    if given["log_odds"] is True and loss != "logistic":
        raise ValueError(f"log_odds is for the logistic loss, and the loss is {loss!r}.")
    spec = replace(
        spec,
        log_odds=loss == "logistic" and given["log_odds"] is not False,
        threshold=given["threshold"],
        class_weight=_class_weight(given, spec),
        positive_class=given["positive_class"],
        points=given["points"],
        class_order=given["class_order"],
    )
    _check_points(spec)
    if loss == "hamming" and not spec.solving.warm:
        raise ValueError("loss='hamming' is always solved on its Pyomo model. Leave out warm.")
    return spec


def regressor_spec(given: Mapping[str, Any]) -> Spec:
    """The problem of a ``LADRegressor``."""
    check_number("penalty", given["penalty"], least=0, also=["auto"])
    check_choice("signed", given["signed"], [False, True])
    loss = regression_loss_name(given["loss"], given["quantile"], given["delta"], "huber")
    spec = _shared_spec(given, loss, "penalty", _unless_auto(given["penalty"]))
    return replace(spec, signed=given["signed"], quantile=given["quantile"], delta=given["delta"])


def cox_spec(given: Mapping[str, Any]) -> Spec:
    """The problem of a ``LADSurvival``."""
    check_number("penalty", given["penalty"], least=0, also=["auto"])
    check_choice("loss", given["loss"], ["auto", "cox"])
    return _shared_spec(given, "cox", "penalty", _unless_auto(given["penalty"]))


def _unless_auto(value: Any) -> Any:
    return None if is_auto(value) else value


def _regularisation(given: Mapping[str, Any], loss: str) -> tuple[str, float | None]:
    """The parameter that regularises a classifier's loss, and its value unless that is tuned."""
    C, nu, penalty = given["C"], given["nu"], _unless_auto(given["penalty"])
    check_number("C", C, above=0, also=[None])
    check_number("nu", nu, above=0, most=1, also=["auto", None])
    check_number("penalty", given["penalty"], least=0, also=["auto"])
    named = [name for name, x in {"C": C, "nu": nu, "penalty": penalty}.items() if x is not None]
    if len(named) > 1:
        raise ValueError(f"Give one of {named[0]} and {named[1]}, and not both.")
    if named and (named == ["penalty"]) == (loss in MARGIN_PROBLEMS):
        raise ValueError(
            f"loss={loss!r} has no {named[0]}: penalty belongs to 'logistic', 'ordinal' and "
            "'hamming', and C and nu to the other losses."
        )
    if loss in MARGIN_PROBLEMS:
        return ("nu", _unless_auto(nu)) if C is None else ("C", C)
    if loss == "hamming" and penalty is None and given["max_rules"] is not None:
        return "penalty", 0.0  # the best set of so many rules is the one of least loss
    return "penalty", penalty


def _class_weight(given: Mapping[str, Any], spec: Spec) -> Any:
    """What an error costs. "auto" leaves the loss as it is, and nu weighs the classes equally."""
    own = "balanced" if spec.parameter == "nu" else None
    weight = given["class_weight"]
    if is_auto(weight):
        return own
    as_own = weight is None if own is None else isinstance(weight, str)
    if given["threshold"] == "zero" and not spec.weighs_objective and not as_own:
        raise ValueError(
            "class_weight moves the cut, and threshold='zero' holds it at 0. Leave one out."
        )
    return weight


def _check_order(given: Mapping[str, Any], loss: str) -> None:
    """Ordered classes have thresholds of their own, and no one class that a rule speaks for."""
    if loss not in ORDERED_LOSSES:
        if given["class_order"] is not None:
            raise ValueError(f"class_order is for loss='ordinal', and the loss is {loss!r}.")
        return
    unused = {"threshold": "middle", "log_odds": "auto", "points": None, "min_purity": 0}
    for name, default in unused.items():
        if given[name] != default:
            raise ValueError(
                f"{name} is for one class against the rest, and the loss is {loss!r}. Leave it out."
            )


def _check_points(spec: Spec) -> None:
    check_number("points", spec.points, least=1, most=_MOST_POINTS, whole=True, also=[None])
    if spec.points and (spec.linear or not spec.log_odds):
        raise ValueError(
            "points needs the logistic loss with true log-odds, and no linear terms. Leave out C, "
            "nu, loss, linear and log_odds."
        )


def _shared_spec(given: Mapping[str, Any], loss: str, parameter: str, value: float | None) -> Spec:
    """From the parameters that every rule model has."""
    check_number("max_degree", given["max_degree"], least=1, whole=True, also=["auto", None])
    check_number("max_rules", given["max_rules"], least=1, whole=True, also=[None])
    check_number("gap", given["gap"], least=0, also=["auto"])
    check_choice("linear", given["linear"], [False, True])
    traits, restrictions = traits_of(loss), Restrictions.of(given)
    if given["linear"] and not traits.penalised:
        raise ValueError(
            f"linear=True needs a loss with a penalty on the weights, and the loss is {loss!r}. "
            "Use loss='logistic', without C or nu."
        )
    spec = Spec(
        loss=loss,
        parameter=parameter,
        value=value,
        literal_cost=_literal_cost(given["literal_cost"], traits, parameter),
        discount=_discount(given["coverage_discount"], traits, restrictions.min_purity),
        linear=given["linear"],
        max_degree=given["max_degree"],
        max_rules=given["max_rules"],
        literals=LiteralSpec.of(given, rich=traits.smooth),
        restrictions=restrictions,
        gap=_unless_auto(given["gap"]),
        random_state=given["random_state"],
        solving=Solving.of(given),
    )
    _check_pricing(spec)
    return spec


def _literal_cost(cost: Any, traits: LossTraits, parameter: str) -> float | None:
    check_number("literal_cost", cost, least=0, also=["auto", "penalty"])
    if is_auto(cost):
        return None if traits.smooth else 0.0
    if cost == "penalty" and parameter != "penalty":
        raise ValueError("literal_cost='penalty' needs a loss with a penalty. Give it a number.")
    return None if cost == "penalty" else float(cost)


def _discount(discount: Any, traits: LossTraits, min_purity: float) -> float | None:
    """No search can price a discount together with purity, so 0 is all that fits there."""
    check_discount(discount, also=["auto"])
    if is_auto(discount):
        return None if traits.smooth and not min_purity else 0.0
    if discount and (min_purity or not traits.penalised):
        raise ValueError(
            "coverage_discount needs a loss with a penalty on the weights, and no min_purity."
        )
    return float(discount)


def _check_pricing(spec: Spec) -> None:
    """A pricer solves the problem as it is posed, or is refused."""
    pricing = normal_name(spec.solving.pricing)
    if pricing == BEAM and not spec.guesses:
        raise ValueError("pricing='beam' needs a smooth loss with a penalty, and no min_purity.")
    if spec.discount and pricing not in ("auto", "bnb", BEAM):
        raise ValueError(
            f"pricing={pricing!r} cannot price a coverage_discount, which is {spec.discount:g} "
            "here. Set coverage_discount=0, or price with 'bnb' or 'beam'."
        )
