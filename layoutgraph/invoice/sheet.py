"""A page with all that is known of it, and excerpts of its text that know where they stand."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from layoutgraph.document import Parsed, Span, Value
from layoutgraph.network.runtime import ScoredPage
from layoutgraph.reading import ReadPage
from layoutgraph.schema import ValueType
from layoutgraph.structure import Structure, read_structure
from layoutgraph.structure.blocks import Block
from layoutgraph.structure.phrases import Phrase
from layoutgraph.text.tokens import Token, join_tokens
from layoutgraph.words import Box, enclosing


@dataclass(frozen=True, eq=False)
class Sheet:
    read: ReadPage
    scored: ScoredPage
    first_node: int  # the id of its first phrase in the result

    @cached_property
    def structure(self) -> Structure:
        return read_structure(self.scored)

    @cached_property
    def phrase_of(self) -> list[Phrase]:
        """By token."""
        return [phrase for phrase in self.structure.phrases for _ in phrase.tokens]

    @cached_property
    def block_of(self) -> dict[Phrase, Block]:
        return {phrase: block for block in self.structure.blocks for phrase in block.phrases}

    @cached_property
    def key_of(self) -> dict[Phrase, str]:
        pairs = self.structure.pairs
        return {phrase: self.excerpt(pair.key.tokens).key_text for pair in pairs for phrase in pair.value.phrases}

    def excerpt(self, tokens: Sequence[int]) -> "Excerpt":
        return Excerpt(self, tokens)

    @cached_property
    def shown_boxes(self) -> list[Box]:
        """By token, in the page as a viewer shows it."""
        return list(
            map(tuple, np.array(list(map(self._shown_box, self.scored.layout.tokens)), float).round(2).tolist())
        )

    def _shown_box(self, token: Token) -> Box:
        word, shown = self.read.upright.words[token.word].box, self.read.shown[token.word]
        if token.box == word or word[2] <= word[0]:
            return shown
        # A part of a word takes its share of the word's box, along the direction in which the text runs.
        shares = [(x - word[0]) / (word[2] - word[0]) for x in token.box[::2]]
        start, end = sorted(1 - share if self.read.rotation in (90, 180) else share for share in shares)
        left, top, right, bottom = shown
        if self.read.rotation in (90, 270):
            return left, top + start * (bottom - top), right, top + end * (bottom - top)
        return left + start * (right - left), top, left + end * (right - left), bottom


@dataclass(frozen=True)
class Excerpt:
    sheet: Sheet
    tokens: Sequence[int]

    @property
    def text(self) -> str:
        return join_tokens(map(self.sheet.scored.layout.tokens.__getitem__, self.tokens))

    @property
    def key_text(self) -> str:
        return self.text.rstrip(" :：")

    @property
    def lines(self) -> list[str]:
        layout, lines = self.sheet.scored.layout, list[list[int]]()
        for index in self.tokens:
            if lines and layout.beside[index, 0] == lines[-1][-1]:
                lines[-1].append(index)
            else:
                lines.append([index])
        return [self.sheet.excerpt(line).text for line in lines]

    @property
    def box(self) -> Box:
        boxes = self.sheet.shown_boxes
        return boxes[self.tokens[0]] if len(self.tokens) == 1 else enclosing(map(boxes.__getitem__, self.tokens))

    @property
    def legibility(self) -> float:
        """The OCR's confidence in the weakest word."""
        tokens, words = self.sheet.scored.layout.tokens, self.sheet.read.upright.words
        return min(words[tokens[index].word].confidence for index in self.tokens)

    def span(self, text: str | None = None) -> Span:
        return Span(text=self.text if text is None else text, page=self.sheet.read.number, box=self.box)

    def value(self, parsed: Parsed, kind: ValueType, confidence: float) -> Value:
        phrases = list(dict.fromkeys(self.sheet.phrase_of[index] for index in self.tokens))
        return Value(
            value=parsed,
            type=kind,
            text=self.text,
            key=self.sheet.key_of.get(phrases[0]),
            page=self.sheet.read.number,
            box=self.box,
            nodes=[self.sheet.first_node + phrase.index for phrase in phrases],
            confidence=round(float(confidence), 3),
        )
