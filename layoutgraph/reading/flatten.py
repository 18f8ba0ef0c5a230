"""Undoing perspective, curls and folds, on the words rather than the pixels, so that nothing is read twice.

The page is moved up or down by a smooth field until its lines are level, and then sideways until its margins and
columns are plumb. Each field is a Bayesian fit to pairs of points that should end up in line. How supple the field
may be is chosen by the evidence, so a flat scan gets little more than a turn.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

# Lengths are in text heights.
WORD_ERROR = 0.07  # of a word's place within its line
ROW_ERROR = 0.09  # between cells of one row
EDGE_ERROR = 0.12  # between the edges of aligned lines
MOST_PAIRS = 3000  # more would add time and no precision

_WAVES = np.array([(along, across) for along in range(1, 11) for across in range(9)])


class _Pairs(NamedTuple):
    """Points that should end up with the same second coordinate, to within `error`."""

    first: np.ndarray
    second: np.ndarray
    error: np.ndarray

    def plus(self, other: "_Pairs") -> "_Pairs":
        return _Pairs(*(np.concatenate(parts) for parts in zip(self, other, strict=True)))


class _Field:
    """A shift of the second coordinate: a tilt, a tilt that changes across the page, and waves."""

    def __init__(self, points: np.ndarray, suppleness: tuple[float, ...]) -> None:
        self._low = points.min(0)
        self._span = np.maximum(np.ptp(points, axis=0), 10)
        waves = 1 / (_WAVES**2).sum(1) ** 1.1
        self._priors = [
            self._span[0] * np.concatenate([[0.1, 0.03 + 3 * supple], supple * waves]) for supple in suppleness
        ]
        self._weights = np.zeros(len(_WAVES) + 2)

    def _basis(self, points: np.ndarray) -> np.ndarray:
        along, across = ((points - self._low) / self._span).T
        cosines = np.cos(np.pi * (0.1 + 0.8 * np.stack([along, across]))[..., None] * np.arange(_WAVES.max() + 1))
        waves = cosines[0][:, _WAVES[:, 0]] * cosines[1][:, _WAVES[:, 1]]
        return np.column_stack([along - 0.5, (along - 0.5) * (across - 0.5), waves])

    def __call__(self, points: np.ndarray) -> np.ndarray:
        return np.column_stack([points[:, 0], points[:, 1] + self._basis(points) @ self._weights])

    def fit(self, pairs: _Pairs) -> None:
        first, second, error = (part[:: len(part) // MOST_PAIRS + 1] for part in pairs)
        design = (self._basis(first) - self._basis(second)) / error[:, None]
        target = (second[:, 1] - first[:, 1]) / error
        trust = np.ones(len(target))
        for _ in range(3):
            gram, moment = design.T @ (design * trust[:, None]), design.T @ (target * trust)
            self._weights = max((_solve(gram, moment, prior) for prior in self._priors), key=lambda fit: fit[0])[1]
            trust = 1 / (1 + ((design @ self._weights - target) / 2) ** 2)  # pairs that disagree were no pairs


def _solve(gram: np.ndarray, moment: np.ndarray, prior: np.ndarray) -> tuple[float, np.ndarray]:
    """The log evidence (doubled, up to a constant) and the weights, for weights with `prior` standard deviations."""
    precision = gram * np.outer(prior, prior) + np.eye(len(prior))
    solution = np.linalg.solve(precision, moment * prior)
    return float(solution @ (moment * prior) - np.linalg.slogdet(precision)[1]), solution * prior


def flatten(
    centres: np.ndarray, sizes: np.ndarray, angles: np.ndarray, lines: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """New centres and sizes for roughly upright words. `lines` numbers their lines; each line's words are in order."""
    unit = float(np.median(sizes[:, 1]))
    reach = np.column_stack([np.cos(angles), np.sin(angles)]) * sizes[:, :1] / 2
    lefts, rights, heights = (centres - reach) / unit, (centres + reach) / unit, sizes[:, 1] / unit
    starts, ends = np.diff(lines, prepend=-1) != 0, np.diff(lines, append=-1) != 0

    level = _level(lefts, rights, heights, starts, ends)
    lefts, rights = level(lefts), level(rights)
    plumb = _plumb(lefts[starts], rights[ends])
    y = (lefts[:, 1] + rights[:, 1]) / 2
    left, right = plumb(lefts)[:, 0], plumb(rights)[:, 0]

    # Where the page was further from the camera it is stretched sideways, and so must be stretched down as well.
    steps = np.linspace(y.min() - 1, y.max() + 1, 20)
    sides = [plumb(np.column_stack([np.full(20, x), steps]))[:, 0] for x in (lefts[:, 0].min(), rights[:, 0].max() + 1)]
    stretch = ((sides[1] - sides[0]) / np.mean(sides[1] - sides[0])).clip(0.5, 2)
    places = steps[0] + np.append(0, np.cumsum((stretch[1:] + stretch[:-1]) / 2 * np.diff(steps)))
    new_sizes = np.column_stack([np.maximum(right - left, 0.05), heights * np.interp(y, steps, stretch)])
    return np.column_stack([(left + right) / 2, np.interp(y, steps, places)]) * unit, new_sizes * unit


