"""From the paths that a user gives to files with distinct names."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from layoutgraph.reading import SUFFIXES


@dataclass(frozen=True, slots=True)
class Input:
    name: str  # the result's `source`, and its path within a result folder
    content: Path | bytes

    @property
    def label(self) -> str:
        """What a message calls it."""
        return str(self.content) if isinstance(self.content, Path) else self.name

    @property
    def source(self) -> str:
        """The name as JSON can hold it: a file's name need not be valid UTF-8."""
        return self.name.encode(errors="replace").decode()


class Failure(NamedTuple):
    label: str
    cause: str


def find_inputs(
    paths: Iterable[Path], output: Path | None = None, piped: Input | None = None
) -> tuple[list[Input], list[Failure]]:
    """The files among `paths` and the documents in its folders, and what is wrong with those folders.

    With `output`, that folder is left out and the names are fit for it. Without, a file's name is its path.
    """
    failures: list[Failure] = []
    found = {f"/{piped.name}": piped} if piped else {}  # by absolute path, so that a file given twice is read once
    for path in paths:
        files = list(_walk(path, output, failures)) if os.path.isdir(path) else [path]  # noqa: PTH112 (never raises)
        if not files:
            failures.append(Failure(str(path), "the folder holds no PDFs or images"))
        for file in files:
            name = file.name if file is path else file.relative_to(path).as_posix()
            found.setdefault(os.path.abspath(file), Input(name if output else str(file), file))  # noqa: PTH100 (a link keeps its own name)
    return _with_distinct_names(found) if output else list(found.values()), failures


def _walk(folder: Path, output: Path | None, failures: list[Failure]) -> Iterator[Path]:
    def refused(error: OSError) -> None:
        failures.append(Failure(error.filename, f"can't list the folder: {error.strerror}"))

    skipped = output and output.resolve()
    for parent, folders, files in os.walk(folder, onerror=refused):
        folders[:] = sorted(
            name for name in folders if not name.startswith(".") and Path(parent, name).resolve() != skipped
        )
        for name in sorted(files):
            path = Path(parent, name)
            if not name.startswith(".") and path.suffix.lower() in SUFFIXES:
                yield path


def _with_distinct_names(inputs: dict[str, Input]) -> list[Input]:
    """Files of one name each take their folder's name in front, until they differ."""
    while True:
        namesakes = defaultdict(list)
        for place, item in inputs.items():
            namesakes[item.name].append(place)
        longer = {
            place: name
            for places in namesakes.values()
            if len(places) > 1
            for place in places
            if (name := _with_parent(place, inputs[place].name)) != inputs[place].name
        }
        if not longer:
            return list(inputs.values())
        for place, name in longer.items():
            inputs[place] = replace(inputs[place], name=name)


def _with_parent(place: str, name: str) -> str:
    return "/".join(Path(place).parts[1:][-(name.count("/") + 2) :])
