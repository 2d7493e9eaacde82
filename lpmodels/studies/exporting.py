"""A study's instances as files for other solvers, with a manifest."""

from pathlib import Path

import pandas as pd

from lpmodels.common.files import write_atomically
from lpmodels.studies.claims import best_bounds, best_values, proved
from lpmodels.studies.executors import Perform
from lpmodels.studies.plan import Planned
from lpmodels.studies.results import FORMAT, write_table
from lpmodels.studies.runs import Row, as_json, digest, met_disk_fault

_FACTORS = ["instance", "problem", "data", "sample", "rows", "attributes", "seed", "fold"]
_SIZES = ["sense", "variables", "constraints", "nonzeros"]
_COLUMNS = ["format", "file", *_FACTORS, "parameters", *_SIZES, "best_known", "proved", "reason"]
_COLUMNS += ["name", "bound"]  # of format 2


def export_instances(
    plan: list[Planned], table: pd.DataFrame, folder: Path, perform: Perform
) -> None:
    """A file for each formulation of each instance, made from the run that did best on it."""
    facts = {"best_known": best_values, "bound": best_bounds, "proved": proved}
    table = table.assign(**{name: fact(table) for name, fact in facts.items()})
    usable = table.loc[[not plan[at].skip for at in table.index]].query("problem != 'estimator'")
    distance = (usable["objective"] - usable["best_known"]).abs()
    chosen: dict[str, int] = {}
    for place in distance.sort_values(kind="stable").index:
        formulation = digest(as_json(plan[place].formulation))[:6]
        name = f"{table.at[place, 'problem']}-{table.at[place, 'instance']}-{formulation}"
        chosen.setdefault(name, place)
    lines = {}
    for name, made in perform("export", {name: plan[at].run for name, at in chosen.items()}):
        known = table.loc[chosen[name], [*_FACTORS, "parameters", "name", *facts]]
        lines[chosen[name]] = [known.to_dict() | line for line in _written(folder, name, made)]
    rows = [line | {"format": FORMAT} for place in sorted(lines) for line in lines[place]]
    manifest = pd.DataFrame(rows, columns=_COLUMNS, dtype=object)
    write_table(manifest.where(manifest.notna(), ""), folder / "manifest.csv")


def _written(folder: Path, name: str, made: Row) -> list[Row]:
    if met_disk_fault(made):
        raise OSError(f"{name} cannot be exported. {made['reason']}")
    if "models" not in made:
        return [{"reason": made["reason"]}]
    lines, several = [], len(made["models"]) > 1
    for number, model in enumerate(made["models"], 1):
        stem = f"{name}-class{number}" if several else name
        for suffix, text in model["files"].items():
            write_atomically(folder / f"{stem}{suffix}", text)
        line = {"file": stem + model["suffix"]} | {size: model[size] for size in _SIZES}
        lines.append(line | ({"reason": "best_known is the sum over classes."} if several else {}))
    return lines
