"""Ranges of Shapley values and interactions, against a profile that shares no code with them."""

import numpy as np
import pandas as pd
import pyomo.environ as pyo
import pytest
from matplotlib.figure import Figure
from scipy.optimize import linprog, minimize
from scipy.stats import chi2

import lpmodels as lp

RAW = {"scale": None, "directions": None}
pytestmark = pytest.mark.filterwarnings("ignore::lpmodels.ModelWarning")
# Of the terms a, b, c, min(a, b), min(a, c), min(b, c), and the three maxima:
OF_A = np.array([1, 0, 0, 0.5, 0.5, 0, 0.5, 0.5, 0])
OF_AB = np.array([0, 0, 0, 1, 0, 0, -1, 0, 0])


def terms(X):
    pairs = [X[[*names]] for names in ("ab", "ac", "bc")]
    return np.column_stack([X, *(p.min(axis=1) for p in pairs), *(p.max(axis=1) for p in pairs)])


def profile(loss, index, t):
    """The least loss among the weights whose index is t. v[0] is the intercept."""
    row = {"type": "eq", "fun": lambda v: (index - t) @ v[1:]}
    bounds, options = [(None, None)] + [(0, None)] * 9, {"ftol": 1e-12, "maxiter": 500}
    return minimize(loss, np.ones(10), bounds=bounds, constraints=row, options=options).fun


@pytest.mark.parametrize("constraints", ["auto", "ai"])
@pytest.mark.parametrize("kind", ["classes", "scores"])
def test_at_an_end_the_likelihood_ratio_meets_the_level(kind, constraints, ratings):
    X, y = ratings(rows=300)
    T = terms(X := X[["a", "b", "c"]])
    make = lp.ChoquisticClassifier if kind == "classes" else lp.ChoquetRegressor
    options = {"threshold": "free"} if kind == "classes" else {}
    model = make(penalty=0, constraints=constraints, **options, **RAW).fit(X, y)

    def loss(v):
        z = v[0] + T @ v[1:]
        return (np.logaddexp(0, z) - y * z if kind == "classes" else (y - z) ** 2 / 2).sum()

    noise = 1 if kind == "classes" else 2 * model.objective_ / (len(y) - 6)
    found = [model.shapley_ranges(0.8).loc["a"], model.interaction_ranges(0.8).loc["a", "b"]]
    for index, (value, *ends) in zip((OF_A, OF_AB), found, strict=True):
        assert ends[0] < value < ends[1]
        ratios = [2 * (profile(loss, index, t) - model.objective_) / noise for t in ends]
        assert ratios == pytest.approx([chi2.ppf(0.8, 1)] * 2, rel=0.03)


def test_the_model_and_newton_agree_and_an_edit_narrows_a_range(ratings):
    X, y = ratings(rows=60)
    model = lp.ChoquisticClassifier(penalty=0.1, **RAW).fit(X := X[["a", "b", "c"]], y)
    free = model.shapley_ranges()
    m, most = model.to_pyomo(), (free.shapley.b + free.high.b) / 2
    m.cap = pyo.Constraint(expr=m.shapley["b"] <= most * m.gamma)
    capped = model.fit_pyomo(m).shapley_ranges()
    assert [capped.low.b, capped.high.b] == pytest.approx([free.low.b, most], abs=2e-3)


def test_with_a_margin_an_end_is_that_of_a_linear_program():
    X = pd.DataFrame(np.random.default_rng(0).random((8, 3)), columns=[*"abc"])
    order, T = np.argsort(-(X @ [0.6, 0.3, 0.1])).tolist(), terms(X)
    pairs = [*zip(order[:5], order[3:], strict=True)]
    found = lp.ChoquetRanker(margin=0.05, **RAW).fit(X, pairs).shapley_ranges().loc["a"]
    rows = [T[j] - T[i] for i, j in pairs]
    ends = [s * linprog(s * OF_A, rows, [-0.05] * 5, [[1] * 9], [1]).fun for s in (1, -1)]
    assert [found.low, found.high] == pytest.approx(ends, abs=1e-7)


