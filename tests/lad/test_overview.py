"""A large model's summary opens with its columns, whose figures are those of enumeration."""

import itertools
import json
import re
from functools import cache

import numpy as np
import pandas as pd
import pytest

import lpmodels as lp

RANDOM = np.random.default_rng(0)
LEVELS = {"a": range(14), "b": range(6), "town": list("ABCDEFGHIJKL"), "flag": [0, 1]}
GRID = pd.DataFrame(itertools.product(*LEVELS.values()), columns=list(LEVELS))  # each row once
Z = GRID.a**2 / 30 + (GRID.b > 2) * GRID.a / 2 + GRID.town.map(ord) % 12 / 3 + GRID.flag / 2
Z = Z + RANDOM.normal(size=len(Z))
OPTIONS = {"max_degree": 2, "literal_cost": 0, "coverage_discount": 0}


@cache
def fitted(name):
    if name == "classes":
        return lp.LADClassifier(penalty=5, **OPTIONS).fit(GRID, np.digitize(Z, [4, 8]))
    if name == "rounded":
        return lp.LADClassifier(penalty=1.5, **OPTIONS).fit(GRID, Z > 6).rounded()
    linear = name == "linear"
    return lp.LADRegressor(loss="squared", penalty=8, linear=linear, **OPTIONS).fit(GRID, Z)


def scores(name):
    """With an axis for each column, and a last one for the classes."""
    model = fitted(name)
    found = model.discriminant(GRID) if hasattr(model, "classes_") else model.predict(GRID)
    return (-found if name == "rounded" else found).reshape(14, 6, 12, 2, -1)


def size(f, *names):
    for name in names:
        f = f - f.mean(axis=list(LEVELS).index(name), keepdims=True)
    return np.sqrt((f**2).sum(axis=-1).mean())


@pytest.mark.parametrize("name", ["regressor", "linear", "classes", "rounded"])
def test_importances_and_interactions_are_those_of_enumeration(name):
    text, f = fitted(name).summary(), scores(name)
    assert text.startswith("Columns by importance")
    total = sum(size(f, column) for column in LEVELS)
    wanted = sorted(((100 * size(f, x) / total, x) for x in LEVELS), reverse=True)
    found = re.findall(r"^(\w+): importance (\S+)%", text, re.M)
    assert [column for column, _ in found] == [column for _, column in wanted]
    within = 1.0 if name == "linear" else 0.051  # whose values are spread evenly in each bin
    assert [float(x) for _, x in found] == pytest.approx([x for x, _ in wanted], abs=within)
    pairs = re.findall(r"^(\w+) with (\w+): (\S+)%", text, re.M)
    assert pairs[0][:2] == max(itertools.combinations(LEVELS, 2), key=lambda x: size(f, *x))
    for one, other, share in pairs:
        assert float(share) == pytest.approx(100 * size(f, one, other) / total, abs=within)
    assert all(rule in text.split("\nAll ")[1] for rule in fitted(name).rules_.rule)


@pytest.mark.parametrize("column", ["a", "town"])
@pytest.mark.parametrize("name", ["regressor", "classes", "rounded"])
def test_a_step_is_the_mean_score_of_its_rows_less_that_of_all(name, column):
    f = scores(name).reshape(len(GRID), -1)
    part = fitted(name).summary().split(f"\n{column}: importance")[1].split("\n\n")[0]
    steps, covered = re.findall(r"^(.*?) +(\S+)%  (.*)", part, re.M), np.zeros(len(GRID))
    for means, share, condition in steps:
        if column == "town":
            rows = GRID.town.isin(re.findall("[A-L]", condition)) != bool(
                re.search("not|!", condition)
            )
        else:
            rows = GRID.eval(condition)
        covered += rows
        assert float(share) == pytest.approx(100 * rows.mean(), abs=0.051)
        wanted = f[rows].mean(axis=0) - f.mean(axis=0)
        assert list(map(float, means.split())) == pytest.approx(wanted, abs=0.006 * np.abs(f).max())
    assert 2 < len(steps) <= 10 and (covered == 1).all()


def test_a_loaded_model_has_the_same_and_a_file_without_shares_says_so(tmp_path):
    model, path = fitted("regressor"), tmp_path / "model.json"
    lp.save(model, path)
    assert lp.load(path).summary() == model.summary()
    document = json.loads(path.read_text())
    del document["state"]["model"]["shares"], document["statistics"]
    path.write_text(json.dumps(document))
    text = " ".join(lp.load(path).summary().split())
    figures = [re.findall(r"\w+: importance \S+", x) for x in (text, model.summary())]
    assert "are estimates" in text and figures[0] == figures[1]  # these bins have equal shares


def test_a_small_model_opens_with_its_rules():
    model = lp.LADRegressor(loss="squared", penalty=1000, **OPTIONS).fit(GRID, Z)
    assert 0 < len(model.rules_) <= 30 and "importance" not in model.summary()
