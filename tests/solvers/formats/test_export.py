"""Exported files, read back by the solvers themselves."""

import math
import os
import re
import subprocess

import highspy
import pyomo.environ as pyo
import pytest
from pytest import approx

import lpmodels as lp
from lpmodels.solvers import registry
from lpmodels.solvers.formats import export as exporting
from lpmodels.solvers.formats.export import export
from lpmodels.solvers.formats.names import Names
from lpmodels.solvers.model.convexity import softplus

LABELS = ["größe <= 5 and 名 = a b", "a b", "a_b", "a<=1", "a>=1", "x" * 300, "x" * 301, "名", "字"]
LABELS += ["line\nbreak", "*\\ : + - 'q' \"r\" $", "", "\N{GRINNING FACE}", "-1", "1", "a_b__2"]


def by_highs(path):
    highs = highspy.Highs()
    highs.silent()
    assert highs.readModel(str(path)) == highspy.HighsStatus.kOk
    highs.run()
    return highs.getObjectiveValue()


def by_scip(path):
    import pyscipopt

    scip = pyscipopt.Model()
    scip.hideOutput()
    scip.readProblem(str(path))
    scip.optimize()
    return scip.getObjVal()


def by_cbc(path):
    answer = path.with_suffix(".txt")
    program = registry.locate("cbc").executable
    output = subprocess.check_output([program, path, "-solve", "-solution", answer], text=True)
    assert "nvalid" not in output
    return float(re.match(r"Optimal - objective value (\S+)", answer.read_text())[1])


def by_glpk(path):
    answer = path.with_suffix(".txt")
    flag = "--lp" if path.suffix == ".lp" else "--freemps"
    subprocess.check_output(["glpsol", flag, path, "-o", answer])
    return float(re.search(r"Objective: .*?= (\S+)", answer.read_text(), re.DOTALL)[1])


def by_gurobi(path):
    import gurobipy

    with gurobipy.Env(params={"OutputFlag": 0}) as env, gurobipy.read(str(path), env) as model:
        model.optimize()
        return model.ObjVal


def by_cplex(path):
    import cplex

    with cplex.Cplex(str(path)) as model:
        model.solve()
        return model.solution.get_objective_value()


def by_xpress(path):
    import xpress

    model = xpress.problem()
    model.readProb(str(path))
    model.optimize()
    return model.attributes.objval


READERS = {"highs": by_highs, "cbc": by_cbc, "glpk": by_glpk, "scip": by_scip}
READERS |= {"gurobi": by_gurobi, "cplex": by_cplex, "xpress": by_xpress}


@pytest.fixture(
    params=[(n, s) for n in READERS for s in (".lp", ".mps")] + [("scip", ".nl")], ids=str
)
def read_back(request, tmp_path, need):
    name, suffix = request.param
    need(registry.locate(name), f"{name} is not installed")

    def optimum(model):
        path = tmp_path / f"model{suffix}"
        export(model, path)
        negated = suffix == ".mps" and "NEGATED" in path.read_text().splitlines()[0]
        return READERS[name](path) * (-1 if negated else 1)

    return optimum


@pytest.mark.parametrize("sense", [1, -1])
def test_same_optimum(read_back, every_bound, sense):
    assert read_back(every_bound(sense)) == approx(-44.5 * sense)
    assert read_back(every_bound(sense, pyo.Integers)) == approx(-44 * sense)


def labelled():
    m = pyo.ConcreteModel("a *\\ name\nin two lines, größe")
    m.x = pyo.Var(LABELS, domain=pyo.NonNegativeIntegers)
    m.cap = pyo.Constraint(LABELS, rule=lambda m, j: (1, m.x[j], LABELS.index(j) + 1.5))
    words = ["free", "end", "st", "bounds", "inflow", "e1", "2nd", "max", "RHS", "ONE_VAR_CONSTANT"]
    for word in words:
        m.add_component(word, pyo.Var(bounds=(0, 1)))
    total = sum(m.x.values()) + sum(m.component(word) for word in words)
    m.total = pyo.Objective(expr=total + 3, sense=pyo.maximize)
    return m, sum(range(len(LABELS) + 1)) + len(words) + 3


def test_any_text_survives_as_a_name(read_back):
    m, best = labelled()
    assert read_back(m) == approx(best)


WORDS = """objsense objsence qsection qmatrix quadobj qcmatrix csection rows columns rhs ranges
pwl pwlobj e E e1 E12 ee e_1 e1x eps s S1 sos sos1 sets indicators gencons lazy user semi si pi
integers subject to such st end endata Name inf infinity nan marker delayed obj r gamma beta0
never objective""".split()  # noqa: SIM905


