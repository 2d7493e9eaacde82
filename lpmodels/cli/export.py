"""``lpmodels export``."""

import warnings
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

import lpmodels
from lpmodels.cli.arguments import Data, Target, check_export_path, new_estimator, read_data
from lpmodels.cli.flags import given_parameters, with_flags

_SCALING = ("scale", "directions")
_FORMULATION = ("constraints", "k", "form", "penalty", "threshold")


@with_flags
def export(
    problem: Annotated[
        Literal["choquistic", "margin", "lar", "pricing"], typer.Argument(metavar="PROBLEM")
    ],
    data: Data,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="Ends in .lp, .mps or .nl.")],
    target: Target = None,
    master: Annotated[
        Literal["margin", "lar"] | None,
        typer.Option(help="pricing: whose duals weigh the rows; by default margin."),
    ] = None,
    **flags: Any,
) -> None:
    """Write a model as a file for any solver.

    choquistic is built without solving. margin and lar are the master over the rules that a fit
    generates. pricing is the search for the next rule after --max-iter rounds, by default one.
    """
    if master and problem != "pricing":
        raise ValueError(f"--master applies to pricing only, not to {problem}.")
    check_export_path(file, problem)
    if problem == "choquistic":
        model = _choquistic(data, target, flags)
    elif problem == "pricing":
        model = _pricing(master or "margin", data, target, flags)
    else:
        estimator = new_estimator(problem)
        estimator.set_params(**given_parameters(flags, estimator.get_params(), problem))
        model = estimator.fit(*read_data(data, target)).to_pyomo()
    lpmodels.export(model, file)
    typer.echo(f"Wrote {file}: {model.nvariables()} variables, {model.nconstraints()} constraints.")


def _choquistic(data: str, target: str | None, flags: dict[str, Any]) -> Any:
    """The model that a fit with the same flags would solve."""
    from lpmodels.inputs.arrays import row_weights
    from lpmodels.inputs.classes import encode_classes

    given = given_parameters(flags, _SCALING + _FORMULATION, "export choquistic")
    settings = new_estimator("choquistic").get_params() | given
    X, y = read_data(data, target)
    classes, labels = encode_classes(y, row_weights(None, len(y)))
    if len(classes) > 2:
        raise ValueError(f"Column {y.name!r} has {len(classes)} classes. Merge them into two.")
    scaler = lpmodels.CriteriaScaler(**{name: settings[name] for name in _SCALING})
    criteria = scaler.set_output(transform="pandas").fit_transform(X, labels)
    return lpmodels.choquistic_model(
        criteria.loc[:, criteria.nunique() > 1],
        labels,
        **{name: settings[name] for name in _FORMULATION},
    )


def _pricing(master: str, data: str, target: str | None, flags: dict[str, Any]) -> Any:
    """The pricing problem that the duals of an early master pose."""
    import pandas as pd
    from sklearn.exceptions import ConvergenceWarning

    from lpmodels.inputs.parameters import check_choice
    from lpmodels.pricing.model import FORMS

    estimator = new_estimator(master).set_params(max_iter=1)
    given = given_parameters(flags, [*estimator.get_params(), "form"], f"pricing for {master}")
    form = given.pop("form", "tight")
    check_choice("form", form, FORMS)
    X, y = read_data(data, target)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # early on purpose
        model = estimator.set_params(**given).fit(X, y).to_pyomo()
    result = lpmodels.solve(model, estimator.solver, options=estimator.solver_options)
    if result.status != "optimal":
        raise lpmodels.SolverError(f"The master gave no duals: its solve ended as {result.status}.")
    binarizer = estimator.binarizer_
    B = pd.DataFrame(binarizer.transform(X), columns=binarizer.get_feature_names_out())
    weights = lpmodels.pricing_weights(model)
    return lpmodels.pricing_model(B, weights, max_degree=estimator.max_degree, form=form)
