import json
from pathlib import Path

import highspy
import pytest

import lpmodels


def optimum(path):
    """Read and solve a file with HiGHS directly."""
    highs = highspy.Highs()
    highs.setOptionValue("output_flag", False)
    assert highs.readModel(path) == highspy.HighsStatus.kOk
    highs.run()
    assert highs.getModelStatus() == highspy.HighsModelStatus.kOptimal
    return highs.getObjectiveValue()


@pytest.mark.parametrize(
    "line",
    ["export margin slides m.lp --C 10 --gap 0", "fit margin slides --C 10 --gap 0 --export m.lp"],
)
def test_the_margin_master_holds_the_generated_columns(line, run):
    run(line)
    assert optimum("m.lp") == pytest.approx(4 / 3)


def test_the_lar_master_has_the_fits_optimum(run, loans):
    flags = "--target debt --penalty 2 --max-degree 2"
    fitted = json.loads(run(f"fit lar loans.csv {flags} --json").out)
    run(f"export lar loans.csv m.mps {flags}")
    assert optimum("m.mps") == pytest.approx(fitted["objective"])


@pytest.mark.parametrize("flags", ["--nu 0.3", "--master lar --target debt --penalty 1"])
def test_both_forms_of_pricing_have_one_positive_optimum(flags, run, loans):
    for form in ("paper", "tight"):
        run(f"export pricing loans.csv {form}.lp --form {form} --max-degree 2 --max-cuts 3 {flags}")
    assert Path("paper.lp").read_text() != Path("tight.lp").read_text()
    assert optimum("paper.lp") == pytest.approx(optimum("tight.lp"))
    assert optimum("tight.lp") > 0


@pytest.mark.filterwarnings("ignore:Constant")
def test_choquistic_is_the_fits_model_built_without_solving(run, loans, monkeypatch):
    loans.assign(branch=1).to_csv("loans.csv", index=False)
    flags = "--target repaid --constraints orig --k 3 --penalty 0.5"
    with monkeypatch.context() as patch:
        patch.setattr(lpmodels.ChoquisticClassifier, "fit", lambda *_: pytest.fail("solved"))
        run(f"export choquistic loans.csv built.nl {flags}")
    run(f"fit choquistic loans.csv --export fitted.nl {flags}")

    def without_values(path):
        """The lines of a .nl file, less its x segment, which holds the starting point."""
        lines = Path(path).read_text().splitlines()
        start = next(i for i, line in enumerate(lines) if line.startswith("x"))
        return lines[:start] + lines[start + 1 + int(lines[start].split()[0][1:]) :]

    assert without_values("built.nl") == without_values("fitted.nl")
    assert "net_income" in Path("built.col").read_text()
