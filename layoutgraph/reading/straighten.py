"""Words as they lie on a turned, skewed or bent page, moved to where they would stand on a flat, upright one."""

import math

import numpy as np

from layoutgraph.reading.flatten import flatten
from layoutgraph.reading.page import Found, Line
from layoutgraph.words import PageWords, Word

MOST_TILT = math.radians(28)  # text further than this from the page's direction is a margin note or a stamp


def straighten(typed: list[Found], seen: list[Line], width: float, height: float) -> tuple[int, PageWords, list[Found]]:
    """Give the page's rotation, its upright words, and the same words as they were found.

    `typed` words come from a PDF's text and are exact; `seen` lines come from OCR.
    """
    lines = [[word] for word in typed] + seen
    if not lines:
        return 0, PageWords(width, height, []), []
    scanned = sum(map(len, seen)) > len(typed)
    direction = _direction([word for line in seen for word in line] if scanned else typed)
    rotation = -90 * round(direction / (math.pi / 2)) % 360
    along = [abs(math.remainder(line[0].angle - direction, math.tau)) < MOST_TILT for line in lines]
    body = [line for line, level in zip(lines, along, strict=True) if level]
    aside = [word for line, level in zip(lines, along, strict=True) if not level for word in line]
    found = [word for line in body for word in line]

    page_size = np.array((height, width) if rotation % 180 else (width, height))
    x, y, widths, heights, angles = np.array([word[1:6] for word in found]).T
    centres = _turn(np.stack([x - width / 2, y - height / 2], 1), -direction) + page_size / 2
    sizes = np.stack([widths, heights], 1)
    if scanned:
        line_numbers = np.repeat(np.arange(len(body)), [len(line) for line in body])
        centres, sizes = flatten(centres, sizes, angles - direction, line_numbers)
    boxes = np.hstack([centres - sizes / 2, centres + sizes / 2])
    if aside:
        boxes = np.vstack([boxes, _footnotes(aside, boxes, page_size[0])])
    boxes -= np.tile(np.minimum(boxes[:, :2].min(0), 0), 2)
    words = [
        Word(word.text, tuple(box), word.confidence)
        for word, box in zip(found + aside, boxes.round(2).tolist(), strict=True)
    ]
    page_width, page_height = np.maximum(page_size, boxes[:, 2:].max(0).round(2)).tolist()
    return rotation, PageWords(page_width, page_height, words), found + aside


def _direction(words: list[Found]) -> float:
    """The angle at which most of the text runs."""
    angles, weights = np.array([(word.angle, len(word.text)) for word in words]).T
    sectors = np.round(angles / (math.pi / 4)).astype(int) % 8
    main = np.bincount(sectors, weights).argmax()
    offsets = (angles - main * math.pi / 4 + math.pi) % math.tau - math.pi
    weights = weights * (np.abs(offsets) < math.pi / 4)
    order = offsets.argsort()
    middle = np.searchsorted(weights[order].cumsum(), weights.sum() / 2)
    return float(angles[order[middle]])


def _turn(points: np.ndarray, angle: float) -> np.ndarray:
    cos, sin = math.cos(angle), math.sin(angle)
    return points @ np.array([[cos, sin], [-sin, cos]])


def _footnotes(words: list[Found], body: np.ndarray, page_width: float) -> np.ndarray:
    """Set text that runs across the page's lines below them, where it is still read but cuts through no row."""
    usual = float(np.median(body[:, 3] - body[:, 1]))
    margin, top = body[:, 0].min(), body[:, 3].max() + usual
    boxes, left, last = [], margin, None
    for word in words:
        scale = min(1, usual / word.height)
        gap = math.inf
        if last and abs(math.remainder(word.angle - last.angle, math.tau)) < 0.1:
            ahead, beside = _turn(np.array([word.x - last.x, word.y - last.y]), -word.angle)
            if ahead > 0 and abs(beside) < word.height / 2:
                gap = max(0, ahead - (word.width + last.width) / 2) * scale
        left += min(gap, 3 * usual)
        if gap == math.inf or left + word.width * scale > page_width:
            left, top = margin, top + 1.5 * usual
        boxes.append((left, top, left + word.width * scale, top + word.height * scale))
        left, last = left + word.width * scale, word
    return np.array(boxes)
