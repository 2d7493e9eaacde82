"""``lpmodels export``."""

import warnings
from collections.abc import Collection
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

import lpmodels
from lpmodels.cli.data import Data, Drop, Target, open_data, training_rows, with_reading_flags
from lpmodels.cli.estimators import (
    new_estimator,
    nonlinear_kind,
    require_two_classes,
    with_slides_loss,
)
from lpmodels.cli.flags import given_parameters, listed, with_flags
from lpmodels.cli.outputs import check_outputs, export_files
from lpmodels.cli.pairs import Id, PairsFile, check_pairs_flags, judged_rows
from lpmodels.kinds import KINDS
from lpmodels.tables.options import Options

_SCALING = ("scale", "directions")
_STATEMENTS = ("more_important", "complements", "substitutes")
_FORMULATION = (
    "constraints",
    "k",
    "form",
    "penalty",
    "threshold",
    "interaction_cost",
    *_STATEMENTS,
)
if TYPE_CHECKING:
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
    drop: Drop = None,
    pairs: PairsFile = None,
    key: Id = None,
    master: Annotated[
        Literal["margin", "lar"] | None,
        typer.Option(help="pricing: whose duals weigh the rows; by default margin."),
    ] = None,
    **flags: Any,
) -> None:
    """Write a model as a file for any solver.

    The Choquet models are built without solving. margin and lar are the slides' master over the
    rules that a fit generates. pricing is the search for the next rule after --max-iter rounds
    (default 1).
    """
    if master and problem != "pricing":
        raise ValueError(f"--master applies to pricing only, not to {problem}.")
    check_outputs(export_files(file, problem if problem == "choquistic" else ""), data)
    fitted = (master or "margin") if problem == "pricing" else problem
    kind = KINDS[fitted]
    check_pairs_flags(kind.target == "pairs", pairs, key, target)
    cells = open_data(data, options)
    if pairs:
        check_outputs(export_files(file, ""), pairs)
        X, y, _ = judged_rows(cells, pairs, key, listed(drop, cells.frame))
    else:
        X, y = training_rows(cells, target, drop, regression=not kind.classifies)
    if kind.classifies:
        require_two_classes(y)
    if problem == "choquistic":
        model = _choquistic(X, y, flags)
    elif kind.family == "choquet":
        estimator = new_estimator(problem).set_params(penalty=0.0)
        estimator.set_params(**_given(flags, estimator.get_params(), problem, X, y))
        export_files(file, nonlinear_kind(estimator))
        model = estimator._starting_model(X, y)
    elif problem == "pricing":
        model = _pricing(fitted, X, y, flags)
    else:
        estimator = new_estimator(problem)
        given = _given(flags, estimator.get_params(), problem, X, y)
        export_files(file, nonlinear_kind(with_slides_loss(estimator.set_params(**given))))
        model = estimator.fit(X, y).to_pyomo()
    lpmodels.export(model, file)
    typer.echo(f"Wrote {file}: {model.nvariables()} variables, {model.nconstraints()} constraints.")


def _given(flags: dict[str, Any], accepted: Collection[str], owner: str, X: Any, y: Any) -> dict:
    from lpmodels.cli.labels import with_labels

    return with_labels(given_parameters(flags, accepted, owner), X, y)


def _choquistic(X: Any, y: Any, flags: dict[str, Any]) -> Any:
    """The model that a fit with the same flags would solve; unpenalised unless they say."""
    from lpmodels.inputs.arrays import row_weights
    from lpmodels.inputs.classes import encode_classes
    from lpmodels.inputs.columns import identifier_columns

    given = _given(flags, _SCALING + _FORMULATION, "export choquistic", X, y)
    if "auto" in (given.get("penalty"), given.get("k")):
        raise ValueError("Tuning takes a fit. Give a number, or use fit choquistic --export.")
    X = X.drop(columns=identifier_columns(X))
    _, labels = encode_classes(y, row_weights(None, len(y)))
    scaler = lpmodels.CriteriaScaler(**{name: given[name] for name in _SCALING if name in given})
    criteria = scaler.set_output(transform="pandas").fit_transform(X, labels)
    options: dict[str, Any] = {"constraints": "auto"}
    options |= {name: given[name] for name in _FORMULATION if name in given}
    return lpmodels.choquistic_model(criteria.loc[:, criteria.nunique() > 1], labels, **options)


def _pricing(master: str, X: Any, y: Any, flags: dict[str, Any]) -> Any:
    """The pricing problem that the duals of an early master pose."""
    import pandas as pd
    from sklearn.exceptions import ConvergenceWarning

    from lpmodels.inputs.parameters import check_choice
    from lpmodels.pricing.model import FORMS

    estimator = new_estimator(master).set_params(max_iter=1)
    given = _given(flags, [*estimator.get_params(), "form"], f"pricing for {master}", X, y)
    form = given.pop("form", "tight")
    check_choice("form", form, FORMS)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # early on purpose
        model = with_slides_loss(estimator.set_params(**given)).fit(X, y).to_pyomo()
    result = lpmodels.solve(model, estimator.solver, solver_options=estimator.solver_options)
    if result.status != "optimal":
        raise lpmodels.SolverError(f"The master gave no duals: its solve ended as {result.status}.")
    binarizer = estimator.binarizer_
    B = pd.DataFrame(binarizer.transform(X), columns=binarizer.get_feature_names_out())
    weights = lpmodels.pricing_weights(model)
    return lpmodels.pricing_model(B, weights, max_degree=estimator.max_degree_, form=form)
