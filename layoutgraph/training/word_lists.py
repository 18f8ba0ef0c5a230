"""Compile the generator's wording into the word lists that a model takes as input features."""

import tomllib
from collections import defaultdict
from pathlib import Path

from layoutgraph.graph.vocabulary import Vocabulary
from layoutgraph.text.tokens import fold

WORDING = Path(__file__).parent / "synthetic" / "wording"
_TABLES = ("titles", "keys", "columns")
_ENTRIES = ("items.units", "items.payments", "values.legal_forms", "values.honorifics", "values.payment_method")


def with_word_lists(vocabulary: Vocabulary) -> Vocabulary:
    phrases: dict[str, set[str]] = defaultdict(set)
    for path in WORDING.glob("*.toml"):
        for table, entries in tomllib.loads(path.read_text("utf-8")).items():
            for entry, wordings in entries.items():
                if table in _TABLES or f"{table}.{entry}" in _ENTRIES:
                    folded = (" ".join(filter(None, map(fold, wording.split()))) for wording in wordings)
                    phrases[f"{table}.{entry}"].update(filter(None, folded))
    return Vocabulary(vocabulary.pieces, vocabulary.vectors, {name: sorted(phrases[name]) for name in sorted(phrases)})
