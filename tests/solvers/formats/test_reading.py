import gzip

import pyomo.environ as pyo
import pytest
from pytest import approx

from lpmodels import compare, describe, export, read_model, solve
from lpmodels.solvers import registry
from lpmodels.solvers.formats import reading
from lpmodels.solvers.model.convexity import softplus

MPS = """NAME t
ROWS
 N obj
 L c1
 G c2
COLUMNS
 x obj 1 c1 1
 x c2 1
 y obj 2 c1 1
RHS
 rhs c1 4 c2 1
BOUNDS
 UP b x 3
ENDATA
"""
LP = "max\n obj: x + 2 y\nst\n c1: x + y <= 4\n c2: x >= 1\nbounds\n x <= 3\nend\n"
TEXTS = {"mps": MPS, "lp": LP}


def written(folder, name, content):
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder / name


@pytest.mark.parametrize(
    ("name", "stated"),
    [("afiro", -464.7531429), ("egout", 568.1007), ("qjh", -5.25), ("galenet", "infeasible")],
)
def test_published_results_also_after_an_export(name, stated, data_dir, tmp_path):
    paths = [data_dir / "mps" / f"{name}.mps", *(tmp_path / f"a.{e}" for e in ("lp", "mps", "nl"))]
    for path in paths[1:]:
        export(read_model(paths[0]), path)
    for path in paths:
        result = solve(path, "highs")
        assert (result.objective if result.status == "optimal" else result.status) == approx(stated)


@pytest.mark.parametrize("suffix", ["lp", "mps", "nl"])
@pytest.mark.parametrize("sense", [1, -1])
@pytest.mark.parametrize(("domain", "best"), [(pyo.Reals, -44.5), (pyo.Integers, -44)])
def test_an_export_keeps_its_optimum(suffix, sense, domain, best, every_bound, tmp_path):
    export(every_bound(sense, domain), tmp_path / f"a.{suffix}")
    result = solve(tmp_path / f"a.{suffix}")
    assert result.objective == approx(sense * best)
    assert set(result.values) == {f"x({j})" for j in range(7)}


@pytest.mark.parametrize("suffix", ["lp", "mps", "nl"])
def test_a_quadratic_maximisation(suffix, tmp_path):
    m = pyo.ConcreteModel()
    m.x, m.y = pyo.Var(), pyo.Var()
    m.gain = pyo.Objective(expr=7 - (m.x - 1) ** 2 - (m.x + m.y - 3) ** 2, sense=pyo.maximize)
    export(m, tmp_path / f"a.{suffix}")
    result = solve(tmp_path / f"a.{suffix}")
    assert (result.objective, result.values) == (approx(7), approx({"x": 1, "y": 2}))


@pytest.mark.parametrize("name", ["a.lp", "A.LP", "a.lp.gz", "a.LP.GZ"])
def test_every_door_takes_a_path(name, tmp_path):
    content = LP.replace("\n", "\r\n").encode("utf-8-sig")
    path = written(tmp_path, name, gzip.compress(content) if "z" in name.lower() else content)
    assert solve(str(path)).values == {"x": 1, "y": 3}
    assert compare(path, ["highs"], gap=0.1, seed=1)["objective"].tolist() == [7]
    assert describe(path).loc["rows", "nonzeros"] == 3


@pytest.mark.parametrize("sense", ["OBJSENSE MAX", "OBJSENSE MAXIMIZE", "OBJSENSE\n    MAX"])
def test_each_spelling_of_a_maximisation(sense, tmp_path):
    assert solve(written(tmp_path, "a.mps", MPS.replace("ROWS", f"{sense}\nROWS"))).objective == 7


