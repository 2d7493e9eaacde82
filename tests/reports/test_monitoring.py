"""The table of cuts, and drift, against figures that are worked out apart from the package."""

import io
import json
import pickle
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pyomo.environ as pyo
import pytest
from scipy.special import expit
from sklearn.metrics import roc_curve

import lpmodels as lp
from lpmodels.cli.app import main

pytestmark = pytest.mark.filterwarnings("ignore::lpmodels.ModelWarning")
QUICK = {"max_degree": 1, "max_cuts": 4}
CLASSIFIERS = {
    "logistic": lambda **more: lp.LADClassifier(penalty=1, **QUICK, **more),
    "margin": lambda **more: lp.LADClassifier(nu=0.6, **QUICK, **more),
    "points": lambda **more: lp.LADClassifier(penalty=1, points=5, **QUICK, **more),
    "choquet": lambda **more: lp.ChoquisticClassifier(penalty=0.1, **more),
}


def loans(rows=300, seed=0):
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(
        {
            "debt": rng.gamma(2, 10, rows).round(3),
            "months": rng.integers(0, 60, rows),
            "job": rng.choice(["clerk", "driver", "nurse"], rows),
            "owner": rng.choice(["no", "yes"], rows),
        }
    )
    risk = X.debt / 10 - X.months / 20 + (X.job == "driver") - 2 + rng.logistic(size=rows)
    return X, pd.Series(np.where(risk > 0, "late", "fine"), name="loan"), risk


def reloaded(model, folder):
    lp.save(model, folder / "model.json")
    return lp.load(folder / "model.json")


def psi(expected, actual):
    expected, actual = np.maximum(expected, 1e-4), np.maximum(actual, 1e-4)
    return float(np.sum((actual - expected) * np.log(actual / expected)))


@pytest.fixture(scope="module")
def model():
    return CLASSIFIERS["logistic"]().fit(*loans()[:2])


# Cuts


@pytest.mark.parametrize("positive", ["late", "fine"])
@pytest.mark.parametrize("name", CLASSIFIERS)
def test_the_cuts_are_the_points_of_the_roc_curve(name, positive, tmp_path):
    model = CLASSIFIERS[name](positive_class=positive, class_weight={"late": 3})
    model = reloaded(model.fit(*loans()[:2]), tmp_path)
    X, y, _ = loans(200, seed=1)
    weights = np.random.default_rng(0).uniform(0, 2, len(X)) * (X.months > 3)
    for at, event in enumerate(model.classes_):
        table = lp.cutoff_table(model, X, y, sample_weight=weights, for_class=event)
        risk = model.predict_proba(X)[:, at].round(11)
        false, true, _ = roc_curve(y == event, risk, sample_weight=weights, drop_intermediate=False)
        ours = table[table.accepted > 0].drop_duplicates("accepted")[::-1]
        assert ours.sensitivity.tolist() == pytest.approx(true[:-1])
        assert ours.specificity.tolist() == pytest.approx(1 - false[:-1])
        for row in table[~table.model_cut][::9].itertuples():
            accepted = risk <= row.probability + 1e-10
            assert row.accepted == pytest.approx(np.average(accepted, weights=weights))
            rate = np.average((y == event)[accepted], weights=weights[accepted])
            assert row.event_rate == pytest.approx(rate)
        [own] = table[table.model_cut].itertuples()
        predicted = model.predict(X)
        assert own.accepted == pytest.approx(np.average(predicted != event, weights=weights))
        costs = np.where(y == "late", 3, 1) * (predicted != y)
        assert own.cost == pytest.approx(np.average(costs, weights=weights))
        assert table.accepted.is_monotonic_increasing


