import base64
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib import pyplot
from sklearn.exceptions import NotFittedError

import lpmodels as lp
from lpmodels.reports.figures import embedded


@pytest.mark.parametrize("name", ["margin", "rest", "choquistic", "ordered"])
def test_histograms_hold_every_row_of_their_class(name, fitted, ax):
    model, X, y = fitted[name]
    assert lp.plot_discriminant(model, X, y, ax=ax) is ax
    totals = {patch.get_label(): patch.get_data().values.sum() for patch in ax.patches}
    assert totals == {f"class {label}": count for label, count in y.value_counts().items()}


@pytest.mark.parametrize("name", ["margin", "choquistic", "rest"])
def test_the_cut_divides_the_bars_as_the_model_predicts(name, fitted, ax):
    model, X, y = fitted[name]
    lp.plot_discriminant(model, X, y, ax=ax)
    cut = ax.lines[0].get_xdata()[0]
    bars = [patch.get_data() for patch in ax.patches]
    above = sum(bar.values[bar.edges[:-1] >= cut - 1e-9].sum() for bar in bars)
    assert above == (model.predict(X) == (y if name == "rest" else "yes")).sum()


@pytest.mark.parametrize("name", ["margin", "lar", "rest"])
def test_rounds_end_at_the_objective_and_the_bound(name, fitted, ax):
    model = fitted[name][0]
    ends = [line.get_ydata()[-1] for line in lp.plot_rounds(model, ax=ax).lines]
    assert ends == pytest.approx(np.column_stack([model.objective_, model.bound_])[::-1].ravel())


@pytest.mark.parametrize("name", ["margin", "choquistic"])
def test_the_path_shows_every_candidate_and_rings_the_chosen(name, fitted, ax):
    path = fitted[name][0].path_
    *curves, ring = lp.plot_path(fitted[name][0], ax=ax).lines
    across = ax.get_xlabel() if ax.get_xlabel() in path else "size"
    points = path[[across, "score"]].to_numpy()
    assert np.ptp(points[:, 0])
    assert sorted(np.vstack([c.get_xydata() for c in curves]).tolist()) == sorted(points.tolist())
    assert ring.get_xydata().tolist() == points[path["chosen"]].tolist()


def test_shapley_bars_and_interaction_cells_by_hand():
    capacity = lp.Capacity({"a": 0.1, "b": 0.5, "c": 0.3, ("a", "b"): 0.3, ("b", "c"): -0.2})
    ax = lp.plot_shapley(capacity)
    assert [text.get_text() for text in ax.get_yticklabels()] == ["b", "a", "c"]
    assert [bar.get_width() for bar in ax.patches] == pytest.approx([0.55, 0.25, 0.2])
    cells = lp.plot_interactions(capacity).collections[0].get_array()
    assert cells.tolist() == [[None, 0.3, 0], [0.3, None, -0.2], [0, -0.2, None]]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("plot", [lp.plot_shapley, lp.plot_interactions])
def test_the_strongest_of_200_criteria_are_drawn_with_their_names_as_text(plot):
    names = [r"$\oops{$", "<b>&amp;", "価格", "two\nlines\x01", "long " * 60 + "end", "_a"]
    masses = {f"x{i}": 0.4 / 194 for i in range(194)}
    masses |= dict.fromkeys(zip(names[::2], names[1::2], strict=True), 0.2)
    source = embedded(lambda ax: plot(lp.Capacity(masses), ax=ax), (6, 5))
    texts = set(ElementTree.fromstring(base64.b64decode(source.split(",")[1])).itertext())
    assert {*names[:3], "two lines ", "_a"} <= texts
    assert any(text.startswith("long") and text.endswith("end") for text in texts)
    assert any(text.endswith("of 200 criteria") for text in texts)


@pytest.mark.parametrize(
    ("plot", "name", "message"),
    [
        (lp.plot_rounds, "choquistic", "LADRegressor or LADSurvival, not a Choquistic"),
        (lp.plot_shapley, "margin", "needs a fitted ChoquisticClassifier"),
        (lp.plot_interactions, "lar", "needs a fitted ChoquisticClassifier"),
        (lp.plot_path, "lar", "nothing was tuned"),
        (lambda model: lp.plot_discriminant(model, [[1, 2, 3]], [1]), "lar", "not a LADRegressor"),
        (lambda model: lp.plot_discriminant(model, [[1, 2, 3]], ["eh"]), "margin", "'eh' at pos"),
    ],
)
def test_a_plot_that_does_not_apply_says_why_and_opens_no_figure(plot, name, message, fitted):
    with pytest.raises(ValueError, match=message):
        plot(fitted[name][0])
    assert not pyplot.get_fignums()


def test_an_unfitted_model_is_refused():
    with pytest.raises(NotFittedError):
        lp.plot_rounds(lp.LADClassifier())


def test_candidates_of_one_size_are_spread_by_their_penalty(data, ax):
    model = lp.LADClassifier(max_rules=1, max_degree=1).fit(data[0], data[1]["two"])
    curve = lp.plot_path(model, ax=ax).lines[0]
    assert curve.get_xydata().tolist() == model.path_[["penalty", "score"]].to_numpy().tolist()
    model.path_["size"] = range(len(model.path_))
    assert lp.plot_path(model).lines[0].get_xdata().tolist() == model.path_["size"].tolist()
