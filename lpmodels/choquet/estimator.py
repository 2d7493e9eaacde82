"""Choquistic regression as a scikit-learn classifier."""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, Self

import numpy as np
import pandas as pd
import pyomo.environ as pyo
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from lpmodels import sql
from lpmodels.choquet.diagnosis import concerns
from lpmodels.choquet.fitting import Fit, adopt
from lpmodels.choquet.formulation import Formulation, checked_formulation
from lpmodels.choquet.knowledge import KINDS
from lpmodels.choquet.likelihood import log_probabilities, turning_points
from lpmodels.choquet.methods import chosen_solver, fit_by, fitted_model
from lpmodels.choquet.ordering import order_of_bare_arrays, ranked_classes
from lpmodels.choquet.problem import Problem, Solution
from lpmodels.choquet.queries import class_sql, score_sql
from lpmodels.choquet.scaler import CriteriaScaler
from lpmodels.choquet.summary import summarise
from lpmodels.choquet.training import Training
from lpmodels.choquet.tuning import METRIC, Tuning, tune
from lpmodels.exceptions import ModelWarning
from lpmodels.inputs.arrays import row_weights
from lpmodels.inputs.classes import class_factors, encode_classes
from lpmodels.inputs.frames import input_names, prediction_frame, training_frame
from lpmodels.inputs.parameters import check_choice, check_number, is_auto
from lpmodels.progress import showing
from lpmodels.tuning import path_frame
from solvers.clock import Clock

_MOST_TUNED_K = 6
_MOST_TUNED_CELLS = 2e10  # terms times rows: about ten seconds of exact search
_ROUNDING = 1e-9  # a score this near 0, or a turn between classes, is a tie in SQL and here alike


