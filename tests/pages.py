"""Small labelled pages, and what the decoder makes of them when the network is never wrong."""

from itertools import count

import numpy as np

from layoutgraph.graph.lines import arrange
from layoutgraph.graph.vocabulary import VECTOR_SIZE, Vocabulary
from layoutgraph.options import Options
from layoutgraph.result import interpret
from layoutgraph.text.tokens import tokenize
from layoutgraph.training.labels import Label, LabelledPage
from layoutgraph.training.oracle import Oracle
from layoutgraph.words import PageWords, Word

VOCABULARY = Vocabulary(
    ["▁total", "▁in", "voice"],
    np.arange(3 * VECTOR_SIZE).reshape(3, -1).astype(np.int8),
    {"keys.total": ["total", "amount payable"], "keys.tax": ["tax", "total tax"], "titles.invoice": ["rechnung"]},
)
ITEM_COLUMNS = {"description": 40, "quantity": 300, "unit_price": 380, "amount": 470}


class Draft:
    """Lines are numbered from the top, and a character is 5 wide."""

    def __init__(self, kind="invoice"):
        self.kind, self.words, self.labels, self.ids = kind, [], [], count()

    def put(self, text, x, line, role="other", fields=(), **label):
        entity = next(self.ids)
        for offset, part in enumerate(text.split("\n")):
            left, top = x, 14 * (line + offset)
            for word in part.split():
                self.words.append(Word(word, (left, top, left + 5 * len(word), top + 11)))
                self.labels.append(Label(entity, role, fields=frozenset(fields), **label))
                left += 5 * len(word) + 3
        return entity

    def pair(self, key, value, line, *fields, x=330):
        self.put(value, x + 140, line, "value", fields, keys=(self.put(key, x, line, "key"),))
        return self

    def row(self, line, *cells, role="value", item=True):
        row = next(self.ids)
        for place, ((column, x), text) in enumerate(zip(ITEM_COLUMNS.items(), cells, strict=True)):
            self.put(text, x, line, role, columns=(column if item else "cell",), row=row, grid_column=place)
        return self

    def header(self, line):
        return self.row(line, "Item", "Qty", "Price", "Amount", role="column_header")

    @property
    def page(self):
        return LabelledPage(PageWords(595, 842, self.words), self.labels, self.kind)


def invoice(number="K-0042", date="14.03.2024", total="119,00 €", price="25,00"):
    draft = Draft()
    draft.put("Rechnung", 40, 1, "title")
    draft.put("Moorlicht Werkzeuge GmbH", 40, 3, fields=["seller_name"])
    draft.put("Torfweg 3\n26122 Oldenburg", 40, 4, fields=["seller_address"])
    draft.pair("Nummer:", number, 3, "invoice_number").pair("Datum:", date, 4, "invoice_date")
    draft.header(10).row(11, "Zange, isoliert\nmit Griff", "2", price, "50,00").row(13, "Feile", "5", "10,00", "50,00")
    draft.pair("Netto", "100,00", 16, "subtotal").pair("MwSt. 19%", "19,00", 17, "tax")
    return draft.pair("Gesamt", total, 18, "total")


def decode(*drafts, split=False, adjust=None, **options):
    """`adjust` may change each page's scores, given with the texts of its tokens."""
    oracle = Oracle([draft.page for draft in drafts], VOCABULARY)
    if adjust:
        texts, exact = [token.text for token in arrange(tokenize(drafts[0].page.page)).tokens], oracle.score

        def score(graph):
            adjust(scores := exact(graph), texts)
            return scores

        oracle.score = score
    documents = interpret(oracle.pages, oracle, Options(**options), "draft", split=split)
    return documents if split else documents[0]
