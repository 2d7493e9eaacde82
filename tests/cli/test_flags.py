import re

import pytest

from lpmodels.cli.estimators import new_estimator
from lpmodels.cli.flags import FLAGS, given_parameters, listed
from lpmodels.fitted.kinds import KINDS


def test_the_flags_are_the_estimators_parameters():
    parameters = {name for model in KINDS for name in new_estimator(model, {}).get_params()}
    assert set(FLAGS) == parameters


@pytest.mark.parametrize(
    ("name", "typed", "value"),
    [
        ("max_degree", "2", 2),
        ("max_degree", "None", None),
        ("gap", "1e-3", 0.001),
        ("nu", "auto", "auto"),
        ("signed", False, False),
        ("directions", ["auto"], "auto"),
        ("directions", ["a=b=+1", "debt = -1"], {"a=b": 1, "debt": -1}),
        ("directions", ["doors=2, 3, 5more"], {"doors": ["2", "3", "5more"]}),
        ("directions", ["grade=3,1,2"], {"grade": ["3", "1", "2"]}),
        ("cuts", ["a=3.5, 4", "b=2024-01-31", "c="], {"a": [3.5, 4], "b": ["2024-01-31"], "c": []}),
        ("complements", ["a, 2", "a,c,0.1"], [("a", "2"), ("a", "c", 0.1)]),
        ("class_weight", ["balanced"], "balanced"),
        ("class_weight", ["1=2.5"], {"1": 2.5}),
        ("positive_class", "None", "None"),
        ("class_weight", ["None"], None),
        ("solver_options", ["scaling=none", "log=false"], {"scaling": "none", "log": False}),
    ],
)
def test_typed_text_becomes_a_parameter(name, typed, value):
    assert repr(given_parameters({name: typed, "k": None}, [name], "margin")) == repr({name: value})


def test_a_list_takes_commas_and_repeats():
    assert listed(["a, 2", "b,c", "d"], {"b,c"}) == ["a", "2", "b,c", "d"]


@pytest.mark.parametrize("model", KINDS)
def test_a_models_help_has_exactly_its_own_flags_in_groups(run, model):
    page = run(f"fit {model} --help").out
    shown = {flag.replace("-", "_") for flag in re.findall(r"^  --([\w-]+)", page, re.MULTILINE)}
    assert shown & {*FLAGS} == KINDS[model].load()().get_params().keys() - set(KINDS[model].lacks)
    assert sum(name in shown for name in ("pairs", "target", "event")) == 1
    assert re.search(r"^Solving:\n  --solver NAME", page, re.MULTILINE)
