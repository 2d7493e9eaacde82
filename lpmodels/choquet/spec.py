"""A Choquet estimator's parameters, checked, with each fixed rule for "auto" applied."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from lpmodels.choquet.capacity.terms import term_count
from lpmodels.choquet.models.problem import CapacitySet, Formulation
from lpmodels.choquet.models.scores import LOSSES
from lpmodels.choquet.models.sets import checked_formulation
from lpmodels.choquet.models.sets.minmax import MinMax
from lpmodels.choquet.models.sets.paper import CRAI
from lpmodels.choquet.models.statements import KINDS, widest_floor
from lpmodels.choquet.policy import TUNING
from lpmodels.core.estimator import Solving
from lpmodels.inputs.parameters import check_choice, check_number, is_auto
from lpmodels.solvers.registry import normal_name

_ABSENT: dict[str, Any] = {  # what an estimator without such a parameter does
    "form": "convex",
    "threshold": "free",
    "loss": "logistic",
    "margin": None,
    "min_importance": 0.0,
}


@dataclass(frozen=True, kw_only=True)
class ChoquetSpec:
    """``penalty``, ``pull`` and ``min_importance`` are None if the data decides them.

    ``constraints`` stays "auto" until k is known, since it is the set that has such terms.
    """

    loss: str
    margin: float | None
    penalty: float | None
    constraints: str
    k: int | None
    tunes_k: bool
    form: str
    threshold: str
    interaction_cost: float
    statements: Mapping[str, Any]
    min_importance: float | None
    scale: str | None
    pull: float | None
    knots: Any
    directions: Any
    blanks: str
    special: Any
    pool_levels: bool
    random_state: Any
    solving: Solving

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> Self:
        """Refuses all that can be refused without the data."""
        if "loss" in given:
            check_choice("loss", given["loss"], LOSSES)
        given = _ABSENT | dict(given)
        check_number("margin", given["margin"], least=1e-5, most=1, also=[None])
        check_number("penalty", given["penalty"], least=0, also=["auto"])
        check_number("k", given["k"], least=1, whole=True, also=["auto", None])
        check_number("min_importance", given["min_importance"], least=0, most=1, also=["auto"])
        check_choice("scale", given["scale"], ("auto", "minmax", "quantile", "learned", None))
        check_choice("threshold", given["threshold"], ("auto", "bounded", "free"))

        margin, scale = given["margin"], given["scale"]
        penalty, min_importance = _number(given["penalty"]), _number(given["min_importance"])
        if margin is not None:  # the least variance: nothing to tune, and near equal by itself
            _check_margin(given)
            margin, penalty, min_importance = float(margin), 0.0, min_importance or 0.0
        if is_auto(scale):
            scale = "quantile" if margin is None else "minmax"
        spec = cls(
            loss=given["loss"],
            margin=margin,
            penalty=penalty,
            constraints=given["constraints"],
            k=2 if is_auto(given["k"]) else given["k"],
            tunes_k=is_auto(given["k"]),
            form=given["form"],
            threshold="free" if is_auto(given["threshold"]) else given["threshold"],
            interaction_cost=given["interaction_cost"],
            statements={kind: given[kind] for kind in KINDS},
            min_importance=min_importance,
            scale=scale,
            pull=_checked_pull(given),
            knots=given["knots"],
            directions=given["directions"],
            blanks=given["blanks"],
            special=given["special"],
            pool_levels=given["pool_levels"],
            random_state=given["random_state"],
            solving=Solving.of(given),
        )
        spec._check_together()
        return spec

    @property
    def outline(self) -> Formulation:
        """What is known of the formulation without the criteria."""
        return replace(self, statements={}).formulation(["x1"])

    @property
    def capacities(self) -> CapacitySet:
        return self.outline.capacities

    @property
    def scaling(self) -> dict[str, Any]:
        """The options by which columns become criteria."""
        names = ("scale", "directions", "knots", "blanks", "special", "pool_levels")
        return {name: getattr(self, name) for name in names}

    def formulation(self, names: Sequence[str], k: int | None = None) -> Formulation:
        """On these criteria. A tuned order is given as ``k``."""
        return checked_formulation(
            names,
            constraints=self.constraints,
            k=k or self.k,
            form=self.form,
            threshold=self.threshold,
            interaction_cost=self.interaction_cost,
            statements=self.statements,
            min_importance=self.min_importance or 0.0,
            loss=self.loss,
            margin=self.margin,
        )

    def for_observations(self, observations: int) -> Self:
        """A ranker with no pairs has no likelihood, and takes the least variance."""
        if observations or self.margin is not None:
            return self
        unused = self.penalty or self.tunes_k or self.interaction_cost or self.scale == "learned"
        if unused or not self.capacities.has_indices:
            raise ValueError(
                "With no pairs the fit is the least variance, which takes no penalty, k='auto', "
                "interaction_cost, scale='learned' or constraints='observed'. Leave that out."
            )
        return replace(self, margin=0.0, penalty=0.0, min_importance=self.min_importance or 0.0)

    def for_pairs(self, names: Sequence[str], pairs: float) -> Self:
        """With ``min_importance`` decided. It falls from an equal share to 0 as pairs accrue."""
        if self.min_importance is not None:
            return self
        count = len(names)
        floor = max(0.0, 1 - pairs / (TUNING.enough_pairs * count)) / count
        if not floor or count == 1 or not self.capacities.has_indices:
            return replace(self, min_importance=0.0)
        lowest_order = 1 if self.tunes_k and self._least_k == 1 else None
        stated = self.formulation(names, lowest_order)
        if stated.knowledge:  # the statements come first, and keep half of the room that they leave
            floor = min(floor, widest_floor(stated.knowledge, count, stated.k) / 2)
        return replace(self, min_importance=round(floor, 6))

    def tuned_orders(self, names: Sequence[str], rows: int) -> list[Formulation]:
        """What k="auto" may choose."""
        if not self.tunes_k:
            return []
        widest = MinMax() if is_auto(self.constraints) else self.capacities
        most = widest.most_tuned_k or 2
        if self.form == "paper":
            most = 2
        count = len(names)
        orders = [self.formulation(names, k) for k in range(self._least_k, min(count, most) + 1)]
        return [f for f in orders if f.k <= 2 or term_count(count, f.k) * rows <= TUNING.most_cells]

    @property
    def _least_k(self) -> int:
        """A statement about an interaction needs pairs."""
        return 2 if self.statements["complements"] or self.statements["substitutes"] else 1

    def _check_together(self) -> None:
        capacities = self.capacities
        if self.tunes_k and capacities.most_tuned_k is None:
            raise ValueError("k='auto' needs constraints='auto' or 'minmax'. Or give k a number.")
        if normal_name(self.solving.solver) == "alternating" and not isinstance(capacities, CRAI):
            raise ValueError("solver='alternating' is a scheme for CR-AI. Set constraints='ai'.")
        if self.interaction_cost and self.penalty == 0:
            raise ValueError(
                "interaction_cost is a share of the penalty, which is 0. Set a penalty above 0, "
                "or leave out interaction_cost."
            )


def _number(value: Any) -> float | None:
    return None if is_auto(value) else float(value)


def _check_margin(given: Mapping[str, Any]) -> None:
    if given["penalty"] not in ("auto", 0) or is_auto(given["k"]) or given["scale"] == "learned":
        raise ValueError(
            "margin asks for the least variance, which takes no penalty, k='auto' or "
            "scale='learned'. Leave that out, or leave out margin."
        )


def _checked_pull(given: Mapping[str, Any]) -> float | None:
    """A scale that is not learned has an infinite pull."""
    pull, learned = given["pull"], given["scale"] == "learned"
    if not (isinstance(pull, float) and pull == math.inf):
        check_number("pull", pull, least=0, also=["auto"])
    if not learned and (given["knots"] is not None or not is_auto(pull)):
        raise ValueError("pull and knots shape learned utilities. Set scale='learned'.")
    return _number(pull) if learned else math.inf
