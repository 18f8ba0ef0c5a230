"""Finding the lines of text in a picture."""

import math

import cv2
import numpy as np

from layoutgraph.reading.pixels import Glyphs, grey_of, scaled
from layoutgraph.reading.ppocr.models import DETECTOR, as_input, session, wheel_model
from layoutgraph.reading.ppocr.strips import Strip, strips_of

PAGE_PIXELS = 0.85e6  # what the detector sees of a whole page at first
TILE_PIXELS = 1.3e6  # the most that it sees at once, which bounds its memory
GLYPH_SIZE = 9  # letters are shown to the detector no larger than this: more costs time, and breaks lines up
THINNEST = 3.0  # where the lines' cores are thinner than this many pixels, the page is looked at more closely
THICKEST = 11  # and where they are thicker than this, from further away
MARGIN = 10  # blank rows that are kept above and below writing

# ImageNet's, for planes from -1 to 1. The detector loses fewer lines with these taken out.
_MEANS = 2 * np.array([0.485, 0.456, 0.406], np.float32)[:, None, None] - 1
_DEVIATIONS = 2 * np.array([0.229, 0.224, 0.225], np.float32)[:, None, None]


class Detector:
    def __init__(self, threads: int) -> None:
        self._session = session(wheel_model(DETECTOR), threads, gpu=True)

    def find(self, pixels: np.ndarray, share: float, letters: Glyphs) -> list[Strip]:
        height, width = pixels.shape[:2]
        scale = min(math.sqrt(PAGE_PIXELS * share / (width * height)), 2, 8000 / max(width, height))
        if letters.size:
            scale = min(scale, GLYPH_SIZE / letters.size)
        sideways = abs(letters.direction()) > math.pi / 4
        strips = self._find_at(pixels, scale, sideways)
        cores = [strip.core * scale for strip in strips if strip.length > 3 * strip.height]
        core = float(np.median(cores)) if len(cores) > 3 else THINNEST
        if core < THINNEST and scale < 1.5:
            return self._find_at(pixels, scale * min(2, 1.35 * THINNEST / core), sideways)
        if core > THICKEST:
            return self._find_at(pixels, scale * 0.6 * THICKEST / core, sideways)
        return strips

    def _find_at(self, pixels: np.ndarray, scale: float, sideways: bool) -> list[Strip]:
        small = np.rot90(_contrasted(scaled(pixels, scale)), sideways).copy()  # it parts level lines best
        text = np.zeros(small.shape[:2], np.float32)
        rows, columns = _inked(small)
        if len(rows):
            text[np.ix_(rows, columns)] = self._text_map(small[np.ix_(rows, columns)])
        text = np.rot90(text, -sideways).copy()
        return strips_of(text, np.array(pixels.shape[1::-1]) / text.shape[::-1])

    def _text_map(self, pixels: np.ndarray) -> np.ndarray:
        height, width = pixels.shape[:2]
        if height * width > TILE_PIXELS:
            axis, overlap = int(width > height), 48
            half = pixels.shape[axis] // 2
            first, _ = np.split(pixels, [half + overlap], axis)
            _, second = np.split(pixels, [half - overlap], axis)
            maps = (
                np.split(self._text_map(first), [half], axis)[0],
                np.split(self._text_map(second), [overlap], axis)[1],
            )
            return np.concatenate(maps, axis)
        padded = cv2.copyMakeBorder(pixels, 0, -height % 32, 0, -width % 32, cv2.BORDER_REPLICATE)
        return self._session.run(None, {"x": (as_input(padded) - _MEANS) / _DEVIATIONS})[0][0, 0, :height, :width]


def _contrasted(pixels: np.ndarray) -> np.ndarray:
    """Spread a dim or faded picture over the whole range of levels."""
    darkest, lightest = np.percentile(pixels[::2, ::2], [0.1, 99.9])
    gain = 255 / max(lightest - darkest, 64)
    return cv2.addWeighted(pixels, gain, pixels, 0, 255 - lightest * gain) if gain > 1.3 else pixels


def _inked(pixels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The rows and columns near something that could be writing. The detector is spared the blank ones between."""
    grey = grey_of(pixels)
    # A letter stands out from its row and from its column; a rule or the paper's edge only from one of them.
    across = cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, np.ones((1, 5), np.uint8))
    down = cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, np.ones((5, 1), np.uint8))
    marks = np.minimum(across, down) > 5 + grey // 24  # in a shadow, ink stands out less
    rows, columns = _near(marks.sum(1) > 1, MARGIN), _near(marks.sum(0) > 1, 2 * MARGIN)
    return (rows, columns) if len(columns) else (columns, columns)


def _near(flags: np.ndarray, reach: int) -> np.ndarray:
    return np.flatnonzero(np.convolve(flags, np.ones(2 * reach + 1))[reach:-reach])
