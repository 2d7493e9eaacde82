"""Test the installed lpmodels against its source: check_install.py SOURCE INSTALLED...

INSTALLED is what the installer was given. .ci/installs runs this beside a solvers.py that raises.
"""

import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

import lpmodels

SITE = Path(sysconfig.get_path("purelib")).resolve()
PACKAGE = Path(lpmodels.__file__).parent.resolve()


def modules(folder: Path) -> dict[Path, bytes]:
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*.py")}


def check_solvers_are_whole(source: Path) -> None:
    expected, found = modules(source / "solvers"), modules(PACKAGE / "solvers")
    assert expected, f"{source} has no solvers"
    wrong = [str(name) for name in expected | found if expected.get(name) != found.get(name)]
    assert not wrong, f"lpmodels.solvers differs from solvers/ in {wrong}"


def check_no_cache(names: list[str]) -> None:
    caches = [name for name in names if "__pycache__" in name or name.endswith((".nbi", ".nbc"))]
    assert not caches, f"caches were packed: {caches}"


def check_no_top_level_solvers() -> None:
    """In a process that does not look beside this script."""
    code = "import importlib.util; print(importlib.util.find_spec('solvers'))"
    found = subprocess.check_output([sys.executable, "-I", "-c", code], text=True).strip()
    assert found == "None", f"there is a top-level solvers: {found}"


def check_a_solve() -> None:
    Path("plan.lp").write_text("Minimize\ncost: 2 a\nSubject To\nneed: a >= 3\nEnd\n")
    assert lpmodels.solve("plan.lp", "highs").objective == 6


def check_an_edit_takes_effect(source: Path) -> None:
    with (source / "solvers/result.py").open("a") as file:
        file.write("EDITED = True\n")
    subprocess.check_call([sys.executable, "-c", "from lpmodels.solvers.result import EDITED"])


def main(source: Path, installed: list[str]) -> None:
    check_solvers_are_whole(source)
    check_no_top_level_solvers()
    check_a_solve()
    if "--editable" in installed:
        check_an_edit_takes_effect(source)
        return
    assert PACKAGE.parent == SITE, f"lpmodels was imported from {PACKAGE}"
    check_no_cache([str(path) for path in PACKAGE.rglob("*")])
    if installed[0].endswith(".whl"):  # an installer may skip what a wheel should not hold
        check_no_cache(zipfile.ZipFile(installed[0]).namelist())


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