class ChoquisticClassifier(ClassifierMixin, BaseEstimator):
    """Logistic regression on a Choquet integral: monotone in each column, with interactions.

    The probability of the positive class is 1 / (1 + exp(-gamma (C(x) - beta))). More than two
    classes are ordered, and that is the probability of lying above each of several betas.

    Parameters
    ----------
    constraints, k, form, interaction_cost, more_important, complements, substitutes
        The problem, as in ``choquistic_model``. ``k="auto"`` is tuned with the penalty.
    penalty : float or "auto"
        The price of a unit of gamma. "auto" chooses it by inner cross-validation.
    threshold : "auto", "bounded" or "free"
        "auto" is the paper's "bounded", unless the penalty is tuned and the form is convex.
    scale, directions
        How columns become criteria, as in ``CriteriaScaler``. The scale "auto" is "quantile"
        if the penalty is tuned, and otherwise "minmax".
    class_weight : dict, "balanced" or None
        A factor on the weights of each class's rows.
    positive_class : label or None
        Of two classes, the one that better criteria lead to. None is the last in order.
    class_order : list or None
        The classes from lowest to highest. None takes an ordered categorical's order, or sorts.
    solver : str
        "newton" for the convex form with k <= 2, "minmax" or "observed"; a nonlinear solver's
        name; or "alternating", the paper's heuristic for ``constraints="ai"``. "auto" is "newton"
        where it applies, else IPOPT.
    pricing : str
        The exact search for the terms of "minmax" under "newton": "bnb" or a MILP solver's name.
    solver_options : dict or None
        Options in a general solver's own names.
    time_limit : float or None
        Seconds, after which the fit keeps its best model so far. Tuning takes at most half.
    max_iter : int or None
        A limit on Newton's rounds, IPOPT's iterations or the alternating scheme's rounds.
    random_state : int or None
        Seeds the folds that tune the penalty.
    verbose : bool
        Whether a long fit shows progress on standard error.

    Attributes
    ----------
    capacity_, gamma_, beta_
        The model. ``intercept_`` is -gamma * beta, and stays meaningful where gamma is 0.
        With more than two classes, it and ``beta_`` are arrays.
    directions_, categories_ : dict
        As in ``CriteriaScaler``.
    class_order_, positive_class_
        The classes from lowest to highest, and the higher of two (None with more).
    constraints_, k_, penalty_, threshold_, scale_
        The values used.
    path_ : DataFrame
        The penalties and orders tried, with their models' size and held-out score.
    objective_, bound_, status_
        The penalised negative log-likelihood, a lower bound on it, and why the fit stopped.
    solver_ : str
        The solver that ``fit`` used.
    """

    def __init__(
        self,
        *,
        constraints: str = "auto",
        k: int | str | None = 2,
        form: str = "convex",
        penalty: float | str = "auto",
        interaction_cost: float = 0.0,
        more_important: Any = None,
        complements: Any = None,
        substitutes: Any = None,
        threshold: str = "auto",
        scale: str | None = "auto",
        directions: Any = "auto",
        class_weight: Any = None,
        positive_class: Any = None,
        class_order: Any = None,
        solver: str = "auto",
        pricing: str = "bnb",
        solver_options: Mapping[str, Any] | None = None,
        time_limit: float | None = None,
        max_iter: int | None = None,
        random_state: int | None = 0,
        verbose: bool = False,
    ) -> None:
        self.constraints = constraints
        self.k = k
        self.form = form
        self.penalty = penalty
        self.interaction_cost = interaction_cost
        self.more_important = more_important
        self.complements = complements
        self.substitutes = substitutes
        self.threshold = threshold
        self.scale = scale
        self.directions = directions
        self.class_weight = class_weight
        self.positive_class = positive_class
        self.class_order = class_order
        self.solver = solver
        self.pricing = pricing
        self.solver_options = solver_options
        self.time_limit = time_limit
        self.max_iter = max_iter
        self.random_state = random_state
        self.verbose = verbose

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Maximise the likelihood. A weight of 2 counts a row twice."""
        self.__dict__.pop("status_", None)  # a fit that fails leaves no mix of two models
        self._check_parameters()
        clock, options = Clock(self.time_limit), self.solver_options or {}
        with showing(self.verbose, "Building the choquistic model"):
            rows = self._training(X, y, sample_weight)
            problem = self._posed(rows)
            orders = self._orders(problem)
            widest = orders[-1] if orders else problem.formulation
            self.solver_ = chosen_solver(widest, self.solver, self.pricing, options)
            self._tuning = self._tuned(problem, orders, rows, clock)
            chosen = next((f for f in orders if f.k == self._tuning.k), problem.formulation)
            problem = replace(problem, penalty=self._tuning.penalty, formulation=chosen)
            self._problem: Problem | None = problem
            self.constraints_, self.k_ = chosen.constraints, chosen.k
            fit = fit_by(self.solver_, problem, clock, self.max_iter, self.pricing, options)
        return self._keep(fit)._warn(concerns(problem, fit, self._tuning.stopped))

    def decision_function(self, X: Any) -> np.ndarray:
        """The log-odds of ``classes_[1]``; with more classes, the log-probability of each."""
        if len(self._solution().b) > 1:
            return self.predict_log_proba(X)
        return self._scores(X) * (1 if self._order[1] else -1)

    def predict_log_proba(self, X: Any) -> np.ndarray:
        """The logarithm of ``predict_proba``."""
        b = self._solution().b
        return log_probabilities(self._scores(X), b - b[0])[:, self._order.argsort()]

    def predict_proba(self, X: Any) -> np.ndarray:
        """The probability of each class, in the order of ``classes_``."""
        return np.exp(self.predict_log_proba(X))

    def predict(self, X: Any) -> np.ndarray:
        """The most probable class."""
        ranks = (self._scores(X)[:, None] > self._turns()).sum(axis=1)
        return self.class_order_[ranks]

    def explain(self, X: Any) -> pd.DataFrame:
        """Each criterion's part of each row's score, and the intercept. They sum to the score.

        The score is the log-odds of the positive class, or of lying above the lowest class.
        """
        solution = self._solution()
        parts = solution.parts(self._criteria(X))
        names, spare = input_names(self), "intercept"
        while spare in names:
            spare += "_"
        names = [spare if name == "intercept" else name for name in names]
        index = X.index if isinstance(X, pd.DataFrame) else None
        return pd.DataFrame(parts, index=index, columns=names).assign(intercept=-solution.b[0])

    def to_sql(self, *, output: str = "prediction") -> str:
        """A SQLite expression on the raw columns, for the "prediction" or ``explain``'s "score"."""
        check_choice("output", output, sql.OUTPUTS)
        score = score_sql(self._solution(), self._scaler._criteria)
        if output == "score":
            return score
        return class_sql(score, self.class_order_.tolist(), self._turns().tolist())

    def to_pyomo(self) -> pyo.ConcreteModel:
        """A new model of the scaled training rows, holding the solution."""
        return fitted_model(self._fitted_problem(), self._fit.solution, self.solver_)

    def from_pyomo(self, model: pyo.ConcreteModel) -> Self:
        """Take over the solution of a model from ``to_pyomo`` that was edited and solved.

        The objective, bound and status refer to the problem without the edits.
        """
        problem = self._fitted_problem()
        fit = adopt(problem, model, Clock(self.time_limit))
        return self._keep(fit)._warn(concerns(problem, fit))

    def summary(self) -> str:
        """Shapley values, directions and interactions, then objective, bound and status."""
        check_is_fitted(self)
        tuned = " (tuned)" * bool(self._tuning.candidates)
        settings = {"penalty": f"{self.penalty_:.4g}" + tuned * is_auto(self.penalty)}
        if is_auto(self.k) or self.constraints_ in ("minmax", "observed"):
            settings["k"] = f"{self.k_}{tuned * is_auto(self.k)}, {self.constraints_}"
        criteria, order = self._scaler._criteria, self.class_order_.tolist()
        return summarise(self._fit, self.capacity_, criteria, order, settings)

    def _solution(self) -> Solution:
        """The solution on all the columns, the unused ones too."""
        check_is_fitted(self)
        return replace(self._fit.solution, capacity=self.capacity_)

    def _criteria(self, X: Any) -> np.ndarray:
        return self._scaler._scale_rows(prediction_frame(self, X))

    def _scores(self, X: Any) -> np.ndarray:
        solution = self._solution()
        scores = solution.utilities(self._criteria(X)) - solution.b[0]
        return np.where(np.abs(scores) <= _ROUNDING, 0.0, scores)

    def _turns(self) -> np.ndarray:
        """The scores past which the next class is predicted. A tie goes to the earlier label."""
        b = self._fit.solution.b
        return turning_points(b) - b[0] + _ROUNDING * np.sign(np.diff(self._order))

    def _fitted_problem(self) -> Problem:
        check_is_fitted(self)
        if self._problem is None:
            raise ValueError(
                "A loaded model holds no training rows, so it has no Pyomo model. Fit it again."
            )
        return self._problem

    def _check_parameters(self) -> None:
        check_number("penalty", self.penalty, least=0, also=["auto"])
        check_number("k", self.k, least=1, whole=True, also=["auto", None])
        if is_auto(self.k) and self.constraints in ("orig", "observed"):
            raise ValueError("k='auto' needs constraints='auto' or 'minmax'. Or give k a number.")
        check_choice("scale", self.scale, ("auto", "minmax", "quantile", None))
        check_choice("threshold", self.threshold, ("auto", "bounded", "free"))
        check_number("time_limit", self.time_limit, above=0, also=[None])
        check_number("max_iter", self.max_iter, least=1, whole=True, also=[None])
        if not isinstance(self.solver_options, Mapping | None):
            raise ValueError(f"solver_options must be a dict, not {self.solver_options!r}.")
        if self.solver == "alternating" and self.constraints != "ai":
            raise ValueError("solver='alternating' is a scheme for CR-AI. Set constraints='ai'.")

    def _training(self, X: Any, y: Any, sample_weight: Any) -> Training:
        """Learn the classes, their order and the scaling."""
        frame = training_frame(self, X)
        weights = row_weights(sample_weight, len(frame))
        self.classes_, labels = encode_classes(y, weights)
        order = self.class_order
        if order is None:
            order = order_of_bare_arrays(self.classes_, X, y)
        self._order = ranked_classes(self.classes_, y, order, self.positive_class)
        factors = class_factors(self.class_weight, self.classes_, np.bincount(labels, weights))
        ranks = self._order.argsort()[labels]
        if not (kept := weights > 0).all():
            frame, ranks, weights = frame[kept], ranks[kept], weights[kept]
        default = "quantile" if is_auto(self.penalty) else "minmax"
        self.scale_ = default if is_auto(self.scale) else self.scale
        self._scaler = CriteriaScaler(scale=self.scale_, directions=self.directions)
        frame = self._scaler._fit_rows(frame, ranks, weights)
        return Training(frame=frame, ranks=ranks, weights=weights, factors=factors[self._order])

    def _posed(self, rows: Training) -> Problem:
        """The problem before its penalty. Constant columns and identifiers stay out of it."""
        if not (criteria := self._scaler._used()):
            raise ValueError(
                "Every column of X is constant or an identifier. Give at least one criterion."
            )
        free = is_auto(self.penalty) and self.form == "convex"
        default = "free" if free else "bounded"
        self.threshold_ = default if is_auto(self.threshold) else self.threshold
        names = [each.name for each in criteria]
        return rows.problem(criteria, self._formulation(names, 2 if is_auto(self.k) else self.k))

    def _formulation(self, names: Sequence[str], k: Any) -> Formulation:
        by_milp = is_auto(self.constraints) and self.pricing not in ("bnb", "auto")
        return checked_formulation(
            names,
            constraints="minmax" if by_milp else self.constraints,
            k=k,
            form=self.form,
            threshold=self.threshold_,
            interaction_cost=self.interaction_cost,
            statements={kind: getattr(self, kind) for kind in KINDS},
        )

    def _orders(self, problem: Problem) -> list[Formulation]:
        """What k="auto" may choose. A statement about an interaction needs pairs."""
        if not is_auto(self.k):
            return []
        pairs_only = self.constraints in ("ai", "aii") or self.form == "paper"
        least = 2 if self.complements or self.substitutes else 1
        count, rows = len(problem.names), len(problem.X)
        most = min(count, 2 if pairs_only else _MOST_TUNED_K)
        orders = [self._formulation(problem.names, k) for k in range(least, most + 1)]
        return [f for f in orders if f.k <= 2 or f.terms(count) * rows <= _MOST_TUNED_CELLS]

    def _tuned(
        self, problem: Problem, orders: Sequence[Formulation], rows: Training, clock: Clock
    ) -> Tuning:
        penalty = None if is_auto(self.penalty) else float(self.penalty)
        if penalty is not None and not orders:
            return Tuning(penalty=penalty)
        half = Clock(None if clock.left is None else clock.left / 2)
        rows = rows.canonical(self._scaler._used())
        return tune(problem, orders, penalty, rows, self._scaler._learn, half, self.random_state)

    def _keep(self, fit: Fit) -> Self:
        self._fit, solution, two = fit, fit.solution, len(self.classes_) == 2
        self.class_order_ = self.classes_[self._order]
        self.positive_class_ = self.class_order_.tolist()[1] if two else None
        self.directions_, self.categories_ = self._scaler.directions_, self._scaler.categories_
        self.penalty_ = self._tuning.penalty
        self.path_ = path_frame(self._tuning.candidates, METRIC)
        self.capacity_ = solution.capacity._over(input_names(self))
        self.gamma_, self.n_iter_ = solution.gamma, fit.iterations
        self.beta_ = solution.beta.item() if two else solution.beta
        self.intercept_ = -solution.b.item() if two else -solution.b
        self.objective_, self.bound_, self.status_ = fit.objective, fit.bound, fit.status
        return self

    def _warn(self, messages: Iterable[str]) -> Self:
        for message in messages:
            warnings.warn(message, ModelWarning, stacklevel=3)
        return self

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "status_")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = True  # on classes that have no order
        tags.input_tags.allow_nan = self.scale is not None
        return tags
