"""A ranker's judgements: a second table, whose cells name rows of DATA."""

from typing import TYPE_CHECKING, Annotated

import typer

from lpmodels.cli.data import open_data, require_columns
from lpmodels.tables.options import Options

if TYPE_CHECKING:
    import pandas as pd

    from lpmodels.tables.cells import Cells

PairsFile = Annotated[
    str | None,
    typer.Option(
        "--pairs",
        metavar="FILE",
        help="choquet-pairs: a table with the columns better, worse and perhaps relation (> or =). "
        "'none' is no pairs, for a fit from statements alone.",
    ),
]
Id = Annotated[
    str | None,
    typer.Option(
        "--id",
        metavar="COLUMN",
        help="choquet-pairs: the column of DATA that --pairs refers to; by default the first.",
    ),
]


def check_pairs_flags(ranks: bool, pairs: str | None, key: str | None, target: str | None) -> None:
    if ranks and (pairs is None or target):
        raise ValueError("choquet-pairs learns from --pairs FILE, and takes no --target.")
    if not ranks and (pairs or key):
        raise ValueError("--pairs and --id apply to choquet-pairs only.")


def row_names(cells: "Cells", key: str | None) -> "pd.Series":
    """The column that names the rows."""
    [key] = require_columns(cells, [key or str(cells.frame.columns[0])], "--id")
    names = cells.written(key).rename(key)
    if (twice := names.duplicated()).any():
        raise ValueError(
            f"Column {key!r} must name each row once, but row {twice.idxmax()} repeats "
            f"{names[twice].iloc[0]!r}. Correct it, or name another column with --id."
        )
    return names


def read_pairs(
    path: str, names: "pd.Series", options: Options, groups: str | None = None
) -> tuple["pd.DataFrame", "pd.Series | None"]:
    """The pairs as labels in the index of ``names``, and their column ``groups``."""
    import pandas as pd

    from lpmodels.tables.levels import matching_levels

    if path == "none":
        if groups:
            raise ValueError("--groups names a column of --pairs, which is none. Leave it out.")
        return pd.DataFrame(columns=["better", "worse"]), None
    table = open_data(path, Options(encoding=options.encoding))
    headings = {str(heading).casefold(): heading for heading in table.frame}
    for name in filter(None, ("better", "worse", groups)):
        if name.casefold() not in headings:
            raise ValueError(f"--pairs needs a column {name!r}, and has {[*table.frame]}.")
    exact, folded = pd.Index(names), pd.Index(names.str.casefold())
    pairs = pd.DataFrame(index=table.frame.index)
    for end in ("better", "worse"):
        typed = table.written(headings[end])
        pairs[end] = exact.get_indexer(matching_levels(typed.tolist(), exact, "."))
        if folded.is_unique:
            pairs[end] = pairs[end].where(pairs[end] >= 0, folded.get_indexer(typed.str.casefold()))
        if (unknown := pairs[end] < 0).any():
            raise ValueError(
                f"Row {unknown.idxmax()} of --pairs names {typed[unknown].iloc[0]!r}, which is not "
                f"in the column {names.name!r} of DATA. Correct it, or name another with --id."
            )
    pairs["relation"] = ">"
    if "relation" in headings:
        pairs["relation"] = table.written(headings["relation"]).replace("", ">")
    faults = {
        "compares a row with itself": pairs.better == pairs.worse,
        "has a relation that is neither > nor =": ~pairs.relation.isin([">", "="]),
    }
    for fault, rows in faults.items():
        if rows.any():
            raise ValueError(f"Row {rows.idxmax()} of --pairs {fault}. Correct it.")
    for end in ("better", "worse"):
        pairs[end] = names.index[pairs[end]]
    return pairs, table.inferred(headings[groups.casefold()]) if groups else None


def judged_rows(
    cells: "Cells", path: str, key: str | None, drop: list[str], groups: str | None = None
) -> tuple["pd.DataFrame", "pd.DataFrame", "pd.Series | None"]:
    """X, whose index holds the rows' names, the pairs, and their groups."""
    names = row_names(cells, key)
    left_out = [names.name, *require_columns(cells, drop, "--drop")]
    X = cells.table([name for name in cells.frame if name not in left_out])
    return X.set_axis(names), *read_pairs(path, names.set_axis(names), cells.options, groups)
