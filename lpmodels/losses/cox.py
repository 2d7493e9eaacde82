"""Cox's partial likelihood (1972), with Breslow's ties. The score is a log hazard ratio.

Let the events fall at the times t_1 < ... < t_K, with the weight d_k at t_k. The risk set R_k holds
the rows whose time is at least t_k, and S_k is the sum over it of w_j exp(f_j). The loss is

    sum_k d_k log(S_k) - sum over the events i of w_i f_i

Its dual vector is the martingale residuals: each row's event less the events expected of it.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
import pyomo.environ as pyo
from scipy.special import entr, xlogy

from lpmodels.inputs.events import events_and_times
from lpmodels.losses.base import RegressionLoss, Smooth, Target

_WIDEST = 600.0  # range of the scores; beyond it, exp underflows
_PERIODS = 4  # in each of which Newton's method lets the baseline hazard move as a whole
_ROUNDING = 1e-9  # of the events' weight
_ROOM = 0.5  # for an event: a typical held-out loss of a row, against which a gain is measured


class _RiskSets(NamedTuple):
    events: np.ndarray  # d_k
    last: np.ndarray  # for each row, how many risk sets hold it


@dataclass(frozen=True, eq=False)
class Cox(RegressionLoss, Smooth):
    """``y`` is twice the number of event times up to a row's own, plus 1 if it was censored.

    The weights inside S_k are ``weight_unit`` times ``weights``.
    """

    weight_unit: float = 1.0

    kind = "nonlinear"
    model_name = "cox_master"
    metric = "log partial likelihood loss"
    has_intercept = False
    prediction_name = "log hazard ratio"
    outcome_name = "event_share"
    outcome_words = "the share of them that had the event"

    # The target

    @classmethod
    def read(cls, y: Any, weights: np.ndarray, class_order: Any = None) -> Target:
        """Its labels are the times of the events, and then the end of follow-up."""
        events, times = events_and_times(y, len(weights))
        event_times = np.unique(times[events & (weights > 0)])
        if not len(event_times):
            raise ValueError(
                "y has no event: every row is censored, so there is no hazard to learn. Check "
                "that event is true, or 1, where the event happened."
            )
        passed = np.searchsorted(event_times, times, side="right")
        end = float(times[weights > 0].max())
        return Target(2.0 * passed + ~events, (*event_times.tolist(), end), times)

    @staticmethod
    def outcomes(y: np.ndarray) -> np.ndarray:
        """Whether each row had the event."""
        return y % 2 == 0

    def strata(self) -> np.ndarray:
        return self.outcomes(self.y).astype(int)

    def response(self) -> np.ndarray:
        """The log-rank scores: the martingale residuals of a model without rules."""
        hazards = self._hazards(np.ones(len(self.y)))
        return self.outcomes(self.y) - self.weight_unit * self._accumulated(hazards)

    @cached_property
    def _observed(self) -> np.ndarray:
        return self.weights * self.outcomes(self.y)

    @cached_property
    def _sets(self) -> _RiskSets:
        at = np.unique(self.y[self._observed > 0])
        last = np.searchsorted(at, self.y, side="right")
        return _RiskSets(np.bincount(last, self._observed, len(at) + 1)[1:], last)

    # The value and its derivatives

    def _sums(self, ratios: np.ndarray) -> np.ndarray:
        """S_k, from each row's exp(f)."""
        events, last = self._sets
        leaving = np.bincount(last, self.weights * ratios, len(events) + 1)[1:]
        return self.weight_unit * leaving[::-1].cumsum()[::-1]

    def _hazards(self, ratios: np.ndarray) -> np.ndarray:
        """d_k / S_k."""
        return self._sets.events / self._sums(ratios)

    def _accumulated(self, hazards: np.ndarray) -> np.ndarray:
        """For each row, their sum over the risk sets that hold it."""
        return np.append(0.0, hazards.cumsum())[self._sets.last]

    def value(self, scores: np.ndarray) -> float:
        if np.ptp(scores) > _WIDEST:
            return np.inf
        shifted = scores - scores.max()  # which changes nothing
        log_sums = np.log(self._sums(np.exp(shifted)))
        return float(self._sets.events @ log_sums - self._observed @ shifted)

    def derivatives(self, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        ratios = np.exp(scores - scores.max())
        exposure = self.weight_unit * self.weights * ratios
        expected = exposure * self._accumulated(self._hazards(ratios))
        return expected - self._observed, expected

    def absorbed(self, scores: np.ndarray) -> np.ndarray:
        """For each period, the events expected of each row in it, over the root of their sum."""
        events, ratios = self._sets.events, np.exp(scores - scores.max())
        exposure, hazards = self.weight_unit * self.weights * ratios, self._hazards(ratios)
        period = (_PERIODS * (events.cumsum() - events) / events.sum()).astype(int)
        rows = []
        for within in np.unique(period)[:, None] == period:
            expected = exposure * self._accumulated(hazards * within)
            rows.append(expected / np.sqrt(events[within].sum()))
        return np.array(rows)

    def free_values(self, scores: np.ndarray) -> np.ndarray:
        """The log of Breslow's cumulative hazard at each event time, for a score of 0."""
        hazards = self.weight_unit * self._hazards(np.exp(scores - scores.max()))
        return np.log(hazards.cumsum()) - scores.max()

    def constant(self) -> float:
        return 0.0

    # The bound

    def dual_limits(self) -> tuple[np.ndarray, np.ndarray]:
        """No event is expected of a row that leaves before the first one."""
        return np.where(self._sets.last > 0, -np.inf, 0.0), 1.0 * self.outcomes(self.y)

    def dual(self, v: np.ndarray) -> float:
        """The entropy of sharing out each event among its risk set.

        Row j gets ``expected[j]`` in all. The rows that leave after t_k take their part, and pass
        ``carried[k]`` on to those that stay, which cannot be negative.
        """
        events, last = self._sets
        expected = np.maximum(self._observed - v, 0)
        carried = np.cumsum(events - np.bincount(last, expected, len(events) + 1)[1:])
        if min(carried.min(), -abs(carried[-1])) < -_ROUNDING * events.sum():
            return -np.inf
        carried = np.maximum(carried[:-1], 0)
        of_rows = entr(expected) + xlogy(expected, self.weight_unit * self.weights)
        return float(
            of_rows.sum() + entr(carried).sum() - entr(np.append(0, carried) + events).sum()
        )

    def least(self) -> float:
        """Each risk set holds its own events, at least."""
        return float(xlogy(self._sets.events, self.weight_unit * self._sets.events).sum())

    # The Pyomo model

    def add_to(self, m: pyo.ConcreteModel) -> list[Any]:
        """u_k is at least log(S_k). Each risk set is the next one and the rows that leave."""
        events, last = self._sets
        start = self.values_at(np.zeros(len(self.y)))["u"].tolist()
        sizes = (self.weight_unit * self.weights).tolist()
        leaving: list[list[int]] = [[] for _ in events]
        for i in np.flatnonzero((last > 0) & (self.weights > 0)).tolist():
            leaving[last[i] - 1].append(i)

        m.z = pyo.Var(m.Omega, initialize=0, doc="log hazard ratio")
        m.log_hazard = pyo.Constraint(m.Omega, rule=lambda m, i: m.z[i] - m.f[i] == 0, doc="z is f")
        m.K = pyo.RangeSet(0, len(events) - 1, doc="event times, rising")
        m.u = pyo.Var(m.K, initialize=dict(enumerate(start)), doc="log of a risk set's sum")

        @m.Constraint(m.K, doc="the shares of a risk set sum to at most 1")
        def risk_set(m: Any, k: int) -> Any:
            shares = [sizes[i] * pyo.exp(m.z[i] - m.u[k]) for i in leaving[k]]
            if k + 1 in m.K:
                shares.append(pyo.exp(m.u[k + 1] - m.u[k]))
            return pyo.quicksum(shares) <= 1

        rows = zip(m.z.values(), last.tolist(), self._observed.tolist(), strict=True)
        return [m.u[count - 1] - z if observed else 0 for z, count, observed in rows]

    def values_at(self, scores: np.ndarray) -> dict[str, np.ndarray]:
        return {"z": scores, "u": np.log(self._sums(np.exp(scores - scores.max()))) + scores.max()}

    # Scale

    def slope(self) -> float:
        """A martingale residual's variance is the chance of an event."""
        return float(np.sqrt(self._observed.sum() / self.weights.sum()))

    def in_units_of(self, weight: float) -> Self:
        return replace(self, weights=self.weights / weight, weight_unit=self.weight_unit * weight)

    def gap_share(self, scores: np.ndarray) -> float:
        """Most of this loss is the logarithm of the risk sets' sizes, which no model changes.

        So the gap is taken on the loss of placing each event in its tenth of the time.
        """
        of_tenths = float(self._observed.sum() * np.log(10))
        return of_tenths / max(abs(self.value(scores)), of_tenths)

    # Tuning

    def outputs(self, scores: np.ndarray, own_scores: Callable[[], np.ndarray]) -> np.ndarray:
        """Centred, so that the folds' rows can share risk sets."""
        return scores[:, None] - np.average(own_scores(), weights=self.weights)

    def held_out_errors(self, outputs: np.ndarray) -> np.ndarray:
        """Each row's part of the loss, as in Breslow's Poisson likelihood."""
        scores = outputs[:, 0] - outputs.max()
        hazards = self._hazards(np.exp(scores))
        own_hazard = np.append(1.0, hazards)[self._sets.last]
        expected = np.exp(scores) * self._accumulated(hazards)
        return expected - self.outcomes(self.y) * (1 + scores + np.log(own_hazard))

    def room_to_gain(self, errors: np.ndarray) -> np.ndarray:
        return np.full(len(errors), _ROOM * self.slope() ** 2)
