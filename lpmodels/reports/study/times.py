"""Success, time and objective of methods that all attempted the same instances."""

import re
from collections.abc import Iterator
from functools import partial

import pandas as pd

from lpmodels.reports.study.figures import Plot, draw_growth, draw_profile
from lpmodels.reports.study.instances import column_generation, instance_table
from lpmodels.reports.study.notes import solved_meaning
from lpmodels.reports.study.runs import TOLERANCE, data_labels
from lpmodels.reports.study.statistics import (
    SHIFT,
    charged,
    performance_ratios,
    shifted_geometric_mean,
)
from lpmodels.reports.study.tables import Table, spreads

_CLOCKS = {"solve_seconds": "Solve time", "seconds": "Total time", "cpu_seconds": "CPU time"}


def comparison(group: str, runs: pd.DataFrame, rounds: pd.DataFrame) -> Iterator[Table | Plot]:
    """Solve time is the clock, unless some success has only a total."""
    stem = re.sub(r"[^a-z0-9]+", "-", group.lower())
    apart = runs["solve_seconds"].notna()
    clock = "solve_seconds" if apart.any() and apart[runs["success"]].all() else "seconds"
    runs = runs.assign(charged=charged(runs, clock), data=data_labels(runs), source=runs["data"])
    if runs["charged"].notna().all():
        yield _means(stem, group, runs, clock)
        yield from _seeds(stem, group, runs, clock)
        if runs["success"].any():
            yield from _profile(stem, group, runs)
            # A run that ended by itself shows how time grows, whatever it proved.
            ended = runs["outcome"].isin(["unproved", "flagged"]) & (runs[clock] > 0)
            runs["spent"] = runs["charged"].mask(ended, runs[clock])
            yield from _growth(stem, group, runs, "rows", "data", "sample")
            yield from _growth(stem, group, runs, "attributes", "source", "attributes")
    yield instance_table(stem, group, runs, clock, _CLOCKS[clock])
    yield from column_generation(stem, group, runs, rounds)
    tabular = runs[(runs["source"] != "") & (runs["problem"] != "file")]
    for name in (clock, "cpu_seconds"):
        if tabular[name].notna().any():
            yield _times(stem, group, tabular, name)
    if runs["best"].notna().any() and runs["method"].nunique() > 1:
        yield _misses(stem, group, runs[runs["best"].notna()])


def _means(stem: str, group: str, runs: pd.DataFrame, clock: str) -> Table:
    methods = runs.groupby("method", sort=False)
    seconds = runs.groupby(["method", "instance"])["charged"].mean()
    means = seconds.groupby("method").agg(shifted_geometric_mean)
    frame = methods.agg(runs=("success", "size"), successes=("success", "sum"))
    frame["shifted geometric mean (s)"] = means
    frame["ratio to best"] = means / means.min()
    frame["mean build (s)"] = methods["build_seconds"].mean()
    frame["mean CPU (s)"] = methods["cpu_seconds"].mean()
    note = (
        f"Instances: {runs['instance'].nunique()}. The shift is {SHIFT:g} s. A success is solved, "
        "a local match or fitted; any other run is charged the time limit"
    )
    note += "." if runs["time_limit"].notna().all() else ", or without one the longest time seen."
    note += f" Solved: {solved_meaning(runs)}."
    shown = frame.dropna(axis=1, how="all").reset_index()
    return Table(f"{stem}-means", f"{_CLOCKS[clock]}, {group}", shown, note=note)


def _seeds(stem: str, group: str, runs: pd.DataFrame, clock: str) -> Iterator[Table]:
    """How far the seed alone moves a method's time, on instances that it leaves unchanged."""
    seconds = runs.pivot_table("charged", ["instance", "method"], "seed")
    seconds = seconds[seconds.count(axis=1) > 1].dropna(axis=1, how="all")
    seconds = seconds[seconds.notna().all(axis=1).groupby("instance").transform("all")]
    if seconds.empty:
        return
    means = seconds.groupby("method").agg(shifted_geometric_mean)
    ratios = (seconds.max(axis=1) / seconds.min(axis=1)).groupby("method")
    frame = pd.DataFrame(
        {
            "instances": ratios.size(),
            "quickest seed (s)": means.min(axis=1),
            "slowest seed (s)": means.max(axis=1),
            "standard deviation (s)": means.std(axis=1),
            "largest ratio": ratios.max(),
        }
    )
    shown = frame.reindex(runs["method"].unique()).dropna().rename_axis("method").reset_index()
    note = (
        "A seed's time is its shifted geometric mean over the instances that had every seed. "
        "The ratio is of the slowest seed to the quickest on one instance. "
        "A run that is not a success is charged as in the means."
    )
    caption = f"{_CLOCKS[clock]} over {seconds.shape[1]} seeds, {group}"
    yield Table(f"{stem}-seeds", caption, shown, note=note)


