"""What each run has proved, and which of its claims are false."""

import numpy as np
import pandas as pd

from lpmodels.reports.study.runs import TOLERANCE, best_known

_RELATIVE, _ABSOLUTE = 1e-5, 1e-6  # the gaps that count as closed
_CUT_SHORT = ["feasible", "time_limit", "iteration_limit", "stalled"]


def judged(table: pd.DataFrame) -> pd.DataFrame:
    """The table with ``final_gap`` and ``flag``, and each status held to the study's gap.

    It needs the study's ``gap``, the ``own_gap`` to which an estimator worked, and what a .solu
    file states: ``known``, ``known_bound`` and ``known_status``.
    """
    distance, gap = _distance(table), table["gap"].fillna(0)
    final = (distance / table["objective"].abs()).mask(distance == 0, 0.0)
    loose = (table["status"] == "optimal") & ~_within(table, gap)
    enough = table["status"].isin(_CUT_SHORT) & (final <= table["gap"]) & _has_point(table)
    reasons = [f"Its bound leaves a gap of {each:.3g}, more than the study's." for each in final]
    table = table.assign(
        final_gap=final,
        status=table["status"].mask(loose, "feasible").mask(enough, "optimal"),
        reason=table["reason"].mask(loose, pd.Series(reasons, table.index, object)),
    )
    return table.assign(flag=_flags(table))


def best_values(table: pd.DataFrame) -> pd.Series:
    """For each run, the best value that its instance is known to reach."""
    sign = _sign(table)
    return sign * np.fmin(sign * best_known(table), sign * table["known"])


def best_bounds(table: pd.DataFrame) -> pd.Series:
    """For each run, the best bound on its instance that no flag puts in doubt."""
    sign = _sign(table)
    bounds = (sign * _claimed_bound(table)).where(table["flag"] == "")
    return sign * bounds.groupby(table["instance"]).transform("max")


def proved(table: pd.DataFrame) -> pd.Series:
    """For each run, whether some run closed its instance's gap, whatever the study allows."""
    proofs = (table["status"] == "optimal") & (table["flag"] == "") & _within(table, 0.0)
    return proofs.groupby(table["instance"]).transform("any")


def _sign(table: pd.DataFrame) -> pd.Series:
    """What turns each instance into a minimisation."""
    return 1.0 - 2.0 * (table["sense"] == "max").groupby(table["instance"]).transform("any")


def _has_point(table: pd.DataFrame) -> pd.Series:
    return table["objective"].notna() & table["feasible"].fillna(True).astype(bool)


def _distance(table: pd.DataFrame) -> pd.Series:
    return (table["objective"] - table["bound"]).abs()


def _within(table: pd.DataFrame, gap: pd.Series | float) -> pd.Series:
    """Whether a claim of ``optimal`` is one at this gap.

    An estimator knows the rounding of its own problem, and a convex solve is proved by its duals.
    """
    distance = (table["claimed_objective"] - table["bound"]).abs()
    allowed = (gap + _RELATIVE) * table["claimed_objective"].abs() + _ABSOLUTE
    return ~(distance > allowed) | (table["own_gap"] <= gap + _RELATIVE)


def _claimed_bound(table: pd.DataFrame) -> pd.Series:
    bound = table["bound"].where(np.isfinite(table["bound"]))
    return bound.fillna(table["objective"].where(table["status"] == "optimal"))


def _flags(table: pd.DataFrame) -> pd.Series:
    """Of several faults, the last in the list is named."""
    sign, status, stated = _sign(table), table["status"], table["known_status"]
    value, bound = sign * table["objective"], sign * _claimed_bound(table)
    best = (sign * best_values(table)).mask(stated == "unbounded", -np.inf)
    least = (sign * table["known_bound"]).mask(stated == "infeasible", np.inf)
    gap = table[["gap", "own_gap"]].max(axis=1).fillna(0)

    def below(other: pd.Series, own: pd.Series, gap: pd.Series | float = 0.0) -> pd.Series:
        return other < own - TOLERANCE * (1 + own.abs()) - gap * own.abs()

    optimal, claimed = status == "optimal", sign * table["claimed_objective"]
    faults = {
        "wrong_bound": below(best, bound),
        "against_known": (_has_point(table) & below(-least, -value))
        | ((status == "unbounded") & least.notna())
        | ((status == "infeasible_or_unbounded") & np.isfinite(best) & np.isfinite(least)),
        "not_best": (optimal & below(best, value, gap)) | ((status == "infeasible") & best.notna()),
        "wrong_objective": (optimal | (status == "locally_optimal"))
        & (below(claimed, value) | below(value, claimed)),
        "infeasible": ~table["feasible"].fillna(True).astype(bool),
    }
    flags = pd.Series("", table.index, object)
    for flag, found in faults.items():
        flags = flags.mask(found, flag)
    return flags
