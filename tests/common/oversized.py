"""Input past each limit, under a cap on memory. Prints each refusal and its seconds as JSON."""

import json
import resource
import tempfile
import time
import warnings
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import psutil
import pyarrow as pa
from pyarrow import parquet

import lpmodels as lp

CAP = 2 * 2**30  # bytes, beyond what the imports hold
rng = np.random.default_rng(0)


def classes(rows):
    return np.arange(rows) % 2


def ranker(criteria, **parameters):
    return lp.ChoquetRanker(penalty=0.01, **parameters).fit(np.tri(criteria), [(2, 0)])


def sparse_file(path, size):
    with path.open("wb") as file:
        file.truncate(size)
    return path


def commas(path):
    with path.open("w") as file:
        file.writelines("," * 10_000 + "\n" for _ in range(10_001))
    return path


def empty_parquet(path):
    parquet.write_table(pa.table({f"c{j}": pa.nulls(10**6) for j in range(101)}), path)
    return path


def stray_cell(path):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = "x"
    book.save(path)
    return path


def study(folder, **grid):
    return lp.run_study({"grid": [{"problem": "lar", "data": "diabetes"} | grid]}, folder)


def cases(folder):
    """By limit, the calls that pass it."""
    towns = pd.DataFrame({"town": pd.Categorical(np.arange(40_000) // 3)})
    many = 300_000 * [lp.Conjunction((0,))]
    huge = {"generate": "regression", "rows": 10**9, "attributes": 10}
    return {
        "FILE": [
            lambda: lp.read_table(sparse_file(folder / "big.csv", 10**10)),
            lambda: lp.load(sparse_file(folder / "big.json", 10**10)),
            lambda: lp.run_study(sparse_file(folder / "big.toml", 10**10), folder),
        ],
        "TABLE": [
            lambda: lp.read_table(commas(folder / "wide.csv")),
            lambda: lp.read_table(empty_parquet(folder / "empty.parquet")),
            lambda: lp.read_table(stray_cell(folder / "stray.xlsx")),
            lambda: study(folder, data=huge),
        ],
        "CLASSES": [
            lambda: lp.LADClassifier().fit(rng.random((10**5, 5)), np.arange(10**5)),
            lambda: lp.ChoquisticClassifier().fit(rng.random((10**5, 5)), np.arange(10**5)),
            lambda: lp.choquistic_model(rng.random((10**5, 5)), np.arange(10**5)),
        ],
        "CATEGORIES": [
            lambda: lp.LADClassifier().fit(towns, classes(40_000)),
            lambda: lp.ChoquisticClassifier().fit(towns, classes(40_000)),
        ],
        "CUTS": [lambda: lp.Binarizer(max_cuts=None).fit(rng.random((10**6, 2)))],
        "TESTS": [
            lambda: lp.Binarizer(max_cuts=None).fit(rng.random((9000, 500))),
            lambda: lp.LADRegressor().fit(rng.random((20, 200_000)), rng.random(20)),
        ],
        "BINARY_MATRIX": [lambda: lp.Binarizer(max_cuts=999).fit_transform(rng.random((10**6, 1)))],
        "CONJUNCTIONS": [lambda: lp.all_conjunctions(np.eye(1000), None)],
        "MASTER_MODEL": [
            lambda: lp.lar_master(np.eye(1000), classes(1000), many),
            lambda: lp.margin_master(np.eye(1000), classes(1000), many, many, nu=1),
        ],
        "PRICING_MODEL": [lambda: lp.pricing_model(np.eye(4000), rng.normal(size=4000))],
        "CRITERIA": [
            lambda: lp.ChoquisticClassifier().fit(rng.random((20, 100_000)), classes(20)),
            lambda: lp.choquistic_model(rng.random((20, 100_000)), classes(20)),
        ],
        "CHOQUISTIC_MODEL": [
            lambda: lp.choquistic_model(rng.random((1000, 2000)), classes(1000)),
            lambda: lp.choquistic_model(
                rng.random((9, 99)), classes(9), constraints="auto", k=None
            ),
        ],
        "CR_ORIG": [
            lambda: lp.choquistic_model(np.eye(2000), classes(2000), constraints="orig", k=None)
        ],
        "OBSERVED_CRITERIA": [
            lambda: lp.ChoquisticClassifier(constraints="observed").fit(np.eye(63), classes(63))
        ],
        "LEVEL_SETS": [
            lambda: lp.ChoquisticClassifier(constraints="observed").fit(
                rng.random((10**5, 60)), classes(10**5)
            )
        ],
        "ENUMERATED": [lambda: lp.Capacity(dict.fromkeys(range(50), 0.02)).values()],
        "VARIANCE_TERMS": [
            lambda: lp.ChoquetRanker(margin=0.001).fit(np.tri(60), [(59, 0)]),
        ],
        "COMPARED_ROWS": [
            lambda: (
                lp.ChoquetRanker(penalty=0.01)
                .fit(np.tri(3), [(2, 0)])
                .necessary_preferences(rng.random((10**5, 3)))
            )
        ],
        "RANGED_ROWS": [lambda: ranker(3).rank_ranges(np.tile(np.tri(3), (100, 1)))],
        "RANGED_TERMS": [lambda: ranker(30, k=3).rank_ranges(np.tri(30))],
        "SAMPLED_MASSES": [lambda: ranker(30).rank_acceptability(np.tri(30))],
        "SAMPLED_COEFFICIENTS": [
            lambda: ranker(10, k=3, constraints="orig").rank_acceptability(np.tri(10))
        ],
        "DROPPED_PAIRS": [
            lambda: lp.ChoquetRanker().conflicting_pairs(
                rng.random((3000, 3)), [(i, i + 1) for i in range(2999)]
            )
        ],
        "SQL_TEXT": [
            lambda: (
                lp.LADRegressor(penalty=1, max_degree=1)
                .fit(pd.DataFrame({"x" * 10**6: range(99)}), range(99))
                .to_sql()
            )
        ],
        "SQL_CRITERIA": [
            lambda: (
                lp.ChoquisticClassifier(constraints="observed", penalty=0.01, scale=None)
                .fit(np.vstack([np.eye(13), np.zeros((1, 13))]), [1] * 13 + [0])
                .to_sql()
            )
        ],
        "COMPACT_MODEL": [
            lambda: lp.random_assignment(10**5, 10**5),
            lambda: lp.random_bin_packing(10**6),
            lambda: lp.random_colouring(10**6),
            lambda: lp.random_colouring(500),
        ],
        "RUNS": [lambda: study(folder, seeds=list(range(1000)), folds=400)],
    }


def outcome(call):
    start = time.perf_counter()
    try:
        call()
        message = "accepted"
    except ValueError as error:
        message = str(error)
    return {"message": message, "seconds": round(time.perf_counter() - start, 2)}


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    for name in lp.__all__:
        getattr(lp, name)
    resource.setrlimit(resource.RLIMIT_AS, 2 * (psutil.Process().memory_info().vms + CAP,))
    with tempfile.TemporaryDirectory() as scratch:
        found = {name: list(map(outcome, calls)) for name, calls in cases(Path(scratch)).items()}
    print(json.dumps(found, indent=1))
