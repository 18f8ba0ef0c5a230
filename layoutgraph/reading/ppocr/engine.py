"""The engine: find the lines, settle which way is up, and read each line at its own width."""

import math
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import NamedTuple

import cv2
import numpy as np

from layoutgraph.options import Limits
from layoutgraph.reading.engine import Recognised
from layoutgraph.reading.page import ASCENT, DESCENT, LINE_HEIGHT, Found, Line
from layoutgraph.reading.pixels import glyphs
from layoutgraph.reading.ppocr.crop import NARROWEST, Crop, Picture
from layoutgraph.reading.ppocr.detect import Detector
from layoutgraph.reading.ppocr.models import TURN_CLASSIFIER, as_input, session, wheel_model
from layoutgraph.reading.ppocr.recognise import COLUMN, CROP_HEIGHT, Character, Recogniser, mean_confidence
from layoutgraph.reading.ppocr.spelling import respelt
from layoutgraph.reading.ppocr.split import split, type_of
from layoutgraph.reading.ppocr.strays import stray_strips
from layoutgraph.reading.ppocr.strips import Strip
from layoutgraph.reading.source import check_words

LEGIBLE = 0.5  # a line whose characters are less sure than this on average is not text
SAMPLE_WIDTH = 192  # the part of a line that tells which way is up, in pixels of its crop


class _Reading(NamedTuple):
    strip: Strip
    crop: Crop
    characters: list[Character]

    @property
    def confidence(self) -> float:
        return mean_confidence(self.characters)

    @property
    def room(self) -> float:
        """The line's length in heights; each holds two or three letters."""
        return self.strip.length / self.strip.height


class PPOCR:
    def __init__(self, threads: int, limits: Limits) -> None:
        self._threads, self._limits = threads, limits
        cv2.setNumThreads(min(threads, cv2.getNumThreads()))
        self._detector = Detector(threads)
        self._recogniser = Recogniser()
        self._turn_classifier = session(wheel_model(TURN_CLASSIFIER))

    def read(self, pixels: np.ndarray, share: float = 1) -> Recognised:
        letters = glyphs(pixels)
        strips = self._detector.find(pixels, share, letters)
        if not strips:
            return Recognised([], 0)
        check_words(len(strips), self._limits)
        picture = Picture(pixels)
        strips = [picture.framed(strip) for strip in strips]
        longest = sorted(strips, key=lambda strip: strip.height / strip.length)[:9]
        direction = float(np.angle(sum(strip.length * np.exp(2j * strip.angle) for strip in strips)) / 2)
        if self._upside_down(
            [picture.crop(strip).pixels for strip in longest if math.cos(strip.angle - direction) > 0.8]
        ):
            strips, direction = [strip.reversed() for strip in strips], direction + math.pi

        with ThreadPoolExecutor(self._threads) as pool:
            each = pool.map if self._threads > 1 else map
            readings = [reading for reading in each(partial(self._read_line, picture, direction), strips) if reading]
        taken = [reading.strip for reading in readings if reading.confidence > LEGIBLE or reading.room > 2.5]
        strays = stray_strips(taken, letters, direction)
        guesses = [self._read_strip(picture, picture.framed(strip)) for strip in strays]
        lines = [_words(reading) for reading in readings if reading.confidence > LEGIBLE]
        lines += [_words(guess) for guess in guesses if _is_sure(guess.characters)]
        unread = sum(reading.room for reading in readings if _is_illegible(reading))
        return Recognised([line for line in lines if line], unread / (sum(reading.room for reading in readings) + 20))

    def _read_line(self, picture: Picture, direction: float, strip: Strip) -> _Reading | None:
        """Text across the page's lines may run up or down. A tight column of digits only looks like such text."""
        if math.cos(strip.angle - direction) > 0.5:
            return self._read_strip(picture, strip)
        tries = [self._read_strip(picture, way) for way in (strip, strip.reversed())]
        best = max(tries, key=lambda reading: reading.confidence * len(reading.characters) ** 0.2)
        dense = len(best.characters) > 1.4 * best.room
        return (
            best
            if best.confidence > 0.8 and (dense or sum(letter.text.isalpha() for letter in best.characters) > 3)
            else None
        )

    def _read_strip(self, picture: Picture, strip: Strip) -> _Reading:
        crop = picture.crop(strip)
        characters = self._recogniser.read(crop.pixels)
        again = []
        if len(characters) < 2 and crop.pixels.shape[1] <= NARROWEST and mean_confidence(characters) < 0.998:
            again = self._recogniser.read_doubled(crop.pixels)
        elif _is_worth_stretching(characters, crop.pixels.shape[1]):
            again = self._recogniser.read_stretched(crop.pixels)
        if mean_confidence(again) > mean_confidence(characters) and len(again) >= len(characters):
            characters = again
        return _Reading(strip, crop, characters)

    def _upside_down(self, crops: list[np.ndarray]) -> bool:
        """A small classifier clears most pages; where it has doubts, the recogniser tries both ways."""
        if not crops:
            return False
        batch = np.zeros((len(crops), 3, CROP_HEIGHT, SAMPLE_WIDTH), np.float32)
        for sample, crop in zip(batch, crops, strict=True):
            sample[..., : crop.shape[1]] = as_input(crop[:, :SAMPLE_WIDTH])[0]
        turned = self._turn_classifier.run(None, {"x": batch})[0][:, 1].mean()
        if turned < 0.25:
            return False
        samples = [crop[:, : 2 * SAMPLE_WIDTH] for crop in crops[:5]]
        as_is = np.mean([mean_confidence(self._recogniser.read(sample)) for sample in samples])
        flipped = np.mean([mean_confidence(self._recogniser.read(sample[::-1, ::-1])) for sample in samples])
        return bool(flipped - as_is > 0.2 * (0.7 - turned))


