"""What one source says about one document, before its values have been parsed."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from layoutgraph.schema import ValueType
from layoutgraph.words import Box


class Place(NamedTuple):
    page: int
    box: Box  # in the page as a viewer shows it


@dataclass(frozen=True)
class Written:
    """A field's value as it was written down."""

    answers: list[str | None]  # all right, the best first; None: giving nothing is right
    place: Place | None = None
    plain: bool = False  # spelled as results are, so that 1.234 is no thousand


@dataclass(frozen=True)
class Entry:
    source: Path  # the file that holds it
    origin: str  # where it stands, for messages: "values.csv row 3"
    document: str  # the document's path, as the source has it
    fields: dict[str, Written]
    types: dict[str, ValueType] = field(default_factory=dict)  # those that the source states
    rest: dict[str, Any] = field(default_factory=dict)  # the other parts of a label file
    sha256: str | None = None
    pages: frozenset[int] | None = None  # where it is about only some


def field_name(heading: str) -> str:
    """Such as invoice_number for "Invoice Number"."""
    return re.sub(r"\W+", "_", heading.casefold()).strip("_")
