from types import SimpleNamespace

import pytest

from lpmodels.core.engines import Accepts, Need, match_engine
from lpmodels.core.estimator import Solving

EVEN = Need(lambda n, _: n % 2 == 0, "{solver} needs an even number.")
SMALL = Need(lambda n, _: n < 10)
POSITIVE = Need(lambda n, _: n > 0, "Give a positive number.")
FAST = SimpleNamespace(
    accepts=Accepts(solvers=("auto", "fast"), needs=(EVEN, SMALL), options_refusal="No options.")
)
GENERAL = SimpleNamespace(accepts=Accepts(needs=(POSITIVE,)))


def matched(problem, **settings):
    return match_engine([FAST, GENERAL], problem, Solving(**settings))


def test_the_first_engine_that_accepts_is_matched():
    assert matched(2) is FAST
    assert matched(3) is GENERAL
    assert matched(2, solver="other") is GENERAL
    assert matched(12, solver="fast") is GENERAL  # that need has no refusal


@pytest.mark.parametrize(
    ("problem", "settings", "refusal"),
    [
        (3, {"solver": "Fast"}, "fast needs an even number"),
        (-3, {}, "Give a positive number"),
        (2, {"solver_options": {"tol": 1}}, "No options"),
    ],
)
def test_a_refusal_names_its_cause(problem, settings, refusal):
    with pytest.raises(ValueError, match=refusal):
        matched(problem, **settings)
