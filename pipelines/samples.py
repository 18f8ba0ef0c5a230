"""Makes the samples in assets/: an invented invoice as a PDF and as a scan, and the picture of its graph.

python pipelines/samples.py
"""

import io
from decimal import Decimal
from pathlib import Path

import numpy as np
import pypdfium2
from PIL import Image, ImageFilter
from reportlab.lib.colors import HexColor
from reportlab.pdfgen.canvas import Canvas

from layoutgraph.cli import main

ASSETS = Path(__file__).parents[1] / "assets"
WIDTH, HEIGHT, LEFT, RIGHT = 595, 842, 52, 543
INK, FAINT, BRAND, WASH = "#1c2430", "#4d5866", "#17494d", "#e9f0ef"
DETAILS = {
    "Invoice number": "AF-2026-0417",
    "Invoice date": "12 March 2026",
    "Due date": "11 April 2026",
    "Purchase order": "PO-88213",
}
ITEMS = [
    (["Oak shelf board, 1200 x 300 mm"], 12, "38.50"),
    (["Brass wall bracket, brushed"], 24, "7.25"),
    (["Walnut counter top, cut to size and", "finished with two coats of oil"], 1, "640.00"),
    (["Linen pendant lamp, 45 cm"], 4, "86.00"),
    (["Fitting on site, hours"], 6, "45.00"),
]


class Sheet:
    """A canvas whose origin is top left."""

    def __init__(self, file: io.BytesIO) -> None:
        self.canvas = Canvas(file, (WIDTH, HEIGHT), invariant=True)

    def text(
        self,
        x: float,
        y: float,
        text: str,
        size: float = 10.5,
        colour: str = INK,
        bold: bool = False,
        right: bool = False,
    ) -> None:
        self.canvas.setFont("Helvetica-Bold" if bold else "Helvetica", size)
        self.canvas.setFillColor(HexColor(colour))
        (self.canvas.drawRightString if right else self.canvas.drawString)(x, HEIGHT - y, text)

    def lines(self, x: float, y: float, lines: list[str]) -> None:
        for row, line in enumerate(lines):
            self.text(x, y + 18 * row, line)

    def block(self, left: float, top: float, right: float, height: float, colour: str) -> None:
        self.canvas.setFillColor(HexColor(colour))
        self.canvas.rect(left, HEIGHT - top - height, right - left, height, stroke=False, fill=True)


def heading(sheet: Sheet) -> None:
    sheet.text(LEFT, 78, "Alderfen Joinery Ltd", 19, BRAND, bold=True)
    sheet.lines(LEFT, 104, ["14 Coopers Yard", "Norwich NR3 9ZZ", "United Kingdom"])
    sheet.text(RIGHT, 82, "INVOICE", 28, BRAND, bold=True, right=True)
    sheet.text(LEFT, 196, "Bill to", colour=FAINT, bold=True)
    sheet.lines(LEFT, 218, ["Marrowgate Coffee House Ltd", "82 Lantern Street", "Leeds LS2 9ZZ"])
    for row, (key, value) in enumerate(DETAILS.items()):
        sheet.text(292, 196 + 22 * row, key, colour=FAINT)
        sheet.text(396, 196 + 22 * row, value, bold=True)


def table(sheet: Sheet) -> None:
    def row(y: float, description: str, numbers: list[str], bold: bool = False) -> None:
        sheet.text(LEFT + 10, y, description, bold=bold)
        for x, number in zip((358, 448, RIGHT - 10), numbers, strict=True):
            sheet.text(x, y, number, bold=bold, right=True)

    sheet.block(LEFT, 304, RIGHT, 28, WASH)
    row(322, "Description", ["Qty", "Unit price", "Amount"], bold=True)
    y, subtotal = 356, Decimal(0)
    for lines, quantity, price in ITEMS:
        amount = quantity * Decimal(price)
        subtotal += amount
        row(y, lines[0], [str(quantity), price, f"{amount:,}"])
        sheet.lines(LEFT + 10, y + 18, lines[1:])
        y += 18 * len(lines) + 15
        sheet.block(LEFT, y - 21, RIGHT, 0.5, "#c9d1d6")
    sheet.block(322, y + 46, RIGHT, 30, WASH)
    totals = [("Subtotal", subtotal, 8), ("VAT 20%", subtotal / 5, 32), ("Total", subtotal * 6 / 5, 65)]
    for key, amount, down in totals:
        last = key == "Total"
        sheet.text(332, y + down, key, 12 if last else 10.5, bold=last)
        sheet.text(RIGHT - 10, y + down, f"£{amount:,.2f}", 12 if last else 10.5, bold=last, right=True)


def footing(sheet: Sheet) -> None:
    # The IBAN is the standard's own example, and belongs to nobody.
    details = {"Payment terms": "30 days net", "IBAN": "GB82 WEST 1234 5698 7654 32", "VAT number": "GB 999 9999 73"}
    for row, (key, value) in enumerate(details.items()):
        sheet.text(LEFT, 676 + 22 * row, key, colour=FAINT)
        sheet.text(LEFT + 104, 676 + 22 * row, value)
    sheet.block(LEFT, 764, RIGHT, 1, BRAND)
    sheet.text(LEFT, 786, "Thank you for your order.", 9.5, FAINT)
    sheet.text(RIGHT, 786, "accounts@alderfen.example", 9.5, FAINT, right=True)


def invoice() -> bytes:
    sheet = Sheet(file := io.BytesIO())
    for part in (heading, table, footing):
        part(sheet)
    sheet.canvas.save()
    return file.getvalue()


def scanned(pdf: bytes) -> Image.Image:
    """The page at 170 dpi: grey, a little askew, soft and grainy."""
    page = pypdfium2.PdfDocument(pdf)[0].render(170 / 72).to_pil().convert("L")
    page = page.rotate(0.35, Image.Resampling.BICUBIC, fillcolor=255).filter(ImageFilter.GaussianBlur(0.5))
    ink = 255 - np.asarray(page, float)
    grain = np.random.default_rng(0).normal(1, 0.07, ink.shape)
    return Image.fromarray((252 - ink * grain).clip(0, 255).astype(np.uint8) // 4 * 4)


if __name__ == "__main__":
    (ASSETS / "sample-invoice.pdf").write_bytes(pdf := invoice())
    scanned(pdf).save(ASSETS / "sample-invoice.png", optimize=True, dpi=(170, 170))
    main(["draw", str(ASSETS / "sample-invoice.png"), "-o", str(ASSETS / "graph.png")])
