"""A user's labelled documents: find them, parse their values, and read their pages."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Any

from layoutgraph.errors import DataError, LayoutGraphError
from layoutgraph.invoice.countries import COUNTRIES
from layoutgraph.invoice.locale import check_locale
from layoutgraph.options import Options
from layoutgraph.schema import ValueType
from layoutgraph.training.corpus import LabelledDocument, read_files
from layoutgraph.training.dataset.discovery import Shelf, find_entries
from layoutgraph.training.dataset.entry import Entry
from layoutgraph.training.dataset.spelling import Spelling, infer_type

Part = tuple[Path, frozenset[int] | None]  # a file, or some of its pages


@dataclass(frozen=True)
class Dataset:
    truths: dict[Part, dict[str, Any]]  # like label files, with `places` for the values that have a box
    types: dict[str, ValueType]  # of the fields that are labelled
    problems: list[str]  # why labels were left out

    def read(
        self, options: Options, cache: Path | None = None, progress: Callable[[int], None] | None = None
    ) -> list[LabelledDocument]:
        """The documents that can be read. The others are added to `problems`."""
        parts = defaultdict(list)
        for (path, numbers), truth in self.truths.items():
            parts[path].append((numbers, truth))
        documents: list[LabelledDocument] = []
        for path, pages in read_files(parts, options, cache):
            for numbers, truth in parts[path]:
                if isinstance(pages, LayoutGraphError):
                    self.problems.append(f"{path}: {pages}")
                elif own := [
                    page for page in pages if page.upright.words and page.number in (numbers or [page.number])
                ]:
                    documents.append(LabelledDocument(str(path), own, truth))
                else:
                    self.problems.append(f"{path}: no text was found")
            if progress:
                progress(len(documents))
        return documents


def find_dataset(paths: Sequence[Path], known: Mapping[str, ValueType], locale: str | None = None) -> Dataset:
    """The labels in `paths`, for a model that has the `known` fields. Where two disagree, the later one counts."""
    country = COUNTRIES[check_locale(locale)] if locale else None
    shelf = Shelf(paths)
    problems: list[str] = []
    located = list(_located(find_entries(paths, shelf), shelf, problems))
    if not located:
        sought = "values.csv, label files, corrected results or corrections.json"
        raise DataError(problems[0] if problems else f"{', '.join(map(str, paths))}: found no {sought}")
    types = _types([entry for _, entry in located], known)
    truths: dict[Part, dict[str, Any]] = defaultdict(lambda: {"fields": {}, "places": {}})
    for _, group in groupby(located, lambda pair: pair[1].source):
        pairs = list(group)
        values = ((types[name], entry.fields[name]) for _, entry in pairs for name in entry.fields if name in types)
        spelling = Spelling(values, country)
        for path, entry in pairs:
            truth = truths[path, entry.pages]
            truth |= entry.rest
            for name in (name for name in entry.fields if name in types):
                truth["fields"][name] = spelling.answers(entry.fields[name], types[name], f"{entry.origin}, {name}")
                truth["places"][name] = entry.fields[name].place
    return Dataset(dict(truths), types, problems)


def _located(entries: list[Entry], shelf: Shelf, problems: list[str]) -> Iterator[tuple[Path, Entry]]:
    first: dict[tuple[Path, Path], Entry] = {}
    for entry in entries:
        try:
            path = shelf.find(entry)
        except DataError as error:
            problems.append(f"{entry.origin}: {error}")
            continue
        earlier = first.setdefault((entry.source, path), entry)
        if earlier is entry:
            yield path, entry
        elif earlier.fields != entry.fields:
            problems.append(f"{entry.origin}: left out, as {earlier.origin} has other values for the same file")


def _types(entries: list[Entry], known: Mapping[str, ValueType]) -> dict[str, ValueType]:
    """A new field needs at least one value."""
    texts: dict[str, list[str]] = defaultdict(list)
    stated: dict[str, ValueType] = {}
    for entry in entries:
        for name, written in entry.fields.items():
            texts[name] += filter(None, written.answers)
        for name, kind in entry.types.items():
            if known.get(name, kind) != kind:
                raise DataError(f"{entry.source}: the model's field {name} is of type {known[name]}, not {kind}")
            stated[name] = kind
    return {
        name: known.get(name) or stated.get(name) or infer_type(name, values)
        for name, values in texts.items()
        if values or name in known
    }