@pytest.mark.parametrize("options", [{"loss": "absolute"}, {"k": 3}, {"k": 1}])
def test_ranges_nest_by_level_and_ignore_the_unit_of_the_weights(options, grades):
    X, y = grades(rows=50)
    X = X[["a", "b", "c"]].assign(same=1.0)
    model = lp.ChoquetRegressor(penalty=0, **options).fit(X, y)
    narrow, wide = model.shapley_ranges(0.5), model.shapley_ranges(0.95)
    assert (wide.low <= narrow.low + 1e-4).all()
    assert (wide.high[:3] > narrow.high[:3]).all()
    assert wide.loc["same"].tolist() == [0, 0, 0]
    if options == {"k": 1}:
        assert not model.interaction_ranges().to_numpy().any()
        shrunk = model.fit(X, y, np.full(50, 0.01)).shapley_ranges(0.5)
        assert shrunk.to_numpy() == pytest.approx(narrow.to_numpy(), abs=1e-3)


def test_an_unproved_fit_and_a_bad_request_are_refused(ratings):
    X, y = ratings()
    with pytest.raises(ValueError, match="penalty above 0"):
        lp.ChoquisticClassifier(penalty=0).fit(X, X.a > 0.5).shapley_ranges()
    with pytest.raises(ValueError, match="no range"):
        lp.ChoquisticClassifier(penalty=1, constraints="observed").fit(X, y).shapley_ranges()
    model = lp.ChoquisticClassifier(penalty=1).fit(X, y)
    with pytest.raises(ValueError, match="level"):
        model.shapley_ranges(90)
    with pytest.raises(ValueError, match="nope"):
        model.interaction_ranges(pairs=[("a", "nope")])


def test_the_plots_draw_the_ranges(ratings):
    model = lp.ChoquisticClassifier(penalty=0.1).fit(*ratings())
    ranges = model.shapley_ranges().sort_values("shapley", ascending=False)
    [whiskers] = lp.plot_shapley(model, ax=Figure().add_subplot()).collections
    drawn = [segment[:, 0] for segment in whiskers.get_segments()]
    assert drawn == pytest.approx(ranges[["low", "high"]].to_numpy(), abs=1e-9)
    texts = {
        text.get_text() for text in lp.plot_interactions(model, ax=Figure().add_subplot()).texts
    }
    _, low, high = model.interaction_ranges().loc["a", "b"]
    assert f"{low:z.2f}\n{high:z.2f}".replace("0.", ".") in texts


def handful(seed):
    """Four to eleven rows, which a capacity fits next to exactly."""
    rng = np.random.default_rng(seed)
    rows, criteria = rng.integers(4, 12), rng.integers(2, 5)
    X = rng.integers(0, 9, (rows, criteria))
    y = (X @ rng.random(criteria) + X.min(axis=1) * rng.random()).round(seed % 3)
    return X, y, {"directions": [1] * criteria}


@pytest.mark.slow
@pytest.mark.parametrize("seed", [15, 33, 75])
def test_a_statement_that_spoils_an_exact_fit_is_proved_as_ipopt_proves_it(seed):
    X, y, given = handful(seed)
    model = lp.ChoquetRegressor(penalty=0, more_important=[("x1", "x2", 0.2)], **given).fit(X, y)
    assert model.status_ == "optimal"
    assert lp.solve(model.to_pyomo(), "ipopt").objective == pytest.approx(model.objective_, 1e-4)


@pytest.mark.parametrize(
    ("seed", "kind", "options"),
    [
        (13, lp.ChoquetRegressor, {"more_important": [("x1", "x2", 0.2)]}),
        (114, lp.ChoquisticClassifier, {}),
    ],
)
def test_a_handful_of_rows_has_ranges(seed, kind, options):
    X, y, given = handful(seed)
    model = kind(**given, **options).fit(X, y if kind is lp.ChoquetRegressor else y > np.median(y))
    found = model.shapley_ranges()
    assert ((found.low <= found.shapley + 1e-3) & (found.shapley <= found.high + 1e-3)).all()
