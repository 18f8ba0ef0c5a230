"""Does to a clean page what scanning and OCR do."""

import unicodedata
from dataclasses import replace

from layoutgraph.training.labels import Label, LabelledPage
from layoutgraph.training.synthetic.dice import Dice
from layoutgraph.words import PageWords, Word, enclosing

_LOOK_ALIKES = {
    "0": "Oo8", "O": "0Q", "o": "0ac", "1": "lI7", "l": "1Ii", "I": "l1", "i": "l", "5": "S6", "S": "5", "8": "B36",
    "B": "8", "6": "G5", "e": "co", "a": "o", "n": "m", "m": "n", "u": "v", "t": "f", "r": "n", ",": ".", ".": ",",
    ":": ";.", "€": "E6C", "$": "S5", "£": "E", "₹": "R7", "¥": "Y", "ß": "B", "/": "1", "%": "8", "#": "H", "ł": "l",
}  # fmt: skip
_JUNK = "[@|@@|%|%#|@@@|#/#|-|.|*|e|ii|~|@.@.|%#.##|%###|@#|®|o|✓|//|口|OK]"
_STAMPS = (
    "PAID",
    "RECEIVED",
    "COPY",
    "BEZAHLT",
    "GEBUCHT",
    "EINGEGANGEN",
    "APPROVED",
    "SCANNED",
    "%#.0%.20##",
    "%####",
)


def _misread(text: str, dice: Dice) -> str:
    place = dice.randrange(len(text))
    char = text[place]
    if char in _LOOK_ALIKES and dice.chance(0.75):
        return text[:place] + dice.choice(_LOOK_ALIKES[char]) + text[place + 1 :]
    return (text[:place] + text[place + 1 :]) or text


def _unaccented(text: str) -> str:
    return "".join(unicodedata.normalize("NFD", char)[0] if char < "\u0250" else char for char in text)


def _lose_spaces(words: list[tuple[Word, Label]], rate: float, dice: Dice) -> list[tuple[Word, Label]]:
    result: list[tuple[Word, Label]] = []
    for word, label in words:
        if result and dice.chance(rate) and result[-1][1] == label:
            before = result[-1][0]
            if before.box[1] == word.box[1] and 0 <= word.box[0] - before.box[2] < word.box[3] - word.box[1]:
                result[-1] = Word(before.text + word.text, enclosing((before.box, word.box))), label
                continue
        result.append((word, label))
    return result


def _junk(page: PageWords, first_entity: int, count: int, dice: Dice) -> list[tuple[Word, Label]]:
    """Bits of logos, stamps and handwriting, where the page is blank."""
    junk = []
    for entity in range(first_entity, first_entity + count):
        text, height = dice.fill(dice.choice(_STAMPS) if dice.chance(0.25) else _JUNK), dice.uniform(6, 26)
        width = min(len(text) * height * 0.5, page.width)
        left, top = dice.uniform(0, page.width - width), dice.random() ** 1.4 * (page.height - height)
        box = (left, top, left + width, top + height)
        level = [word.box for word in page.words if word.box[1] < box[3] and top < word.box[3]]
        if not any(other[0] < box[2] and left < other[2] for other in level):
            junk.append((Word(text, box, dice.uniform(0.4, 0.95)), Label(entity)))
    return junk


def scanned(clean: LabelledPage, severity: float, dice: Dice) -> LabelledPage:
    """`severity` runs from 0, a perfect scan, to 1, a poor one."""
    page = clean.page
    words = _lose_spaces(list(zip(page.words, clean.labels, strict=True)), 0.14 * severity * dice.random(), dice)
    unused = max((label.entity or 0 for label in clean.labels), default=0) + 1000
    words += _junk(page, unused, int(dice.random() * (3 + 12 * severity)), dice)
    skew, shear = dice.gauss(0, 0.005 * severity + 0.0006), dice.gauss(0, 0.005 * severity)
    loses_accents, jitter = dice.chance(0.35 * severity), 0.02 + 0.06 * severity
    usual_height = dice.uniform(0.95, 1.2)
    lines: dict[tuple[float, int], tuple[float, float]] = {}
    result, labels = [], []
    for word, label in words:
        if dice.chance(0.015 * severity + (0.12 * severity if len(word.text) == 1 else 0)):
            continue
        text, confidence = _unaccented(word.text) if loses_accents else word.text, 1 - 0.05 * dice.random()
        if dice.chance(0.014 * severity * severity * len(text) + 0.003):
            text, confidence = _misread(text, dice), dice.uniform(0.6, 0.98)
        left, top, right, bottom = word.box
        height, line = bottom - top, (top, label.entity or 0)
        if line not in lines:  # a detector finds a line's box, and its words share it
            scale = min(1.35, max(0.85, dice.gauss(usual_height, 0.05 + 0.06 * severity)))
            lines[line] = scale * height / 2, dice.gauss(0, jitter * height)
        half, shift = lines[line]
        middle = (top + bottom) / 2 + shift + skew * (left - page.width / 2)
        slide, play = shear * (top - page.height / 2), min(jitter * height * 3, (right - left) * 0.6)
        left, right = left + slide + play * (dice.random() - 0.5), right + slide + play * (dice.random() - 0.5)
        result.append(Word(text, (left, middle - half, right, middle + half), min(confidence, word.confidence)))
        labels.append(label)
    return replace(clean, page=PageWords(page.width, page.height, result), labels=labels)
