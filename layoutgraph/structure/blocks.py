"""Blocks: a title, key, value or cell with all its lines."""

from dataclasses import dataclass

from layoutgraph.schema import Role
from layoutgraph.structure.links import Links
from layoutgraph.structure.phrases import Phrase
from layoutgraph.structure.tables import Row


@dataclass(frozen=True, eq=False)
class Block:
    phrases: list[Phrase]
    joints: list[tuple[Phrase, Phrase, float]]  # each later phrase with the one that it continues

    @property
    def role(self) -> Role:
        return self.phrases[0].role

    @property
    def confidence(self) -> float:
        return sum(phrase.confidence for phrase in self.phrases) / len(self.phrases)

    @property
    def tokens(self) -> list[int]:
        return [token for phrase in self.phrases for token in phrase.tokens]


def find_blocks(phrases: list[Phrase], continues: Links, rows: list[Row]) -> list[Block]:
    """Each phrase continues the nearest one above it that the network links it to, or none."""
    row_of = {phrase: row for row in rows for phrase in row.phrases}
    parents: dict[Phrase, tuple[tuple[float, float], Phrase, float]] = {}
    for first, second, score in continues:
        upper, lower = (first, second) if first.middle < second.middle else (second, first)
        score = (score + (continues.score(second, first) or score)) / 2
        if score < 0.5 or upper.role != lower.role or upper.is_level_with(lower):
            continue
        if row_of.get(upper) is row_of.get(lower):
            distance = round((lower.middle - upper.middle) / lower.height), upper.gap_across(lower)
            if lower not in parents or distance < parents[lower][0]:
                parents[lower] = distance, upper, score
    block_of: dict[Phrase, Block] = {}
    for phrase in sorted(phrases, key=lambda phrase: phrase.middle):
        if phrase in parents:
            _, upper, score = parents[phrase]
            block_of[phrase] = block_of[upper]
            block_of[phrase].joints.append((upper, phrase, score))
        else:
            block_of[phrase] = Block([], [])
    for phrase in phrases:
        block_of[phrase].phrases.append(phrase)
    return list(dict.fromkeys(block_of[phrase] for phrase in phrases))
