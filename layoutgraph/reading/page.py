"""A page that has been read, and the words as they were found on it."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from layoutgraph.words import Box, PageWords

# The parts of a word's box above and below its baseline, in font sizes.
ASCENT, DESCENT = 0.92, 0.23
LINE_HEIGHT = ASCENT + DESCENT

_LEADER = re.compile(r"[._…·]{4,}|[-=*]{5,}(?![\d*])")


@dataclass(frozen=True)
class ReadPage:
    number: int
    width: float
    height: float
    unit: Literal["pt", "px"]
    rotation: int  # the clockwise turn, in degrees, that would set the page upright
    text_source: Literal["ocr", "pdf", "mixed", "given"]
    upright: PageWords  # straightened, so that the cells of a row share a y
    shown: Sequence[Box]  # for each upright word, its box in the page as a viewer shows it
    warnings: tuple[str, ...] = ()

    @classmethod
    def of_words(cls, number: int, page: PageWords) -> "ReadPage":
        """A page that was read elsewhere, and is upright already."""
        return cls(number, page.width, page.height, "px", 0, "given", page, [word.box for word in page.words])


class Found(NamedTuple):
    """A word where it lies, at whatever angle: its centre, and its size along and across the writing."""

    text: str
    x: float
    y: float
    width: float
    height: float
    angle: float = 0.0  # of the writing, in radians, clockwise from left-to-right
    confidence: float = 1.0

    @property
    def box(self) -> Box:
        cos, sin = abs(math.cos(self.angle)), abs(math.sin(self.angle))
        across, down = (self.width * cos + self.height * sin) / 2, (self.width * sin + self.height * cos) / 2
        return self.x - across, self.y - down, self.x + across, self.y + down

    def moved(self, scale: float, left: float = 0, top: float = 0) -> "Found":
        x, y = left + self.x * scale, top + self.y * scale
        return self._replace(x=x, y=y, width=self.width * scale, height=self.height * scale)


Line = list[Found]  # words that were read in one run, in order


def outside_leaders(text: str) -> Iterator[tuple[int, int]]:
    """The spans of `text` that are left without its dot leaders and typed rules."""
    start = 0
    for leader in _LEADER.finditer(text):
        if leader.start() > start:
            yield start, leader.start()
        start = leader.end()
    if start < len(text):
        yield start, len(text)
