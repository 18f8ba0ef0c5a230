"""The stretches of text that the network points at for a field."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate

import numpy as np
from rapidfuzz import fuzz

from layoutgraph.invoice.sheet import Excerpt, Sheet
from layoutgraph.schema import ValueType
from layoutgraph.text.currencies import is_bare_currency
from layoutgraph.text.dates import date_readings
from layoutgraph.text.legal_forms import LEGAL_FORMS
from layoutgraph.text.tokens import SEPARATORS, fold
from layoutgraph.words import enclosing

_FAINTEST = 0.02
_MOST_MENTIONS = 12  # of one field on one page
_MOST_LINES, _MOST_WORDS = 8, 24  # of one mention, and to either side on one line
_SHARE_OF_PEAK = 0.4  # a word belongs to its neighbour's mention if it scores this much of the peak
_CUT = 0.45  # the cost of ending a mention where the page shows no break; a little more than that of one stray word
_BREAKS = ",;:：-–/" + SEPARATORS
_NUMBER_PART = re.compile(r"[-−–(]?\D{0,3}\d{1,3}[.,]?|[.,]?\d{2,3}([.,]\d\d)?\D{0,3}")
_SIGNS = ("-", "−", "–", "(", ")", "CR", ",", ".")
_UNFINISHED = re.compile(r"(?i)([&+-]|\b(and|of|und|für|et|de|y|e|i))$")


@dataclass(frozen=True)
class Mention:
    excerpt: Excerpt
    score: float


def _has_digit(sheet: Sheet, index: int) -> bool:
    return any(map(str.isdigit, sheet.scored.layout.tokens[index].text))


def whole_number(sheet: Sheet, peak: int, scores: np.ndarray) -> range:
    """The number at `peak` with the sign, currency and digit groups that its phrase gives it."""
    phrase, tokens = sheet.phrase_of[peak], sheet.scored.layout.tokens

    def attaches(index: int) -> bool:
        if index not in phrase.tokens:
            return False
        text = tokens[index].text
        if _has_digit(sheet, index):
            return scores[index] > 0.2 * scores[peak] and bool(_NUMBER_PART.fullmatch(text))
        return (phrase.role == "value" and text in _SIGNS) or is_bare_currency(text)

    start = end = peak
    while attaches(start - 1):
        start -= 1
    while attaches(end + 1):
        end += 1
    return range(start, end + 1)


def _run(sheet: Sheet, peak: int, shares: np.ndarray, cut: float) -> range:
    """The best stretch of the line around `peak`. `shares` are the words' scores as shares of the mention's best."""
    layout, ends = sheet.scored.layout, []
    for step in (-1, 1):
        gains, costs, here = [0.0], [], peak
        while True:
            there = int(layout.beside[here, max(step, 0)])
            first, second = sorted((here, there))
            gap = (layout.boxes[second, 0] - layout.boxes[first, 2]) / (layout.boxes[here, 3] - layout.boxes[here, 1])
            joined = sheet.phrase_of[there] is sheet.phrase_of[here]
            if there == here or gap > (4 if joined else 2) or len(gains) > _MOST_WORDS:
                break
            unbroken = joined and layout.node[there] == layout.node[here]
            unbroken = (
                unbroken and layout.tokens[first].text[-1] not in _BREAKS and layout.tokens[second].text not in _BREAKS
            )
            costs.append(cut * unbroken)
            is_word = any(map(str.isalnum, layout.tokens[there].text))
            gains.append((min(shares[there], 1) - _SHARE_OF_PEAK) * (1 if is_word else 0.1) - 0.3 * (not joined))
            here = there
        ends.append(peak + step * int(np.argmax(np.array(list(accumulate(gains))) - [*costs, 0])))
    return range(ends[0], ends[1] + 1)


def _lines_beside(sheet: Sheet, line: range, shares: np.ndarray) -> Iterator[range]:
    """The runs directly above and below a line. Each is struck from `shares`."""
    boxes = sheet.scored.layout.boxes
    left, top, right, bottom = enclosing(boxes[line].tolist())
    height = np.maximum(bottom - top, boxes[:, 3] - boxes[:, 1])
    apart = np.maximum(boxes[:, 1] - bottom, top - boxes[:, 3])
    touching = (apart < 1.8 * height) & (boxes[:, 0] < right + height) & (boxes[:, 2] > left - height)
    shares[line] = -1
    for index in np.flatnonzero(touching & (shares > _SHARE_OF_PEAK)).tolist():
        if shares[index] > 0:
            other = _run(sheet, index, shares, _CUT)
            belongs = shares[other].mean() > _SHARE_OF_PEAK
            shares[other] = -1
            if belongs:
                yield other


def _goes_on(sheet: Sheet, upper: range, lower: range) -> bool:
    """Whether a name is wrapped. The line under a firm's name is far more often a person, a branch or a slogan."""
    lower_words = [fold(word) for word in sheet.excerpt(lower).text.split()]
    return bool(_UNFINISHED.search(sheet.excerpt(upper).text)) or LEGAL_FORMS.issuperset(filter(None, lower_words))


