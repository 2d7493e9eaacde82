"""The estimators' parameters as flags. A new parameter needs one line in ``GROUPS``.

A flag has no default and no range of its own: the estimator supplies the one and checks the other.
"""

import csv
import inspect
import re
from collections.abc import Callable, Collection, Container, Sequence
from contextlib import suppress
from typing import Annotated, Any, NamedTuple

import typer

from lpmodels.fitted.kinds import KINDS

PAIRS = "NAME=VALUE"  # a flag that is repeated to fill a dict
ORDERS = "COLUMN=ORDER"  # likewise, and commas make a list
CUTS = "COLUMN=X,..."  # likewise, and always a list
LEVELS = "COLUMN=LEVEL,..."  # likewise, and each time a column is named it gets one more list
WEIGHTS = "CLASS=X|balanced|none"  # like PAIRS
LABEL = "CLASS"  # these three stay as typed until the table is read
LABELS = "CLASS,..."
COLUMNS = "COLUMN,..."
STATEMENTS = "A,B[,MARGIN]"  # repeated to fill a list of pairs of columns
SWITCH = ""  # --name or --no-name
_SEVERAL = re.compile(r"([^=,]+=[-+.\deE ]+,)+[^=,]+=[-+.\deE ]+")  # as in a=1,b=-1


ALL = tuple(KINDS)
CHOQUET = tuple(name for name in KINDS if KINDS[name].family == "choquet")
RULES = tuple(name for name in KINDS if KINDS[name].family == "rules")
_CLASSIFIERS = tuple(name for name in KINDS if KINDS[name].classifies)
_RULE_CLASSIFIERS = ("classifier", "margin")
_WITH_PENALTY = tuple(name for name in KINDS if "penalty" not in KINDS[name].lacks)
_PENALISED_RULES = ("classifier", "regressor", "survival", "lar")


class Flag(NamedTuple):
    """``helps`` has the text for each set of models that take the flag."""

    takes: str
    helps: dict[tuple[str, ...], str]

    def help(self, model: str | None) -> str:
        """For that model, which is empty if it lacks the flag, or else for all."""
        if model or ALL in self.helps:
            return next((x for models, x in self.helps.items() if (model or ALL[0]) in models), "")
        names = {CHOQUET: "Choquet models", RULES: "Rule models"}
        return " ".join(f"{names.get(m, ', '.join(m))}: {x}" for m, x in self.helps.items())


def _flag(takes: str, models: tuple[str, ...] | str, text: str, **others: str) -> Flag:
    helps = {(models,) if isinstance(models, str) else models: text}
    return Flag(takes, helps | {(model.replace("_", "-"),): x for model, x in others.items()})


