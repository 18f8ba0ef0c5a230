"""Image files as pages of plain 8-bit pixels, turned as a viewer turns them."""

import ctypes
import importlib
import math
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from io import BytesIO

import numpy as np
from PIL import ExifTags, Image, ImageOps, ImageStat

from layoutgraph.errors import InputError, LayoutGraphError, UnsupportedFileError, missing_extra
from layoutgraph.options import Limits
from layoutgraph.reading.source import check_pages, check_pixels

LONGEST_SIDE = 30_000  # OpenCV cannot sample from a picture that is much longer
MOST_PIXELS = 12e6  # more add nothing for the recogniser: this is A4 at 350 dpi

# Formats are told by their first bytes, and opened by their own class: Image.open would apply Pillow's process-wide
# pixel limit instead of the caller's, and would try formats that run other programs.
_FORMATS = (
    (0, (b"\xff\xd8\xff",), "PIL.JpegImagePlugin", "JpegImageFile"),
    (0, (b"\x89PNG",), "PIL.PngImagePlugin", "PngImageFile"),
    (0, (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+"), "PIL.TiffImagePlugin", "TiffImageFile"),
    (8, (b"WEBP",), "PIL.WebPImagePlugin", "WebPImageFile"),
    (0, (b"BM",), "PIL.BmpImagePlugin", "BmpImageFile"),
    (0, (b"GIF8",), "PIL.GifImagePlugin", "GifImageFile"),
    (4, (b"ftypavif",), "PIL.AvifImagePlugin", "AvifImageFile"),
    (4, (b"ftyphe", b"ftypmif1", b"ftypmsf1"), "pillow_heif", "HeifImageFile"),
)
_SIDEWAYS = (5, 6, 7, 8)  # the EXIF orientations that swap width and height
_THUMBNAIL_TAG = 254  # TIFF's NewSubfileType: the lowest bit marks a small copy of another page


@dataclass(frozen=True)
class ImagePage:
    width: int
    height: int
    pixels: Image.Image  # grey or RGB; perhaps smaller than the page, and stretched if its pixels weren't square


def is_image(data: bytes) -> bool:
    return any(data.startswith(marks, offset) for offset, marks, _, _ in _FORMATS)


def image_pages(content: bytes | Image.Image, limits: Limits) -> Iterator[ImagePage]:
    with _decoding():
        image = _open(content) if isinstance(content, bytes) else content
        frames = _page_frames(image, limits)
    for frame in frames:
        with _decoding():
            if image.format == "TIFF":
                image.seek(frame)
            page = _decode(image, ours=image is not content)
        yield page


@contextmanager
def _decoding() -> Iterator[None]:
    try:
        yield
    except LayoutGraphError:
        raise
    except Exception as error:  # decoders answer damage with errors of any type
        raise InputError(f"the image is damaged ({' '.join(str(error).split()) or type(error).__name__})") from error


@cache
def _hush_tiff() -> None:
    """Pillow's TIFF and EXIF code and libtiff report each fault of a file on stderr, besides the error that we give."""
    warnings.filterwarnings("ignore", category=UserWarning, module=r"PIL\.TiffImagePlugin")
    with suppress(AttributeError, OSError):  # where libtiff is linked statically, it cannot be reached
        ctypes.CDLL(Image.core.__file__).TIFFSetErrorHandler(None)


def _open(data: bytes) -> Image.Image:
    _hush_tiff()
    for offset, marks, module, name in _FORMATS:
        if data.startswith(marks, offset):
            try:
                return getattr(importlib.import_module(module), name)(BytesIO(data))
            except ImportError:
                raise missing_extra("heic", "reading a HEIC image") from None
    raise UnsupportedFileError("not a PDF or an image (PNG, JPEG, TIFF, WebP, BMP, GIF, AVIF or HEIC)")


def _page_frames(image: Image.Image, limits: Limits) -> list[int]:
    """Check every page against the limits. Only a TIFF has several: other formats' frames are previews or films."""
    check_pixels(*image.size, limits)
    frames = []
    for frame in range(2 * limits.pages + 1 if image.format == "TIFF" else 0):
        try:
            image.seek(frame)
        except EOFError:
            break
        if not image.getexif().get(_THUMBNAIL_TAG, 0) & 1:
            frames.append(frame)
            check_pages(len(frames), limits)
            check_pixels(*image.size, limits)
    return frames or [0]


def _decode(image: Image.Image, ours: bool) -> ImagePage:
    width, height = image.size
    if not width or not height:
        raise InputError("the image has no pixels")
    stretch = _stretch(image)
    shrink = min(1, math.sqrt(MOST_PIXELS / (width * height)))
    if ours:
        image.draft(None, (math.ceil(width * shrink * 0.7), math.ceil(height * shrink * 0.7)))
    drafted = image.size != (width, height)
    image.load()  # a TIFF turns itself as it loads, and then drops the tag
    if not drafted:
        width, height = image.size
    orientation = _orientation(image)
    longest = max(image.size) * max(stretch, 1 / stretch)
    factor = max(round(math.sqrt(image.width * image.height / MOST_PIXELS)), math.ceil(longest / LONGEST_SIDE))
    if factor == 1:
        pixels = _plain(image)
    elif image.mode in ("L", "RGB", "RGBA", "CMYK") and "transparency" not in image.info:
        pixels = _plain(image.reduce(factor))  # first, so that there is no second copy at full size
    else:
        pixels = _plain(image).reduce(factor)
    if stretch != 1:
        size = round(pixels.width / min(stretch, 1)), round(pixels.height * max(stretch, 1))
        pixels = pixels.resize(size, Image.Resampling.BICUBIC)
    if orientation != 1:
        pixels = pixels.copy()
        pixels.info = {}
        pixels.getexif()[ExifTags.Base.Orientation] = orientation
        ImageOps.exif_transpose(pixels, in_place=True)
    return ImagePage(height, width, pixels) if orientation in _SIDEWAYS else ImagePage(width, height, pixels)


def _orientation(image: Image.Image) -> int:
    try:
        return int(image.getexif().get(ExifTags.Base.Orientation, 1))
    except Exception:  # broken metadata is no reason to refuse good pixels
        return 1


def _stretch(image: Image.Image) -> float:
    """How much taller than wide a pixel is, as in a fax. A stated resolution is trusted for nothing else."""
    across, down = map(float, image.info.get("dpi", (1, 1)))
    return across / down if min(across, down) >= 50 and 0.23 < across / down < 4.3 and abs(across - down) > 20 else 1


def _plain(image: Image.Image) -> Image.Image:
    if image.mode.startswith(("I", "F")):  # Pillow would clip these to 8 bits instead of scaling them
        levels = np.nan_to_num(np.array(image, np.float32), copy=False, posinf=0, neginf=0)
        levels -= levels.min()
        levels *= 255 / (levels.max() or 1)
        return Image.fromarray(levels.astype(np.uint8))
    if image.has_transparency_data:
        return _on_paper(image.convert("RGBA"))
    return image.convert("L" if image.mode in ("1", "L") else "RGB")


def _on_paper(image: Image.Image) -> Image.Image:
    """Lay a transparent image on white, or on black if all that it holds is white ink."""
    alpha = image.getchannel("A")
    ink = ImageStat.Stat(image.convert("L"), alpha)
    white_ink = ink.count[0] and ink.extrema[0][0] > 180 and ImageStat.Stat(alpha).mean[0] < 128
    paper = Image.new("RGB", image.size, "black" if white_ink else "white")
    paper.paste(image, mask=alpha)
    return paper
