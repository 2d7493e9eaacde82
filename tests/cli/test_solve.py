LP = "max\n obj: x + 2 y\nst\n c1: x + y <= 4.5\ngeneral\n y\nend\n"


def test_solve_prints_the_result_and_the_point(run, tmp_path):
    (tmp_path / "a.lp").write_text(LP)
    done = run("solve a.lp --solver highs --gap 0 --seed 3 --values --log")
    assert done.out.startswith("solver: highs")
    assert "status: optimal\nobjective: 8.5\nbound: 8.5\n" in done.out
    assert done.out.endswith("\nx 0.5\ny 4\n")
    assert "HiGHS" in done.err
    assert "no_such" in run("solve a.lp --solver-options no_such=1", code=2).err


def test_a_damaged_file_is_bad_input(run, tmp_path):
    (tmp_path / "a.lp").write_text(LP[:-4])
    assert "Cannot read a.lp" in run("solve a.lp", code=2).err
