"""What a model knows about words before it sees a page: sub-word vectors and word lists."""

import json
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import lru_cache
from io import BytesIO
from typing import Self

import numpy as np

from layoutgraph.text.tokens import CJK, fold

VECTOR_SIZE = 64
WORD_START = "▁"
_LONGEST_PIECE = 16
_LONGEST_PHRASE = 6  # words
_LONGEST_WORD = 40  # letters; the rest of a longer word is not looked up
_PARTIAL = 0.5  # the weight of a word that is only part of listed phrases


class Vocabulary:
    """`phrases` maps a concept, such as "keys.total", to its wordings: folded words with spaces between them."""

    def __init__(self, pieces: Sequence[str], vectors: np.ndarray, phrases: Mapping[str, Sequence[str]]) -> None:
        self.pieces, self.vectors, self.phrases = pieces, vectors, phrases
        self._piece_rows = dict(zip(pieces, range(len(pieces)), strict=True))
        # Phrases are kept without spaces, since OCR loses and invents them.
        self._phrase_concepts: dict[str, list[int]] = defaultdict(list)
        self._word_concepts: dict[str, list[int]] = defaultdict(list)
        for concept, wordings in enumerate(phrases.values()):
            for wording in wordings:
                self._phrase_concepts[wording.replace(" ", "")].append(concept)
                for word in wording.split():
                    self._word_concepts[word].append(concept)
        self.vector = lru_cache(maxsize=20_000)(self._vector)
        self._partial_concepts = lru_cache(maxsize=20_000)(self._find_partial_concepts)

    @classmethod
    def from_bytes(cls, content: bytes) -> Self:
        with np.load(BytesIO(content), allow_pickle=False) as arrays:
            pieces, phrases = json.loads(arrays["words"].tobytes())
            return cls(pieces, arrays["vectors"], phrases)

    def to_bytes(self) -> bytes:
        words = json.dumps([self.pieces, self.phrases], ensure_ascii=False).encode()
        np.savez(content := BytesIO(), vectors=self.vectors, words=np.frombuffer(words, np.uint8))
        return content.getvalue()

    def _vector(self, folded: str) -> np.ndarray:
        """The mean of the longest known pieces from left to right, weighted by their length."""
        rest = WORD_START + "".join(filter(str.isalpha, folded[:_LONGEST_WORD]))
        rows, lengths = [], []
        while rest:
            size = next((n for n in range(min(len(rest), _LONGEST_PIECE), 0, -1) if rest[:n] in self._piece_rows), 0)
            if size:
                rows.append(self._piece_rows[rest[:size]])
                lengths.append(size)
            rest = rest[size or 1 :]
        return np.array(lengths, np.float32) @ self.vectors[rows] / np.float32(16 * max(1, sum(lengths)))

    def _find_partial_concepts(self, folded: str) -> np.ndarray:
        """The concepts that the word, or else the start or end of a compound, helps to name."""
        weights, word = np.zeros(len(self.phrases), np.float32), folded[:_LONGEST_WORD]
        shortest = 2 if CJK.match(word) else 5
        parts = (part for n in range(len(word) - 1, shortest - 1, -1) for part in (word[-n:], word[:n]))
        known = word if word in self._word_concepts else next(filter(self._word_concepts.__contains__, parts), None)
        if known:
            counts = Counter(self._word_concepts[known])
            weights[list(counts)] = _PARTIAL * np.sqrt(np.array(list(counts.values())) / counts.total())
        return weights

    def concepts(self, texts: Sequence[str], nodes: Sequence[int]) -> np.ndarray:
        """For each word, 1 for the concepts of the longest listed phrase that it stands in within its node."""
        folded = [fold(text) for text in texts]
        weights = np.stack([self._partial_concepts(word) for word in folded])
        covered = 0
        for start in range(len(folded)):
            phrase, longest = "", None
            for end in range(start, min(start + _LONGEST_PHRASE, len(folded))):
                if nodes[end] != nodes[start]:
                    break
                phrase += folded[end]
                if folded[start] and end >= covered and phrase in self._phrase_concepts:
                    longest = end + 1, self._phrase_concepts[phrase]
            if longest:
                covered, concepts = longest
                weights[start:covered, concepts] = 1
        return weights
