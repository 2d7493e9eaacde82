"""``lpmodels fit``."""

from pathlib import Path
from typing import Annotated, Any

import typer

import lpmodels
from lpmodels.cli.data import (
    Data,
    Drop,
    Target,
    open_data,
    require_columns,
    training_rows,
    with_reading_flags,
)
from lpmodels.cli.estimators import (
    new_estimator,
    nonlinear_kind,
    require_two_classes,
)
from lpmodels.cli.events import Event, Time, follow_up
from lpmodels.cli.flags import listed, with_flags
from lpmodels.cli.json_result import AsJson, to_json
from lpmodels.cli.outputs import check_outputs, export_files
from lpmodels.cli.pairs import Id, PairsFile, check_pairs_flags, judged_rows
from lpmodels.fitted.kinds import KINDS, ModelName
from lpmodels.solvers.result import Status
from lpmodels.tables.options import Options


@with_reading_flags
@with_flags
def fit(
    model: Annotated[ModelName, typer.Argument(metavar="MODEL")],
    data: Data,
    options: Options,
    target: Target = None,
    time: Time = None,
    event: Event = None,
    drop: Drop = None,
    pairs: PairsFile = None,
    key: Id = None,
    groups: Annotated[
        str | None,
        typer.Option(metavar="COLUMN", help="Each row's subject. Folds keep a subject together."),
    ] = None,
    save: Annotated[
        Path | None, typer.Option(metavar="MODEL.json", help="Also save the fitted model.")
    ] = None,
    report: Annotated[
        Path | None,
        typer.Option(metavar="PAGE.html", help="Also write a report, with held-out performance."),
    ] = None,
    test: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="Other rows for the report to score, read like DATA."),
    ] = None,
    by: Annotated[
        str | None,
        typer.Option(metavar="COLUMN", help="Break the report down by it, even if it is dropped."),
    ] = None,
    export: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Also write the fitted model as .lp, .mps or .nl."),
    ] = None,
    certificate: Annotated[
        bool, typer.Option(help="With --save, keep the duals, which tell of each training row.")
    ] = False,
    ranks: Annotated[
        bool,
        typer.Option(
            "--ranks", help="choquet-pairs: also print each row's possible ranks, and what to ask."
        ),
    ] = False,
    as_json: AsJson = False,
    **flags: Any,
) -> None:
    """Fit a model to a table and print it.

    classifier and regressor are made of rules. So are survival, for the time to an event, margin,
    the large-margin classifier, and lar, the regression by least absolute residuals. choquistic is
    a monotone classifier built on the Choquet integral, choquet-scores fits that integral to
    overall scores, and choquet-pairs to pairwise judgements.

    'lpmodels fit MODEL --help' shows the flags of one model.
    """
    from lpmodels.cli.known_columns import remember_reading
    from lpmodels.cli.labels import with_labels
    from lpmodels.cli.report import check_report_tables, scored_rows, with_column, with_subjects

    estimator = new_estimator(model, flags)
    exported = export_files(export, nonlinear_kind(estimator)) if export else []
    if certificate and KINDS[model].family != "rules":
        raise ValueError(f"--certificate does not apply to {model}, whose solution is its proof.")
    if certificate and not save:
        raise ValueError("--certificate goes into the saved model. Give --save MODEL.json too.")
    if (test or by) and not report:
        raise ValueError("--test and --by shape the report. Give --report PAGE.html too.")
    check_pairs_flags(KINDS[model].target == "pairs", pairs, key, target)
    followed = follow_up(KINDS[model].target == "events", time, event, target)
    if ranks and not pairs:
        raise ValueError("--ranks applies to choquet-pairs only.")
    if pairs and (test or by):
        raise ValueError("--test and --by need a target, and choquet-pairs has none.")
    for source in filter(None, (data, test, pairs)):
        check_outputs([path for path in (save, report, *exported) if path], source)
    cells = open_data(data, options)
    if pairs:
        X, y, subjects = judged_rows(cells, pairs, key, listed(drop, cells.frame), groups)
    else:
        left_out = [*(drop or []), *require_columns(cells, [groups] if groups else [], "--groups")]
        if followed:
            X, y = followed.training_rows(cells, left_out)
        else:
            X, y = training_rows(cells, target, left_out, regression=not KINDS[model].classifies)
        subjects = cells.inferred(groups).loc[y.index] if groups else None
    later = open_data(test, options) if test else None
    if report and not pairs:
        check_report_tables(cells, later, followed or [y.name], by)
    estimator.set_params(**with_labels(estimator.get_params(), X, y))
    if export and KINDS[model].estimator == "LADClassifier":
        require_two_classes(estimator, y)
    estimator.fit(X, y, groups=subjects)
    remember_reading(estimator, cells, followed)
    if save:  # first, so that a closed pipe does not lose the fit
        lpmodels.save(estimator, save, certificate=certificate)
    if ranks and estimator.status_ != Status.INTERRUPTED:
        _print_with_ranks(estimator, model, X, y, as_json)
    else:
        typer.echo(to_json(estimator, model) if as_json else estimator.summary())
    if export:
        lpmodels.export(estimator.to_pyomo(), export)
    if estimator.status_ == Status.INTERRUPTED:
        raise typer.Exit(130)
    if report:
        rows = None
        if later is not None:
            scored = scored_rows(estimator, later, followed or y.name, by)
            rows = with_subjects(scored, later, X, groups)
        X = with_column(X, cells, by)
        lpmodels.write_report(estimator, X, y, report, groups=subjects, test=rows, by=by)


def _print_with_ranks(ranker: Any, model: str, X: Any, pairs: Any, as_json: bool) -> None:
    from lpmodels.cli.ranks import ranks_json, ranks_text
    from lpmodels.reports.ranks import rank_findings

    if not as_json:
        typer.echo(ranker.summary())  # before the searches, which may be long
    found = rank_findings(ranker, X, pairs, None, ranker.time_limit)
    typer.echo(to_json(ranker, model, ranks=ranks_json(found)) if as_json else ranks_text(found))
