"""A study's grids crossed into runs, with every mistake found before any of them starts."""

import itertools
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from lpmodels.common import limits
from lpmodels.inputs.parameters import check_choice
from lpmodels.solvers import registry
from lpmodels.solvers.files import expanded
from lpmodels.solvers.result import SolverError
from lpmodels.solvers.solve import solve
from lpmodels.studies import data, upgrade
from lpmodels.studies.code import find_code, pack_solvers
from lpmodels.studies.keys import key_of
from lpmodels.studies.known import read_known
from lpmodels.studies.methods import Competitor, method_names, spelled
from lpmodels.studies.problems import fits, model_files
from lpmodels.studies.problems.builders import tiny_model
from lpmodels.studies.problems.kinds import KINDS
from lpmodels.studies.runs import Code, Row, Run, Skip, as_json, digest
from lpmodels.studies.schema import VERSION, Data, Grid, Solver, Study, read_study, takes
from lpmodels.studies.sizing import check_size


@dataclass(frozen=True)
class Planned:
    """A run, its factors as ``results.csv`` shows them, and any known reason to skip it."""

    run: Run
    factors: Row
    formulation: dict[str, Any]
    skip: str
    older: upgrade.OlderRun | None = None


def plan_study(study: Any) -> tuple[str, list[Planned]]:
    """The title and the runs, or a ValueError that lists every mistake."""
    try:
        return _plan(study)
    except RecursionError:
        raise ValueError("The study nests its lists or tables too deeply.") from None


def _plan(study: Any) -> tuple[str, list[Planned]]:
    mistakes: list[str] = []
    whole, grids, folder = read_study(study, mistakes)
    check_size(grids.values())
    planner = _Planner(whole, folder, mistakes)
    pairs = [pair for number, grid in grids.items() for pair in planner.cross(number, grid)]
    if mistakes:
        raise ValueError("\n  ".join(["The study has mistakes:", *dict.fromkeys(mistakes)]))
    names = method_names([competitor for _, competitor in pairs])
    for (planned, _), name in zip(pairs, names, strict=True):
        planned.factors["method"] = name
    return whole.title, [planned for planned, _ in pairs]


