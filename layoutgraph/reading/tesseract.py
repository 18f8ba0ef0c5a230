"""Tesseract, for scripts that PP-OCR doesn't know. It reads only level, evenly lit text, so it is given that."""

import math
import os
from collections.abc import Iterator
from xml.etree import ElementTree

import cv2
import numpy as np
import pytesseract

from layoutgraph.errors import InputError, SetupError
from layoutgraph.reading.engine import Recognised
from layoutgraph.reading.page import ASCENT, DESCENT, LINE_HEIGHT, Found, Line, outside_leaders
from layoutgraph.reading.pixels import Glyphs, glyphs, grey_of, scaled

GLYPH_SIZE = 20  # pixels; Tesseract misreads smaller letters, and is only slower on larger ones
MOST_PIXELS = 16e6
SECONDS = 300  # for one page
LEGIBLE = 0.5  # the confidence below which a word counts as not read
LAYOUT = "--psm 6 --dpi 300"  # one block: the automatic layout analysis drops lone figures in tables


class Tesseract:
    def __init__(self, languages: str) -> None:
        os.environ.setdefault("OMP_THREAD_LIMIT", "1")  # its threads slow it down, badly so beside other workers
        try:
            installed = pytesseract.get_languages()
        except pytesseract.TesseractNotFoundError:
            raise SetupError("Tesseract is not installed (on Debian or Ubuntu: apt install tesseract-ocr)") from None
        for language in languages.split("+"):
            if language not in installed:
                raise SetupError(
                    f"Tesseract lacks the language {language!r} and has only {', '.join(installed)} "
                    "(on Debian or Ubuntu: apt install tesseract-ocr-LANGUAGE)"
                )
        self._languages = languages

    def read(self, pixels: np.ndarray, share: float = 1) -> Recognised:
        grey = grey_of(pixels)
        if np.median(grey[::4, ::4]) < min(grey.mean(), 60):  # light ink on a dark page
            grey = 255 - grey
        letters = glyphs(grey)
        scale = min(GLYPH_SIZE / letters.size if letters.size else 1, 3, math.sqrt(MOST_PIXELS / grey.size))
        page = scaled(grey, scale)
        angle = _direction(letters) if letters.size else 0
        reading = self._read_at(page, angle, scale)
        if reading.illegible > 0.4:
            turned = self._read_at(page, angle + math.pi, scale)
            return turned if turned.illegible < reading.illegible - 0.15 else reading
        return reading

    def _read_at(self, page: np.ndarray, angle: float, scale: float) -> Recognised:
        height, width = page.shape
        _, _, new_width, new_height = Found("", 0, 0, 2 * width, 2 * height, angle).box
        size = round(new_width), round(new_height)
        turn = cv2.getRotationMatrix2D((width / 2, height / 2), math.degrees(angle), 1)
        turn[:, 2] += (size[0] - width) / 2, (size[1] - height) / 2
        level = _cleaned(cv2.warpAffine(page, turn, size, borderMode=cv2.BORDER_REPLICATE))
        try:
            hocr = pytesseract.image_to_pdf_or_hocr(level, self._languages, LAYOUT, extension="hocr", timeout=SECONDS)
        except RuntimeError as error:
            raise InputError(f"Tesseract failed: {' '.join(str(error).split())}") from error
        back = cv2.invertAffineTransform(turn)

        def placed(word: Found) -> Found:
            x, y = (back @ (word.x, word.y, 1)).tolist()
            return word._replace(x=x, y=y, angle=word.angle + angle).moved(1 / scale)

        lines = [[placed(word) for word in line] for line in _lines(hocr) if line]
        words = [word for line in lines for word in line]
        unread = sum(len(word.text) for word in words if word.confidence < LEGIBLE)
        return Recognised(lines, unread / (sum(len(word.text) for word in words) + 10))


def _cleaned(grey: np.ndarray) -> np.ndarray:
    """The ink on white paper, without shadows or rules."""
    paper = cv2.morphologyEx(grey, cv2.MORPH_CLOSE, np.ones((2 * GLYPH_SIZE + 1,) * 2, np.uint8))
    even = cv2.divide(grey, paper, scale=255)
    for shape in ((1, 4 * GLYPH_SIZE + 1), (4 * GLYPH_SIZE + 1, 1)):
        rules = cv2.morphologyEx(even, cv2.MORPH_CLOSE, np.ones(shape, np.uint8))
        even[cv2.erode(rules, np.ones((3, 3), np.uint8)) < 170] = 255
    return even


def _direction(letters: Glyphs) -> float:
    """The angle of the lines, up to a half turn: that at which the letters fall into the sharpest rows."""
    points = letters.centres[:: len(letters.centres) // 4000 + 1]

    def sharpness(angle: float) -> float:
        across = points[:, 1] * math.cos(angle) - points[:, 0] * math.sin(angle)
        return float((np.bincount(((across - across.min()) * 3 / letters.size).astype(int)) ** 2).sum())

    return float(max(letters.direction() + np.radians(np.arange(-10, 10, 0.1)), key=sharpness))


def _lines(hocr: bytes) -> Iterator[Line]:
    for element in ElementTree.fromstring(hocr).iter():
        if "x_size" in (line := _properties(element)):
            yield [word for child in element for word in _words(child, line)]


def _words(element: ElementTree.Element, line: dict[str, list[float]]) -> Iterator[Found]:
    text, word = "".join(element.itertext()).strip(), _properties(element)
    left, top, right, bottom = word["bbox"]
    slope, offset = line.get("baseline", (0, 0))
    size = line["x_size"][0] / 0.93  # which is from the ascenders' top to the descenders' foot
    for start, end in outside_leaders(text):
        if text[start:end].strip("|_") and (word["x_wconf"][0] > 30 or len(text) > 2):  # or it is a speck
            x = left + (right - left) * (start + end) / (2 * len(text))
            baseline = min(max(line["bbox"][3] + offset + slope * (x - line["bbox"][0]), top), bottom + size / 2)
            y, width = baseline - (ASCENT - DESCENT) / 2 * size, (right - left) * (end - start) / len(text)
            yield Found(text[start:end], x, y, width, LINE_HEIGHT * size, math.atan(slope), word["x_wconf"][0] / 100)


def _properties(element: ElementTree.Element) -> dict[str, list[float]]:
    """The numbers in an hOCR title, such as "bbox 0 0 40 10; x_wconf 96"."""
    entries = (entry.split() for entry in element.get("title", "").split(";") if entry)
    wanted = ("bbox", "baseline", "x_size", "x_wconf")
    return {name: [float(value) for value in values] for name, *values in entries if name in wanted}
