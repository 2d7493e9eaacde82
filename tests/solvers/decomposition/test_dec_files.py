import gzip

import numpy as np
import pyomo.environ as pyo
import pytest

import lpmodels as lp
from lpmodels.solvers.formats.reading import read_arrays
from lpmodels.solvers.model.problem import read_problem

LP = """Maximize
 gain: 3 a + 2 b + 4 c + d + e
Subject To
 one#1: 2 a + 3 b <= 4
 two;2: 3 c + 2 d <= 4
 tie: a + c + e <= 1
Binary
 a b c d e
End
"""
BLOCKS = "NBLOCKS 2 BLOCK 1 one#1 BLOCK 2 two;2"


@pytest.fixture
def by_dec(tmp_path):
    def decomposed(text, encoding="utf-8"):
        (tmp_path / "m.lp").write_text(LP)
        (tmp_path / "m.dec").write_bytes(text.encode(encoding))
        return lp.decompose(tmp_path / "m.lp")

    return decomposed


@pytest.mark.parametrize(
    "text",
    [
        BLOCKS,
        "\ufeff\\ by hand\r\npresolved 0\r\nnblocks\r\n2\r\nblock 2\r\ntwo;2 \\ x\r\nBlock 1 one#1",
        f"PRESOLVED 1 CONSDEFAULTMASTER 1 INCOMPLETE 0 {BLOCKS} MASTERCONS tie",
        "NBLOCKS 4 BLOCKCONSS 1 one#1 BLOCK 2 BLOCKCONS 4 two;2",
        f"{BLOCKS} BLOCKVAR 1 a b STATICVARS e LINKINGVARS",
    ],
)
def test_each_spelling_gives_the_same_blocks(by_dec, text):
    parts = by_dec(text)
    assert (parts.blocks, parts.master_rows) == ([["one#1"], ["two;2"]], ["tie"])
    assert str(parts).startswith("2 blocks, read from m.dec")


def test_a_variable_of_the_masters_rows_may_join_a_block(by_dec, tmp_path):
    parts = by_dec(f"{BLOCKS} BLOCKVARS 2 e")
    assert [set(pricer.model.x) for pricer in parts.pricers] == [set("ab"), set("cde")]
    assert lp.solve(tmp_path / "m.lp", "branch-and-price").objective == 6


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no NBLOCKS"),
        ("blocks 2", "begins with 'blocks'"),
        ("NBLOCKS two", "NBLOCKS must be followed by a whole number"),
        ("NBLOCKS 2 one#1", "'one#1', after NBLOCKS 2, is no keyword"),
        ("NBLOCKS 1 BLOCK 0 one#1", "block 0, but blocks count from 1"),
        ("NBLOCKS 1 BLOCK 2 one#1", "block 2, but .* is 1"),
        ("NBLOCKS 0 MASTERCONSS tie", "No block has"),
        (f"{BLOCKS} three", "m.dec does not fit the model. The model has no row 'three'.$"),
        (f"PRESOLVED 1 {BLOCKS} t_two", "no row 't_two'. It says PRESOLVED 1"),
        (f"{BLOCKS} one#1", "one#1 is in block 1 and in block 2"),
        (f"{BLOCKS} MASTERCONSS two;2", "two;2 is in block 2 and in the master"),
        (f"{BLOCKS} BLOCKVARS 1 c", "variable c in block 1, but the row two;2"),
        (f"{BLOCKS} MASTERVARS a", "variable a in the master, but the row one#1"),
        (f"{BLOCKS} LINKINGVARS z", "no variable 'z'"),
    ],
)
def test_a_wrong_file_gets_its_cause(by_dec, text, cause):
    with pytest.raises(ValueError, match=cause):
        by_dec(text)


