"""Whatever a caller hands in, as bytes or pixels within the limits."""

import hashlib
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO

import numpy as np
from PIL import Image

from layoutgraph.errors import InputError, LimitError, UnsupportedFileError
from layoutgraph.options import Limits

Source = str | os.PathLike | bytes | BinaryIO | Image.Image | np.ndarray

SUFFIXES = frozenset(
    {".pdf", ".png", ".jpg", ".jpeg", ".jfif", ".tif", ".tiff", ".webp", ".bmp", ".gif", ".heic", ".heif", ".avif"}
)


@dataclass(frozen=True)
class Loaded:
    name: str
    sha256: str | None  # of the file; pixels have none
    content: bytes | Image.Image = field(repr=False)


def load(source: Source, limits: Limits) -> Loaded:
    if isinstance(source, Image.Image):
        return Loaded("<image>", None, source)
    if isinstance(source, np.ndarray):
        return Loaded("<array>", None, _image_of(source))
    try:
        name, data = _read(source, limits)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot be read: {(getattr(error, 'strerror', None) or str(error)).lower()}") from error
    if not data:
        raise InputError("the file is empty")
    _check_size(len(data), limits)
    return Loaded(name, hashlib.sha256(data).hexdigest(), data)


def _read(source: str | os.PathLike | bytes | BinaryIO, limits: Limits) -> tuple[str, bytes]:
    if isinstance(source, bytes | bytearray | memoryview):
        return "<bytes>", bytes(source)
    if isinstance(source, str | os.PathLike):
        with Path(source).open("rb") as file:
            _check_size(os.fstat(file.fileno()).st_size, limits)
            return str(source), _drain(file, limits)
    if not hasattr(source, "read"):
        raise UnsupportedFileError(f"expected a path, bytes, a file or an image, not {type(source).__name__}")
    name = getattr(source, "name", None)
    return name if isinstance(name, str) else "<stream>", _drain(source, limits)


def _drain(stream: BinaryIO, limits: Limits) -> bytes:
    """Read in pieces, as a pipe has no size to ask for and may never end."""
    pieces, size = [], 0
    while piece := stream.read(1 << 22):
        if isinstance(piece, str):
            raise InputError("the file must be opened in binary mode")
        pieces.append(piece)
        _check_size(size := size + len(piece), limits)
    return b"".join(pieces)


def _image_of(array: np.ndarray) -> Image.Image:
    pixels = array[..., 0] if array.ndim == 3 and array.shape[2] == 1 else array
    try:
        if pixels.ndim in (2, 3) and pixels.size:
            return Image.fromarray(pixels)
    except TypeError:
        pass
    raise UnsupportedFileError(f"an array of shape {array.shape} and type {array.dtype} is not an image")


def _check_size(size: int, limits: Limits) -> None:
    if size > limits.megabytes * 1e6:
        raise LimitError(f"the file is larger than {limits.megabytes:g} MB; --max-megabytes raises the limit")


def check_pixels(width: int, height: int, limits: Limits) -> None:
    if width * height > limits.megapixels * 1e6:
        raise LimitError(
            f"an image of {width} x {height} pixels is larger than {limits.megapixels:g} megapixels; "
            "--max-megapixels raises the limit"
        )


def check_pages(count: int, limits: Limits) -> None:
    if count > limits.pages:
        raise LimitError(f"the file has more than {limits.pages} pages; --max-pages raises the limit")


def check_words(count: int, limits: Limits) -> None:
    if count > limits.words:
        raise LimitError(f"a page has more than {limits.words} words; --max-words raises the limit")