GROUPS = {
    "The loss": {
        "loss": _flag(
            "NAME",
            "classifier",
            "logistic, ordinal, hinge, squared_hinge, or hamming for an OR of ANDs.",
            regressor="huber, absolute, squared, quantile or poisson.",
            margin="hinge or squared_hinge.",
            survival="cox.",
            lar="absolute.",
            choquet_scores="squared or absolute.",
        ),
        "penalty": _flag(
            "X|auto", _WITH_PENALTY, "The price of a unit of weight; tuned by default."
        ),
        "nu": _flag("X|auto", _RULE_CLASSIFIERS, "The share of rows that may violate the margin."),
        "C": _flag("X", _RULE_CLASSIFIERS, "The cost of a violation."),
        "margin": _flag(
            "X|none", "choquet-pairs", "Meet each pair by this, at the least variance."
        ),
        "quantile": _flag("X", "regressor", "Predict this quantile."),
        "delta": _flag("X|auto", "regressor", "The error at which Huber's loss turns linear."),
        "literal_cost": _flag("X|auto|penalty", RULES, "The extra penalty on a rule's conditions."),
        "coverage_discount": _flag(
            "X|auto", _PENALISED_RULES, "How much less a narrow rule is charged."
        ),
        "interaction_cost": _flag("X", CHOQUET, "The extra penalty on a term's further criteria."),
    },
    "Classes": {
        "positive_class": _flag(LABEL, _CLASSIFIERS, "The class that a high score means."),
        "class_order": _flag(
            LABELS, ("classifier", "choquistic"), "The classes from lowest to highest."
        ),
        "class_weight": _flag(WEIGHTS, _CLASSIFIERS, "A class's weight. Repeatable."),
        "threshold": _flag(
            "NAME", _RULE_CLASSIFIERS, "middle or zero.", choquistic="bounded or free."
        ),
        "log_odds": _flag(SWITCH, "classifier", "Leave the classes unweighted, for true log-odds."),
    },
    "Rules": {
        "max_rules": _flag("N|none", RULES, "The most rules in the model."),
        "max_degree": _flag("N|auto|none", RULES, "The most conditions in a rule."),
        "points": _flag("N|none", "classifier", "Whole-number weights of at most this size."),
        "min_coverage": _flag("X", RULES, "The least share of rows that a rule covers."),
        "min_purity": _flag(
            "X", _RULE_CLASSIFIERS, "The least share of a rule's rows in its class."
        ),
        "signed": _flag(SWITCH, ("regressor", "lar"), "Allow negative weights."),
        "linear": _flag(SWITCH, _PENALISED_RULES, "Allow clipped linear terms beside the rules."),
    },
    "The capacity": {
        "k": _flag("N|auto|none", CHOQUET, "The most criteria that interact."),
        "constraints": _flag("NAME", CHOQUET, "orig, ai, aii, minmax or observed."),
        "form": _flag("NAME", "choquistic", "convex or paper.", pricing="tight or paper."),
        "min_importance": _flag(
            "X|auto", "choquet-pairs", "The least Shapley value of any column."
        ),
        "more_important": _flag(STATEMENTS, CHOQUET, "A matters at least as much. Repeatable."),
        "complements": _flag(STATEMENTS, CHOQUET, "A and B count most together. Repeatable."),
        "substitutes": _flag(STATEMENTS, CHOQUET, "A and B can replace each other. Repeatable."),
    },
    "Columns": {
        "directions": Flag(
            ORDERS,
            {
                RULES: "1 if more must never lower the score, or -1. Repeatable.",
                CHOQUET: "1 if more raises the score, -1, or low,...,high. Repeatable.",
            },
        ),
        "exclude": _flag(COLUMNS, RULES, "Columns that no rule may use."),
        "max_cuts": _flag(
            "N|auto|none", RULES, "The most thresholds on a column; or coarse, fine."
        ),
        "cuts": _flag(CUTS, RULES, "Your own thresholds on a column. Repeatable."),
        "is_missing": _flag(SWITCH, RULES, "Allow 'a is missing'; on under a smooth loss."),
        "category_sets": _flag(SWITCH, RULES, "Allow 'a in {b, c}'; on under a smooth loss."),
        "scale": _flag("NAME", CHOQUET, "minmax, quantile, learned or none."),
        "blanks": _flag("NAME", CHOQUET, "learned or median: where a blank lies on its scale."),
        "special": Flag(
            CUTS,
            {
                RULES: "Codes that measure nothing, each with its own band. Repeatable.",
                CHOQUET: "Codes that measure nothing; auto or none. Repeatable.",
            },
        ),
        "level_groups": _flag(LEVELS, RULES, "Levels that are never split. Repeatable."),
        "pool_levels": _flag(SWITCH, CHOQUET, "Pool categories that the target cannot tell apart."),
        "pull": _flag("X|auto", CHOQUET, "How near learned utilities stay to the quantile scale."),
        "knots": _flag(CUTS, CHOQUET, "Where a column's learned utility may bend. Repeatable."),
    },
    "Solving": {
        "solver": _flag("NAME", ALL, "One of 'lpmodels solvers', a Pyomo name or a path."),
        "solver_options": _flag(PAIRS, ALL, "An option for the solver. Repeatable."),
        "pricing": Flag(
            "NAME",
            {
                RULES: "The search for rules: auto, bnb, beam or a MILP solver.",
                CHOQUET: "The search for terms: bnb or a MILP solver.",
            },
        ),
        "gap": _flag("X|auto", RULES, "The relative gap at which to stop."),
        "time_limit": _flag("SECONDS", ALL, "Stop then, with the best model so far."),
        "max_iter": _flag("N", ALL, "The most rounds or iterations."),
        "warm": _flag(SWITCH, ALL, "--no-warm runs the plain loop on the Pyomo model."),
        "n_jobs": _flag("N", ALL, "The threads for folds, classes and searches; -1 is all."),
        "random_state": _flag("N", ALL, "The seed."),
        "verbose": _flag(SWITCH, ALL, "Show progress on standard error; on unless turned off."),
    },
}
FLAGS = {name: flag for group in GROUPS.values() for name, flag in group.items()}


