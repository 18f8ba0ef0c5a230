"""What is true of each word of a page: the one form in which the generator, the aligner and data sets teach."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from layoutgraph.schema import Kind, Role
from layoutgraph.words import PageWords

Truth = Mapping[str, Any]  # the content of a label file: values, without their places


@dataclass(frozen=True, slots=True)
class Label:
    """The truth about one word. Numbers only say what belongs together, and are unique on a page."""

    # One title, key, value, header cell, table cell or paragraph, over however many lines. None: not known.
    entity: int | None
    role: Role | None = "other"  # None: not known
    keys: tuple[int, ...] | None = ()  # for a value, the entities that are its keys. None: not known
    fields: frozenset[str] = frozenset()  # the fields whose value this word is part of
    unsure: frozenset[str] = frozenset()  # the fields that it may or may not be part of
    columns: tuple[str, ...] = ("none",)  # of schema.COLUMNS; several where it is only known to be one of them
    row: int | None = None  # its table row: a whole item, wrapped lines and all; the header is a row too
    grid_column: int | None = None  # its printed table column, which the header cell shares


@dataclass(frozen=True, slots=True)
class LabelledPage:
    page: PageWords
    labels: Sequence[Label]  # one a word
    kind: Kind | None  # of the whole document. None: not known
