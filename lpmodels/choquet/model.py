"""The maximum-likelihood problem of choquistic regression, as a Pyomo model."""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyomo.environ as pyo

from lpmodels.choquet.constraints import CONSTRAINT_SETS
from lpmodels.choquet.formulation import checked_formulation
from lpmodels.choquet.knowledge import KINDS
from lpmodels.choquet.problem import Problem, Solution, check_unit_range
from lpmodels.choquet.terms import Term
from lpmodels.choquet.weights import add_statements, add_weights, weights_of
from lpmodels.exceptions import ModelWarning
from lpmodels.inputs.arrays import finite_vector, numeric_matrix, row_weights
from lpmodels.inputs.classes import check_class_count
from lpmodels.inputs.parameters import check_number
from solvers.building import building
from solvers.convexity import softplus


def choquistic_model(
    X: Any,
    y: Any,
    *,
    constraints: str = "aii",
    k: int | None = 2,
    form: str = "convex",
    penalty: float = 0.0,
    threshold: str = "bounded",
    interaction_cost: float = 0.0,
    more_important: Any = None,
    complements: Any = None,
    substitutes: Any = None,
    sample_weight: Any = None,
) -> pyo.ConcreteModel:
    """Choquistic regression on criteria X in [0, 1] and classes y in {0, 1}, or 0, 1, 2, ...

        min  sum_r positives_r softplus(-z_r) + negatives_r softplus(z_r) + penalty gamma    (9)
        s.t. z_r = gamma (sum_T m(T) min_{i in T} x_ri - beta)                          (5), (8)
             sum_T m(T) = 1,  gamma >= 0,  0 <= beta <= 1                                   (10)
             m is monotone, by ``constraints``:   "orig" (11),   "ai" (13)   or   "aii" (14)

    Here r runs over the distinct rows and T over the subsets of at most ``k`` criteria.
    ``form="paper"`` is this problem. ``form="convex"`` has w = gamma m and b = gamma beta as its
    variables, which makes every row linear. ``threshold="free"`` drops the bounds on beta.

    "minmax" is (14) for any k (None: no limit), a mixture of minima and maxima in which a term of s
    criteria pays the penalty 1 + interaction_cost * (s - 1) times. "observed" is the full capacity,
    on the rows' level sets alone. "auto" is "aii" for the paper's k <= 2, and otherwise "minmax".

    ``more_important``, ``complements`` and ``substitutes`` list pairs of column names, each perhaps
    with a margin. They bound a difference of Shapley values, or an interaction index.

    More than two classes are ordered, with a threshold beta between every two neighbours.
    """
    values, names = numeric_matrix(X, "X")
    if not names:
        raise ValueError("X has no columns. Give at least one criterion.")
    formulation = checked_formulation(
        names,
        constraints=constraints,
        k=k,
        form=form,
        threshold=threshold,
        interaction_cost=interaction_cost,
        statements=dict(zip(KINDS, (more_important, complements, substitutes), strict=True)),
    )
    check_number("penalty", penalty, least=0)
    check_unit_range(values, names, "CriteriaScaler turns a raw table into criteria.")
    weights = row_weights(sample_weight, len(values))
    problem = Problem.from_rows(values, names, _ranks(y, weights), weights, penalty, formulation)
    if constant := [names[j] for j in np.flatnonzero(np.ptp(problem.X, axis=0) == 0)]:
        warnings.warn(
            f"A constant column can take weight that means nothing. Drop {constant}.",
            ModelWarning,
            stacklevel=2,
        )
    return build_model(problem, problem.equal_weights())


def _ranks(y: Any, weights: np.ndarray) -> np.ndarray:
    labels = finite_vector(y, len(weights), "y")
    classes = np.unique(labels[weights > 0])
    if len(classes) < 2:
        raise ValueError("y has one class only. Give rows of at least two classes.")
    if (classes != np.arange(len(classes))).any():
        raise ValueError(
            f"y must be 0 or 1, or number ordered classes 0, 1, 2, ... without a gap, but it holds "
            f"{classes[:10].tolist()}."
        )
    check_class_count(len(classes))
    return labels.astype(int)


@building()
def build_model(
    problem: Problem, point: Solution, terms: Sequence[Term] | None = None
) -> pyo.ConcreteModel:
    """The problem's model with every variable at the point; for "minmax", on ``terms`` if given."""
    formulation = problem.formulation
    model = pyo.ConcreteModel(model_name(problem))
    model.criteria = pyo.Set(initialize=problem.names, doc="C, the criteria")
    model.rows = pyo.RangeSet(0, len(problem.X) - 1, doc="distinct rows of the data")
    model.gamma = pyo.Var(domain=pyo.NonNegativeReals, initialize=point.gamma, doc="precision")
    scores = problem.scores(point)[: len(problem.X)].tolist()
    model.score = pyo.Var(model.rows, initialize=dict(enumerate(scores)), doc="log-odds")
    if problem.cuts > 1:
        model.cuts = pyo.RangeSet(0, problem.cuts - 1, doc="c, between the classes c and c + 1")
    add_form = _paper_form if formulation.form == "paper" else _convex_form
    add_form(model, problem, point, *add_weights(model, problem, point, terms))
    if monotonicity := CONSTRAINT_SETS.get(formulation.constraints):
        monotonicity(model, model.m if formulation.form == "paper" else model.w, formulation)
    if formulation.knowledge:
        add_statements(model, problem)
    if problem.cuts > 1:
        _ordered_thresholds(model, problem, point)
    _likelihood(model, problem)
    return model