@pytest.mark.parametrize(
    ("suffix", "old", "new", "words"),
    [
        ("mps", "x c2 1", "x c2 1x", "1x"),
        ("mps", "x c2 1", "x c2 nan", "no number"),
        ("mps", "x c2 1", "x c1 5", "duplicate"),
        ("mps", "obj 1 c1 1", "obj 1 c1", "line 7"),
        ("mps", "4 c2 1", "4 c2", "line 11"),
        ("mps", "rhs c1", "rhs c7", "c7"),
        ("mps", "b x 3", "b z 3", "not in COLUMNS"),
        ("mps", "UP b x 3", "PL b", "not in COLUMNS"),
        ("mps", "b x 3", "b x -3", "negative upper"),
        ("mps", "UP b x 3", "UP b x 3\n UP b x 2", "duplicate bound"),
        ("mps", "UP b x 3", "LO b x 1e30", "wrong side"),
        ("mps", "BOUNDS", "BONDS", "BONDS"),
        ("mps", "ROWS", "FOO\nROWS", "FOO"),
        ("mps", "ROWS", "OBJSENSE\n UP\nROWS", "MIN or MAX"),
        ("mps", "G c2", "G c2\n G c2", "same name"),
        ("mps", "ENDATA", "SOS\n x 1\n y 2\nENDATA", "S1 or S2"),
        ("mps", "ENDATA", "CSECTION k 0 QUAD\n x\nENDATA", "cones"),
        ("mps", "ENDATA", "QMATRIX\n x y 1\nENDATA", "not symmetric"),
        ("mps", "ENDATA", "QUADOBJ\n x y 1\n y x 1\nENDATA", "both triangles"),
        ("mps", "ENDATA", "INDICATORS\n IF c1 x 1\nENDATA", "not binary"),
        ("mps", "ENDATA", "ENDATA\nQUADOBJ\n x x 1\nENDATA", "after ENDATA"),
        ("mps", MPS, LP, "line 1"),
        ("lp", LP, MPS, "line 1"),
        ("lp", "2 y", "2..3 y", "line 2"),
        ("lp", "2 y", "1e999 y", "infinite"),
        ("lp", "x + y", "1 <= x + y", "line 4"),
        ("lp", "x + y", "1 <= 2 x + y", "line 4"),
        ("lp", "<= 4", "<= 4 - y", "line 4"),
        ("lp", "x + y", "x y", "line 4"),
        ("lp", "x + y", "x\N{MINUS SIGN}y", "line 4"),
        ("lp", " <= 4", "", "line 5"),
        ("lp", " >= 1", "", "no limit"),
        ("lp", "st\n", "", "line 3"),
        ("lp", "x + y", "[ x^3 ]", "line 4"),
        ("lp", "x + y", "x * y", "square brackets"),
        ("lp", "c1:", "c1: b = 1 ->", "not binary"),
        ("lp", "c2:", "c1:", "two rows"),
        ("lp", "end", "General Constraints\n g: x = ABS ( y )\nend", "not supported"),
        ("lp", "2 y", "2 y + bounds", "both a section and a variable"),
        ("lp", "end", "end\nbinary\n x", "after End"),
        ("lp", "end", "sos\n s: S1:: x:1 x:2\nend", "twice"),
        ("lp", "end", "general\n x\nbinarys\n y\nend", "binarys"),
        ("lp", LP, "min\nst\nend\n", "no variable"),
    ],
)
def test_damage_and_what_would_be_lost_are_refused(suffix, old, new, words, tmp_path):
    with pytest.raises(ValueError, match=f"Cannot read .*a.{suffix}: (?s:.*){words}"):
        read_model(written(tmp_path, f"a.{suffix}", TEXTS[suffix].replace(old, new)))


@pytest.mark.parametrize("suffix", ["lp", "mps", "nl", "lp.gz"])
def test_no_beginning_of_a_file_is_a_model(suffix, small_lp, tmp_path):
    path = tmp_path / f"a.{suffix.removesuffix('.gz')}"
    export(small_lp(), path)
    whole = gzip.compress(path.read_bytes()) if "gz" in suffix else path.read_bytes().rstrip()
    for length in [*range(0, len(whole), 7), len(whole) - 1]:
        with pytest.raises(ValueError, match="Cannot read"):
            read_model(written(tmp_path, f"a.{suffix}", whole[:length]))


