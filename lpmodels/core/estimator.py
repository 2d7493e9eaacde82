"""What all estimators share, and what each tells the code that saves, checks or describes it."""

import copy
import inspect
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields
from functools import cache
from typing import Any, ClassVar, Literal, Self, TypeVar

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.validation import check_is_fitted

from lpmodels.core.histograms import Watched
from lpmodels.core.records import Record, Statistics
from lpmodels.core.verdict import Check
from lpmodels.inputs.frames import forget
from lpmodels.inputs.parameters import check_choice, check_number
from lpmodels.solvers.clock import Clock

E = TypeVar("E", bound="Estimator")
NO_ROWS = (
    "A loaded or unpickled model holds no training rows, so it has no Pyomo model. Give them in "
    "to_pyomo(X, y)."
)
_LEARNED = [
    "_fitted",
    "_training",
    "_problem",
    "_attributes",
    "_decision",
    "_statistics",
    "_sample",
    "_rows",
    "_unit",
]


@dataclass(frozen=True, kw_only=True)
class Source:
    """The target's name and, for a file fitted on the command line, how its cells were spelled."""

    target: str | None = None
    event: str | None = None  # of a survival model, whose target is the time
    missing: tuple[str, ...] = ()
    decimal: Literal[".", ","] | None = None
    day_first: bool | None = None


@dataclass(frozen=True, kw_only=True)
class Solving:
    """The parameters that say how to solve a problem, and not which problem it is."""

    solver: str = "auto"
    solver_options: Mapping[str, Any] | None = None
    pricing: str = "auto"
    warm: bool = True
    time_limit: float | None = None
    max_iter: int | None = None
    n_jobs: int | None = None

    @classmethod
    def of(cls, parameters: Mapping[str, Any]) -> Self:
        """From an estimator's parameters, checked but for the solvers' names."""
        given = cls(**{f.name: parameters[f.name] for f in fields(cls) if f.name in parameters})
        check_number("time_limit", given.time_limit, above=0, also=[None])
        check_number("max_iter", given.max_iter, least=1, whole=True, also=[None])
        check_number("n_jobs", given.n_jobs, whole=True, also=[None])
        if given.n_jobs == 0:
            raise ValueError("n_jobs must be a number of threads, or -1 for all cores, not 0.")
        check_choice("warm", given.warm, [False, True])
        if not isinstance(given.solver_options, Mapping | None):
            raise ValueError(f"solver_options must be a dict, not {given.solver_options!r}.")
        return given


@dataclass(frozen=True, kw_only=True)
class Posed:
    """The problem that an estimator's parameters pose, as far as it is known without data."""

    loss: str
    kind: str  # of its Pyomo model: "linear", "quadratic" or "nonlinear"
    maximize: bool
    goal: str  # in words that go on from "The fit", as in "minimises the squared loss"
    rivals: str  # what the bound ranges over, in words that go on from "No"


class Estimator(BaseEstimator):
    """A fit leaves its model in ``_fitted``, and the parameters that it had in ``_given``."""

    solver: str
    pricing: str
    solver_options: Mapping[str, Any] | None
    time_limit: float | None
    max_iter: int | None
    random_state: Any
    verbose: bool
    _source = Source()
    _statistics = Statistics()
    _State: ClassVar[type[Record]]  # the schema of a saved model

    @classmethod
    @cache
    def _get_param_names(cls) -> list[str]:
        """scikit-learn reads the signature at every call, which shows in a fit of milliseconds."""
        return super()._get_param_names()

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_fitted")

    def __getstate__(self) -> dict[str, Any]:
        """A pickle holds what a saved file does: the model, and nothing of a training row."""
        bare = copy.copy(self)
        if bare.__sklearn_is_fitted__():
            bare._forget_rows()
        return BaseEstimator.__getstate__(bare)

    def __copy__(self) -> Self:
        """Unlike a pickle, a copy stays in this process, and keeps the training rows."""
        other = object.__new__(type(self))
        other.__dict__.update(self.__dict__)
        return other

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        other = memo[id(self)] = object.__new__(type(self))
        other.__dict__.update(copy.deepcopy(self.__dict__, memo))
        return other

    def _forget_rows(self) -> None:
        """Let go of all that tells of single rows. What it holds is shared, and must not change."""

    def _posed(self) -> Posed:
        """What the present parameters ask for. Raises ValueError for one that is wrong."""
        raise NotImplementedError

    def _saved(self, certificate: bool) -> Record:
        """The fitted model as a ``_State``."""
        raise NotImplementedError

    def _saved_statistics(self) -> Statistics:
        """Those of the fit, and any that are worked out only on demand."""
        return self._statistics

    def _watched_columns(self) -> list[Watched]:
        """The columns that the model reads, as ``drift`` counts them."""
        raise NotImplementedError

    def _watched_scores(self, X: Any) -> np.ndarray:
        """A column for each score that ``drift`` counts."""
        raise NotImplementedError

    def _shown_scale(self) -> Callable[[float], float] | None:
        """From such a score to the points that users know it by, if those are other numbers."""
        return None

    def _restore(self, state: Any) -> None:
        """Become the fitted estimator that a ``_State`` describes."""
        raise NotImplementedError

    def _checks(self, X: Any, y: Any, sample_weight: Any, clock: Clock) -> Iterator[Check]:
        """Recheck the fit's claims, the objective before the bound, which may take a search."""
        raise NotImplementedError

    def _edits(self) -> str:
        """What ``fit_pyomo`` was given beyond the paper's model, in words; empty if nothing."""
        return ""

    def _solving_now(self, *others: str) -> dict[str, Any]:
        """For a fit that goes on: the parameters of the fit, but today's solvers and limits."""
        names = {field.name for field in fields(Solving)} | {"verbose", *others}
        now = self.get_params(deep=False)
        return self._given | copy.deepcopy({name: now[name] for name in names & set(now)})

    def _begin(self, y: Any) -> None:
        """Forget the last fit, so that one that fails leaves no mix of two models."""
        forget(self, *_LEARNED)
        self._given = copy.deepcopy(self.get_params(deep=False))
        target = getattr(y, "name", None)
        self._source = Source(target=target if isinstance(target, str) else None)


