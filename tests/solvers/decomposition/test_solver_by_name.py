"""The solver "branch-and-price" in solve and compare."""

import pyomo.environ as pyo
import pytest

import lpmodels as lp
from lpmodels.solvers.backends import branch_and_price as backend
from lpmodels.solvers.generation.rounds import Progress

NAME = "branch-and-price"


def holds(model):
    rows = model.component_data_objects(pyo.Constraint, active=True)
    return all(row.slack() >= -1e-6 for row in rows)


@pytest.fixture
def hard():
    """An assignment whose root leaves a gap, and its optimum."""
    return lp.random_assignment(5, 30, seed=1), lp.solve(lp.random_assignment(5, 30, seed=1))


@pytest.mark.parametrize("sense", [1, -1])
def test_the_answer_is_in_the_models_own_variables(bins, plants, sense):
    m = bins(sense, 0.5)
    result = lp.solve(m, NAME)
    assert (result.status, result.solver, result.nodes >= 1) == ("optimal", NAME, True)
    assert result.objective == result.bound == pyo.value(m.cost) == 4 * sense + 0.5
    assert holds(m)

    m = plants(sense)
    result = lp.solve(m, NAME, blocks=m.plant)
    assert result.status == "optimal" and holds(m)
    assert result.objective == pytest.approx(lp.solve(plants(sense), "highs").objective)


def test_a_files_answer_is_in_the_result(bins, tmp_path):
    lp.export(bins(-1, 0.5), file := tmp_path / "m.lp")
    result, m = lp.solve(file, NAME), lp.read_model(file)
    m.x.set_values(result.values)
    assert result.objective == result.bound == pyo.value(m.objective) == -3.5
    assert holds(m)


def test_a_model_without_integers(plants):
    m = plants()
    pyo.TransformationFactory("core.relax_integer_vars").apply_to(m)
    optimum = lp.solve(m.clone(), "highs").objective
    result = lp.solve(m, NAME, blocks=m.plant)
    assert (result.status, result.objective) == ("optimal", pytest.approx(optimum))


def test_a_model_with_a_wide_range(plants):
    m = plants()
    m.cost.expr = 1e-9 * m.cost.expr
    result = lp.solve(m, NAME, blocks=m.plant)
    assert result.status == "optimal"
    assert 1e9 * result.objective == pytest.approx(lp.solve(plants(), "highs").objective)


@pytest.mark.parametrize("falls", [False, True])
@pytest.mark.parametrize("most", [3, 4])
def test_infeasible_and_unbounded(bins, most, falls):
    m = bins()
    m.few = pyo.Constraint(expr=sum(m.y.values()) <= most)
    m.free = pyo.Var(bounds=(0, None))
    m.cost.expr -= int(falls) * m.free
    status = "infeasible" if most == 3 else "unbounded" if falls else "optimal"
    assert lp.solve(m, NAME, blocks=m.fits).status == status


def test_a_point_that_breaks_a_row_is_not_accepted(bins, monkeypatch):
    as_point = backend._as_point
    monkeypatch.setattr(backend, "_as_point", lambda *given: 0 * as_point(*given))
    with pytest.raises(lp.SolverError, match=r"violates once\[0\]"):
        lp.solve(bins(), NAME)


def test_the_current_point_is_the_incumbent(bins, monkeypatch):
    m, starts = bins(), []
    m.y.set_values(dict.fromkeys(m.y, 1))
    m.x.set_values({(k, i): int([0, 1, 2, 2, 3, 3, 4, 4][i] == k) for k, i in m.x})
    search = backend.branch_and_price

    def watched(formulation, *given, incumbent, **more):
        starts.append(formulation.objective(incumbent))
        search(formulation, *given, incumbent=incumbent, **more)

    monkeypatch.setattr(backend, "branch_and_price", watched)
    assert lp.solve(m, NAME, time_limit=0).objective == 5
    assert (lp.solve(m, NAME).objective, starts) == (4, [5])


