"""The result folder. Beside the results it keeps a stamp for each input, which says what they were made from."""

import hashlib
import json
import os
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from layoutgraph.batch.inputs import Input
from layoutgraph.document import Document
from layoutgraph.errors import InputError
from layoutgraph.output.files import PART_SUFFIX, make_folder, write_atomically


@dataclass(frozen=True)
class _Stamp:
    origin: str  # the input's absolute path
    sha256: str | None
    recipe: str  # the model and options; empty while the results are being replaced
    suffixes: list[str]  # of the result files, after the input's name


class ResultStore:
    def __init__(self, folder: Path, fingerprint: str, *, split: bool = False, overwrite: bool = False) -> None:
        self.folder = folder
        self._recipe = f"{fingerprint} split={split}"
        self._split = split
        self._overwrite = overwrite
        self._private = make_folder(folder / ".layoutgraph")
        self._leftovers = [*folder.glob(f".*{PART_SUFFIX}"), *folder.glob(f"*/.*{PART_SUFFIX}")]

    def finished(self, item: Input) -> list[Document] | None:
        """The results of an earlier run, if they still hold. Raises if they are those of another file."""
        stamp = None if self._overwrite else self._stamp(item)
        if stamp is None or not (sha256 := _sha256(item.content)):
            return None
        if stamp.sha256 != sha256:
            self._guard(item, stamp)
        elif stamp.recipe == self._recipe:
            with suppress(OSError, ValueError):  # a result was deleted or damaged
                return self._read(item, stamp)
        return None

    def load(self, item: Input) -> list[Document]:
        """The results of an input that `finished` or `save` has dealt with."""
        with suppress(OSError, ValueError):
            if stamp := self._stamp(item):
                return self._read(item, stamp)
        raise InputError(f"the result of {item.label} was changed during the run: run the command again")

    def save(self, item: Input, documents: list[Document]) -> None:
        """Stopped at any point, this leaves whole files only, and a stamp that vouches for none but its own."""
        suffixes = [f".{n}.json" for n in range(1, len(documents) + 1)] if self._split else [".json"]
        stamp = _Stamp(origin=_origin(item), sha256=documents[0].sha256, recipe=self._recipe, suffixes=suffixes)
        earlier = self._stamp(item)
        stale = [suffix for suffix in earlier.suffixes if suffix not in suffixes] if earlier else []
        if earlier or self._split:
            self._write_stamp(item, replace(stamp, recipe="", suffixes=suffixes + stale))
        for suffix, document in zip(suffixes, documents, strict=True):
            self._write(self._result_path(item, suffix), document.to_json())
        for suffix in stale:
            self._result_path(item, suffix).unlink(missing_ok=True)
        self._write_stamp(item, stamp)

    def tidy(self) -> None:
        """Removes what killed runs left. Call it last: at the start, such a file may be a live run's."""
        for path in self._leftovers:
            path.unlink(missing_ok=True)

    def _guard(self, item: Input, stamp: _Stamp) -> None:
        owner = stamp.origin
        if owner != _origin(item) and os.path.isfile(owner):  # noqa: PTH113 (never raises)
            raise InputError(f"its result would replace that of {owner}: choose another folder, or pass --overwrite")

    def _stamp(self, item: Input) -> _Stamp | None:
        with suppress(OSError, ValueError, TypeError):
            return _Stamp(**json.loads(self._stamp_path(item).read_bytes()))
        return None

    def _stamp_path(self, item: Input) -> Path:
        return self._private / hashlib.sha256(os.fsencode(item.name)).hexdigest()[:32]

    def _result_path(self, item: Input, suffix: str) -> Path:
        return self.folder / (item.name + suffix)

    def _read(self, item: Input, stamp: _Stamp) -> list[Document]:
        return [Document.from_json(self._result_path(item, suffix).read_bytes()) for suffix in stamp.suffixes]

    def _write_stamp(self, item: Input, stamp: _Stamp) -> None:
        self._write(self._stamp_path(item), json.dumps(asdict(stamp)))

    def _write(self, path: Path, text: str) -> None:
        with write_atomically(path, scratch=self._private) as file:
            file.write(text.encode() + b"\n")


def _origin(item: Input) -> str:
    return os.path.realpath(item.content) if isinstance(item.content, Path) else ""


def _sha256(content: Path | bytes) -> str:
    if isinstance(content, bytes):
        return hashlib.sha256(content).hexdigest()
    with suppress(OSError):  # reading it will say why
        if content.is_file():  # hashing would use up a pipe
            with content.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()
    return ""
