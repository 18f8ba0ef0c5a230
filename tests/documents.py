"""Inputs and results made by hand, for the tests of everything above the extractor."""

import io
from datetime import date
from decimal import Decimal
from pathlib import Path

from reportlab.pdfgen.canvas import Canvas

from layoutgraph.document import Document, Link, Node, Page, Value

ROOT = Path(__file__).parents[1]
SAMPLE = ROOT / "assets" / "sample-invoice.pdf"


def pdf(*marks, password=None):
    """A tiny born-digital invoice a page. Each is known by its mark, which is its number."""
    canvas = Canvas(file := io.BytesIO(), invariant=True, encrypt=password)
    for mark in marks:
        for row, line in enumerate(["Invoice", f"Invoice number: {mark}", "Date: 2026-03-12", "Total: 119.00 EUR"]):
            canvas.drawString(60, 760 - 24 * row, line)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def write_pdfs(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(pdf(name))
    return folder


def text_of(document):
    return " ".join(node.text for page in document.pages for node in page.nodes)


def result(source="a.pdf", *, number="0042", seller="Alderfen Joinery Ltd", **changes):
    """A result whose boxes fit the sample invoice."""
    phrases = [
        ("INVOICE", (420, 56, 543, 88), "title"),
        (seller, (52, 60, 240, 82), "value"),
        ("Invoice number", (292, 186, 364, 199), "key"),
        (number, (396, 186, 466, 199), "value"),
        ("14 Coopers Yard", (52, 94, 132, 107), "value"),
        ("Norwich NR3 9ZZ", (52, 112, 138, 125), "value"),
        ("Amount", (492, 312, 533, 325), "column_header"),
        ("462.00", (500, 346, 533, 359), "value"),
    ]
    nodes = [Node(id=i, text=text, box=box, role=role, confidence=1) for i, (text, box, role) in enumerate(phrases)]
    links = [Link(source=2, target=3, kind="key_value", confidence=1)]

    def printed(node, value, **more):
        return Value(value=value, text=nodes[node].text, page=1, box=nodes[node].box, nodes=[node], **more)

    parts = {
        "source": source,
        "sha256": source.encode().hex(),
        "kind": "invoice",
        "fields": {
            "invoice_number": printed(3, number, type="id", key="Invoice number"),
            "seller_name": printed(1, seller, confidence=0.5),
            "invoice_date": Value(value=date(2026, 3, 12), type="date", derived=True),
            "total": Value(value=Decimal("-1234.50"), type="amount", derived=True),
        },
        "line_items": [{"amount": printed(7, Decimal("462.00"), type="amount", key="Amount")}],
        "needs_review": False,
        "pages": [Page(number=1, width=595, height=842, unit="pt", text_source="pdf", nodes=nodes, links=links)],
    }
    return Document(**parts | changes)
