"""Every number behind the rule models' defaults and their tuning."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Policy:
    """``spec``, ``tasks``, ``folds`` and ``fit`` apply it. The guide to tuning explains it."""

    # What "auto" means
    many_rows: int = 1500  # from which a table is large: it gets the discount, and starts deep
    discount: float = 0.8  # of a narrow rule's charge
    tight_gap: float = 1e-6  # for the source's own losses
    loose_gap: float = 0.01
    most_exact_rows: int = 5000  # distinct ones, up to which the gap is tight
    coarse_cuts: tuple[int, int] = (9, 31)  # the range of the cube root of the rows
    finest_cuts: int = 64
    finer_rows: tuple[int, int] = (500, 5000)  # over these, fine cuts rise from coarse to finest

    # The values to try, from strong to weak. A penalty's unit is the charge at which a rule gains
    # no more than by chance.
    step: float = 0.7
    steps: int = 14
    rule_set_steps: int = 6  # by then a rule pays for itself with a row or two
    halving_above: float = 2.0  # above this penalty, a path for the beam search goes by halving
    first_charge: float = 0.04  # times the root of the rows: where such a path has a few rules
    nus: tuple[float, ...] = (
        *(0.8, 0.7, 0.6, 0.5, 0.42, 0.35, 0.28),
        *(0.2, 0.14, 0.1, 0.06, 0.035, 0.02, 0.01),
    )
    squared_nus: tuple[float, ...] = tuple(0.5**step for step in range(11))

    # The degrees to try
    deep_degrees: tuple[int, ...] = (3, 4, 5, 6)  # for the beam search
    # For bnb, each degree with the work that a search may take. Pairs gain far more than triples.
    most_work: tuple[tuple[int, float], ...] = ((2, 2e9), (3, 5e7))

    # The folds
    time_share: float = 0.6  # of time_limit
    enough_held_out: tuple[int, int] = (150, 1200)  # rows: of the rarest class, and in all
    fold_gap: float = 0.02  # closer than this, held-out scores no longer change

    # When a path of values, or the search over degrees, ends
    patience: int = 2  # steps with next to no gain
    gain: float = 0.02  # of the held-out error, which a degree must save for the next to be tried
    few_rules: int = 10  # with no more, a level score says nothing yet
    free_rules: int = 250  # for each score. Each further one must save a share of the error:
    rule_gain: float = 0.00025
    most_growth: float = 1.6  # in rules, that is expected of a step
    most_rules: int = 600  # for each score
    nearly_full: float = 0.7  # of a budget
    no_error: float = 1e-3

    # Which fine cuts are kept for the proof
    little_work: float = 3e7  # of one exhaustive search, below which all are
    most_tests: int = 700


POLICY = Policy()
