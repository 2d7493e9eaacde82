"""Every version of a saved model opens, and only the newest is written."""

import json
from pathlib import Path

import pytest

import lpmodels as lp

TESTS = Path(__file__).parents[1]
SAMPLES = [p for p in sorted(TESTS.glob("*/saved/*-v?.json")) if '"format"' in p.read_text()]
each_sample = pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.stem)


def saved(model, folder):
    lp.save(model, folder / "saved.json", certificate=True)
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


def test_there_is_a_sample_of_each_version_for_each_family():
    found = {(path.parts[-3], json.loads(path.read_text())["version"]) for path in SAMPLES}
    assert found >= {(family, v) for family in ("lad", "choquet") for v in (1, 2, 3)}


@each_sample
def test_a_sample_is_saved_in_the_newest_version_with_every_parameter(sample, tmp_path):
    model = lp.load(sample)
    document = saved(model, tmp_path)
    assert document["version"] == 3
    assert document["parameters"].keys() == model.get_params().keys()
    again = loaded(document, tmp_path)
    assert (saved(again, tmp_path), again.summary()) == (document, model.summary())
    if (original := json.loads(sample.read_text()))["version"] == 3:
        assert document == original


@each_sample
def test_an_unknown_field_is_refused_at_any_depth(sample, tmp_path):
    document = json.loads(sample.read_text())
    for part in {tuple(each): each for each in objects(document)}.values():
        part["surprise"] = 1
        with pytest.raises(ValueError, match="damaged"):
            loaded(document, tmp_path)
        del part["surprise"]


def test_no_default_stands_in_for_a_parameter_that_a_file_lacks(tmp_path):
    document = saved(lp.load(TESTS / "lad/saved/regressor-v1.json"), tmp_path)
    del document["parameters"]["signed"]
    with pytest.raises(ValueError, match="signed"):
        loaded(document, tmp_path)


def test_a_criterion_in_use_needs_a_category(tmp_path):
    X = [[0.1, 3], [0.9, 1], [0.4, 2], [0.7, 5]]
    document = saved(lp.ChoquisticClassifier(penalty=0.1).fit(X, [0, 1, 0, 1]), tmp_path)
    next(each for each in objects(document) if "knots" in each)["levels"] = []
    with pytest.raises(ValueError, match="no category"):
        loaded(document, tmp_path)
