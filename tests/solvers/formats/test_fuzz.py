"""The .lp and .mps readers on seeded random files: whole ones in any style, and damaged ones."""

import itertools
import math
import random
from types import SimpleNamespace

import numpy as np
import pytest
from pytest import approx
from scipy.optimize import linprog

from lpmodels import solve
from lpmodels.solvers import registry
from lpmodels.solvers.formats import lp_bulk
from lpmodels.solvers.formats.lp_mps_reader import lp_or_mps_problem, read_lp_or_mps
from lpmodels.solvers.formats.lp_reader import read_lp
from lpmodels.solvers.formats.lp_syntax import syntax_of
from lpmodels.solvers.formats.mps_reader import read_mps

INF = math.inf
NAMES = "x y[1,2] z[-1] name objsense RHS S1 inflow w(3) a#b é t[a[1]] nan1 freely e1x".split()  # noqa: SIM905
BOUNDS = [(0, INF), (0, 4), (-2, 3), (-INF, INF), (-INF, -1), (1.5, INF), (2, 2), (-5, -2), (2, 6)]
SCRAPS = [*"+-*^[]:=<>/\\\n .e0_\x01", "inf", "nan", "1e999", "->", "S1", "\nend\n", "\nRHS\n", ""]


def random_model(rng, quadratic=True):
    """Column 0 is binary, so that it can be an indicator."""
    n, m = rng.randint(3, 5), rng.randint(1, 4)

    def numbers():
        return [rng.choice([1, -1, 2, -3, 0.5, 0, 12.25]) for _ in range(n)]

    def products():
        pairs = itertools.combinations_with_replacement(range(n), 2)
        chosen = rng.sample(list(pairs), 2) if quadratic and rng.random() < 0.3 else []
        return {pair: rng.choice([1, -2, 0.25]) for pair in chosen}

    return SimpleNamespace(
        names=rng.sample(NAMES, n),
        sense=rng.choice([1, -1]),
        c=numbers(),
        offset=rng.choice([0, 7, -2.5]),
        products=products(),
        bounds=[(0, 1), *rng.choices(BOUNDS, k=n - 1)],
        integer=[True, *(rng.random() < 0.3 for _ in range(n - 1))],
        semi=[j for j in range(1, n) if rng.random() < 0.3],
        A=[numbers() for _ in range(m)],
        kinds=rng.choices("LGE", [3, 3, 1], k=m),
        rhs=[rng.randint(-6, 6) for _ in range(m)],
        row_products=[products() for _ in range(m)],
        indicators={i: rng.randint(0, 1) for i in range(m) if rng.random() < 0.4},
        sets=[(rng.randint(1, 2), rng.sample(range(n), 3)) for _ in range(rng.random() < 0.3)],
    )


def as_lp(model, rng):
    def gap():
        return rng.choice(["", " ", "  ", "\t", "\n ", " \\ a comment: x <= 1\n "])

    def term(value, what):
        size = rng.choice([f"{abs(value)}", f"{abs(value):.4e}", f"{abs(value):.3f}"])
        size = "" if abs(value) == 1 and what and rng.random() < 0.5 else size
        return f"{gap()}{'-' if value < 0 else '+'}{gap()}{size} {what}"

    def terms(values, products, factor):
        text = "".join(map(term, values, x))
        square = rng.choice(["^2", " ^ 2", " ^2"])
        inside = "".join(
            term(factor * q, x[j] + (square if j == k else f" * {x[k]}"))
            for (j, k), q in products.items()
        )
        return text + (f" + [{inside} ]{' / 2' * (factor == 2)}" if inside else "")

    x = model.names
    lines = [rng.choice(["min", "MINIMIZE"] if model.sense > 0 else ["Maximize", "max"])]
    lines += [f" cost:{terms(model.c, model.products, 2)}{term(model.offset, '')}"]
    lines += [rng.choice(["st", "s.t.", "Subject To", "such that"])]
    for i, row in enumerate(model.A):
        relation = rng.choice({"L": ["<=", "<", "=<"], "G": [">=", "=>"], "E": "="}[model.kinds[i]])
        condition = f" {x[0]} = {model.indicators[i]} -> " if i in model.indicators else ""
        body = terms(row, model.row_products[i], 1)
        lines += [f" r{i}:{condition}{body}{gap()}{relation}{gap()}{model.rhs[i]}"]
    lines += ["Bounds"]
    for name, (low, high) in zip(x[1:], model.bounds[1:], strict=True):
        forms = [f"{low} <= {name} <= {high}", f"{high} >= {name} >= {low}"]
        lines += [rng.choice([*forms, f" {name}>={low}\n {name} <= {high}"])]
    parts = [
        ["Binaries", x[0]],
        ["Generals", " ".join(itertools.compress(x[1:], model.integer[1:]))],
        ["Semi-Continuous", *(x[j] for j in model.semi)],
        ["SOS"],
    ]
    for level, members in model.sets:
        parts[-1] += [f" s: S{level}::", *(f" {x[j]}:{k - 1}" for k, j in enumerate(members))]
    rng.shuffle(parts)
    return "\n".join([*lines, *itertools.chain(*parts), "End"])