def spelling(name: str) -> str:
    return "--" + name.replace("_", "-")


def listed(typed: Sequence[str] | None, known: Container[str]) -> list[str]:
    """A flag that is repeated, or has commas, or both. A ``known`` name may hold commas itself."""
    return [
        word.strip()
        for text in typed or ()
        for word in ([text] if text in known else text.split(","))
    ]


def with_flags(command: Callable[..., None]) -> Callable[..., None]:
    """Show typer every flag in place of the command's ``**flags``."""
    signature = inspect.signature(command)
    own = [p for p in signature.parameters.values() if p.kind != p.VAR_KEYWORD]
    added = [
        inspect.Parameter(
            name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=_annotation(name, flag)
        )
        for name, flag in FLAGS.items()
    ]
    command.__signature__ = signature.replace(parameters=own + added)  # type: ignore[attr-defined]
    return command


def _annotation(name: str, flag: Flag) -> Any:
    if flag.takes == SWITCH:
        both = f"{spelling(name)}/{spelling('no_' + name)}"
        return Annotated[bool | None, typer.Option(both, help=flag.help(None))]
    option = typer.Option(spelling(name), metavar=flag.takes, help=flag.help(None))
    if flag.takes in (PAIRS, ORDERS, CUTS, LEVELS, STATEMENTS, WEIGHTS, LABELS, COLUMNS):
        return Annotated[list[str] | None, option]
    return Annotated[str | None, option]


def given_parameters(flags: dict[str, Any], accepted: Collection[str], model: str) -> dict:
    """The flags that the user typed, as Python values. Each must be among ``accepted``."""
    given = {name: typed for name, typed in flags.items() if typed is not None}
    for name in given:
        if name not in accepted:
            known = ", ".join(spelling(other) for other in FLAGS if FLAGS[other].help(model))
            raise ValueError(f"{spelling(name)} does not apply to {model}, which takes {known}.")
    return {name: _parameter(name, typed) for name, typed in given.items()}


def _parameter(name: str, typed: bool | str | list[str]) -> Any:
    if isinstance(typed, bool):
        return typed
    takes = FLAGS[name].takes
    if takes in (LABEL, LABELS, COLUMNS):
        return typed
    if isinstance(typed, str):
        return None if typed.lower() == "none" else _value(typed)
    if takes == STATEMENTS:
        entries = [[word.strip() for word in text.split(",")] for text in typed]
        return [(*words[:2], *map(_value, words[2:])) for words in entries]
    if takes == LEVELS:
        return _groups(name, typed)
    if [text.lower() for text in typed] in (["auto"], ["none"], ["balanced"]):
        return _parameter(name, typed[0].lower())
    texts = (text.split(",") if _SEVERAL.fullmatch(text) else [text] for text in typed)
    pairs = [text.rpartition("=") for several in texts for text in several]
    for key, _, value in pairs:
        if not key:
            raise ValueError(f"{spelling(name)} takes {takes}, not {value!r}.")
    read = {ORDERS: _order, CUTS: _values}.get(takes, _value)
    return {key.strip(): read(value.strip()) for key, _, value in pairs}


def _groups(name: str, typed: list[str]) -> dict[str, list[list[str]]]:
    """A level may hold an equals sign, or a comma if it is in double quotes."""
    groups: dict[str, list[list[str]]] = {}
    for text in typed:
        column, _, levels = text.partition("=")
        if not column or not levels:
            raise ValueError(f"{spelling(name)} takes {LEVELS}, not {text!r}.")
        [group] = csv.reader([levels], skipinitialspace=True)
        groups.setdefault(column.strip(), []).append([level.strip() for level in group])
    return groups


def _order(text: str) -> Any:
    """A number, or a list of categories, which stay text until the table is read."""
    return [word.strip() for word in text.split(",")] if "," in text else _value(text)


def _values(text: str) -> Any:
    return [_value(word.strip()) for word in text.split(",")] if text else []


def _value(text: str) -> Any:
    for number in (int, float):
        with suppress(ValueError):
            return number(text)
    return {"true": True, "false": False}.get(text.lower(), text)
