"""SROIE's receipts, which come as lines of text with boxes and four labelled values."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from layoutgraph.text.amounts import parse_amount
from layoutgraph.text.dates import date_readings
from layoutgraph.training.labels import Truth
from layoutgraph.words import Box, PageWords, Word, enclosing


def read_sroie(path: Path) -> Iterator[tuple[PageWords, Truth]]:
    """Each receipt of a JSON Lines file, with its values in the form that `align` takes."""
    with Path(path).open(encoding="utf-8") as records:
        for record in map(json.loads, records):
            words = [word for line in record["lines"] for word in _cut(line["text"], line["box"])]
            yield _cropped(words), {"kind": "receipt", "fields": _fields(record["values"])}


def _cut(text: str, box: Box) -> Iterator[Word]:
    """A till's letters are all equally wide."""
    left, top, right, bottom = box
    text = text.strip()
    for word in re.finditer(r"\S+", text):
        x0, x1 = (left + (right - left) * at / len(text) for at in word.span())
        yield Word(word[0], (x0, top, x1, bottom))


def _cropped(words: list[Word]) -> PageWords:
    """The images' sizes aren't given, so the page is the text with a margin."""
    left, top, right, bottom = enclosing(word.box for word in words)
    margin = 0.06 * (right - left)
    x, y = margin - left, margin - top
    moved = [Word(w.text, (w.box[0] + x, w.box[1] + y, w.box[2] + x, w.box[3] + y)) for w in words]
    return PageWords(right + x + margin, bottom + y + margin, moved)


def _fields(values: dict[str, str]) -> dict[str, str]:
    days = date_readings(values.get("date", ""))
    day = days.get("DMY") or next(iter(days.values()), None)  # the receipts are Malaysian
    fields = {
        "seller_name": values.get("company"),
        "seller_address": values.get("address"),
        "invoice_date": day,
        "total": parse_amount(values.get("total", ""), "."),
    }
    return {name: str(value) for name, value in fields.items() if value not in (None, "")}
