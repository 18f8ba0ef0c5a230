"""Text as Markdown that shows just that text."""

import re
from collections.abc import Mapping, Sequence

# What could start a link, HTML, emphasis, a table cell or an entity; and, at the start of a line, a block.
_MARKUP = re.compile(r"[\\`*\[\]<|~]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)|^[#>]|^[-+=](?![\d.,])|#$")
_LIST_NUMBER = re.compile(r"^(\d+)([.)])(?= |$)")


def escaped(text: str) -> str:
    return _LIST_NUMBER.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", " ".join(text.split())))


def table(records: Sequence[Mapping[str, str]]) -> str:
    """A column for each name that any record has. No records give no table."""
    names = list(dict.fromkeys(name for record in records for name in record))
    lines = [map(escaped, names), ("---" for _ in names), *([escaped(r.get(n, "")) for n in names] for r in records)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines) if names else ""