def test_cuts_can_be_listed_or_counted_and_costs_given(model):
    X, y, _ = loans()
    table = lp.cutoff_table(model, X, y, cuts=[1, -1.5, -99], costs={"late": 4, "fine": 0})
    assert table.cut.tolist() == [-99, -1.5, 0, 1]
    assert table.probability.tolist() == pytest.approx(expit(table.cut))
    assert table.accepted[0] == 0 and np.isnan(table.event_rate[0])
    assert table.cost[1] == pytest.approx(
        4 * np.mean((y == "late") & (model.discriminant(X) < -1.5))
    )
    steps = lp.cutoff_table(model, X, y, cuts=4).query("not model_cut")
    assert steps.accepted.tolist() == pytest.approx([0.25, 0.5, 0.75, 1], abs=0.06)
    assert "cost" not in steps
    drawn = lp.plot_cutoffs(table).lines
    assert drawn[0].get_ydata().tolist() == table.accepted.tolist()
    assert drawn[-1].get_xdata() == [0, 0]


@pytest.mark.parametrize("event", [False, True])
def test_a_total_at_the_cut_goes_where_predict_sends_it(event):
    X, y = pd.DataFrame({"a": [0, 1] * 10}), np.repeat([False, True], 10)
    model = lp.ChoquisticClassifier(penalty=1).fit(X, y)
    assert not model.decision_function(X).any()
    [own] = lp.cutoff_table(model, X, y, for_class=event).query("model_cut").itertuples()
    assert own.accepted == event == (own.cut >= 0)


def test_bad_input_for_cuts_is_named(model):
    X, y, risk = loans()
    for options, message in [
        ({"costs": {"lost": 1}}, "costs"),
        ({"costs": {"late": -1}}, "costs"),
        ({"cuts": 0.5}, "cuts"),
        ({"cuts": [np.nan]}, "cuts"),
        ({"for_class": "lost"}, "for_class"),
    ]:
        with pytest.raises(ValueError, match=message):
            lp.cutoff_table(model, X, y, **options)
    thirds = pd.qcut(risk, 3)
    with pytest.raises(ValueError, match="has 3"):
        lp.cutoff_table(CLASSIFIERS["choquet"]().fit(X, thirds.cat.codes), X, y)


# Drift


def fitted(name):
    X, y, risk = loans()
    if name == "ranker":
        pairs = [(a, a + 1) if risk[a] > risk[a + 1] else (a + 1, a) for a in range(100)]
        return lp.ChoquetRanker(penalty=0.1).fit(X, pairs)
    if name == "three classes":
        return CLASSIFIERS["logistic"]().fit(X, pd.qcut(risk, 3, ["a", "b", "c"]).astype(str))
    if name in CLASSIFIERS:
        return CLASSIFIERS[name]().fit(X, y)
    regressors = {
        "rules": lp.LADRegressor(penalty=3, **QUICK),
        "scores": lp.ChoquetRegressor(penalty=0.1),
    }
    return regressors[name].fit(X, risk)


@pytest.mark.parametrize("name", [*CLASSIFIERS, "three classes", "rules", "scores", "ranker"])
def test_every_estimator_keeps_its_counts(name, tmp_path):
    model, X = fitted(name), loans()[0]
    later = X.assign(debt=X.debt + 15)
    found = lp.drift(model, later)
    assert list(found.index[-4:]) == list(X) and len(found) == (7 if "three" in name else 5)
    assert found.psi.iloc[0] > 0.1 and found.psi["debt"] > 1 and not found.psi[-3:].any()
    for other in (reloaded(model, tmp_path), pickle.loads(pickle.dumps(model))):
        assert lp.drift(other, X[::-1]).psi.max() < 1e-12
        pd.testing.assert_frame_equal(lp.drift(other, later), found)
    pd.testing.assert_frame_equal(lp.drift(model, later, against=X), found)


