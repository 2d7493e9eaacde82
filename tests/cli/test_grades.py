"""Ordered classes under a rule model, from a file to a saved model and an export."""

import io
import json

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import lpmodels as lp

ORDER = ["low", "mid", "high"]
FLAGS = "--loss ordinal --penalty 1 --max-degree 1"
ORDERED = f"{FLAGS} --class-order low,mid,high"


@pytest.fixture
def grades(loans, tmp_path):
    X = loans.drop(columns="repaid")
    y = np.array(ORDER)[1 * (loans.repaid == "yes") + (X.years > 5)]
    X.assign(grade=y).to_csv(tmp_path / "grades.csv", index=False)
    model = lp.LADClassifier(loss="ordinal", penalty=1, max_degree=1, class_order=ORDER)
    return model.fit(X, y), X


def test_a_fit_is_that_of_python(run, grades):
    model, X = grades
    assert "class_order" in run(f"fit classifier grades.csv {FLAGS}", 2).err
    result = json.loads(run(f"fit classifier grades.csv {ORDERED} --save m.json --json").out)
    assert result["class_order"] == ORDER and result["thresholds"] == approx(model.thresholds_)
    predicted = pd.read_csv(io.StringIO(run("predict m.json grades.csv").out))
    assert predicted.iloc[:, 0].tolist() == model.predict(X).tolist()
    assert "confirmed  optimality" in run("verify m.json grades.csv").out


@pytest.mark.slow
def test_the_export_holds_the_model_of_all_classes(run, grades, tmp_path):
    m = grades[0].to_pyomo()
    assert f"{m.nvariables()} variables" in run(f"export classifier grades.csv m.nl {ORDERED}").out
    run(f"fit classifier grades.csv {ORDERED} --export fitted.nl")
    assert (tmp_path / "fitted.nl").read_text() == (tmp_path / "m.nl").read_text()
