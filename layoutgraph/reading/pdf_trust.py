"""Which of a PDF page's words can be believed, and which parts of the page are left to OCR."""

import ctypes
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from layoutgraph.options import Limits
from layoutgraph.reading.page import Found
from layoutgraph.reading.pdf import PdfPage, pdfium_lock
from layoutgraph.reading.pdf_text import PdfWord, pdf_words
from layoutgraph.reading.source import check_pixels
from layoutgraph.words import Box, enclosing

GLYPH_SEGMENTS = 20  # a filled path with more may be a letter; a rounded box has fewer
WORD_SEGMENTS = 80  # and a place with fewer than these holds no word
SMALLEST_PICTURE = 20, 6  # the width and height, in points, of the least legible word
MARGIN = 4  # points around a place that is left to OCR

_NO_CHARACTER = re.compile("[\x00-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd]")
_NO_WORD = re.compile(r"[A-Za-z][!\"#$%*;<=>?\[\\\]^`{|}~]+\w|[!#$%&*;<=>?@\[\\\]^`{|}~]{2}\w|[\u00a1-\u00ff]{4}")


@dataclass
class _Drawing:
    """What a page draws besides text."""

    pictures: list[Box] = field(default_factory=list)
    outlines: list[tuple[Box, int]] = field(default_factory=list)  # with their numbers of segments
    covers: list[tuple[Box, int]] = field(default_factory=list)  # with the number of text objects drawn before
    texts: dict[int, tuple[int, Any]] = field(default_factory=dict)  # by address: place in the order, and handle


def survey(page: PdfPage, limits: Limits) -> tuple[list[Found], list[Box]]:
    """The visible words that mean what they show, and the places where other text may be."""
    with pdfium_lock:
        drawing = _Drawing()
        _walk(page.page.raw, raw.FPDFPage_CountObjects, raw.FPDFPage_GetObject, page.to_shown, drawing, limits)
        words = _visible(pdf_words(page, limits), drawing, page)
    trusted, garbled = _sort_out(words)
    lettering = [box for box, segments in _bands(drawing.outlines) if segments >= WORD_SEGMENTS]
    places = [box for box, _ in _bands([(box, 0) for box in drawing.pictures + lettering + garbled])]
    return trusted, list(_legible(places, page))


def check_pictures(page: PdfPage, limits: Limits) -> None:
    """Refuse a page whose pictures are too large to draw."""
    with pdfium_lock:
        _walk(page.page.raw, raw.FPDFPage_CountObjects, raw.FPDFPage_GetObject, page.to_shown, _Drawing(), limits)


def _walk(parent: Any, count: Any, child: Any, to_shown: pdfium.PdfMatrix, drawing: _Drawing, limits: Limits) -> None:
    edges, fill, stroke = [ctypes.c_float() for _ in range(4)], ctypes.c_int(), ctypes.c_int()
    for number in range(count(parent)):
        handle = child(parent, number)
        kind = raw.FPDFPageObj_GetType(handle)
        if kind == raw.FPDF_PAGEOBJ_TEXT:
            drawing.texts[ctypes.addressof(handle.contents)] = len(drawing.texts), handle
        elif kind == raw.FPDF_PAGEOBJ_FORM:
            raw.FPDFPageObj_GetMatrix(handle, matrix := raw.FS_MATRIX())
            inner = pdfium.PdfMatrix.from_raw(matrix).multiply(to_shown)
            _walk(handle, raw.FPDFFormObj_CountObjects, raw.FPDFFormObj_GetObject, inner, drawing, limits)
        elif kind == raw.FPDF_PAGEOBJ_IMAGE or (raw.FPDFPath_GetDrawMode(handle, fill, stroke) and fill.value):
            raw.FPDFPageObj_GetBounds(handle, *edges)
            box = to_shown.on_rect(*[edge.value for edge in edges])
            if min(box[2] - box[0], box[3] - box[1]) > 4:
                drawing.covers.append((box, len(drawing.texts)))
            if kind == raw.FPDF_PAGEOBJ_IMAGE:
                raw.FPDFImageObj_GetImagePixelSize(handle, width := ctypes.c_uint(), height := ctypes.c_uint())
                check_pixels(width.value, height.value, limits)
                if width.value >= 8:
                    drawing.pictures.append(box)
            elif (segments := raw.FPDFPath_CountSegments(handle)) > GLYPH_SEGMENTS:
                drawing.outlines.append((box, segments))


