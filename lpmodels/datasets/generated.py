"""Seeded tables of any size, each with its target last.

The planted model depends on the seed and the number of attributes alone, so tables that differ
only in length are samples of one population. No estimator here can fit it exactly.
"""

import numpy as np
import pandas as pd
from scipy.special import expit, ndtr

from lpmodels.common import limits
from lpmodels.inputs.parameters import check_number

_FACTORS = 3  # hidden causes that make the attributes correlated
_RULES = 8


def regression_table(rows: int, attributes: int, *, seed: int = 0) -> pd.DataFrame:
    """Rules and smooth effects, plus heavy-tailed noise with a quarter of their variance."""
    model, sample = _streams(rows, attributes, seed)
    U = _correlated_uniforms(rows, attributes, model, sample)
    noise = 0.5 * sample.standard_t(5, rows) / np.sqrt(5 / 3)
    return _table(_measured(U), "target", _rules_and_curves(U, model) + noise)


def classification_table(rows: int, attributes: int, *, seed: int = 0) -> pd.DataFrame:
    """A 0/1 class whose log-odds are rules and smooth effects, with much overlap."""
    model, sample = _streams(rows, attributes, seed)
    U = _correlated_uniforms(rows, attributes, model, sample)
    return _table(_measured(U), "class", _classes(_rules_and_curves(U, model), sample))


def monotone_table(rows: int, attributes: int, *, seed: int = 0) -> pd.DataFrame:
    """Criteria in [0, 1], and a 0/1 class whose log-odds rise with each criterion that matters.

    They sum curved effects of half the criteria, and minima and maxima of pairs and triples.
    """
    model, sample = _streams(rows, attributes, seed)
    limits.CRITERIA.check(attributes, "The table would have", "Ask for fewer attributes.")
    U = _correlated_uniforms(rows, attributes, model, sample)
    score = np.zeros(rows)
    for j in _half(attributes, model):
        score += model.exponential() * U[:, j] ** model.uniform(0.5, 2)
    for term in range(max(attributes // 2, 4)):
        members = U[:, _few(attributes, model)]
        score += model.exponential(2) * (members.min(axis=1) if term % 2 else members.max(axis=1))
    return _table(U, "class", _classes(_standard(score), sample))


def _streams(rows: int, attributes: int, seed: int) -> list[np.random.Generator]:
    """One stream for the planted model and one for the rows."""
    check_number("rows", rows, least=2, whole=True)
    check_number("attributes", attributes, least=1, whole=True)
    check_number("seed", seed, least=0, whole=True)
    cure = "Ask for fewer rows or attributes."
    limits.TABLE.check(int(rows) * int(attributes), "The table would have", cure)
    limits.TESTS.check(attributes, "The attributes would give at least", "Ask for fewer.")
    return np.random.default_rng(seed).spawn(2)


def _correlated_uniforms(
    rows: int, attributes: int, model: np.random.Generator, sample: np.random.Generator
) -> np.ndarray:
    loadings = model.normal(0, 0.4, (_FACTORS, attributes))
    Z = sample.normal(size=(rows, attributes)) + sample.normal(size=(rows, _FACTORS)) @ loadings
    return ndtr(Z / np.sqrt(1 + (loadings**2).sum(axis=0)))


def _rules_and_curves(U: np.ndarray, model: np.random.Generator) -> np.ndarray:
    rules, curves = np.zeros((2, len(U)))
    for number in range(_RULES):
        members = _few(U.shape[1], model)
        above = U[:, members] > model.uniform(0.25, 0.75, len(members))
        covered = (above == (model.random(len(members)) < 0.5)).all(axis=1)
        rules += (-1) ** number * model.uniform(1, 2) * covered
    for j in _half(U.shape[1], model):
        wave = np.sin(model.uniform(1, 5) * U[:, j] + model.uniform(0, 2 * np.pi))
        curves += model.exponential() * wave
    return _standard(_standard(rules) + 0.7 * _standard(curves))


def _measured(U: np.ndarray) -> np.ndarray:
    """Every fourth attribute skewed, and every fifth a grade from 1 to 5."""
    X = U.copy()
    X[:, 3::4] = -np.log1p(-U[:, 3::4])
    X[:, 4::5] = np.ceil(5 * U[:, 4::5])
    return X


def _few(attributes: int, model: np.random.Generator) -> np.ndarray:
    return model.permutation(attributes)[: model.choice([2, 2, 3])]


def _half(attributes: int, model: np.random.Generator) -> np.ndarray:
    return model.permutation(attributes)[::2]


def _standard(values: np.ndarray) -> np.ndarray:
    return (values - values.mean()) / (values.std() or 1.0)


def _classes(score: np.ndarray, sample: np.random.Generator) -> np.ndarray:
    return (sample.random(len(score)) < expit(3 * score - 0.5)).astype(int)


def _table(X: np.ndarray, target: str, y: np.ndarray) -> pd.DataFrame:
    return pd.DataFrame(X, columns=[f"x{j + 1}" for j in range(X.shape[1])]).assign(**{target: y})
