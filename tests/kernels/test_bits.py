"""Products on covers as bits, held to those of dense matrices."""

import numpy as np
import pytest

from lpmodels.kernels import bits
from lpmodels.kernels.covers import SignedCovers
from lpmodels.kernels.gram import CoverGram


@pytest.mark.parametrize(("count", "rows"), [(0, 5), (1, 1), (7, 63), (8, 64), (19, 65), (9, 333)])
@pytest.mark.parametrize("few_words", [0, 2048])
def test_products_are_those_of_the_booleans(count, rows, few_words, monkeypatch):
    monkeypatch.setattr(bits, "_FEW_WORDS", few_words)
    rng = np.random.default_rng(rows)
    covers, values = rng.random((count, rows)) < 0.4, rng.normal(size=rows)
    weights, group = rng.normal(size=count) * (rng.random(count) < 0.8), rng.integers(0, 3, rows)
    words = bits.as_words(covers)
    assert np.array_equal(bits.as_booleans(words, rows), covers)
    assert bits.gather(words, values) == pytest.approx(covers @ values)
    assert bits.spread(words, weights, rows) == pytest.approx(weights @ covers)
    by_group = covers * values @ np.eye(3)[group]
    assert bits.gather_groups(words, values, group, 3) == pytest.approx(by_group)
    order = rng.integers(bits.NO_ROW, rows, 128)
    moved = covers[:, order] & (order != bits.NO_ROW)
    assert np.array_equal(bits.as_booleans(bits.reordered(words, order), 128), moved)


@pytest.mark.parametrize("sizes", [(104, 510, 386), (0, 3, 1021), (3, 4, 5)])
def test_a_kept_gram_matrix_follows_its_columns_and_a_change_of_curvature(sizes):
    """It is exact, as no word mixes curvatures that are so unlike."""
    rng, rows, kept = np.random.default_rng(0), sum(sizes), CoverGram()
    curvatures = rng.permutation(np.repeat([0.0, 0.25, 2.0], sizes))
    covers, signs = np.zeros((0, rows), bool), np.zeros(0)
    for new, factor in [(13, 1), (5, 1), (0, 1), (9, 3), (0, 3)]:
        covers = np.vstack([covers, rng.random((new, rows)) < 0.3])
        signs = np.append(signs, rng.choice([-1.0, 1.0], new))
        matrix, A = SignedCovers(bits.as_words(covers), rows, signs, kept), covers.T * signs
        found = matrix.gram(factor * curvatures, afresh=False)
        assert found == pytest.approx(A.T * (factor * curvatures) @ A)
        staying = rng.random(len(signs)) < 0.7
        kept.keep(staying)
        covers, signs = covers[staying], signs[staying]
