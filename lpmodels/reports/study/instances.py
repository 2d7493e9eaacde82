"""Tables with a row an instance, and the course of column generation on the longest ones."""

from collections.abc import Iterator
from functools import partial

import pandas as pd

from lpmodels.reports.study.figures import Plot, draw_bounds
from lpmodels.reports.study.notes import solved_meaning
from lpmodels.reports.study.tables import Table, spreads

_MOST_PLOTS = 4  # for a group of instances


def instance_table(stem: str, group: str, runs: pd.DataFrame, clock: str, title: str) -> Table:
    numbers = _cells(runs, {clock: "mean", "nodes": "mean", "final_gap": "max"})
    cells = runs.groupby(["instance", "method"], sort=False)
    numbers["sd"], numbers["successes"] = cells[clock].std(), cells["success"].sum()
    numbers["final_gap"] = numbers["final_gap"].where(cells["final_gap"].count() == cells.size())
    unsolved = runs[~runs["outcome"].isin(["solved", "fitted"])]
    outcomes = unsolved.groupby(["instance", "method"])["outcome"].agg(list)
    times = spreads(numbers.rename(columns={clock: "mean"}), ".3f")
    measures = {
        "time (s)": [
            f"{time} {_shortfall(outcomes.get(cell, []), count)}".strip()
            for time, (cell, count) in zip(times, numbers["runs"].items(), strict=True)
        ],
        "gap (%)": (100 * numbers["final_gap"]).map(_percentage, na_action="ignore"),
        "nodes": numbers["nodes"].map("{:.0f}".format, na_action="ignore"),
    }
    best = runs["best"].map("{:z.7g}".format, na_action="ignore").astype(object)
    best = best.mask(runs["verdict"] != "", runs["verdict"])
    note = f"Solved: {solved_meaning(runs)}. An unsolved run has its outcome in brackets."
    if runs["final_gap"].notna().any():
        note += " The gap is between a run's own objective and bound, and blank if one is missing."
    if (numbers["runs"] > 1).any():
        note += " Over seeds: the time's mean ± standard deviation, the largest gap, mean nodes."
    labels = {"instance": runs["name"], "best known": best}
    shown = _side_by_side(runs, labels, pd.DataFrame(measures, numbers.index))
    caption, labelled = f"{title} by instance, {group}", shown[""].shape[1]
    return Table(f"{stem}-instances", caption, shown, labelled, note, numbers.reset_index())


def column_generation(
    stem: str, group: str, runs: pd.DataFrame, rounds: pd.DataFrame
) -> Iterator[Table | Plot]:
    runs = runs.dropna(subset="rounds")
    if runs.empty:
        return
    numbers = _cells(runs, dict.fromkeys(["rounds", "master_seconds", "pricing_seconds"], "mean"))
    measures = {
        "rounds": numbers["rounds"].round(1),
        "master (s)": numbers["master_seconds"].map("{:.3f}".format, na_action="ignore"),
        "pricing (s)": numbers["pricing_seconds"].map("{:.3f}".format, na_action="ignore"),
    }
    yield Table(
        f"{stem}-rounds",
        f"Column generation by instance, {group}",
        _side_by_side(runs, {"instance": runs["name"]}, pd.DataFrame(measures)),
        note="Means over seeds." if (numbers["runs"] > 1).any() else "",
        numbers=numbers.reset_index(),
    )
    bounded = runs[runs["run"].isin(rounds.dropna(subset="bound")["run"])]
    firsts = bounded.drop_duplicates(["instance", "method"])
    longest = firsts.groupby("instance", sort=False)["seconds"].max().nlargest(_MOST_PLOTS)
    for number, instance in enumerate(longest.index, 1):
        own = firsts[firsts["instance"] == instance]
        draw = partial(draw_bounds, [rounds[rounds["run"] == run] for run in own["run"]])
        caption = f"Bound against time on {own['name'].iloc[0]}. Shading reaches the objective."
        caption += " Each method's first seed is shown." if len(bounded) > len(firsts) else ""
        yield Plot(f"{stem}-bound-{number}", caption, list(own["method"]), draw)


def _cells(runs: pd.DataFrame, summaries: dict[str, str]) -> pd.DataFrame:
    """A row for each instance and method, which sums up its seeds."""
    return runs.groupby(["instance", "method"], sort=False).agg(
        name=("name", "first"),
        runs=("name", "size"),
        **{column: (column, summary) for column, summary in summaries.items()},
    )


def _side_by_side(
    runs: pd.DataFrame, labels: dict[str, pd.Series], measures: pd.DataFrame
) -> pd.DataFrame:
    """A row an instance: its labels, then each method's measures. Empty ones are left out."""
    left = pd.DataFrame(labels).groupby(runs["instance"], sort=False).first()
    measures = measures.dropna(axis=1, how="all")
    methods = {method: measures.xs(method, level="method") for method in runs["method"].unique()}
    return pd.concat({"": left.dropna(axis=1, how="all"), **methods}, axis=1).loc[left.index]


def _shortfall(outcomes: list[str], runs: int) -> str:
    if not outcomes:
        return ""
    share = f"{len(outcomes)}/{runs} " if runs > 1 else ""
    return f"({share}{', '.join(dict.fromkeys(outcomes))})"


def _percentage(value: float) -> str:
    if value == 0:
        return "0"
    return "<0.01" if 0 < value < 0.01 else f"{value:z.2f}"