class _Planner:
    def __init__(self, study: Study, folder: Path, mistakes: list[str]) -> None:
        self._study, self._folder, self._mistakes = study, folder, mistakes
        self._tables: dict[tuple[str, int], data.Table] = {}
        self._splits: dict[str, list[Any]] = {}
        self._number = self._positions = 0

    def cross(self, number: int, grid: Grid) -> Iterator[tuple[Planned, Competitor]]:
        self._number, before = number, len(self._mistakes)
        self._check_solvers(grid)
        cuts = len(grid.rows) * len(grid.attributes) * (grid.folds or 1)
        for source, seed in itertools.product(grid.data, grid.seeds):
            with self._noting(f"data {data.data_name(source)!r}"):
                names = [name for s in grid.attributes if isinstance(s, list) for name in s]
                table = self._table(source, seed)
                data.require_columns(table.X, names)
                self._positions += len(table.X) * cuts
        cure = "Ask for fewer samples, seeds or folds."
        limits.TABLE.check(self._positions, "The study's samples and folds take", cure)
        settings = [pair for problem in grid.problem for pair in self._settings(grid, problem)]
        known: dict[str, Row] = {}
        if grid.known:
            with self._noting("known"):
                known = read_known(self._folder / expanded(grid.known))
        if len(self._mistakes) > before:
            return
        sources: list[Any] = grid.data or [None]
        for case in itertools.product(sources, grid.rows, grid.attributes, grid.seeds):
            for setting, refusal in settings:
                for planned, competitor in self._runs(grid, setting, refusal, *case):
                    planned.factors.update(known.get(planned.factors["name"], {}))
                    yield planned, competitor

    @contextmanager
    def _noting(self, where: str) -> Iterator[None]:
        try:
            yield
        except (ValueError, OSError) as error:
            self._mistakes.append(f"grid {self._number}: {where}: {error}")

    def _check_solvers(self, grid: Grid) -> None:
        for solver in grid.solver:
            with self._noting("solver"):
                _check_name(solver.name)
                _try_options(solver)
        for name in grid.pricing:
            with self._noting("pricing"):
                _check_name(name)

    def _table(self, source: Data, seed: int) -> data.Table:
        seed = data.table_seed(source, seed)
        key = repr(source), seed
        if key not in self._tables:
            self._tables[key] = data.load(source, self._folder, seed)
        return self._tables[key]

    def _settings(self, grid: Grid, problem: str) -> Iterator[tuple[Run, str]]:
        """Each cross of the parameters as written, without data or solver, and any objection."""
        for code in self._codes(grid, problem):
            with self._noting(problem):
                blank = Run(
                    problem=problem,
                    code=code,
                    integer=grid.integer and takes(problem, "integer"),
                    encode=grid.encode or not takes(problem, "encode"),
                    check=grid.check or not takes(problem, "check"),
                    split=data.NO_ROWS if grid.data else None,
                    time_limit=grid.time_limit or self._study.time_limit,
                    memory_limit=grid.memory_limit or self._study.memory_limit,
                    gap=self._study.gap if grid.gap is None else grid.gap,
                )
                runs = [
                    replace(blank, parameters=dict(zip(grid.parameters, values, strict=True)))
                    for values in itertools.product(*grid.parameters.values())
                ]
                pairs = [(run, self._objection(grid, run)) for run in runs]
                self._mistakes += [f"grid {self._number}: parameters: {m}" for m in _wrong(pairs)]
                yield from pairs

    def _stated(self, grid: Grid, written: Run) -> Run:
        """The run in the file's words, which the results show, with what its grid adds."""
        if self._study.version < VERSION:
            return upgrade.with_older_defaults(written, grid)
        if grid.like_for_like and takes(written.problem, "like_for_like"):
            return replace(written, parameters=fits.like_for_like(written, grid.pricing))
        return written

    def _meant(self, stated: Run) -> Run:
        """The run that takes place."""
        return upgrade.upgraded(stated) if self._study.version < VERSION else stated

    def _objection(self, grid: Grid, written: Run) -> str:
        try:
            KINDS[written.problem].check(self._meant(self._stated(grid, written)))
        except ValueError as error:
            return str(error)
        return ""

    def _codes(self, grid: Grid, problem: str) -> Iterator[Code | None]:
        """The user's files, builders or estimators. The package's own problems have none."""
        if problem == "file":
            with self._noting("files"):
                files = model_files.find_files(list(map(str, grid.files)), self._folder)
                check_size([grid.model_copy(update={"files": files})])
                yield from files
        elif takes(problem, "builder") or takes(problem, "estimator"):
            for given in grid.builder if takes(problem, "builder") else grid.estimator:
                with self._noting(problem):
                    yield find_code(given, self._folder)
        else:
            yield None

    def _cut(self, source: Data, seed: int, *how: Any) -> list[Any]:
        table = self._table(source, seed)
        key = as_json([table.id, seed, *how])
        if key not in self._splits:
            self._splits[key] = data.splits(table, seed, *how)
        return self._splits[key]

    def _runs(
        self, grid: Grid, setting: Run, skip: str, source: Any, rows: Any, columns: Any, seed: int
    ) -> Iterator[tuple[Planned, Competitor]]:
        splits: list[Any] = [None] * (grid.folds or 1)
        if source and not skip:
            stratified = KINDS[setting.problem].classifies(setting)
            try:
                splits = self._cut(source, seed, rows, columns, grid.folds, grid.test, stratified)
            except Skip as reason:
                skip = str(reason)
        pricers = grid.pricing if takes(setting.problem, "pricing") else [""]
        solvers = grid.solver if takes(setting.problem, "solver") else [Solver(name="")]
        for (fold, split), solver, pricer in itertools.product(enumerate(splits), solvers, pricers):
            run = replace(setting, split=split, seed=seed, pricing=pricer)
            run = replace(run, solver=solver.name, options=solver.options)
            named = (run.parameters.get(key, "") for key in ("solver", "pricing"))  # an estimator's
            run = replace(run, registered=pack_solvers(solver.name, pricer, *named))
            case = {
                "data": data.data_name(source) if source else "",
                "sample": rows if source else None,
                "rows": split and len(split.train),
                "attributes": split and len(split.columns),
                "seed": seed,
                "fold": fold if grid.folds else None,
            }
            stated = self._stated(grid, run)
            meant = self._meant(stated)
            planned, competitor = _planned(
                self._number, grid, stated, meant, solver, case, columns, skip
            )
            if not skip:
                planned = replace(planned, older=upgrade.older_run(run, meant, grid))
            yield planned, competitor


