"""What a ``ChoquisticClassifier``'s parameters ask for, and what each "auto" stands for."""

from collections.abc import Sequence
from typing import Any

from lpmodels.choquet.formulation import Formulation, checked_formulation
from lpmodels.choquet.knowledge import KINDS
from lpmodels.estimator import check_solving
from lpmodels.inputs.parameters import check_choice, check_number, is_auto
from solvers.registry import normal_name

_MOST_TUNED_K = 6
_MOST_TUNED_CELLS = 2e10  # terms times rows: about ten seconds of exact search


def check_parameters(estimator: Any) -> None:
    """All that can be refused without the data."""
    check_solving(estimator)
    check_number("penalty", estimator.penalty, least=0, also=["auto"])
    check_number("k", estimator.k, least=1, whole=True, also=["auto", None])
    if is_auto(estimator.k) and estimator.constraints in ("orig", "observed"):
        raise ValueError("k='auto' needs constraints='auto' or 'minmax'. Or give k a number.")
    check_choice("scale", estimator.scale, ("auto", "minmax", "quantile", None))
    check_choice("threshold", estimator.threshold, ("auto", "bounded", "free"))
    if normal_name(estimator.solver) == "alternating" and estimator.constraints != "ai":
        raise ValueError("solver='alternating' is a scheme for CR-AI. Set constraints='ai'.")
    _formulation(estimator, ["x1"], estimator.k, {})


def scale_of(estimator: Any) -> str | None:
    if not is_auto(estimator.scale):
        return estimator.scale
    return "quantile" if is_auto(estimator.penalty) else "minmax"


def formulation_of(estimator: Any, names: Sequence[str], k: Any) -> Formulation:
    return _formulation(estimator, names, k, {kind: getattr(estimator, kind) for kind in KINDS})


def tuned_orders(estimator: Any, names: Sequence[str], rows: int) -> list[Formulation]:
    """What k="auto" may choose. A statement about an interaction needs pairs."""
    if not is_auto(estimator.k):
        return []
    pairs_only = estimator.constraints in ("ai", "aii") or estimator.form == "paper"
    least = 2 if estimator.complements or estimator.substitutes else 1
    most = min(len(names), 2 if pairs_only else _MOST_TUNED_K)
    orders = [formulation_of(estimator, names, k) for k in range(least, most + 1)]
    return [f for f in orders if f.k <= 2 or f.terms(len(names)) * rows <= _MOST_TUNED_CELLS]


def _formulation(
    estimator: Any, names: Sequence[str], k: Any, statements: dict[str, Any]
) -> Formulation:
    constraints, threshold = estimator.constraints, estimator.threshold
    if is_auto(constraints) and normal_name(estimator.pricing) not in ("bnb", "auto"):
        constraints = "minmax"
    if is_auto(threshold):
        free = is_auto(estimator.penalty) and estimator.form == "convex"
        threshold = "free" if free else "bounded"
    return checked_formulation(
        names,
        constraints=constraints,
        k=2 if is_auto(k) else k,
        form=estimator.form,
        threshold=threshold,
        interaction_cost=estimator.interaction_cost,
        statements=statements,
    )
