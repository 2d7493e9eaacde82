"""Ranks over all capacities, against exact volumes, rejection sampling and enumeration."""

from itertools import combinations, permutations

import numpy as np
import pandas as pd
import pyomo.environ as pyo
import pytest
from scipy.optimize import linprog
from sklearn.exceptions import ConvergenceWarning

import lpmodels as lp

pytestmark = pytest.mark.filterwarnings("ignore:The fit found no signal")
CORNERS = pd.DataFrame({"p": [1, 0, 0.5], "q": [0, 1, 0.5]}, list("abc"))


def ranker(**parameters):
    return lp.ChoquetRanker(scale=None, **parameters)


def case(rows, criteria, pairs, seed):
    """Judged by a weighted sum."""
    rng = np.random.default_rng(seed)
    X = rng.random((rows, criteria))
    worth = X @ rng.dirichlet(np.ones(criteria))
    drawn = rng.permutation(list(combinations(range(rows), 2)))[:pairs].tolist()
    return X, [tuple(sorted(two, key=lambda row: -worth[row])) for two in drawn]


def in_masses(X, k):
    """The rows' integrals, and every monotonicity row, as forms in the Möbius masses."""
    items = range(X.shape[1])
    every = [set(T) for size in range(1, len(items) + 1) for T in combinations(items, size)]
    sets = [T for T in every if len(T) <= k]
    M = np.column_stack([X[:, list(T)].min(axis=1) for T in sets])
    return M, np.array([[i in T and T <= A for T in sets] for A in every for i in A], float)


def can_hold(rises, strict, level=(), met=()):
    """Whether a capacity has ``strict`` above 0, ``level`` at 0 and ``met`` at least 0."""
    upper = [[*-row, 0] for row in [*rises, *met]] + [[*-row, 1] for row in strict]
    equal = [[1] * rises.shape[1] + [0]] + [[*row, 0] for row in level]
    bounds = [(None, None)] * rises.shape[1] + [(None, 1)]
    goal = [0] * rises.shape[1] + [-1]
    found = linprog(goal, upper, [0] * len(upper), equal, [1] + [0] * len(level), bounds)
    return found.success and found.fun < -1e-9


def shares_of(scores):
    above = (scores[:, None] > scores[:, :, None] + 1e-12).sum(axis=2)
    return np.array([np.bincount(own, minlength=above.shape[1]) for own in above.T]) / len(above)


def by_rejection(X, pairs, k, draws):
    """Scores under uniform values of the sets of three criteria, which are linear in the masses."""
    M, rises = in_masses(X, k)
    corners = np.array([[1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 1, 0], [1, 0, 1], [0, 1, 1]])
    corners = np.vstack([corners[: M.shape[1] - 1], np.ones(3)])
    values = np.random.default_rng(0).random((draws, len(corners)))
    values[:, -1] = 1
    masses = values @ np.linalg.inv(in_masses(corners, k)[0]).T
    rows = np.vstack([rises, *(M[i] - M[j] for i, j in pairs)])
    return masses[(masses @ rows.T >= 0).all(axis=1)] @ M.T


def test_two_criteria_and_no_pairs_give_the_known_eighths():
    fitted = ranker().fit(CORNERS, [])
    shares = fitted.rank_acceptability(CORNERS)
    assert (list(shares.index), list(shares)) == (list("abc"), [1, 2, 3])
    assert np.allclose(shares, np.array([[3, 2, 3], [3, 2, 3], [2, 4, 2]]) / 8, atol=0.01)
    assert 0 < 3 * shares.attrs["error"] <= 0.01
    assert fitted.rank_ranges(CORNERS).to_numpy().tolist() == [[1, 3]] * 3
    assert shares.equals(fitted.rank_acceptability(CORNERS))
    assert not shares.equals(fitted.set_params(random_state=1).rank_acceptability(CORNERS))


