"""Key-value pairs: each value chooses one key, or none."""

from collections import defaultdict
from dataclasses import dataclass

from layoutgraph.structure.blocks import Block
from layoutgraph.structure.links import Links
from layoutgraph.structure.phrases import Phrase

_LEAST_LINK = 0.35


@dataclass(frozen=True, eq=False)
class KeyValue:
    key: Block
    value: Block
    confidence: float


def _distance(key: Phrase, value: Phrase) -> float:
    """Decides between keys that share a node, and so a score."""
    return key.gap_across(value) + (1e6 if key.is_level_with(value) and key.box[0] > value.box[0] else 0)


def find_pairs(blocks: list[Block], key_value: Links) -> list[KeyValue]:
    block_of = {phrase: block for block in blocks for phrase in block.phrases}
    offers: dict[Block, list[tuple[float, float, Block]]] = defaultdict(list)
    for value, key, score in key_value:
        if value.role == "value" and key.role == "key":
            # A later line may well lie beside the next key.
            weight = 1 if value is block_of[value].phrases[0] else 0.7
            if score * weight >= _LEAST_LINK:
                offers[block_of[value]].append((score * weight, -_distance(key, value), block_of[key]))
    pairs = []
    for block in filter(offers.__contains__, blocks):
        score, _, key_block = max(offers[block], key=lambda offer: offer[:2])
        pairs.append(KeyValue(key_block, block, min(score, key_block.confidence, block.confidence)))
    return pairs
