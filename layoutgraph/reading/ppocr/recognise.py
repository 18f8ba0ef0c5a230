"""Reading the characters of one line."""

from typing import NamedTuple

import numpy as np

from layoutgraph.reading.ppocr.detect import as_input
from layoutgraph.reading.ppocr.models import RECOGNISER, session, wheel_model

CROP_HEIGHT = 48
COLUMN = 8  # the recogniser gives a character or a blank for each column of this many pixels


class Character(NamedTuple):
    text: str
    x: float  # in the crop
    confidence: float
    space_before: float  # the recogniser's belief in a space between this character and the last


class Recogniser:
    def __init__(self) -> None:
        self._session = session(wheel_model(RECOGNISER), threads=1)
        self._alphabet = ["", *self._session.get_modelmeta().custom_metadata_map["character"].split("\n")][:18709] + [
            " "
        ]

    def read(self, crop: np.ndarray) -> list[Character]:
        scores = self._session.run(None, {"x": as_input(crop)})[0][0]
        best = scores.argmax(1)
        beliefs, spaces = scores[np.arange(len(best)), best], scores[:, -1]
        characters: list[Character] = []
        previous, space = 0, 0.0
        for column, (code, belief, spaced) in enumerate(
            zip(best.tolist(), beliefs.tolist(), spaces.tolist(), strict=True)
        ):
            text = self._alphabet[code]
            if not text.strip():
                space = max(space, 1 if text else spaced)
            elif code == previous:
                last = characters[-1]
                characters[-1] = last._replace(x=last.x + COLUMN / 2, confidence=max(last.confidence, belief))
            else:
                characters.append(Character(text, (column + 0.5) * COLUMN, belief, space))
                space = 0.0
            previous = code
        return characters
