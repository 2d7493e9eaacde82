"""Print a Markdown table of the speed and memory targets, and the hardware."""

import argparse
import os
import warnings
from collections.abc import Callable, Iterator
from functools import partial

from benchmarks import (
    boosting,
    budgets,
    building,
    cutting_stock,
    limits,
    milp,
    outcomes,
    peers,
    ranges,
    ranks,
    scorecards,
    size,
    survival,
    utilities,
)
from benchmarks.measure import HEADER, Row, hardware
from lpmodels import ModelWarning

BENCHMARKS: dict[str, Callable[..., Iterator[Row]]] = {
    "pricing": milp.pricing,
    "textbook": milp.textbook,
    "driver": cutting_stock.driver,
    "cover": milp.cover,
    "budget": budgets.budget,
    "points": budgets.points,
    "scorecards": scorecards.scorecards,
    "survival": survival.survival,
    "ordinal": outcomes.ordinal,
    "outcomes-time": outcomes.times,
    "classifier": peers.classifier,
    "regressor": peers.regressor,
    "logistic": peers.logistic,
    "newton": peers.newton,
    "utilities": utilities.utilities,
    "ranges": ranges.ranges,
    "ranks": ranks.times,
    "questions": ranks.questions,
    "scaling": size.scaling,
    "large": size.large,
    "defaults": size.defaults,
    "boosting": boosting.tables,
    "cores": boosting.cores,
    "million": boosting.million,
    "predict": boosting.predict,
    "help": peers.command_line,
    "time-limit": limits.overruns,
    "builders": building.builders,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    known = ", ".join(BENCHMARKS)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"{known}; by default all")
    parser.add_argument(
        "--optbinning",
        default=os.environ.get("LPMODELS_OPTBINNING"),
        metavar="PYTHON",
        help="for scorecards, a Python that has optbinning; by default LPMODELS_OPTBINNING",
    )
    parser.add_argument(
        "--sksurv",
        default=os.environ.get("LPMODELS_SKSURV"),
        metavar="PYTHON",
        help="for survival, a Python that has scikit-survival and lifelines; by default "
        "LPMODELS_SKSURV",
    )
    options = parser.parse_args()
    names = options.names or list(BENCHMARKS)
    if unknown := [name for name in names if name not in BENCHMARKS]:
        parser.error(f"there is no benchmark {unknown[0]!r}. Choose from {known}.")
    chosen = BENCHMARKS | {
        "scorecards": partial(scorecards.scorecards, options.optbinning),
        "survival": partial(survival.survival, options.sksurv),
    }
    warnings.simplefilter("ignore", ModelWarning)  # the rows give each status that matters
    print(hardware(), HEADER, sep="\n\n")
    for name in names:
        for row in chosen[name]():
            print("|", " | ".join(row), "|", flush=True)


if __name__ == "__main__":
    main()
