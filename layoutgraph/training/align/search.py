"""Find a text, an amount or a date among a document's tokens, in spite of OCR's errors and line breaks."""

import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from functools import lru_cache
from heapq import heappop, heappush
from itertools import count

from rapidfuzz.distance import Levenshtein

from layoutgraph.text.amounts import amount_readings
from layoutgraph.text.currencies import currencies_in
from layoutgraph.text.dates import date_readings
from layoutgraph.text.tokens import SEPARATORS
from layoutgraph.training.align.sheet import Sheet, Span, Spot, skeleton

_ERROR_SHARE = 0.2
_LONGEST_LOST_WORD = 10
_LINE_REACH = 3.6  # text heights down to the next line of the same text
_LONGEST_DATE = 6  # tokens
_FIGURE = re.compile(r"\D{0,5}\d(?:[\d.,'’`´ ]*\d)?\D{0,6}")
_BROKEN_FIGURE = re.compile(
    r"\D{0,4}\d{1,3}(?:[.,]? \d{3})+(?:[.,]\d*)?\D{0,4}|\D{0,4}[\d.,]*\d(?:[.,] | [.,]? ?)\d\d\D{0,4}"
)
_SIGNS = {"-", "−", "–", "(", ")", "CR"}

_readings = lru_cache(maxsize=20_000)(date_readings)


@lru_cache(maxsize=20_000)
def is_currency(text: str) -> bool:
    return len(text) <= 6 and not any(map(str.isdigit, text)) and bool(currencies_in(text.strip("()[]")))


class Search:
    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        self._by_skeleton: dict[str, list[Spot]] = defaultdict(list)
        self._figures: dict[Decimal, list[Span]] = defaultdict(list)
        self._found: dict[str, list[Span]] = {}
        self._next_lines: dict[Spot, list[tuple[Spot, float]]] = {}
        for spot in sheet.spots:
            self._by_skeleton[spot.skeleton].append(spot)
            for span in _figures_from(spot):
                for value in amount_readings(span.text):
                    self._figures[abs(value)].append(span)

    def text(self, text: str) -> list[Span]:
        """Where the text stands, the best match first."""
        if text not in self._found:
            target = skeleton(text)
            spans = self._matches(target) if target else self._punctuation(text)
            self._found[text] = [_with_punctuation(span, text) for span in spans]
        return self._found[text]

    def within_words(self, text: str) -> list[Span]:
        """The tokens that hold the text together with something else."""
        target = skeleton(text)
        words = [word for word in self._by_skeleton if len(target) > 3 and target in word and target != word]
        return [Span([spot]) for word in words for spot in self._by_skeleton[word]]

    def amount(self, value: Decimal) -> list[Span]:
        """Where the figure stands, with either sign."""
        return _distinct(sorted(self._figures.get(abs(value), []), key=lambda span: -len(span.spots)))

    def date(self, day: date) -> list[Span]:
        spans = []
        year = f"{day:%y}"
        for spot in self.sheet.spots:
            if year in spot.text or "年" in spot.text:
                runs = (run for size in range(1, _LONGEST_DATE + 1) for run in _runs_around(spot, size))
                spans += [run for run in runs if _spells(run, day)][:1]
        return _distinct(sorted(map(Span, spans), key=lambda span: len(span.spots)))

    def _punctuation(self, text: str) -> list[Span]:
        return [Span([spot]) for spot in self._by_skeleton.get("", []) if spot.text.rstrip(":") == text.strip()]

    def _matches(self, target: str) -> list[Span]:
        budget = int(_ERROR_SHARE * len(target))
        spans: list[Span] = []
        for word, spots in self._by_skeleton.items():
            if word and (step := _step(word, target, 0, budget)):
                spans += filter(None, (self._follow(spot, step, target, budget) for spot in spots))
        whole = [
            span for span in spans if len(target) > 4 or not target.isdigit() or span.first.phrase is span.last.phrase
        ]
        return _distinct(sorted(whole, key=lambda span: span.errors))  # a short number isn't pieced together from afar

    def _follow(self, start: Spot, step: tuple[int, int], target: str, budget: int) -> Span | None:
        """The cheapest way through the tokens from `start` that spells the rest of the target."""
        ties = count()
        paths: list[tuple[float, int, int, tuple[Spot, ...]]] = [(step[1], -step[0], next(ties), (start,))]
        seen = set()
        while paths:
            errors, done, _, path = heappop(paths)
            done = -done
            if done >= len(target):
                return Span(path, errors)
            if (path[-1], done) in seen:
                continue
            seen.add((path[-1], done))
            if errors + len(target) - done <= budget + 0.9:
                heappush(paths, (errors + len(target) - done, -len(target), next(ties), path))
            for spots, toll in self._onward(path[-1]):
                if found := _step(spots[-1].skeleton, target, done, budget - int(errors), inside=toll == 0):
                    heappush(paths, (errors + toll + found[1], -found[0], next(ties), path + spots))
        return None

    def _onward(self, spot: Spot) -> Iterator[tuple[tuple[Spot, ...], float]]:
        """The ways on from a token: the tokens passed, of which the last has letters, and a small cost for jumps."""
        passed: list[Spot] = []
        following = spot.after
        while following and not following.skeleton:
            passed.append(following)
            following = following.after
        if following:
            gap = (following.left - (passed[-1] if passed else spot).right) / spot.height
            yield (*passed, following), 0 if gap < 1.5 else 0.2 + min(0.3, gap / 100)
        trailing = tuple(other for other in passed if other.phrase is spot.phrase)
        for start, toll in self._below(spot):
            leading = start.phrase[: start.phrase.index(start)]
            yield (*trailing, *leading, start), toll

    def _below(self, spot: Spot) -> list[tuple[Spot, float]]:
        head = spot.phrase[0]
        if head not in self._next_lines:
            own, starts = Span(spot.phrase), []
            for phrase in self.sheet.phrases_between(
                spot.page, own.bottom - 0.1 * own.height, own.top + _LINE_REACH * own.height
            ):
                down = max(0, own.gap_down(phrase))
                wraps = own.last.after is None and phrase.first.before is None and down < 0.8
                start = next((other for other in phrase if other.skeleton), None)
                if start and (own.gap_across(phrase) < 1 or wraps):
                    starts.append((start, 0.01 + 0.05 * down + 0.1 * (own.gap_across(phrase) > 0)))
            self._next_lines[head] = starts
        return self._next_lines[head]