@pytest.mark.parametrize("suffix", [".lp", ".mps", ".nl"])
def test_a_written_file_serves_the_model_and_its_exports(plants, tmp_path, suffix):
    m = plants(-1)
    parts, file = lp.decompose(m, m.plant), tmp_path / f"m{suffix}"
    parts.write(tmp_path / "m.dec")
    lp.export(m, file)
    assert lp.decompose(m, tmp_path / "m.dec").blocks == parts.blocks
    again = lp.decompose(file)
    assert (len(again.blocks), len(again.master_rows)) == (3, 1)
    assert lp.solve(file, "branch-and-price").objective == pytest.approx(lp.solve(m).objective)

    again.write(tmp_path / "again.dec")
    for model in (file, lp.read_model(file)):
        assert lp.decompose(model, tmp_path / "again.dec").blocks == again.blocks
    assert lp.decompose(m, tmp_path / "again.dec").blocks == parts.blocks


def test_every_written_name_is_a_row_of_the_export_even_where_names_clash(tmp_path):
    m = pyo.ConcreteModel()
    m.x = pyo.Var(range(4), domain=pyo.Binary)
    m.add_component("a b", pyo.Constraint(expr=m.x[0] + m.x[1] <= 1))
    m.a_b = pyo.Constraint(expr=(1, m.x[2] + m.x[3], 2))
    parts = lp.decompose(m, [m.a_b, m.component("a b")])
    parts.write(tmp_path / "m.dec")
    lp.export(m, tmp_path / "m.lp")
    written = {word for word in (tmp_path / "m.dec").read_text().split() if "_" in word}
    assert written == set(lp.read_model(tmp_path / "m.lp").rows)
    assert lp.decompose(m, tmp_path / "m.dec").blocks == parts.blocks


def test_write_refuses_another_kind_of_path(bins, tmp_path):
    parts = lp.decompose(bins())
    with pytest.raises(ValueError, match=r"must end in \.dec"):
        parts.write(tmp_path / "m.lp")
    with pytest.raises(ValueError, match="does not exist"):
        parts.write(tmp_path / "absent" / "m.dec")


def test_given_blocks_come_before_the_file_beside_a_gzipped_model(tmp_path):
    (file := tmp_path / "m.lp.gz").write_bytes(gzip.compress(LP.encode()))
    (tmp_path / "m.dec").write_text("NBLOCKS 1 BLOCK 1 tie")
    assert lp.decompose(file).blocks == [["tie"]]
    assert lp.decompose(file, [["one#1"]]).blocks == [["one#1"]]


@pytest.mark.parametrize("suffix", [".lp", ".mps"])
@pytest.mark.parametrize("sense", [1, -1])
def test_a_files_arrays_are_those_of_its_model(every_bound, tmp_path, suffix, sense):
    lp.export(every_bound(sense, pyo.Integers), file := tmp_path / f"m{suffix}")
    direct, through = read_arrays(file), read_problem(lp.read_model(file))
    names = [variable.name for variable in direct.variables]
    order = [names.index(variable.index()) for variable in through.variables]
    assert len(order) == len(names)
    assert (direct.sign, direct.offset) == (sense, -12) == (through.sign, through.offset)
    assert [row.name for row in direct.rows] == [row.index() for row in through.rows]
    for field in ("c", "lower", "upper", "integer"):
        assert np.array_equal(getattr(direct, field)[order], getattr(through, field))
    for field in ("row_lower", "row_upper"):
        assert np.array_equal(getattr(direct, field), getattr(through, field))
    assert np.array_equal(direct.A.toarray()[:, order], through.A.toarray())


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (LP.replace("End", "Semi\n e\nEnd"), "Cannot read .* semi-continuous"),
        (LP.replace("tie", "two;2"), "Cannot read .*two;2"),
        (LP.replace("+ d + e", "+ d + e + [ a ^ 2 ] / 2"), "the objective is not linear"),
    ],
)
def test_a_file_that_goes_to_arrays_is_checked_too(tmp_path, text, cause):
    (tmp_path / "m.lp").write_text(text)
    with pytest.raises(ValueError, match=cause):
        lp.solve(tmp_path / "m.lp", "branch-and-price")
