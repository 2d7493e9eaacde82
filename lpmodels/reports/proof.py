"""What the solver proved about a fit, in plain words."""

from lpmodels.estimator import Estimator
from solvers.result import Status

_REASONS = {
    Status.TIME_LIMIT: "The time limit ended the search. Raise time_limit to finish it.",
    Status.ITERATION_LIMIT: "The limit on rounds ended the search. Raise max_iter to finish it.",
    Status.INTERRUPTED: "The search was interrupted.",
    Status.STALLED: "The search stopped making progress before it met the bound.",
    Status.LOCALLY_OPTIMAL: "No small change improves the model, but a distant one might.",
    Status.FEASIBLE: "The model is valid, but the bound does not confirm that it is the best.",
    Status.UNBOUNDED: "The classes can be separated without error, so no best model exists and "
    "the probabilities are overconfident. Set a penalty above 0.",
}


def tolerance(model: Estimator) -> str | None:
    """The relative gap that column generation was asked to prove."""
    return f"{100 * model.gap_:g}%" if hasattr(model, "gap_") else None


def proof_in_words(model: Estimator) -> list[str]:
    """Paragraphs: what was sought, then what is known of the result."""
    posed = model._posed()
    opening = (
        f"The fit {posed.goal}. That is the objective. No {posed.rivals} can do better than the "
        "bound."
    )
    if edits := model._edits():
        opening += f" The Pyomo model was edited ({edits}), and both include the edit."
    if model.status_ != Status.OPTIMAL:
        return [opening, f"{_REASONS[model.status_]} The model shown is the best that was found."]
    within = f"a tolerance of {gap}" if (gap := tolerance(model)) else "the solver's tolerance"
    return [
        opening,
        f"The objective meets the bound, so the model is proved optimal for these settings, to "
        f"{within} and in floating-point arithmetic. The proof concerns the training rows. For "
        "new ones, read the held-out performance.",
    ]
