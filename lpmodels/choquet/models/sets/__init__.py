"""The constraint sets by name, and the check that a problem's options go together."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from lpmodels.choquet.models.problem import CapacitySet, Formulation
from lpmodels.choquet.models.sets.minmax import MinMax
from lpmodels.choquet.models.sets.observed import Observed
from lpmodels.choquet.models.sets.paper import CRAI, CRAII, CROrig
from lpmodels.choquet.models.sets.registered import Registered
from lpmodels.choquet.models.statements import checked_knowledge, with_floor
from lpmodels.common.limits import CRITERIA
from lpmodels.inputs.parameters import check_choice, check_number

SETS: dict[str, CapacitySet] = {
    s.name: s for s in (CROrig(), CRAI(), CRAII(), MinMax(), Observed())
}
_BUILT_IN = ("auto", *SETS)


def register_constraints(name: str, rows: Callable[[Any, Any, Any], object]) -> None:
    """Make ``constraints=name`` the capacities that some linear rows describe.

    Parameters
    ----------
    name : str
        A word that names no built-in set.
    rows : callable
        ``rows(model, m, total)`` adds the rows, and any variables of its own, to a Pyomo model.
        ``m`` holds the Möbius masses times ``total``, so a constant is written as a multiple of
        ``total``. The rows must imply that the capacity is monotone.

    Examples
    --------
    >>> import lpmodels as lp
    >>> import pyomo.environ as pyo
    >>> def no_negative_mass(model, m, total):
    ...     model.positive = pyo.Constraint(model.subsets, rule=lambda _, *T: m[T] >= 0)
    >>> lp.register_constraints("nonnegative", no_negative_mass)
    >>> X = [[0, 0], [0, 1], [1, 0], [1, 1]]
    >>> model = lp.choquistic_model(X, [0, 0, 0, 1], constraints="nonnegative")
    >>> len(model.positive)
    3
    """
    if not isinstance(name, str) or not name.isidentifier() or name in _BUILT_IN:
        raise ValueError(f"name must be a word other than {', '.join(_BUILT_IN)}, not {name!r}.")
    if not callable(rows):
        raise ValueError(f"rows must be a function of (model, m, total), not {rows!r}.")
    SETS[name] = Registered(name, rows)


def checked_formulation(
    names: Sequence[str],
    *,
    constraints: str,
    k: int | None,
    form: str,
    threshold: str,
    interaction_cost: float = 0.0,
    statements: Mapping[str, Any] | None = None,
    min_importance: float = 0.0,
    loss: str = "logistic",
    margin: float | None = None,
) -> Formulation:
    """The options as a formulation, if they go together and suit these criteria."""
    check_choice("constraints", constraints, ["auto", *SETS])
    check_number("k", k, least=1, whole=True, also=[None])
    check_choice("form", form, ("convex", "paper"))
    check_choice("threshold", threshold, ("bounded", "free"))
    check_number("interaction_cost", interaction_cost, least=0)
    CRITERIA.check(len(names), "X has", "Drop columns.")
    if constraints == "auto":
        beyond_pairs = k is None or k > 2
        constraints = "minmax" if beyond_pairs or interaction_cost else "aii"
    capacities = SETS[constraints]
    if form not in capacities.forms:
        raise ValueError(f"constraints={capacities.name!r} is not in the paper. Use form='convex'.")
    if interaction_cost and not capacities.generated:
        raise ValueError("interaction_cost prices the terms of constraints='minmax' only.")
    order = capacities.order(len(names), k)
    knowledge = checked_knowledge(names, order, statements or {})
    knowledge = with_floor(knowledge, len(names), order, min_importance)
    if knowledge and not capacities.has_indices:
        raise ValueError(
            f"Under constraints={capacities.name!r}, Shapley values and interactions depend on "
            "sets that the model lacks, so it takes no statements about them, and no "
            "min_importance. "
            "Use constraints='minmax'."
        )
    if margin is not None and (interaction_cost or not capacities.has_indices):
        raise ValueError(
            "The least variance takes neither interaction_cost nor constraints='observed'. Leave "
            "that out, or leave out margin."
        )
    return Formulation(
        capacities=capacities,
        k=order,
        form=form,
        threshold=threshold,
        interaction_cost=float(interaction_cost),
        knowledge=knowledge,
        loss=loss if margin is None else "variance",
        margin=margin,
    )
