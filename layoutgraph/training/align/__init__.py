"""Turn labels that give a document's values into labels on its words. What the values don't settle is masked."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from layoutgraph.schema import FIELDS, KINDS, ValueType
from layoutgraph.training.align.fields import label_fields
from layoutgraph.training.align.items import find_rows
from layoutgraph.training.align.meanings import plain_meanings
from layoutgraph.training.align.pairs import label_optional_pairs, label_pairs, label_title
from layoutgraph.training.align.search import Search
from layoutgraph.training.align.sheet import Position, Sheet, doubt
from layoutgraph.training.align.table import doubt_other_tables, label_cells, label_rest
from layoutgraph.training.align.truth import answers
from layoutgraph.training.labels import LabelledPage, Truth
from layoutgraph.words import PageWords

__all__ = ["Alignment", "align"]


@dataclass(frozen=True)
class Alignment:
    pages: list[LabelledPage]  # their words are the tokens of `tokenize`
    missing: list[str]  # the fields whose value is labelled but wasn't found
    mentions: dict[str, list[list[Position]]]  # wherever each field's value stands, whether or not it states the field


def align(pages: Sequence[PageWords], truth: Truth, field_types: Mapping[str, ValueType] = FIELDS) -> Alignment:
    """Label a document's words by `truth`, the content of its label file. Any part of that may be absent."""
    sheet = Sheet(pages)
    search = Search(sheet)
    items, pairs = truth.get("line_items"), truth.get("pairs")

    # Items come first: a description holds a row in place, while a pair's "Total" could be a column's header.
    rows = find_rows(search, items or [])
    if items is not None:
        label_cells(sheet, rows)
    label_pairs(search, pairs or [])
    label_rest(search, items or [], rows)
    label_optional_pairs(search, truth.get("optional_pairs") or [])
    missing = label_fields(search, truth, field_types)
    titles = answers(truth.get("title"))
    if not label_title(search, titles) and (titles or "title" not in truth):
        doubt(spot for phrase in sheet.phrases if plain_meanings("titles", phrase.text) for spot in phrase)

    if pairs is not None:
        doubt_other_tables(sheet)
        for spot in sheet.spots:
            if spot.role is None and not spot.in_doubt:
                spot.role, spot.keys = "other", ()
    kind = truth["kind"] if truth.get("kind") in KINDS else None
    return Alignment(sheet.labelled(kind), missing, sheet.mention_positions())
