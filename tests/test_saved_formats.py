"""The schema of saved models is frozen, and a file has the lowest version that reads it rightly."""

import json
from pathlib import Path

import pytest

import lpmodels as lp
from lpmodels import saving
from lpmodels.choquet.result import saved as choquet_storage
from lpmodels.lad.result import saved as lad_storage
from lpmodels.records import Record

TESTS = Path(__file__).parent
SAMPLES = [p for p in sorted(TESTS.glob("*/saved/*-v?.json")) if '"format"' in p.read_text()]
REGRESSOR = TESTS / "lad/saved/regressor-v1.json"
FIRST_FIELDS = {
    lad_storage: [
        "columns named attributes classes decision model",
        "name cuts dates",
        "name levels in_order",
        "positives threshold shifts calibration",
        "slope offsets",
        "sets parameter value loss delta literal_cost degree gap solver path metric",
        "rules intercept r s objective bound status history duals",
        "conjunction weight coverage",
        "ones zeros",
        "round objective bound columns_added master_seconds pricing_seconds",
    ],
    choquet_storage: [
        "classes order named criteria mobius maxima known constraints k gamma b penalty threshold "
        "scale path objective bound status solver iterations",
        "name levels dates knots heights fill direction inferred unused",
        "criteria mass",
    ],
}
SHARED_FIELDS = [
    "format version estimator parameters source state",
    "target missing decimal day_first",
    "parameters size score chosen",
]


def saved(model, folder):
    lp.save(model, folder / "saved.json")
    return json.loads((folder / "saved.json").read_text())


def loaded(document, folder):
    (folder / "given.json").write_text(json.dumps(document))
    return lp.load(folder / "given.json")


def objects(value):
    """Each JSON object within a value, less the parameters, whose keys are no schema's."""
    if isinstance(value, dict):
        yield value
        value = [item for key, item in value.items() if key != "parameters"]
    for item in value if isinstance(value, list) else ():
        yield from objects(item)


@pytest.mark.parametrize("storage", FIRST_FIELDS, ids=["lad", "choquet"])
def test_the_required_fields_are_those_of_version_1(storage):
    schema = saving.Document[storage.State].model_json_schema()
    records = [each for each in [schema, *schema["$defs"].values()] if "properties" in each]
    required = {" ".join(record.get("required", ())) for record in records}
    assert required >= {*FIRST_FIELDS[storage], *SHARED_FIELDS}
    assert all(record["additionalProperties"] is False for record in records)


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.stem)
def test_a_sample_is_saved_back_the_same(sample, tmp_path):
    assert saved(lp.load(sample), tmp_path) == json.loads(sample.read_text())


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.stem)
def test_an_unknown_field_is_refused_at_any_depth(sample, tmp_path):
    document = json.loads(sample.read_text())
    for part in {tuple(each): each for each in objects(document)}.values():
        part["surprise"] = 1
        with pytest.raises(ValueError, match="damaged"):
            loaded(document, tmp_path)
        del part["surprise"]


def test_a_criterion_in_use_needs_a_category(tmp_path):
    X = [[0.1, 3], [0.9, 1], [0.4, 2], [0.7, 5]]
    document = saved(lp.ChoquisticClassifier(penalty=0.1).fit(X, [0, 1, 0, 1]), tmp_path)
    next(each for each in objects(document) if "knots" in each)["levels"] = []
    with pytest.raises(ValueError, match="no category"):
        loaded(document, tmp_path)


def test_an_added_field_is_written_only_where_it_differs():
    class Inner(Record):
        old: int
        new: int = 0

    class Outer(Record):
        parts: tuple[Inner, ...]

    plain, added = (Outer(parts=[{"old": 0, "new": new}]) for new in (0, 5))
    assert (plain.written(), [*plain.additions()]) == ({"parts": ({"old": 0},)}, [])
    assert (added.written(), [*added.additions()]) == ({"parts": ({"old": 0, "new": 5},)}, ["new"])


def test_an_added_parameter_needs_version_2_only_where_it_is_used(tmp_path, monkeypatch):
    first = saving._FIRST_PARAMETERS["LADRegressor"].replace(" min_coverage", "")
    model = lp.load(REGRESSOR)
    monkeypatch.setitem(saving._FIRST_PARAMETERS, "LADRegressor", first)
    for value, version in [(0.0, 1), (0.01, 2)]:
        model._given["min_coverage"] = value
        document = saved(model, tmp_path)
        assert document["version"] == version
        assert ("min_coverage" in document["parameters"]) == (version == 2)
        assert loaded(document, tmp_path).min_coverage == value


def test_version_1_cannot_hold_a_later_value(tmp_path):
    document = json.loads(REGRESSOR.read_text())
    document["state"]["model"]["loss"] = "poisson"
    with pytest.raises(ValueError, match="version 1 does not have"):
        loaded(document, tmp_path)
