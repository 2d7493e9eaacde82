"""Uniform points of a polytope of Möbius masses, and counts of the ranks that they give.

A point is held as the values of some linear forms: first those that must be at least 0, and then
the masses of ``pairs``. The first forms are the criteria's own masses, if there are such pairs.
"""

import numpy as np

from lpmodels.solvers.compiled import kernel, summing_kernel

_WINDOW = 8.0  # standard deviations; a wider one wastes draws, and a narrower one cuts the chord
_ROUNDING = 1e-11  # by which a row that is 0 on the whole polytope may fall below it
_MOST_DRAWS = 200  # by then the window has shrunk to the point itself


@kernel
def walk(
    start: np.ndarray, axes: np.ndarray, pairs: np.ndarray, seed: int, path: np.ndarray
) -> None:
    """Coordinate hit-and-run. ``path`` gets the distance moved along each axis after each sweep.

    ``axes[j]`` is the change of the forms along axis j. The next point is drawn from a window
    around the present one, which shrinks at each miss (Neal 2003, "Slice sampling", figure 5).
    So the chord's ends, which depend on exponentially many rows, are never needed.
    """
    np.random.seed(seed)
    forms, trial, moved = start.copy(), start.copy(), np.zeros(len(axes))
    for sweep in range(len(path)):
        for j in range(len(axes)):
            low = -_WINDOW * np.random.random()
            high = low + _WINDOW
            for _ in range(_MOST_DRAWS):
                step = low + (high - low) * np.random.random()
                if _is_inside(forms, axes[j], step, pairs, trial):
                    for f in range(len(forms)):
                        forms[f] += step * axes[j, f]
                    moved[j] += step
                    break
                if step < 0:
                    low = step
                else:
                    high = step
            path[sweep, j] = moved[j]


@summing_kernel
def _is_inside(
    forms: np.ndarray, axis: np.ndarray, step: float, pairs: np.ndarray, trial: np.ndarray
) -> bool:
    """A 2-additive capacity is monotone if each criterion's mass covers its negative pairs."""
    rows = len(forms) - len(pairs)
    for f in range(len(forms)):
        trial[f] = forms[f] + step * axis[f]
    for p in range(len(pairs)):
        negative = min(trial[rows + p], 0.0)
        trial[pairs[p, 0]] += negative
        trial[pairs[p, 1]] += negative
    broken = 0
    for f in range(rows):
        broken += trial[f] < -_ROUNDING
    return broken == 0


@kernel
def count_ranks(scores: np.ndarray, ranks: np.ndarray, losses: np.ndarray) -> None:
    """Count each line in ``ranks[a, rows above a]``, and in each such ``losses[a, b]``."""
    for line in range(len(scores)):
        for a in range(scores.shape[1]):
            above = 0
            for b in range(scores.shape[1]):
                higher = scores[line, b] > scores[line, a]
                above += higher
                losses[a, b] += higher
            ranks[a, above] += 1
