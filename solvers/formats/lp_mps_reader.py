"""Reading .lp and .mps with HiGHS, and refusing whatever its reader would pass over."""

import math
import re
from collections import Counter, defaultdict
from dataclasses import replace
from itertools import compress
from typing import Any

import highspy
import numpy as np
import pyomo.environ as pyo
from scipy import sparse

from lpmodels.solvers.backends.base import scratch
from lpmodels.solvers.formats.assembly import (
    add_rows,
    check_distinct,
    check_variables,
    linear,
    new_model,
)
from lpmodels.solvers.formats.mps import CONSTANT, NEGATED
from lpmodels.solvers.model import arrays
from lpmodels.solvers.model.problem import Problem

_SMALLEST = 1e-12  # the least coefficient that HiGHS can be told to keep
_CONSTANTS = (CONSTANT, f"x_{CONSTANT}")  # as an export names that column in .mps, and in .lp
_SECTIONS = {"NAME", "OBJSENSE", "ROWS", "COLUMNS", "RHS", "RANGES", "BOUNDS", "ENDATA"}
_SECTIONS |= {"QUADOBJ", "QMATRIX", "QSECTION"}
_UNSUPPORTED = {
    "SOS": "SOS constraints",
    "SETS": "SOS constraints",
    "QCMATRIX": "quadratic rows",
    "CSECTION": "cones",
    "INDICATORS": "indicator rows",
    "GENCONS": "general constraints",
    "PWLOBJ": "a piecewise-linear objective",
    "OBJNAME": "a choice among objectives",
}
_SENSES = dict.fromkeys(("MIN", "MINIMIZE", "MINIMISE"), 1)
_SENSES |= dict.fromkeys(("MAX", "MAXIMIZE", "MAXIMISE"), -1)
_LOSS = re.compile("ignored|same name")  # in a warning that the model is not the file's
_NUMBER = re.compile(r"[+-]?(\.?\d|inf)", re.IGNORECASE)  # how one begins
_OPERATORS = str.maketrans(dict.fromkeys("+-*^<>=:", " "))

Sections = dict[str, list[list[str]]]


def read_lp_or_mps(text: str, suffix: str) -> Any:
    """The file as a Pyomo model."""
    problem, is_constant = _read(text, suffix)
    names = [variable.name for variable in problem.variables]
    bounds = zip(problem.lower.tolist(), problem.upper.tolist(), strict=True)
    kept = np.flatnonzero(~is_constant).tolist()
    m = new_model([names[j] for j in kept], compress(bounds, ~is_constant), problem.integer[kept])
    variables = dict(m.x.items())
    x = [variables.get(name, 1.0) for name in names]
    A = problem.A
    spans = map(slice, A.indptr[:-1], A.indptr[1:])
    bodies = (linear(A.data[span], A.indices[span], x) for span in spans)
    limits = zip(problem.row_lower.tolist(), problem.row_upper.tolist(), strict=True)
    add_rows(m, [row.name for row in problem.rows], bodies, limits)

    sense = int(problem.sign)
    c, Q = sense * problem.c, sparse.tril(problem.Q, format="csc").tocoo()
    cost = sense * problem.offset + linear(c[c != 0], np.flatnonzero(c), x)
    if Q.nnz:
        entries = zip(Q.row, Q.col, (sense * Q.data).tolist(), strict=True)
        cost += sum((q / 2 if i == j else q) * x[i] * x[j] for i, j, q in entries if q)
    m.objective = pyo.Objective(expr=cost, sense=sense)
    return m


