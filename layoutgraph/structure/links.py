"""The network's links between nodes, handed down to the phrases in them. Mostly, a node is one phrase."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from layoutgraph.network.runtime import ScoredPage
from layoutgraph.schema import LINKS, LinkKind
from layoutgraph.structure.phrases import Phrase

_FAINT = 0.02  # a link under this is not worth a look
_MOST_PHRASES = 16  # of one node that take part in its links


@dataclass(frozen=True)
class Links:
    """Candidate links of one kind, by the phrases' indices."""

    phrases: list[Phrase]
    first: np.ndarray
    second: np.ndarray
    scores: np.ndarray

    @cached_property
    def _likely(self) -> dict[int, float]:
        """By one number for the two ends."""
        kept = np.flatnonzero(self.scores > _FAINT)
        kept = kept[self.scores[kept].argsort(kind="stable")]  # of two scores for one link, the higher stays
        ends = self.first[kept] * len(self.phrases) + self.second[kept]
        return dict(zip(ends.tolist(), self.scores[kept].tolist(), strict=True))

    def __iter__(self) -> Iterator[tuple[Phrase, Phrase, float]]:
        """Those that aren't faint."""
        count = len(self.phrases)
        return (
            (self.phrases[ends // count], self.phrases[ends % count], score) for ends, score in self._likely.items()
        )

    def score(self, first: Phrase, second: Phrase) -> float | None:
        return self._likely.get(first.index * len(self.phrases) + second.index)


def phrase_links(page: ScoredPage, phrases: list[Phrase]) -> dict[LinkKind, Links]:
    phrase_of = np.repeat(np.arange(len(phrases)), [len(phrase.tokens) for phrase in phrases])
    lowest, highest = phrase_of[page.layout.node_ends].T
    counts = (highest - lowest + 1).clip(max=_MOST_PHRASES)

    # Every phrase of a node with every phrase of its neighbour.
    own, slot = np.nonzero(page.neighbours != np.arange(len(counts))[:, None])
    other = page.neighbours[own, slot]
    sizes = counts[own] * counts[other]
    edge = np.repeat(np.arange(len(own)), sizes)
    here, there = np.divmod(np.arange(len(edge)) - (sizes.cumsum() - sizes)[edge], counts[other][edge])
    first, second, scores = lowest[own][edge] + here, lowest[other][edge] + there, page.scores.links[own, slot][edge]

    # Within a node, a phrase shares its row with the one before it, and has it for its key if that is one.
    later = np.array(
        [index for low, high in zip(lowest, highest, strict=True) for index in range(low + 1, high + 1)], int
    )
    inner = np.zeros((len(later), len(LINKS)), np.float32)
    inner[:, LINKS.index("same_row")] = 1
    inner[:, LINKS.index("key_value")] = [phrases[index - 1].role == "key" for index in later]

    first, second, scores = np.append(first, later), np.append(second, later - 1), np.vstack([scores, inner])
    apart = first != second
    first, second, scores = first[apart], second[apart], scores[apart]
    return {kind: Links(phrases, first, second, scores[:, channel]) for channel, kind in enumerate(LINKS)}
