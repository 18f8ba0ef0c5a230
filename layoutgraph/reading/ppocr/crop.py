"""Cutting a line of text out of the page, straight and at the recogniser's height."""

import math
from typing import NamedTuple

import cv2
import numpy as np

from layoutgraph.reading.pixels import grey_of
from layoutgraph.reading.ppocr.recognise import COLUMN, CROP_HEIGHT
from layoutgraph.reading.ppocr.strips import Strip

MARGIN = 6  # blank pixels left at each end; the recogniser's time goes by the width


class Crop(NamedTuple):
    pixels: np.ndarray
    ink: np.ndarray  # 1 where there is writing, be it dark on light or light on dark
    start: float  # where the crop begins, along its strip
    step: float  # and how far each of its pixels goes


class Picture:
    """Pixels at several sizes, so that large print is cropped without aliasing."""

    def __init__(self, pixels: np.ndarray) -> None:
        self._levels = [pixels]
        while len(self._levels) < 4 and min(self._levels[-1].shape[:2]) >= 2 * CROP_HEIGHT:
            self._levels.append(cv2.resize(self._levels[-1], None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA))

    def crop(self, strip: Strip) -> Crop:
        step = strip.height / CROP_HEIGHT
        width = min(max(2, round(strip.length / step / COLUMN)), 1000) * COLUMN
        along = (np.arange(width, dtype=np.float32) + 0.5) * (strip.length / width)
        across = (np.arange(CROP_HEIGHT, dtype=np.float32)[:, None] + 0.5 - CROP_HEIGHT / 2) * step
        level = min(max(0, math.floor(math.log2(step) + 0.3)), len(self._levels) - 1)
        x, y = (place / 2**level - 0.5 for place in strip.points(along, across))
        pixels = cv2.remap(self._levels[level], x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        ink = _take_out_rules(pixels)
        written = _written(ink)
        return Crop(pixels[:, written], ink[:, written], written.start * strip.length / width, strip.length / width)


def _take_out_rules(pixels: np.ndarray) -> np.ndarray:
    """Give the ink without rules. Upright ones are also painted out of `pixels`, as they would be read as 1, I or [."""
    _, light = cv2.threshold(grey_of(pixels), 0, 1, cv2.THRESH_OTSU)
    ink = light if light[[2, 3, 4, -5, -4, -3]].mean() + light.mean() < 1 else 1 - light
    upright = ink.all(0)
    if upright.any() and not ink.all():
        columns = np.convolve(upright, np.ones(5), "same") > 0
        pixels[:, columns] = np.median(pixels[ink == 0], axis=0)
        ink[:, columns] = 0
    return ink & ~cv2.morphologyEx(ink, cv2.MORPH_OPEN, np.ones((1, CROP_HEIGHT + 1), np.uint8))


def _written(ink: np.ndarray) -> slice:
    """The columns without the blank ends. A wide blank is kept: the detector saw something there, perhaps faint."""
    width, marks = ink.shape[1], np.flatnonzero(ink[4:-4].any(0))
    if len(marks) < 2 or width <= CROP_HEIGHT:
        return slice(0, width)
    blanks = int(marks[0]), width - 1 - int(marks[-1])
    left, right = (max(0, blank - MARGIN) if blank < 0.45 * CROP_HEIGHT else 0 for blank in blanks)
    kept = (left + right) % COLUMN
    left = max(0, left - kept // 2)
    return slice(left, left + math.ceil((width - right - left) / COLUMN) * COLUMN)
