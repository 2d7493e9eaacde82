"""A default is useful on awkward data, or else a warning names the cure."""

import threading
import time
import warnings
from types import SimpleNamespace

import highspy
import numpy as np
import pandas as pd
import pytest
from numba.core import event

import lpmodels as lp
from lpmodels.choquet.capacity import levels
from lpmodels.cli import main
from lpmodels.common import progress
from lpmodels.solvers.clock import Clock
from lpmodels.tuning.folds import held_out_weights

U = np.random.default_rng(0).permutation(200)


def fitted(estimator, *data, **options):
    with warnings.catch_warnings(record=True, action="always") as caught:
        estimator.fit(*data, **options)
    return estimator, " ".join(str(each.message) for each in caught)


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.mark.slow
@pytest.mark.parametrize("loss", ["auto", "absolute", "quantile"])
@pytest.mark.parametrize("wild", [[99_999], [-999_999_999], [9999] * 15])
def test_wild_targets_leave_the_other_rows_well_fitted(loss, wild, rng):
    X = rng.random((300, 2))
    y = X[:, 0] + X[:, 1] / 2 + rng.normal(size=300) / 10
    spoiled = np.r_[wild, y[len(wild) :]]
    model, said = fitted(lp.LADRegressor(loss=loss), X, spoiled)
    assert np.abs(model.predict(X) - y)[len(wild) :].mean() < 0.11
    assert not said
    assert lp.verify(model, X, spoiled).optimal


def test_a_heavy_tail_does_not_hide_the_signal(rng):
    X = rng.random((600, 3))
    signal = 2.0 * (X[:, 0] > 0.5)
    model = lp.LADRegressor().fit(X, signal + rng.standard_t(0.6, 600) / 3)
    assert np.abs(model.predict(X) - signal).mean() < 0.2


def test_a_target_past_rounding_is_named(rng):
    X = rng.random((60, 2))
    with pytest.raises(ValueError, match=r"1e\+30.*drop those rows"):
        lp.LADRegressor().fit(X, np.r_[1e30, X[1:, 0]])


@pytest.mark.parametrize(("loss", "warned"), [("auto", 1), ("absolute", 1), ("squared", 0)])
def test_counts_that_are_mostly_zero(loss, warned, rng):
    X = rng.random((250, 2))
    y = rng.poisson(0.1 + 0.4 * (X[:, 0] > 0.5))
    assert ("loss='squared'" in fitted(lp.LADRegressor(loss=loss), X, y)[1]) == warned


@pytest.mark.parametrize("direction", [1, -1])
@pytest.mark.parametrize(
    "make",
    [
        lambda d: lp.LADClassifier(max_degree=1, directions={"income": d}),
        lambda d: lp.LADClassifier(max_degree=1, nu=0.5, directions={"income": d}),
        lambda d: lp.ChoquisticClassifier(directions={"income": d}),
    ],
)
def test_a_direction_against_the_data_names_column_and_class(make, direction):
    X = pd.DataFrame({"income": U, "noise": np.sin(U)})
    said = fitted(make(direction), X, np.where(U + 40 * np.cos(U) > 100, "good", "bad"))[1]
    assert ("'income'" in said and "'good'" in said) == (direction < 0)


def test_a_direction_that_holds_given_the_other_columns_is_not_doubted(rng):
    size = rng.random(400)
    X = pd.DataFrame({"size": size, "age": size + rng.normal(size=400) / 5})
    y = 3 * X["size"] - X.age
    assert not fitted(lp.LADRegressor(max_degree=1, directions={"age": -1}), X, y)[1]
    assert "'age'" in fitted(lp.LADRegressor(max_degree=1, directions={"age": 1}), X, y)[1]


@pytest.mark.parametrize(("pair", "warned"), [(("a", "b"), False), (("b", "a"), True)])
def test_a_statement_against_the_data(pair, warned, rng):
    X = pd.DataFrame(rng.random((300, 2)), columns=["a", "b"])
    y = X.a + X.b / 5 + rng.normal(size=300) / 10 > 0.6
    said = fitted(lp.ChoquisticClassifier(penalty=1, more_important=[pair]), X, y)[1]
    assert ("more_important" in said) == warned


def test_restrictions_that_leave_no_rule_are_named():
    model = lp.LADRegressor(penalty=1, max_degree=1, min_coverage=0.99)
    assert "loosen min_coverage" in fitted(model, U[:, None], U)[1]


def test_a_budget_that_leaves_no_rule():
    table = lp.load_dataset("diabetes")
    model = lp.LADClassifier(nu=0.2, max_degree=2, max_rules=3, max_cuts=4)
    model, said = fitted(model, table.iloc[:, :-1], table.iloc[:, -1] > 140)
    assert "max_rules=3" not in said
    assert len(model.rules_) > 0


@pytest.mark.parametrize("kind", [lp.LADClassifier, lp.LADRegressor, lp.ChoquisticClassifier])
def test_groups_undo_the_flattery_of_copies(kind, rng):
    X = rng.random((120, 6))
    y = 1 * (X[:, 0] + rng.normal(size=120) > 0.5)
    X, y, subject = np.tile(X, (4, 1)), np.tile(y, 4), np.tile(np.arange(120), 4)
    options = {} if kind is lp.ChoquisticClassifier else {"max_degree": 2, "max_cuts": 5}
    X = X + rng.normal(0, 1e-6, X.shape)  # alike but not equal, so only groups can tell
    apart, _ = fitted(kind(**options), X, y)
    together, _ = fitted(kind(**options), X, y, groups=subject)
    assert together.path_.score.max() < apart.path_.score.max()


