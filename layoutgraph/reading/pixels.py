"""Measurements on a page's pixels that both engines need."""

import math

import cv2
import numpy as np

_WORKING_PIXELS = 1.5e6


def grey_of(pixels: np.ndarray) -> np.ndarray:
    return cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY) if pixels.ndim == 3 else pixels


def scaled(pixels: np.ndarray, scale: float) -> np.ndarray:
    size = max(1, round(pixels.shape[1] * scale)), max(1, round(pixels.shape[0] * scale))
    while pixels.shape[1] >= 2 * size[0] and pixels.shape[0] >= 2 * size[1]:  # halving has a much faster path
        pixels = cv2.resize(pixels, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return cv2.resize(pixels, size, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC)


def glyphs(pixels: np.ndarray) -> tuple[np.ndarray, float]:
    """The centres of the blots of ink that may be letters, and their usual size (0 if there are too few to tell)."""
    grey = grey_of(pixels)
    step = max(1, round(math.sqrt(grey.size / _WORKING_PIXELS)))
    grey = scaled(grey, 1 / step)
    ink = cv2.adaptiveThreshold(grey, 1, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY_INV, 41, 20)
    _, _, stats, centres = cv2.connectedComponentsWithStats(ink)
    long, short = stats[:, 2:4].max(1), stats[:, 2:4].min(1)
    letters = (long >= 4) & (long < 2.5 * short) & (long < max(grey.shape) / 8)
    return centres[letters] * step, float(np.median(long[letters])) * step if letters.sum() >= 20 else 0
