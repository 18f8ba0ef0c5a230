"""The stretches of text that the network points at for a field."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from rapidfuzz import fuzz

from layoutgraph.invoice.sheet import Excerpt, Sheet
from layoutgraph.schema import ValueType
from layoutgraph.text.currencies import currencies_in
from layoutgraph.text.dates import date_readings
from layoutgraph.text.tokens import fold

_FAINTEST = 0.02
_MOST_MENTIONS = 12  # of one field on one page
_SHARE_OF_PEAK = 0.4  # a word belongs to its neighbour's mention if it scores this much of the peak
_NUMBER_PART = re.compile(r"[-−–(]?\D{0,3}\d{1,3}[.,]?|[.,]?\d{2,3}([.,]\d\d)?\D{0,3}")
_SIGNS = ("-", "−", "–", "(", ")", "CR", ",", ".")


@dataclass(frozen=True)
class Mention:
    excerpt: Excerpt
    score: float


def _run(sheet: Sheet, peak: int, belongs: np.ndarray, *, across_phrases: bool) -> range:
    """The words around `peak` on its line that belong. A dash or dot between two such words doesn't end the run."""
    layout, ends = sheet.scored.layout, [peak, peak]
    for side in (0, 1):
        here = peak
        while (there := int(layout.beside[here, side])) != here:
            near = layout.node[there] == layout.node[here] or (across_phrases and _gap(sheet, here, there) < 2.5)
            if not (near or sheet.phrase_of[there] is sheet.phrase_of[here]):
                break
            if belongs[there]:
                ends[side] = there
            elif any(map(str.isalnum, layout.tokens[there].text)):
                break
            here = there
    return range(ends[0], ends[1] + 1)


def _gap(sheet: Sheet, first: int, second: int) -> float:
    a, b = sheet.scored.layout.boxes[[first, second]]
    return float(max(a[0] - b[2], b[0] - a[2]) / (a[3] - a[1]))


def whole_number(sheet: Sheet, peak: int, scores: np.ndarray) -> range:
    """The number at `peak` with the sign, currency and digit groups that its phrase gives it."""
    phrase, tokens = sheet.phrase_of[peak], sheet.scored.layout.tokens

    def attaches(index: int) -> bool:
        if index not in phrase.tokens:
            return False
        text = tokens[index].text
        if not any(map(str.isdigit, text)):
            is_sign = phrase.role == "value" and text in _SIGNS
            return is_sign or (len(text) <= 5 and bool(currencies_in(text)))
        return scores[index] > 0.2 * scores[peak] and bool(_NUMBER_PART.fullmatch(text))

    start = end = peak
    while attaches(start - 1):
        start -= 1
    while attaches(end + 1):
        end += 1
    return range(start, end + 1)


def _with_other_lines(sheet: Sheet, run: range, belongs: np.ndarray) -> list[int]:
    """Grow a run by those directly above and below it."""
    boxes, runs = sheet.scored.layout.boxes, [run]
    belongs = belongs.copy()
    for line in runs:
        belongs[line.start : line.stop] = False
        left, top, right, bottom = *boxes[line].min(0)[:2], *boxes[line].max(0)[2:]
        height = np.maximum(bottom - top, boxes[:, 3] - boxes[:, 1])
        apart = np.maximum(boxes[:, 1] - bottom, top - boxes[:, 3])
        touching = (apart < 2 * height) & (boxes[:, 0] < right + height) & (boxes[:, 2] > left - height)
        for index in np.flatnonzero(touching & belongs).tolist():
            if belongs[index] and len(runs) < _MOST_MENTIONS:
                other = _run(sheet, index, belongs, across_phrases=True)
                belongs[other.start : other.stop] = False
                # A logo above the name, or a sender line above the address, says the same thing again.
                said = "".join(fold(sheet.excerpt(known).text) for known in runs)
                if fuzz.partial_ratio(new := fold(sheet.excerpt(other).text), said) < 90 or min(len(new), len(said)) < 4:
                    runs.append(other)
    return sorted({index for line in runs for index in line})


def _extent(sheet: Sheet, peak: int, scores: np.ndarray, kind: ValueType, name: str) -> list[int]:
    belongs = scores >= _SHARE_OF_PEAK * scores[peak]
    run = _run(sheet, peak, belongs, across_phrases=kind == "text")
    if kind == "text":
        return _with_other_lines(sheet, run, belongs)
    phrase = sheet.phrase_of[peak]
    if kind == "amount":
        figures = [index for index in run if any(map(str.isdigit, sheet.scored.layout.tokens[index].text))]
        return list(whole_number(sheet, min(figures, key=lambda index: abs(index - peak), default=peak), scores))
    incomplete = not date_readings(sheet.excerpt(run).text) if kind == "date" else name == "iban"
    if incomplete:
        block = next(block for block in sheet.structure.blocks if phrase in block.phrases)
        return [index for index in block.tokens if index >= (run.start if kind == "id" else run.start - 2)][:12]
    return list(run)


def find_mentions(sheet: Sheet, scores: np.ndarray, name: str, kind: ValueType) -> Iterator[Mention]:
    """From the strongest down. `scores` has the field's probability for each token."""
    free = scores >= _FAINTEST
    for _ in range(_MOST_MENTIONS):
        if not free.any():
            return
        peak = int(np.where(free, scores, 0).argmax())
        tokens = _extent(sheet, peak, scores * free, kind, name) or [peak]
        free[[peak, *tokens]] = False
        if kind == "amount":
            figures = [i for i in tokens if any(map(str.isdigit, sheet.scored.layout.tokens[i].text))]
            score = scores[figures or tokens].max()
        else:
            score = (scores[peak] + np.median(scores[tokens])) / 2
        yield Mention(sheet.excerpt(tokens), float(score))
