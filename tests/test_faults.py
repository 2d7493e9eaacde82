"""Interrupts, parallel fits, damaged files and oversized input."""

import _thread
import copy
import json
import os
import random
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning

import lpmodels as lp
from lpmodels.datasets.generated import monotone_table
from solvers.native.conjunction_search import Search

pytestmark = pytest.mark.filterwarnings("ignore::lpmodels.ModelWarning")
CASES = int(os.environ.get("LPMODELS_CASES", 60))
TABLE = monotone_table(120, 4)
X, Y = TABLE.iloc[:, :-1], TABLE.iloc[:, -1]


def test_ctrl_c_during_a_compiled_search_leaves_a_model_and_no_thread(monkeypatch, request):
    before = signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, before))
    table, advance, calls = monotone_table(1500, 20), Search.advance, []

    def interrupted(search, work):
        if threading.current_thread() is not threading.main_thread() and not calls:
            calls.append(_thread.interrupt_main())  # while the main thread searches its own part
        advance(search, work)

    monkeypatch.setattr(Search, "advance", interrupted)
    threads = set(threading.enumerate())
    with pytest.warns(ConvergenceWarning, match="interrupted"):
        fitted = lp.LADClassifier(nu=0.3, max_degree=None, time_limit=60)
        fitted.fit(table.iloc[:, :-1], table.iloc[:, -1])
    assert fitted.status_ == "interrupted"
    assert len(fitted.predict(table)) == 1500
    for thread in set(threading.enumerate()) - threads:
        thread.join(30)  # one that was just starting ends with its slice of work
        assert not thread.is_alive()


def test_fits_in_parallel_threads_equal_those_in_turn():
    estimators = 2 * [
        lp.LADClassifier(nu=0.5, max_degree=2),
        lp.LADClassifier(max_degree=1),
        lp.LADRegressor(penalty=1, max_degree=2),
        lp.ChoquisticClassifier(),
        lp.ChoquisticClassifier(penalty=0.1, solver="ipopt"),
    ]

    def summary(estimator):
        return clone(estimator).fit(X, Y).summary()

    in_turn = list(map(summary, estimators))
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(summary, estimators)) == in_turn


def damage(document, rng):
    """Replace, drop or repeat one entry, at any depth."""
    node = document
    while True:
        key = rng.choice(list(node) if isinstance(node, dict) else range(len(node)))
        if not (isinstance(node[key], dict | list) and node[key] and rng.random() < 0.9):
            break
        node = node[key]
    if rng.random() < 0.25:
        del node[key]
    elif isinstance(node, list) and rng.random() < 0.3:
        node.append(node[key])
    else:
        node[key] = rng.choice([None, -1, 0, 10**30, 1e308, "nan", "inf", "x", "", [], {}, True])


@pytest.mark.parametrize(
    "estimator",
    [
        lp.LADClassifier(max_degree=1, max_cuts=2, class_weight={0: 2}),
        lp.LADRegressor(penalty=3, max_degree=2, max_cuts=2),
        lp.ChoquisticClassifier(k=3, penalty=1),
    ],
    ids=lambda estimator: type(estimator).__name__,
)
@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_a_damaged_file_is_refused_or_gives_a_model_that_works(estimator, tmp_path):
    path, rng, refused = Path(tmp_path, "model.json"), random.Random(0), 0
    lp.save(clone(estimator).fit(X, Y), path)
    whole = json.loads(path.read_text())
    for _ in range(CASES):
        document = copy.deepcopy(whole)
        damage(document, rng)
        path.write_text(json.dumps(document))
        try:
            loaded = lp.load(path)
            assert not pd.isna(loaded.predict(X)).any()
            assert loaded.summary() and loaded.to_sql()
        except ValueError:
            refused += 1
    assert refused > CASES / 4


def test_oversized_tables_are_refused():
    rng = np.random.default_rng(0)
    with pytest.raises(ValueError, match=r"'x1'.*max_cuts"):
        lp.LADRegressor(max_cuts=None).fit(rng.random((20_000, 2)), rng.random(20_000))
    with pytest.raises(ValueError, match="100,000 binary tests"):
        lp.Binarizer(max_cuts=None).fit(rng.random((9000, 500)))
