"""Features that a word or a node has from the page around it: its place, and how its figure or name recurs."""

import re
from collections import Counter
from itertools import combinations

import numpy as np

from layoutgraph.graph.edges import signed_log
from layoutgraph.graph.lines import Layout
from layoutgraph.text.ids import domains_in
from layoutgraph.text.tokens import fold

PLACE_FEATURES, ARITHMETIC_FEATURES, RECURRENCE_FEATURES, NODE_FEATURES = 12, 10, 2, 21
_MOST_AMOUNTS = 64  # the largest ones; sums are sought among their pairs
_MOST_FACTORS = 8  # figures on one line
_MONEY = re.compile(r"\d[.,]\d\d\D*$|\d[., ]\d{3}\D*$|[$€£¥￥₹円]")


def _within_text(boxes: np.ndarray) -> np.ndarray:
    """Boxes from -1 to 1 across the page's text, so that margins and paper size don't matter."""
    low, high = np.tile(boxes[:, :2].min(0), 2), np.tile(boxes[:, 2:].max(0), 2)
    return 2 * (boxes - low) / (high - low) - 1


def place_features(layout: Layout, unit: float) -> np.ndarray:
    boxes, (before, after), itself = layout.boxes, layout.beside.T, np.arange(len(layout.tokens))
    height, letters = boxes[:, 3] - boxes[:, 1], np.array([len(token.text) for token in layout.tokens])
    pitch = (boxes[:, 2] - boxes[:, 0]) / letters
    gaps = np.stack([boxes[:, 0] - boxes[before, 2], boxes[after, 0] - boxes[:, 2]]) / height
    gaps = np.where(itself == layout.beside.T, 100, gaps)
    columns = [
        *signed_log(gaps) / 2,
        *gaps.clip(0, 1.5),
        *(itself == layout.beside.T),
        np.diff(layout.node, prepend=-1),
        np.diff(layout.node, append=-1) != 0,
        np.log(height / unit).clip(-2, 2) * 2,
        np.log(pitch / np.median(pitch)).clip(-2, 2),
        *_within_text(boxes).T[:2],
    ]
    return np.stack(columns, 1, dtype=np.float32)


def _products(layout: Layout, amounts: np.ndarray) -> np.ndarray:
    """[2, tokens]: is the product of two figures before it on its line; is one of those factors."""
    found, sizes = np.zeros((2, len(amounts))), amounts.tolist()
    lines = np.cumsum(layout.beside[:, 0] == np.arange(len(amounts))).tolist()
    earlier: list[int] = []
    for index in np.flatnonzero(amounts > 0).tolist():
        earlier = [other for other in earlier[-_MOST_FACTORS:] if lines[other] == lines[index]]
        for first, second in combinations(earlier, 2):
            if abs(sizes[first] * sizes[second] - sizes[index]) < 0.011:
                found[0, index] = found[1, first] = found[1, second] = 1
        earlier.append(index)
    return found


def arithmetic_features(layout: Layout, amounts: np.ndarray, unit: float) -> np.ndarray:
    features = np.zeros((len(amounts), ARITHMETIC_FEATURES), np.float32)
    features[:, :2] = _products(layout, amounts).T
    figures = np.flatnonzero(amounts > 0).tolist()
    money = np.array([i for i in figures if _MONEY.search(layout.tokens[i].text)], np.int64)
    if not len(money):
        return features
    cents = np.round(amounts[money] * 100).astype(np.int64)
    distinct, which, counts = np.unique(cents, return_inverse=True, return_counts=True)
    largest = distinct[-_MOST_AMOUNTS:]
    smaller, larger = (largest[side] for side in np.triu_indices(len(largest), 1))
    adds_up = np.isin(smaller + larger, distinct)
    # A subtotal is the sum of the figures above it in its column.
    column_sum = np.zeros(len(money))
    edges = layout.boxes[money, 2]
    for index in np.argsort(cents)[-_MOST_AMOUNTS:]:
        above = cents[:index][np.abs(edges[:index] - edges[index]) < 3 * unit]
        column_sum[index] = cents[index] in np.cumsum(above[::-1])[1:]
    columns = [
        1 / (len(distinct) - which),
        cents / distinct[-1],
        np.log(counts[which]),
        cents == cents[-1],
        np.isin(cents, (smaller + larger)[adds_up]),
        np.isin(cents, smaller[adds_up]),
        np.isin(cents, larger[adds_up]),
        column_sum,
    ]
    features[money, 2:] = np.stack(columns, 1)
    return features


def recurrence_features(layout: Layout) -> np.ndarray:
    """A seller's name tends to recur, and to stand in its web address."""
    folded = [fold(token.text) for token in layout.tokens]
    domains = fold(" ".join(domains_in(" ".join(token.text for token in layout.tokens))))
    counts = Counter(folded)
    rows = [(counts[word] if len(word) > 2 else 1, len(word) > 2 and word in domains) for word in folded]
    features = np.array(rows, np.float32)
    features[:, 0] = np.log(features[:, 0]).clip(0, 3) / 2
    return features


def _aligned(edges: np.ndarray, tolerance: float) -> np.ndarray:
    """How many boxes share each edge."""
    ordered = np.sort(edges)
    return np.log(np.searchsorted(ordered, edges + tolerance, "right") - np.searchsorted(ordered, edges - tolerance))


def node_features(layout: Layout, boxes: np.ndarray, ranks: np.ndarray, unit: float) -> np.ndarray:
    left, top, right, bottom = boxes.T
    height, ones, placed = bottom - top, np.ones(len(boxes)), _within_text(boxes).T
    columns = [
        *placed,
        np.abs(placed[0] + placed[2]),
        np.log(right - left) / 2 - np.log(unit) / 2,
        np.log(height / unit).clip(-2, 2) * 2,
        height / height.max(),
        np.log(np.bincount(layout.node)),
        np.log1p((top - top.min()) / unit) / 2,
        np.log1p((bottom.max() - bottom) / unit) / 2,
        *(_aligned(edge, 0.3 * unit) / 2 for edge in (left, right, (left + right) / 2, (top + bottom) / 2)),
        *np.asarray((ranks[..., :4] > 0).any(1)).T,
        ones * np.log((right.max() - left.min()) / unit / 40),
        ones * np.log(min(len(boxes), 400) / 60) / 2,
    ]
    return np.stack(columns, 1, dtype=np.float32)
