"""Choquistic regression as a scikit-learn classifier."""

import warnings
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Self

import numpy as np
import pyomo.environ as pyo
from scipy.special import expit
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from lpmodels.choquet.alternating import fit_alternating
from lpmodels.choquet.capacity import Capacity
from lpmodels.choquet.constraints import checked_formulation
from lpmodels.choquet.diagnosis import concerns
from lpmodels.choquet.fitting import Fit, adopt, fit_model
from lpmodels.choquet.model import build_model
from lpmodels.choquet.newton import fit_newton
from lpmodels.choquet.problem import Problem
from lpmodels.choquet.scaler import CriteriaScaler
from lpmodels.choquet.summary import summarise
from lpmodels.exceptions import ModelWarning
from lpmodels.inputs.arrays import row_weights
from lpmodels.inputs.classes import encode_classes
from lpmodels.inputs.frames import input_names, prediction_frame, training_frame
from lpmodels.inputs.parameters import check_number, is_auto
from lpmodels.progress import showing
from solvers.clock import Clock
from solvers.registry import require


class ChoquisticClassifier(ClassifierMixin, BaseEstimator):
    """Logistic regression on a Choquet integral: monotone in each column, with interactions.

    The probability of ``classes_[1]`` is 1 / (1 + exp(-gamma (C(x) - beta))).

    Parameters
    ----------
    constraints, k, form, penalty, threshold
        The problem, as in ``choquistic_model``.
    scale, directions
        How columns become criteria, as in ``CriteriaScaler``.
    solver : str
        "newton" for the convex form with k <= 2, a nonlinear solver's name, or "alternating", the
        paper's heuristic for ``constraints="ai"``. "auto" is "newton" where it applies, else IPOPT.
    solver_options : dict or None
        Options in a general solver's own names.
    time_limit : float or None
        Seconds, after which the fit keeps its best model so far.
    max_iter : int or None
        A limit on Newton's steps, IPOPT's iterations or the alternating scheme's rounds.
    random_state : int or None
        Has no effect: the fit is deterministic.
    verbose : bool
        Whether a long fit shows progress on standard error.

    Attributes
    ----------
    capacity_, gamma_, beta_
        The model. ``intercept_`` is -gamma * beta, and stays meaningful where gamma is 0.
    directions_ : dict
        +1 or -1 for each column.
    objective_, bound_, status_
        The penalised negative log-likelihood, a lower bound on it, and why the fit stopped.
    solver_ : str
        The solver that ``fit`` used.
    """

    def __init__(
        self,
        *,
        constraints: str = "aii",
        k: int = 2,
        form: str = "convex",
        penalty: float = 0.0,
        threshold: str = "bounded",
        scale: str | None = "minmax",
        directions: Any = "auto",
        solver: str = "auto",
        solver_options: Mapping[str, Any] | None = None,
        time_limit: float | None = None,
        max_iter: int | None = None,
        random_state: int | None = None,
        verbose: bool = False,
    ) -> None:
        self.constraints = constraints
        self.k = k
        self.form = form
        self.penalty = penalty
        self.threshold = threshold
        self.scale = scale
        self.directions = directions
        self.solver = solver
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
            self._problem = self._prepare(X, y, sample_weight)
            self.solver_ = self._chosen_solver()
            if self.solver_ == "newton":
                fit = fit_newton(self._problem, clock, self.max_iter)
            elif self.solver_ == "alternating":
                fit = fit_alternating(self._problem, clock, self.max_iter, options)
            else:
                fit = fit_model(self._problem, self.solver_, clock, self.max_iter, options)
        return self._keep(fit)

    def decision_function(self, X: Any) -> np.ndarray:
        """The log-odds of ``classes_[1]``."""
        check_is_fitted(self)
        criteria = self._scaler._scale_rows(prediction_frame(self, X))
        return replace(self._fit.solution, capacity=self.capacity_).scores(criteria)

    def predict_proba(self, X: Any) -> np.ndarray:
        """The probability of each class, in the order of ``classes_``."""
        scores = self.decision_function(X)
        return np.column_stack([expit(-scores), expit(scores)])

    def predict(self, X: Any) -> np.ndarray:
        """The more probable class."""
        positive = self.decision_function(X) > 0
        return self.classes_[positive.astype(int)]

    def to_pyomo(self) -> pyo.ConcreteModel:
        """A new model of the scaled training rows, holding the solution."""
        check_is_fitted(self)
        return build_model(self._problem, self._fit.solution)

    def from_pyomo(self, model: pyo.ConcreteModel) -> Self:
        """Take over the solution of a model from ``to_pyomo`` that was edited and solved.

        The objective, bound and status refer to the problem without the edits.
        """
        check_is_fitted(self)
        return self._keep(adopt(self._problem, model))

    def summary(self) -> str:
        """Shapley values, directions and interactions, then objective, bound and status."""
        check_is_fitted(self)
        return summarise(self._fit, self.capacity_, self._scaler._criteria, self.classes_[1])

    def _check_parameters(self) -> None:
        check_number("penalty", self.penalty, least=0)
        check_number("time_limit", self.time_limit, above=0, also=[None])
        check_number("max_iter", self.max_iter, least=1, whole=True, also=[None])
        if not isinstance(self.solver_options, Mapping | None):
            raise ValueError(f"solver_options must be a dict, not {self.solver_options!r}.")
        if self.solver == "alternating" and self.constraints != "ai":
            raise ValueError("solver='alternating' is a scheme for CR-AI. Set constraints='ai'.")

    def _chosen_solver(self) -> str:
        formulation = self._problem.formulation
        applies = formulation.form == "convex" and formulation.k <= 2
        if self.solver == "alternating":
            require("ipopt", nonlinear=True)
            return self.solver
        if self.solver != "newton" and not (applies and is_auto(self.solver)):
            return require("ipopt" if is_auto(self.solver) else self.solver, nonlinear=True)
        if not applies:
            raise ValueError("solver='newton' needs form='convex' and k <= 2. Use solver='ipopt'.")
        if self.solver_options:
            raise ValueError(
                "The solver 'newton' takes no solver_options. Name the solver that they are for, "
                "such as solver='ipopt'."
            )
        return "newton"

    def _prepare(self, X: Any, y: Any, sample_weight: Any) -> Problem:
        """Learn the classes and the scaling. Constant columns stay out of the problem."""
        frame = training_frame(self, X)
        weights = row_weights(sample_weight, len(frame))
        self.classes_, labels = encode_classes(y, weights)
        if len(self.classes_) > 2:
            raise ValueError(
                f"Only binary classification is supported, but y has {len(self.classes_)} "
                "classes. Merge them into two."
            )
        if not (kept := weights > 0).all():
            frame, labels, weights = frame[kept], labels[kept], weights[kept]
        scaler = self._scaler = CriteriaScaler(scale=self.scale, directions=self.directions)
        columns = scaler._fit_rows(frame, labels, weights)
        self.directions_ = scaler.directions_
        pairs = zip(scaler._criteria, columns, strict=True)
        varying = {criterion.name: column for criterion, column in pairs if not criterion.constant}
        if not varying:
            raise ValueError("Every column of X is constant. Give at least one that varies.")
        names = list(varying)
        formulation = checked_formulation(
            len(names),
            constraints=self.constraints,
            k=self.k,
            form=self.form,
            threshold=self.threshold,
        )
        criteria = np.column_stack(list(varying.values()))
        return Problem.from_rows(criteria, names, labels == 1, weights, self.penalty, formulation)

    def _keep(self, fit: Fit) -> Self:
        self._fit, solution = fit, fit.solution
        self.capacity_ = Capacity(solution.capacity.mobius, criteria=input_names(self))
        self.gamma_, self.beta_, self.intercept_ = solution.gamma, solution.beta, -solution.b
        self.objective_, self.bound_, self.status_ = fit.objective, fit.bound, fit.status
        self.n_iter_ = fit.iterations
        for concern in concerns(self._problem, fit):
            warnings.warn(concern, ModelWarning, stacklevel=3)
        return self

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "status_")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        tags.input_tags.allow_nan = self.scale is not None
        return tags