def _to_legal_form(sheet: Sheet, run: range) -> range:
    """A firm's name ends with its legal form where more than a word or two follow it."""
    words = [fold(sheet.scored.layout.tokens[index].text) for index in run]
    ends = [place + 1 for place, word in enumerate(words) if place and word in LEGAL_FORMS]
    return run[: ends[-1]] if ends and len(words) - ends[-1] > 2 else run


def _with_other_lines(sheet: Sheet, run: range, shares: np.ndarray, *, is_name: bool) -> list[int]:
    lines, shares = [run], shares.copy()
    for line in lines:
        for other in _lines_beside(sheet, line, shares):
            # A logo above the name, or a sender line above the address, says the same thing again.
            said, new = "".join(fold(sheet.excerpt(known).text) for known in lines), fold(sheet.excerpt(other).text)
            repeats = min(len(new), len(said)) > 3 and fuzz.partial_ratio(new, said) >= 90
            upper, lower = sorted((line, other), key=lambda one: one.start)
            if not repeats and len(lines) < _MOST_LINES and (not is_name or _goes_on(sheet, upper, lower)):
                lines.append(other)
    return sorted({index for line in lines for index in line})


def _extent(sheet: Sheet, peak: int, scores: np.ndarray, kind: ValueType, name: str) -> list[int]:
    phrase, shares = sheet.phrase_of[peak], scores / scores[peak]
    if kind == "text":
        run, is_name = _run(sheet, peak, shares, _CUT), name.endswith("_name")
        return _with_other_lines(sheet, _to_legal_form(sheet, run) if is_name else run, shares, is_name=is_name)
    if name.endswith("_tax_id") or (kind == "id" and phrase.text.replace(" ", "").isdigit()):
        # Printed in groups, of which only the first may look like an id.
        groups = [index for index in phrase.tokens if sheet.scored.layout.tokens[index].text.isdigit()]
        shares[groups] = np.where(shares[groups] >= 0, shares[groups].clip(0.5 * (phrase.role == "value")), -1)
    run = _run(sheet, peak, shares, cut=0)
    if kind == "amount":
        figures = (index for index in run if _has_digit(sheet, index))
        return list(whole_number(sheet, min(figures, key=lambda index: abs(index - peak), default=peak), scores))
    block = sheet.block_of[phrase].tokens
    if not date_readings(sheet.excerpt(run).text) if kind == "date" else name == "iban":
        # The rest of it must be further along, or on the next line.
        return [index for index in block if index >= run.start - 2 * (kind == "date")][:12]
    wraps = kind == "id" and phrase.role == "value" and len(block) <= _MOST_LINES
    return block if wraps and len(run) > 1 and shares[block].min() > _SHARE_OF_PEAK else list(run)


def find_mentions(sheet: Sheet, scores: np.ndarray, name: str, kind: ValueType) -> Iterator[Mention]:
    """From the strongest down. `scores` has the field's probability for each token."""
    left = scores.copy()
    for _ in range(_MOST_MENTIONS):
        peak = int(left.argmax())
        if left[peak] < _FAINTEST:
            return
        tokens = _extent(sheet, peak, left, kind, name)
        if kind == "amount":
            score = scores[[index for index in tokens if _has_digit(sheet, index)] or tokens].max()
        else:
            score = (scores[peak] + np.median(scores[tokens])) / 2
        left[[peak, *tokens]] = -scores[peak]  # so that no later mention runs over this one
        yield Mention(sheet.excerpt(tokens), float(score))