@pytest.mark.parametrize(
    ("k", "constraints"), [(1, "auto"), (2, "aii"), (2, "ai"), (2, "minmax"), (3, "orig")]
)
def test_shares_and_questions_match_rejection_sampling(k, constraints):
    X, pairs = case(6, 3, 2, seed=1)
    scores = by_rejection(X, pairs, k, 400_000)
    fitted = ranker(penalty=0.01, k=k, constraints=constraints).fit(X, pairs)
    shares, errors = fitted.rank_acceptability(X, return_errors=True)
    allowed = 4 * np.sqrt(errors**2 + 0.25 / len(scores))
    assert allowed.max(axis=None) < 0.04
    assert (abs(shares - shares_of(scores)) <= allowed).all(axis=None)
    wins, asked = (scores[:, :, None] > scores[:, None]).mean(axis=0), fitted.next_questions(X)
    assert np.allclose(asked.share, wins[asked["first"], asked.second], atol=0.04)
    assert abs(asked.share[0] - 0.5) < abs(wins - 0.5).min() + 0.04
    assert not {*map(frozenset, pairs)} & {*map(frozenset, asked.to_numpy()[:, :2])}


def test_eight_criteria_match_independent_draws():
    """A uniform 2-additive capacity has flat Dirichlet weights, and a coin for min or max."""
    (X, pairs), rng = case(10, 8, 3, seed=0), np.random.default_rng(0)
    two, draws = X[:, list(combinations(range(8), 2))], 100_000
    weights, coins = rng.dirichlet(np.ones(36), draws), rng.random((draws, 28)) < 0.5
    terms = np.hstack([X, two.min(axis=2), two.max(axis=2)])
    scores = np.hstack([weights[:, :8], weights[:, 8:] * coins, weights[:, 8:] * ~coins]) @ terms.T
    scores = scores[np.all([scores[:, i] > scores[:, j] for i, j in pairs], axis=0)]
    shares = ranker(penalty=0.01).fit(X, pairs).rank_acceptability(X, tolerance=0.02)
    assert np.allclose(shares, shares_of(scores), atol=0.025)


@pytest.mark.parametrize(
    ("parameters", "pairs"),
    [
        ({"margin": 0.01}, [("a", "b", "="), ("c", "zero")]),
        ({"more_important": [("p", "q"), ("q", "p")]}, []),
    ],
    ids=["stated", "implied"],
)
def test_an_equality_leaves_a_segment_on_which_two_rows_share_their_rank(parameters, pairs):
    X = pd.concat([CORNERS, pd.DataFrame({"p": 0, "q": 0}, ["zero"])])
    X.loc["c"] = 0.3  # a and b both score mu, which is uniform from 0 to 1
    fitted = ranker(**parameters).fit(X, pairs)
    wanted = [[0.7, 0.3, 0, 0], [0.7, 0.3, 0, 0], [0.3, 0, 0.7, 0], [0, 0, 0, 1]]
    assert np.allclose(fitted.rank_acceptability(X), wanted, atol=0.01)
    assert fitted.rank_ranges(X).to_numpy().tolist() == [[1, 2], [1, 2], [1, 3], [4, 4]]
    assert fitted.next_questions(X).second.tolist() == ["c", "c"]


def test_a_tie_can_hold_the_capacity_on_a_face_of_the_monotone_ones():
    X = np.array([[1, 1, 1], [0, 1, 1], [0, 1, 0], [0, 0, 1], [0.5, 0.5, 0.5], [1, 1, 1]])
    fitted = ranker(k=1, margin=0.01).fit(X, [(0, 1, "="), (5, 4)])
    wanted = [[0.5, 0, 0.5], [0.5, 0, 0.5], [0, 1, 0]]
    assert np.allclose(fitted.rank_acceptability(X[2:5]), wanted, atol=0.01)


