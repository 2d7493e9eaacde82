"""What ``lpmodels fit choquet-pairs --ranks`` adds to the output."""

from typing import Any

import pandas as pd

from lpmodels.reports.ranks import RankFindings, rank_table


def ranks_text(found: RankFindings) -> str:
    parts = []
    if found.to_drop is not None:
        parts += ["No capacity meets all the pairs. Drop these", _text(found.to_drop, index=False)]
    if (table := rank_table(found)) is not None:
        parts += ["Ranks over all capacities that meet the pairs", _text(table, index=True)]
    if found.shares is not None:
        error = found.shares.attrs["error"]
        parts += [f"The share of each rank, with a standard error of at most {error:.2g}"]
        parts += [_text(found.shares, index=True)]
    if found.questions is not None and len(found.questions):
        parts += ["Ask next whether the first is better", _text(found.questions, index=False)]
    return "".join(f"\n{part}\n" for part in [*parts, *found.notes]).rstrip()


def ranks_json(found: RankFindings) -> dict[str, Any]:
    """A part that is missing is null."""
    rows = None
    if found.ranges is not None:
        table = found.ranges.rename_axis("row").reset_index()
        table["shares"] = None if found.shares is None else found.shares.to_numpy().tolist()
        rows = table.to_dict("records")
    return {
        "rows": rows,
        "tight": None if found.ranges is None else found.ranges.attrs["tight"],
        "error": None if found.shares is None else found.shares.attrs["error"],
        "questions": None if found.questions is None else found.questions.to_dict("records"),
        "drop": None if found.to_drop is None else found.to_drop.to_dict("records"),
        "notes": found.notes,
    }


def _text(table: pd.DataFrame, index: bool) -> str:
    return str(table.to_string(index=index, index_names=False, float_format="{:.2f}".format))
