"""Words with boxes: what reading gives and the graph takes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

Box = tuple[float, float, float, float]  # left, top, right, bottom; the origin is top left


@dataclass(frozen=True, slots=True)
class Word:
    """Text between two spaces.

    The box is as wide as the ink and as high as the line of type (about 1.15 times the font size), so that all words
    of a line have one height whatever their letters.
    """

    text: str
    box: Box
    confidence: float = 1.0


@dataclass(frozen=True, slots=True)
class PageWords:
    """The words of one upright page, in any order and any unit."""

    width: float
    height: float
    words: Sequence[Word]


def enclosing(boxes: Iterable[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)