def test_a_single_capacity_leaves_nothing_to_ask():
    fitted = ranker(margin=0.5).fit(CORNERS, [("a", "c"), ("c", "b")])
    assert fitted.rank_acceptability(CORNERS).to_numpy().tolist() == np.eye(3)[[0, 2, 1]].tolist()
    assert fitted.rank_ranges(CORNERS).to_numpy().tolist() == [[1, 1], [3, 3], [2, 2]]
    assert fitted.next_questions(CORNERS).empty


def test_a_sliver_is_sampled_along_its_length():
    """mu(q) < mu(p) < mu(q) + 1e-6, nearly: a thin strip along the square's diagonal."""
    X = np.array([[0.5, 0], [0, 0.5], [1e-6, 0.5 + 1e-6], [0.1, 0.1]])
    shares = ranker(penalty=0.01).fit(X, [(0, 1), (2, 0)]).rank_acceptability(X)
    assert np.allclose(shares.loc[3], [0.2, 0, 0, 0.8], atol=0.01)


@pytest.mark.slow
def test_the_standard_error_is_the_spread_of_repeated_runs():
    X, pairs = case(12, 6, 12, seed=0)
    fitted = ranker(penalty=0.01).fit(X, pairs)
    runs = [
        fitted.set_params(random_state=seed).rank_acceptability(
            X, tolerance=0.03, return_errors=True
        )
        for seed in range(40)
    ]
    shares, errors = np.array(runs).transpose(1, 0, 2, 3)
    common = shares.mean(axis=0) > 0.02
    ratio = shares.var(axis=0, ddof=1)[common].sum() / (errors**2).mean(axis=0)[common].sum()
    assert 0.85 < np.sqrt(ratio) < 1.15


@pytest.mark.parametrize(
    ("seed", "k", "constraints", "margin"),
    [
        (0, 1, "auto", None),
        (1, 2, "auto", None),
        (2, 2, "ai", 0.02),
        (3, 3, "orig", None),
        (4, 3, "observed", None),
    ],
)
def test_ranges_are_those_of_every_order_that_can_hold(seed, k, constraints, margin):
    X, pairs = case(5, 3, 2, seed)
    M, rises = in_masses(X, k)
    met = [M[i] - M[j] - (margin or 0) for i, j in pairs]
    ranks = 1 + np.argsort(
        [
            order
            for order in permutations(range(5))
            if can_hold(rises, -np.diff(M[list(order)], axis=0), met=met)
        ]
    )
    loss = {"margin": margin} if margin else {"penalty": 0.01}
    fitted = ranker(k=k, constraints=constraints, **loss).fit(X, pairs)
    found = fitted.rank_ranges(X)
    assert found.to_dict("list") == {"best": [*ranks.min(axis=0)], "worst": [*ranks.max(axis=0)]}
    assert found.attrs["tight"]
    for end in found:
        assert lp.solve(fitted.rank_model(X, 2, end=end)).objective == pytest.approx(found[end][2])


@pytest.mark.slow
@pytest.mark.parametrize("solver", ["highs", "cbc", "scip"])
def test_ranges_that_need_the_milp_match_enumerated_sets_of_rivals(solver):
    X, pairs = case(9, 3, 2, seed=5)
    M, rises = in_masses(X, 2)
    met = [M[i] - M[j] for i, j in pairs]

    def most_passed(row, sign):
        leads = sign * (M[row] - np.delete(M, row, axis=0))
        sets = (chosen for size in range(8, -1, -1) for chosen in combinations(leads, size))
        return next(len(chosen) for chosen in sets if can_hold(rises, chosen, met=met))

    wanted = [[9 - most_passed(row, 1), 1 + most_passed(row, -1)] for row in range(9)]
    found = ranker(penalty=0.01).fit(X, pairs).rank_ranges(X, solver=solver)
    assert found.to_numpy().tolist() == wanted