def _is_worth_stretching(characters: list[Character], width: int) -> bool:
    """Narrow type leaves the recogniser too few columns for its characters. A short line costs little to try again."""
    if len(characters) < 2 or mean_confidence(characters) < LEGIBLE:
        return False
    weakest, pitch = min(character.confidence for character in characters), width / len(characters)
    return weakest < 0.8 and (pitch < 2 * COLUMN or len(characters) < 16)


def _is_sure(characters: list[Character]) -> bool:
    """A speck or a tick box can be read as a letter, but hardly as a clear digit or as several letters."""
    text = "".join(character.text for character in characters)
    return text.isascii() and (text.isdigit() or sum(map(str.isalnum, text)) > 1) and mean_confidence(characters) > 0.9


def _is_illegible(reading: _Reading) -> bool:
    """In a script that it doesn't know, the recogniser skips most letters and is unsure of the rest."""
    return reading.room > 2.5 and (reading.confidence < 0.8 or len(reading.characters) < 0.7 * reading.room)


def _words(reading: _Reading) -> Line:
    strip, crop, characters = reading
    across = strip.height / CROP_HEIGHT
    spans = list(split(characters, crop.ink))
    baselines, size = type_of(spans, crop.ink)
    words = []
    for span, baseline in zip(spans, baselines, strict=True):
        middle = baseline - (ASCENT - DESCENT) / 2 * size - CROP_HEIGHT / 2
        ends = strip.points(crop.start + np.array([span.left, span.right]) * crop.step, middle * across)
        (left, right), (top, bottom) = (end.tolist() for end in ends)
        width, angle = math.hypot(right - left, bottom - top), math.atan2(bottom - top, right - left)
        x, y, height = (left + right) / 2, (top + bottom) / 2, LINE_HEIGHT * size * across
        words.append(Found(respelt(span.text, span.confidence), x, y, width, height, angle, round(span.confidence, 4)))
    return words
