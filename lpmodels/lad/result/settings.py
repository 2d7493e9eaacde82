"""Whether a rule model is the one that its estimator's parameters ask for, for ``verify``.

Each setting is compared as asked and as stored. One that is asked as "auto" may have any value.
"""

from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd

from lpmodels.core.verdict import (
    Check,
    columns_used,
    settings_check,
)
from lpmodels.inputs.frames import named_column
from lpmodels.lad.features.attributes import DERIVED_KINDS, sources
from lpmodels.lad.policy import POLICY
from lpmodels.lad.result.rules import RuleModel
from lpmodels.lad.tasks import Classification, Grading, Task, huber_delta

Compared = dict[str, tuple[Any, Any]]
"""For each setting, what was asked and what is stored."""


def check_settings(task: Task, fitted: RuleModel, columns: list[str]) -> Check:
    compared = _of_problem(task, fitted)
    compared |= _of_decision(task, fitted)
    compared |= _of_derived_tests(task)
    compared |= _of_cuts(task, columns)
    compared |= _of_own_bands(task, columns)
    asked = {name: pair[0] for name, pair in compared.items()}
    stored = {name: pair[1] for name, pair in compared.items()}
    return settings_check(asked, stored, _in_words(task, fitted, columns))


def _of_problem(task: Task, fitted: RuleModel) -> Compared:
    spec = task.spec
    strength = "auto" if spec.value is None else spec.value
    gap = min(fitted.gap, POLICY.loose_gap) if spec.gap is None else spec.gap
    linear = "auto" if spec.linear else False  # a table may have no numbers
    used = [source.name for source in sources(task.attributes)]
    return {
        "loss": (spec.loss, fitted.loss),
        "parameter": (spec.parameter, fitted.parameter),
        spec.parameter: (strength, fitted.parameters.get(spec.parameter)),
        "literal_cost": (spec.literal_cost_at(fitted.value), fitted.literal_cost),
        "max_degree": (spec.max_degree, fitted.degree),
        "gap": (gap, fitted.gap),
        "delta": (huber_delta(task), fitted.delta),
        "coverage_discount": (spec.discount, fitted.discount),
        "log_odds": (spec.log_odds, fitted.log_odds),
        "linear": (linear, bool(fitted.terms)),
        "excluded columns": ([], [name for name in used if name in task.restrictions.exclude]),
    }


def _of_decision(task: Task, fitted: RuleModel) -> Compared:
    """How a classifier goes from scores to classes."""
    if isinstance(task, Grading):
        return {"class_order": (task.labels, fitted.labels)}
    if not isinstance(task, Classification) or fitted.decision is None:
        return {}
    asked = asdict(task.decision(fitted.sets[0].points))
    if asked["calibration"] is None:
        asked["calibration"] = "auto"
    if task.spec.threshold == "zero":  # where they move no cut
        asked["shifts"] = "auto"
    stored = asdict(fitted.decision)
    return {name: (asked[name], stored[name]) for name in asked}


def _of_derived_tests(task: Task) -> Compared:
    """A model may lack a kind of test that was asked for, since its table had no use for it."""
    present = {each.parameter for each in task.attributes}
    compared: Compared = {}
    for kind in reversed(DERIVED_KINDS):
        wanted = getattr(task.spec.literals, kind.parameter)
        compared[kind.parameter] = ("auto" if wanted else False, kind.parameter in present)
    return compared


def _of_cuts(task: Task, columns: list[str]) -> Compared:
    """For each column that the parameter ``cuts`` names."""
    tested = {source.name: source for source in sources(task.attributes)}
    compared: Compared = {}
    for column, cuts in (task.spec.literals.cuts or {}).items():
        name = named_column(column, pd.Index(columns), "cuts")
        if name in task.restrictions.exclude:
            continue
        if name in tested:
            compared[f"cuts of {name!r}"] = tested[name].compare_cuts(cuts)
        else:
            compared[f"cuts of {name!r}"] = (len(cuts), 0)
    return compared


def _of_own_bands(task: Task, columns: list[str]) -> Compared:
    """Whether each special code has a bin to itself, and each group of levels one bin."""
    tested = {source.name: source for source in sources(task.attributes)}
    literals, names = task.spec.literals, pd.Index(columns)
    compared: Compared = {}
    for column, codes in (literals.special or {}).items():
        if source := tested.get(named_column(column, names, "special")):
            bins = set(source.bins(pd.Series(list(codes), name=source.name)).tolist())
            compared[f"bins of the codes of {source.name!r}"] = (bins, set(source.code_bins()))
    for column, groups in (literals.level_groups or {}).items():
        if source := tested.get(named_column(column, names, "level_groups")):
            split = [group for group in groups if np.ptp(source.bins(pd.Series(list(group))))]
            compared[f"split groups of {source.name!r}"] = ([], split)
    return compared


def _in_words(task: Task, fitted: RuleModel, columns: list[str]) -> str:
    settings = (f"{name} {x}" for name, x in fitted.parameters.items() if name != "cuts")
    used = [source.name for source in sources(task.attributes)]
    parts = [", ".join(settings), f"{len(task.table.names)} tests on {columns_used(columns, used)}"]
    if fitted.terms:
        parts.append(f"{len(fitted.terms)} linear terms")
    return "; ".join(parts)
