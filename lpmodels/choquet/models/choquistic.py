"""The maximum-likelihood problem of choquistic regression, as a Pyomo model.

"The paper", here and in the equation numbers, is Hüllermeier and Fallah Tehrani, *Efficient
Learning of Classifiers based on the 2-additive Choquet Integral*.
"""

import warnings
from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import Any

import numpy as np
import pyomo.environ as pyo

from lpmodels.choquet.capacity.terms import Term
from lpmodels.choquet.models.classes import ClassProblem
from lpmodels.choquet.models.problem import ChoquetProblem
from lpmodels.choquet.models.rows import check_unit_range
from lpmodels.choquet.models.sets import checked_formulation
from lpmodels.choquet.models.sets.base import add_criteria
from lpmodels.choquet.models.solution import Solution
from lpmodels.choquet.models.statements import KINDS
from lpmodels.common.exceptions import ModelWarning
from lpmodels.inputs.arrays import finite_vector, numeric_matrix, row_weights
from lpmodels.inputs.classes import check_class_count
from lpmodels.inputs.parameters import check_number
from lpmodels.losses.likelihood import add_widths
from lpmodels.solvers.model.building import building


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
    """Build the Pyomo model of choquistic regression.

    The equation numbers are those of Hüllermeier and Fallah Tehrani, *Efficient Learning of
    Classifiers based on the 2-additive Choquet Integral*:

        min  sum_r positives_r softplus(-z_r) + negatives_r softplus(z_r) + penalty gamma    (9)
        s.t. z_r = gamma (sum_T m(T) min_{i in T} x_ri - beta)                          (5), (8)
             sum_T m(T) = 1,  gamma >= 0,  0 <= beta <= 1                                   (10)
             m is monotone, by ``constraints``:   "orig" (11),   "ai" (13)   or   "aii" (14)

    Here r runs over the distinct rows, and T over the subsets of at most ``k`` criteria.

    Parameters
    ----------
    X : DataFrame or array
        Criteria in [0, 1], as ``CriteriaScaler`` gives them.
    y : array
        Classes 0 and 1, or ordered classes 0, 1, 2, ... with a beta between every two neighbours.
    constraints : str
        How the capacity is made monotone: "orig", "ai" or "aii" as above, or a registered name.
        "minmax" is (14) for any k, a mixture of minima and maxima. "observed" is the full capacity,
        on the rows' level sets alone. "auto" is "aii" for k <= 2, and "minmax" for a larger k or
        with an ``interaction_cost``.
    k : int or None
        The most criteria in one interaction. None is no limit.
    form : "convex" or "paper"
        "paper" is the problem as printed above. "convex" has w = gamma m and b = gamma beta as its
        variables, which makes every row linear.
    penalty : float
        The price of a unit of gamma.
    threshold : "bounded" or "free"
        "free" drops the bounds on beta.
    interaction_cost : float
        Under "minmax", a term of s criteria pays the penalty 1 + interaction_cost * (s - 1) times.
    more_important : list or None
        Pairs of column names, each perhaps with a margin. The first one's Shapley value is at least
        the second one's, plus the margin.
    complements : list or None
        Pairs of the same form, whose interaction index is at least the margin.
    substitutes : list or None
        Pairs of the same form, whose interaction index is at most minus the margin.
    sample_weight : array or None
        A weight for each row. A weight of 2 counts a row twice.

    Returns
    -------
    ConcreteModel
        The model, unsolved, with its variables at a starting point.

    Examples
    --------
    >>> import lpmodels as lp
    >>> import pandas as pd
    >>> X = pd.DataFrame({"a": [0, 0, 1, 1], "b": [0, 1, 0, 1]})
    >>> model = lp.choquistic_model(X, [0, 0, 0, 1], penalty=0.1)
    >>> list(model.subsets)
    ['a', 'b', ('a', 'b')]
    >>> len(model.monotone)  # the rows of (14)
    3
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
    problem = ClassProblem.from_rows(
        values, names, _ranks(y, weights), weights, penalty, formulation
    )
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
    check_class_count(len(classes), "ChoquetRegressor")
    return labels.astype(int)


@building()
def build_model(
    problem: ChoquetProblem, point: Solution, terms: Sequence[Term] = ()
) -> pyo.ConcreteModel:
    """The problem's model with every variable at the point. Given terms, a generated set has
    only those and the point's."""
    paper = problem.formulation.form == "paper"
    model = capacity_model(model_name(problem), problem, point, terms)
    model.penalty = pyo.Param(
        initialize=problem.penalty, mutable=True, within=pyo.NonNegativeReals, doc="price of gamma"
    )
    index = problem.score_index(model)
    scores = dict(enumerate(problem.scores(point)[: len(index)].tolist()))
    model.score = pyo.Var(index, initialize=scores, doc=problem.score_words)
    if problem.cuts > 1:
        model.cuts = pyo.RangeSet(0, problem.cuts - 1, doc="c, between the classes c and c + 1")
    if paper:
        _paper_form(model, problem, point)
    else:
        _convex_form(model, problem, point)
    add_normalisation(model, problem)
    if problem.cuts > 1:
        add_widths(model, _b(model, problem), point.b)
    _objective(model, problem)
    return model


