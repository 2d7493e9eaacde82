"""Tables as people save them, through ``predict``."""

import datetime as dt
import io
import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import lpmodels as lp

N = np.arange(40)
QUICK = "--penalty 0.2 --max-degree 1"


@pytest.mark.parametrize(
    "column",
    [
        pd.to_timedelta(N, "h"),
        [dt.time(9, n) for n in N],
        pd.period_range("2020Q1", periods=40, freq="Q"),
        pd.Categorical.from_codes(N // 20, ["S", "M", "L"], ordered=True),
    ],
    ids=["duration", "time", "period", "ordered"],
)
@pytest.mark.parametrize("model", [f"classifier {QUICK}", "choquistic --penalty 0.2"])
def test_a_parquet_file_s_types_are_read_from_text_too(run, column, model):
    table = pd.DataFrame({"a": column, "y": N > 19})
    table.to_parquet("t.parquet")
    table.to_csv("t.csv", index=False)
    run(f"fit {model} t.parquet --save m.json")
    for file in ("t.parquet", "t.csv"):
        assert pd.read_csv(io.StringIO(run(f"predict m.json {file}").out)).prediction.equals(
            table.y
        )


def test_empty_rows_get_a_prediction_only_within_the_table(run):
    pd.DataFrame({"a": N, "y": N > 19}).to_csv("t.csv", index=False)
    run(f"fit classifier t.csv {QUICK} --save m.json")
    Path("new.csv").write_text("a,b\n1,1\n,\n30,1\n,\n\n , \n")
    assert len(run("predict m.json new.csv").out.splitlines()) == 1 + 3


def test_sql_knows_the_missing_values_of_the_fit(run):
    pd.DataFrame({"a": np.where(N % 7, N, -999), "y": N}).to_csv("t.csv", index=False)
    run(f"fit lar t.csv {QUICK} --missing -999 --missing k.A. --save m.json")
    query = f"SELECT {run('sql m.json').out} FROM (SELECT ? AS a)"
    with closing(sqlite3.connect(":memory:")) as database:
        found = [database.execute(query, [x]).fetchone()[0] for x in (-999, "-999", "k.A.")]
    [blank] = lp.load("m.json").predict([{"a": None}])
    assert found == pytest.approx([blank, None, None])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("t.csv", '"Łódź; PL"\ty\r\n1\t0\r\n'),
        ("t.arff", "@relation r\n@attribute 'Łódź; PL' real\n@attribute y real\n@data\n1,0\n"),
    ],
)
def test_a_byte_order_mark_needs_no_option(tmp_path, encoding, name, text):
    (tmp_path / name).write_bytes(f"\ufeff{text}".encode(encoding))
    assert lp.read_table(tmp_path / name).to_dict("list") == {"Łódź; PL": [1], "y": [0]}


@pytest.mark.slow
def test_redirected_output_is_utf_8_on_any_system(tmp_path):
    model = lp.LADRegressor(penalty=1, max_degree=1).fit(pd.DataFrame({"Łódź": N}), N)
    lp.save(model, tmp_path / "m.json")
    command = [sys.executable, "-m", "lpmodels", "show", tmp_path / "m.json"]
    shown = subprocess.check_output(command, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert "Łódź" in shown.decode()


def test_totals_are_refused_and_a_target_gets_one_spelling(run, loans):
    loans.loc[0, "repaid"] = loans.repaid[0].upper()
    loans.to_csv("typed.csv", index=False)
    line = "fit margin {}.csv --nu 0.5 --max-degree 1 --save {}.json"
    for name in ("loans", "typed"):
        run(line.format(name, name))
    assert run("predict typed.json loans.csv").out == run("predict loans.json loans.csv").out
    loans.loc[60] = [*loans.iloc[:, :3].sum(), "Gesamt"]
    loans.to_csv("totals.csv", index=False)
    assert "Row 62, labelled 'Gesamt'" in run(line.format("totals", "totals"), 2).err
