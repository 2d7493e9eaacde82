import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest
from sklearn import metrics

import lpmodels as lp
from lpmodels.cli import main
from lpmodels.reports import bands
from lpmodels.reports.performance import Scored, measures
from lpmodels.reports.validation import HELD_OUT, TEST, sample_of, tables_of, validation

ONE_FOLD = 1e-9  # seconds


def two_classes(truth, chance):
    return Scored(truth, np.column_stack([chance > 0.5, 1 - chance, chance]), np.ones(len(truth)))


def auc(rows):
    return next(m for m in measures(rows) if m.name == "AUC").of(rows)


def test_the_error_of_the_auc_is_delongs():
    rng = np.random.default_rng(0)
    chance = rng.integers(0, 9, 200) / 10
    truth = 1 * (rng.random(200) < chance)
    wins = (1 + np.sign(chance[truth == 1, None] - chance[truth == 0])) / 2
    variance = sum(wins.mean(axis).var() / len(wins.mean(axis)) for axis in (0, 1))
    assert auc(two_classes(truth, chance)) == pytest.approx((wins.mean(), variance**0.5))
    assert np.isnan(auc(two_classes(0 * truth, chance)).value)


@pytest.mark.parametrize("values", [3, 12, 500])
def test_bands_part_the_rows_and_keep_ties_together(values):
    rng = np.random.default_rng(values)
    chance = rng.integers(0, values, 500) / values
    truth = 1 * (rng.random(500) < chance)
    parts = bands.score_bands(two_classes(truth, chance), 1)
    assert len(parts) == min(values, 10)
    assert sum(len(part.rows.truth) for part in parts) == 500
    for part in parts:
        inside = (part.least <= chance) & (chance <= part.most)
        assert inside.sum() == len(part.rows.truth)
        wilson = binomtest(truth[inside].sum(), inside.sum()).proportion_ci(method="wilson")
        assert (part.forecast, part.observed, part.low, part.high) == pytest.approx(
            (chance[inside].mean(), truth[inside].mean(), *wilson)
        )


@pytest.mark.parametrize(
    ("column", "first", "last", "count"),
    [
        ([10, 9, None], "9", "(missing)", 3),
        (["b", 1, "a"], "1", "b", 3),
        (range(100), "0 to 19", "80 to 99", 5),
        (pd.date_range("2024-01-01", periods=50), "2024-01-01 to 2024-01-10", None, 5),
        (["z", *map(str, range(99)), "z"], "z", "(all others)", 36),
        (pd.Categorical(["low", "high"], ["low", "unused", "high"]), "low", "high", 2),
        ([None, None], "(missing)", "(missing)", 1),
    ],
)
def test_any_column_gives_a_few_segments(column, first, last, count):
    names = bands.segments(pd.Series(column)).remove_unused_categories().categories
    assert (names[0], len(names)) == (first, count)
    assert last in (None, names[-1])


@pytest.mark.parametrize("name", ["margin", "rest", "lar", "ordered"])
def test_the_test_table_and_its_segments_agree_with_scikit_learn(name, fitted):
    model, X, y = fitted[name]
    later = X.iloc[::-1].assign(a=X["c"].to_numpy(), site=["north", "south", "south"] * 30)
    truth, weights = y.iloc[::-1], np.arange(90) % 4
    tables = tables_of(model, sample_of(model, X, y), X, (later, truth, weights), "site")
    found = validation(model, tables, ONE_FOLD)
    assert list(found["segments"]) == [TEST]
    north = found["segments"][TEST]["north"].rows
    for rows, weighed in [
        (tables[TEST].scored, weights),
        (north, weights * (later.site == "north")),
    ]:
        if name == "lar":
            error = metrics.mean_absolute_error(truth, model.predict(later), sample_weight=weighed)
            assert measures(rows)[0].of(rows).value == pytest.approx(error)
            continue
        areas = [
            metrics.roc_auc_score(truth == label, chance, sample_weight=weighed)
            for label, chance in zip(model.classes_, model.predict_proba(later).T, strict=True)
        ]
        assert auc(rows).value == pytest.approx(np.mean(areas))


def test_without_a_test_table_the_held_out_rows_are_broken_down(fitted):
    model, X, y = fitted["lar"]
    tables = tables_of(model, sample_of(model, X, y), X.assign(large=y > 4), None, "large")
    parts = validation(model, tables, None)["segments"][HELD_OUT]
    assert parts["True"].observed == pytest.approx(y[y > 4].mean())


def test_a_bad_test_table_or_column_is_refused(fitted, tmp_path):
    model, X, y = fitted["margin"]
    for options, message in [
        ({"test": X}, r"must be \(X, y\)"),
        ({"test": (X[["a"]], y)}, "In the test table: X lacks columns"),
        ({"test": (X, y[:5])}, "In the test table: y has 5 values"),
        ({"test": (X, y.replace("no", "eh"))}, "In the test table: y holds 'eh'"),
        ({"by": "site"}, "'site', which is neither"),
        ({"by": X["a"]}, "name of one column"),
    ]:
        with pytest.raises(ValueError, match=message):
            lp.write_report(model, X, y, tmp_path / "page.html", **options)
    assert not list(tmp_path.iterdir())


def test_the_command_line_scores_a_test_file_by_a_dropped_column(
    data, tmp_path, monkeypatch, capsys
):
    monkeypatch.chdir(tmp_path)
    table = data[0].assign(site=["<u>north", "south"] * 45, y=data[1]["two"])
    table[:60].to_csv("old.csv", index=False)
    table[60:].to_csv("new.csv", index=False)
    table[60:].drop(columns="y").to_csv("blind.csv", index=False)

    def run(flags):
        with pytest.raises(SystemExit) as stop:
            main(f"fit margin old.csv --nu 0.5 --max-degree 1 --drop site {flags}".split())
        return stop.value.code, *capsys.readouterr()

    assert run("--report page.html --test new.csv --by site")[0] == 0
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert "The 30 rows of the test table" in page
    assert page.count("<td>&lt;u&gt;north</td>") == 2
    for flags, message in [
        ("--test new.csv", "Give --report"),
        ("--report new.csv --test new.csv", "it is the input"),
        ("--report page.html --test blind.csv", "needs the target"),
        ("--report page.html --by town", "'town' is not among"),
    ]:
        code, printed, error = run(flags)
        assert code and not printed and message in error