@pytest.mark.parametrize("indexed", [False, True])
@pytest.mark.parametrize("domain", [pyo.Reals, pyo.Integers])
def test_no_name_is_taken_for_a_keyword_or_an_exponent(read_back, indexed, domain):
    m, parts = pyo.ConcreteModel(), []
    for word in WORDS:
        m.add_component(word, pyo.Var(*[[1]] * indexed, bounds=(0, 2), domain=domain))
        parts += m.component(word).values()
    m.maximize = pyo.Objective(expr=sum(k * v for k, v in enumerate(parts, 1)), sense=-1)
    m.bounds = pyo.Constraint(expr=sum(2 * v for v in parts) <= 4 * len(parts) - 2)
    assert read_back(m) == approx(len(parts) * (len(parts) + 1) - 1)


def test_rows_may_be_named_like_keywords(read_back):
    m = pyo.ConcreteModel()
    m.x = pyo.Var(WORDS)
    for word in WORDS:
        m.add_component(word, pyo.Constraint(expr=(0, m.x[word], 1)))
    m.cost = pyo.Objective(expr=-sum(m.x.values()))
    assert read_back(m) == approx(-len(WORDS))


def test_the_names_of_our_own_models_are_kept():
    B, y = [[0, 1], [1, 0], [1, 1], [0, 0]], [1, 0, 1, 0]
    every = lp.all_conjunctions(B, 1)
    for model in (
        lp.margin_master(B, y, every, every, C=1),
        lp.lar_master(B, y, every),
        lp.choquistic_model(B, y),
    ):
        names = Names()
        for part in model.component_data_objects((pyo.Var, pyo.Constraint, pyo.Objective)):
            assert names(part).split("(")[0] == part.parent_component().name


@pytest.mark.parametrize(("suffix", "names"), [(".lp", ".lp"), (".mps", ".mps"), (".nl", ".col")])
def test_names_stay_readable(suffix, names, tmp_path):
    export(labelled()[0], tmp_path / f"model{suffix}")
    text = (tmp_path / f"model{names}").read_text(encoding="utf-8")
    assert "x(grosse_le_5_and_u540d_eq_a_b)" in text and "x(a_ge_1)" in text


@pytest.mark.parametrize("suffix", [".lp", ".mps"])
def test_quadratic_objective(suffix, tmp_path):
    m = pyo.ConcreteModel()
    m.x, m.y = pyo.Var(), pyo.Var()
    m.cost = pyo.Objective(expr=m.x**2 + m.x * m.y + m.y**2)
    m.row = pyo.Constraint(expr=m.x + m.y >= 2)
    export(m, tmp_path / f"qp{suffix}")
    assert by_highs(tmp_path / f"qp{suffix}") == approx(3)


def likelihood():
    m = pyo.ConcreteModel()
    m.z = pyo.Var()
    m.loss = pyo.Objective(expr=softplus(m.z) - m.z / 2)
    return m


def test_ipopt_reads_a_nonlinear_model(tmp_path, need):
    program = os.environ.get("LPMODELS_TEST_IPOPT")
    need(program, "LPMODELS_TEST_IPOPT does not name an ipopt executable")
    export(likelihood(), tmp_path / "model.nl")
    output = subprocess.check_output([program, "model.nl"], cwd=tmp_path, text=True)
    assert float(re.search(r"Objective\.+: +\S+ +(\S+)", output)[1]) == approx(math.log(2))


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("m.lp", r"loss is nonlinear.*\.nl"),
        ("m.mps", r"loss is nonlinear.*\.nl"),
        ("m.txt", "must end in"),
        ("nowhere/m.nl", "does not exist"),
    ],
)
def test_refusals_write_nothing(name, message, tmp_path):
    with pytest.raises(ValueError, match=message):
        export(likelihood(), tmp_path / name)
    assert not list(tmp_path.iterdir())


def test_a_failed_write_keeps_the_earlier_file(small_lp, tmp_path, monkeypatch):
    def fail(problem, path, names):
        path.write_text("half")
        raise OSError("No space left on device")

    monkeypatch.setattr(exporting, "write_mps", fail)
    (tmp_path / "m.mps").write_text("earlier")
    with pytest.raises(OSError, match="No space"):
        export(small_lp(), tmp_path / "m.mps")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["earlier"]


@pytest.mark.parametrize("drop", [lambda m: m.cost.deactivate(), lambda m: m.del_component("cost")])
def test_a_model_with_no_active_objective_has_the_objective_0(small_lp, tmp_path, drop):
    drop(m := small_lp())
    components = list(m.component_map())
    export(m, tmp_path / "m.lp")
    assert lp.solve(tmp_path / "m.lp").objective == 0
    assert list(m.component_map()) == components
