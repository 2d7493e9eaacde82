"""How a Choquet fit decides the parameters that were left at "auto"."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class TuningPolicy:
    """The numbers that steer tuning. ``folds.py`` and ``learned.py`` walk the paths."""

    # Time
    time_share: float  # of the time limit, for cross-validation
    utilities_time_share: float  # of what is then left, for the final search for utilities

    # The penalty, as shares of the least one at which no criterion enters the model
    penalty_shares: tuple[float, ...]
    usual_penalty_share: float  # the one to use if no candidate could be tried
    least_first_penalty: float  # of the problem's ``least_gain``; for data on which nothing gains
    penalty_patience: int  # candidates tried past the best
    fold_gap: float  # per unit of weight; enough to compare candidates

    # The order k
    most_cells: float  # terms times rows, above which an order beyond pairs is not tried

    # The pull of learned utilities, as shares of the objective on the quantile scale
    pull_shares: tuple[float, ...]
    pull_patience: int  # candidates tried past the best
    fold_utility_tolerance: float  # of the objective; enough to compare candidates

    # The ranker's min_importance
    enough_pairs: int  # for each criterion; fewer leave the importances to chance


TUNING = TuningPolicy(
    time_share=0.5,
    utilities_time_share=0.7,
    penalty_shares=tuple(0.5**n for n in range(1, 15)),
    usual_penalty_share=0.5**4,
    least_first_penalty=1e-3,
    penalty_patience=3,
    fold_gap=1e-5,
    most_cells=2e10,  # about ten seconds of exact search
    pull_shares=tuple(0.25**n for n in range(1, 6)),
    pull_patience=2,
    fold_utility_tolerance=1e-3,
    enough_pairs=4,
)
