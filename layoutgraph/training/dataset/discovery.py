"""Find the labels among the paths that a user gives, and the document that each is about."""

import hashlib
import os
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path, PureWindowsPath

from layoutgraph.batch.inputs import find_inputs
from layoutgraph.errors import DataError
from layoutgraph.reading import SUFFIXES
from layoutgraph.training.dataset.entry import Entry
from layoutgraph.training.dataset.json_files import read_json
from layoutgraph.training.dataset.spreadsheet import read_spreadsheet

_LABEL_SUFFIXES = (".csv", ".tsv", ".json")


def documents_in(paths: Iterable[Path]) -> list[Path]:
    return [item.content for item in find_inputs(paths)[0] if isinstance(item.content, Path)]


def _plain(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


class Shelf:
    """The documents in the folders that were given, and in those of the label files that were."""

    def __init__(self, paths: Sequence[Path]) -> None:
        for path in paths:
            if not path.exists():
                raise DataError(f"{path}: no such file or folder")
        # A sheet speaks of the files around it. Corrections may lie among any downloads, which aren't searched.
        places = (path.parent if path.suffix.lower() in (".csv", ".tsv") else path for path in paths)
        self.documents = documents_in(path for path in places if path.is_dir() or path.suffix.lower() in SUFFIXES)
        self._by_place = {os.path.realpath(path): path for path in self.documents}
        self._by_name = defaultdict(list)
        for path in self.documents:
            for name in {_plain(path.name), _plain(path.stem)}:
                self._by_name[name].append(path)

    @cached_property
    def _by_content(self) -> dict[str, Path]:
        return {_digest(path): path for path in reversed(self.documents)}

    def find(self, entry: Entry) -> Path:
        """By its checksum, or its path from the labels, or else its name in any letter case, with or without suffix."""
        if not entry.document:
            raise DataError("no file is named")
        if entry.sha256 and entry.sha256 in self._by_content:
            return self._by_content[entry.sha256]
        written = PureWindowsPath(entry.document)  # which takes either kind of slash
        beside = entry.source.parent / written.as_posix()
        if os.path.isfile(beside):  # noqa: PTH113 (never raises)
            found = [self._by_place.get(os.path.realpath(beside), beside)]
        else:
            found = self._by_name.get(_plain(written.name), [])
        if not found:
            raise DataError(f"found no file {entry.document!r} in the folders given")
        if entry.sha256 and entry.sha256 != _digest(found[0]):
            raise DataError(f"{found[0]} is not the file that was extracted: its checksum differs")
        if len(found) > 1:
            raise DataError(f"{entry.document!r} may be {found[0]} or {found[1]}; write its path")
        return found[0]


def _digest(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:  # if it is a labelled one, reading it will say why
        return ""


def find_entries(paths: Sequence[Path], shelf: Shelf) -> list[Entry]:
    """Results that lie in a folder count only where nothing else labels it, and no corrections are given at all.

    `extract` writes them whether or not anybody has looked at them.
    """
    by_label_file = {path.with_suffix(".json"): path for path in shelf.documents}
    labelled: list[tuple[list[Path], list[Path]]] = []
    for path in paths:
        files = sorted(_files(path)) if path.is_dir() else []
        labels = [file for file in files if file in by_label_file]
        labels += [file for file in files if file.name.lower() == "values.csv" or _is_corrections(file)]
        labels += [path] if path.is_file() and path.suffix.lower() not in SUFFIXES else []
        labelled.append((labels, [file for file in files if _is_result(file)]))
    reviewed = any(_is_corrections(file) for labels, _ in labelled for file in labels)
    chosen = (file for labels, results in labelled for file in (labels if labels or reviewed else results))
    entries = []
    for file in dict.fromkeys(chosen):
        if file.suffix.lower() not in _LABEL_SUFFIXES:
            raise DataError(f"{file}: labels are CSV or JSON; save a workbook as 'CSV UTF-8'")
        entries += (
            read_json(file, by_label_file.get(file)) if file.suffix.lower() == ".json" else read_spreadsheet(file)
        )
    return entries


def _files(folder: Path) -> Iterator[Path]:
    found = (path for path in folder.rglob("*") if path.suffix.lower() in _LABEL_SUFFIXES)
    return (path for path in found if not any(part.startswith(".") for part in path.relative_to(folder).parts))


def _is_corrections(path: Path) -> bool:
    """A browser saves the second one as "corrections (1).json"."""
    return path.name.startswith("corrections") and path.suffix == ".json"


def _is_result(path: Path) -> bool:
    """a.pdf.json, or a.pdf.1.json from a file that was split."""
    return path.suffix == ".json" and not SUFFIXES.isdisjoint(suffix.lower() for suffix in path.suffixes[-3:-1])
