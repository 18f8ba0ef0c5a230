"""A small invoice with known places, as a PDF or as pixels, and checks of what was read from it."""

from functools import cache
from io import BytesIO

import numpy as np
import pikepdf
import pypdfium2
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase.pdfmetrics import stringWidth
from reportlab.pdfgen.canvas import Canvas

from layoutgraph.options import Options
from layoutgraph.reading import Reader, load

WIDTH, HEIGHT, SIZE = 420, 220, 11
ROWS = [
    ["Harbour Supplies Limited", "", "R-2041"],
    ["Description of the goods", "Qty", "Amount"],
    ["Copper pipe and brackets", "7", "184.50"],
    ["Pressure valve with gauge", "2", "1,096.00"],
    ["Delivery to the workshop", "1", "35.20"],
    ["Total amount to be paid", "", "1,315.70"],
]
CELLS = [
    (text, x, 40 + 28 * n) for n, row in enumerate(ROWS) for text, x in zip(row, (30, 250, 330), strict=True) if text
]
LINES = [" ".join(filter(None, row)) for row in ROWS]


def write(canvas, cells=CELLS, **style):
    for text, x, baseline in cells:
        canvas.drawString(x, HEIGHT - baseline, text, **style)


def pdf(*pages):
    """A PDF with a page for each function of a canvas."""
    canvas = Canvas(out := BytesIO(), pagesize=(WIDTH, HEIGHT), invariant=True)
    for draw in pages or [write]:
        canvas.setFont("Helvetica", SIZE)
        draw(canvas)
        canvas.showPage()
    canvas.save()
    return out.getvalue()


def edited(data, matrix="1 0 0 1 0 0", encryption=False, **entries):
    with pikepdf.open(BytesIO(data)) as document:
        document.pages[0].contents_add(f"{matrix} cm\n".encode(), prepend=True)
        for key, value in entries.items():
            document.pages[0].obj[f"/{key}"] = value
        document.save(out := BytesIO(), encryption=encryption)
    return out.getvalue()


def scan(data=None, scale=2.5):
    with pypdfium2.PdfDocument(data or pdf()) as document:
        return document[0].render(scale=scale).to_pil().convert("L")


def paste(canvas, image):
    canvas.drawImage(ImageReader(image), 0, 0, WIDTH, HEIGHT)


def encoded(image, kind="PNG", **options):
    image.save(out := BytesIO(), kind, **options)
    return out.getvalue()


@cache
def reader(**options):
    return Reader(Options(threads=1, **options))


def read(source, **options):
    return list(reader(**options).read(load(source, Options(**options).limits)))


def lines_of(page):
    """The page's text, row by row: words are in one row only if they are level to a third of their height."""
    rows = []
    for word in sorted(page.upright.words, key=lambda word: word.box[1] + word.box[3]):
        _, top, _, bottom = word.box
        if not rows or (top + bottom - rows[-1][0].box[1] - rows[-1][0].box[3]) / 2 > (bottom - top) / 3:
            rows.append([])
        rows[-1].append(word)
    return [" ".join(word.text for word in sorted(row, key=lambda word: word.box)) for row in rows]


def true_box(text):
    x, baseline = next((x, baseline) for cell, x, baseline in CELLS if cell == text)
    return np.array([x, baseline - 0.92 * SIZE, x + stringWidth(text, "Helvetica", SIZE), baseline + 0.23 * SIZE])


def shown_box(page, text):
    return np.array(next(box for word, box in zip(page.upright.words, page.shown, strict=True) if word.text == text))
