"""Orders of one layout, with fields that no invoice has."""

import csv
from datetime import date, timedelta
from random import Random

from reportlab.pdfgen.canvas import Canvas

from layoutgraph.reading import ReadPage
from layoutgraph.training.corpus import LabelledDocument
from layoutgraph.words import PageWords, Word

TYPES = {"berth": "id", "sailing": "date"}


def order(number):
    """Its lines as (x, y, text), and its values. The date of sailing stands in the table too, among others."""
    rng = Random(number)
    berth, sailing = f"B{rng.randint(1000, 9999)}", date(2025, 1, 13) + timedelta(rng.randint(0, 15))
    lines = [(60, 60, "Harbour order"), (60, 100, "Berth"), (160, 100, berth)]
    lines += [(60, 124, "Sailing"), (160, 124, f"{sailing:%d.%m.%Y}"), (60, 200, "Loaded"), (260, 200, "Crates")]
    for row, offset in enumerate(rng.sample(range(3), 3)):
        lines += [(60, 220 + 20 * row, f"{sailing - timedelta(offset):%d.%m.%Y}"), (260, 220 + 20 * row, str(row + 1))]
    return lines, {"berth": berth, "sailing": str(sailing)}


def labelled(number, **more):
    lines, values = order(number)
    words = [Word(text, (x, y, x + 6 * len(text), y + 12)) for x, y, text in lines]
    pages = [ReadPage.of_words(1, PageWords(595, 842, words))]
    return LabelledDocument(f"{number}.pdf", pages, {"fields": {name: [values[name]] for name in values}} | more)


def write_orders(folder, numbers):
    folder.mkdir()
    with (folder / "values.csv").open("w", newline="") as file:
        sheet = csv.writer(file)
        sheet.writerow(["file", *TYPES])
        for number in numbers:
            lines, values = order(number)
            canvas = Canvas(str(folder / f"{number}.pdf"), invariant=True)
            for x, y, text in lines:
                canvas.drawString(x, 830 - y, text)
            canvas.save()
            sheet.writerow([f"{number}.pdf", *values.values()])
    return folder