@pytest.mark.parametrize("seed", range(20))
def test_folds_keep_groups_whole_and_every_class_in_training(seed):
    rng = np.random.default_rng(seed)
    groups = np.unique(rng.integers(2 + seed, size=60), return_inverse=True)[1]
    strata = rng.choice(3, 60, p=[0.85, 0.12, 0.03])
    held = held_out_weights(strata, np.ones(60), seed, groups=groups) > 0
    assert held.sum(axis=0).max(initial=0) <= 1
    for fold in held:
        assert not set(groups[fold]) & set(groups[~fold])
        assert set(strata[~fold]) == set(strata)


@pytest.mark.parametrize(
    ("groups", "cause"),
    [("id", "each row"), ([1] * 200, "one group"), ([1, 2], "2 values"), ([None] * 200, "missing")],
)
def test_bad_groups_are_refused(groups, cause):
    with pytest.raises(ValueError, match=cause):
        lp.LADClassifier().fit(U[:, None], U > 100, groups=groups)


def test_groups_reach_the_fit_and_the_report_from_the_command_line(tmp_path, capsys):
    table, page = tmp_path / "t.csv", tmp_path / "t.html"
    pd.DataFrame({"a": U, "y": U > 100, "ward": U // 20}).to_csv(table, index=False)
    with pytest.raises(SystemExit) as stop:
        main(["fit", "classifier", str(table), "--groups", "ward", "--report", str(page)])
    assert stop.value.code == 0
    assert "ward" not in capsys.readouterr().out
    assert "each group kept whole" in page.read_text()


@pytest.mark.parametrize(
    ("model", "later", "shown"),
    [
        (
            lp.LADRegressor(penalty=1, max_degree=1, max_rules=2, directions={"a": 1}),
            {"max_rules": None, "directions": None},
            "max_rules 2; directions a=1",
        ),
        (
            lp.ChoquisticClassifier(more_important=[("a", "b")]),
            {"penalty": 3, "k": "auto", "more_important": None},
            "more_important ((a, b))",
        ),
    ],
)
def test_the_summary_is_of_the_fit(model, later, shown, tmp_path):
    X = pd.DataFrame({"a": U, "b": np.sin(U)})
    before = model.fit(X, (U + 30 * np.cos(U)) // 70).summary()
    assert shown in before
    assert model.set_params(**later).summary() == before
    lp.save(model, tmp_path / "m.json")
    assert lp.load(tmp_path / "m.json").summary() == before


@pytest.mark.parametrize("gap", [0.01, 1e-6])
def test_the_solver_named_is_the_one_that_ran(gap, rng, monkeypatch):
    runs, run = [], highspy.Highs.run
    monkeypatch.setattr(highspy.Highs, "run", lambda self: runs.append(1) or run(self))
    X = rng.random((400, 3))
    model = lp.LADRegressor(loss="absolute", penalty=10, max_degree=1, gap=gap).fit(
        X, X[:, 0] + rng.random(400)
    )
    assert bool(runs) == (gap < 0.01)
    assert model.solver_ == ("highs" if runs else "newton")


def test_from_pyomo_keeps_no_bound_that_the_model_beats():
    X = np.array([[0, 0], [0, 1], [1, 0], [1, 1]] * 3)
    y, pairs = X[:, 0] != X[:, 1], lp.all_conjunctions(X, 2)
    model = fitted(lp.LADClassifier(nu=0.5, max_degree=1), X, y)[0]
    wider = lp.margin_master(X, y, pairs, pairs, nu=0.5)
    optimum = lp.solve(wider).objective
    model.from_pyomo(wider)
    assert (model.status_, model.bound_) == ("feasible", np.inf)
    assert model.objective_ == pytest.approx(optimum)


def test_no_limit_counts_compiling(monkeypatch):
    now = [100.0]
    monkeypatch.setattr(time, "perf_counter", lambda: now[0])
    monkeypatch.setattr("lpmodels.solvers.clock.Compiling.seconds", 0.0)
    clock = Clock(5)
    with event.trigger_event("numba:compile"), event.trigger_event("numba:compile"):
        now[0] += 20
        assert clock.left == 5
    now[0] += 2
    assert clock.left == 3


def test_ordering_the_level_sets_stops_at_the_limit_and_can_go_on(rng, monkeypatch):
    X = rng.random((30, 6))
    whole = levels.RowLevelSets.of(X).covers
    monkeypatch.setattr(levels, "_SLICE", 7)
    sliced = levels.RowLevelSets.of(X)
    assert not sliced.ordered_within(Clock(0))
    assert np.array_equal(sliced.covers, whole)


def test_a_log_is_told_of_compiling_once(monkeypatch, capsys):
    ticks = iter([False] * 5 + [True])
    done = SimpleNamespace(wait=lambda seconds: next(ticks), set=lambda: None)
    threads = SimpleNamespace(Event=lambda: done, Thread=threading.Thread)
    monkeypatch.setattr(progress, "threading", threads)
    monkeypatch.setattr("lpmodels.solvers.clock.Compiling.since", 1.0)
    with progress.showing(True, "fitting"):
        pass
    assert capsys.readouterr().err.count("Compiling kernels") == 1
