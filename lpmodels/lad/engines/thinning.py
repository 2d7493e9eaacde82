"""Dropping the rules that matter least, within the room that the gap leaves."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

from lpmodels.core.proof import Proof
from lpmodels.lad.models.problem import RuleProblem, RuleWeights, scores_of
from lpmodels.lad.models.regression import PenalisedProblem
from lpmodels.solvers.clock import Clock
from lpmodels.solvers.result import Status

_THINNINGS, _PART = 5, 0.5  # steps of dropping rules, each with this share of what the gap has left
_OF_THE_GAIN = 0.05  # the most that dropping rules may cost, of what they gain over a constant
_SAFELY = 0.999  # of the gap, so that rounding cannot carry a model past it
# The rules that stay are weighed as under charges this much lower, within this share of the room.
_RELAXATION, _FOR_RELAXING = 0.3, 0.15


def thinned(
    master: Any, weights: RuleWeights, proof: Proof, gap: float, clock: Clock
) -> tuple[RuleWeights, Proof]:
    """Drop the rules that matter least, for as long as the objective stays within the gap."""
    objective, worst, part = proof.objective, worst_allowed(master.problem, proof, gap), _PART
    most = worst - _FOR_RELAXING * (worst - objective)
    with suppress(KeyboardInterrupt):
        for _ in range(_THINNINGS):
            if clock.expired or not (fewer := master.with_fewer_rules(part * (most - objective))):
                break
            if (solution := fewer.solve(clock.left)).objective > most:
                part /= 3
            else:
                master, weights, objective = fewer, solution.values, solution.objective
    return weights, replace(proof, objective=objective)


def relaxed(
    problem: PenalisedProblem, weights: RuleWeights, worst: float, refit: Callable[..., RuleWeights]
) -> RuleWeights:
    """The relaxed lasso (Meinshausen 2007): the same rules, shrunk less, to make up for those that
    were dropped. The weights move only as far as leaves the objective no worse than ``worst``."""

    def objective(model: RuleWeights) -> float:
        return problem.objective(model, scores_of(problem.table, model))

    charges = (1 - _RELAXATION) * problem.penalty, (1 - _RELAXATION) * problem.literal_cost
    looser, now = refit(problem.charging(*charges)), objective(weights)
    # Near its minimum, the objective rises with the square of the distance.
    room, rise = max(worst - now, 0.0), objective(looser) - now
    length = 1.0 if rise <= room else 0.98 * (room / rise) ** 0.5
    moved = {c: w + length * (looser.get(c, 0.0) - w) for c, w in weights.items()}
    return moved if objective(moved) <= worst else weights


def worst_allowed(problem: RuleProblem, proof: Proof, gap: float) -> float:
    """The objective that a simpler model may have: one that is still proved, if this one is."""
    allowed = problem.allowed_gap(proof.objective, gap * problem.gap_share)
    sense, room = -1 if problem.maximize else 1, _PART * allowed
    if proof.status == Status.OPTIMAL:
        room = _SAFELY * allowed - sense * (proof.objective - proof.bound)
    # Where the signal is weak, the gap is a large part of all that the rules gain.
    constant = problem.baseline()
    gain = abs(problem.objective(constant, scores_of(problem.table, constant)) - proof.objective)
    return proof.objective + sense * min(room, _OF_THE_GAIN * gain)
