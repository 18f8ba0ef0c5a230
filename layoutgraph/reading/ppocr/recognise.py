"""Reading the characters of one line."""

from functools import cached_property
from typing import Any, NamedTuple

import cv2
import numpy as np

from layoutgraph.reading.ppocr.models import RARE_CHARACTERS, RECOGNISER, as_input, session

CROP_HEIGHT = 48
COLUMN = 8  # the recogniser gives a character or a blank for each column of this many pixels
STRETCH = 1.35
CLEAR_LOGIT = 15  # where no common character scores this, the rare ones are scored too

_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | {0xFFE5: 0xA5, 0xFFE1: 0xA3}


class Character(NamedTuple):
    text: str
    x: float  # in the crop
    confidence: float
    space_before: float  # the recogniser's belief in a space between this character and the last


class _Model:
    def __init__(self, loaded: Any) -> None:
        self.run = loaded.run
        self.alphabet: str = loaded.get_modelmeta().custom_metadata_map["alphabet"].translate(_FULL_WIDTH)


class Recogniser:
    def __init__(self) -> None:
        self._common = _Model(session(RECOGNISER))

    @cached_property
    def _rare(self) -> _Model:
        return _Model(session(RARE_CHARACTERS))

    def read(self, crop: np.ndarray) -> list[Character]:
        characters: list[Character] = []
        previous, space = "", 0.0
        for column, (text, belief, spaced) in enumerate(self._columns(crop)):
            if text.isspace():  # a space or a blank
                space = max(space, 1 if text == " " else spaced)
            elif text == previous:
                last = characters[-1]
                characters[-1] = last._replace(x=last.x + COLUMN / 2, confidence=max(last.confidence, belief))
            else:
                characters.append(Character(text, (column + 0.5) * COLUMN, belief, space))
                space = 0.0
            previous = text
        return characters

    def read_stretched(self, crop: np.ndarray) -> list[Character]:
        width = round(STRETCH * crop.shape[1] / COLUMN) * COLUMN
        characters = self.read(cv2.resize(crop, (width, CROP_HEIGHT)))
        return [character._replace(x=character.x * crop.shape[1] / width) for character in characters]

    def read_doubled(self, crop: np.ndarray) -> list[Character]:
        """Read a lone character beside a copy of itself, which shows the recogniser how the line runs."""
        middle = crop.shape[1] // 2
        narrow = crop[:, middle - 2 * COLUMN : middle + 2 * COLUMN]
        characters = self.read(np.hstack([narrow, narrow]))
        if len(characters) != 2 or characters[0].text != characters[1].text:
            return []
        return [Character(characters[0].text, middle, mean_confidence(characters), 0)]

    def _columns(self, crop: np.ndarray) -> list[tuple[str, float, float]]:
        """For each column: the likeliest character, its probability, and that of a space."""
        logits, features = (output[0] for output in self._common.run(None, {"x": as_input(crop)}))
        columns = _choose(logits, self._common.alphabet)
        if len(unclear := np.flatnonzero(logits.max(1) < CLEAR_LOGIT)):
            every = np.hstack([self._rare.run(None, {"features": features[unclear]})[0], logits[unclear]])
            choices = _choose(every, self._rare.alphabet + self._common.alphabet)
            for column, choice in zip(unclear, choices, strict=True):
                columns[column] = choice
        return columns


def mean_confidence(characters: list[Character]) -> float:
    return sum(character.confidence for character in characters) / max(1, len(characters))


def _choose(logits: np.ndarray, alphabet: str) -> list[tuple[str, float, float]]:
    """The alphabet ends with the space."""
    odds = np.exp((logits - logits.max(1, keepdims=True)).clip(-30))
    beliefs = 1 / odds.sum(1)
    texts = [alphabet[code] for code in logits.argmax(1).tolist()]
    return list(zip(texts, beliefs.tolist(), (odds[:, -1] * beliefs).tolist(), strict=True))
