"""What a ranker may claim from a handful of judgements."""

import numpy as np
import pandas as pd
import pytest
import sklearn
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import lpmodels as lp

pytestmark = pytest.mark.filterwarnings("ignore::lpmodels.ModelWarning")


def bids(pairs, seed=0):
    """From a judge who adds up the five marks."""
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(rng.random((15, 5)), columns=list("abcde"))
    drawn = [rng.choice(15, 2, replace=False).tolist() for _ in range(pairs)]
    return X, [tuple(sorted(two, key=lambda row: -X.loc[row].sum())) for two in drawn]


@pytest.mark.parametrize("seed", range(3))
def test_few_pairs_stay_near_equal_importance(seed):
    X, pairs = bids(5, seed)
    ranker = lp.ChoquetRanker(directions=[1] * 5).fit(X, pairs)
    assert ranker.capacity_.shapley().between(0.149, 0.401).all()
    assert ranker.status_ == "optimal"
    assert lp.verify(ranker, X, pairs).ok


def test_the_floor_ends_with_enough_pairs_and_yields_to_a_statement():
    assert lp.ChoquetRanker(penalty=0.1).fit(*bids(30)).min_importance_ == 0
    ranker = lp.ChoquetRanker(penalty=0.01, more_important=[("a", "b", 0.6)]).fit(*bids(5))
    shapley = ranker.capacity_.shapley()
    assert shapley["a"] - shapley["b"] > 0.599
    assert shapley.min() > 0.039  # half of the 0.08 that the statement leaves


def test_ranges_and_stability_admit_the_doubt():
    X, pairs = bids(5)
    ranker = lp.ChoquetRanker(directions=[1] * 5, penalty=0.05).fit(X, pairs)
    assert (ranker.shapley_ranges().low < 0.01).all()
    found = lp.stability(ranker, X, pairs, resamples=3).shapley
    assert (found.high - found.low).min() > 0.2


def test_no_preference_rests_on_a_value_that_the_scale_clips():
    X, pairs = bids(8)
    ranker = lp.ChoquetRanker(directions=[1] * 5, penalty=0.05).fit(X, pairs)
    later = pd.DataFrame(0.5, index=["good", "better", "uneven"], columns=X.columns)
    later["a"], later.loc["uneven", "b"] = [3, 4, 2], 0.6
    found = ranker.necessary_preferences(later)
    assert found.to_numpy().tolist() == [["better", "good", "dominance"]]


def test_pairs_pass_through_a_pipeline_as_y():
    X, pairs = bids(40)
    with sklearn.config_context(enable_metadata_routing=True):
        ranker = lp.ChoquetRanker(penalty=0.05).set_score_request(sample_weight=True)
        assert make_pipeline(StandardScaler(), ranker).fit(X, pairs).score(X, pairs) > 0.9
        with pytest.raises(TypeError, match="pairs"):
            ranker.set_fit_request(pairs=True)
