"""The way from a loaded file to its pages' words."""

import math
import threading
from collections.abc import Iterator
from typing import Literal

import numpy as np
from PIL import Image

from layoutgraph.errors import SetupError
from layoutgraph.options import Options
from layoutgraph.reading.engine import Engine, Recognised
from layoutgraph.reading.images import ImagePage, image_pages, is_image
from layoutgraph.reading.page import Found, Line, ReadPage
from layoutgraph.reading.pdf import PdfPage, is_pdf, pdf_pages
from layoutgraph.reading.pdf_trust import check_pictures, survey
from layoutgraph.reading.source import Loaded, check_words
from layoutgraph.reading.straighten import straighten
from layoutgraph.words import Box
from layoutgraph.workers import available_cores

PAGE_PIXELS = 4.5e6  # a PDF page is drawn for OCR with this many: A4 at 215 dpi
MOST_ILLEGIBLE = 0.25  # of a page's text, before it is worth a warning
PICTURE_CONFIDENCE = 0.6  # logos and photographs give stray characters; a word in them must be surer than this


class Reader:
    """Reads documents. Thread-safe; the OCR engine is loaded when a page first needs it."""

    def __init__(self, options: Options) -> None:
        self._options = options
        self._engine: Engine | None = None
        self._loading = threading.Lock()
        if options.ocr == "tesseract":
            from layoutgraph.reading.tesseract import Tesseract

            self._engine = Tesseract(options.ocr_lang or "eng")
        elif options.ocr != "ppocr":
            raise SetupError(f"unknown OCR engine {options.ocr!r}: choose ppocr or tesseract")
        elif options.ocr_lang:
            raise SetupError("--ocr-lang chooses Tesseract's languages, so it needs --ocr tesseract")

    def read(self, loaded: Loaded) -> Iterator[ReadPage]:
        for number, page in enumerate(_pages(loaded, self._options), 1):
            yield self._read_pdf(number, page) if isinstance(page, PdfPage) else self._read_image(number, page)

    def _read_image(self, number: int, page: ImagePage) -> ReadPage:
        lines, illegible = self._ocr(np.asarray(page.pixels))
        scale = max(page.width / page.pixels.width, page.height / page.pixels.height)
        lines = [[word.moved(scale) for word in line] for line in lines]
        size = page.pixels.width * scale, page.pixels.height * scale
        return self._finish(number, page, size, [], Recognised(lines, illegible))

    def _read_pdf(self, number: int, page: PdfPage) -> ReadPage:
        if self._options.force_ocr:
            check_pictures(page, self._options.limits)
            typed, places = list[Found](), [(0.0, 0.0, page.width, page.height)]
        else:
            typed, places = survey(page, self._options.limits)
        check_words(len(typed), self._options.limits)
        area = page.width * page.height
        scale = min(math.sqrt(PAGE_PIXELS / area), 20_000 / max(page.width, page.height))
        lines, illegible = list[Line](), 0.0
        for place in places:
            left, top, right, bottom = place
            pixels = _without(typed, np.array(page.render(scale, place)), place, scale)
            share = (right - left) * (bottom - top) / area
            seen = self._ocr(pixels, share)
            lines += [[word.moved(1 / scale, left, top) for word in line] for line in seen.lines]
            illegible = max(illegible, seen.illegible if share > 0.3 else 0)
        if len(typed) > sum(map(len, lines)):
            lines = [line for line in lines if _is_lettering(line)]
        return self._finish(number, page, (page.width, page.height), typed, Recognised(lines, illegible))

    def _ocr(self, pixels: np.ndarray, share: float = 1) -> Recognised:
        if np.ptp(pixels[..., 1] if pixels.ndim == 3 else pixels) < 16:
            return Recognised([], 0)
        with self._loading:
            if self._engine is None:
                from layoutgraph.reading.ppocr import PPOCR

                self._engine = PPOCR(self._options.threads or available_cores(), self._options.limits)
        return self._engine.read(pixels, share)

    def _finish(
        self, number: int, page: PdfPage | ImagePage, size: tuple[float, float], typed: list[Found], seen: Recognised
    ) -> ReadPage:
        """`size` is that of the page in the words' own units, which differs from it only if pixels aren't square."""
        check_words(len(typed) + sum(map(len, seen.lines)), self._options.limits)
        rotation, upright, words = straighten(typed, seen.lines, *size)
        limit = np.array([page.width, page.height] * 2)
        shown = (np.array([word.box for word in words]).reshape(-1, 4) * limit / (size * 2)).clip(0, limit)
        source: Literal["ocr", "pdf", "mixed"] = "ocr" if not typed else "mixed" if seen.lines else "pdf"
        warnings = (self._illegible(number),) if seen.illegible > MOST_ILLEGIBLE else ()
        unit: Literal["pt", "px"] = "pt" if isinstance(page, PdfPage) else "px"
        boxes = [(left, top, right, bottom) for left, top, right, bottom in shown.round(2).tolist()]
        return ReadPage(number, page.width, page.height, unit, rotation, source, upright, boxes, warnings)

    def _illegible(self, number: int) -> str:
        return (
            f"much of the text on page {number} could not be read: it is unclear, or in a script that the OCR engine "
            "doesn't know (for Cyrillic, Arabic and others, use --ocr tesseract --ocr-lang LANGUAGE)"
        )


def page_images(loaded: Loaded, options: Options, longest_side: int = 1600) -> Iterator[Image.Image]:
    """Each page as a viewer shows it, in RGB. Images smaller than `longest_side` keep their size."""
    for page in _pages(loaded, options):
        scale = longest_side / max(page.width, page.height)
        if isinstance(page, PdfPage):
            check_pictures(page, options.limits)
            yield page.render(scale * (1 - 1e-9))
        else:
            width, height = (max(1, round(side * min(scale, 1))) for side in (page.width, page.height))
            yield page.pixels.resize((width, height), Image.Resampling.LANCZOS, reducing_gap=2).convert("RGB")


def _pages(loaded: Loaded, options: Options) -> Iterator[PdfPage | ImagePage]:
    content = loaded.content
    if isinstance(content, bytes) and not is_image(content) and is_pdf(content):
        return pdf_pages(content, options)
    return image_pages(content, options.limits)


def _without(typed: list[Found], pixels: np.ndarray, place: Box, scale: float) -> np.ndarray:
    """Paint out the words that are known already, in the colour around them."""
    for word in typed:
        left, top, right, bottom = word.box
        if right < place[0] or left > place[2] or bottom < place[1] or top > place[3]:
            continue
        if abs(math.sin(2 * word.angle)) < 0.05:  # the box of a slanted watermark would hide much else
            left, top, right, bottom = (
                max(0, round(edge)) for edge in word.moved(scale, -place[0] * scale, -place[1] * scale).box
            )
            patch = pixels[top : bottom + 1, max(0, left - 2) : right + 3]
            if patch.size:
                patch[:] = np.median(patch[(0, -1), ::3], axis=(0, 1))
    return pixels


def _is_lettering(line: Line) -> bool:
    sure = sum(len(word.text) for word in line if word.confidence > PICTURE_CONFIDENCE)
    return sure >= max(2, sum(len(word.text) for word in line) / 3)
