"""Chain words into lines, and cut the lines into the boxes that become the graph's nodes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from layoutgraph.text.tokens import SEPARATORS, Token

# In text heights. Cutting too often costs little, as the network joins words again; a missed cut hides a link.
_WIDEST_SPACE = 0.65
_BLOCK = 128


@dataclass(frozen=True)
class Layout:
    """Tokens in reading order. The tokens of a node follow each other."""

    tokens: Sequence[Token]
    boxes: np.ndarray  # [tokens, 4]
    beside: np.ndarray  # [tokens, 2]: the token to the left and to the right on its line, or itself
    node: np.ndarray  # [tokens]

    @property
    def node_ends(self) -> np.ndarray:
        """[nodes, 2]: the first and the last token of each node."""
        firsts = np.flatnonzero(np.diff(self.node, prepend=-1))
        return np.stack([firsts, np.append(firsts[1:], len(self.node)) - 1], 1)

    @property
    def node_boxes(self) -> np.ndarray:
        firsts = self.node_ends[:, 0]
        corners = np.minimum.reduceat(self.boxes[:, :2], firsts), np.maximum.reduceat(self.boxes[:, 2:], firsts)
        return np.hstack(corners)


def token_boxes(tokens: Sequence[Token]) -> np.ndarray:
    """The tokens' boxes, none without width or height, since features divide by them."""
    boxes = np.array([token.box for token in tokens], np.float32)
    least = max(0.1 * float(np.median(boxes[:, 3] - boxes[:, 1])), 1e-4 * float(np.abs(boxes).max()), 1e-6)
    boxes[:, 2:] = np.maximum(boxes[:, 2:], boxes[:, :2] + least)
    return boxes


def windows(boxes: np.ndarray, reach: int) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Blocks of boxes from top to bottom, each with those up to `reach` places away, so that cost stays linear."""
    order = np.argsort(boxes[:, 1] + boxes[:, 3], kind="stable")
    for start in range(0, len(order), _BLOCK):
        yield order[start : start + _BLOCK], order[max(0, start - reach) : start + _BLOCK + reach]


def _beside(boxes: np.ndarray) -> np.ndarray:
    """Two words are neighbours on a line when each is the other's nearest."""
    left, top, right, bottom = boxes.T
    height, centre, middle = bottom - top, (left + right) / 2, (top + bottom) / 2
    nearest = np.empty((len(boxes), 2), np.int64)
    for block, window in windows(boxes, reach=96):
        own = block[:, None]
        offset = np.abs(middle[own] - middle[window])
        shorter, taller = np.minimum(height[own], height[window]), np.maximum(height[own], height[window])
        level = (offset < 0.4 * shorter + 0.12 * taller) & (taller < 3.5 * shorter)  # a watermark is on no line
        gap = np.maximum(left[window] - right[own], left[own] - right[window])
        cost = np.where(level, gap + 3 * offset, np.inf)
        for side, there in enumerate((centre[window] < centre[own], centre[window] > centre[own])):
            costs = np.where(there, cost, np.inf)
            nearest[block, side] = np.where(np.isfinite(costs.min(1)), window[costs.argmin(1)], block)
    itself = np.arange(len(boxes))
    mutual = np.stack([nearest[nearest[:, 0], 1], nearest[nearest[:, 1], 0]], 1) == itself[:, None]
    return np.where(mutual, nearest, itself[:, None])


def _starts_node(tokens: Sequence[Token], boxes: np.ndarray, before: np.ndarray) -> np.ndarray:
    height = boxes[:, 3] - boxes[:, 1]
    taller, shorter = np.maximum(height, height[before]), np.minimum(height, height[before])
    apart = boxes[:, 0] - boxes[before, 2] > _WIDEST_SPACE * taller
    closes = np.array([token.text[-1] in ":：" + SEPARATORS for token in tokens])
    separator = np.array([token.text in SEPARATORS for token in tokens])
    colon = np.array([token.text in ":：" for token in tokens])
    first = before == np.arange(len(tokens))
    return first | ((apart | (taller > 1.6 * shorter) | closes[before] | separator) & ~colon)


def arrange(tokens: Sequence[Token]) -> Layout:
    """Lay out a page that has at least one token."""
    boxes = token_boxes(tokens)
    beside = _beside(boxes)
    starts = _starts_node(tokens, boxes, beside[:, 0])
    firsts = np.flatnonzero(beside[:, 0] == np.arange(len(tokens)))
    following, chained = beside[:, 1].tolist(), []
    for index in firsts[np.lexsort((boxes[firsts, 0], boxes[firsts, 1] + boxes[firsts, 3]))].tolist():
        chained.append(index)
        while following[index] != index:
            chained.append(index := following[index])
    order = np.array(chained)
    place = np.argsort(order)
    return Layout([tokens[index] for index in chained], boxes[order], place[beside[order]], starts[order].cumsum() - 1)
