"""Characters that look alike in print, told apart by their neighbours."""

import re

SURE = 0.9  # a word read with more confidence than this may well be an odd code

_ALWAYS = [(re.compile(r"(?<=[A-Z]{2})l(?=[A-Z]|$)|(?<=[A-Z])l(?=[A-Z]{2})|(?<!\w)l(?=[A-Z]{2}|dN|nv[a-z.])"), "I")]
_IF_UNSURE = [
    (re.compile(r"(?<=[a-z]{2})1{1,2}(?=[a-z]*[.,:]?$)"), "l"),
    (re.compile(r"(?<=\d[.,])[Oo]{1,2}(?![^\W\d])|(?<=\d[.,]\d)[Oo]\b|^[Oo](?=[.,]\d\d$)"), "0"),
    (re.compile(r"^0(?=[A-Za-z]{3,}[.,:]?$)|(?<=^[A-Z]{2})0(?=[A-Z]+$)"), "O"),
]


def respelt(word: str, confidence: float) -> str:
    if "@" in word:  # addresses mix letters and digits freely
        return word
    for pattern, right in _ALWAYS if confidence > SURE else _ALWAYS + _IF_UNSURE:
        for slip in pattern.finditer(word):
            word = word[: slip.start()] + right * len(slip[0]) + word[slip.end() :]
    return word
