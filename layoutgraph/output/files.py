"""Writing files so that each is whole or absent."""

import errno
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from layoutgraph.errors import LayoutGraphError

PART_SUFFIX = ".layoutgraph-part"
_FAULTS_OF_THE_NAME = {errno.ENAMETOOLONG, errno.EISDIR, errno.ENOTDIR, errno.EEXIST, errno.EINVAL, errno.EILSEQ}


class OutputError(LayoutGraphError):
    """A file can't be written: the disk is full, say."""


class NameRefusedError(OutputError):
    """One file can't have its name, but others can still be written."""


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        kind = NameRefusedError if error.errno in _FAULTS_OF_THE_NAME else OutputError
        raise kind(f"can't write {path}: {error.strerror or error}") from error


def make_folder(path: Path) -> Path:
    with _explained(path):
        path.mkdir(parents=True, exist_ok=True)
    return path


@contextmanager
def write_atomically(path: Path, scratch: Path | None = None) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` once it is complete. Until then it lies hidden, in `scratch` or beside."""
    part = (scratch or path.parent) / f".{secrets.token_hex(8)}{PART_SUFFIX}"
    make_folder(path.parent)
    try:
        with _explained(path):
            with part.open("xb") as file:
                yield file
            part.replace(path)
    except BaseException:
        with suppress(OSError):
            part.unlink()
        raise
