"""What a printed key, title or column header means, by the generator's word lists."""

import re
from collections import defaultdict
from functools import cache, lru_cache

from rapidfuzz import fuzz, process

from layoutgraph.text.tokens import CJK, fold
from layoutgraph.training.align.search import is_currency
from layoutgraph.training.synthetic.phrases import wording
from layoutgraph.training.word_lists import WORDING


@cache
def _phrases(table: str) -> dict[str, frozenset[str]]:
    concepts = defaultdict(set)
    for path in WORDING.glob("*.toml"):
        for name, phrases in wording(path.stem).items():
            for phrase in phrases if name.startswith(f"{table}.") else ():
                concepts[_letters(phrase)].add(name.removeprefix(f"{table}."))
    return {phrase: frozenset(concepts[phrase]) for phrase in sorted(concepts) if phrase}


def _letters(text: str) -> str:
    return re.sub(r"\d", "", fold(text.replace("#", "no").replace("%", "")))


@lru_cache(maxsize=20_000)
def plain_meanings(table: str, text: str) -> frozenset[str]:
    """The entries of the table that list this very phrase, figures and currencies aside."""
    phrases = _phrases(table)
    bare = "".join(word for word in text.split() if not is_currency(word.rstrip(":")))
    return phrases.get(_letters(text)) or phrases.get(_letters(bare), frozenset())


@lru_cache(maxsize=20_000)
def meanings(table: str, text: str) -> frozenset[str]:
    """The plain meanings, or else those of the longest listed phrase within the text, or of one spelled nearly so."""
    if plain := plain_meanings(table, text):
        return plain
    phrases, letters = _phrases(table), _letters(text)
    if len(letters) > 5 and (near := process.extractOne(letters, phrases.keys(), scorer=fuzz.ratio, score_cutoff=88)):
        return phrases[near[0]]
    words = list(letters) if CJK.search(text) else [word for word in map(_letters, re.split(r"[\s/(]", text)) if word]
    words = words[-8:]
    parts = {"".join(words[start:end]) for start in range(len(words)) for end in range(start + 1, len(words) + 1)}
    listed = [part for part in parts if part in phrases and (len(part) > 2 or CJK.match(part))]
    longest = max(map(len, listed), default=0)
    return frozenset().union(*(phrases[part] for part in listed if len(part) >= longest - 2))
