"""From a fitted model to its explanations, its SQL and its file."""

import json
import pickle
import sqlite3
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import lpmodels as lp

NASTY = 'x"; DROP TABLE t; -- `größe`'
SAMPLES = Path(__file__).parent / "saved"


def awkward(seed, rows=150):
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(
        {
            NASTY: rng.normal(size=rows) * 1e-7,
            "select": rng.choice(["O'Neil", "a%", "A%", "3"], rows),
            "flag": rng.random(rows) < 0.5,
            "bit": rng.integers(0, 2, rows),
            "size": pd.Categorical(rng.choice(["S", "M", "L"], rows), ["S", "M", "L"], True),
            "day": pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.integers(0, 90, rows), "D"),
        }
    )
    y = 1e7 * X[NASTY] + (X["select"] == "a%") + X.flag * X.bit - (X["size"] > "S") * 1.0
    y += (X.day > "2024-02-10") - 1.0 * (X["select"] == "O'Neil")
    holes = [NASTY, "select", "bit", "size", "day"]
    X[holes] = X[holes].mask(rng.random((rows, 5)) < 0.08)
    return X, y


def fit(kind):
    X, y = awkward(0)
    if kind == "regressor":
        return lp.LADRegressor(loss="absolute", penalty=2, max_degree=2).fit(X, y)
    labels = np.array(["it's", "no", "yes"])[np.digitize(y, [0, 1] if kind == "three" else [0.5])]
    options = {"positive_class": "it's"} if kind == "first" else {}
    options |= {"penalty": 0.5} if kind == "logistic" else {"nu": 0.4}
    return lp.LADClassifier(max_degree=2, class_weight={"no": 2}, **options).fit(X, labels)


KINDS = ["regressor", "two", "first", "three", "logistic"]


@pytest.fixture(scope="module", params=KINDS)
def model(request):
    return fit(request.param)


@pytest.fixture
def new():
    X = awkward(1)[0]
    return X.assign(select=X["select"].replace("3", "never seen"))


def same(a, b):
    return list(a) == (pytest.approx(list(b)) if isinstance(b[0], float) else list(b))


def test_reasons_sum_to_the_score(model, new):
    scores = getattr(model, "decision_function", model.predict)(new)
    scores = scores.max(axis=1) if scores.ndim == 2 else scores
    sign = -1 if getattr(model, "positive_class_", None) == "it's" else 1
    assert model.explain(new).sum(axis=1).to_numpy() == pytest.approx(sign * scores, abs=1e-8)


def test_sqlite_predicts_the_same(model, new):
    with sqlite3.connect(":memory:") as database:
        new.to_sql("t", database, index=False)
        rows = database.execute(f"SELECT {model.to_sql()} FROM t").fetchall()
        assert same([row[0] for row in rows], model.predict(new))
        database.execute('ALTER TABLE t DROP COLUMN "size"')
        with pytest.raises(sqlite3.OperationalError, match="size"):
            database.execute(f"SELECT {model.to_sql()} FROM t")
    database.close()


def test_a_saved_or_pickled_model_is_the_same(model, new, tmp_path):
    lp.save(model, tmp_path / "model.json")
    loaded = lp.load(tmp_path / "model.json")
    for copy in (loaded, pickle.loads(pickle.dumps(model))):
        for method in {"predict", "predict_proba", "decision_function"} & set(dir(model)):
            reordered = getattr(copy, method)(new.iloc[:, ::-1])
            np.testing.assert_array_equal(reordered, getattr(model, method)(new))
        assert (copy.summary(), copy.to_sql()) == (model.summary(), model.to_sql())
        assert copy.get_params() == model.get_params()
    lp.save(loaded, tmp_path / "again.json")
    assert (tmp_path / "again.json").read_text() == (tmp_path / "model.json").read_text()


@pytest.mark.parametrize("kind", ["regressor", "three", "logistic"])
def test_format_1_opens(kind):
    loaded = lp.load(SAMPLES / f"{kind}-v1.json")
    expected = json.loads((SAMPLES / "predictions-v1.json").read_text())[kind]
    rows = pd.DataFrame(json.loads((SAMPLES / "rows-v1.json").read_text()))
    assert same(loaded.predict(rows), expected)


@pytest.mark.parametrize("kind", ["regressor", "three", "logistic"])
def test_a_certificate_of_format_1_still_proves_its_model(kind):
    X, y = awkward(0, 60)
    if kind != "regressor":
        y = np.array(["a", "b", "c"])[np.digitize(y, [0, 1] if kind == "three" else [0.5])]
    assert lp.verify(lp.load(SAMPLES / f"{kind}-v1.json"), X, y).optimal


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[: len(text) // 2], "damaged"),
        (lambda text: "[]", "not a model"),
        (lambda text: text.replace('"version": 1', '"version": 4'), "newer"),
        (lambda text: text.replace('"weight"', '"w"', 1), "weight"),
        (lambda text: text.replace('"LADRegressor"', '"LADClassifier"'), "damaged"),
        (lambda text: text.replace('"ones": [\n', '"ones": [999,\n', 1), "names no test"),
    ],
)
def test_a_bad_file_gets_a_clear_error(damage, message, tmp_path):
    (tmp_path / "bad.json").write_text(damage((SAMPLES / "regressor-v1.json").read_text()))
    with pytest.raises(ValueError, match=message):
        lp.load(tmp_path / "bad.json")


def test_a_failed_save_leaves_the_earlier_file(tmp_path, monkeypatch):
    path, model = tmp_path / "model.json", lp.load(SAMPLES / "regressor-v1.json")
    path.write_text("earlier")

    def full(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(OSError, match=r"No space.*model\.json"):
        lp.save(model, path)
    assert [(file, file.read_text()) for file in tmp_path.iterdir()] == [(path, "earlier")]
