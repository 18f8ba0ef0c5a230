"""Scores to phrases, pairs, rows and tables. Knows nothing of invoices."""

from dataclasses import dataclass

from layoutgraph.network.runtime import ScoredPage
from layoutgraph.schema import LinkKind
from layoutgraph.structure.blocks import Block, find_blocks
from layoutgraph.structure.links import Links, phrase_links
from layoutgraph.structure.pairs import KeyValue, find_pairs
from layoutgraph.structure.phrases import Phrase, find_phrases
from layoutgraph.structure.tables import Grid, Row, find_grids, find_rows


@dataclass(frozen=True)
class Structure:
    phrases: list[Phrase]  # in reading order; every token is in one
    blocks: list[Block]  # every phrase is in one
    pairs: list[KeyValue]
    rows: list[Row]
    grids: list[Grid]
    links: dict[LinkKind, Links]

    def link_score(self, kind: LinkKind, first: Phrase, second: Phrase) -> float:
        """Two cells of a row or column that are too far apart to have been scored count as an even chance."""
        return self.links[kind].score(first, second) or self.links[kind].score(second, first) or 0.5


def read_structure(page: ScoredPage) -> Structure:
    phrases = find_phrases(page)
    links = phrase_links(page, phrases)
    rows = find_rows(phrases, links["same_row"], links["key_value"])
    blocks = find_blocks(phrases, links["continues"], rows)
    pairs = find_pairs(blocks, links["key_value"])
    return Structure(phrases, blocks, pairs, rows, find_grids(rows, links["same_column"]), links)
