"""The estimators' parameters as flags. A new parameter needs one line in ``FLAGS``.

A flag has no default and no range of its own: the estimator supplies the one and checks the other.
"""

import inspect
from collections.abc import Callable, Collection, Container, Sequence
from contextlib import suppress
from typing import Annotated, Any, NamedTuple

import typer

PAIRS = "NAME=VALUE"  # a flag that is repeated to fill a dict
ORDERS = "COLUMN=ORDER"  # likewise, and commas make a list
CUTS = "COLUMN=X,..."  # likewise, and always a list
WEIGHTS = "CLASS=X|balanced|none"  # like PAIRS
LABEL = "CLASS"  # these three stay as typed until the table is read
LABELS = "CLASS,..."
COLUMNS = "COLUMN,..."
STATEMENTS = "A,B[,MARGIN]"  # repeated to fill a list of pairs of columns
SWITCH = ""  # --name or --no-name


class Flag(NamedTuple):
    takes: str
    help: str


FLAGS = {
    "constraints": Flag("NAME", "choquistic: orig, ai, aii, minmax or observed."),
    "k": Flag("N|auto|none", "choquistic: the most criteria that interact."),
    "interaction_cost": Flag("X", "choquistic: the extra penalty on a term's further criteria."),
    "more_important": Flag(STATEMENTS, "choquistic: A matters at least as much as B. Repeatable."),
    "complements": Flag(STATEMENTS, "choquistic: A and B count most together. Repeatable."),
    "substitutes": Flag(STATEMENTS, "choquistic: A and B can replace each other. Repeatable."),
    "form": Flag("NAME", "choquistic: convex or paper. pricing: tight or paper."),
    "scale": Flag("NAME", "choquistic: the criteria's scale: minmax, quantile, learned or none."),
    "pull": Flag("X|auto", "choquistic: how near learned utilities stay to the quantile scale."),
    "knots": Flag(CUTS, "choquistic: where a column's learned utility may bend. Repeatable."),
    "directions": Flag(ORDERS, "choquistic: 1 if more raises y, -1 if less does, or low,...,high."),
    "penalty": Flag("X|auto", "The weight of the L1 penalty; in margin, of the logistic loss."),
    "margin": Flag("X|none", "choquet-pairs: meet every pair by this much, at the least variance."),
    "C": Flag("X", "margin: the cost of a violation."),
    "nu": Flag("X|auto", "margin: the share of rows that may violate the margin."),
    "threshold": Flag("NAME", "margin: middle or zero. choquistic: bounded or free."),
    "class_weight": Flag(WEIGHTS, "choquistic, margin: a class's weight. Repeat it for more."),
    "positive_class": Flag(LABEL, "choquistic, margin: the class that a high score means."),
    "class_order": Flag(LABELS, "choquistic: the classes from lowest to highest."),
    "loss": Flag("NAME", "margin: hinge, logistic, hamming. lar: absolute, huber, poisson. Etc."),
    "quantile": Flag("X", "lar: predict this quantile."),
    "delta": Flag("X|auto", "lar: the error at which Huber's loss turns linear."),
    "literal_cost": Flag("X|auto", "margin, lar: the extra penalty on a rule's conditions."),
    "coverage_discount": Flag("X|auto", "margin, lar: how much less a narrow rule is charged."),
    "log_odds": Flag(SWITCH, "margin: leave the classes unweighted, for true log-odds."),
    "signed": Flag(SWITCH, "lar: allow negative weights."),
    "linear": Flag(SWITCH, "margin, lar: allow clipped linear terms beside the rules."),
    "max_degree": Flag("N|auto|none", "margin, lar: the most conditions in a rule."),
    "max_cuts": Flag("N|auto|none", "margin, lar: the most thresholds on a column."),
    "cuts": Flag(CUTS, "margin, lar: your own thresholds on a column. Repeat it for more."),
    "is_missing": Flag(SWITCH, "margin, lar: allow 'a is missing'; on if the penalty is tuned."),
    "category_sets": Flag(SWITCH, "margin, lar: allow 'a in {b, c}'; on if the penalty is tuned."),
    "max_rules": Flag("N|none", "margin, lar: the most rules in the model."),
    "points": Flag("N|none", "margin: whole-number weights of at most this size."),
    "monotone": Flag(PAIRS, "margin, lar: COLUMN=1 if more must not lower the score, or -1."),
    "exclude": Flag(COLUMNS, "margin, lar: columns that no rule may use."),
    "min_coverage": Flag("X", "margin, lar: the least share of rows that a rule covers."),
    "min_purity": Flag("X", "margin: the least share of a rule's rows that are of its class."),
    "pricing": Flag("NAME", "The search for columns: bnb, beam or a MILP solver."),
    "gap": Flag("X|auto", "margin, lar: the relative gap at which to stop."),
    "solver": Flag("NAME", "One of 'lpmodels solvers', a Pyomo name or a path."),
    "solver_options": Flag(PAIRS, "An option for the solver. Repeat it for more."),
    "warm": Flag(SWITCH, "--no-warm runs the plain loop on the Pyomo model, with any solver."),
    "n_jobs": Flag("N", "The threads for folds and classes; -1 is all."),
    "time_limit": Flag("SECONDS", "Stop then, with the best model so far."),
    "max_iter": Flag("N", "The most rounds or iterations."),
    "random_state": Flag("N", "The seed."),
    "verbose": Flag(SWITCH, "Show progress on standard error; on unless turned off."),
}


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
        return Annotated[bool | None, typer.Option(both, help=flag.help)]
    option = typer.Option(spelling(name), metavar=flag.takes, help=flag.help)
    if flag.takes in (PAIRS, ORDERS, CUTS, STATEMENTS, WEIGHTS, LABELS, COLUMNS):
        return Annotated[list[str] | None, option]
    return Annotated[str | None, option]


def given_parameters(flags: dict[str, Any], accepted: Collection[str], owner: str) -> dict:
    """The flags that the user typed, as Python values. Each must be among ``accepted``."""
    given = {name: typed for name, typed in flags.items() if typed is not None}
    for name in given:
        if name not in accepted:
            known = ", ".join(spelling(other) for other in FLAGS if other in accepted)
            raise ValueError(f"{spelling(name)} does not apply to {owner}, which takes {known}.")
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
    if [text.lower() for text in typed] in (["auto"], ["none"], ["balanced"]):
        return _parameter(name, typed[0].lower())
    pairs = [text.rpartition("=") for text in typed]
    for key, _, value in pairs:
        if not key:
            raise ValueError(f"{spelling(name)} takes {takes}, not {value!r}.")
    read = {ORDERS: _order, CUTS: _values}.get(takes, _value)
    return {key.strip(): read(value.strip()) for key, _, value in pairs}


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
