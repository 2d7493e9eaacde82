"""Branch-and-price beside GCG and HiGHS, on the instances of LPMODELS_DATA/decomposition.

It runs on Linux. GCG needs an environment of its own, as a later PySCIPOpt crashes it:

    python -m venv gcg && gcg/bin/pip install pygcgopt==0.4.0 pyscipopt==5.2.1
    python -m benchmarks.branch_and_price --gcg gcg/bin/python
"""

import argparse
import csv
import json
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import asdict, dataclass
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

import highspy

import lpmodels as lp
from benchmarks import block_models, timed_solve
from benchmarks.block_results import TITLES, Run, report
from benchmarks.measure import ONE_THREAD, hardware
from lpmodels.datasets.compact import packing_model

METHOD = """\
Each run has one thread, {limit:g} s on the clock with reading included, and a fresh process; \
{jobs} run at a time. No solver's imports are timed. Ours also first solves {warm_ups} tiny other \
models, untimed, to load its compiled kernels. Memory is the whole process's. A cell is the CPU \
time of a proof, or the gap at the end. A wrong claim, or a proof past the limit, is a miss."""
_GRACE = 15  # seconds past the limit, after which a run is killed


@dataclass(frozen=True)
class Instance:
    name: str
    optimum: float
    maximize: bool
    file: Path


def chosen_optima(data: Path, patterns: list[str]) -> dict[str, float]:
    """By file. A pattern matches a family, or a file with or without its family and suffix."""
    with (data / "optima.csv").open() as table:
        optima = {row["file"]: float(row["optimum"]) for row in csv.DictReader(table)}

    def matches(name: str, pattern: str) -> bool:
        path = Path(name)
        aliases = name, path.parent.name, path.name, path.stem, str(path.with_suffix(""))
        return any(fnmatch(alias, pattern) for alias in aliases)

    for pattern in patterns:
        if not any(matches(name, pattern) for name in optima):
            raise ValueError(f"no instance or family of {data / 'optima.csv'} is {pattern!r}.")
    return {
        name: optimum
        for name, optimum in optima.items()
        if not patterns or any(matches(name, pattern) for pattern in patterns)
    }


def _is_maximised(file: Path) -> bool:
    highs: Any = highspy.Highs()
    highs.setOptionValue("output_flag", False)
    highs.readModel(str(file))
    return highs.getObjectiveSense()[1] == highspy.ObjSense.kMaximize


def _write_warm_ups(folder: Path) -> list[Path]:
    models = {
        "assignment": lp.random_assignment(4, 16),
        "packing": lp.random_bin_packing(20),
        "cutting": packing_model([45, 36, 31, 14], [3, 5, 4, 7], 100),
        "colouring": lp.random_colouring(14),
    }
    files = [folder / f"warm-up-{name}.lp" for name in models]
    for model, file in zip(models.values(), files, strict=True):
        block_models.write(model, file)
    return files


def _measure(command: list[str], limit: float) -> dict[str, Any]:
    """What the process reports, or how it ended if it reports nothing."""
    with (
        tempfile.TemporaryFile("w+", errors="replace") as log,
        subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=log, env=os.environ | ONE_THREAD, text=True
        ) as process,
    ):
        assert process.stdout is not None
        process.stdout.readline()  # the timed part begins
        try:
            process.wait(limit + _GRACE)
        except subprocess.TimeoutExpired:
            killed = {
                "status": "killed",
                "wall_seconds": limit + _GRACE,
                "peak_mb": timed_solve.peak_mb(process.pid),
                "message": f"it was {_GRACE} s past its limit",
            }
            process.kill()
            return killed
        if reply := process.stdout.read():
            return json.loads(reply)
        log.seek(0)
        last_line = log.read().strip().rpartition("\n")[2]
        return {"status": "failed", "message": f"exit code {process.returncode}: {last_line}"}


def _run(instance: Instance, solver: str, options: argparse.Namespace, warm_ups: list[Path]) -> Run:
    python = options.gcg if solver == "gcg" else sys.executable
    command = [python, timed_solve.__file__, solver, str(instance.file), str(options.limit)]
    if solver == "ours":
        command += map(str, warm_ups)
    measured = _measure(command, options.limit)
    return Run(
        instance.name, solver, options.limit, instance.optimum, instance.maximize, **measured
    )


def _run_all(
    instances: list[Instance], options: argparse.Namespace, warm_ups: list[Path]
) -> list[Run]:
    """The solvers take turns, so that a slow spell of the machine falls on all alike."""
    pool = ThreadPoolExecutor(options.jobs)
    try:
        jobs = [
            pool.submit(_run, instance, solver, options, warm_ups)
            for instance in instances
            for solver in dict.fromkeys(options.solvers)
        ]
        for job in as_completed(jobs):
            run = job.result()
            print(run.instance, run.solver, run.cell, run.message, file=sys.stderr, flush=True)
            if options.out:
                with options.out.open("a") as out:
                    print(json.dumps(asdict(run)), file=out)
    finally:
        pool.shutdown(cancel_futures=True)
    return [job.result() for job in jobs]


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks.branch_and_price",
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("names", nargs="*", metavar="NAME", help="instances, families or patterns; by default all")
    add("--solvers", nargs="+", choices=list(TITLES), default=list(TITLES))
    add("--limit", type=float, default=30, metavar="SECONDS", help="of each run; by default 30")
    add("--jobs", type=int, default=1, help="runs at a time; by default 1")
    add("--out", type=Path, metavar="FILE", help="append each run to it, as a line of JSON")
    add("--models", type=Path, metavar="DIR", help="keep the model files here, and reuse them")
    add(
        "--gcg",
        default=os.environ.get("LPMODELS_GCG"),
        metavar="PYTHON",
        help="a Python that has pygcgopt; by default LPMODELS_GCG",
    )
    return parser


def main(arguments: list[str] | None = None) -> None:
    parser = _parser()
    options = parser.parse_args(arguments)
    if "LPMODELS_DATA" not in os.environ:
        parser.error("set LPMODELS_DATA to the folder that holds decomposition/optima.csv.")
    if "gcg" in options.solvers and not options.gcg:
        parser.error("give --gcg a Python that has pygcgopt, or leave gcg out of --solvers.")
    data = Path(os.environ["LPMODELS_DATA"]) / "decomposition"
    try:
        optima = chosen_optima(data, options.names)
    except (ValueError, OSError) as error:
        parser.error(str(error))

    with tempfile.TemporaryDirectory() as scratch:
        folder = options.models or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        warm_ups, instances = _write_warm_ups(Path(scratch)), []
        for name, optimum in optima.items():
            file = block_models.model_file(data / name, folder)
            instances.append(Instance(name, optimum, _is_maximised(file), file))
        method = METHOD.format(limit=options.limit, jobs=options.jobs, warm_ups=len(warm_ups))
        print(hardware(), method, sep="\n\n", flush=True)
        print(*report(_run_all(instances, options, warm_ups)), sep="\n")


if __name__ == "__main__":
    main()
