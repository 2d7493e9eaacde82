import numpy as np
import pytest

from lpmodels import ChoquisticClassifier, ModelWarning, choquistic_model
from lpmodels.solvers.formats.export import export
from lpmodels.solvers.solve import solve

SETS = ["orig", "ai", "aii"]
PAPER_DATA = ["esl", "era", "lev", "mmg", "cev", "mpg", "dbs", "bcc", "swd"]


def reference(optima, data, parameters):
    rows = optima[(optima.data == f"monotone/{data}") & (optima.parameters == parameters)]
    return rows.optimum.item()


@pytest.mark.parametrize(
    ("constraints", "solver"), [*((name, "ipopt") for name in SETS), ("aii", "newton")]
)
@pytest.mark.parametrize("data", PAPER_DATA)
def test_each_convex_set_reaches_the_reference(table, optima, data, constraints, solver):
    X, y = table(f"monotone/{data}")
    fitted = ChoquisticClassifier(constraints=constraints, solver=solver, penalty=0, scale=None)
    fitted.fit(X, y)
    assert fitted.status_ == "optimal"
    assert fitted.objective_ == pytest.approx(reference(optima, data, "k=2"), rel=1e-6)
    assert fitted.capacity_.is_monotone(tolerance=1e-12)


@pytest.mark.parametrize(
    ("data", "k"), [("esl", 1), ("esl", 3), ("esl", 4), ("cev", 3), ("cev", 6)]
)
def test_other_orders_reach_the_reference(table, optima, data, k):
    X, y = table(f"monotone/{data}")
    fitted = ChoquisticClassifier(constraints="orig", k=k, penalty=0, scale=None).fit(X, y)
    assert fitted.status_ == "optimal"
    optimum = reference(optima, data, f"constraints='orig' k={k}")
    assert fitted.objective_ == pytest.approx(optimum, rel=1e-6)


def test_the_convex_sets_agree_on_penalised_separable_data(table):
    X, y = table("monotone/cpu")
    results = [solve(choquistic_model(X, y, constraints=name, penalty=1)) for name in SETS]
    assert [result.status for result in results] == ["optimal"] * 3
    assert [result.objective for result in results] == pytest.approx([results[0].objective] * 3)


@pytest.mark.parametrize("constraints", SETS)
@pytest.mark.parametrize("threshold", ["bounded", "free"])
def test_the_printed_form_is_the_same_problem_without_the_proof(ratings, constraints, threshold):
    X, y = ratings()
    options = {"constraints": constraints, "threshold": threshold, "penalty": 0.5}
    convex = solve(choquistic_model(X, y, **options), "ipopt")
    paper = solve(choquistic_model(X, y, form="paper", **options), "ipopt")
    assert (convex.status, paper.status) == ("optimal", "locally_optimal")
    assert paper.objective == pytest.approx(convex.objective, rel=1e-5)


@pytest.mark.parametrize("form", ["convex", "paper"])
def test_sizes_and_names(ratings, violation, form):
    X, y = ratings()
    orig, ai, aii = (choquistic_model(X, y, constraints=name, form=form) for name in SETS)
    assert (len(orig.monotone), len(ai.monotone), len(ai.budget)) == (4 * 2**3, 4 * 3, 4)
    assert len(aii.alpha) + len(aii.alpha_prime) == 4**2
    assert len(aii.rows) == len(X.drop_duplicates()) < len(X)
    assert list(aii.subsets)[3:5] == ["d", ("a", "b")]
    assert max(map(violation, (orig, ai, aii))) < 1e-12


@pytest.mark.parametrize("constraints", SETS)
def test_any_column_names_solve_and_export(ratings, tmp_path, constraints):
    X, y = ratings()
    plain = solve(choquistic_model(X, y, constraints=constraints))
    X.columns = ["a b", "a_b", "a,b", "größe <= 中"]
    model = choquistic_model(X, y, constraints=constraints)
    assert solve(model).objective == pytest.approx(plain.objective)
    export(model, tmp_path / "model.nl")
    assert (tmp_path / "model.nl").read_text().startswith("g")
    with pytest.raises(ValueError, match="linear"):
        export(model, tmp_path / "model.lp")


@pytest.mark.parametrize(
    ("X", "y", "options", "message"),
    [
        ([[0], [1]], [1, 1], {}, "one class"),
        ([[0], [1]], [0, np.nan], {}, "missing"),
        ([[0], [1]], [0, np.inf], {}, "infinity"),
        ([[0], [2]], [0, 1], {}, r"'x1' is 2 at position 1.*CriteriaScaler"),
        ([[0], [np.nan]], [0, 1], {}, "'x1' is missing"),
        ([[0], [1]], [0, 1], {"k": 3}, "use constraints='orig'"),
        ([[0], [1]], [0, 1], {"k": 0}, "k must be"),
        ([[0], [1]], [0, 1], {"penalty": -1}, "penalty must be"),
        ([[0], [1]], [0, 1], {"form": "printed"}, "form must be"),
        (np.eye(2, 15), [0, 1], {"constraints": "orig"}, "'orig' have .* coefficients"),
        (np.eye(2, 12), [0, 1], {"constraints": "orig", "k": 12}, "'orig' have .* coefficients"),
        (np.eye(2, 500), [0, 1], {"constraints": "orig", "k": 500}, "'orig' have .* coefficients"),
    ],
)
def test_bad_input_is_named(X, y, options, message):
    with pytest.raises(ValueError, match=message):
        choquistic_model(X, y, **options)


def test_a_constant_column_is_named(ratings):
    X, y = ratings()
    with pytest.warns(ModelWarning, match="constant.*'flat'"):
        choquistic_model(X.assign(flat=0.5), y)
