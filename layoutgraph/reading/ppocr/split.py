"""A line's characters, parted into words and measured against the ink."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from layoutgraph.reading.page import outside_leaders
from layoutgraph.reading.ppocr.recognise import CROP_HEIGHT, Character

CAP_HEIGHT = 0.74  # in font sizes, with the spread of the ink
USUAL_SIZE, USUAL_BASELINE = 33.0, 35.0  # of the type in a crop, in pixels

_TALL = frozenset("ABCDEFGHIJKLMNOPRSTUVWXYZ0123456789bdfhkl")
_DESCENDING = "gjpqyQ"
_FIRST_CJK = "\u2e80"


class Span(NamedTuple):
    text: str
    left: float
    right: float
    confidence: float


def split(characters: list[Character], ink: np.ndarray) -> Iterator[Span]:
    inked = ink[9:-8].max(0) > 0
    edges = np.flatnonzero(np.diff(inked, prepend=True, append=True))
    blanks = list(zip(edges[::2].tolist(), edges[1::2].tolist(), strict=True))
    places = [-CROP_HEIGHT, *(character.x for character in characters), len(inked) + CROP_HEIGHT]
    gaps = list(_gaps(places, blanks))
    marks = np.flatnonzero(inked).tolist() or [0, len(inked)]
    if gaps[0][0] == gaps[0][1] or gaps[0][1] > places[1] - 4:  # the blank found is inside the first character
        gaps[0] = 0, marks[0]
    if gaps[-1][0] == gaps[-1][1]:
        gaps[-1] = marks[-1] + 1, len(inked)
    widths = [end - start for start, end in gaps]
    usual = float(np.median(widths[1:-1])) if len(widths) > 3 else 3
    pitch = float(np.median(np.diff(places[1:-1]))) if len(characters) > 2 else CROP_HEIGHT / 2.5
    starts = [
        n for n in range(1, len(characters)) if _is_break(characters[n - 1], characters[n], widths[n], usual, pitch)
    ]
    if len(starts) == len(characters) - 1 >= 3 and all(character.text.isalpha() for character in characters):
        starts = [n for n in starts if widths[n] > 1.6 * usual]  # spaced out, as in "I N V O I C E"
    for first, stop in pairwise([0, *starts, len(characters)]):
        for start, end in outside_leaders("".join(character.text for character in characters[first:stop])):
            word = characters[first + start : first + end]
            left = max(gaps[first + start][1], word[0].x - 0.5 * CROP_HEIGHT, 0)
            right = min(gaps[first + end][0], word[-1].x + 0.5 * CROP_HEIGHT, len(inked))
            text = "".join(character.text for character in word)
            yield Span(text, left, max(right, left + 3), min(character.confidence for character in word))


def _gaps(places: list[float], blanks: list[tuple[int, int]]) -> Iterator[tuple[float, float]]:
    """Between each two places, the blank that reaches furthest between them, or else their midpoint."""
    first = 0
    for before, after in pairwise(places):
        while first < len(blanks) and blanks[first][1] <= before:
            first += 1
        best, most = ((before + after) / 2,) * 2, 0.0
        for start, end in blanks[first : first + 8]:
            if before - 2 < (start + end) / 2 < after + 2 and (inside := min(end, after) - max(start, before)) > most:
                best, most = (start, end), inside
        yield best


def _is_break(before: Character, after: Character, gap: float, usual: float, pitch: float) -> bool:
    if after.space_before > 0.5:
        return True
    if after.space_before > 0.1 and (before.text + after.text).isalnum() and gap - usual > 0.24 * pitch:
        return True
    narrow = sum(character.text in ".,:;'1Iil|!()" for character in (before, after))
    clear = gap - usual - narrow * 0.2 * pitch
    return clear > 0.65 * pitch or (after.space_before > 0.05 and clear > 0.3 * pitch)


def type_of(spans: list[Span], ink: np.ndarray) -> tuple[list[float], float]:
    """Each word's baseline and the line's font size, in the crop's pixels. The ink corrects what the strip suggests."""
    places, baselines, sizes = [], [], []
    for span in spans:
        rows = ink[:, int(span.left) : int(span.right) + 1].sum(1, dtype=int)
        letters = [letter for letter in span.text if letter.isalnum() and letter not in _DESCENDING]
        if len(letters) < 0.55 * len(span.text) or max(span.text) >= _FIRST_CJK:
            continue
        base = 29 + int((rows[27:42] + rows[28:43] - rows[29:44] - rows[30:45]).argmax())
        places.append(span.left + span.right)
        baselines.append(base)
        blank = np.flatnonzero(rows[: base - 12] <= 0.02 * rows.max())
        if len(blank) and span.text.isascii() and any(letter in _TALL for letter in letters):
            sizes.append((base - blank[-1] - 1) / CAP_HEIGHT)
    size = float(np.clip(np.median(sizes), 0.65 * USUAL_SIZE, 1.4 * USUAL_SIZE)) if sizes else USUAL_SIZE
    if not baselines:
        return [USUAL_BASELINE] * len(spans), size
    steady = np.clip(baselines, np.median(baselines) - 3, np.median(baselines) + 3)
    return np.interp([span.left + span.right for span in spans], places, steady).tolist(), size
