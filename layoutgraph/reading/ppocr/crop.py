"""Cutting a line of text out of the page, straight and at the recogniser's height."""

import math
from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np

from layoutgraph.reading.pixels import grey_of
from layoutgraph.reading.ppocr.recognise import COLUMN, CROP_HEIGHT
from layoutgraph.reading.ppocr.strips import Strip

NARROWEST = 48  # a lone character needs some paper around it
WIDEST_RULE = 8  # in a crop's pixels
PROBE = 1.6  # how much higher than its strip the ink of a line is looked for
INK_SHARE = 0.45, 0.66  # the least and most of a crop's height that its line's ink should take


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
        pixels = self._sample(strip)
        step = strip.length / pixels.shape[1]
        ink = _take_out_rules(pixels)
        if (lacking := (NARROWEST - pixels.shape[1]) // 2) <= 0:
            return Crop(pixels, ink, 0, step)
        paper = np.resize(np.median(pixels[ink == 0], axis=0) if not ink.all() else 255, 3).tolist()
        pixels = cv2.copyMakeBorder(pixels, 0, 0, lacking, lacking, cv2.BORDER_CONSTANT, value=paper)
        return Crop(pixels, np.pad(ink, ((0, 0), (lacking, lacking))), -lacking * step, step)

    def framed(self, strip: Strip) -> Strip:
        """Centre a strip on its ink and give that a usual share of its height, which the detector does only roughly."""
        probe = replace(strip, height=strip.height * PROBE)
        rows = _take_out_rules(self._sample(probe)).sum(1)
        middle, reach = CROP_HEIGHT // 2, CROP_HEIGHT // 8
        fullest = middle - reach + int(rows[middle - reach : middle + reach].argmax())
        blank = np.flatnonzero(rows <= 0.07 * rows[fullest])
        if fullest in blank or not (blank < fullest).any() or not (blank > fullest).any():
            return strip
        top, bottom = (
            (np.array([blank[blank < fullest][-1] + 1, blank[blank > fullest][0]]) - middle)
            * probe.height
            / CROP_HEIGHT
        )
        share = (bottom - top) / strip.height
        if not 0.3 < share < (1.05 if strip.length > 2 * strip.height else 1.5):  # a rule, or two lines that touch
            return strip
        height = float((bottom - top) / np.clip(share, *INK_SHARE))
        length = strip.length + max(0, height - strip.height)
        return replace(strip, length=length, height=height, bend=strip.bend + (top + bottom) / 2)

    def _sample(self, strip: Strip) -> np.ndarray:
        step = strip.height / CROP_HEIGHT
        width = min(max(2, round(strip.length / step / COLUMN)), 1000) * COLUMN
        along = (np.arange(width, dtype=np.float32) + 0.5) * (strip.length / width)
        across = (np.arange(CROP_HEIGHT, dtype=np.float32)[:, None] + 0.5 - CROP_HEIGHT / 2) * step
        level = min(max(0, math.floor(math.log2(step) + 0.3)), len(self._levels) - 1)
        x, y = (place / 2**level - 0.5 for place in strip.points(along, across))
        return cv2.remap(self._levels[level], x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


def _ink(grey: np.ndarray) -> np.ndarray:
    _, light = cv2.threshold(grey, 0, 1, cv2.THRESH_OTSU)
    return light if light[:, [0, 1, -2, -1]].mean() + 2 * light.mean() < 1.5 else 1 - light


def _take_out_rules(pixels: np.ndarray) -> np.ndarray:
    """Give the ink without rules. Upright ones are also painted out of `pixels`, as they would be read as 1, I or [."""
    grey = grey_of(pixels)
    ink = _ink(grey)
    if (upright := ink.all(0)).sum() > WIDEST_RULE:  # or the edge of a shadow, which is evened out column by column
        paper = cv2.medianBlur(np.median(grey[[0, 2, 4, -5, -3, -1]], axis=0, keepdims=True).astype(np.uint8), 21)
        ink = _ink(cv2.divide(grey, paper.repeat(CROP_HEIGHT, 0), scale=128))
        upright = ink.all(0)
    upright &= np.convolve(upright, np.ones(2 * WIDEST_RULE + 1))[WIDEST_RULE:-WIDEST_RULE] <= WIDEST_RULE
    if upright.any():
        columns = np.convolve(upright, np.ones(5), "same") > 0
        pixels[:, columns] = np.median(pixels[ink == 0], axis=0)
        ink[:, columns] = 0
    return ink - cv2.morphologyEx(ink, cv2.MORPH_OPEN, np.ones((1, CROP_HEIGHT + 1), np.uint8))
