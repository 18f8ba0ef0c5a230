"""Sets runs of text as boxes from font metrics, and puts blocks of boxes together."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache
from typing import Literal, NamedTuple

from reportlab.pdfbase.pdfmetrics import getFont

from layoutgraph.training.synthetic.marks import Line, Run

Face = Literal["sans", "serif", "mono"]

LEFT, CENTRE, RIGHT = 0.0, 0.5, 1.0  # an alignment is the share of the spare room that comes first
LINE_HEIGHT = 1.15
WIDE_SCRIPT = re.compile("[\u2e80-\u9fff\uff00-\uffef]")
_METRICS = {"sans": "Helvetica", "serif": "Times-Roman", "mono": "Courier"}


@cache
def _advance(face: Face, char: str) -> float:
    if WIDE_SCRIPT.match(char):
        return 1.0
    base = unicodedata.normalize("NFD", char)[0].encode("cp1252", "replace")[0]
    return getFont(_METRICS[face]).widths[base] / 1000


@lru_cache(maxsize=1 << 16)
def _ems(face: Face, text: str) -> float:
    return sum(_advance(face, char) for char in text)


_Set = tuple[str, float, float, Run, bool]  # a word in its line: text, left, width, run, glued


class Placed(NamedTuple):
    text: str
    left: float
    top: float
    width: float
    height: float
    run: Run
    glued: bool


@dataclass(slots=True)
class Block:
    width: float = 0.0
    height: float = 0.0
    rows: Sequence[tuple[float, float, float, list[_Set]]] = ()  # lines of type: left, top, height and words
    parts: list[tuple[float, float, "Block"]] = field(default_factory=list)

    def put(self, part: "Block", left: float, top: float) -> "Block":
        self.parts.append((left, top, part))
        self.width = max(self.width, left + part.width)
        self.height = max(self.height, top + part.height)
        return self

    def placed(self) -> list[Placed]:
        words: list[Placed] = []
        self._gather(0.0, 0.0, words)
        return words

    def _gather(self, left: float, top: float, words: list[Placed]) -> None:
        for x, y, height, row in self.rows:
            for text, start, width, run, glued in row:
                words.append(Placed(text, left + x + start, top + y, width, height, run, glued))
        for x, y, part in self.parts:
            part._gather(left + x, top + y, words)


@dataclass(frozen=True, slots=True)
class Pen:
    face: Face
    size: float
    stretch: float = 1.0  # under 1 is condensed, over 1 wide or bold
    leading: float = 1.25
    capitals: bool = False

    def scaled(self, factor: float, stretch: float = 1.0) -> "Pen":
        return Pen(self.face, self.size * factor, self.stretch * stretch, self.leading, self.capitals)

    def spaced(self, leading: float) -> "Pen":
        return replace(self, leading=leading)

    @property
    def line_gap(self) -> float:
        return self.size * (self.leading - LINE_HEIGHT)

    def measure(self, text: str) -> float:
        return _ems(self.face, text.upper() if self.capitals else text) * self.size * self.stretch

    def width_of(self, lines: Sequence[Line]) -> float:
        space, widest = self.measure(" "), 0.0
        for line in lines:
            widest = max(widest, sum([self.measure(run.text) + run.lead * self.size + space for run in line]) - space)
        return widest

    def set(self, lines: Sequence[Line], limit: float = 1e6, align: float = LEFT) -> Block:
        """The lines, wrapped at `limit`, in a block as wide as the longest."""
        rows = [row for line in lines for row in self._wrapped(line, limit + 0.01) if row]
        if not rows:
            return Block()
        ends = [row[-1][1] + row[-1][2] for row in rows]
        width, height, pitch = max(ends), self.size * LINE_HEIGHT, self.size * self.leading
        placed = [((width - ends[index]) * align, index * pitch, height, row) for index, row in enumerate(rows)]
        return Block(width, (len(rows) - 1) * pitch + height, placed)

    def _wrapped(self, line: Line, limit: float) -> list[list[_Set]]:
        face, em, end = self.face, self.size * self.stretch, 0.0
        space = _ems(face, " ") * em
        rows: list[list[_Set]] = [[]]
        for run in line:
            glued, end = run.glued, end + run.lead * self.size
            for number, text in enumerate((run.text.upper() if self.capitals else run.text).split("\n")):
                if number:
                    rows.append([])
                for word in text.split():
                    for piece in (word,) if _ems(face, word) * em <= limit else self._broken(word, limit):
                        extent, left = _ems(face, piece) * em, end if glued else end + space
                        if not rows[-1]:
                            left = 0.0
                        elif left + extent > limit:
                            rows.append([])
                            left = 0.0
                        rows[-1].append((piece, left, extent, run, glued))
                        end, glued = left + extent, True
                    glued = False
        return rows

    def _broken(self, word: str, limit: float) -> list[str]:
        """Chinese and Japanese break anywhere; any other word sticks out."""
        if not WIDE_SCRIPT.search(word):
            return [word]
        step = max(2, int(limit / (self.size * self.stretch)))
        return [word[start : start + step] for start in range(0, len(word), step)]


def stack(blocks: Sequence[Block], gap: float = 0.0, align: float = LEFT) -> Block:
    blocks = [block for block in blocks if block.height]
    whole, top = Block(max((block.width for block in blocks), default=0.0)), 0.0
    for block in blocks:
        whole.put(block, (whole.width - block.width) * align, top)
        top += block.height + gap
    return whole


def beside(blocks: Sequence[Block], gap: float, level: float = 0.0) -> Block:
    """Side by side. `level` is 0 for flush tops, 1 for flush bottoms."""
    blocks = [block for block in blocks if block.height]
    whole, left = Block(0.0, max((block.height for block in blocks), default=0.0)), 0.0
    for block in blocks:
        whole.put(block, left, (whole.height - block.height) * level)
        left += block.width + gap
    return whole


def within(block: Block, width: float, align: float = LEFT) -> Block:
    return Block(width).put(block, max(0.0, width - block.width) * align, 0.0)


def across(blocks: Sequence[Block], lefts: Sequence[float], width: float, gap: float, level: float = 0.0) -> Block:
    """Each block as near its left edge as its neighbours allow; one above the other where they can't fit."""
    needed = sum(block.width + gap for block in blocks) - gap
    if needed > width:
        return stack(blocks, gap / 2)
    whole, free = Block(width, max((block.height for block in blocks), default=0.0)), 0.0
    for block, wish in zip(blocks, lefts, strict=True):
        left = max(free, min(wish, width - needed))
        whole.put(block, left, (whole.height - block.height) * level)
        free, needed = left + block.width + gap, needed - block.width - gap
    return whole


def spread(blocks: Sequence[Block], width: float, gap: float, level: float = 0.0) -> Block:
    """From edge to edge."""
    lefts = [(width - block.width) * index / max(1, len(blocks) - 1) for index, block in enumerate(blocks)]
    return across(blocks, lefts, width, gap, level)


def in_columns(blocks: Sequence[Block], width: float, gap: float, align: float = LEFT) -> Block:
    """In columns of equal width."""
    share = width / max(1, len(blocks))
    lefts = [share * index + (share - block.width) * align for index, block in enumerate(blocks)]
    return across(blocks, lefts, width, gap)