def test_rows_that_only_happen_to_tie_gain_no_rank():
    """Under weights, c lies between a and b but for the one capacity that ties all three."""
    fitted = ranker(k=1).fit(CORNERS, [])
    assert fitted.rank_ranges(CORNERS).loc["c"].tolist() == [2, 2]
    assert fitted.rank_acceptability(CORNERS).loc["c", 2] == 1


def test_ranges_under_a_time_limit_hold_the_exact_ones_and_say_so():
    X, pairs = case(12, 4, 4, seed=0)
    fitted = ranker(penalty=0.01).fit(X, pairs)
    exact = fitted.rank_ranges(X)
    with pytest.warns(ConvergenceWarning, match="not proved tight"):
        early = fitted.rank_ranges(X, time_limit=1e-9)
    assert not early.attrs["tight"]
    assert (early.best <= exact.best).all() and (early.worst >= exact.worst).all()
    shares = fitted.rank_acceptability(X, tolerance=0.05)
    for row, (best, worst) in exact.iterrows():
        assert shares.loc[row, best:worst].sum() == pytest.approx(1)


@pytest.mark.slow
def test_a_solver_that_stops_at_its_first_point_still_bounds_the_ranges():
    X, pairs = case(20, 3, 1, seed=0)
    fitted = ranker(penalty=0.01).fit(X, pairs)
    exact = fitted.rank_ranges(X)
    with pytest.warns(ConvergenceWarning, match="not proved tight"):
        early = fitted.rank_ranges(X, solver="highs", solver_options={"mip_max_improving_sols": 1})
    assert (early.best <= exact.best).all() and (early.worst >= exact.worst).all()


def test_a_lead_that_a_solver_only_claims_is_cut_off(monkeypatch):
    monkeypatch.setattr("lpmodels.choquet.models.ranks.LEAD", 0.0)  # so that ties pass as leads
    assert ranker(k=1).fit(CORNERS, []).rank_ranges(CORNERS).loc["c"].tolist() == [2, 2]
    assert len(ranker().conflicting_pairs(CORNERS, [("a", "b"), ("b", "a")])) == 1


def test_the_milp_can_be_exported_and_a_solver_is_never_swapped(tmp_path):
    fitted = ranker().fit(CORNERS, [])
    model = fitted.rank_model(CORNERS, "c", end="worst")
    assert [z.domain for z in model.rank.given_up.values()] == [pyo.Binary] * 2
    lp.export(model, tmp_path / "rank.lp")
    assert lp.solve(tmp_path / "rank.lp").objective == pytest.approx(3)
    with pytest.raises(ValueError, match="ipopt"):
        fitted.rank_ranges(CORNERS, solver="ipopt")
    with pytest.raises(ValueError, match="no single row"):
        fitted.rank_model(CORNERS, "d")


@pytest.mark.parametrize("pairs", [[], [("a", "b")]])
def test_a_loaded_model_takes_its_pairs_again(pairs, tmp_path):
    fitted = lp.ChoquetRanker(directions=[1, 1], complements=[("p", "q", 0.2)]).fit(CORNERS, pairs)
    lp.save(fitted, tmp_path / "model.json")
    loaded = lp.load(tmp_path / "model.json")
    assert lp.verify(loaded, CORNERS, pairs).ok
    for method in ("rank_ranges", "rank_acceptability", "next_questions"):
        with pytest.raises(ValueError, match="holds no training rows"):
            getattr(loaded, method)(CORNERS)
        found = getattr(loaded, method)(CORNERS, training=(CORNERS, pairs))
        assert found.equals(getattr(fitted, method)(CORNERS))


@pytest.mark.parametrize("parameters", [{"k": 3}, {"constraints": "observed"}])
def test_a_set_without_rows_in_the_masses_is_not_sampled(parameters):
    X, pairs = case(5, 3, 2, seed=0)
    with pytest.raises(ValueError, match="cannot be sampled uniformly"):
        ranker(penalty=0.01, **parameters).fit(X, pairs).rank_acceptability(X)


