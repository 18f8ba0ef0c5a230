"""The heading that names the document."""

from collections.abc import Iterator, Sequence
from itertools import chain, takewhile

import numpy as np

from layoutgraph.document import Title, Value
from layoutgraph.graph.vocabulary import Vocabulary
from layoutgraph.invoice.assemble import Invoice
from layoutgraph.invoice.candidates import odds_of
from layoutgraph.invoice.sheet import Excerpt, Sheet
from layoutgraph.schema import ROLES

_FAINTEST, _LEAST_ODDS = 0.02, 0.5
_BEFORE_NUMBER = 0.15
_BILL_TITLES = ("titles.invoice", "titles.credit_note", "titles.receipt")
_PAGES = 3  # that are searched, as a covering letter may come first
_LATER_PAGE_ODDS = 0.4
# On a bill, a logo or a section's heading looks like a title too, but doesn't say what the document is.
_LISTED_ODDS, _UNLISTED_ODDS = 5.0, 0.1


def _headings(sheet: Sheet) -> Iterator[tuple[Excerpt, float]]:
    scores, tokens = sheet.scored.scores.roles[:, ROLES.index("title")], sheet.scored.layout.tokens
    phrases = {sheet.phrase_of[token] for token in np.flatnonzero(scores > _FAINTEST).tolist()}
    for block in (block for block in sheet.structure.blocks if not phrases.isdisjoint(block.phrases)):
        peak = float(scores[block.tokens].max())
        first, *rest = (token for token in block.tokens if scores[token] > 0.4 * peak)
        # What follows in brackets says which copy this is.
        yield sheet.excerpt([first, *takewhile(lambda token: not tokens[token].text.startswith("("), rest)]), peak


def _before_number(sheet: Sheet, number: Value | None) -> Iterator[tuple[Excerpt, float]]:
    """In a line such as "Facture n° 12 du 3 mai", one word is both key and title, and a word has only one role."""
    if number and number.page == sheet.read.number:
        layout, start = sheet.scored.layout, sheet.structure.phrases[number.nodes[0] - sheet.first_node].tokens.start
        first = int(layout.node_ends[layout.node[start], 0])
        if first < start:
            yield sheet.excerpt([first]), _BEFORE_NUMBER


def _listed_share(heading: Excerpt, vocabulary: Vocabulary) -> float:
    """How much of the heading the word lists know as a title."""
    texts = [heading.sheet.scored.layout.tokens[token].text for token in heading.tokens]
    titles = [number for number, concept in enumerate(vocabulary.phrases) if concept in _BILL_TITLES]
    return float(vocabulary.concepts(texts, [0] * len(texts))[:, titles].max(1, initial=0).mean())


def has_bill_title(sheets: Sequence[Sheet], vocabulary: Vocabulary) -> bool:
    headings = (heading for sheet in sheets[:_PAGES] for heading, score in _headings(sheet) if score > 0.5)
    return any(_listed_share(heading, vocabulary) > 0.6 for heading in headings)


def find_title(sheets: Sequence[Sheet], invoice: Invoice, vocabulary: Vocabulary) -> Title | None:
    best, best_odds = None, _LEAST_ODDS
    for place, sheet in enumerate(sheets[:_PAGES]):
        for heading, score in chain(_headings(sheet), _before_number(sheet, invoice.fields.get("invoice_number"))):
            odds = min(odds_of(score), odds_of(score) ** 0.5 * 2) * _LATER_PAGE_ODDS**place
            if invoice.kind != "other":
                odds *= max(_UNLISTED_ODDS, _LISTED_ODDS * _listed_share(heading, vocabulary) ** 2)
            if odds > best_odds:
                best, best_odds = heading, odds
    if best is None:
        return None
    confidence = round(best_odds / (1 + best_odds), 3)
    return Title(text=best.key_text, page=best.sheet.read.number, box=best.box, confidence=confidence)
