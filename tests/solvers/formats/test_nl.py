import struct

import numpy as np
import pyomo.environ as pyo
import pytest

import lpmodels as lp

HEADER = (
    "{}3 1 1 0\n 3 1 1 1 0\n 0 1\n 0 0\n 0 1 0\n 0 0 {} 1\n 0 0 0 0 0\n 3 2\n 0 0\n 0 0 1 0 0\n"
)


def records(objective):
    """Minimise objective - 2 x1 - 3 x2, where 1 <= x0 + x1 + x2 <= 6 and x1 or x2 is 0.

    v3 stands for 2 x0 + 1. An int is an integer field, and a float a real one.
    """
    return [
        *[("S", 0, 2, "sosno"), ("", 1, 1), ("", 2, 1)],
        *[("S", 4, 2, "ref"), ("", 1, 1.0), ("", 2, 2.0)],
        *[("V", 3, 1, 0), ("", 0, 2.0), ("l", 1)],
        *[("C", 0), ("n", 0.0), ("O", 0, 0), *objective],
        *[("d", 1), ("", 0, 0.5), ("x", 1), ("", 0, 3.0)],
        *[("r",), ("0", 1.0, 6.0), ("b",), ("2", 0.0), ("0", 0.0, 5.0), ("0", 0.0, 3.0)],
        *[("k", 2), ("", 1), ("", 2)],
        *[("J", 0, 3), ("", 0, 1.0), ("", 1, 1.0), ("", 2, 1.0)],
        *[("G", 0, 2), ("", 1, -2.0), ("", 2, -3.0)],
    ]


def as_text(every):
    lines = (letter + " " * letter.isdigit() + " ".join(map(str, rest)) for letter, *rest in every)
    return (HEADER.format("g", 0) + "\n".join(lines) + "\n").encode()


def as_binary(every, order="<"):
    def packed(field):
        if isinstance(field, str):
            return packed(len(field)) + field.encode()
        return struct.pack(order + ("i" if isinstance(field, int) else "d"), field)

    body = (letter.encode() + b"".join(map(packed, rest)) for letter, *rest in every)
    return HEADER.format("b", 1 + (order == ">")).encode() + b"".join(body)


def expression(words):
    parts = ((w[0], w[1:]) if w[0].isalpha() else ("", w) for w in words.split())
    return [(letter, (float if letter == "n" else int)(rest)) for letter, rest in parts]


def read(tmp_path, content):
    (tmp_path / "model.nl").write_bytes(content)
    return lp.read_model(tmp_path / "model.nl")


@pytest.mark.parametrize("form", [as_text, as_binary, lambda every: as_binary(every, ">")])
def test_each_form_has_the_same_optimum(tmp_path, form):
    m = read(tmp_path, form(records(expression("v3"))))
    assert m.x["x0"].value == 3 and len(m.sos1) == 1
    assert lp.solve(m).objective == pytest.approx(1 - 10)


@pytest.mark.parametrize(
    ("words", "function"),
    [
        ("o11 3 v0 n2 v3", lambda x: min(x, 2, 2 * x + 1)),
        ("o12 3 v0 n2 o16 v3", lambda x: max(x, 2, -2 * x - 1)),
        ("o6 v3 n4", lambda x: max(2 * x - 3, 0)),
        ("o76 v0 n3", lambda x: x**3),
        ("o77 v3", lambda x: (2 * x + 1) ** 2),
        ("o78 n2 v0", lambda x: 2**x),
        ("o35 o20 o22 v0 n0 o29 v0 n2 n7 n1", lambda x: 7 if x < 0 or x > 2 else 1),
        ("o35 o21 o28 v0 n0 o34 o29 v0 n2 n7 n1", lambda x: 7 if 0 <= x <= 2 else 1),
        ("o35 o30 v0 n2 n7 n1", lambda x: 7 if x != 2 else 1),
    ],
)
def test_operators(tmp_path, words, function):
    m = read(tmp_path, as_binary(records(expression(words))))
    lp.export(m, tmp_path / "again.nl")
    for model in (m, lp.read_model(tmp_path / "again.nl")):
        for x in (-3, 0, 2, 2.5):
            for name, variable in model.x.items():
                variable.set_value(x * ("x0" in name), skip_validation=True)
            assert pyo.value(model.objective) == pytest.approx(function(x))


def test_an_export_with_a_range_in_a_condition_is_read_back(tmp_path):
    m = pyo.ConcreteModel()
    m.hour = pyo.Var(bounds=(0, 24))
    m.fare = pyo.Objective(expr=pyo.Expr_if(pyo.inequality(7, m.hour, 9), 3 * m.hour, 2))
    lp.export(m, tmp_path / "fare.nl")
    back = lp.read_model(tmp_path / "fare.nl")
    for hour, fare in [(6, 2), (7, 21), (9, 27), (10, 2)]:
        back.x["x_hour"].set_value(hour)
        assert pyo.value(back.objective) == fare


def test_a_binary_file_that_is_cut_short_is_refused(tmp_path):
    content = as_binary(records(expression("o77 v3")))
    for end in range(len(content)):
        with pytest.raises(ValueError, match="Cannot read"):
            read(tmp_path, content[:end])


@pytest.mark.parametrize("form", [as_text, as_binary])
def test_a_damaged_file_is_read_or_refused_by_name(tmp_path, form):
    rng, refused = np.random.default_rng(0), 0
    for _ in range(300):
        content = bytearray(form(records(expression("o12 2 v0 o77 v3"))))
        content[rng.integers(len(content))] = rng.choice([*b"0129 -nov\n", 0, 1, 255])
        try:
            read(tmp_path, content)
        except ValueError as error:
            assert "Cannot read" in str(error)
            refused += 1
    assert refused > 100


def test_scip_reads_the_binary_form_alike(tmp_path):
    scip = pytest.importorskip("pyscipopt").Model()
    m = read(tmp_path, as_binary(records(expression("o77 v3"))))
    scip.hideOutput()
    scip.readProblem(str(tmp_path / "model.nl"))
    scip.optimize()
    assert lp.solve(m).objective == pytest.approx(scip.getObjVal(), abs=1e-4)
