"""Measurements on a page's pixels that both engines need."""

import math
from typing import NamedTuple

import cv2
import numpy as np

_WORKING_PIXELS = 1.5e6


class Glyphs(NamedTuple):
    """The blots of dark ink that may be letters."""

    centres: np.ndarray
    extents: np.ndarray  # widths and heights
    size: float  # their usual longer side; 0 if there are too few to tell

    def direction(self) -> float:
        """Roughly the angle of the lines, up to a half turn: a letter's nearest neighbour is beside it."""
        if not self.size:
            return 0
        centres = self.centres[self.extents.max(1) > 0.6 * self.size][:10_000] @ (1, 1j)
        offsets = centres - centres[:: len(centres) // 100 + 1, None]
        nearest = offsets[np.arange(len(offsets)), np.where(offsets != 0, np.abs(offsets), np.inf).argmin(1)]
        mean = np.exp(2j * np.angle(nearest)).mean()
        return float(np.angle(mean)) / 2 if abs(mean) > 0.3 else 0


def grey_of(pixels: np.ndarray) -> np.ndarray:
    return cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY) if pixels.ndim == 3 else pixels


def scaled(pixels: np.ndarray, scale: float) -> np.ndarray:
    size = max(1, round(pixels.shape[1] * scale)), max(1, round(pixels.shape[0] * scale))
    while pixels.shape[1] >= 2 * size[0] and pixels.shape[0] >= 2 * size[1]:  # halving has a much faster path
        pixels = cv2.resize(pixels, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return cv2.resize(pixels, size, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC)


def glyphs(pixels: np.ndarray) -> Glyphs:
    grey = grey_of(pixels)
    step = max(1, round(math.sqrt(grey.size / _WORKING_PIXELS)))
    grey = scaled(grey, 1 / step)
    ink = cv2.adaptiveThreshold(grey, 1, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY_INV, 41, 20)
    boxes = cv2.connectedComponentsWithStats(ink)[2][1:, :4]
    long, short = boxes[:, 2:].max(1), boxes[:, 2:].min(1)
    letters = (long >= 4) & (long < 5 * short) & (long < max(grey.shape) / 8)
    plump = letters & (long < 2.5 * short)
    size = float(np.median(long[plump])) * step if plump.sum() >= 20 else 0
    return Glyphs((boxes[letters, :2] + boxes[letters, 2:] / 2) * step, boxes[letters, 2:] * step, size)
