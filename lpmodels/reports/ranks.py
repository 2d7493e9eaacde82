"""How sure a ranking is: its heat map, and what the report and the command line show."""

import warnings
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from lpmodels.choquet.ranker import ChoquetRanker
from lpmodels.core.estimator import Solving
from lpmodels.inputs.pairs import checked_pairs
from lpmodels.reports.figures import INK, embedded, label, prepared
from lpmodels.solvers.result import SolverError

_SIZE = (7.0, 5.0)
_MOST_DRAWN, _MOST_NUMBERED = 30, 12  # rows of the heat map
_MOST_REPORTED = 50  # rows; a report of more leaves out their ranges and shares
_REPORT_SECONDS = 20.0  # for each search of a report
_TOLERANCE, _QUESTIONS = 0.01, 5


def plot_acceptability(shares: pd.DataFrame, *, ax: Axes | None = None) -> Axes:
    """A heat map of each row's share of each rank, for the 30 rows of the best mean rank.

    Parameters
    ----------
    shares : DataFrame
        From ``ChoquetRanker.rank_acceptability``.
    ax : matplotlib Axes, optional
        Where to draw. By default, on a new figure.

    Returns
    -------
    matplotlib Axes
        The plot.

    Examples
    --------
    >>> import lpmodels as lp
    >>> X = [[1, 0], [0, 1], [0.5, 0.5]]
    >>> shares = lp.ChoquetRanker(directions=[1, 1]).fit(X, []).rank_acceptability(X)
    >>> lp.plot_acceptability(shares).figure.savefig("ranks.png")
    """
    if not isinstance(shares, pd.DataFrame) or shares.columns.name != "rank":
        raise ValueError("plot_acceptability takes the table of ranker.rank_acceptability(X).")
    ranks = shares.columns.to_numpy()
    shown = shares.iloc[np.argsort(shares.to_numpy() @ ranks, kind="stable")[:_MOST_DRAWN]]
    of_all = f": the first {len(shown)} of {len(shares)} rows" * (len(shown) < len(shares))
    ax, cells = prepared(ax, f"Rank acceptability{of_all}", _SIZE), shown.to_numpy()
    mesh = ax.pcolormesh(ranks, np.arange(len(shown)), cells, cmap="Blues", vmin=0)
    if len(ranks) <= _MOST_NUMBERED:
        for row, at in np.argwhere(cells >= 0.005):
            ink = "white" if cells[row, at] > 0.6 * cells.max() else INK
            text = f"{cells[row, at]:.0%}"
            ax.text(ranks[at], row, text, ha="center", va="center", color=ink, fontsize="small")
    ax.set_yticks(range(len(shown)), map(label, shown.index), fontsize="small")
    ax.set_xticks(ranks[:: 1 + len(ranks) // 16])
    ax.set(xlabel="rank", ylim=(len(shown) - 0.5, -0.5))
    error = shares.attrs.get("error")
    within = f" (standard error at most {error:.2g})" if error else ""
    ax.figure.colorbar(mesh, ax=ax, label=f"share of the capacities{within}")
    return ax


@dataclass(kw_only=True)
class RankFindings:
    """What could be found out. ``notes`` say what could not, or is not proved."""

    to_drop: pd.DataFrame | None = None
    ranges: pd.DataFrame | None = None
    shares: pd.DataFrame | None = None
    questions: pd.DataFrame | None = None
    notes: list[str] = field(default_factory=list)


def rank_findings(
    estimator: ChoquetRanker, X: Any, pairs: Any, sample_weight: Any, seconds: float | None
) -> RankFindings:
    """For the X and the pairs of the fit. Pairs that conflict leave only the set to drop."""
    found, solving = RankFindings(), Solving(time_limit=seconds)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            rows = estimator._alternatives(X, None)
            to_drop = rows.conflicts(checked_pairs(pairs, X, len(rows.X), sample_weight), solving)
            if len(to_drop):
                found.to_drop = to_drop
            else:
                found.ranges = rows.ranges(solving)
                shares = rows.shares(_TOLERANCE, estimator.random_state, seconds)
                found.shares = rows.acceptability(shares)[0]
                found.questions = rows.questions(shares, _QUESTIONS)
        except (ValueError, SolverError) as error:
            found.notes.append(str(error))
    found.notes[:0] = [str(each.message) for each in caught]
    return found


def rank_table(found: RankFindings) -> pd.DataFrame | None:
    """Each row's range, with its share of the first rank and its mean rank, the best first."""
    if found.ranges is None:
        return None
    if found.shares is None:
        return found.ranges.sort_values(["best", "worst"])
    shares = found.shares.to_numpy()
    table = found.ranges.assign(share_first=shares[:, 0], mean_rank=shares @ found.shares.columns)
    return table.sort_values("mean_rank", kind="stable")


def rank_values(estimator: ChoquetRanker, X: Any, pairs: Any, sample_weight: Any) -> dict[str, Any]:
    """The values that ``ranks.html`` shows."""
    if len(X) > _MOST_REPORTED:
        note = f"A report shows this for at most {_MOST_REPORTED} rows. Call rank_ranges and "
        found = RankFindings(notes=[f"{note}rank_acceptability, on a shortlist if need be."])
    else:
        found = rank_findings(estimator, X, pairs, sample_weight, _REPORT_SECONDS)
    tables = {"ranges": rank_table(found), "questions": found.questions, "to_drop": found.to_drop}
    values: dict[str, Any] = {
        name: [*table.itertuples()] for name, table in tables.items() if table is not None
    }
    if (shares := found.shares) is not None:
        values["picture"] = embedded(lambda ax: plot_acceptability(shares, ax=ax), _SIZE)
    return {"ranks": values | {"notes": found.notes}}
