"""Put the labelled pairs and the title on the page."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from layoutgraph.training.align.meanings import plain_meanings
from layoutgraph.training.align.search import Search, with_signs
from layoutgraph.training.align.sheet import Sheet, Span, Spot, doubt

# Costs: 0 is a value right beside its key, and 1 is about one odd thing, such as a key in the middle of a phrase.
_WORST = 7.0
_WORST_REPEAT = 2.5
_WORST_OPTIONAL = 2.5
_WORST_DOUBT = 5.0
_PARTY_KEYS = frozenset({"seller", "buyer", "ship_to"})


class _Placing(NamedTuple):
    cost: float
    pair: int
    key: Span
    value: Span


def label_pairs(search: Search, pairs: Sequence[Sequence[str]]) -> None:
    placed = set()
    placings = _placings(search, pairs)
    for repeats in (False, True):
        for cost, pair, key, value in placings:
            wanted = cost < _WORST_REPEAT and key.is_free and value.is_free if repeats else pair not in placed
            if wanted and _link(search.sheet, key, value, pairs[pair][0]):
                placed.add(pair)
    for pair in set(range(len(pairs))) - placed:
        _doubt_lost_pair(search, *pairs[pair])
    for placing in placings:
        if placing.cost < _WORST_DOUBT and placing.key.is_free and placing.value.is_free:
            doubt([*placing.key, *placing.value])


def label_optional_pairs(search: Search, pairs: Sequence[Sequence[str]]) -> None:
    """Label those that look like any other pair, and leave the rest in doubt."""
    placings = _placings(search, pairs)
    for cost, pair, key, value in placings:
        doubt([*key, *value])
        for spot in value if cost < _WORST_OPTIONAL else ():
            spot.key_text = spot.key_text or pairs[pair][0]
        in_sentence = not (key.starts_phrase and value.ends_phrase) and not key.text.endswith(":")
        amounts = sum(spot.is_money for spot in value.last.line)
        if key.last.line is value.first.line:
            in_grid = amounts > value.last.is_money
        else:
            in_grid = amounts > 0 or sum(spot is spot.phrase[0] for spot in key.last.line) > 2
        is_block = value.first.line is not value.last.line or plain_meanings("keys", key.text) & _PARTY_KEYS
        if cost < _WORST_OPTIONAL and key.is_free and value.is_free and not (in_sentence or in_grid or is_block):
            _link(search.sheet, key, value, pairs[pair][0])
    for pair in set(range(len(pairs))) - {placing.pair for placing in placings}:
        _doubt_lost_pair(search, *pairs[pair])


def _placings(search: Search, pairs: Sequence[Sequence[str]]) -> list[_Placing]:
    """All ways to place each pair, the best first; of equal ones the longer, as "Sub Total" holds "Total"."""
    placings = []
    for pair, (key_text, value_text) in enumerate(pairs):
        for key in search.text(key_text):
            for value in search.text(value_text):
                if key.page == value.page and not key.shares(value):
                    cost = _cost(search.sheet, key, value)
                    if cost < _WORST:
                        placings.append(_Placing(cost, pair, key, value))
    return sorted(placings, key=lambda placing: placing.cost - 0.01 * len(placing.key.text))


def _cost(sheet: Sheet, key: Span, value: Span) -> float:
    down, across = key.gap_down(value), key.gap_across(value)
    if down > 5:
        return _WORST
    one_line = key.last.line is value.first.line
    if (one_line or down < -0.3) and value.first.left > key.last.left:
        between = list(_between(key.last, value.first))
        cost = min(0.8, max(0, across) / 60) + min(3.5, sum(0.7 if spot.is_money else 1.2 for spot in between))
        cost += 0 if one_line else 0.5
    elif value.top > key.top + 0.5 * key.height and across < 2:
        others = [other for other in sheet.above(value, 5) if other.top > key.last.middle and not other.shares(key)]
        cost = 0.8 + 0.4 * max(0, down) + max(0, across) + 2 * sum(other.gap_across(key) < 0 for other in others)
    elif down < 1 and (value.left > key.left or across < 3):
        cost = 3.5 + max(0, down)  # a caption under or after its value, or a value set a line off
    else:
        return _WORST
    touching = key.last.phrase is value.first.phrase
    ragged = (not key.starts_phrase) + (not value.ends_phrase) / 2
    ragged += 0 if touching else (not key.ends_phrase) + (not value.starts_phrase)
    errors = sum(min(2.5, 8 * span.errors / len(span.text)) for span in (key, value))
    in_item = any(spot.row is not None for spot in value.first.line)
    return cost + 0.9 * ragged + errors + 2 * in_item


def _between(start: Spot, end: Spot) -> Iterator[Spot]:
    return (spot for spot in start.line if spot.skeleton and start.left < spot.left < end.left and spot is not end)


def _link(sheet: Sheet, key: Span, value: Span, key_text: str) -> bool:
    """Label a pair, unless its words are taken. A key may serve two values, and a value have two keys."""
    if not (key.is_free or _is_entity(key, "key")) or not (value.is_free or _is_entity(value, "value")):
        return False
    if not key.is_free and not value.is_free:
        return False
    if key.is_free:
        colon = key.last.after
        has_colon = (
            colon and colon.text in (":", "：", ".:", "#", "#:") and colon.role is None and colon is not value.first
        )
        sheet.claim([*key, colon] if colon and has_colon else key, "key")
    if value.is_free:
        value = with_signs(value) if value.last.is_money else value
        sheet.claim(value, "value")
    for spot in {*value, *value.first.line}:
        if spot.entity == value.first.entity and key.first.entity is not None:
            spot.keys, spot.key_text = (*(spot.keys or ()), key.first.entity), key_text
    return True


def _is_entity(span: Span, role: str) -> bool:
    """Whether the span is all of one entity of a pair."""
    entity = span.first.entity
    alike = all(spot.entity == entity and spot.role == role and spot.row is None for spot in span)
    beside = (span.first.before, span.last.after)
    return alike and not any(spot and spot.entity == entity and len(spot.skeleton) > 1 for spot in beside)


def _doubt_lost_pair(search: Search, key_text: str, value_text: str) -> None:
    """Half of a pair may be legible, and then its other half is probably the phrase beside it."""
    for key in search.text(key_text) + search.within_words(key_text):
        if key.is_free:
            doubt(key.last.phrase)
            doubt(key.last.phrase[-1].after.phrase if key.last.phrase[-1].after else ())
            below = search.sheet.phrases_between(key.page, key.bottom, key.bottom + 2 * key.height)
            doubt(spot for phrase in below if key.gap_across(phrase) < 0 for spot in phrase)
    for value in search.text(value_text) + search.within_words(value_text):
        if value.is_free:
            doubt([*value, *value.first.phrase])
            doubt(value.first.phrase[0].before.phrase if value.first.phrase[0].before else ())
            doubt(spot for phrase in search.sheet.above(value, 1.5)[:1] for spot in phrase)


def label_title(search: Search, titles: Sequence[str]) -> bool:
    """Label the heading on each page that has it, and say whether there was one."""
    spans = [span for title in titles for span in search.text(title) if span.first.row is None]
    if not spans:
        return False
    usual = sorted(spot.height for spot in search.sheet.spots)[len(search.sheet.spots) // 2]

    def prominence(span: Span) -> float:
        depth = span.top / (search.sheet.pages[span.page].height or 1)
        alone = span.starts_phrase + 0.6 * span.ends_phrase + 0.5 * span.is_free
        return 2 * min(span.height / usual, 2.5) + alone - depth - 0.3 * span.errors - 0.3 * min(span.page, 2)

    spans.sort(key=prominence, reverse=True)
    best, titled = spans[0], set()
    for span in spans:
        alike = span.starts_phrase and span.height > 0.85 * best.height and span.ends_phrase >= best.ends_phrase
        if span.page not in titled and (
            span is best or (alike and span.is_free >= best.is_free and _level(span, best))
        ):
            titled.add(span.page)
            _make_title(search.sheet, span)
        elif span.starts_phrase and (span.ends_phrase or alike):
            doubt(span)
    return True


def _level(span: Span, best: Span) -> bool:
    """Whether a word on another page stands out like the heading, or at least stands where it does."""
    return span.ends_phrase or abs(span.top - best.top) < 2 * best.height


def _make_title(sheet: Sheet, span: Span) -> None:
    lost_keys = {spot.entity for spot in span if spot.role == "key"}
    sheet.claim(span, "title")
    for key in lost_keys:
        rest = [spot for spot in sheet.spots if spot.entity == key]
        if not any(spot.skeleton or "#" in spot.text for spot in rest):
            for spot in sheet.spots:
                if spot in rest or key in (spot.keys or ()):
                    spot.keys, spot.role, spot.in_doubt = None, None if spot in rest else spot.role, True