def capacity_model(
    name: str, problem: ChoquetProblem, point: Solution, terms: Sequence[Term] = ()
) -> pyo.ConcreteModel:
    """How every model starts: gamma, the constraint set, and each row's integral."""
    model, formulation = pyo.ConcreteModel(name), problem.formulation
    add_criteria(model, problem.names, formulation.k if problem.capacities.has_indices else 1)
    model.rows = pyo.RangeSet(0, len(problem.X) - 1, doc="distinct rows of the data")
    model.gamma = pyo.Var(domain=pyo.NonNegativeReals, initialize=point.gamma, doc="precision")
    problem.capacities.add_to(model, problem, point, terms)
    _name_the_capacity(model, problem, "integral" if formulation.form == "paper" else "utility")
    return model


def add_normalisation(model: pyo.ConcreteModel, problem: ChoquetProblem) -> None:
    """(10), and the statements, whose margins are shares of the same total."""
    paper = problem.formulation.form == "paper"
    total, words = (1, "1") if paper else (model.gamma, "gamma")
    model.normalised = pyo.Constraint(
        expr=model.total == total, doc=f"(10) the masses sum to {words}"
    )
    _statements(model, problem, total)


def _name_the_capacity(model: pyo.ConcreteModel, problem: ChoquetProblem, of_rows: str) -> None:
    """The rest of the model, and a user's edit, reach the weights through these expressions."""
    values = capacity_expressions(problem, problem.capacities.read(model, problem))
    model.add_component(of_rows, pyo.Expression(model.rows, rule=values["utility"], doc="(5)"))
    model.total = pyo.Expression(expr=values["total"][None], doc="the value of all criteria")
    if problem.capacities.has_indices:
        model.shapley = pyo.Expression(model.criteria, rule=values["shapley"], doc="Shapley value")
        model.interaction = pyo.Expression(model.pairs, rule=values["interaction"], doc="its index")
    if problem.capacities.generated:
        model.extra_criteria = pyo.Expression(
            expr=values["extra_criteria"][None], doc="weights times (criteria - 1)"
        )


def capacity_expressions(
    problem: ChoquetProblem, weights: Mapping[Term, Any]
) -> dict[str, dict[Any, Any]]:
    """Each named expression by index, from the weights as variables or as numbers."""
    capacities = problem.capacities
    found: dict[str, dict[Any, Any]] = {
        "utility": dict(enumerate(capacities.integrals(problem, weights))),
        "total": {None: capacities.total(weights)},
    }
    if capacities.has_indices:
        of_singles = _interaction_indices(problem, weights, 1)
        found["shapley"] = {name: value for (name,), value in of_singles.items()}
        found["interaction"] = _interaction_indices(problem, weights, 2)
    if capacities.generated:
        found["extra_criteria"] = {
            None: pyo.quicksum((len(t.members) - 1) * w for t, w in weights.items())
        }
    return found


def _interaction_indices(
    problem: ChoquetProblem, weights: Mapping[Term, Any], size: int
) -> dict[tuple[str, ...], Any]:
    """Of each subset of this size. That of one criterion is its Shapley value."""
    if size > problem.formulation.k:
        return {}
    parts: dict[tuple[str, ...], list[Any]] = {S: [] for S in combinations(problem.names, size)}
    for term, weight in weights.items():
        for S in combinations(problem.named(term.members), size):
            parts[S].append(term.interaction(size) * weight)
    return {S: pyo.quicksum(each) for S, each in parts.items()}