@pytest.mark.parametrize("name", ["logistic", "choquet"])
def test_the_index_is_that_of_the_textbook_with_weights(name, tmp_path):
    (X, y, _), later = loans(), loans(150, seed=2)[0]
    weights, after = 1 + X.months / 7, 1 + later.debt
    model = CLASSIFIERS[name]().fit(X, y, weights)
    lp.save(model, tmp_path / "model.json")
    stored = json.loads((tmp_path / "model.json").read_text())["statistics"]
    found = lp.drift(model, later, sample_weight=after).psi

    def index(before, now, edges):
        bins = [-np.inf, *edges, np.inf]
        old, new = (
            np.histogram(before, bins, weights=weights),
            np.histogram(now, bins, weights=after),
        )
        return psi(old[0] / weights.sum(), new[0] / after.sum())

    scores = map(model.decision_function, (X, later))
    assert found["score"] == pytest.approx(index(*scores, stored["scores"][0]["edges"]))
    assert found["debt"] == pytest.approx(index(X.debt, later.debt, stored["columns"][0]["edges"]))
    old, new = weights.groupby(X.job).sum(), after.groupby(later.job).sum()
    assert found["job"] == pytest.approx(psi(old / old.sum(), new / new.sum()))


@pytest.mark.parametrize("name", ["logistic", "choquet"])
def test_blanks_new_levels_and_codes_show_even_in_place_of_their_neighbours(name):
    X, y, _ = loans()
    X.loc[:29, "owner"], X.loc[30:59, "months"] = None, -999
    model = CLASSIFIERS[name](special={"months": [-999, -998]}).fit(X, y)
    changes = [
        (X.assign(owner=X.owner.fillna("shared")), "owner", {"(missing)", "(an unknown level)"}),
        (X.replace({"months": {-999: -998}}), "months", {"code -999", "code -998"}),
        (X.assign(debt=X.debt.mask(X.debt.rank() <= 20, -1)), "debt", {"under 0"}),
        (X.assign(debt=X.debt.mask(X.debt.rank() > 280)), "debt", {"(missing)"}),
    ]
    for later, column, moved in changes:
        assert 0.25 < lp.drift(model, later).psi[column] < np.inf
        bands = lp.drift(model, later, bands=True).loc[column]
        assert set(bands.band[bands.psi > 0.2]) == moved
    assert lp.drift(model, changes[0][0]).psi["owner"] == pytest.approx(psi([0.1, 0], [0, 0.1]))
    assert lp.drift(model, X.assign(debt=X.debt.mask(X.debt.rank() > 280, 9999))).psi["debt"] > 0.25


def test_dates_rare_flags_and_a_column_named_score_are_watched():
    X, y, _ = loans()
    X = X.rename(columns={"debt": "score"}).assign(flag=[1] * 3 + [0] * 297)
    X["opened"] = pd.Timestamp("2020-01-01") + pd.to_timedelta(X.pop("months"), "D")
    model = CLASSIFIERS["logistic"]().fit(X, y)
    found = lp.drift(model, X.assign(flag=[0, 1] * 150, opened=X.opened + pd.Timedelta(days=99)))
    assert list(found.index[:2]) == ["model score", "score"]
    assert found.psi["flag"] > 1 and found.band["opened"].startswith("2020-02-")


@pytest.mark.parametrize("name", ["logistic", "choquet"])
def test_the_counts_tell_of_no_single_row_and_outlive_the_table(name, tmp_path):
    X, y, _ = loans(40)
    X["debt"] += np.random.default_rng(0).random(40) / 1000
    X.loc[:1, "job"] = "judge"
    given = X.copy()
    model = CLASSIFIERS[name]().fit(given, y)
    given.loc[:, "debt"] = 0.0
    assert not lp.drift(reloaded(model, tmp_path), X).psi.any()
    stored = json.loads((tmp_path / "model.json").read_text())["statistics"]
    [score], [debt, *_] = stored["scores"], stored["columns"]
    assert min(n for n in score["counts"] + debt["counts"] if n) >= 5
    assert max(len(f"{edge:g}") for edge in debt["edges"]) <= 4
    assert not set(debt["edges"]) & set(X.debt) and "judge" not in json.dumps(stored)


