"""Find where, in a file of several invoices, each one begins."""

from collections.abc import Sequence

from rapidfuzz.distance import Levenshtein

from layoutgraph.invoice.assemble import mentions_of
from layoutgraph.invoice.sheet import Sheet
from layoutgraph.network.config import ModelConfig
from layoutgraph.text.tokens import fold


def _stated(name: str, sheet: Sheet, config: ModelConfig) -> str | None:
    mentions = mentions_of(name, [sheet], config)
    return fold(mentions[0].excerpt.text) if mentions and mentions[0].score > 0.6 else None


def first_pages(sheets: Sequence[Sheet], config: ModelConfig) -> list[int]:
    """The page numbers at which further invoices begin.

    A page begins one if it looks like a first page and its number is another, or, without numbers, its total is.
    """
    firsts: list[int] = []
    number = total = None
    for sheet in sheets if len(sheets) > 1 else ():
        own_number, own_total = _stated("invoice_number", sheet, config), _stated("total", sheet, config)
        opens = float(sheet.scored.scores.opens[0])
        other_total = bool(total and own_total and total != own_total)
        if number and own_number:
            # Consecutive numbers differ in one digit, as misread ones do: then the last invoice must have ended.
            distance = Levenshtein.distance(number, own_number)
            begins = (distance > 0 and other_total) or (
                opens > 0.5 and (distance > 1 or (distance == 1 and bool(total)))
            )
        else:
            begins = opens > 0.9 and other_total
        if begins:
            firsts.append(sheet.read.number)
            number = total = None
        number, total = number or own_number, own_total or total
    return firsts
