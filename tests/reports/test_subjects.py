"""Repeated visits tell no more than the patients do, and the page tells of no single patient."""

import pickle

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from pytest import approx

import lpmodels as lp
from lpmodels.inputs.groups import group_numbers
from lpmodels.reports import bands, performance, plots
from lpmodels.reports.performance import Scored
from lpmodels.reports.survival import CONCORDANCE, risk_groups

RANDOM = np.random.default_rng(0)
X = pd.DataFrame({"dose": RANDOM.integers(0, 4, 80), "site": ["north"] * 79 + ["isle"]})
SCORE = X.dose + RANDOM.logistic(size=80)
Y = SCORE > 1.5
PATIENTS = X.index.repeat(6).to_numpy()
PLAIN = {"penalty": 1, "max_degree": 1}


def test_standard_errors_are_those_of_the_patients():
    chance = RANDOM.random(80)
    follow_up = np.column_stack([Y, RANDOM.random(80)])
    classes = Scored(1 * Y.to_numpy(), np.c_[chance > 0.5, 1 - chance, chance], np.ones(80))
    numbers = Scored(SCORE.to_numpy(), chance[:, None], np.ones(80))
    survival = Scored(follow_up, chance[:, None], np.ones(80))
    cases = [(x, performance.measures(x)) for x in (classes, numbers)]
    for once, measures in [*cases, (survival, [CONCORDANCE])]:
        visits = Scored(once.truth[PATIENTS], once.predicted[PATIENTS], np.ones(480), PATIENTS)
        for measure in measures:
            assert tuple(measure.of(visits)) == approx(tuple(measure.of(once)), nan_ok=True)
    for own, other in zip(risk_groups(visits), risk_groups(survival), strict=True):
        assert np.array(own.curve) == approx(np.array(other.curve))
        assert not np.isin(own.curve.times, follow_up[:, 1]).any()


def test_a_rules_interval_is_that_of_the_patients():
    visits = X.loc[PATIENTS].assign(noise=RANDOM.random(480))
    model = lp.LADClassifier(**PLAIN, cuts={"noise": []}).fit(visits, Y[PATIENTS], groups=PATIENTS)
    once = model.score_rules(X.assign(noise=0.0), Y)
    of_dose = model.rules_.rule.str.contains("dose")
    assert of_dose.any()
    assert model.rules_.purity_low[of_dose].tolist() == approx(once.purity_low[of_dose].tolist())


def test_one_patients_visits_get_no_outcome():
    visits = X.loc[PATIENTS].assign(noise=RANDOM.random(480))
    y = SCORE[PATIENTS] + 50 * (PATIENTS == 79)
    model = lp.LADRegressor(**PLAIN, loss="squared", exclude=["dose"])
    rules = model.fit(visits, y, groups=PATIENTS).rules_
    assert rules["mean"][rules.rule.str.contains("site")].isna().tolist() == [True]
    labels = bands.segments(visits.site)
    assert list(bands.members(labels, PATIENTS)) == ["(all others)"]
    assert list(bands.members(labels, np.arange(480))) == ["isle", "north"]


@pytest.mark.parametrize("name", ["mrn", "id", "Patient ID", "subject_no"])
@pytest.mark.parametrize("labels", [PATIENTS * 7919 % 1000, [f"P{x}" for x in PATIENTS]])
def test_a_column_of_patients_gives_the_groups(name, labels):
    visits = X.loc[PATIENTS].assign(**{name: labels})
    with pytest.warns(lp.ModelWarning, match="identifier"):
        model = lp.LADClassifier(**PLAIN).fit(visits, Y[PATIENTS])
    assert name not in {each.name for each in model._fitted.attributes}
    found = group_numbers(None, np.ones(480), visits)
    assert pd.factorize(found)[0].tolist() == PATIENTS.tolist()


def test_blank_patients_are_not_one_group():
    frame = pd.DataFrame({"mrn": [*range(12), 0, None, None]})
    assert len(set(group_numbers(None, np.ones(15), frame))) == 14


def test_the_histogram_has_no_bin_of_few_patients():
    model = lp.LADClassifier(**PLAIN).fit(X[["dose"]], Y)
    rows = np.r_[np.flatnonzero(X.dose == 0), [X.dose.idxmax()] * 6]
    ax = plots.plot_scores(model, X.loc[rows], Y[rows], rows, ax=Figure().subplots())
    assert sum(bar.get_data().values.sum() for bar in ax.patches) == len(rows) - 6


def test_ordered_classes_have_a_report(tmp_path):
    grade = pd.cut(SCORE, [-99, 1, 2.5, 99], labels=["mild", "moderate", "severe"])
    model = lp.LADClassifier(loss="ordinal", **PLAIN).fit(X, grade)
    lp.write_report(model, X, grade, tmp_path / "r.html", test=(X, grade, None, X.index // 2))
    page = (tmp_path / "r.html").read_text()
    assert "counted from 0 for mild" in page and "its own list" not in page
    assert f"{model.rules_['mean'][0]:.4g}" in page


def test_a_shapley_range_is_that_of_the_patients():
    once = X[["dose"]].assign(age=np.random.default_rng(1).random(80))
    visits = once.loc[PATIENTS].assign(age=lambda x: x.age + np.arange(480) * 1e-9)
    given = {"scale": "minmax", "directions": [1, 1], "penalty": 0}
    own = lp.ChoquisticClassifier(**given).fit(visits, Y[PATIENTS], groups=PATIENTS)
    other = lp.ChoquisticClassifier(**given).fit(once, Y)
    assert own.shapley_ranges().to_numpy() == approx(other.shapley_ranges().to_numpy(), abs=0.005)
    unpickled = pickle.loads(pickle.dumps(own))._with_rows(visits, Y[PATIENTS], None, PATIENTS)
    assert unpickled.shapley_ranges().to_numpy() == approx(
        own.shapley_ranges().to_numpy(), abs=0.005
    )
