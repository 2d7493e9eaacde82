"""Prediction scores, compared across problems on the folds that methods share."""

from collections.abc import Iterator
from itertools import permutations

import pandas as pd

from lpmodels.reports.study.runs import SCORES, data_labels
from lpmodels.reports.study.statistics import LEVEL, borda, p_value
from lpmodels.reports.study.tables import Table, spreads

_LOWER_IS_BETTER = ("error_rate", "log_loss", "mean_absolute_error")
_OWN_RULE = " Each method predicts by its own decision rule, so a lead may come from that alone."
_DECISION_RULES = {
    "common_rule_balanced_accuracy": " Every method predicts the class whose probability is "
    "largest against its share of the training rows.",
    "error_rate": _OWN_RULE,
    "balanced_accuracy": _OWN_RULE,
}


def predictions(runs: pd.DataFrame) -> Iterator[Table]:
    runs = runs.dropna(subset=list(SCORES), how="all")
    if runs.empty:
        return
    data = data_labels(runs)
    sampled = (runs.groupby("data")["sample"].transform("nunique") > 1) & (runs["sample"] != "")
    ambiguous = runs.groupby("method")["problem"].transform("nunique") > 1
    runs = runs.assign(
        data=data.mask(sampled, data + ", sample " + runs["sample"]),
        method=runs["method"].mask(ambiguous, runs["problem"] + ": " + runs["method"]),
    )
    for score in SCORES:
        scored = runs.dropna(subset=score)
        methods = list(scored["method"].unique())
        folds = {
            name: own.pivot_table(score, ["seed", "fold"], "method")
            for name, own in scored.groupby("data", sort=False)
        }
        if folds:
            sign = -1 if score in _LOWER_IS_BETTER else 1
            yield _scores(score, sign, folds, methods)
            yield from _wins(score, sign, folds, methods)


def _scores(score: str, sign: int, folds: dict[str, pd.DataFrame], methods: list[str]) -> Table:
    """The choquistic paper's Table 2, and the tables of Bonates (2009) with Borda counts."""
    rows, numbers, complete = [], [], []
    for data, values in folds.items():
        shared = values.dropna().reindex(columns=methods)
        summary = pd.DataFrame({"mean": shared.mean(), "sd": shared.std(), "folds": shared.count()})
        rows.append([data, len(shared), *spreads(summary, "z.4f")])
        numbers += [[data, *row] for row in summary.dropna(subset="mean").itertuples()]
        if summary["mean"].notna().all():
            complete.append(summary["mean"])
    note = (
        "Mean ± standard deviation over the folds that the row's methods share; "
        f"the {'highest' if sign > 0 else 'lowest'} mean wins."
    )
    if len(complete) > 1:
        means = pd.DataFrame(complete)
        totals = [("Mean", means.mean(), "z.4f"), ("Borda count", borda(sign * means), "g")]
        for name, total, form in totals[: len(methods)]:
            rows.append([name, "", *(format(value, form) for value in total)])
            numbers += [[name, method, value, None, None] for method, value in total.items()]
        note += f" The summary covers the {len(complete)} data sets that every method has."
        if len(methods) > 1:
            note += f" Borda points run from 1 for the worst to {len(methods)} for the best."
    return Table(
        score.replace("_", "-"),
        score.replace("_", " ").capitalize(),
        pd.DataFrame(rows, columns=["data", "folds", *methods]),
        note=note + _DECISION_RULES.get(score, ""),
        numbers=pd.DataFrame(numbers, columns=["data", "method", "mean", "sd", "folds"]),
    )


def _wins(
    score: str, sign: int, folds: dict[str, pd.DataFrame], methods: list[str]
) -> Iterator[Table]:
    records = {}
    for pair in permutations(methods, 2):
        verdicts = [_verdict(sign * values, *pair) for values in folds.values()]
        record = [verdicts.count(verdict) for verdict in ("win", "loss", "tie")]
        if any(record):
            records[pair] = record
    if not records:
        return
    rows = [[a, *("-".join(map(str, records.get((a, b), []))) for b in methods)] for a in methods]
    yield Table(
        score.replace("_", "-") + "-wins",
        f"Wins-losses-ties of the row against the column, by {score.replace('_', ' ')}",
        pd.DataFrame(rows, columns=["method", *methods]),
        note=f"One verdict a data set, by a two-sided paired t-test at {1 - LEVEL:.0%} over the "
        "folds that the two share (two at least), with Nadeau and Bengio's correction for "
        "overlapping training sets in cross-validation and none for multiple comparisons."
        + _DECISION_RULES.get(score, ""),
        numbers=pd.DataFrame(
            [[*pair, *record] for pair, record in records.items()],
            columns=["method", "against", "wins", "losses", "ties"],
        ),
    )


def _verdict(merits: pd.DataFrame, method: str, rival: str) -> str | None:
    if method not in merits or rival not in merits:
        return None
    lead = (merits[method] - merits[rival]).dropna()
    if len(lead) < 2:
        return None
    if p_value(lead, merits.index.get_level_values("fold").nunique()) >= LEVEL:
        return "tie"
    return "win" if lead.mean() > 0 else "loss"
