import pytest
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.linear_model import LinearRegression, LogisticRegression
from threadpoolctl import threadpool_limits

from lpmodels.datasets.generated import classification_table, monotone_table, regression_table

each_generator = pytest.mark.parametrize(
    "generate", [classification_table, regression_table, monotone_table]
)


@each_generator
@pytest.mark.parametrize("attributes", [1, 7])
def test_the_seed_decides_the_table(generate, attributes):
    table = generate(50, attributes, seed=3)
    assert table.shape == (50, attributes + 1) and table.notna().all(axis=None)
    assert table.equals(generate(50, attributes, seed=3))
    assert not table.equals(generate(50, attributes, seed=4))


@each_generator
def test_tables_of_two_lengths_share_a_noisy_model_that_is_not_linear(generate):
    train, test = (generate(rows, 8).to_numpy() for rows in (6000, 2000))
    with threadpool_limits(1):
        linear, trees = (
            model.fit(train[:, :-1], train[:, -1]).score(test[:, :-1], test[:, -1])
            for model in (LinearRegression(), HistGradientBoostingRegressor(max_iter=40))
        )
    assert 0.1 < linear < trees < 0.85


def test_criteria_lie_in_the_unit_interval_and_none_counts_against_the_class():
    table = monotone_table(20_000, 8).to_numpy()
    assert table.min() >= 0 and table.max() <= 1
    slopes = LogisticRegression().fit(table[:, :-1], table[:, -1]).coef_
    assert slopes.min() > -0.3 and slopes.max() > 2


@each_generator
def test_a_bad_size_is_named(generate):
    with pytest.raises(ValueError, match="rows"):
        generate(0, 3)
    with pytest.raises(ValueError, match="attributes"):
        generate(10, 2.5)
    with pytest.raises(ValueError, match="10,000,000,000 cells"):
        generate(10**8, 100)
    with pytest.raises(ValueError, match="attributes"):
        generate(2, 10**7)
