import pandas as pd
import pytest

from lpmodels.studies import claims
from lpmodels.studies.plan import plan_study
from lpmodels.studies.results import results_table


def table(folder, *rows, gap=None, solu=""):
    """Runs of one minimisation, as if solvers had answered so."""
    (folder / "a.mps").touch()
    (folder / "a.solu").write_text(solu)
    grid = {"problem": "file", "files": folder / "a.mps", "known": folder / "a.solu"}
    _, plan = plan_study({"gap": gap, "grid": grid | {"seeds": range(len(rows))}})
    stored = {}
    for planned, (status, value, bound) in zip(plan, rows, strict=True):
        point = {"objective": value, "claimed_objective": value, "feasible": True}
        row = {"status": status, "bound": bound, "sense": "min"}
        stored[planned.factors["run"]] = row | ({} if value is None else point)
    return results_table(plan, stored)


@pytest.mark.parametrize(
    ("gap", "said", "status"),
    [
        (None, "optimal", "feasible"),
        (0.01, "optimal", "feasible"),
        (0.05, "optimal", "optimal"),
        (0.05, "time_limit", "optimal"),
        (0.01, "time_limit", "time_limit"),
    ],
)
def test_a_run_is_held_to_the_studys_gap(tmp_path, gap, said, status):
    runs = table(tmp_path, (said, 100, 96), ("optimal", 98, 98), gap=gap)
    assert list(runs["status"]) == [status, "optimal"] and set(runs["flag"]) == {""}
    assert list(runs["final_gap"]) == [0.04, 0]
    assert claims.proved(runs).all() and set(claims.best_bounds(runs)) == {98}
    alone = table(tmp_path, (said, 100, 96), gap=gap)
    assert not claims.proved(alone)[0] and claims.best_bounds(alone)[0] == 96


@pytest.mark.parametrize(
    ("solu", "row", "flag"),
    [
        ("=opt= a 10", ("optimal", 10, 10), ""),
        ("=opt= a 10", ("optimal", 11, 11), "not_best"),
        ("=opt= a 10", ("time_limit", 12, 11), "wrong_bound"),
        ("=opt= a 10", ("time_limit", 12, 9), ""),
        ("=opt= a 10", ("optimal", 9, 9), "against_known"),
        ("=opt= a 10", ("unbounded", None, None), "against_known"),
        ("=opt= a 10", ("infeasible_or_unbounded", None, None), "against_known"),
        ("=best= a 10", ("optimal", 9, 9), ""),
        ("=best= a 10", ("infeasible", None, None), "not_best"),
        ("=best= a 10\n\n=bestdual= a 8", ("feasible", 7, None), "against_known"),
        ("=inf= a", ("infeasible", None, None), ""),
        ("=inf= a", ("infeasible_or_unbounded", None, None), ""),
        ("=inf= a", ("optimal", 1, 1), "against_known"),
        ("=unbd= a", ("unbounded", None, None), ""),
        ("=unbd= a", ("infeasible_or_unbounded", None, None), ""),
        ("=unbd= a", ("optimal", 1, 1), "not_best"),
        ("=unbd= a", ("infeasible", None, None), "not_best"),
        ("=unkn= a\n=opt= b 0", ("optimal", 1, 1), ""),
    ],
)
def test_claims_against_what_is_known(tmp_path, solu, row, flag):
    assert table(tmp_path, row, solu=solu)["flag"][0] == flag


def test_a_bound_that_a_point_beats_is_false_and_not_published(tmp_path):
    runs = table(tmp_path, ("time_limit", 20, 15), ("time_limit", 12, 5))
    assert list(runs["flag"]) == ["wrong_bound", ""] and set(claims.best_bounds(runs)) == {5}
    assert pd.isna(runs["known"]).all()


@pytest.mark.parametrize("line", ["=opt= a", "=opt= a ten", "=top= a 1", "=opt= a nan"])
def test_a_damaged_line_of_known_values_is_named(tmp_path, line):
    with pytest.raises(ValueError, match=r"line 2 of a\.solu"):
        table(tmp_path, ("optimal", 1, 1), solu=f"# values\n{line}")