def as_fitted(estimator: E) -> E:
    """The estimator with the parameters of its fit, whatever ``set_params`` has done since."""
    return copy.copy(estimator).set_params(**estimator._given)


def restored(
    kind: type[E], parameters: dict[str, Any], source: Source, statistics: Statistics
) -> E:
    """A saved estimator, as yet without its model."""
    estimator = kind(**parameters)
    estimator._given, estimator._source = copy.deepcopy(estimator.get_params(deep=False)), source
    estimator._statistics = statistics
    return estimator


def restrictions_line(estimator: Estimator, names: Sequence[str]) -> list[str]:
    """For a summary: those of these parameters that the fit had, and that were not the default."""
    defaults = inspect.signature(type(estimator)).parameters
    values = {name: _spelled(estimator._given[name]) for name in names if name in defaults}
    given = [f"{n} {x}" for n, x in values.items() if x != _spelled(defaults[n].default)]
    return [f"fitted with {'; '.join(given)}"] if given else []


def _spelled(value: Any) -> str:
    """The same words for a list, a tuple or an array, and so before and after saving."""
    if isinstance(value, Mapping):
        return ", ".join(f"{key}={_spelled(item)}" for key, item in value.items()) or "None"
    if isinstance(value, str) or not hasattr(value, "__iter__"):
        return f"{value:g}" if isinstance(value, float) else str(value)
    return f"({', '.join(map(_spelled, value))})" if len(value) else "None"


def source_of(estimator: Estimator) -> Source:
    return estimator._source


def set_source(estimator: Estimator, source: Source) -> None:
    estimator._source = source


def require_fitted(model: Any, function: str, *kinds: type) -> None:
    """Require a fitted estimator of this package, and of one of the ``kinds`` if any are given."""
    if not isinstance(model, kinds or Estimator):
        names = " or ".join(kind.__name__ for kind in kinds) or "lpmodels estimator"
        inner = {"best_estimator_": " Give its best_estimator_.", "steps": " Give its last step."}
        cure = next((text for name, text in inner.items() if hasattr(model, name)), "")
        raise ValueError(f"{function} needs a fitted {names}, not a {type(model).__name__}.{cure}")
    check_is_fitted(model)


def require_training_data(
    estimator: Estimator, X: Any, y: Any, sample_weight: Any, function: str
) -> None:
    """The objective comes before the bound, so this takes no search."""
    for check in as_fitted(estimator)._checks(X, y, sample_weight, Clock(0)):
        if check.name in ("data", "objective") and not check.passed:
            raise ValueError(
                f"{function} needs the X, y and sample_weight of the fit, but the {check.name} is "
                f"{check.detail}."
            )
        if check.name == "objective":
            return


def warn_unproved(status: str, proof: str, advice: str = "") -> None:
    message = f"The fit stopped ({status}): {proof}. The model is the best found, and is not "
    warnings.warn(f"{message}proved optimal. {advice}".strip(), ConvergenceWarning, stacklevel=4)
