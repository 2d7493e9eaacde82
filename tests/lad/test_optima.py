import ast

import numpy as np
import pyomo.environ as pyo
import pytest

from lpmodels import LADClassifier, LADRegressor, load_dataset, solve

pytestmark = pytest.mark.filterwarnings("ignore::lpmodels.ModelWarning")
CASES = 15


def rule_rows(optima):
    return optima[optima.problem.isin(["margin", "lar"])]


def test_every_reference_row_has_a_case(optima):
    assert len(rule_rows(optima)) == CASES


@pytest.mark.parametrize("case", range(CASES))
def test_reference_optimum(case, optima, table):
    row = rule_rows(optima).iloc[case]
    if row.data == "slides":
        frame = load_dataset("slides")
        X, y = frame.iloc[:, :-1], frame.iloc[:, -1]
    else:
        X, y = table(row.data)
    if row.rows == "complete":
        X, y = X.dropna(), y[X.notna().all(axis=1)]
    options = {k: ast.literal_eval(v) for k, v in (p.split("=") for p in row.parameters.split())}
    if row.problem == "margin":
        y = y != row.positive[4:] if row.positive.startswith("not ") else y == row.positive
    else:
        options.setdefault("loss", "absolute")
    estimator = LADClassifier if row.problem == "margin" else LADRegressor
    fitted = estimator(max_cuts=None, **options).fit(X, y)

    expected = pytest.approx(row.optimum, rel=1e-5)
    assert (fitted.status_, fitted.objective_, fitted.bound_) == ("optimal", expected, expected)
    sense = 1 if row.problem == "margin" else -1
    assert np.all(sense * (fitted.history_.bound - row.optimum) >= -1e-6 * row.optimum)
    model = fitted.to_pyomo()
    assert pyo.value(model.objective) == expected
    assert fitted.from_pyomo(model).status_ == "optimal"  # which also checks every constraint
    assert solve(model, "highs").objective == expected
