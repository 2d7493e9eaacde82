import shlex
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from lpmodels.cli import main


@pytest.fixture
def run(capfd, monkeypatch, tmp_path):
    """run("fit margin slides") runs a command in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def command(line, code=0):
        with pytest.raises(SystemExit) as stop:
            main(shlex.split(line))
        out, err = capfd.readouterr()
        assert stop.value.code == code, err
        return SimpleNamespace(out=out, err=err)

    return command


@pytest.fixture
def loans(tmp_path):
    """A noisy table, written to loans.csv, whose target is last."""
    rng = np.random.default_rng(0)
    income, debt, years = rng.integers(0, 10, (3, 60))
    score = np.minimum(income, 9 - debt) + years / 3 + rng.normal(0, 2, 60)
    frame = pd.DataFrame({"net income": income, "debt": debt, "years": years})
    frame["repaid"] = np.where(score > 4, "yes", "no")
    frame.to_csv(tmp_path / "loans.csv", index=False)
    return frame
