import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

from lpmodels import ChoquisticClassifier, CriteriaScaler, ModelWarning
from lpmodels.datasets.generated import monotone_table


def test_the_default_is_the_fit_at_the_chosen_penalty(ratings):
    X, y = ratings(rows=300)
    tuned = ChoquisticClassifier().fit(X, y)
    path = tuned.path_
    assert path.columns.tolist() == ["penalty", "size", "score", "chosen", "params"]
    assert path.attrs["metric"] == "mean log-likelihood"
    chosen, best = path[path.chosen].squeeze(), path.loc[path.score.idxmax()]
    assert chosen.penalty == tuned.penalty_
    assert chosen["size"] <= best["size"]
    assert chosen.score > path.score[0]
    fixed = ChoquisticClassifier(penalty=tuned.penalty_).fit(X, y)
    assert fixed.capacity_ == tuned.capacity_
    assert fixed.path_.empty
    assert (fixed.threshold_, fixed.scale_) == ("free", "quantile")
    named = ChoquisticClassifier(solver="ipopt").fit(X, y)
    assert (named.solver_, named.objective_) == ("ipopt", pytest.approx(tuned.objective_))


def test_the_path_depends_on_the_seed_and_not_on_the_order_of_rows(ratings):
    X, y = ratings()
    path = ChoquisticClassifier().fit(X, y).path_
    assert path.equals(ChoquisticClassifier().fit(X[::-1], y[::-1]).path_)
    assert not path.equals(ChoquisticClassifier(random_state=1).fit(X, y).path_)


@pytest.mark.filterwarnings("ignore::lpmodels.ModelWarning")
def test_an_inferred_order_does_not_leak_into_the_held_out_score():
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"town": [f"t{i}" for i in rng.integers(0, 100, 300)]})
    assert ChoquisticClassifier().fit(X, rng.integers(0, 2, 300)).path_.score.max() < np.log(0.51)


def test_a_limit_on_tuning_is_reported(ratings, monkeypatch):
    monkeypatch.setattr("lpmodels.choquet.folds.improved", lambda *_: (None, "time_limit"))
    with pytest.warns(ModelWarning, match="Tuning stopped early"):
        fitted = ChoquisticClassifier().fit(*ratings())
    assert fitted.path_.empty


def test_the_positive_class_turns_the_story_and_not_the_predictions(ratings):
    X, y = ratings()
    y = np.where(y, "sold", "kept")
    options = {"penalty": 1, "threshold": "free", "directions": [1, 1, 1, 1]}
    sold = ChoquisticClassifier(**options).fit(X, y)
    kept = ChoquisticClassifier(**options | {"directions": [-1] * 4}, positive_class="kept")
    kept.fit(X, y)
    assert (kept.classes_.tolist(), kept.positive_class_) == (["kept", "sold"], "kept")
    assert kept.decision_function(X) == pytest.approx(sold.decision_function(X), abs=1e-5)
    assert kept.predict_proba(X) == pytest.approx(sold.predict_proba(X), abs=1e-5)
    assert (kept.predict(X) == sold.predict(X)).all()
    assert kept.explain(X).sum(axis=1).to_numpy() == pytest.approx(-kept.decision_function(X))
    assert "class kept" in kept.summary()
    assert ChoquisticClassifier(positive_class="kept").fit(X, y).directions_["b"] == -1


def test_class_weights_multiply_sample_weights(ratings):
    X, y = ratings()
    options = {"penalty": 1, "scale": "minmax", "positive_class": 0}
    by_class = ChoquisticClassifier(class_weight={1: 3}, **options).fit(X, y)
    by_row = ChoquisticClassifier(**options).fit(X, y, 1 + 2 * y)
    assert by_class.objective_ == pytest.approx(by_row.objective_)


def test_a_grid_search_over_a_pipeline(ratings):
    pipeline = make_pipeline(CriteriaScaler(scale="quantile"), ChoquisticClassifier(scale=None))
    search = GridSearchCV(pipeline, {"choquisticclassifier__k": [1, 2]}, cv=2, error_score="raise")
    assert search.fit(*ratings(rows=300)).best_score_ > 0.65


def test_any_number_of_threads_gives_the_same_model():
    table = monotone_table(120, 4)
    X, y = table.iloc[:, :-1], table.iloc[:, -1]
    one, two = (ChoquisticClassifier(n_jobs=n).fit(X, y) for n in (None, 2))
    assert list(one.path_["score"]) == list(two.path_["score"])
    assert (one.predict_proba(X) == two.predict_proba(X)).all()
    with pytest.raises(ValueError, match="n_jobs"):
        ChoquisticClassifier(n_jobs=0).fit(X, y)
