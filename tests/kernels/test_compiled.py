import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import lpmodels

FIT = """
import gc, json
import lpmodels as lp

table = lp.load_dataset("slides")
model = lp.LADClassifier(C=10, max_degree=2).fit(table.iloc[:, :-1], table.iloc[:, -1])
kernels = [k for k in gc.get_objects() if type(k).__name__ == "CPUDispatcher"]
stats = [k.stats for k in kernels if k.py_func.__module__.startswith("lpmodels.")]
print(json.dumps({
    "package": lp.__file__,
    "objective": model.objective_,
    "compiled": sum(len(s.cache_misses) for s in stats),
    "loaded": sum(len(s.cache_hits) for s in stats),
    "cached": any(s.cache_path for s in stats),
}))
"""


def fit_in_a_new_process(folder, environment):
    done = subprocess.run(
        [sys.executable, "-c", FIT], cwd=folder, env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    run = json.loads(done.stdout)
    assert run["objective"] == pytest.approx(4 / 3)
    return run


@pytest.mark.slow
def test_a_second_process_compiles_nothing(tmp_path):
    fit_in_a_new_process(tmp_path, os.environ)
    second = fit_in_a_new_process(tmp_path, os.environ)
    assert second["loaded"] > 0 and second["compiled"] == 0


@pytest.mark.slow
def test_an_install_with_nowhere_to_cache_still_fits(tmp_path):
    """Permissions do not bind root, so a plain file stands where each cache folder would go."""
    source = Path(lpmodels.__file__).parent
    shutil.copytree(source, tmp_path / source.name, ignore=shutil.ignore_patterns("__pycache__"))
    for module in list(tmp_path.rglob("*.py")):
        (module.parent / "__pycache__").touch()
    (home := tmp_path / "home").touch()
    blocked = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], str(home))
    run = fit_in_a_new_process(
        tmp_path, os.environ | blocked | {"NUMBA_OPT": "0"}
    )  # compiles sooner
    assert Path(run["package"]).is_relative_to(tmp_path)
    assert run["compiled"] > 0 and not run["cached"]
