"""How many observations a table holds, on tables whose making says how many."""

import numpy as np
import pandas as pd
import pytest

from lpmodels.tuning.folds import held_out_weights
from lpmodels.tuning.observations import observation_counts, observations


def sample(kind, rows, seed=0):
    """Independent rows with a noisy outcome."""
    rng = np.random.default_rng(seed)
    values = {
        "numbers": rng.normal(size=(rows, 3)).round(2),
        "one number": rng.normal(size=(rows, 1)),
        "answers": rng.integers(0, 3, (rows, 6)),
        "few levels": rng.integers(0, 3, (rows, 2)),
    }[kind]
    X = pd.DataFrame(values)
    return X, (X[0] - X[0].mean() + rng.logistic(size=rows) > 0).to_numpy()


@pytest.mark.parametrize("kind", ["numbers", "one number", "answers"])
@pytest.mark.parametrize("lightest, heaviest", [(2, 2), (1, 5), (40, 400)])
def test_copies_are_one_observation_as_weights_or_as_repeats(kind, lightest, heaviest):
    X, y = sample(kind, 250)
    weights = np.random.default_rng(1).integers(lightest, heaviest + 1, 250)
    repeats = np.random.default_rng(2).permutation(np.repeat(np.arange(250), weights))
    found = observations(X, y, 1.0 * weights)
    assert 210 <= found <= 250
    assert observations(X.iloc[repeats], y[repeats], np.ones(len(repeats))) == found


@pytest.mark.parametrize("kind", ["numbers", "answers", "few levels"])
@pytest.mark.parametrize("rows", [60, 600, 6000])
def test_rows_that_are_equal_by_chance_are_separate(kind, rows):
    X, y = sample(kind, rows)
    assert observations(X, y, np.ones(rows)) == rows
    assert observations(X, X[0] > 0, np.ones(rows)) == rows


def test_a_crowded_table_three_times_is_the_table_once():
    X, y = sample("answers", 6000)
    assert observations(X, y, np.full(6000, 3.0)) == 6000


@pytest.mark.parametrize("noise", [0, 0.2])
def test_columns_that_spell_one_variable_make_no_copies(noise):
    rng = np.random.default_rng(0)
    town = pd.Series(rng.integers(0, 25, 3000))
    y = (town % 2 == 0) ^ (rng.random(3000) < noise)
    for X in (pd.get_dummies(town), pd.DataFrame({"code": town, "name": town.astype(str)})):
        assert observations(X, y, np.ones(3000)) == 3000


def test_a_row_of_one_observation_is_never_on_both_sides_of_a_fold():
    X, y = sample("numbers", 200)
    weights = np.append(0.0, np.arange(1, 200))
    held = held_out_weights(1 * y, weights, 0, counts=observation_counts(X, y, weights))
    assert ((held == 0) | (held == weights)).all()
    assert held.sum(axis=0) == pytest.approx(weights)