def _step(word: str, target: str, done: int, budget: int, *, inside: bool = False) -> tuple[int, int] | None:
    """How much of the target is spelled after this word, and with how many errors; None if it doesn't fit there."""
    if target.startswith(word, done):
        return done + len(word), 0
    if budget < 1:
        return None
    size = len(word)
    allowed = min(budget, max(size // 3, 2 * inside))
    if allowed and Levenshtein.distance(word, target[done : done + size], score_cutoff=allowed + 1) <= allowed + 1:
        errors, end = min(
            (Levenshtein.distance(word, target[done:end]), end)
            for end in (done + size, done + size + 1, done + size - 1)
        )
        if errors <= allowed:
            return min(end, len(target)), errors
    lost = target.find(word, done, done + size + min(budget, _LONGEST_LOST_WORD)) - done if size > 3 else -1
    return (done + lost + size, lost) if lost > 0 else None


def _distinct(spans: list[Span]) -> list[Span]:
    """Of spans that overlap, the first."""
    kept, used = [], set[Spot]()
    for span in spans:
        if used.isdisjoint(span):
            kept.append(span)
            used.update(span)
    return kept


def _with_punctuation(span: Span, text: str) -> Span:
    """The span with those loose signs around it that the text starts or ends with."""
    spots, words = list(span), text.split()
    if words and not words[0][0].isalnum() and (before := span.first.before) and before.text in words[0]:
        spots.insert(0, before)
    if words and not words[-1][-1].isalnum() and (after := span.last.after) and after.text.rstrip(":") in words[-1]:
        spots.append(after)
    return Span(spots, span.errors) if len(spots) > len(span.spots) else span


def _figures_from(spot: Spot) -> Iterator[Span]:
    if not _FIGURE.fullmatch(spot.text):
        return
    yield Span([spot])
    for size in (2, 3):
        run = _run(spot, size, widest_gap=0.9)
        text = " ".join(other.text for other in run or ())
        if run and _BROKEN_FIGURE.fullmatch(text) and amount_readings(text) != amount_readings(spot.text):
            yield Span(run)


def _run(start: Spot, size: int, widest_gap: float) -> list[Spot] | None:
    run = [start]
    while len(run) < size:
        following = run[-1].after
        if not following or following.left - run[-1].right > widest_gap * start.height:
            return None
        run.append(following)
    return run


def _runs_around(spot: Spot, size: int) -> Iterator[list[Spot]]:
    """The runs of this many tokens that end, start or nearly start with the spot."""
    at = spot.line.index(spot)
    for start in dict.fromkeys((at - size + 1, at, at - 1)):
        if start >= 0 and (run := _run(spot.line[start], size, widest_gap=2.5)):
            yield run


def _spells(run: list[Spot], day: date) -> bool:
    text = " ".join(spot.text for spot in run)
    return str(day.day) in text and any(day in _readings(text, country).values() for country in (None, "HR"))


def with_signs(span: Span) -> Span:
    """An amount with the currency and the minus or brackets that stand loose around it."""
    spots = list(span)
    has_currency = any(currencies_in(spot.text) for spot in spots)
    for _ in range(2):
        sides = [(spots[0].before, 0), (spots[-1].after, len(spots) + 1)]
        for other, place in sorted(sides, key=lambda side: _distance(side[0], span)):
            if other is None or other.role is not None or other.text in SEPARATORS:
                continue
            if is_currency(other.text) and not has_currency and _belongs(other, span):
                spots.insert(place, other)
                has_currency = True
            elif other.text in _SIGNS and other.phrase is span.first.phrase:
                spots.insert(place, other)
    return Span(spots, span.errors)


def _distance(spot: Spot | None, span: Span) -> float:
    return max(spot.left - span.right, span.left - spot.right) if spot else 0


def _belongs(currency: Spot, amount: Span) -> bool:
    """A sign goes with the nearer of two figures, but one that stands alone may be set far to the left of its own."""
    if len(currency.phrase) == 1:
        return currency.left < amount.left or _distance(currency, amount) < 1.5 * amount.height
    return currency.phrase is amount.first.phrase or currency.phrase is amount.last.phrase