def _level(lefts: np.ndarray, rights: np.ndarray, heights: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> _Field:
    field = _Field(np.vstack([lefts, rights]), suppleness=(0.0003, 0.002, 0.008, 0.03))
    centres, inner = (lefts + rights) / 2, np.flatnonzero(~ends)
    long = rights[:, 0] - lefts[:, 0] > 1.5 * heights
    within = _Pairs(lefts[long], rights[long], 1.5 * WORD_ERROR * heights[long])
    within = within.plus(_Pairs(centres[inner], centres[inner + 1], WORD_ERROR * heights[inner]))
    field.fit(within)
    # Cells of one row are joined across ever wider gaps, each round resting on the fit of the last.
    tails, heads = np.flatnonzero(ends), np.flatnonzero(starts)
    for widest in (5, 10, 18, 30, 60):
        before, after = _neighbours(field(rights[tails]), field(lefts[heads]), widest, tolerance=0.55)
        before, after = tails[before], heads[after]
        alike = np.abs(np.log(heights[before] / heights[after])) < 0.25
        before, after = before[alike], after[alike]
        gaps = lefts[after, 0] - rights[before, 0]
        field.fit(within.plus(_Pairs(centres[before], centres[after], ROW_ERROR * heights[before] + 0.004 * gaps)))
    return field


def _plumb(starts: np.ndarray, ends: np.ndarray) -> Callable[[np.ndarray], np.ndarray]:
    edges = starts[:, ::-1], ends[:, ::-1]  # with x and y swapped, this is levelling again
    field = _Field(np.vstack(edges), suppleness=(0.0001, 0.004, 0.02))
    for widest, tolerance in ((3, 0.5), (6, 0.5), (15, 0.5), (40, 0.4)):
        links = [_neighbours(field(edge), field(edge), widest, tolerance) for edge in edges]
        above, below = (np.vstack([edge[link[end]] for edge, link in zip(edges, links, strict=True)]) for end in (0, 1))
        field.fit(_Pairs(above, below, EDGE_ERROR + 0.005 * (below[:, 0] - above[:, 0])))
    return lambda points: field(points[:, ::-1])[:, ::-1]


def _neighbours(tails: np.ndarray, heads: np.ndarray, widest: float, tolerance: float) -> tuple[np.ndarray, np.ndarray]:
    """Pair each tail with the nearest head ahead of it on the first axis and within `tolerance` on the second."""
    order = heads[:, 1].argsort()
    lows, highs = (np.searchsorted(heads[order, 1], tails[:, 1] + side * tolerance) for side in (-1, 1))
    candidates = lows[:, None] + np.arange(int(np.clip((highs - lows).max(), 1, 64)))
    numbers = order[candidates.clip(max=len(order) - 1)]
    gaps = heads[numbers, 0] - tails[:, :1]
    gaps[(candidates >= highs[:, None]) | (gaps < 0.3)] = np.inf
    found = np.flatnonzero(gaps.min(1) < widest)
    return found, numbers[found, gaps[found].argmin(1)]
