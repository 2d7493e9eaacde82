"""Print a Markdown table of the speed and memory targets, and the hardware."""

import argparse
import warnings

from benchmarks import (
    boosting,
    budgets,
    building,
    cutting_stock,
    limits,
    milp,
    peers,
    ranges,
    size,
    utilities,
)
from benchmarks.measure import HEADER, hardware
from lpmodels import ModelWarning

BENCHMARKS = {
    "pricing": milp.pricing,
    "textbook": milp.textbook,
    "driver": cutting_stock.driver,
    "cover": milp.cover,
    "budget": budgets.budget,
    "points": budgets.points,
    "classifier": peers.classifier,
    "regressor": peers.regressor,
    "logistic": peers.logistic,
    "newton": peers.newton,
    "utilities": utilities.utilities,
    "ranges": ranges.ranges,
    "scaling": size.scaling,
    "large": size.large,
    "defaults": size.defaults,
    "boosting": boosting.tables,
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
    names = parser.parse_args().names or list(BENCHMARKS)
    if unknown := [name for name in names if name not in BENCHMARKS]:
        parser.error(f"there is no benchmark {unknown[0]!r}. Choose from {known}.")
    warnings.simplefilter("ignore", ModelWarning)  # the rows give each status that matters
    print(hardware(), HEADER, sep="\n\n")
    for name in names:
        for row in BENCHMARKS[name]():
            print("|", " | ".join(row), "|", flush=True)


if __name__ == "__main__":
    main()
