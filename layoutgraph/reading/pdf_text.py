"""The characters of a PDF page, joined into words by where they stand."""

import ctypes
import math
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

import pypdfium2.raw as raw

from layoutgraph.options import Limits
from layoutgraph.reading.page import ASCENT, DESCENT, LINE_HEIGHT, Found, outside_leaders
from layoutgraph.reading.pdf import PdfPage
from layoutgraph.reading.source import check_words

# All in font sizes.
WORD_GAP = 0.16  # a gap that parts words though no space is written
GUESSED_GAP = 0.025  # added to a gap in which PDFium, which knows the font, guesses a space
SPACE_GAP = 0.02  # a written space that leaves less than this is not seen
LETTER_SPACING = 0.75  # the widest gap between the letters of a spaced-out word
OVERPRINT = 0.12  # text printed again within this distance only makes it bold

_LONGEST_WORD = 50  # on average over a page; bounds the characters that the word limit lets through
_HIDDEN_MODES = (raw.FPDF_TEXTRENDERMODE_INVISIBLE, raw.FPDF_TEXTRENDERMODE_CLIP)
_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
_SPELLING = _LIGATURES | {0x02: "-", 0xAD: "-", 0xFFFE: "-"} | dict.fromkeys((0x200B, 0x200E, 0x200F, 0xFEFF), "")

# The binding gives a pointer object for each character, where the bare address is much quicker to compare.
_object_address = ctypes.cast(
    raw.FPDFText_GetTextObject, ctypes.CFUNCTYPE(ctypes.c_void_p, raw.FPDF_TEXTPAGE, ctypes.c_int)
)


@dataclass(slots=True)
class Run:
    """What the characters of one text object share. Directions and places are in the PDF's own space."""

    handle: Any
    font: int | None
    size: float
    cos: float
    sin: float
    baseline: float  # measured across the writing
    hidden: bool
    pale: bool
    unmapped: bool  # its font doesn't say which characters the glyphs are


class Glyph(NamedTuple):
    text: str
    start: float  # along the writing
    end: float
    gap: float  # from the glyph before, in font sizes
    run: Run


class PdfWord(NamedTuple):
    found: Found
    run: Run


