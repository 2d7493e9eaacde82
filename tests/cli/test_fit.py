import json
from pathlib import Path

import pytest

import lpmodels
from lpmodels.solvers.result import Status


def test_a_solver_by_its_pyomo_name(run):
    line = "fit margin slides --C 10 --max-degree 1 --solver appsi_highs --json"
    result = json.loads(run(line).out)
    assert (result["status"], result["objective"]) == ("optimal", pytest.approx(5 / 6))


def test_margin_reaches_the_known_optimum(run):
    result = json.loads(run("fit margin slides --C 10 --max-degree 1 --json").out)
    assert (result["status"], result["classes"]) == ("optimal", ["+", "-"])
    assert result["objective"] == pytest.approx(5 / 6)
    assert (result["used"]["nu"], result["used"]["max_degree"]) == (None, 1)


@pytest.mark.parametrize(
    ("line", "loss", "shown"),
    [
        ("margin loans.csv", "hinge", "margin"),
        ("margin loans.csv --loss squared_hinge --nu 0.5", "squared_hinge", "margin"),
        ("lar loans.csv --target debt", "absolute", "lar"),
        ("classifier loans.csv", "logistic", "classifier"),
        ("classifier loans.csv --nu 0.5", "hinge", "margin"),
        ("regressor loans.csv --target debt", "huber", "regressor"),
    ],
)
def test_a_name_fits_its_model(line, loss, shown, run, loans):
    result = json.loads(run(f"fit {line} --max-degree 1 --json --save m.json").out)
    assert (result["model"], result["used"]["loss"]) == (line.split()[0], loss)
    assert json.loads(run("show m.json --json").out)["model"] == shown


def test_a_fit_prints_the_estimators_summary(run, loans):
    printed = run("fit lar loans.csv --target debt --penalty 2 --signed --max-degree 1").out
    model = lpmodels.LADRegressor(loss="absolute", penalty=2, signed=True, max_degree=1)
    model.fit(loans.drop(columns="debt"), loans["debt"])
    assert printed.splitlines()[:-1] == model.summary().splitlines()[:-1]
    assert all(rule in printed for rule in model.rules_["rule"])


def test_choquistic_json_holds_the_fitted_model(run, loans):
    result = json.loads(run("fit choquistic loans.csv --directions years=-1 --json").out)
    model = lpmodels.ChoquisticClassifier(directions={"years": -1})
    model.fit(loans.iloc[:, :-1], loans["repaid"])
    assert result["objective"] == pytest.approx(model.objective_)
    assert result["directions"] == {"net income": 1, "debt": -1, "years": -1}
    assert result["shapley"] == pytest.approx(model.capacity_.shapley().to_dict())
    for term in result["interactions"]:
        assert term["index"] == pytest.approx(model.capacity_.interaction(term["criteria"]))


def test_commas_separate_directions_that_are_numbers(run, loans):
    line = "fit choquistic loans.csv --penalty 1 --json --directions 'net income=-1, debt=1'"
    assert json.loads(run(line).out)["directions"] == {"net income": -1, "debt": 1, "years": 1}


def shape(value):
    """The keys and kinds of a JSON value."""
    if isinstance(value, dict):
        return {key: shape(item) for key, item in value.items()}
    if isinstance(value, list):
        return [shape(value[0])]
    return type(value)


SAMPLES = json.loads((Path(__file__).parent / "fit-v1.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("line", SAMPLES)
def test_json_keeps_the_fields_of_version_1(line, run, loans):
    loans.rename_axis("loan").to_csv("named.csv")
    Path("pairs.csv").write_text("better,worse\n" + "".join(f"{i},{i + 1}\n" for i in range(9)))
    result = json.loads(run(line).out)
    assert result["version"] == 1
    assert shape({key: result[key] for key in SAMPLES[line]}) == shape(SAMPLES[line])


@pytest.mark.filterwarnings("default")
def test_a_warning_is_one_plain_line_and_stays_out_of_the_result(run, loans):
    loans.assign(branch=1).to_csv("loans.csv", index=False)
    result = run("fit choquistic loans.csv --target repaid --json --no-verbose")
    assert json.loads(result.out)["shapley"]["branch"] == 0
    assert all(line.startswith("Warning: ") for line in result.err.splitlines())
    assert "branch" in result.err


def test_progress_goes_to_standard_error_unless_turned_off(run, monkeypatch):
    monkeypatch.setattr("lpmodels.common.progress._SECONDS_BETWEEN_LINES", 0.0001)
    assert " s] " in run("fit margin slides --C 10").err
    assert " s] " not in run("fit margin slides --C 10 --no-verbose").err


def test_a_file_goes_before_a_data_set_of_its_name(run, loans):
    Path("loans.csv").rename("slides")
    assert json.loads(run("fit margin slides --max-degree 1 --json").out)["target"] == "repaid"


def test_an_interrupted_fit_prints_its_model_and_exits_130(run, monkeypatch):
    fit = lpmodels.LADClassifier.fit

    def interrupted(self, X, y, groups):
        fit(self, X, y).status_ = Status.INTERRUPTED

    monkeypatch.setattr(lpmodels.LADClassifier, "fit", interrupted)
    result = json.loads(run("fit margin slides --C 10 --json", code=130).out)
    assert result["status"] == "interrupted" and result["rules"]