def _times(stem: str, group: str, runs: pd.DataFrame, clock: str) -> Table:
    """The choquistic paper's Table 3."""
    cells = runs.assign(time=runs[clock], failure=~runs["success"]).groupby(
        ["data", "method", "sample"], sort=False
    )
    numbers = cells.agg(
        mean=("time", "mean"),
        sd=("time", "std"),
        runs=("time", "size"),
        failures=("failure", "sum"),
    ).reset_index()
    marks = [f" ({count} unsolved)" if count else "" for count in numbers["failures"]]
    texts = [(a + b).strip() for a, b in zip(spreads(numbers, ".3f"), marks, strict=True)]
    shown = numbers.assign(text=texts).pivot(
        index=["data", "method"], columns="sample", values="text"
    )
    order = {name: list(runs[name].unique()) for name in ("data", "method", "sample")}
    shown = shown.sort_index(key=lambda level: level.map(order[level.name].index))[order["sample"]]
    shown.columns = ["all rows" if sample in ("", "1") else f"sample {sample}" for sample in shown]
    return Table(
        f"{stem}-{clock.replace('_', '-')}",
        f"{_CLOCKS[clock]} in seconds by data and sample, {group}",
        shown.reset_index(),
        labels=2,
        note="Mean ± standard deviation of the times measured, over instances and seeds. An "
        "unsolved run is any that is not a success; it counts here only if it left a time.",
        numbers=numbers,
    )


def _misses(stem: str, group: str, runs: pd.DataFrame) -> Table:
    allowed = TOLERANCE + runs["gap"].fillna(0) * runs["objective"].abs() / (1 + runs["best"].abs())
    runs = runs.assign(worse=runs["distance"] > allowed, none=runs["distance"].isna())
    methods = runs.groupby("method", sort=False)
    frame = methods.agg(runs=("worse", "size"), worse=("worse", "sum"))
    frame["no feasible point"] = methods["none"].sum()
    frame["missed (%)"] = 100 * (frame["worse"] + frame["no feasible point"]) / frame["runs"]
    frame["largest distance"] = methods["distance"].max()
    note = (
        "The distance is from the best known objective of the instance, over 1 plus that "
        f"objective's size. A run is worse if it is over {TOLERANCE:g} beyond the study's gap."
    )
    caption = f"Misses of the best known objective, {group}"
    return Table(f"{stem}-misses", caption, frame.reset_index(), note=note)


def _profile(stem: str, group: str, runs: pd.DataFrame) -> Iterator[Plot]:
    ratios = performance_ratios(runs)
    if min(ratios.shape) > 1 and (ratios == 1).any(axis=None):
        caption = f"Performance profile, {group}, on {len(ratios)} instances. Higher is faster."
        yield Plot(f"{stem}-profile", caption, list(ratios), partial(draw_profile, ratios))


def _growth(
    stem: str, group: str, runs: pd.DataFrame, size: str, data: str, factor: str
) -> Iterator[Plot]:
    """A figure for each data set on which ``factor`` varies, or else one across data sets."""
    runs = runs.dropna(subset=size)
    # The folds of one sample differ by a row or so, and make one point.
    runs = runs.assign(**{size: runs.groupby([data, factor])[size].transform("mean").round()})
    parts = [(name, own) for name, own in runs.groupby(data, sort=False) if own[size].nunique() > 1]
    if not parts and runs[size].nunique() > 1 and runs["method"].nunique() > 1:
        parts = [("all data sets", runs)]
    for number, (name, own) in enumerate(parts, 1):
        points, methods = own.groupby([size, "method"]), list(runs["method"].unique())
        seconds = points["spent"].mean().unstack()[methods]
        draw = partial(draw_growth, seconds, ~points["success"].all().unstack(fill_value=True))
        caption = f"Time against {size}, {group}, on {name}."
        if not own["success"].all():
            caption += " Hollow points include unsolved runs; those cut short count as the limit."
        yield Plot(f"{stem}-{size}-{number}", caption, methods, draw)
