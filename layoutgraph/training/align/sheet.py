"""A document's tokens, with their neighbours and the labels gathered so far."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count

from layoutgraph.graph.lines import arrange
from layoutgraph.schema import COLUMNS, Kind, Role
from layoutgraph.text.tokens import Token, fold, tokenize
from layoutgraph.training.labels import Label, LabelledPage
from layoutgraph.words import PageWords, Word, enclosing

_LOOK_ALIKES = str.maketrans("oli", "011")
_MONEY = re.compile(r"\D{0,4}\d[\d.,' ]*[.,]\d\d\D{0,4}|\W?[$€£¥￥]-?[\d.,]+\W?|[\d,]+円")

Position = tuple[int, int]  # of a page in its document, and of a token on that page


def skeleton(text: str) -> str:
    """What is left of a text when everything that OCR confuses is made alike."""
    return fold(text).translate(_LOOK_ALIKES)


class Spot:
    """One token. It starts with nothing known about it."""

    def __init__(self, token: Token, page: int, box: Sequence[float]) -> None:
        self.token, self.text, self.skeleton, self.page = token, token.text, skeleton(token.text), page
        self.left, self.top, self.right, self.bottom = box
        self.height, self.middle = self.bottom - self.top, (self.top + self.bottom) / 2
        self.before: Spot | None = None
        self.after: Spot | None = None
        self.phrase: list[Spot] = []  # the tokens that stand close together with it on its line
        self.line: list[Spot] = []

        self.entity: int | None = None
        self.role: Role | None = None
        self.keys: tuple[int, ...] | None = None
        self.key_text = ""
        self.in_doubt = False  # it may be part of a pair, a table or the title, so it is never called "other"
        self.fields: set[str] = set()
        self.unsure: set[str] = set()
        self.columns = COLUMNS
        self.row: int | None = None
        self.grid_column: int | None = None

    @property
    def is_money(self) -> bool:
        return bool(_MONEY.fullmatch(self.text))

    def label(self) -> Label:
        fields, unsure = frozenset(self.fields), frozenset(self.unsure - self.fields)
        return Label(self.entity, self.role, self.keys, fields, unsure, self.columns, self.row, self.grid_column)


@dataclass(eq=False)
class Span:
    """Tokens of one page in reading order; `errors` is how far they are from what was looked for, in characters."""

    spots: Sequence[Spot]
    errors: float = 0
    page: int = field(init=False)

    def __post_init__(self) -> None:
        self.first, self.last, self.page = self.spots[0], self.spots[-1], self.spots[0].page
        self.left, self.top, self.right, self.bottom = enclosing((s.left, s.top, s.right, s.bottom) for s in self.spots)
        self.height = max(spot.height for spot in self.spots)

    def __iter__(self) -> Iterator[Spot]:
        return iter(self.spots)

    @cached_property
    def text(self) -> str:
        return " ".join(spot.text for spot in self.spots)

    @property
    def is_free(self) -> bool:
        return all(spot.role is None for spot in self.spots)

    @property
    def starts_phrase(self) -> bool:
        return not any(spot.skeleton for spot in self.first.phrase[: self.first.phrase.index(self.first)])

    @property
    def ends_phrase(self) -> bool:
        return not any(spot.skeleton for spot in self.last.phrase[self.last.phrase.index(self.last) + 1 :])

    def shares(self, other: Iterable[Spot]) -> bool:
        return not set(self.spots).isdisjoint(other)

    def gap_across(self, other: "Span") -> float:
        """The horizontal distance between the two, in text heights; negative where they overlap."""
        return max(self.left - other.right, other.left - self.right) / self.height

    def gap_down(self, other: "Span") -> float:
        return max(self.top - other.bottom, other.top - self.bottom) / self.height


def doubt(spots: Iterable[Spot]) -> None:
    for spot in spots:
        spot.in_doubt = True


class Sheet:
    def __init__(self, pages: Sequence[PageWords]) -> None:
        self.pages = pages
        self._by_page = [_lay_out(page, number) for number, page in enumerate(pages)]
        self.spots = [spot for spots in self._by_page for spot in spots]
        self.lines = _top_down(Span(spot.line) for spot in self.spots if spot is spot.line[0])
        self.phrases = _top_down(Span(spot.phrase) for spot in self.spots if spot is spot.phrase[0])
        self._levels = [(phrase.page, phrase.first.middle) for phrase in self.phrases]
        self._numbers = count()
        self.mentions: dict[str, list[Span]] = {}  # wherever each field's value stands

    def new_number(self) -> int:
        return next(self._numbers)

    def claim(self, spots: Iterable[Spot], role: Role) -> int:
        """Make the tokens one entity, without keys."""
        entity = self.new_number()
        for spot in spots:
            spot.entity, spot.role, spot.keys = entity, role, ()
        return entity

    def phrases_between(self, page: int, top: float, bottom: float) -> list[Span]:
        return self.phrases[bisect_left(self._levels, (page, top)) : bisect_right(self._levels, (page, bottom))]

    def above(self, span: Span, reach: float) -> list[Span]:
        """The phrases over the span and at most `reach` text heights away, the nearest first."""
        phrases = self.phrases_between(span.page, span.top - reach * span.height, span.top)
        return [phrase for phrase in reversed(phrases) if span.gap_across(phrase) < 0.5]

    def mention_positions(self) -> dict[str, list[list[Position]]]:
        positions = {spot: (spot.page, index) for spots in self._by_page for index, spot in enumerate(spots)}
        return {name: [[positions[spot] for spot in span] for span in spans] for name, spans in self.mentions.items()}

    def labelled(self, kind: Kind | None) -> list[LabelledPage]:
        labelled = []
        for page, spots in zip(self.pages, self._by_page, strict=True):
            words = [Word(spot.text, spot.token.box, page.words[spot.token.word].confidence) for spot in spots]
            labels = [spot.label() for spot in spots]
            labelled.append(LabelledPage(PageWords(page.width, page.height, words), labels, kind))
        return labelled


def _top_down(spans: Iterable[Span]) -> list[Span]:
    return sorted(spans, key=lambda span: (span.page, span.first.middle))


def _lay_out(page: PageWords, number: int) -> list[Spot]:
    """The page's tokens in the order of `tokenize`, each linked to its line."""
    tokens = tokenize(page)
    if not tokens:
        return []
    layout = arrange(tokens)
    spots = [Spot(token, number, box) for token, box in zip(layout.tokens, layout.boxes.tolist(), strict=True)]
    lefts, nodes = layout.beside[:, 0].tolist(), layout.node.tolist()
    for index, spot in enumerate(spots):
        if lefts[index] != index:
            spot.before = before = spots[lefts[index]]
            before.after, spot.line = spot, before.line
            if nodes[index] == nodes[lefts[index]]:
                spot.phrase = before.phrase
        spot.line.append(spot)
        spot.phrase.append(spot)
    by_token = {id(spot.token): spot for spot in spots}
    return [by_token[id(token)] for token in tokens]
