"""Scores to phrases, pairs, rows and tables. Knows nothing of invoices."""

from dataclasses import dataclass

from layoutgraph.network.runtime import ScoredPage
from layoutgraph.schema import LinkKind
from layoutgraph.structure.blocks import Block, find_blocks
from layoutgraph.structure.pairs import KeyValue, find_pairs
from layoutgraph.structure.phrases import Links, Phrase, find_phrases, phrase_links
from layoutgraph.structure.tables import Grid, Row, find_grids, find_rows


@dataclass(frozen=True)
class Structure:
    phrases: list[Phrase]  # in reading order; every token is in one
    blocks: list[Block]  # every phrase is in one
    pairs: list[KeyValue]
    rows: list[Row]
    grids: list[Grid]
    links: Links

    def link_score(self, kind: LinkKind, first: Phrase, second: Phrase) -> float:
        """Two cells of a row or column that are too far apart to have been scored count as an even chance."""
        scores = self.links[kind]
        return max(scores.get((first, second), 0), scores.get((second, first), 0)) or 0.5


def read_structure(page: ScoredPage) -> Structure:
    phrases = find_phrases(page)
    links = phrase_links(page, phrases)
    rows = find_rows(phrases, links)
    blocks = find_blocks(phrases, links, rows)
    pairs = find_pairs(blocks, links)
    return Structure(phrases, blocks, pairs, rows, find_grids(rows, links), links)