def test_a_node_limit_and_a_gap(hard):
    m, known = hard
    assert lp.solve(m.clone(), NAME).nodes > 1
    stopped = lp.solve(m.clone(), NAME, solver_options={"node_limit": 1})
    assert (stopped.status, stopped.nodes) == ("iteration_limit", 1)
    assert stopped.bound <= known.objective + 1e-6
    near = lp.solve(m, NAME, gap=0.2)
    assert near.status == "optimal" and 0 < near.gap <= 0.2


def test_a_seed_changes_the_path_and_not_the_optimum(hard):
    m, known = hard
    results = [lp.solve(m.clone(), NAME, seed=seed) for seed in (1, 1, 2, 3, 4)]
    assert {result.objective for result in results} == {round(known.objective)}
    rounds = [result.iterations for result in results]
    assert rounds[0] == rounds[1] and len(set(rounds)) > 1


def test_ctrl_c_keeps_the_best_and_ends_a_comparison(hard, monkeypatch):
    m, known = hard

    class Interrupted(Progress):
        def record(self, *given):
            if self.best is not None and self.bound > 0:
                raise KeyboardInterrupt
            super().record(*given)

    monkeypatch.setattr(backend, "Progress", Interrupted)
    with pytest.raises(KeyboardInterrupt):
        lp.compare(m, [NAME, "highs"])
    result = lp.solve(m, NAME)
    assert result.status == "interrupted" and holds(m)
    assert result.bound - 1e-6 <= known.objective <= result.objective + 1e-6


def test_the_log_has_the_blocks_and_the_progress_in_the_models_sense(bins):
    lines = lp.solve(bins(-1), NAME, log="keep").log.splitlines()
    assert lines[2].strip().startswith("5 identical blocks")
    assert lines[3].split() == ["seconds", "nodes", "columns", "objective", "bound", "gap"]
    assert lines[-1].split()[3:] == ["-4", "-4", "0.00%"]


@pytest.mark.parametrize("options", [{"nodes": 3}, {"node_limit": 0}, {"node_limit": 1.5}])
def test_wrong_options_are_refused(bins, options):
    with pytest.raises(ValueError, match="node_limit"):
        lp.solve(bins(), NAME, solver_options=options)


def test_blocks_are_never_ignored(bins):
    m = bins()
    for solver in ("auto", "highs"):
        with pytest.raises(ValueError, match="blocks is for the solver 'branch-and-price'"):
            lp.solve(m, solver, blocks=m.fits)
    with pytest.raises(ValueError, match="blocks is for the solver 'branch-and-price'"):
        lp.compare(m, ["highs"], blocks=m.fits)


def test_compare_gives_it_the_blocks_of_its_copy(plants, tmp_path):
    m = plants()
    assert "another model" in lp.compare(m, [NAME], blocks=plants().plant).loc[NAME, "message"]
    lp.export(m, tmp_path / "m.lp")
    lp.decompose(m, m.plant).write(tmp_path / "m.dec")
    for model, blocks in ((m, m.plant), (tmp_path / "m.lp", None)):
        table = lp.compare(model, ["highs", NAME], blocks=blocks)
        assert list(table["status"]) == ["optimal"] * 2
        assert table.loc[NAME, "objective"] == pytest.approx(table.loc["highs", "objective"])
    assert m.size.value is None


def test_it_is_listed_but_auto_never_picks_it(bins, monkeypatch):
    assert lp.available_solvers().loc[NAME, ["available", "integers"]].all()
    locate = lp.solvers.registry.locate
    monkeypatch.setattr(lp.solvers.registry, "locate", lambda name: name == NAME and locate(name))
    with pytest.raises(ValueError, match="No installed solver"):
        lp.solve(bins())


@pytest.mark.parametrize(
    "use",
    [
        lambda m: lp.ModelMaster(m, solver=NAME),
        lambda m: lp.ModelPricer(m, cost=1, coefficients=[], solver=NAME),
        lambda m: lp.LADClassifier(solver=NAME).fit([[0], [1], [2], [3]], [0, 0, 1, 1]),
        lambda m: lp.ChoquetRegressor(solver=NAME).fit([[0, 1], [1, 0], [1, 1]], [0, 0.5, 1]),
    ],
)
def test_what_cannot_use_it_says_so(bins, use):
    with pytest.raises(ValueError, match="cannot serve an estimator, a master or a pricer"):
        use(bins())
