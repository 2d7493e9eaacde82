"""``lpmodels export``."""

import warnings
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

import lpmodels
from lpmodels.cli.data import Data, Drop, Target, open_data, training_rows, with_reading_flags
from lpmodels.cli.estimators import (
    new_estimator,
    nonlinear_kind,
    require_two_classes,
)
from lpmodels.cli.events import Event, Time, follow_up
from lpmodels.cli.flags import GROUPS, listed, spelling, with_flags
from lpmodels.cli.outputs import check_outputs, export_files
from lpmodels.cli.pairs import Id, PairsFile, check_pairs_flags, judged_rows
from lpmodels.fitted.kinds import KINDS
from lpmodels.tables.options import Options

_OF_A_FIT = [name for name in GROUPS["Solving"] if name != "verbose"]
if TYPE_CHECKING:
    from lpmodels.core.estimator import Estimator

    Problem = str
else:
    Problem = Literal[(*KINDS, "pricing")]


@with_reading_flags
@with_flags
def export(
    problem: Annotated[Problem, typer.Argument(metavar="PROBLEM")],
    data: Data,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="Ends in .lp, .mps or .nl.")],
    options: Options,
    target: Target = None,
    time: Time = None,
    event: Event = None,
    drop: Drop = None,
    pairs: PairsFile = None,
    key: Id = None,
    master: Annotated[
        Literal["margin", "lar", "classifier", "regressor"] | None,
        typer.Option(help="pricing: whose duals weigh the rows; by default margin."),
    ] = None,
    **flags: Any,
) -> None:
    """Write a model as a file for any solver.

    The Choquet models are built without solving. A rule model is its master over the rules that a
    fit generates. pricing is the search for the next rule after --max-iter rounds (default 1).
    """
    from lpmodels.cli.labels import with_labels

    if master and problem != "pricing":
        raise ValueError(f"--master applies to pricing only, not to {problem}.")
    kind = KINDS[(master or "margin") if problem == "pricing" else problem]
    form = flags.pop("form") if problem == "pricing" else None
    estimator = new_estimator(kind.name, flags)
    if kind.family == "choquet":
        _prepare_unsolved(estimator, flags)
    elif flags["threshold"] is not None:
        raise ValueError("--threshold places a fit's cut, which no exported model holds.")
    files = export_files(file, "" if problem == "pricing" else nonlinear_kind(estimator))
    check_outputs(files, data)
    check_pairs_flags(kind.target == "pairs", pairs, key, target)
    followed = follow_up(kind.target == "events", time, event, target)
    cells = open_data(data, options)
    if pairs:
        check_outputs(files, pairs)
        X, y, _ = judged_rows(cells, pairs, key, listed(drop, cells.frame))
    elif followed:
        X, y = followed.training_rows(cells, drop)
    else:
        X, y = training_rows(cells, target, drop, regression=not kind.classifies)
    if kind.classifies:
        require_two_classes(estimator, y)
    estimator.set_params(**with_labels(estimator.get_params(), X, y))
    if problem == "pricing":
        model = _pricing(estimator, X, y, form or "tight")
    elif kind.family == "choquet":
        model = estimator._starting_model(X, y)
    else:
        model = estimator.fit(X, y).to_pyomo()
    lpmodels.export(model, file)
    typer.echo(f"Wrote {file}: {model.nvariables()} variables, {model.nconstraints()} constraints.")


def _prepare_unsolved(estimator: "Estimator", flags: dict[str, Any]) -> None:
    """A Choquet model is unpenalised unless its flags say, and only tuning needs a solver."""
    if flags["penalty"] is None and flags["margin"] is None:
        estimator.set_params(penalty=0.0)
    if "auto" in (flags["penalty"], flags["k"]) or flags["scale"] == "learned":
        return
    for name in _OF_A_FIT:
        if flags[name] is not None:
            raise ValueError(
                f"{spelling(name)} does not apply to a model that is built without solving. "
                "Leave it out, or use fit with --export."
            )


def _pricing(estimator: "Estimator", X: Any, y: Any, form: str) -> Any:
    """The pricing problem that the duals of an early master pose."""
    import pandas as pd
    from sklearn.exceptions import ConvergenceWarning

    from lpmodels.inputs.parameters import check_choice
    from lpmodels.pricing.model import FORMS

    if estimator.max_iter is None:
        estimator.set_params(max_iter=1)
    check_choice("form", form, FORMS)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # early on purpose
        model = estimator.fit(X, y).to_pyomo()
    result = lpmodels.solve(model, estimator.solver, solver_options=estimator.solver_options)
    if result.status != "optimal":
        raise lpmodels.SolverError(f"The master gave no duals: its solve ended as {result.status}.")
    binarizer = estimator.binarizer_
    B = pd.DataFrame(binarizer.transform(X), columns=binarizer.get_feature_names_out())
    weights = lpmodels.pricing_weights(model)
    return lpmodels.pricing_model(B, weights, max_degree=estimator.max_degree_, form=form)
