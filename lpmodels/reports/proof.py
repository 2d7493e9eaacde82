"""What the solver proved about a fit, in plain words."""

from typing import Any

from lpmodels.choquet.classifier import ChoquisticClassifier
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


def tolerance(model: Any) -> str | None:
    """The relative gap that column generation was asked to prove."""
    return None if isinstance(model, ChoquisticClassifier) else f"{100 * model.gap_:g}%"


def proof_in_words(model: Any) -> list[str]:
    """Paragraphs: what was sought, then what is known of the result."""
    if isinstance(model, ChoquisticClassifier):
        goal = "minimises the negative log-likelihood of the training rows, plus its penalty"
        kind = "mixture of minima and maxima" if model.constraints_ == "minmax" else "capacity"
        stated = model.more_important or model.complements or model.substitutes
        rivals = f"{kind} of this order{' that meets the statements' if stated else ''}, with"
        rivals += " these directions and this scaling,"
    else:
        goal = (
            "maximises the margin between the classes, less a cost for the rows inside it"
            if model.loss_.endswith("hinge")
            else f"minimises the {model.loss_} loss of the training rows, plus its penalty"
        )
        rivals = "weighting of any rules that the degree and the cut points allow"
    opening = f"The fit {goal}. That is the objective. No {rivals} can do better than the bound."
    if model.status_ != Status.OPTIMAL:
        return [opening, f"{_REASONS[model.status_]} The model shown is the best that was found."]
    within = f"a tolerance of {gap}" if (gap := tolerance(model)) else "the solver's tolerance"
    return [
        opening,
        f"The objective meets the bound, so the model is proved optimal for these settings, to "
        f"{within} and in floating-point arithmetic. The proof concerns the training rows. For "
        "new ones, read the held-out performance.",
    ]
