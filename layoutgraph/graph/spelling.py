"""Features of one word's text, whatever page it stands on."""

import math
import re
from functools import lru_cache
from typing import NamedTuple
from zlib import crc32

import numpy as np

from layoutgraph.text.amounts import parse_amount
from layoutgraph.text.currencies import currencies_in
from layoutgraph.text.dates import is_month_name
from layoutgraph.text.tokens import CJK, fold

GRAMS = 12  # the shape, the whole word, then trigrams; 0 pads
GRAM_BUCKETS = 12_288
_LONGEST = 48  # characters that are looked at
_NUMBER = re.compile(r"[^\w]*[A-Za-z]{0,3}[^\w]*\d[\d.,'’]*[^\w%]*\w{0,3}\W*")
_PATTERNS = [
    re.compile(pattern)
    for pattern in (
        r"[:：]$",
        r",$",
        r"\.$",
        r"^#|#$",
        r"%",
        r"@",
        r"(?i)^www\.|^http|\.(com|net|org|de|io)\b",
        r"^[-−(]\D*\d|\d-$",
        r"^\d+$",
        r"^0\d",
        r"\d[.,]\d\d\D*$",
        r"\d[.,]\d{3}\D*$",
        r"^(19|20)\d\d\W?$",
        r"\d{1,4}([./-])\w{1,3}\1\d{2,4}|\d年",
        r"\d:\d\d",
        r"^\d{4,6}\W?$|^\d\d-\d{3}$|^\d{3,5}-\d{3,4}$",  # postcodes
        r"^[A-Z]{2}\d\d(\w{11,30})?$",  # the start of an IBAN
        r"^[A-Z]{1,3}-?\d{7,12}\w{0,3}\W?$",  # tax ids
        r"^\+\d|^\(\d+\)",  # telephone numbers
        r"^\W+$",
        CJK.pattern,
    )
]
SPELLING_FEATURES = len(_PATTERNS) + 12


class Spelling(NamedTuple):
    grams: np.ndarray
    features: np.ndarray
    amount: float  # its size where the word is a number, else NaN
    wordy: bool  # more letters than digits


def _grams(text: str) -> np.ndarray:
    shape = "".join("0" if c.isdigit() else "A" if c.isupper() else "a" if c.isalpha() else c for c in text)
    plain = "<" + "".join("0" if c.isdigit() else fold(c) or c for c in text) + ">"
    size = 2 if CJK.search(text) else 3
    pieces = [plain[start : start + size] for start in range(len(plain) - size + 1)]
    pieces = pieces if len(pieces) <= GRAMS - 2 else pieces[:5] + pieces[-5:]
    names = ["shape " + re.sub(r"(.)\1\1+", r"\1\1\1", shape)[:14], plain, *pieces]
    hashes = [1 + crc32(name.encode(errors="replace")) % (GRAM_BUCKETS - 1) for name in names]
    return np.array(hashes + [0] * (GRAMS - len(hashes)), np.int64)


@lru_cache(maxsize=30_000)
def spelling(text: str) -> Spelling:
    text = text[:_LONGEST]
    digits, letters = sum(map(str.isdigit, text)), sum(map(str.isalpha, text))
    parsed = parse_amount(text) if 0 < digits < 12 and _NUMBER.fullmatch(text) else None
    amount = math.nan if parsed is None else abs(float(parsed))
    features = [
        *(pattern.search(text) is not None for pattern in _PATTERNS),
        math.log(len(text)) / 2,
        math.log1p(digits) / 2,
        digits / len(text),
        letters / len(text),
        text.isupper(),
        text[0].isupper(),
        letters <= 5 and bool(currencies_in(text)),
        letters >= 3 and not digits and is_month_name(text),
        parsed is not None,
        amount == 0,
        amount == 1,
        0 if parsed is None else math.log10(1 + amount) / 4,
    ]
    return Spelling(_grams(text), np.array(features, np.float32), amount, letters > digits)
