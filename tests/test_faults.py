"""Interrupts, parallel fits, failing disks and damaged files."""

import _thread
import copy
import errno
import json
import multiprocessing
import os
import random
import signal
import subprocess
import sys
import tempfile
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import pandas as pd
import psutil
import pytest
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning
from threadpoolctl import threadpool_info

import lpmodels as lp
from lpmodels.datasets.generated import monotone_table
from lpmodels.kernels.conjunction_search import Search
from lpmodels.lad.folds import RuleFolds

pytestmark = pytest.mark.filterwarnings("ignore::lpmodels.ModelWarning")
CASES = int(os.environ.get("LPMODELS_CASES", 40))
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
        fitted = lp.LADClassifier(nu=0.3, max_degree=None, time_limit=60, n_jobs=2)
        fitted.fit(table.iloc[:, :-1], table.iloc[:, -1])
    assert fitted.status_ == "interrupted"
    assert len(fitted.predict(table)) == 1500
    for thread in set(threading.enumerate()) - threads:
        thread.join(30)  # one that was just starting ends with its slice of work
        assert not thread.is_alive()


@pytest.mark.slow
def test_ctrl_c_on_the_command_line_prints_and_saves_the_model_so_far(tmp_path, request):
    monotone_table(1500, 20).to_csv(tmp_path / "hard.csv", index=False)
    flags = "fit margin hard.csv --nu 0.3 --max-degree none --save model.json"
    command = subprocess.Popen(
        [sys.executable, "-m", "lpmodels", *flags.split()],
        cwd=tmp_path,
        env=os.environ | {"TMPDIR": str(tmp_path)},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    request.addfinalizer(command.kill)
    assert any("round" in line for line in command.stderr)
    command.send_signal(signal.SIGINT)
    out, err = command.communicate(timeout=60)
    assert (command.returncode, "Traceback" in err) == (130, False)
    assert "status interrupted" in out
    assert lp.load(tmp_path / "model.json").status_ == "interrupted"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["hard.csv", "model.json"]


def test_ctrl_c_while_the_cut_is_calibrated_leaves_a_model(monkeypatch):
    def interrupted(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(RuleFolds, "path", interrupted)
    with pytest.warns(ConvergenceWarning, match="interrupted"):
        fitted = lp.LADClassifier(nu=0.3, max_degree=2, class_weight={0: 3}).fit(X, Y)
    assert fitted.score(X, Y) > 0.7


ESTIMATORS = [
    lp.LADClassifier(nu=0.5, max_degree=2),
    lp.LADClassifier(max_degree=1),
    lp.LADRegressor(penalty=1, max_degree=2),
    lp.LADRegressor(loss="absolute", penalty=1, max_degree=1, max_cuts=2, solver="cbc"),
    lp.ChoquisticClassifier(),
    lp.ChoquisticClassifier(penalty=0.1, solver="ipopt"),
]


@pytest.mark.parametrize("kind", ["threads", "spawn", "fork"])
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
@pytest.mark.slow
def test_parallel_fits_equal_those_in_turn_and_leave_nothing(kind, tmp_path, monkeypatch):
    if kind != "threads" and kind not in multiprocessing.get_all_start_methods():
        pytest.skip(f"this system cannot {kind}")
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    in_turn = [clone(estimator).fit(X, Y).summary() for estimator in ESTIMATORS]
    blas, children = threadpool_info(), set(psutil.Process().children())
    if kind == "threads":
        pool = ThreadPoolExecutor(4)
    else:
        pool = ProcessPoolExecutor(2, multiprocessing.get_context(kind))
    with pool:
        fits = [pool.submit(clone(estimator).fit, X, Y) for estimator in 2 * ESTIMATORS]
        assert [fit.result(120).summary() for fit in fits] == 2 * in_turn
    assert threadpool_info() == blas
    left = set(psutil.Process().children()) - children
    assert [child for child in left if "resource_tracker" not in str(child.cmdline())] == []
    assert list(tmp_path.iterdir()) == []


@pytest.fixture(scope="module")
def writers():
    fitted = lp.LADRegressor(penalty=3, max_degree=1, max_cuts=2).fit(X, Y)
    exports = dict.fromkeys(["a.lp", "a.mps", "a.nl"], lambda to: lp.export(fitted.to_pyomo(), to))
    return exports | {
        "a.json": lambda to: lp.save(fitted, to),
        "a.html": lambda to: lp.write_report(fitted, X, Y, to),
    }


@pytest.mark.skipif(sys.platform != "linux", reason="it sets limits and users as Linux does")
@pytest.mark.parametrize("fault", ["full", "read-only folder", "read-only file"])
@pytest.mark.parametrize("name", ["a.json", "a.html", "a.lp", "a.mps", "a.nl"])
def test_a_failing_disk_leaves_the_earlier_files_as_they_were(writers, name, fault):
    with tempfile.TemporaryDirectory() as scratch:  # another user cannot reach tmp_path
        folder = Path(scratch)
        writers[name](folder / name)
        for path in folder.iterdir():
            path.write_text("earlier")
            path.chmod(0o444 if fault == "read-only file" else 0o666)
        earlier = sorted(folder.iterdir())
        folder.chmod(0o555 if fault == "read-only folder" else 0o777)
        failing = files_of_at_most(300) if fault == "full" else without_privilege()
        with failing, pytest.raises(OSError, match=name) as caught:
            writers[name](folder / name)
        assert caught.value.errno == (errno.EFBIG if fault == "full" else errno.EACCES)
        assert sorted(folder.iterdir()) == earlier
        assert {path.read_text() for path in earlier} == {"earlier"}


@pytest.mark.skipif(sys.platform == "win32", reason="it has no such permissions")
@pytest.mark.parametrize("name", ["a.json", "a.lp"])
def test_a_file_keeps_its_permissions_and_its_link(writers, name, tmp_path):
    (tmp_path / "private").touch(0o600)
    (tmp_path / name).symlink_to("private")
    writers[name](tmp_path / name)
    status = (tmp_path / "private").stat()
    assert status.st_size > 0 and status.st_mode & 0o777 == 0o600


@contextmanager
def files_of_at_most(size):
    import resource

    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@contextmanager
def without_privilege():
    """Permissions do not bind root, so root acts as nobody."""
    before = os.getresuid()
    os.setresuid(*((65534, 65534, 0) if before[1] == 0 else before))
    try:
        yield
    finally:
        os.setresuid(*before)


def test_a_name_may_begin_with_a_tilde(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    X.to_csv(tmp_path / "~draft.csv", index=False)
    fitted = lp.LADClassifier(nu=0.5, max_degree=1).fit(lp.read_table("~draft.csv"), Y)
    lp.save(fitted, "~draft.json")
    assert lp.load("~draft.json").summary() == fitted.summary()
    lp.export(fitted.to_pyomo(), "~draft.lp")
    assert lp.solve("~draft.lp").objective == pytest.approx(fitted.objective_)
    with pytest.raises(ValueError, match="~draft"):
        lp.solve("~draft.lp", "~draft/solver")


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


MIXED = X.assign(kind=[*"abcde"] * 24, x1=X.x1.mask(X.index % 7 == 0))
SCORES, PAIRS = X.sum(axis=1) + Y, [(i, j) for i in Y.index[Y > 0][:5] for j in Y.index[Y < 1][:5]]
TWO = {"max_degree": 2, "max_cuts": 2}
SAVED = {
    "classes": (lp.LADClassifier(max_degree=1, max_cuts=2, class_weight={0: 2}), X, Y),
    "regression": (lp.LADRegressor(penalty=3, **TWO), X, Y),
    "hamming": (lp.LADClassifier(loss="hamming", max_rules=2, **TWO), X, Y),
    "points": (lp.LADClassifier(penalty=1, points=3, max_rules=3, **TWO), X, Y),
    "poisson": (lp.LADRegressor(loss="poisson", penalty=1, linear=True, **TWO), X, SCORES.round()),
    "sets": (lp.LADClassifier(penalty=1, category_sets=True, is_missing=True, **TWO), MIXED, Y),
    "minmax": (lp.ChoquisticClassifier(k=3, penalty=1), X, Y),
    "observed": (
        lp.ChoquisticClassifier(constraints="observed", penalty=1, scale="quantile"),
        X,
        Y,
    ),
    "learned": (lp.ChoquisticClassifier(scale="learned", penalty=1, pull=1), X, Y),
    "scores": (lp.ChoquetRegressor(penalty=1), X, SCORES),
    "pairs": (lp.ChoquetRanker(penalty=0.1), X, PAIRS),
    "margin": (lp.ChoquetRanker(margin=0.001), X, PAIRS[:3]),
}


@pytest.mark.slow
@pytest.mark.parametrize(("estimator", "X", "y"), SAVED.values(), ids=SAVED)
@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_a_damaged_file_is_refused_or_gives_a_model_that_works(estimator, X, y, tmp_path):
    path, rng, refused = Path(tmp_path, "model.json"), random.Random(0), 0
    lp.save(clone(estimator).fit(X, y), path)
    whole = json.loads(path.read_text())

    def use_the_file():
        loaded = lp.load(path)
        assert not pd.isna(loaded.predict(X)).any()
        assert loaded.summary() and loaded.to_sql()
        assert loaded.explain(X).shape[0] == len(X)
        assert set(loaded.reasons(X[:3]).index) <= {0, 1, 2}
        assert not hasattr(loaded, "scorecard") or str(loaded.scorecard())
        assert str(lp.verify(loaded, X, y, time_limit=5))

    use_the_file()  # which is not refused while it is whole
    for _ in range(CASES):
        document = copy.deepcopy(whole)
        damage(document, rng)
        path.write_text(json.dumps(document))
        try:
            use_the_file()
        except ValueError:
            refused += 1
    assert refused > CASES / 4