def _planned(
    number: int,
    grid: Grid,
    run: Run,
    meant: Run,
    solver: Solver,
    case: Row,
    columns: Any,
    skip: str,
) -> tuple[Planned, Competitor]:
    """``run`` is in the file's words, and gives the names. ``meant`` takes place."""
    forms = {name: ["constraints", "form"] for name in fits.CHOQUET} | {"pricing": ["form"]}
    forms |= dict.fromkeys(["builder", "column_generation"], grid.equivalent)
    formulation = {k: v for k, v in run.parameters.items() if k in forms.get(run.problem, [])}
    posed = run.parameters if skip else KINDS[meant.problem].posed(meant)
    spelled_out = meant.parameters.keys() - run.parameters.keys() - {"loss", "threshold"}
    posed = {name: x for name, x in posed.items() if name not in {*formulation, *spelled_out}}
    if run.integer:
        posed["integer"] = True
    if not run.encode:
        posed["encode"] = False
    rows: Any = None
    if run.split:
        rows = run.split.training_id
    elif case["data"]:
        rows = [case, columns]
    instance = digest(run.problem, run.code and run.code.id, rows, posed)
    rival = run.code if run.problem == "estimator" else None
    factors = case | {
        "run": digest(run.id, case, columns) if skip else key_of(meant),
        "grid": number,
        "problem": run.problem,
        "instance": instance,
        "solver": (grid.label or rival.name) if rival else run.solver,
        "solver_options": as_json(run.options),
        "pricing": run.pricing,
        "parameters": as_json(run.parameters),
        "time_limit": run.time_limit,
        "gap": run.gap,
        "name": _instance_name(run, case, columns, posed),
        "loss": fits.loss(meant) if KINDS[run.problem] is fits else "",
    }
    alone = KINDS[run.problem] is not fits and not rival  # their parameters make the instance
    competitor = Competitor(
        grid=number,
        label=grid.label,
        model=run.code.name if run.code and run.problem != "file" else run.problem,
        parameters=formulation if alone else run.parameters,
        solver=solver,
        pricing=run.pricing,
        case=digest(case, columns, instance if alone else None),
    )
    return Planned(meant, factors, formulation, skip), competitor


def _instance_name(run: Run, case: Row, columns: Any, posed: Row) -> str:
    """The problem, the data, and whatever the study gives that decides the optimum."""
    if run.code and run.problem == "file":
        return model_files.stem(run.code.name)
    cut = {
        "rows": None if repr(case["sample"]) == "1.0" else case["sample"],
        "attributes": ",".join(columns) if isinstance(columns, list) else columns,
        "fold": case["fold"],
    }
    given = {key: value for key, value in run.parameters.items() if key in posed}
    details = spelled({key: value for key, value in cut.items() if value is not None} | given)
    model = run.code.name if run.code else run.problem
    return " ".join(filter(None, [model, case["data"], *details, "integer" * run.integer]))


def _wrong(pairs: list[tuple[Run, str]]) -> list[str]:
    """A value that works in no cross is a mistake. One that fails in some is skipped there."""

    def values(run: Run) -> set[str]:
        return {"", *map(as_json, run.parameters.items())}

    working = {value for run, objection in pairs if not objection for value in values(run)}
    return [objection for run, objection in pairs if values(run) - working]


def _check_name(name: str) -> None:
    if registry.normal_name(name) in registry.NAMES or registry.definition(name) is None:
        check_choice("The name", name, ["auto", *registry.NAMES, *registry.REGISTERED])


def _try_options(solver: Solver) -> None:
    """An installed solver shows on a tiny model whether it knows the options."""
    if not solver.options or "executable" in solver.options:
        return
    try:
        registry.require(solver.name, whole_model=True)
    except ValueError:
        return
    if solver.name != "auto":
        with suppress(SolverError):
            solve(tiny_model(solver.name), solver.name, time_limit=5, solver_options=solver.options)
