"""Tables that are made to be read print whole."""

import numpy as np
import pandas as pd
import pyomo.environ as pyo

import lpmodels as lp


def assert_whole(table):
    assert repr(table) == table.to_string()
    assert "..." not in table._repr_html_()


def test_the_tables_of_a_model_and_its_solvers():
    m, doc = pyo.ConcreteModel(), "a sentence that goes on " * 5 + "to its end"
    m.x = pyo.Var(domain=pyo.Binary)
    m.cost = pyo.Objective(expr=m.x)
    for i in range(70):
        m.add_component(f"row{i}", pyo.Constraint(expr=m.x <= i, doc=doc))
    described = lp.describe(m)
    assert str(described[["kind", "doc"]]).count(doc) == 70
    for table in (described, lp.compare(m, ["highs", "ipopt"]), lp.available_solvers()):
        assert_whole(table)
    assert "..." in repr(pd.DataFrame(described))  # pandas' own options are as they were


def test_the_tables_of_a_fitted_model():
    X = pd.DataFrame({"a long name " * 6: np.arange(80.0)})
    y = X.iloc[:, 0] > 30
    model = lp.LADClassifier(nu=0.5, max_degree=1).fit(X, y)
    assert_whole(lp.cutoff_table(model, X, y, cuts=list(range(70))))
    assert_whole(lp.drift(model, X))
    assert_whole(lp.drift(model, X, bands=True))


def test_the_shares_of_ranks():
    X = np.random.default_rng(0).random((25, 2))
    ranker = lp.ChoquetRanker(margin=0.01, scale=None).fit(X, [])
    assert_whole(ranker.rank_acceptability(X, tolerance=0.5))
