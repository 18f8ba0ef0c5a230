"""Phrases: the words of one line that belong together."""

from dataclasses import dataclass

import numpy as np

from layoutgraph.network.runtime import ScoredPage
from layoutgraph.schema import ROLES, Role
from layoutgraph.text.tokens import join_tokens
from layoutgraph.words import Box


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
