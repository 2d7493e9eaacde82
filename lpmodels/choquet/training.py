"""One fit from start to end: learn the classes and the scales, tune what is open, then solve."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from lpmodels.choquet.criterion import in_use
from lpmodels.choquet.diagnosis import opposed_directions, opposed_statements
from lpmodels.choquet.fitted import Fitted
from lpmodels.choquet.formulation import Formulation
from lpmodels.choquet.learning import Learner
from lpmodels.choquet.methods import chosen_solver, fit_by
from lpmodels.choquet.ordering import order_of_bare_arrays, ranked_classes
from lpmodels.choquet.parameters import check_parameters, formulation_of, scale_of, tuned_orders
from lpmodels.choquet.problem import Problem
from lpmodels.choquet.rows import Rows
from lpmodels.choquet.tuning import Tuning, tune
from lpmodels.inputs.arrays import row_weights
from lpmodels.inputs.classes import encode_classes
from lpmodels.inputs.frames import training_frame
from lpmodels.inputs.groups import group_numbers, warn_of_repeats
from lpmodels.inputs.parameters import is_auto
from lpmodels.limits import CRITERIA
from solvers.clock import Clock


class Training:
    """``problem`` is the estimator's on these rows: as posed before ``run``, and as tuned after.

    Constant columns and identifiers stay out of it.
    """

    def __init__(
        self, estimator: Any, X: Any, y: Any, sample_weight: Any, groups: Any = None
    ) -> None:
        check_parameters(estimator)
        self._estimator, self._clock = estimator, Clock(estimator.time_limit)
        frame = training_frame(estimator, X, CRITERIA)
        weights = row_weights(sample_weight, len(frame))
        self._classes, labels = encode_classes(y, weights)
        order = estimator.class_order
        if order is None:
            order = order_of_bare_arrays(self._classes, X, y)
        self._order = ranked_classes(self._classes, y, order, estimator.positive_class)
        self._rows = rows = Rows.of(
            frame,
            labels,
            weights,
            self._classes,
            self._order,
            estimator.class_weight,
            group_numbers(groups, weights),
        )
        self._learner = Learner.checked(scale_of(estimator), estimator.directions, list(frame))
        self._criteria = self._learner.criteria(rows.frame, rows.ranks, rows.weights)
        if not (used := in_use(self._criteria)):
            raise ValueError(
                "Every column of X is constant or an identifier. Give at least one criterion."
            )
        formulation = formulation_of(estimator, [each.name for each in used], estimator.k)
        penalty = 0.0 if is_auto(estimator.penalty) else float(estimator.penalty)
        self.problem: Problem = replace(rows.problem(used, formulation), penalty=penalty)

    def run(self) -> Fitted:
        e, posed = self._estimator, self.problem.formulation
        orders = tuned_orders(e, self.problem.names, len(self.problem.X))
        options = e.solver_options or {}
        solver = chosen_solver(orders[-1] if orders else posed, e.solver, e.pricing, options)
        tuning = self._tuned(orders)
        chosen = next((each for each in orders if each.k == tuning.k), posed)
        self.problem = replace(self.problem, penalty=tuning.penalty, formulation=chosen)
        return Fitted(
            classes=self._classes,
            order=self._order,
            criteria=self._criteria,
            scale=self._learner.scale,
            constraints=chosen.constraints,
            k=chosen.k,
            threshold=chosen.threshold,
            solver=solver,
            tuning=tuning,
            fit=fit_by(solver, self.problem, self._clock, e.max_iter, e.pricing, options),
        )

    def opposed(self, fitted: Fitted) -> Iterator[str]:
        """A warning for each thing that the user gave and that the data clearly denies."""
        given = [each for each in in_use(self._criteria) if each.name in self._learner.given]
        yield from opposed_directions(given, self._rows, fitted)
        yield from opposed_statements(self.problem, fitted.fit, self._rows.importance, self._clock)

    def _tuned(self, orders: Sequence[Formulation]) -> Tuning:
        penalty = None if is_auto(self._estimator.penalty) else self.problem.penalty
        if penalty is not None and not orders:
            return Tuning(penalty=penalty)
        half, seed = Clock(self._clock.share(0.5)), self._estimator.random_state
        if self._rows.groups is None:
            warn_of_repeats(self._rows.frame[list(self.problem.names)])
        rows = self._rows.canonical(in_use(self._criteria))
        return tune(self.problem, orders, penalty, rows, self._learner, half, seed)
