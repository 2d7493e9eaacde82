"""What .lp and .mps files state beyond a linear program, and the habits of their writers."""

import csv
from pathlib import Path

import pyomo.environ as pyo
import pytest
from pytest import approx

from lpmodels import export, read_model, solve
from lpmodels.solvers import registry
from lpmodels.solvers.formats.reading import read_arrays

SAMPLES = Path(__file__).parent / "samples"


def table(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture
def saved(tmp_path):
    def save(text):
        path = tmp_path / ("a.mps" if "ENDATA" in text else "a.lp")
        path.write_text(text, "utf-8")
        return path

    return save


def optimum(path, solver="auto"):
    result = solve(path, solver)
    assert result.status == "optimal"
    return result.objective


@pytest.mark.parametrize("sample", table(SAMPLES / "optima.csv"), ids=lambda row: row["file"])
def test_a_file_has_the_optimum_that_its_writer_found(sample):
    assert optimum(SAMPLES / sample["file"]) == approx(float(sample["optimum"]), rel=1e-5)


@pytest.mark.parametrize(
    "feature",
    [
        "bracket names",
        "semi-continuous",
        "binary .nl",
        *(
            pytest.param(feature, marks=pytest.mark.slow)
            for feature in ("control", "quadratic rows", "SOS", "indicator")
        ),
    ],
)
def test_published_files_reach_their_optima(feature, data_dir, need):
    need(registry.locate("scip"), "scip is not installed")
    rows = table(data_dir / "formats" / "optima.csv")
    rows = [row for row in rows if row["feature"] == feature]
    assert rows
    for row in rows:
        best = approx(float(row["optimum"]), rel=1e-4, abs=1e-6)
        result = solve(data_dir / "formats" / row["file"])
        assert result.status.endswith("optimal") and result.objective == best, row["file"]


@pytest.mark.parametrize("indent", ["", "    "])
@pytest.mark.parametrize("word", ["name", "NAME", "objsense", "RHS", "QSECTION", "ENDATA"])
def test_an_mps_column_may_be_named_like_a_section(word, indent, saved):
    entries = "".join(f"{indent}{x} gain {c} cap 1\n" for x, c in (("a", 1), (word, 2), ("z", 4)))
    text = f"NAME\nOBJSENSE MAX\nROWS\n N gain\n L cap\nCOLUMNS\n{entries}RHS\n b cap 3\nENDATA\n"
    assert solve(saved(text)).values == {"a": 0, word: 0, "z": 3}


def test_the_fixed_mps_format_has_spaces_in_names(saved):
    text = """NAME          MILL
ROWS
 N  COST
 G  OAK LOGS
COLUMNS
    SAW 1     COST               1.5   OAK LOGS            1.
RHS
              OAK LOGS           4D0
ENDATA
"""
    assert solve(saved(text)).values == {"SAW 1": 4}


@pytest.mark.parametrize(
    ("kind", "width", "limits"),
    [("L", 3, (5, 8)), ("G", -3, (8, 11)), ("E", 3, (8, 11)), ("E", -3, (5, 8))],
)
def test_ranges_may_come_before_the_right_hand_sides(kind, width, limits, saved):
    text = f"ROWS\n N c\n {kind} r\nCOLUMNS\n x r 1\nRANGES\n v r {width}\nRHS\n v r 8\nENDATA"
    row = read_model(saved(text)).rows["r"]
    assert (row.lb, row.ub) == limits


@pytest.mark.parametrize(
    ("bound", "limits"),
    [("-3 <= b <= 9", (0, 1)), ("b free", (0, 1)), ("b >= 1", (1, 1)), ("b = 0", (0, 0))],
)
def test_a_bound_can_only_narrow_a_binary(bound, limits, saved):
    path = saved(f"max\n b\nst\nbounds\n {bound}\nbinary\n b\nend")
    arrays = read_arrays(path)
    assert read_model(path).x["b"].bounds == limits == (arrays.lower[0], arrays.upper[0])


@pytest.mark.parametrize("typed", ["open+idle", "3open", "open-1"])
def test_terms_typed_into_a_file_of_gurobi_do_not_pass_for_a_name(typed, saved):
    text = (SAMPLES / "gurobipy_mill.lp").read_text()
    with pytest.raises(ValueError, match="put in spaces"):
        read_model(saved(text.replace("Bounds", f" more: {typed} <= 0\nBounds")))


def test_a_row_may_lack_a_name_or_have_a_keyword_or_a_number_for_one(saved):
    text = "max\n x\nst\n x <= 9\n r0: x <= 8\n end : x + 2 <= 7\n 4: -x >= -6\nend"
    assert list(read_model(saved(text)).rows) == ["_r0", "r0", "end", "4"]
    assert optimum(saved(text)) == 5


@pytest.mark.parametrize(
    ("text", "best"),
    [
        ("min\n x + 9 y\nst\n x + y >= 2\nbounds\n x >= 5\nsemi\n x\nend", 5),
        ("min\n x + 2 y\nst\n x + y >= 2\nbounds\n x >= 5\nsemi\n x\nend", 4),
        ("max\n x\nst\n x <= 3e9\nbounds\n x >= 5\nsemi\n x\nend", 3e9),
        ("min\n x\nst\n x >= 1\nbounds\n 2.5 <= x <= 9\nsemi\n x\ngeneral\n x\nend", 3),
        ("max\n x - 5 b\nst\n b = 0 -> x <= 1\n x <= 3e9\nbinary\n b\nend", 3e9 - 5),
        ("max\n x - 5 b\nst\n b = 0 -> x <= 1\n x <= 4\nbinary\n b\nend", 1),
    ],
)
def test_no_size_is_assumed_of_an_unbounded_variable(text, best, saved):
    assert optimum(saved(text)) == approx(best, rel=1e-9)


@pytest.mark.parametrize("suffix", [".lp", ".mps"])
def test_an_export_with_quadratic_rows_and_sets_is_read_back(suffix, tmp_path):
    m = pyo.ConcreteModel()
    m.x = pyo.Var(range(4), bounds=(-1, 5), initialize=lambda _, j: j + 1.5)
    x = m.x
    m.bowl = pyo.Constraint(expr=(x[0] - 2 * x[1]) ** 2 + x[2] * x[3] - x[0] <= 30)
    m.one = pyo.SOSConstraint(var=x, sos=1, index=[0, 2])
    m.two = pyo.SOSConstraint(var=x, sos=2, weights={0: 4, 1: 1, 2: 3, 3: 2})
    m.gain = pyo.Objective(expr=3 + x[0] * x[1] - x[3] ** 2 + x[2], sense=pyo.maximize)
    export(m, tmp_path / f"a{suffix}")
    back = read_model(tmp_path / f"a{suffix}")
    for j in x:
        back.x[f"x({j})"].value = x[j].value
    assert (back.objective(), back.objective.sense) == (approx(m.gain()), pyo.maximize)
    assert [row.uslack() for row in back.rows.values()] == [approx(m.bowl.uslack())]
    for sets, order in ((back.sos1, [0, 2]), (back.sos2, [1, 3, 2, 0])):
        (sos,) = sets.values()
        members = sorted(sos.get_items(), key=lambda item: item[1])
        assert [variable.index() for variable, _ in members] == [f"x({j})" for j in order]