def model_name(problem: ChoquetProblem) -> str:
    return f"{problem.title}_{problem.capacities.name}_{problem.formulation.form}"


def read_point(
    model: pyo.ConcreteModel, problem: ChoquetProblem
) -> tuple[dict[Term, float], np.ndarray]:
    """The model's w = gamma * m and b = gamma * beta, as they stand, in either form."""
    factor = pyo.value(model.gamma) if problem.formulation.form == "paper" else 1.0
    w = {t: factor * pyo.value(x) for t, x in problem.capacities.read(model, problem).items()}
    return w, np.array([pyo.value(b) for b in _b(model, problem)])


def _b(model: pyo.ConcreteModel, problem: ChoquetProblem) -> list[Any]:
    if problem.formulation.form == "paper":
        return [model.gamma * beta for beta in model.beta.values()]
    return list(model.b.values()) if problem.cuts else []


def _thresholds(model: pyo.ConcreteModel, values: np.ndarray, **options: Any) -> pyo.Var:
    """One variable for two classes, and otherwise one for each cut."""
    if len(values) == 1:
        return pyo.Var(initialize=values.item(), **options)
    return pyo.Var(model.cuts, initialize=dict(enumerate(values.tolist())), **options)


def _paper_form(model: pyo.ConcreteModel, problem: ChoquetProblem, point: Solution) -> None:
    """(5), (8) and (10) as printed."""
    bounds = None if problem.free_threshold else (0, 1)
    model.beta = _thresholds(model, point.beta, bounds=bounds, doc="threshold")
    beta = list(model.beta.values())
    start = dict(enumerate(point.capacity.choquet(problem.X).tolist()))
    model.utility = pyo.Var(model.rows, initialize=start, doc="Choquet integral of a row")
    model.choquet = pyo.Constraint(
        model.rows, rule=lambda _, r: model.utility[r] == model.integral[r], doc="(5) the integral"
    )
    excess = problem.score_expressions(model, beta)
    model.logit = pyo.Constraint(
        model.rows,
        rule=lambda _, r: model.score[r] == model.gamma * excess[r],
        doc="(8) the log-odds of a row",
    )


def _convex_form(model: pyo.ConcreteModel, problem: ChoquetProblem, point: Solution) -> None:
    """(5), (8) and (10), multiplied through by gamma."""
    if problem.cuts:
        model.b = _thresholds(model, point.b, doc="gamma times the threshold beta")
    b = _b(model, problem)
    scores = problem.score_expressions(model, b)
    model.logit = pyo.Constraint(
        model.score.index_set(),
        rule=lambda _, r: model.score[r] == scores[r],
        doc=f"(5), (8) the {problem.score_words}",
    )
    if not problem.free_threshold:
        b[0].setlb(0)
        model.threshold = pyo.Constraint(expr=b[-1] <= model.gamma, doc="beta is at most 1")


def _statements(model: pyo.ConcreteModel, problem: ChoquetProblem, total: Any) -> None:
    """A row for each of the decision maker's statements, under the name of its kind."""
    kinds: dict[str, dict[Any, Any]] = {}
    for kind, i, j, margin in problem.formulation.knowledge.statements:
        a, b = problem.named((i, j))
        if kind == "major":
            kinds.setdefault("min_importance", {})[a] = model.shapley[a] >= margin * total
            continue
        if kind == "more_important":
            index = model.shapley[a] - model.shapley[b]
        elif problem.formulation.k > 1:
            pair = (a, b) if i < j else (b, a)
            sign = 1 if kind == "complements" else -1
            index = model.interaction[pair] * sign
        else:
            continue  # no pair interacts, and the margin is known to be 0
        kinds.setdefault(kind, {})[a, b] = index >= margin * total
    for kind, rows in kinds.items():
        doc = "a statement on Shapley values or on an interaction index"
        model.add_component(kind, pyo.Constraint(list(rows), rule=rows, doc=doc))


def _objective(model: pyo.ConcreteModel, problem: ChoquetProblem) -> None:
    losses = problem.add_loss(model)
    if cost := problem.formulation.interaction_cost:
        losses.append(cost * model.penalty * model.extra_criteria)
    model.objective = pyo.Objective(
        expr=pyo.quicksum(losses) + model.penalty * model.gamma,
        doc="the loss, which for classes is (9) negated, plus penalty times gamma",
    )
