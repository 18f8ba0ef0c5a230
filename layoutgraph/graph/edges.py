"""Which nodes see each other, and the geometry between them."""

import numpy as np

from layoutgraph.graph.lines import windows

# Of each direction, the share of a node's neighbours that it may claim before the nearest boxes fill the rest.
# Left, right, above, below, and wordy boxes above: a figure deep in a table must still see its header.
_QUOTAS = np.array([4, 4, 4, 3, 2]) / 24
_FAR = np.float32(1e9)
EDGE_FEATURES = 37


def signed_log(values: np.ndarray) -> np.ndarray:
    return np.sign(values) * np.log1p(np.abs(values))


def find_neighbours(boxes: np.ndarray, wordy: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """`count` neighbours for each box, padded with itself, and their ranks: [boxes, count] and [boxes, count, 6].

    The ranks count from 1 in each of the five directions (0 where the neighbour doesn't lie there), then by distance.
    """
    left, top, right, bottom = boxes.T
    height, centre, middle = bottom - top, (left + right) / 2, (top + bottom) / 2
    neighbours = np.repeat(np.arange(len(boxes))[:, None], count, 1)
    ranks = np.zeros((len(boxes), count, 6), np.float32)
    limits = np.append(np.ceil(_QUOTAS * count), count)[:, None, None]
    for block, window in windows(boxes, reach=192):
        own = block[:, None]
        across = np.maximum(left[window] - right[own], left[own] - right[window])
        down = np.maximum(top[window] - bottom[own], top[own] - bottom[window])
        level = down < -0.25 * np.minimum(height[own], height[window])
        stacked = (across < 0.3 * height[own]) & ~level
        above, leftward, other = middle[window] < middle[own], centre[window] < centre[own], window != own
        sides = [
            level & leftward,
            level & ~leftward,
            stacked & above,
            stacked & ~above,
            stacked & above & wordy[window],
        ]
        there = np.stack([*sides, other]) & other
        # Text runs in lines, so a step sideways counts for less than a step down.
        distance = np.hypot(0.3 * across.clip(0), down.clip(0)) + 0.1 * np.abs(middle[window] - middle[own])
        order = distance.argsort(1)
        there = np.take_along_axis(there, order[None], 2)
        rank = there.cumsum(2, dtype=np.float32) * there
        claim = np.where(there & (rank <= limits), rank / limits, _FAR)
        claim[-1] += 1
        claim = claim.min(0)
        chosen = claim.argsort(1, kind="stable")[:, :count]
        found = np.take_along_axis(claim, chosen, 1) < _FAR
        neighbours[block, : chosen.shape[1]] = np.where(found, window[np.take_along_axis(order, chosen, 1)], own)
        ranks[block, : chosen.shape[1]] = np.take_along_axis(rank, chosen[None], 2).transpose(1, 2, 0)
    return neighbours, ranks


def nearest_edges(neighbours: np.ndarray, ranks: np.ndarray) -> np.ndarray:
    """[2, edges]: the sparse, undirected graph of each box with its nearest in every direction."""
    targets, slots = np.nonzero((ranks[..., [0, 1, 2, 3, 5]] == 1).any(2))
    sources, count = neighbours[targets, slots], len(neighbours)
    return np.stack(np.divmod(np.unique([sources * count + targets, targets * count + sources]), count))


def edge_features(
    boxes: np.ndarray, neighbours: np.ndarray, ranks: np.ndarray, texts: np.ndarray, unit: float
) -> np.ndarray:
    """[boxes, neighbours, EDGE_FEATURES]. `texts` numbers the boxes' texts, and `unit` is the usual text height."""
    own, other = boxes.T[:, :, None] / unit, boxes.T[:, neighbours] / unit
    sides = other - own
    centres = (sides[:2] + sides[2:]) / 2
    own_size, other_size = own[2:] - own[:2], other[2:] - other[:2]
    gaps = np.maximum(other[:2] - own[2:], own[:2] - other[2:])
    offsets = np.concatenate([sides, centres])
    ranks = ranks.transpose(2, 0, 1)
    # How the gap compares with the smallest one above or below: the next line of a block, or a new paragraph.
    tightest = np.where((ranks[2] == 1) | (ranks[3] == 1), gaps[1], _FAR).min(1, keepdims=True)
    planes = [
        signed_log(offsets) / 2,
        np.exp(-2 * np.abs(offsets)),
        signed_log(gaps) / 2,
        np.exp(-gaps.clip(0) / np.array([4, 1], np.float32)[:, None, None]),
        (-gaps / np.minimum(own_size, other_size)).clip(0, 1),
        np.log(other_size / own_size).clip(-3, 3) * np.array([0.5, 2], np.float32)[:, None, None],
        np.tanh(2 * centres),
        ranks[:5] == 1,
        (ranks > 0) / ranks.clip(1),
        ranks[:2].any(0, keepdims=True),
        ranks[2:4].any(0, keepdims=True),
        np.exp(-np.abs(gaps[1:] - tightest) * 2),
        (texts[neighbours] == texts[:, None])[None],
    ]
    return np.ascontiguousarray(np.concatenate(planes, dtype=np.float32).transpose(1, 2, 0))
