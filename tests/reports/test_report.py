import logging
import re
from html.parser import HTMLParser

import matplotlib
import numpy as np
import pytest
from matplotlib import pyplot
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import Ridge

import lpmodels as lp
from lpmodels.reports.proof import headline, proof_in_words


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.sources, self.text = set(), [], ""
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.sources += [value for name, value in attrs if name in ("src", "href")]

    def handle_data(self, data):
        self.text += data


@pytest.fixture
def report(tmp_path):
    def write(*arguments, **options):
        lp.write_report(*arguments, tmp_path / "page.html", **options)
        return Page(tmp_path / "page.html")

    return write


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "pictures"),
    [("margin", 4), ("rest", 2), ("lar", 2), ("choquistic", 7), ("ordered", 5)],
)
def test_a_page_stands_alone_and_leaves_no_trace(name, pictures, fitted, report, caplog):
    model, X, y = fitted[name]
    before = model.summary(), dict(matplotlib.rcParams)
    with caplog.at_level(logging.INFO, "lpmodels"):
        page = report(model, X, y)
    pictures += hasattr(model, "history_") and bool(model.history_["round"].nunique() > 1)
    assert [source[:18] for source in page.sources] == ["data:image/svg+xml"] * pictures
    assert "proved optimal" in page.text
    assert "not clearly better" not in page.text
    assert all(f"{value:,.7g}" in page.text for value in np.atleast_1d(model.objective_))
    if hasattr(model, "rules_"):
        assert all(rule in page.text for rule in model.rules_["rule"])
    assert "fold 5 of 5" in caplog.text
    assert (model.summary(), dict(matplotlib.rcParams)) == before
    assert not pyplot.get_fignums()


def test_a_fit_cut_short_is_never_called_optimal(data, report):
    X, targets = data
    with pytest.warns(ConvergenceWarning):
        model = lp.LADRegressor(penalty=1, max_degree=2, max_iter=1).fit(X, targets["amount"])
    text = report(model, X, targets["amount"]).text
    assert "optimal" not in text.lower()
    assert "Raise max_iter" in text
    assert "5 of the refits ended without a proof (iteration_limit)" in text


@pytest.mark.parametrize(
    "model", [lp.LADClassifier(nu=0.5, max_degree=1), lp.ChoquisticClassifier(penalty=0.1)]
)
def test_markup_in_names_stays_text(model, data, report):
    X, targets = data
    names = ["<em>a</em>", "{{ 7 * 7 }}", r"$\b{$ & c"]
    X = X.set_axis(names, axis=1)
    y = targets["two"].map({"no": "$x^$", "yes": '"><u>'}).rename("</title><i>")
    page = report(model.fit(X, y), X, y)
    assert not page.tags & {"em", "u", "i"}
    assert all(text in page.text for text in [*names[:2], *y.unique(), y.name])


def test_the_page_speaks_for_the_positive_class_and_states_the_tolerance(data, report, tmp_path):
    X, y = data[0], data[1]["two"]
    model = lp.LADClassifier(nu=0.5, max_degree=1, positive_class="no", gap=0.02).fit(X, y)
    lp.save(model, tmp_path / "model.json")
    text = report(lp.load(tmp_path / "model.json"), X, y).text
    assert re.search(r"The prediction is no if the total is above \S+, else yes", text)
    assert "tolerance of 2%" in text


@pytest.mark.parametrize(
    ("options", "goal"),
    [({"nu": 0.5}, "maximises the margin"), ({"penalty": 1}, "minimises the logistic loss")],
)
def test_the_proof_names_the_problem_that_was_solved(options, goal, data):
    model = lp.LADClassifier(max_degree=1, **options).fit(data[0], data[1]["two"])
    assert goal in proof_in_words(model)[0]


@pytest.mark.slow
def test_a_class_of_one_row_is_named_as_unscored(data, report):
    X, targets = data
    y = ["odd", *targets["two"][1:]]
    model = lp.LADClassifier(nu=0.5, max_degree=1).fit(X.to_numpy(), y)
    assert "Rows not scored: 1." in report(model, X.to_numpy(), y).text


@pytest.mark.parametrize(
    ("y", "reason"), [([0, 0, 1, 1], "too few rows"), ([0] * 7 + [1], "Fewer than two classes")]
)
def test_a_table_that_cannot_be_split_still_gets_its_page(y, reason, report):
    X = np.arange(len(y))[:, None]
    model = lp.LADClassifier(nu=0.5, max_degree=1).fit(X, y)
    with pytest.warns(lp.ModelWarning, match=reason):
        text = report(model, X, y).text
    assert re.search(f"could not be measured.*{reason}", text)
    assert model.rules_["rule"][0] in text


@pytest.mark.parametrize("kind", [lp.LADRegressor, lp.ChoquisticClassifier])
def test_a_constant_model_is_called_one(kind, data, report):
    X, y = data[0], data[1]["two"] == "yes"
    with pytest.warns(lp.ModelWarning):
        model = kind(penalty=1e4).fit(X, y)
    text = report(model, X, y).text
    assert "The model is a constant" in text
    assert "not clearly better" in text


def test_bad_input_leaves_an_earlier_page(fitted, tmp_path):
    model, X, y = fitted["margin"]
    path = tmp_path / "page.html"
    path.write_text("earlier")
    with pytest.raises(ValueError, match="not a Ridge"):
        lp.write_report(Ridge(), X, y, path)
    with pytest.raises(ValueError, match="lacks columns"):
        lp.write_report(model, X[["a"]], y, path)
    with pytest.raises(ValueError, match="time_limit"):
        lp.write_report(model, X, y, path, time_limit=0)
    with pytest.raises(ValueError, match="no folder"):
        lp.write_report(model, X, y, tmp_path / "absent" / "page.html")
    assert path.read_text() == "earlier"


def test_a_budget_is_headed_by_its_distance_from_the_bound(data, report):
    X, y = data[0], data[1]["amount"]
    model = lp.LADRegressor(penalty=1, max_degree=1, max_rules=2).fit(X, y)
    text = report(model, X, y, time_limit=1e-9).text
    assert f"{1 - model.bound_ / model.objective_:.1%} from the bound" in text
    assert "Not proved best" not in text
    assert next(x for x in model.summary().splitlines() if "within max_rules" in x) in text


def test_a_partial_proof_is_stated_as_in_the_summary():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(400, 25))
    model = lp.LADClassifier(penalty=4, max_degree=6, max_cuts=9, pricing="beam").fit(
        X, X[:, :3].sum(1) > 0
    )
    claim = next(x for x in model.summary().splitlines() if x.startswith("Proved:"))
    assert claim in proof_in_words(model)
    assert headline(model)[0] == "Proved in part"


def test_the_page_has_the_constant_and_the_cut_of_the_card_alone(fitted, report):
    model, X, y = fitted["margin"]
    text = report(model, X, y, time_limit=1e-9).text
    assert model.scorecard().notes[2] in text and "intercept" not in text


def test_the_scorecard_and_each_rules_test_purity_are_shown(fitted, report):
    model, X, y = fitted["margin"]
    later, truth = X[:40], y[:40].to_numpy()[::-1]
    text = report(model, X, y, test=(later, truth), time_limit=1e-9).text
    card, parts = model.scorecard(), model.explain(later)
    assert all(words in text for words in [*card["condition"], *card.notes])
    for rule, weight in zip(model.rules_["rule"], model.rules_["weight"], strict=True):
        right = truth[parts[rule] != 0] == ("yes" if weight > 0 else "no")
        assert f"{len(right)}{right.mean():.1%}" in text
