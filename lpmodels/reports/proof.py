"""What the solver proved about a fit, in plain words."""

import numpy as np

from lpmodels.choquet.result.utilities import claims
from lpmodels.core.estimator import Estimator
from lpmodels.lad.base import RuleEstimator
from lpmodels.lad.result.rounding_cost import cost_notes
from lpmodels.solvers.result import Status

_REASONS = {
    Status.TIME_LIMIT: "The time limit ended the search. Raise time_limit to finish it.",
    Status.ITERATION_LIMIT: "The limit on rounds ended the search. Raise max_iter to finish it.",
    Status.INTERRUPTED: "The search was interrupted.",
    Status.STALLED: "The search stopped making progress before it met the bound.",
    Status.LOCALLY_OPTIMAL: "No small change improves the model, but a distant one might.",
    Status.FEASIBLE: "The model is valid, but the bound does not confirm that it is the best.",
    Status.UNBOUNDED: "The training data can be fitted without error, so no best model exists "
    "and the probabilities are overconfident. Set a penalty above 0.",
}


def is_rounded(model: Estimator) -> bool:
    return isinstance(model, RuleEstimator) and model._fitted.rounding is not None


def tolerance(model: Estimator) -> str | None:
    """The relative gap that column generation was asked to prove."""
    return f"{100 * model.gap_:g}%" if hasattr(model, "gap_") else None


def headline(model: Estimator) -> tuple[str, str]:
    """The result in a few words, and a note on it."""
    if is_rounded(model):
        return "Rounded to whole points", "Not claimed to be the best. The cost is stated below"
    if model.status_ == Status.OPTIMAL:
        gap = tolerance(model)
        return (
            "Proved optimal",
            f"Within {gap}, on the training rows" if gap else "On the training rows",
        )
    if model.status_ == Status.FEASIBLE and isinstance(model, RuleEstimator):
        if partial := [s.proof.partial for s in model._fitted.sets if s.proof.partial]:
            return "Proved in part", f"The bound is for rules of at most {partial[0][0]} literals"
        distance = np.abs(model.objective_ - model.bound_).sum()
        if model.max_rules is not None and np.isfinite(distance):
            size = np.abs(model.objective_).sum()
            amount = f"{distance / size:.1%}" if distance < size else f"{distance:.4g}"
            return (
                f"{amount} from the bound",
                f"No model within max_rules={model.max_rules} gains more",
            )
    if not isinstance(model, RuleEstimator) and model._fitted.fit.status == Status.OPTIMAL:
        return "Proved in part", "The capacity is the best for these utilities"
    return "Not proved best", f"Status: {model.status_}"


def _claims(model: Estimator) -> list[str]:
    """The summary's sentences on what the bound covers. Its last two lines are figures."""
    if not isinstance(model, RuleEstimator):
        return claims(model._fitted)
    return model._fitted.closing_lines(model.max_rules)[:-2]


def proof_in_words(model: Estimator) -> list[str]:
    """Paragraphs: what was sought, then what is known of the result."""
    posed = model._posed()
    opening = (
        f"The fit {posed.goal}. That is the objective. No {posed.rivals} can do better than the "
        "bound."
    )
    if edits := model._edits():
        opening += f" The Pyomo model was edited ({edits}), and both include the edit."
    if is_rounded(model):
        stopped = [] if model.status_ == Status.FEASIBLE else [_REASONS[model.status_]]
        return [opening, *_claims(model), " ".join(cost_notes(model._fitted)), *stopped]
    if model.status_ != Status.OPTIMAL:
        reason = f"{_REASONS[model.status_]} The model shown is the best that was found."
        return [opening, *_claims(model), reason]
    within = f"a tolerance of {gap}" if (gap := tolerance(model)) else "the solver's tolerance"
    return [
        opening,
        *_claims(model),
        f"The objective meets the bound, so the model is proved optimal for these settings, to "
        f"{within} and in floating-point arithmetic. The proof concerns the training rows. For "
        "new ones, read the held-out performance.",
    ]
