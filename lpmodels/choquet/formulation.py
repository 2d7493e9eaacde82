"""Which capacities and thresholds a problem allows, and how its model writes that down."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from math import comb
from typing import Any

from lpmodels.choquet.knowledge import Knowledge, checked_knowledge
from lpmodels.inputs.parameters import check_choice, check_number
from lpmodels.limits import CR_ORIG, CRITERIA, OBSERVED_CRITERIA

CONSTRAINTS = ("auto", "orig", "ai", "aii", "minmax", "observed")


@dataclass(frozen=True, kw_only=True)
class Formulation:
    """The options of ``choquistic_model``, other than the penalty."""

    constraints: str
    k: int
    form: str
    threshold: str
    interaction_cost: float = 0.0
    knowledge: Knowledge = field(default_factory=Knowledge)

    @property
    def mixes_terms(self) -> bool:
        """Whether the capacities are the mixtures of minima and maxima of at most k criteria."""
        return self.constraints == "minmax" or (self.k <= 2 and self.constraints != "observed")

    @property
    def suits_newton(self) -> bool:
        return self.mixes_terms or self.constraints == "observed"

    @property
    def pairwise(self) -> bool:
        """Whether this is the paper's problem for k <= 2, with nothing added."""
        return self.constraints not in ("minmax", "observed") and self.k <= 2 and not self.knowledge

    def terms(self, criteria: int) -> int:
        """The number of minima and maxima."""
        return criteria + 2 * sum(comb(criteria, size) for size in range(2, self.k + 1))


def checked_formulation(
    names: Sequence[str],
    *,
    constraints: str,
    k: int | None,
    form: str,
    threshold: str,
    interaction_cost: float = 0.0,
    statements: Mapping[str, Any] | None = None,
) -> Formulation:
    """The options as a formulation, if they go together and suit these criteria."""
    check_choice("constraints", constraints, CONSTRAINTS)
    check_number("k", k, least=1, whole=True, also=[None])
    check_choice("form", form, ("convex", "paper"))
    check_choice("threshold", threshold, ("bounded", "free"))
    check_number("interaction_cost", interaction_cost, least=0)
    count, beyond_pairs = len(names), k is None or k > 2
    CRITERIA.check(count, "X has", "Drop columns.")
    if constraints == "auto":
        constraints = "minmax" if beyond_pairs or interaction_cost else "aii"
    if beyond_pairs and constraints in ("ai", "aii"):
        raise ValueError(
            f"constraints={constraints!r} describes capacities of k = 1 or 2 only. "
            f"For k={k}, use constraints='orig' or 'minmax'."
        )
    if form == "paper" and constraints in ("minmax", "observed"):
        raise ValueError(f"constraints={constraints!r} is not in the paper. Use form='convex'.")
    if interaction_cost and constraints != "minmax":
        raise ValueError("interaction_cost prices the terms of constraints='minmax' only.")
    order = count if k is None or constraints == "observed" else min(int(k), count)
    knowledge = checked_knowledge(names, order, statements or {})
    if constraints == "observed":
        _check_observed(count, k, knowledge)
    if constraints == "orig" and order > 1:
        CR_ORIG.check(
            _coefficients(count, order),
            f"On {count} criteria, the rows of constraints='orig' have",
            "Use constraints='aii' with k=2, 'minmax', or fewer columns.",
        )
    return Formulation(
        constraints=constraints,
        k=order,
        form=form,
        threshold=threshold,
        interaction_cost=float(interaction_cost),
        knowledge=knowledge,
    )


def _check_observed(count: int, k: int | None, knowledge: Knowledge) -> None:
    if k not in (None, 2) and k < count:  # 2 is the default
        raise ValueError(f"constraints='observed' has no limit on the order. Leave out k={k}.")
    OBSERVED_CRITERIA.check(count, "constraints='observed' is given", "Use constraints='minmax'.")
    if knowledge:
        raise ValueError(
            "Under constraints='observed', Shapley values and interactions depend on sets that "
            "the model lacks, so it takes no statements about them. Use constraints='minmax'."
        )


def _coefficients(m: int, k: int) -> int:
    """Of (11), where a mass of s criteria stands in s * 2^(m - s) rows."""
    return sum(comb(m, s) * s * 2 ** (m - s) for s in range(1, k + 1))