def pdf_words(page: PdfPage, limits: Limits) -> list[PdfWord]:
    """The words that are drawn inside the page. Call it with the lock held."""
    text_page = page.page.get_textpage()
    try:
        check_words(text_page.count_chars() // _LONGEST_WORD, limits)
        check_words(sum(len(word) > 1 for word in text_page.get_text_range().split()), limits)  # a quick first count
        groups = []
        for chunk in _chunks(text_page.raw):
            groups += _split(chunk)
            check_words(len(groups) // 2, limits)  # letters and overprints are yet to be joined
        parts = (part for group in _join_spaced(groups) for part in _without_leaders(group))
        words = [_place(part, page) for part in parts]
    finally:
        text_page.close()
    return _once(word for word in words if 0 <= word.found.x <= page.width and 0 <= word.found.y <= page.height)


def _chunks(text_page: Any) -> Iterator[list[Glyph]]:
    """The page's characters, broken at written spaces and wherever the next one doesn't follow on in line."""
    runs: dict[int, Run] = {}
    box, chunk, spaced, guessed = raw.FS_RECTF(), list[Glyph](), False, False
    for number in range(raw.FPDFText_CountChars(text_page)):
        code = raw.FPDFText_GetUnicode(text_page, number)
        text = chr(code) if code < 0x110000 else "\ufffd"
        if text in " \r\n\t" or (code > 127 and text.isspace()):
            guessed = bool(raw.FPDFText_IsGenerated(text_page, number))
            spaced = spaced or not guessed
            continue
        if not (address := _object_address(text_page, number)):
            continue
        raw.FPDFText_GetLooseCharBox(text_page, number, box)
        run = runs.get(address) or runs.setdefault(address, _run(text_page, number, box))
        if run.hidden:
            continue
        if run.cos == 1:
            start, end = box.left, box.right
        else:
            middle = ((box.left + box.right) * run.cos + (box.top + box.bottom) * run.sin) / 2
            half = ((box.right - box.left) * abs(run.cos) + (box.top - box.bottom) * abs(run.sin)) / 2
            start, end = middle - half, middle + half
        gap = 0.0
        if chunk:
            last = chunk[-1]
            gap = max(start - last.end, last.start - end) / run.size  # either way round: some scripts run leftwards
            again = run is not last.run and text == last.text and abs(start - last.start) < OVERPRINT * run.size
            if again and _in_line(last.run, run):
                continue
            if (
                gap > LETTER_SPACING
                or (spaced and abs(gap) > SPACE_GAP)
                or (run is not last.run and _apart(last, text, gap, run))
            ):
                yield chunk
                chunk = []
        chunk.append(Glyph(text, start, end, gap + GUESSED_GAP * guessed, run))
        spaced = guessed = False
    if chunk:
        yield chunk


def _apart(last: Glyph, text: str, gap: float, run: Run) -> bool:
    """Is a new text object on another line, or printed into the last one, as by a cell that overflows?"""
    return not _in_line(last.run, run) or (gap < -0.25 and text.isalnum() and last.text.isalnum())


def _split(chunk: list[Glyph]) -> list[list[Glyph]]:
    """Part a chunk at gaps that are clearly wider than those between its letters."""
    gaps = [glyph.gap for glyph in chunk[1:]]
    if not gaps or max(gaps) <= WORD_GAP:
        return [chunk]
    short_word = chunk[0].run is chunk[1].run and (chunk[0].text + chunk[1].text).isalpha()
    tracking = max(0, sorted(gaps)[len(gaps) // 3]) if len(gaps) > 1 or short_word else 0
    starts = [number for number, gap in enumerate(gaps, 1) if gap > tracking + WORD_GAP]
    return [chunk[start:end] for start, end in pairwise([0, *starts, len(chunk)])]


def _run(text_page: Any, number: int, box: Any) -> Run:
    handle, matrix = raw.FPDFText_GetTextObject(text_page, number), raw.FS_MATRIX()
    raw.FPDFText_GetMatrix(text_page, number, matrix)
    stated = raw.FPDFText_GetFontSize(text_page, number)
    length = math.copysign(math.hypot(matrix.a, matrix.b) or 1, stated)
    cos, sin = matrix.a / length, matrix.b / length
    size = abs(stated * (matrix.d * cos - matrix.c * sin))
    drawn = abs((box.top - box.bottom) * cos) + abs((box.right - box.left) * sin)
    if drawn > 3 * size or size > 12 * drawn > 0:  # a bitmap font is in units of its own
        size = drawn
    x, y = ctypes.c_double(), ctypes.c_double()
    raw.FPDFText_GetCharOrigin(text_page, number, x, y)
    red, green, blue, alpha = colour = [ctypes.c_uint(255) for _ in range(4)]
    raw.FPDFText_GetFillColor(text_page, number, *colour)
    return Run(
        handle,
        font=ctypes.cast(raw.FPDFTextObj_GetFont(handle), ctypes.c_void_p).value,
        size=size,
        cos=cos,
        sin=sin,
        baseline=y.value * cos - x.value * sin,
        hidden=raw.FPDFTextObj_GetTextRenderMode(handle) in _HIDDEN_MODES or not 0.5 < size < 1e5,
        pale=min(red.value, green.value, blue.value) > 235 or alpha.value < 20,
        unmapped=raw.FPDFText_HasUnicodeMapError(text_page, number) == 1,
    )


def _in_line(one: Run, other: Run) -> bool:
    same_way = one.cos * other.cos + one.sin * other.sin > 0.99
    return same_way and abs(one.baseline - other.baseline) < 0.45 * max(one.size, other.size)


def _join_spaced(groups: list[list[Glyph]]) -> Iterator[list[Glyph]]:
    """Join the likes of "I N V O I C E": three or more lone characters at close, even gaps."""
    letters: list[Glyph] = []
    for group in [*groups, []]:
        if letters and not (len(group) == 1 and _continues(letters, group[0])):
            yield from [letters] if len(letters) > 2 else ([letter] for letter in letters)
            letters = []
        if len(group) == 1:
            letters.append(group[0])
        elif group:
            yield group


def _continues(letters: list[Glyph], glyph: Glyph) -> bool:
    gap, size = glyph.start - letters[-1].end, glyph.run.size
    even = len(letters) < 2 or abs(gap - (letters[1].start - letters[0].end)) < 0.17 * size
    return even and 0 < gap < LETTER_SPACING * size and _in_line(letters[-1].run, glyph.run)


def _without_leaders(glyphs: list[Glyph]) -> Iterator[list[Glyph]]:
    for start, end in outside_leaders("".join([glyph.text for glyph in glyphs])):
        yield glyphs[start:end]


def _place(glyphs: list[Glyph], page: PdfPage) -> PdfWord:
    run = glyphs[len(glyphs) // 2].run
    start, end = min(glyphs[0].start, glyphs[-1].start), max(glyphs[0].end, glyphs[-1].end)
    bearing = min(0.04 * run.size, (end - start) / 4)  # the usual white between a glyph's ink and its edge
    along, across = (start + end) / 2, run.baseline + (ASCENT - DESCENT) / 2 * run.size
    shown = page.to_shown
    x, y = shown.on_point(along * run.cos - across * run.sin, along * run.sin + across * run.cos)
    angle = math.atan2(shown.b * run.cos + shown.d * run.sin, shown.a * run.cos + shown.c * run.sin)
    text = "".join([glyph.text for glyph in glyphs])
    if not (text.isascii() and text.isprintable()):
        paired = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        text = unicodedata.normalize("NFC", paired.translate(_SPELLING))
    return PdfWord(Found(text, x, y, end - start - 2 * bearing, LINE_HEIGHT * run.size, angle), run)


def _once(words: Iterator[PdfWord]) -> list[PdfWord]:
    """Leave out words that are printed over themselves."""
    kept, places = [], dict[tuple[str, int], list[Found]]()
    for word in words:
        found, reach = word.found, 1.5 * OVERPRINT * word.run.size
        row = int(found.y // 4)
        twins = (twin for near in (row - 1, row, row + 1) for twin in places.get((found.text, near), ()))
        if found.text and not any(abs(twin.x - found.x) < reach and abs(twin.y - found.y) < reach for twin in twins):
            places.setdefault((found.text, row), []).append(found)
            kept.append(word)
    return kept