def lp_or_mps_problem(text: str, suffix: str) -> Problem:
    """The file as arrays, as ``read_problem`` would give them, with no Pyomo model in between."""
    problem, is_constant = _read(text, suffix)
    kept, one = np.flatnonzero(~is_constant), 1.0 * is_constant
    variables = [problem.variables[j] for j in kept.tolist()]
    check_variables([variable.name for variable in variables])
    check_distinct([row.name for row in problem.rows], "rows")
    lower, upper, integer = problem.lower[kept], problem.upper[kept], problem.integer[kept]
    problem = replace(
        problem,
        variables=variables,
        lower=np.where(integer, np.ceil(lower - 1e-9), lower),
        upper=np.where(integer, np.floor(upper + 1e-9), upper),
        integer=integer,
        A=problem.A[:, kept] if is_constant.any() else problem.A,
        row_lower=problem.row_lower - problem.A @ one,
        row_upper=problem.row_upper - problem.A @ one,
        offset=problem.offset + float(problem.c @ one),
        c=(problem.c + problem.Q @ one)[kept],
        Q=problem.Q[kept][:, kept],
        S=sparse.csr_array((0, len(kept))),
    )
    binding, rows = arrays.without_idle_rows(problem)
    idle = np.delete(np.arange(len(problem.rows)), rows)
    return replace(binding, idle=[problem.rows[i] for i in idle.tolist()])


def _read(text: str, suffix: str) -> tuple[Problem, np.ndarray]:
    """The file's numbers once they are checked, and which columns only stand for the number 1."""
    sections = _sections(text) if suffix == ".mps" else None
    found = _parsed(text, suffix)
    lp = found.lp_
    names, width = lp.col_names_, lp.num_col_
    kinds = np.array(list(map(int, lp.integrality_)) or [0] * width, int)
    lower, upper, c = np.array(lp.col_lower_), np.array(lp.col_upper_), np.array(lp.col_cost_)
    if (semi := kinds > highspy.HighsVarType.kInteger.value).any():
        name = names[semi.argmax()]
        raise ValueError(f"{name} is semi-continuous, which is not supported. Use a binary.")
    if sections is None:
        sense = int(lp.sense_)
        _check_integers(text, list(compress(names, kinds)))
    else:
        sense = _sense(sections, int(lp.sense_))
        _check_bounds(sections, dict(zip(names, zip(lower, upper, strict=True), strict=True)))
    if not np.isfinite(c).all():
        raise ValueError(f"the cost of {names[np.isfinite(c).argmin()]} is infinite.")

    Q = sparse.csr_array((width, width))
    if found.hessian_.dim_:
        triangle = _matrix(found.hessian_, (width, width))
        Q = sparse.csr_array(triangle + sparse.tril(triangle, -1).T)
    variables = list(map(arrays.Named, names))
    problem = replace(
        arrays.with_variables(arrays.no_problem(), variables, sense * c, (lower, upper), kinds > 0),
        sign=float(-sense if text.startswith(NEGATED) else sense),
        rows=list(map(arrays.Named, lp.row_names_)),
        A=_matrix(lp.a_matrix_, (lp.num_row_, width)),
        row_lower=np.array(lp.row_lower_, float),
        row_upper=np.array(lp.row_upper_, float),
        offset=sense * lp.offset_,
        Q=sense * Q,
    )
    named_so = np.array([name in _CONSTANTS for name in names], bool)
    return problem, named_so & (lower == 1) & (upper == 1)


def _matrix(columns: Any, shape: tuple[int, int]) -> sparse.csr_array:
    values, rows = np.array(columns.value_, float), np.array(columns.index_, np.int32)
    return sparse.csc_array((values, rows, np.array(columns.start_, np.int32)), shape).tocsr()