def as_mps(model, rng):
    def entry(*words):
        return rng.choice(["", " ", "    ", "\t"]) + rng.choice([" ", "   "]).join(map(str, words))

    x, vector = model.names, rng.choice([[], ["set"]])
    lines = ["NAME a b", "OBJSENSE", " MIN" if model.sense > 0 else " MAX", "ROWS", " N cost"]
    lines += [entry(kind, f"r{i}") for i, kind in enumerate(model.kinds)]
    lines += ["* a comment", "COLUMNS"]
    for j, name in enumerate(x):
        pairs = [("cost", model.c[j]), *((f"r{i}", row[j]) for i, row in enumerate(model.A))]
        entries = [entry(name, *pairs[0], *pairs[1]), *(entry(name, *pair) for pair in pairs[2:])]
        marked = [" M 'MARKER' 'INTORG'", *entries, " M 'MARKER' 'INTEND'"]
        lines += marked if model.integer[j] else entries
    rhs = ["RHS", entry(*vector, "cost", -model.offset)]
    rhs += [entry(*vector, f"r{i}", value) for i, value in enumerate(model.rhs)]
    bounds = ["BOUNDS", entry("BV", *vector, x[0])]
    for j, (low, high) in list(enumerate(model.bounds))[1:]:
        bounds += [entry("MI", *vector, x[j]) if low == -INF else entry("LO", *vector, x[j], low)]
        bounds += [entry("SC" if j in model.semi else "UP", *vector, x[j], min(high, 1e30))]
    parts = [rhs, bounds, ["INDICATORS"], ["SOS"]]
    parts[2] += [entry("IF", f"r{i}", x[0], value) for i, value in model.indicators.items()]
    for level, members in model.sets:
        parts[3] += [f" S{level} s", *(entry(x[j], k - 1) for k, j in enumerate(members))]
    whole = [(f"QCMATRIX r{i}", terms, 1) for i, terms in enumerate(model.row_products) if terms]
    for heading, products, factor in [
        *whole,
        (rng.choice(["QMATRIX", "QUADOBJ"]), model.products, 2),
    ]:
        Q = factor * symmetric([(q, *pair) for pair, q in products.items()], len(x))
        Q = np.triu(Q) if heading == "QUADOBJ" else Q
        parts += [[heading, *(entry(x[j], x[k], Q[j, k]) for j, k in np.argwhere(Q))]]
    rng.shuffle(parts)
    return "\n".join([*lines, *itertools.chain(*parts), "ENDATA"])


def symmetric(products, width):
    Q = np.zeros((width, width))
    for q, j, k in products:
        Q[j, k] += q
    return (Q + Q.T) / 2


def row_limits(model):
    return [
        (-INF if kind == "L" else rhs, INF if kind == "G" else rhs)
        for kind, rhs in zip(model.kinds, model.rhs, strict=True)
    ]


FORMATS = {".lp": (as_lp, read_lp), ".mps": (as_mps, read_mps)}


@pytest.mark.parametrize("suffix", FORMATS)
def test_a_model_is_read_whatever_its_style(suffix):
    write, read = FORMATS[suffix]
    for seed in range(300):
        model = random_model(rng := random.Random(seed))
        file, n = read(write(model, rng)), len(model.names)
        assert (file.columns, file.sense, file.offset) == (model.names, model.sense, model.offset)
        assert (file.c.tolist(), file.A.toarray().tolist()) == (model.c, model.A)
        assert list(zip(file.lower, file.upper, strict=True)) == model.bounds
        assert list(zip(file.row_lower, file.row_upper, strict=True)) == row_limits(model)
        assert (file.integer.tolist(), file.semicontinuous) == (model.integer, model.semi)
        assert file.indicators == {i: (0, value) for i, value in model.indicators.items()}
        assert [(sos.level, list(sos.weights)) for sos in file.sets] == model.sets
        found = [file.products, *(file.row_products.get(i, []) for i in range(len(model.A)))]
        for terms, planted in zip(found, [model.products, *model.row_products], strict=True):
            expected = symmetric([(q, *pair) for pair, q in planted.items()], n)
            assert np.array_equal(symmetric(terms, n), expected)


