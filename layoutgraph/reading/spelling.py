"""Characters that look alike in print, told apart by their neighbours."""

import re

_SLIPS = [
    (re.compile(pattern), right)
    for pattern, right in (
        (r"(?<=[A-Z]{2})l(?=[A-Z]|$)|(?<=[A-Z])l(?=[A-Z]{2})|(?<![^\W\d])l(?=[A-Z]{2}|dN|n[cdfstv][a-z.])", "I"),
        (r"(?<=[a-z]{2}[g-z])1{1,2}(?=[a-z]+\b)|(?<=[g-z][a-z]{2})1{1,2}(?=[a-z]+\b)", "l"),
        (r"(?<=\d[.,])[Oo]{1,2}(?![^\W\d])|(?<=\d[.,]\d)[Oo]\b|^[Oo](?=[.,]\d\d$)", "0"),
    )
]


def respelt(word: str) -> str:
    if "@" in word:  # addresses mix letters and digits freely
        return word
    for pattern, right in _SLIPS:
        for slip in pattern.finditer(word):
            word = word[: slip.start()] + right * len(slip[0]) + word[slip.end() :]
    return word
