"""A survival model, from a file to a saved model, an export and a report."""

import io
import json
import re

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import lpmodels as lp

FLAGS = "--time months --event died --penalty 1 --max-degree 1"


@pytest.fixture
def trial(loans, tmp_path):
    rng = np.random.default_rng(1)
    months = np.ceil(rng.exponential(np.where(loans.debt > 4, 4, 20)))
    frame = loans.assign(months=months.clip(max=24), died=1 * (months <= 24))
    frame.to_csv(tmp_path / "trial.csv", index=False)
    return frame


def test_a_fit_is_that_of_python(run, trial, loans):
    y = pd.DataFrame({"event": trial.died, "time": trial.months})
    model = lp.LADSurvival(penalty=1, max_degree=1).fit(loans, y)
    result = json.loads(run(f"fit survival trial.csv {FLAGS} --save m.json --json").out)
    assert [x["hazard_ratio"] for x in result["rules"]] == approx(list(model.rules_.hazard_ratio))
    predicted = pd.read_csv(io.StringIO(run("predict m.json loans.csv --times 6,12 --reasons").out))
    assert predicted.prediction.to_numpy() == approx(model.predict(loans))
    assert list(predicted["survival(12)"]) == approx(list(model.predict_survival(loans, 12)[12]))
    assert "confirmed  optimality" in run("verify m.json trial.csv").out
    assert run("show m.json").out.strip() == model.summary()
    assert run("sql m.json").out.strip() == model.to_sql()
    assert pd.read_csv(io.StringIO(run("drift m.json trial.csv").out)).psi.max() < 1e-9
    assert "--times takes numbers" in run("predict m.json loans.csv --times soon", 2).err
    assert "--event" in run("fit survival --help").out


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda x: x.assign(months=x.months - 2), "'months' is negative"),
        (lambda x: x.head(0), "no rows"),
        (lambda x: x.assign(died=0), "'died' has no event"),
        (lambda x: x.assign(died=x.debt % 3), "'died' has more than two values"),
        (lambda x: x.assign(died=x.died + 1), "which is the event"),
        (lambda x: x.assign(died=x.died.map({0: "A", 1: "D"})), "which is the event"),
    ],
)
def test_a_doubtful_target_is_refused(run, trial, change, cause):
    change(trial).to_csv("bad.csv", index=False)
    assert cause in run(f"fit survival bad.csv {FLAGS}", 2).err


def test_the_flags_belong_to_survival(run, trial):
    assert "--event COLUMN" in run("fit survival trial.csv --time months", 2).err
    assert "no --target" in run(f"fit survival trial.csv {FLAGS} --target debt", 2).err
    assert "survival only" in run(f"fit regressor trial.csv {FLAGS}", 2).err


def test_rows_without_an_outcome_are_left_out(run, trial):
    trial[2:].to_csv("clean.csv", index=False)
    words = trial.died.map({0: "no", 1: "yes"})
    trial.assign(died=words[1:], months=trial.months.drop(1)).to_csv("blank.csv", index=False)
    found = run(f"fit survival blank.csv {FLAGS}")
    assert found.out == run(f"fit survival clean.csv {FLAGS}").out and "left out" in found.err


@pytest.mark.slow
def test_the_export_and_the_report(run, trial, tmp_path):
    run(f"export survival trial.csv m.nl {FLAGS}")
    more = "--export fitted.nl --report r.html --test trial.csv --by repaid"
    run(f"fit survival trial.csv {FLAGS} {more}")
    assert (tmp_path / "fitted.nl").read_text() == (tmp_path / "m.nl").read_text()
    page = (tmp_path / "r.html").read_text()
    assert page.count("<h3>Risk groups") == page.count("<h3>By repaid") == 2
    assert "Hazard ratio" in page and "Held-out concordance" in page


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::lpmodels.ModelWarning")
def test_the_report_is_not_flattered_by_rules_of_noise(tmp_path):
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.integers(0, 2, (80, 25))).add_prefix("x")
    y = pd.DataFrame({"event": rng.random(80) < 0.8, "time": rng.exponential(size=80)})
    model = lp.LADSurvival(penalty=0.3, max_degree=1).fit(X, y)
    lp.write_report(model, X, y, tmp_path / "r.html")
    page = (tmp_path / "r.html").read_text()
    held_out = float(re.search(r"Held-out concordance</span><b>([\d.]+)", page)[1])
    assert held_out < 0.58 < 0.65 < model.score(X, y) and "not clearly better" in page


@pytest.mark.slow
def test_a_report_says_when_events_are_too_few_to_hold_out(run, trial):
    trial.assign(died=trial.index < 3).to_csv("few.csv", index=False)
    assert "too few events" in run(f"fit survival few.csv {FLAGS} --report r.html").err


@pytest.mark.slow
@pytest.mark.parametrize("flag", ["", "--groups mrn"])
def test_both_tables_of_a_report_count_patients(run, trial, tmp_path, flag):
    patients = trial.assign(mrn=[f"MRN{x}" for x in trial.index])
    visits = patients.loc[trial.index.repeat(4)]
    visits.to_csv(tmp_path / "visits.csv", index=False)
    run(f"fit survival visits.csv {FLAGS} {flag} --report r.html --test visits.csv --by mrn")
    page = (tmp_path / "r.html").read_text()
    assert "each group kept whole" in page and "(all others)" in page
    assert not any(f">{name}<" in page for name in patients.mrn)