def _visible(words: list[PdfWord], drawing: _Drawing, page: PdfPage) -> list[PdfWord]:
    """Pale words and words that something is drawn over are kept only if the page looks different without them."""
    if not words:
        return words
    cell = max(page.width, page.height) / 400
    drawn_over = np.zeros((401, 401), np.int32)  # for each cell, how many text objects came before its last cover
    for box, texts_before in drawing.covers:
        drawn_over[_cells(box, 1 / cell)] = texts_before
    doubtful = [
        word
        for word in words
        if word.run.pale
        or drawn_over[int(word.found.y / cell), int(word.found.x / cell)]
        > drawing.texts.get(ctypes.addressof(word.run.handle.contents), (len(drawing.texts),))[0]
    ]
    if not doubtful:
        return words
    scale = 2 / cell
    left, top, right, bottom = enclosing(word.found.box for word in doubtful)
    area = max(left, 0), max(top, 0), min(right, page.width), min(bottom, page.height)
    with_text = np.asarray(page.render(scale, area, grey=True), np.int16)
    modes = [(handle, raw.FPDFTextObj_GetTextRenderMode(handle)) for _, handle in drawing.texts.values()]
    for handle, _ in modes:
        raw.FPDFTextObj_SetTextRenderMode(handle, raw.FPDF_TEXTRENDERMODE_INVISIBLE)
    inked = np.abs(with_text - np.asarray(page.render(scale, area, grey=True))) > 8
    for handle, mode in modes:
        raw.FPDFTextObj_SetTextRenderMode(handle, mode)
    unseen = {id(word) for word in doubtful if not inked[_cells(_core(word.found, area), scale)].any()}
    return [word for word in words if id(word) not in unseen]


def _core(word: Found, area: Box) -> Box:
    """A word's box without the edges that its neighbours may reach into, measured from the corner of `area`."""
    return word._replace(height=0.65 * word.height).moved(1, -area[0], -area[1]).box


def _cells(box: Box, scale: float) -> tuple[slice, slice]:
    left, top, right, bottom = (int(min(1e6, max(0, edge * scale))) for edge in box)
    return slice(top, bottom + 1), slice(left, right + 1)


def _sort_out(words: list[PdfWord]) -> tuple[list[Found], list[Box]]:
    """Part the words that can be believed from the boxes of those whose codes say nothing of their glyphs."""
    total = Counter(word.run.font for word in words)
    odd = Counter(
        run.font
        for found, run in words
        if run.unmapped or _NO_CHARACTER.search(found.text) or _NO_WORD.search(found.text)
    )
    trusted, garbled = [], []
    for found, run in words:
        if (odd[run.font] > max(2, 0.3 * total[run.font])) or _NO_CHARACTER.search(found.text):
            if len(found.text) > 1 or total[run.font] > 20:  # a lone sign in a font of few is an icon or a bullet
                garbled.append(found.box)
        else:
            trusted.append(found)
    return trusted, garbled


def _bands(boxes: list[tuple[Box, int]]) -> list[tuple[Box, int]]:
    """Merge boxes that overlap in height, and add up their counts."""
    bands: list[tuple[Box, int]] = []
    for box, count in sorted(boxes, key=lambda item: item[0][1]):
        if bands and box[1] <= bands[-1][0][3] + 2 * MARGIN:
            bands[-1] = enclosing((bands[-1][0], box)), bands[-1][1] + count
        else:
            bands.append((box, count))
    return bands


def _legible(places: list[Box], page: PdfPage) -> Iterator[Box]:
    for left, top, right, bottom in places:
        left, top, right, bottom = max(left, 0), max(top, 0), min(right, page.width), min(bottom, page.height)
        if right - left >= SMALLEST_PICTURE[0] and bottom - top >= SMALLEST_PICTURE[1]:
            yield (
                max(left - MARGIN, 0),
                max(top - MARGIN, 0),
                min(right + MARGIN, page.width),
                min(bottom + MARGIN, page.height),
            )