def model_name(problem: Problem) -> str:
    return f"choquistic_{problem.formulation.constraints}_{problem.formulation.form}"


def read_point(model: pyo.ConcreteModel, problem: Problem) -> tuple[dict[Term, float], np.ndarray]:
    """The model's w = gamma * m and b = gamma * beta, as they stand, in either form."""
    factor = pyo.value(model.gamma) if problem.formulation.form == "paper" else 1.0
    w = {term: factor * pyo.value(weight) for term, weight in weights_of(model, problem).items()}
    return w, np.array([pyo.value(b) for b in _b(model, problem)])


def _b(model: pyo.ConcreteModel, problem: Problem) -> list[Any]:
    if problem.formulation.form == "paper":
        return [model.gamma * beta for beta in model.beta.values()]
    return list(model.b.values())


def _thresholds(model: pyo.ConcreteModel, values: np.ndarray, **options: Any) -> pyo.Var:
    """One variable for two classes, and otherwise one for each cut."""
    if len(values) == 1:
        return pyo.Var(initialize=values.item(), **options)
    return pyo.Var(model.cuts, initialize=dict(enumerate(values.tolist())), **options)


def _paper_form(
    model: pyo.ConcreteModel, problem: Problem, point: Solution, integrals: list[Any], total: Any
) -> None:
    """(5), (8) and (10) as printed."""
    bounds = None if problem.free_threshold else (0, 1)
    model.beta = _thresholds(model, point.beta, bounds=bounds, doc="threshold")
    beta = list(model.beta.values())
    start = dict(enumerate(point.capacity.choquet(problem.X).tolist()))
    model.utility = pyo.Var(model.rows, initialize=start, doc="Choquet integral of a row")
    model.choquet = pyo.Constraint(
        model.rows, rule=lambda _, r: model.utility[r] == integrals[r], doc="(5) the integral"
    )
    model.logit = pyo.Constraint(
        model.rows,
        rule=lambda _, r: model.score[r] == model.gamma * (model.utility[r] - beta[problem.cut[r]]),
        doc="(8) the log-odds of a row",
    )
    model.normalised = pyo.Constraint(expr=total == 1, doc="(10) the masses sum to 1")


def _convex_form(
    model: pyo.ConcreteModel, problem: Problem, point: Solution, integrals: list[Any], total: Any
) -> None:
    """(5), (8) and (10), multiplied through by gamma."""
    model.b = _thresholds(model, point.b, doc="gamma times the threshold beta")
    b = list(model.b.values())
    model.logit = pyo.Constraint(
        model.rows,
        rule=lambda _, r: model.score[r] == integrals[r] - b[problem.cut[r]],
        doc="(5), (8) the log-odds of a row",
    )
    model.normalised = pyo.Constraint(expr=total == model.gamma, doc="(10) the masses sum to gamma")
    if not problem.free_threshold:
        b[0].setlb(0)
        model.threshold = pyo.Constraint(expr=b[-1] <= model.gamma, doc="beta is at most 1")


def _ordered_thresholds(model: pyo.ConcreteModel, problem: Problem, point: Solution) -> None:
    """Each middle class has a positive width between its two thresholds."""
    b = _b(model, problem)
    model.middle = pyo.RangeSet(1, problem.cuts - 1, doc="the classes between two thresholds")
    model.width = pyo.Var(
        model.middle,
        domain=pyo.NonNegativeReals,
        initialize=dict(enumerate(np.diff(point.b).tolist(), start=1)),
        doc="distance between a class's thresholds, in log-odds",
    )
    model.ordered = pyo.Constraint(
        model.middle,
        rule=lambda _, c: model.width[c] == b[c] - b[c - 1],
        doc="the thresholds rise",
    )


def _likelihood(model: pyo.ConcreteModel, problem: Problem) -> None:
    """(9), negated: -log pi = softplus(-z) and -log(1 - pi) = softplus(z)."""
    losses = [
        count * softplus(sign * model.score[r])
        for sign, counts in ((-1, problem.positives), (1, problem.negatives))
        for r, count in enumerate(counts.tolist())
        if count
    ]
    for c, weight in enumerate(problem.likelihood.middle.tolist(), start=1):
        losses.append(-weight * pyo.log(1 - pyo.exp(-model.width[c])))
    if problem.formulation.interaction_cost:
        weights = weights_of(model, problem)
        extras = (problem.prices(weights) - problem.penalty).tolist()
        losses += [extra * w for extra, w in zip(extras, weights.values(), strict=True) if extra]
    model.objective = pyo.Objective(
        expr=pyo.quicksum(losses) + problem.penalty * model.gamma,
        doc="(9) the negative log-likelihood, plus penalty times gamma",
    )