@pytest.mark.parametrize(("suffix", "comment", "best"), [("lp", "\\", 7), ("mps", "*", 1)])
def test_only_names_must_be_utf_8(suffix, comment, best, tmp_path):
    text, name = TEXTS[suffix], f"a.{suffix}"
    assert solve(written(tmp_path, name, f"{comment} é\n{text}".encode("cp1252"))).objective == best
    with pytest.raises(ValueError, match="Save it as UTF-8"):
        read_model(written(tmp_path, name, text.replace("y", "é").encode("cp1252")))


def test_files_that_hold_no_model(tmp_path, monkeypatch):
    monkeypatch.setattr(reading, "LARGEST_FILE", 1000)
    for path, words in {
        tmp_path / "absent.lp": "absent.lp",
        written(tmp_path, "a.txt", LP): "must end in",
        written(tmp_path, "a.mps", b"\0\1"): "not text",
        written(tmp_path, "a.lp.gz", gzip.compress(b" " * 2000)): "limit",
    }.items():
        with pytest.raises(ValueError, match=words):
            solve(path)


def test_nl_keeps_nonlinear_terms_integers_and_sets(tmp_path):
    m = pyo.ConcreteModel()
    m.x = pyo.Var(range(8), bounds=(0, 5), initialize=lambda _, j: 1 + j % 3)
    x = m.x
    for j in (1, 3, 5, 7):
        x[j].domain = pyo.Integers
    m.shared = pyo.Expression(expr=pyo.exp(x[0] / x[1]) + 2 * x[6])
    m.row = pyo.Constraint(expr=(1, m.shared * abs(x[2]) - pyo.sqrt(x[3]) + x[7], 90))
    m.cost = pyo.Objective(expr=pyo.log(m.shared) + x[4] ** x[5] - pyo.atan(x[4]) + 3)
    m.write(str(tmp_path / "own.nl"), io_options={"symbolic_solver_labels": True})
    read = read_model(tmp_path / "own.nl")
    assert pyo.value(read.objective) == approx(pyo.value(m.cost))
    assert (read.rows["row"].lb, read.rows["row"]()) == approx((1, m.row()))
    assert [read.x[f"x[{j}]"].is_integer() for j in range(8)] == [False, True] * 4

    m.two = pyo.SOSConstraint(var=m.x, sos=2)
    export(m, tmp_path / "a.nl")
    (sos,) = read_model(tmp_path / "a.nl").sos2.values()
    members = sorted(sos.get_items(), key=lambda item: item[1])
    assert [variable.index() for variable, _ in members] == [f"x({j})" for j in range(8)]
    (tmp_path / "a.col").write_text("one\n")
    with pytest.raises(ValueError, match="1 names, not 8"):
        read_model(tmp_path / "a.nl")
    (tmp_path / "a.col").unlink()
    assert list(read_model(tmp_path / "a.nl").x)[:2] == ["x0", "x1"]


def test_a_likelihood_is_still_known_to_be_convex(tmp_path):
    m = pyo.ConcreteModel()
    m.x, m.y = pyo.Var(), pyo.Var()
    scores = (m.x, 0.3 * m.y - m.x + 1, 2 - m.y, -0.7 * m.x - 0.1 * m.y)
    m.loss = pyo.Objective(expr=sum(k * softplus(z) for k, z in enumerate(scores, 1)))
    export(m, tmp_path / "a.nl")
    result = solve(tmp_path / "a.nl", "ipopt")
    assert (result.status, result.objective) == ("optimal", approx(solve(m, "ipopt").objective))


def test_one_variable_is_a_ray_that_glpk_overlooks(data_dir, need):
    need(registry.locate("glpk"), "glpk is not installed")
    assert solve(data_dir / "mps" / "gas11.mps", "glpk").status == "unbounded"
