"""Opening PDFs and drawing their pages. PDFium isn't thread-safe, so all use of it is inside `pdfium_lock`."""

import math
import threading
from collections.abc import Iterator

import pypdfium2 as pdfium
import pypdfium2.raw as raw
from PIL import Image

from layoutgraph.errors import InputError, PasswordError
from layoutgraph.options import Options
from layoutgraph.reading.source import check_pages
from layoutgraph.words import Box

pdfium_lock = threading.RLock()

_WITHOUT_TEXT = (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP, raw.FPDF_ANNOT_HIGHLIGHT, raw.FPDF_ANNOT_TEXT)


def is_pdf(data: bytes) -> bool:
    return b"%PDF-" in data[:1024]


class PdfPage:
    """One open page. Boxes are in points, in the page as a viewer shows it: cropped, rotated, origin top left."""

    def __init__(self, page: pdfium.PdfPage) -> None:
        self.page = page
        self.width, self.height = page.get_size()
        if not (1 <= self.width < 1e6 and 1 <= self.height < 1e6):
            raise InputError("the PDF is damaged (a page has an impossible size)")
        left, bottom, right, top = page.get_bbox()
        self.to_shown = pdfium.PdfMatrix(
            *{
                0: (1, 0, 0, -1, -left, top),
                90: (0, 1, 1, 0, -bottom, -left),
                180: (-1, 0, 0, 1, right, -bottom),
                270: (0, -1, -1, 0, top, right),
            }[page.get_rotation()]
        )

    def render(self, scale: float, box: Box | None = None, grey: bool = False) -> Image.Image:
        """Draw the page, or the part of it in `box`, with `scale` pixels to a point."""
        left, top, right, bottom = (edge * scale for edge in box or (0, 0, self.width, self.height))
        size = max(1, math.ceil(right - left)), max(1, math.ceil(bottom - top))
        with pdfium_lock:
            kind = raw.FPDFBitmap_Gray if grey else raw.FPDFBitmap_BGR
            bitmap = pdfium.PdfBitmap.new_native(*size, kind)
            try:
                bitmap.fill_rect((255, 255, 255, 255), 0, 0, *size)
                whole = round(self.width * scale), round(self.height * scale)
                raw.FPDF_RenderPageBitmap(bitmap, self.page, -round(left), -round(top), *whole, 0, raw.FPDF_ANNOT)
                return bitmap.to_pil().copy()
            finally:
                bitmap.close()


def pdf_pages(data: bytes, options: Options) -> Iterator[PdfPage]:
    """Each page in turn; it is closed when the next is asked for."""
    with pdfium_lock:
        document = _open(data, options.password)
    try:
        with pdfium_lock:
            check_pages(count := len(document), options.limits)
            if document.get_formtype() == raw.FORMTYPE_ACRO_FORM:
                document.init_forms()
        for index in range(count):
            with pdfium_lock:
                page = PdfPage(_flattened(document, index))
            yield page
            with pdfium_lock:
                page.page.close()
    except pdfium.PdfiumError as error:
        raise InputError("the PDF is damaged (a page cannot be loaded)") from error
    finally:
        with pdfium_lock:
            document.close()


def _open(data: bytes, password: str | None) -> pdfium.PdfDocument:
    try:
        return pdfium.PdfDocument(data, password=password)
    except pdfium.PdfiumError as error:
        if error.err_code == raw.FPDF_ERR_SECURITY:
            raise PasswordError("the PDF is locked by a method other than a password") from error
        if error.err_code != raw.FPDF_ERR_PASSWORD:
            raise InputError("the PDF is damaged, cut short or without pages") from error
        if not password:
            raise PasswordError("the PDF needs a password: give --password or set LAYOUTGRAPH_PASSWORD") from error
    try:  # one password serves a whole batch, in which some files are locked against editing only
        return _open(data, None)
    except PasswordError:
        raise PasswordError("the password for the PDF is wrong") from None


def _flattened(document: pdfium.PdfDocument, index: int) -> pdfium.PdfPage:
    """Load a page with its form values and stamps made part of its content, where their text can be reached."""
    page = document[index]
    for number in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, number)
        kind = raw.FPDFAnnot_GetSubtype(annotation)
        raw.FPDFPage_CloseAnnot(annotation)
        if kind not in _WITHOUT_TEXT:
            raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY)
            page.close()
            return document[index]
    return page