@pytest.mark.parametrize("method", ["fit_pyomo", "from_pyomo"])
@pytest.mark.parametrize("name", ["rules", "scores"])
@pytest.mark.slow
def test_the_score_is_counted_again_after_an_edit(name, method, tmp_path):
    X, _, risk = loans()
    model = reloaded(fitted(name), tmp_path)
    before, m = model.predict(X), model.to_pyomo(X, risk)
    if name == "rules":
        m.cap = pyo.Constraint(expr=m.f[0] >= before[0] + 5)
    else:
        m.cap = pyo.Constraint(expr=m.gamma <= model.gamma_ / 2)
    if method == "from_pyomo":
        lp.solve(m)
    getattr(model, method)(m)
    assert np.abs(model.predict(X) - before).max() > 1
    assert not lp.drift(reloaded(model, tmp_path), X).psi.any()


@pytest.mark.parametrize("file", ["margin-v1.json", "choquistic-v1.json"])
def test_an_older_file_needs_the_table_to_compare_with(file):
    model = lp.load(Path(__file__).parents[1] / "cli" / "saved" / file)
    rng, X = np.random.default_rng(0), {}
    for column in model._watched_columns():
        values = getattr(column, "levels", [0.0, 1.0])
        X[column.name] = rng.choice(
            ["2020-01-01", "2024-01-01"] if column.name == "day" else values, 50
        )
    X = pd.DataFrame(X)
    with pytest.raises(ValueError, match="against="):
        lp.drift(model, X)
    assert not lp.drift(model, X, against=X).psi.any()
    assert lp.drift(model, X[:1], against=X).psi[1:].min() > 0.5


def test_counts_of_another_model_are_damage(model, tmp_path):
    lp.save(model, path := tmp_path / "model.json")
    for damage in ({"name": "other"}, {"counts": [1.0]}, {"levels": ["a", "b", "c"]}):
        document = json.loads(path.read_text())
        document["statistics"]["columns"][2] |= damage
        (tmp_path / "damaged.json").write_text(json.dumps(document))
        with pytest.raises(ValueError, match="damaged"):
            lp.load(tmp_path / "damaged.json")


@pytest.mark.parametrize("event", ["late", "fine"])
def test_a_rounded_model_has_whole_cuts_and_keeps_its_counts(model, event, tmp_path):
    (X, y, _), later = loans(), loans(100, seed=5)[0]
    for source in (model, reloaded(model, tmp_path)):
        rounded = reloaded(source.rounded(pdo=3, for_class=event), tmp_path)
        assert not lp.drift(rounded, X).psi.any()
        assert lp.drift(rounded, later).psi.equals(lp.drift(model, later).psi)

    chances = rounded.predict_proba(X)[:, list(rounded.classes_).index(event)]
    totals = (600 + 3 * np.log2((1 - chances) / chances / 50)).round()
    table = lp.cutoff_table(rounded, X, y)
    assert table.cut.dtype.kind == "i" and table.cut.is_monotonic_decreasing
    assert table.accepted.tolist() == pytest.approx([np.mean(totals >= cut) for cut in table.cut])
    assert table.probability.tolist() == pytest.approx(1 / (1 + 50 * 2 ** ((table.cut - 600) / 3)))
    [own] = table.cut[table.model_cut]
    assert ((totals >= own) == (rounded.predict(X) != event)).all()
    bands = lp.drift(rounded, X, bands=True).loc["score"].set_index("band").expected
    [top] = [band for band in bands.index if band.startswith("over")]
    edge = float(top.split()[1])
    assert np.mean(totals > edge + 2) <= bands[top] <= np.mean(totals > edge - 2)


# The report and the command line


@pytest.mark.slow
def test_the_report_has_cuts_drift_and_a_verdict_in_costs(tmp_path):
    (X, y, _), (later, outcome, _) = loans(), loans(200, seed=3)
    later.loc[:49, "job"] = "<pilot>"
    model = CLASSIFIERS["logistic"](class_weight={"late": 5}).fit(X, y)
    lp.write_report(model, X, y, tmp_path / "report.html", test=(later, outcome))
    page = (tmp_path / "report.html").read_text()
    costs = np.where(outcome == "late", 5, 1)
    cost = np.mean(costs * (model.predict(later) != outcome))
    constant = np.mean(costs * (outcome != "late"))
    assert constant < np.mean(costs * (outcome != "fine"))
    assert (
        f"costs {cost:.4g} a row, and the best constant decision, always late, costs {constant:.4g}"
        in page
    )
    assert "Held-out cost per row" in page and "cut</td>" in page and "pilot" not in page
    assert f"{lp.drift(model, later).psi['job']:.3f}</td><td>large" in page


