"""A Choquet estimator's parameters, checked, with each fixed rule for "auto" applied."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

from lpmodels.choquet.capacity.terms import term_count
from lpmodels.choquet.models.problem import Formulation
from lpmodels.choquet.models.scores import LOSSES
from lpmodels.choquet.models.sets import checked_formulation
from lpmodels.choquet.models.sets.base import CapacitySet
from lpmodels.choquet.models.sets.minmax import MinMax
from lpmodels.choquet.models.sets.paper import CRAI
from lpmodels.choquet.models.statements import KINDS
from lpmodels.estimator import Solving
from lpmodels.inputs.parameters import check_choice, check_number, is_auto
from solvers.registry import normal_name

_MOST_TUNED_CELLS = 2e10  # terms times rows: about ten seconds of exact search
_ABSENT = {  # what an estimator without such a parameter does
    **dict.fromkeys(("class_weight", "class_order", "positive_class", "margin")),
    **{"form": "convex", "threshold": "free", "loss": "logistic"},
}


@dataclass(frozen=True, kw_only=True)
class ChoquetSpec:
    """``penalty`` and ``pull`` are None if tuned. ``options`` are ``checked_formulation``'s."""

    penalty: float | None
    tunes_k: bool
    options: Mapping[str, Any]
    statements: Mapping[str, Any]
    scale: str | None
    pull: float | None
    knots: Any
    directions: Any
    class_weight: Any
    class_order: Any
    positive_class: Any
    random_state: Any
    solving: Solving

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> Self:
        """Refuses all that can be refused without the data."""
        if "loss" in given:
            check_choice("loss", given["loss"], LOSSES)
        given = _with_margin(_ABSENT | dict(given))
        solving, tuned = Solving.of(given), is_auto(given["penalty"])
        check_number("penalty", given["penalty"], least=0, also=["auto"])
        check_number("k", given["k"], least=1, whole=True, also=["auto", None])
        check_choice("scale", given["scale"], ("auto", "minmax", "quantile", "learned", None))
        check_choice("threshold", given["threshold"], ("auto", "bounded", "free"))
        automatic = {
            "k": 2,
            "constraints": "auto" if normal_name(solving.pricing) in ("bnb", "auto") else "minmax",
            "threshold": "free" if tuned and given["form"] == "convex" else "bounded",
            "scale": "quantile" if tuned else "minmax",
        }
        values = {**given, **{name: x for name, x in automatic.items() if is_auto(given[name])}}
        options = ("constraints", "k", "form", "threshold", "interaction_cost", "loss", "margin")
        plain = (
            "scale",
            "knots",
            "directions",
            "class_weight",
            "class_order",
            "positive_class",
            "random_state",
        )
        spec = cls(
            penalty=None if tuned else float(given["penalty"]),
            pull=_checked_pull(given),
            tunes_k=is_auto(given["k"]),
            options={name: values[name] for name in options},
            statements={kind: given[kind] for kind in KINDS},
            solving=solving,
            **{name: values[name] for name in plain},
        )
        if spec.tunes_k and spec.capacities.most_tuned_k is None:
            raise ValueError("k='auto' needs constraints='auto' or 'minmax'. Or give k a number.")
        if not isinstance(spec.capacities, CRAI) and normal_name(solving.solver) == "alternating":
            raise ValueError("solver='alternating' is a scheme for CR-AI. Set constraints='ai'.")
        return spec

    @property
    def capacities(self) -> CapacitySet:
        return checked_formulation(["x1"], **self.options).capacities

    def formulation(self, names: Sequence[str], k: int | None = None) -> Formulation:
        """On these criteria. A tuned order is given as ``k``."""
        options = {**self.options, "k": k if self.tunes_k and k else self.options["k"]}
        return checked_formulation(names, statements=self.statements, **options)

    def tuned_orders(self, names: Sequence[str], rows: int) -> list[Formulation]:
        """What k="auto" may choose. A statement about an interaction needs pairs."""
        if not self.tunes_k:
            return []
        widest = MinMax() if is_auto(self.options["constraints"]) else self.capacities
        most = min(len(names), 2 if self.options["form"] == "paper" else widest.most_tuned_k or 2)
        least = 2 if self.statements["complements"] or self.statements["substitutes"] else 1
        orders = [self.formulation(names, k) for k in range(least, most + 1)]
        return [
            f for f in orders if f.k <= 2 or term_count(len(names), f.k) * rows <= _MOST_TUNED_CELLS
        ]


def _with_margin(given: dict[str, Any]) -> dict[str, Any]:
    """The least variance leaves nothing to tune or to learn."""
    check_number("margin", given["margin"], least=1e-5, most=1, also=[None])
    if given["margin"] is None:
        return given
    if given["penalty"] not in ("auto", 0) or is_auto(given["k"]) or given["scale"] == "learned":
        raise ValueError(
            "margin asks for the least variance, which takes no penalty, k='auto' or "
            "scale='learned'. Leave that out, or leave out margin."
        )
    return given | {"penalty": 0.0, "margin": float(given["margin"])}


def _checked_pull(given: Mapping[str, Any]) -> float | None:
    """A scale that is not learned has an infinite pull."""
    pull, learned = given["pull"], given["scale"] == "learned"
    if not (isinstance(pull, float) and pull == math.inf):
        check_number("pull", pull, least=0, also=["auto"])
    if not learned and (given["knots"] is not None or not is_auto(pull)):
        raise ValueError("pull and knots shape learned utilities. Set scale='learned'.")
    return (None if learned else math.inf) if is_auto(pull) else float(pull)
