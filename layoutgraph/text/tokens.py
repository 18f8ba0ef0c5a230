"""Cut words where OCR or a typesetter glued two things together, and put them together again."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, pairwise

from layoutgraph.words import Box, PageWords

_CJK = "\u3040-\u30ff\u3400-\u9fff"
_COUNTERS = "年月日円元号"  # these belong to the number before them
_LETTER = r"[^\W\d_]"
_DATE = r"\d\d?[./]\d\d?[./]\d\d"
SEPARATORS = "|•·●▪"
CJK = re.compile(f"[{_CJK}]")
_SEAM = re.compile(
    rf"""
      (?<=[^\d\s][:：])(?=[^/:：])                      # Datum:30.03.2019, but not 12:30 or https://
    | (?<={_LETTER}\#)(?=\w)                            # Invoice#123
    | (?<={_LETTER}[a-z]\.)(?=\d) | (?<=N[OR]\.)(?=\d)  # Nr.123
    | (?<=[Nn][°º])(?=\d)
    | (?<=\d{{4}})(?=[A-Z][a-z]{{3}})                    # 24103Kiel
    | (?<=[a-zß-ÿ]{{3}})(?=[\d$€£](?![^@]*@))           # Total12.00, but not inside an e-mail address
    | (?<={_LETTER},)(?=\w) | (?<=\d,)(?={_LETTER})     # GmbH,Kai
    | (?:(?<=\d[./]\d\d)|(?<=\d[./]\d{{4}}))(?=[-–]{_DATE})  # 03/31/20-04/06/20
    | (?:(?<=\d[./]\d\d[-–])|(?<=\d[./]\d{{4}}[-–]))(?={_DATE})
    | (?=[{SEPARATORS}]) | (?<=[{SEPARATORS}])
    | (?<=[{_CJK}])(?<![{_COUNTERS}])(?=[\d¥￥A-Z])
    | (?<=\d)(?=[{_CJK}])(?![{_COUNTERS}])
    | (?=(?:御中|様)$)
    """,
    re.VERBOSE,
)


@dataclass(frozen=True, slots=True)
class Token:
    text: str
    box: Box
    word: int  # the index of the word that it was cut from
    glued: bool  # no space stands before it


@lru_cache(maxsize=50_000)
def fold(text: str) -> str:
    """Letters and digits only, without case or accents."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


@lru_cache(maxsize=50_000)
def _seams(text: str) -> tuple[int, ...]:
    return tuple(sorted({0, len(text), *(seam.start() for seam in _SEAM.finditer(text))}))


def split_word(text: str) -> list[tuple[int, int]]:
    """The spans of characters into which a word falls."""
    return list(pairwise(_seams(text)))


def tokenize(page: PageWords) -> list[Token]:
    tokens = []
    for index, word in enumerate(page.words):
        text = word.text.strip()
        spans = split_word(text)
        if len(spans) == 1:
            tokens.append(Token(text, word.box, index, glued=False))
            continue
        left, top, right, bottom = word.box
        advance = [0, *accumulate(1 + (unicodedata.east_asian_width(letter) in "WF") for letter in text)]
        for start, end in spans:
            x0, x1 = (left + (right - left) * advance[at] / advance[-1] for at in (start, end))
            tokens.append(Token(text[start:end], (x0, top, x1, bottom), index, glued=start > 0))
    return tokens


def join_tokens(tokens: Iterable[Token]) -> str:
    return "".join([token.text if token.glued else " " + token.text for token in tokens]).strip()
