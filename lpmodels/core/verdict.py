"""The outcome of rechecking a fitted model."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from lpmodels.inputs.parameters import is_auto

TOLERANCE = 1e-6


@dataclass(frozen=True)
class Check:
    """One claim. ``passed`` is None if it could not be checked, and ``detail`` says why."""

    name: str
    passed: bool | None
    detail: str


@dataclass(frozen=True)
class Verification:
    """What ``verify`` found. It prints as a line for each claim, and is true if ``ok``.

    Attributes
    ----------
    checks : tuple
        A record for each claim, with its ``name``, whether it ``passed``, and the ``detail``.
        ``passed`` is None if the claim could not be checked.
    ok : bool
        Whether every claim of the model was confirmed.
    optimal : bool
        Whether optimality was among them.
    """

    checks: tuple[Check, ...]

    @property
    def ok(self) -> bool:
        if any(check.passed is False for check in self.checks):
            return False
        # Only optimality may be left unproved, since a model need not claim it.
        return all(check.passed for check in self.checks if check.name != "optimality")

    @property
    def optimal(self) -> bool:
        return self.ok and all(check.passed for check in self.checks)

    def __bool__(self) -> bool:
        return self.ok

    def __str__(self) -> str:
        words = {True: "confirmed", False: "FAILED", None: "not proved"}
        lines = [f"{words[c.passed]:>10}  {c.name}: {c.detail}" for c in self.checks]
        limits = (
            f"Checked in floating point, to {TOLERANCE:g} relative. Not checked: the choices "
            "of tuning, of cuts and scaling, the calibration, and accuracy on new rows."
        )
        return "\n".join([*lines, "", limits])


def settings_check(asked: Mapping[str, Any], stored: Mapping[str, Any], problem: str) -> Check:
    """The settings in the model against those that its parameters ask for. "auto" asks for any."""
    for name, value in asked.items():
        if not is_auto(value) and stored[name] != value:
            detail = f"the model has {name} {stored[name]}, and its parameters ask for {value}"
            return Check("settings", False, detail)
    return Check("settings", True, problem)


def columns_used(names: list[str], used: list[str]) -> str:
    left_out = [name for name in names if name not in used]
    return f"{len(used)} columns" + (f" (without {', '.join(left_out)})" if left_out else "")


def edit_checks(changes: str) -> list[Check]:
    """In place of the bound's and optimality's, for a model that was fitted under an edit."""
    kept = "its rows are not kept with the model, so nothing that depends on them can be rechecked"
    return [
        Check("edit", None, f"the Pyomo model was edited ({changes}), and {kept}"),
        Check("optimality", None, "the objective and the bound claimed are the edited problem's"),
    ]


def objective_check(claimed: float, found: float, resolution: float) -> Check:
    same = abs(claimed - found) <= TOLERANCE * abs(found) + resolution < math.inf
    return Check("objective", bool(same), f"{found:.10g} on this data; claimed {claimed:.10g}")


def proof_checks(
    *,
    sense: float,
    objective: float,
    claimed: float,
    fresh: float,
    gap: float,
    resolution: float,
    status: str,
) -> list[Check]:
    """The claimed bound against one derived afresh, and the claim of optimality against both.

    ``sense`` is +1 for a maximisation.
    """
    slack = TOLERANCE * abs(objective) + resolution
    holds = sense * (claimed - fresh) >= -slack or claimed == fresh
    holds &= sense * (fresh - objective) >= -10 * slack  # no feasible model beats a bound
    bound = Check("bound", bool(holds), f"{fresh:.10g} by pricing afresh; claimed {claimed:.10g}")
    if status != "optimal":
        return [bound, Check("optimality", None, f"not claimed, since the status is {status}")]
    distance = max(sense * (claimed - objective), sense * (fresh - objective))
    within = distance <= gap * abs(objective) + slack
    detail = (
        f"no model is better by more than {max(distance, 0):.3g}, and the gap of {gap:g} allows "
        f"{gap * abs(objective) + slack:.3g}"
    )
    return [bound, Check("optimality", bool(holds and within), detail)]
