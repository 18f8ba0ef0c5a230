"""Phrases, the words of one line that belong together, and the network's links between them."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from layoutgraph.network.runtime import ScoredPage
from layoutgraph.schema import LINKS, ROLES, LinkKind, Role
from layoutgraph.text.tokens import join_tokens
from layoutgraph.words import Box

_FAINT = 0.02  # a key or a continuation under this is not worth a look
_NEARBY = 4  # phrases of one long node are linked only to so many that follow


@dataclass(frozen=True, eq=False, slots=True)
class Phrase:
    index: int
    tokens: range
    text: str
    box: Box  # in the upright page
    role: Role
    confidence: float
    roles: np.ndarray  # the mean over its words
    columns: np.ndarray  # likewise

    @property
    def height(self) -> float:
        return self.box[3] - self.box[1]

    @property
    def middle(self) -> float:
        return (self.box[1] + self.box[3]) / 2

    def is_level_with(self, other: "Phrase") -> bool:
        return abs(self.middle - other.middle) < 0.5 * max(self.height, other.height)

    def gap_across(self, other: "Phrase") -> float:
        """Negative where one stands over the other."""
        return max(self.box[0] - other.box[2], other.box[0] - self.box[2])


# For each kind, the probability of a link from the first phrase to the second.
Links = dict[LinkKind, dict[tuple[Phrase, Phrase], float]]


def find_phrases(page: ScoredPage) -> list[Phrase]:
    layout, scores = page.layout, page.scores
    before = layout.beside[:, 0]
    same_role = np.sqrt(scores.roles * scores.roles[before]).sum(1)
    starts = np.flatnonzero((before == np.arange(len(before))) | (scores.joins * same_role < 0.45))
    ends = np.append(starts[1:], len(before))
    roles, columns = (
        np.add.reduceat(head, starts) / (ends - starts)[:, None] for head in (scores.roles, scores.columns)
    )
    corners = np.minimum.reduceat(layout.boxes[:, :2], starts), np.maximum.reduceat(layout.boxes[:, 2:], starts)
    parts = zip(starts.tolist(), ends.tolist(), np.hstack(corners).tolist(), roles.argmax(1).tolist(), strict=True)
    return [
        Phrase(
            index=index,
            tokens=range(start, end),
            text=join_tokens(layout.tokens[start:end]),
            box=tuple(box),
            role=ROLES[role],
            confidence=float(roles[index, role]),
            roles=roles[index],
            columns=columns[index],
        )
        for index, (start, end, box, role) in enumerate(parts)
    ]


def phrase_links(page: ScoredPage, phrases: list[Phrase]) -> Links:
    """Hand the links between nodes down to their phrases. Mostly, a node is one phrase."""
    node, in_node = page.layout.node.tolist(), defaultdict(list)
    for phrase in phrases:
        for number in range(node[phrase.tokens[0]], node[phrase.tokens[-1]] + 1):
            in_node[number].append(phrase)
    tabular = np.array([any(map(is_cell, members)) for members in in_node.values()])
    links: Links = {}
    for channel, kind in enumerate(LINKS):
        scores = page.scores.links[..., channel]
        # Within tables a low score is evidence too: it keeps two rows apart.
        wanted = tabular[:, None] & tabular[page.neighbours] if kind.startswith("same_") else scores > _FAINT
        own, slot = np.nonzero(wanted & (page.neighbours != np.arange(len(scores))[:, None]))
        found = links[kind] = {}
        for a, b, score in zip(
            own.tolist(), page.neighbours[own, slot].tolist(), scores[own, slot].tolist(), strict=True
        ):
            for first in in_node[a][: 4 * _NEARBY]:
                for second in in_node[b][: 4 * _NEARBY]:
                    if first is not second and score >= found.get((first, second), 0):
                        found[first, second] = score
    for members in in_node.values():
        for place, first in enumerate(members):
            for second in members[place + 1 : place + _NEARBY]:
                links["same_row"][first, second] = 1.0
            if place and members[place - 1].role == "key":
                links["key_value"][first, members[place - 1]] = 1.0
    return links


def is_cell(phrase: Phrase) -> bool:
    return phrase.role == "column_header" or (phrase.role in ("value", "other") and phrase.columns[0] < 0.5)
