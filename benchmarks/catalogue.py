"""Write instances/catalogue.csv and library.solu: each instance's size, value and bound.

The values come from this package's own algorithms, and so not from the solvers that a study on the
library compares.
"""

import math
from pathlib import Path
from typing import Any

import pandas as pd

import lpmodels as lp
from lpmodels.datasets import library
from lpmodels.studies.measuring import examine

FOLDER = Path(__file__).parents[1] / "instances"
SECONDS, GAP = 30, 1e-8


def best_known(instance: Any) -> tuple[float, float, str, str]:
    """The value, the bound, the status, and how they were got."""
    if isinstance(instance, library.Compact):
        result: Any = lp.solve(instance.model(), "branch-and-price", time_limit=SECONDS)
        return result.objective, result.bound, result.status, "branch-and-price"
    B, y = instance.data()
    if isinstance(instance, library.Pricing):
        best = lp.best_conjunction(B, y, max_degree=instance.degree, time_limit=SECONDS)
        return best.value, math.floor(best.bound + 1e-6), best.status, "bnb"
    fitted, how = _estimator(instance)
    fitted.set_params(time_limit=SECONDS).fit(B, y)
    return fitted.objective_, fitted.bound_, fitted.status_, how


def _estimator(instance: Any) -> tuple[Any, str]:
    if isinstance(instance, library.Choquistic):
        given: dict[str, Any] = {"k": 2, "scale": None, "threshold": "bounded"}
        fitted = lp.ChoquisticClassifier(penalty=library.CHOQUISTIC_PENALTY, **given)
        return fitted, "Newton's method on the convex form of CR-AII, with a dual bound"
    given, how = {"max_degree": instance.degree, "gap": GAP}, "column generation with bnb"
    if isinstance(instance, library.Cover):
        cover = lp.LADClassifier(loss="hamming", max_rules=instance.max_rules, **given)
        return cover, f"{how}, then HiGHS on the generated and listed columns"
    if isinstance(instance, library.LAR):
        return lp.LADRegressor(loss="absolute", penalty=instance.penalty, **given), how
    return lp.LADClassifier(nu=library.NU, **given), how


def main() -> None:
    rows, lines = [], []
    for name, instance in library.LIBRARY.items():
        value, bound, status, how = best_known(instance)
        sizes, proved = examine(instance.model(), solved=False), status == "optimal"
        rows.append(
            {"name": name}
            | {key: sizes[key] for key in ("sense", "variables", "constraints", "nonzeros")}
            | {"best_known": value, "bound": bound, "status": "optimal" if proved else "open"}
            | {"method": how if proved else f"{how}; stopped within {SECONDS} s"}
        )
        lines.append(f"={'opt' if proved else 'best'}= {name} {value:.10g}")
        lines += [] if proved else [f"=bestdual= {name} {bound:.10g}"]
        print(*rows[-1].values(), flush=True)
    pd.DataFrame(rows).to_csv(FOLDER / "catalogue.csv", index=False, float_format="%.10g")
    (FOLDER / "library.solu").write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
