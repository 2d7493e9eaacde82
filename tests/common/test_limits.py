import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from lpmodels.common import limits

HERE = Path(__file__).parent
LIMITS = {name: x for name, x in vars(limits).items() if isinstance(x, limits.Limit)}


def test_the_manual_states_every_limit_in_order():
    page = (HERE.parents[1] / "docs/reference/limits.md").read_text(encoding="utf-8")
    stated = re.findall(r"\| ([\d,]+) \|$", page, re.MULTILINE)
    assert stated == [f"{limit.most:,}" for limit in LIMITS.values()]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a cap on memory")
@pytest.mark.slow
def test_each_limit_refuses_under_a_cap_on_memory():
    run = subprocess.run([sys.executable, HERE / "oversized.py"], capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    refusals = json.loads(run.stdout)
    assert list(refusals) == list(LIMITS)
    for name, limit in LIMITS.items():
        for refusal in refusals[name]:
            assert f"{limit.unit}, and the limit is {limit.most:,}." in refusal["message"]