@pytest.mark.slow
def test_the_report_of_a_rounded_model_has_its_points_and_claims_no_optimum(model, tmp_path):
    X, y, _ = loans()
    rounded = reloaded(model, tmp_path).rounded()
    lp.write_report(rounded, X, y, tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text()
    assert "Rounded to whole points" in page and "Rounding moves no total" in page
    assert "proved optimal" not in page.lower() and not re.search(
        r"\bnan\b", re.sub('src=".*?"', "", page)
    )
    assert "is the cut or higher" in page and "Each of those models was rounded" in page


def test_a_report_folds_no_band_of_the_card_away(tmp_path):
    X = pd.DataFrame(np.random.default_rng(0).integers(0, 2, (200, 15)) * 1.0).add_prefix("x")
    y = X.sum(axis=1) > 7
    lp.write_report(
        lp.LADClassifier(penalty=0.1, max_degree=1).fit(X, y), X, y, tmp_path / "r.html"
    )
    card = (tmp_path / "r.html").read_text().split("<h2>Scorecard")[1].split("<h2>")[0]
    assert card.count("<tr>") > 45 and "<details>" not in card


@pytest.mark.slow
def test_a_report_in_the_costs_of_three_classes_needs_no_stored_counts(tmp_path):
    X, _, risk = loans()
    y = pd.qcut(risk, 3, ["a", "b", "c"]).astype(str)
    lp.save(CLASSIFIERS["logistic"](class_weight={"b": 2}).fit(X, y), path := tmp_path / "m.json")
    document = json.loads(path.read_text())
    del document["statistics"]["scores"], document["statistics"]["columns"]
    path.write_text(json.dumps(document))
    lp.write_report(lp.load(path), X, y, tmp_path / "report.html", test=(X, y))
    page = (tmp_path / "report.html").read_text()
    assert "always b, costs 0.6667" in page and "Choosing a cut" not in page
    assert 'score of c</td><td class="number">0.000' in page


@pytest.mark.slow
def test_a_model_that_saves_nothing_in_costs_is_told_so(tmp_path):
    X, y, _ = loans()
    model = CLASSIFIERS["choquet"](class_weight={"late": 1000}).fit(X, y)
    lp.write_report(model, X, y, tmp_path / "report.html")
    assert "not clearly better than always deciding late" in (tmp_path / "report.html").read_text()


@pytest.mark.slow
def test_the_commands_print_the_same_tables(model, tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    X, y, _ = loans(100, seed=4)
    lp.save(model, "model.json")
    X.assign(loan=y, w=X.months + 1).to_csv("later.csv", index=False)

    def printed(line, code=0):
        with pytest.raises(SystemExit) as stop:
            main(line.split())
        assert stop.value.code == code
        out, error = capsys.readouterr()
        return error if code else pd.read_csv(io.StringIO(out))

    table = printed("cutoffs model.json later.csv --steps 5 --costs late=4 --weight w --plot c.png")
    expected = lp.cutoff_table(model, X, y, cuts=5, costs={"late": 4}, sample_weight=X.months + 1)
    pd.testing.assert_frame_equal(table, expected, check_frame_type=False)
    assert Path("c.png").read_bytes().startswith(b"\x89PNG")
    assert "LABEL=COST" in printed("cutoffs model.json later.csv --costs late", 2)
    found = printed("drift model.json later.csv")
    assert found.psi.tolist() == pytest.approx(lp.drift(model, X).psi.tolist())
    assert not printed("drift model.json later.csv --against later.csv --bands").psi.any()