def _parsed(text: str, suffix: str) -> highspy.HighsModel:
    highs, log = highspy.Highs(), list[str]()
    highs.setOptionValue("log_to_console", False)
    highs.setOptionValue("small_matrix_value", _SMALLEST)
    highs.setOptionValue("large_matrix_value", math.inf)
    highs.cbLogging.subscribe(lambda event: log.append(event.message))
    with scratch() as folder:
        path = folder / f"model{suffix}"
        path.write_text(text, "utf-8", "surrogateescape", newline="\n")
        failed = highs.readModel(str(path)) == highspy.HighsStatus.kError
    complaints = [
        re.sub(r"^\w+:\s+", "", line).replace(f"{path}:", "line ").replace(str(path), "it").strip()
        for line in log
        if line.startswith("ERROR") or (line.startswith("WARNING") and _LOSS.search(line))
    ]
    if failed or complaints:
        what = "fails on it" if failed else "would not keep all of it"
        raise ValueError(f"HiGHS's reader {what}: {next(iter(complaints), 'no reason given.')}")
    return highs.getModel()


def _sections(text: str) -> Sections:
    """The words on each line of each section of an .mps file."""
    sections: Sections = defaultdict(list)
    current = ""
    for number, line in enumerate(text.split("\n"), 1):
        if not (words := line.split()) or line.startswith("*"):
            continue
        key, at_margin = words[0].upper(), not line[0].isspace()
        may_be_heading = len(words) == 1 or (at_margin and (len(words) == 2 or key == "NAME"))
        if may_be_heading and key in _UNSUPPORTED:
            raise ValueError(f"it has {_UNSUPPORTED[key]} (line {number}), which cannot be read.")
        if may_be_heading and key in _SECTIONS:
            if current == "ENDATA" or key in sections:
                raise ValueError(f"{key} (line {number}) is repeated, or comes after ENDATA.")
            current = key
            sections[key] = [words[1:]] if words[1:] else []
        elif not _is_entry(current, words, at_margin):
            raise ValueError(f"line {number}, {line.strip()[:40]!r}, is no MPS section or entry.")
        else:
            sections[current].append(words)
    for key in ("ROWS", "COLUMNS", "ENDATA"):
        if key not in sections:
            raise ValueError(f"it has no {key} line. It may have been cut short.")
    return sections


def _is_entry(section: str, words: list[str], at_margin: bool) -> bool:
    if section in ("OBJSENSE", "ENDATA"):
        return True
    if section in ("", "NAME"):
        return section == "NAME" and not at_margin
    if section in ("COLUMNS", "RHS", "RANGES") and "'MARKER'" not in words:
        # HiGHS passes over a last name that has no value.
        return len(words) > 1 and bool(_NUMBER.match(words[-1]))
    return len(words) > 1


def _sense(sections: Sections, default: int) -> int:
    """HiGHS takes some spellings of a maximisation, and any unknown word, for a minimisation."""
    if "OBJSENSE" not in sections:
        return default
    stated = " ".join(word for words in sections["OBJSENSE"] for word in words)
    if stated.upper() not in _SENSES:
        raise ValueError(f"OBJSENSE must be MIN or MAX, not {stated[:40]!r}.")
    return _SENSES[stated.upper()]


def _check_bounds(sections: Sections, bounds: dict[str, tuple[float, float]]) -> None:
    """HiGHS makes a new column of an unknown name, and readers differ on a negative UP alone."""
    declared = {words[0] for words in sections["COLUMNS"]}
    with_lower = {
        word for words in sections["BOUNDS"] if words[0] in ("LO", "LI") for word in words
    }
    for name, (low, high) in bounds.items():
        if name.partition(" ")[0] not in declared:  # in the fixed format, a name may hold spaces
            raise ValueError(f"{name!r} is used, but is not in COLUMNS.")
        if high < low == 0 and name not in with_lower:
            raise ValueError(f"{name} has a negative upper bound alone. Give it an LO or MI line.")


def _check_integers(text: str, names: list[str]) -> None:
    """In an .lp file, an unknown heading after a list of integers reads as one more of them."""
    counts = Counter(text.translate(_OPERATORS).split()) if names else Counter()
    for name in names:
        if counts[name] == 1 and not re.search(
            rf"[\d.\[]{re.escape(name)}|{re.escape(name)}\]", text
        ):
            raise ValueError(f"{name!r} is neither a section nor a variable that is used.")