def test_values_beyond_the_training_range_are_warned_of():
    fitted = lp.ChoquetRanker(directions=[1, 1]).fit(CORNERS, [])
    with pytest.warns(lp.ModelWarning, match="beyond the training range"):
        fitted.rank_ranges(2 * CORNERS)


def test_statements_alone_give_the_nearest_capacity_to_the_mean():
    fitted = ranker(more_important=[("p", "q", 0.2)]).fit(CORNERS, [])
    assert fitted.status_ == "optimal"
    assert fitted.predict(CORNERS) == pytest.approx([0.6, 0.4, 0.5], abs=1e-5)
    assert fitted.shapley_ranges().loc["p", ["low", "high"]].tolist() == pytest.approx([0.6, 1])
    with pytest.raises(ValueError, match="whether more of 'q' is better"):
        lp.ChoquetRanker(directions={"p": 1}).fit(CORNERS, [])
    with pytest.raises(ValueError, match="no pairs to resample"):
        lp.stability(fitted, CORNERS, [])
    with pytest.raises(ValueError, match="takes no penalty"):
        ranker(penalty=1).fit(CORNERS, [])


@pytest.mark.parametrize("seed", range(4))
def test_the_pairs_to_drop_are_a_smallest_set(seed):
    rng = np.random.default_rng(seed)
    X = rng.random((5, 3))
    M, rises = in_masses(X, 2)
    pairs = [(*rng.choice(5, 2, replace=False).tolist(), ">="[at > 5]) for at in range(8)]

    def can_drop(dropped):
        kept = [pair for at, pair in enumerate(pairs) if at not in dropped]
        return can_hold(rises, *([M[i] - M[j] for i, j, r in kept if r == s] for s in ">="))

    least = next(n for n in range(9) if any(map(can_drop, combinations(range(8), n))))
    found = ranker().conflicting_pairs(X, pairs)
    assert len(found) == least > 0
    assert can_drop(found.index)
    assert [*found.itertuples(index=False, name=None)] == [pairs[at] for at in found.index]


def test_a_conflict_names_what_to_drop_and_weights_choose_it():
    pairs = [("a", "b"), ("b", "a"), ("a", "c"), ("c", "b")]
    with pytest.raises(ValueError, match=r"A smallest set to drop is b > a\.$"):
        ranker(margin=0.1).fit(CORNERS, pairs)
    with pytest.raises(ValueError, match=r"A smallest set to drop is b > a\.$"):
        ranker(penalty=0.1).fit(CORNERS, pairs).rank_acceptability(CORNERS)
    assert ranker().conflicting_pairs(CORNERS, pairs).to_numpy().tolist() == [["b", "a", ">"]]
    assert ranker().conflicting_pairs(CORNERS, pairs, [1, 9, 1, 2]).index.tolist() == [0, 2]
    assert ranker().conflicting_pairs(CORNERS, pairs[2:]).empty


def test_values_that_are_equal_but_for_rounding_leave_no_end_open():
    X = pd.DataFrame(
        {
            "efficacy": [0.62, 0.55, 0.7, 0.48, 0.66, 0.5],
            "toxicity": [0.2, 0.1, 0.35, 0.05, np.nan, 0.15],
            "cost": [1200, 300, 9000, 100, 4000, 800],
            "route": ["oral", "oral", "iv", "oral", "iv", "sc"],
        },
        list("ABCDEF"),
    )
    directions = {"efficacy": 1, "toxicity": -1, "cost": -1, "route": ["iv", "sc", "oral"]}
    pairs = [("A", "C"), ("B", "F"), ("A", "D"), ("E", "C")]
    model = lp.ChoquetRanker(directions=directions).fit(X, pairs)
    ranges = model.rank_ranges(X)
    assert ranges.attrs["tight"] and ranges.loc["F", "best"] == 3