@pytest.mark.parametrize("suffix", FORMATS)
def test_damage_gives_a_model_or_a_value_error(suffix):
    outcomes = []
    for seed in range(600):
        rng = random.Random(seed)
        text = FORMATS[suffix][0](random_model(rng), rng)
        at = rng.randrange(len(text))
        text = text[:at] + rng.choice(SCRAPS) + text[at + rng.choice([0, 1, 1, 5, 30]) :]
        for read in (read_lp_or_mps, lp_or_mps_problem):
            try:
                outcomes.append(read(text, suffix) is not None)
            except ValueError as error:
                assert str(error).endswith("."), text  # one of ours, and not Python's
                outcomes.append(False)
    assert 20 < sum(outcomes) < len(outcomes) / 2


def spaced_lp(rng):
    def terms():
        factors = ["+", "-", "+ 2", "- .5", "+1", "-3e1"]
        first = rng.choice([*factors, "", "4"])
        rest = (f"{rng.choice(factors)} {rng.choice(NAMES[:9])}" for _ in range(rng.randint(0, 3)))
        return " ".join([first, "x", *rest])

    rows = [f" r{i}: {terms()} {rng.choice(['<=', '=', '>'])} {i - 1}" for i in range(3)]
    bounds = [f" {rng.choice(['-inf', 0, -2])} <= {name} <= 7" for name in rng.sample(NAMES, 2)]
    return "\n".join(
        ["min", rng.choice(["", "c: "]) + terms(), "st", *rows, "bounds", *bounds, "end"]
    )


def test_reading_in_bulk_is_reading_term_by_term(monkeypatch):
    def outcome(text):
        try:
            file = read_lp(text)
        except ValueError as error:
            return str(error)
        parts = vars(file) | {"A": file.A.toarray()}
        return {key: np.asarray(part, object).tolist() for key, part in parts.items()}

    texts = []
    for seed in range(500):
        text = spaced_lp(rng := random.Random(seed))
        assert lp_bulk.linear_rows(
            text.partition("\nst")[2].partition("bounds")[0], syntax_of(text)
        )
        at = rng.randrange(len(text))
        texts += [text, text[:at] + rng.choice(SCRAPS) + text[at + rng.randint(0, 2) :]]
    in_bulk = list(map(outcome, texts))
    for name in ("linear_rows", "two_sided_bounds"):
        monkeypatch.setattr(lp_bulk, name, lambda *_: None)
    for text, found in zip(texts, in_bulk, strict=True):
        assert outcome(text) == found, text


def by_enumeration(model):
    """The best of the LPs for each value of the integers and each side of the disjunctions."""
    choices = []
    for j, (low, high) in enumerate(model.bounds):
        sides = [(low, high)]
        if model.integer[j]:
            sides = [(k, k) for k in range(math.ceil(low), math.floor(high) + 1)]
        choices.append(sides + [(0, 0)] * (j in model.semi))
    best = INF
    for bounds in itertools.product(*choices):
        A, b = [[0] * len(bounds)], [0]
        for i, (low, high) in enumerate(row_limits(model)):
            if model.indicators.get(i, bounds[0][0]) == bounds[0][0]:
                for sign, limit in ((1, high), (-1, low)):
                    if math.isfinite(limit):
                        A.append(sign * np.array(model.A[i]))
                        b.append(sign * limit)
        found = linprog(model.sense * np.array(model.c), A, b, bounds=bounds)
        best = min(best, found.fun if found.success else INF)
    return model.sense * best + model.offset


@pytest.mark.slow
@pytest.mark.parametrize("solver", ["auto", "cbc"])
def test_semicontinuous_variables_and_indicators_against_enumeration(solver, tmp_path, need):
    """Bounds may be infinite: a last row for each continuous variable keeps the optimum finite."""
    need(registry.locate("cbc"), "cbc is not installed")
    solved = 0
    for seed in range(60):
        model = random_model(rng := random.Random(seed), quadratic=False)
        n, model.sets = len(model.names), []
        for j in range(1, n):
            model.integer[j] &= math.isfinite(model.bounds[j][1] - model.bounds[j][0])
            for kind, limit in (("L", 50), ("G", -50)):
                model.A.append([int(k == j) for k in range(n)])
                model.kinds.append(kind)
                model.rhs.append(limit)
                model.row_products.append({})
        suffix = rng.choice(list(FORMATS))
        (path := tmp_path / f"a{suffix}").write_text(FORMATS[suffix][0](model, rng), "utf-8")
        result, best = solve(path, solver), by_enumeration(model)
        if math.isfinite(best):
            assert (result.status, result.objective) == ("optimal", approx(best, abs=1e-5)), seed
            assert list(result.values) == model.names
            solved += 1
        else:
            assert result.status == "infeasible", seed
    assert solved > 20
