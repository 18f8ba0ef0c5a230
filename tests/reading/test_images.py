import struct
import sys
import zlib

import numpy as np
import pillow_heif
import pytest
from PIL import ExifTags, Image, ImageOps

from layoutgraph.errors import InputError, LimitError, SetupError, UnsupportedFileError
from layoutgraph.options import Limits
from layoutgraph.reading.images import image_pages
from tests.reading.sheets import encoded, scan

PAGE = scan(scale=1.5)


def only_page(data):
    (page,) = image_pages(data, Limits())
    return page


def assert_same(pixels, expected=PAGE):
    assert pixels.mode in ("L", "RGB")
    assert np.corrcoef(np.ravel(pixels.convert("L")), np.ravel(expected))[0, 1] > 0.8


def in_alpha(ink):
    image = Image.new("RGBA", PAGE.size, ink)
    image.putalpha(ImageOps.invert(PAGE))
    return encoded(image)


def heic():
    pillow_heif.register_heif_opener()
    return encoded(PAGE.convert("RGB"), "HEIF")


FORMS = {
    "palette": lambda: encoded(PAGE.convert("RGB").quantize(8)),
    "1-bit": lambda: encoded(PAGE.point(lambda level: 255 * (level > 150), "1"), "TIFF", compression="group4"),
    "16-bit": lambda: encoded(Image.fromarray(np.asarray(PAGE).astype(np.uint16) * 200 + 5000)),
    "float": lambda: Image.fromarray(np.asarray(PAGE, np.float32) / 255),
    "CMYK": lambda: encoded(PAGE.convert("CMYK"), "JPEG"),
    "transparent": lambda: in_alpha("black"),
    "false dpi": lambda: encoded(PAGE, "TIFF", dpi=(1, 3)),
    "broken EXIF": lambda: encoded(PAGE, "JPEG", exif=b"Exif\0\0nonsense"),
    "WebP": lambda: encoded(PAGE, "WEBP"),
    "BMP": lambda: encoded(PAGE, "BMP"),
    "GIF": lambda: encoded(PAGE, "GIF"),
    "AVIF": lambda: encoded(PAGE, "AVIF", speed=10),
    "HEIC": heic,
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_picture(form):
    assert_same(only_page(FORMS[form]()).pixels)


def test_white_ink_on_nothing_is_laid_on_black():
    assert_same(only_page(in_alpha("white")).pixels, ImageOps.invert(PAGE))


@pytest.mark.parametrize("kind", ["JPEG", "TIFF", "PNG", "WEBP"])
@pytest.mark.parametrize(("tag", "angle"), [(3, 180), (6, 90), (8, 270)])
def test_exif_orientation_is_applied_once(kind, tag, angle):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = tag
    page = only_page(encoded(PAGE.rotate(angle, expand=True), kind, exif=exif))
    assert (page.width, page.height) == PAGE.size
    assert_same(page.pixels)


def test_a_large_image_is_read_smaller_and_keeps_its_size():
    page = only_page(encoded(Image.new("L", (8000, 6000), 200), "JPEG"))
    assert (page.width, page.height, page.pixels.size) == (8000, 6000, (4000, 3000))


def test_each_frame_of_a_tiff_is_a_page():
    data = encoded(PAGE, "TIFF", save_all=True, append_images=[Image.new("RGB", (50, 70))])
    assert [(page.width, page.height) for page in image_pages(data, Limits())] == [PAGE.size, (50, 70)]
    with pytest.raises(LimitError, match="--max-pages"):
        next(image_pages(data, Limits(pages=1)))


def test_too_many_pixels_are_refused_from_the_header():
    header = b"IHDR" + struct.pack(">2I5B", 50_000, 50_000, 8, 0, 0, 0, 0)
    data = encoded(PAGE)
    with pytest.raises(LimitError, match=r"50000 x 50000.*--max-megapixels"):
        only_page(data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:])


def test_damaged_and_foreign_files_are_told_apart():
    with pytest.raises(InputError, match="damaged"):
        only_page(encoded(PAGE)[:900])
    with pytest.raises(UnsupportedFileError):
        only_page(b"Please sign in again.")


def test_heic_without_the_extra_says_how_to_get_it(monkeypatch):
    data = heic()
    monkeypatch.setitem(sys.modules, "pillow_heif", None)
    with pytest.raises(SetupError, match=r"\[heic\]"):
        only_page(data)


@pytest.mark.skipif(sys.platform == "win32", reason="libtiff is linked statically on Windows")
def test_a_damaged_tiff_prints_nothing(capfd):
    data = encoded(PAGE, "TIFF", compression="tiff_lzw")
    with pytest.raises(InputError, match="damaged"):
        only_page(data[:100] + b"\xff" * 200 + data[300:])
    assert not capfd.readouterr().err
