import math
import pickle
import shutil

import cv2
import numpy as np
import pytesseract
import pytest
from PIL import Image, ImageDraw, ImageOps

from layoutgraph.errors import SetupError
from layoutgraph.options import Options
from layoutgraph.reading import Reader, load, page_images
from tests.reading.sheets import (
    HEIGHT,
    LINES,
    SIZE,
    WIDTH,
    edited,
    encoded,
    lines_of,
    pdf,
    read,
    scan,
    shown_box,
    true_box,
)

SCALE = 2.5
PAGE = scan(scale=SCALE)
needs_tesseract = pytest.mark.skipif(not shutil.which("tesseract"), reason="Tesseract is not installed")
ENGINES = ["ppocr", pytest.param("tesseract", marks=needs_tesseract)]


def centre(box):
    return (box[:2] + box[2:]) / 2


@pytest.mark.parametrize("ocr", ENGINES)
def test_a_scan_gives_the_boxes_that_its_pdf_would(ocr):
    (page,) = read(PAGE, ocr=ocr)
    assert (page.unit, page.rotation, page.warnings, lines_of(page)) == ("px", 0, (), LINES)
    for text in ("R-2041", "Amount", "184.50", "1,315.70"):
        assert shown_box(page, text) / SCALE == pytest.approx(true_box(text), abs=0.25 * SIZE)
    assert all(0.3 < word.confidence <= 1 for word in page.upright.words)
    assert pickle.loads(pickle.dumps(page)) == page


@pytest.mark.parametrize("ocr", ENGINES)
@pytest.mark.parametrize(("angle", "rotation"), [(90, 90), (180, 180), (270, 270), (-7, 0), (200, 180)])
def test_turned_pages_are_set_upright_and_boxes_stay_on_the_original(ocr, angle, rotation):
    turned = PAGE.rotate(angle, Image.Resampling.BICUBIC, expand=True, fillcolor=255)
    (page,) = read(turned, ocr=ocr)
    assert (page.rotation, lines_of(page)) == (rotation, LINES)
    cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    offset = centre(true_box("1,315.70")) * SCALE - np.divide(PAGE.size, 2)
    expected = np.array([[cos, sin], [-sin, cos]]) @ offset + np.divide(turned.size, 2)
    assert centre(shown_box(page, "1,315.70")) == pytest.approx(expected, abs=5)


@pytest.mark.parametrize(
    "bend",
    [lambda x: 0 * x, lambda x: 25 * np.sin(x / 330), lambda x: 0.06 * abs(x - 600)],
    ids=["flat", "curled", "folded"],
)
def test_a_photograph_with_a_shadow_has_level_rows(bend):
    y, x = np.mgrid[:800, :1300].astype(np.float32)
    corners = (
        np.float32([(150, 120), (1130, 70), (1230, 700), (70, 680)]),
        np.float32([(0, 0), (1, 0), (1, 1), (0, 1)] * np.array(PAGE.size)),
    )
    places = cv2.perspectiveTransform(np.dstack([x, y + bend(x)]), cv2.getPerspectiveTransform(*corners))
    photo = cv2.remap(np.asarray(PAGE), places, None, cv2.INTER_LINEAR, borderValue=60) * (
        0.65 - 0.25 * np.tanh((x + y - 1200) / 50)
    )
    (page,) = read(photo.astype(np.uint8))
    assert lines_of(page) == LINES
    seen_x, seen_y = centre(shown_box(page, "1,096.00")).astype(int)
    assert places[seen_y, seen_x] == pytest.approx(centre(true_box("1,096.00")) * SCALE, abs=6)


def test_a_fax_is_read_in_proportion_and_its_boxes_are_in_its_own_pixels():
    fax = PAGE.resize((PAGE.width, PAGE.height // 2), Image.Resampling.BOX)
    (page,) = read(encoded(fax, "TIFF", dpi=(200, 100)))
    assert ((page.width, page.height), lines_of(page)) == (fax.size, LINES)
    assert shown_box(page, "184.50") == pytest.approx(true_box("184.50") * SCALE * (1, 0.5, 1, 0.5), abs=5)


@pytest.mark.parametrize("ocr", ENGINES)
def test_light_text_on_a_dark_page(ocr):
    assert lines_of(read(ImageOps.invert(PAGE), ocr=ocr)[0]) == LINES


def test_table_rules_are_not_read_as_characters():
    draw = ImageDraw.Draw(ruled := PAGE.copy())
    for x in (28, 248, 328):
        draw.line([x * SCALE, 0, x * SCALE, ruled.height], width=2)
    for y in range(45, HEIGHT, 28):
        draw.line([0, y * SCALE, ruled.width, y * SCALE], width=2)
    assert lines_of(read(ruled)[0]) == LINES


@pytest.mark.parametrize("ocr", ENGINES)
@pytest.mark.parametrize("shape", [(1, 1), (3, 70_000), (900, 2), (40, 40)])
def test_odd_pictures_hold_no_words(ocr, shape):
    pixels = np.full(shape, 255, np.uint8)
    pixels[0, 0] = 0
    (page,) = read(pixels, ocr=ocr)
    assert (page.height, page.width, page.shown) == (*shape, [])


@pytest.mark.skipif(not hasattr(cv2, "FontFace"), reason="drawing Cyrillic needs the fonts of OpenCV 5")
def test_an_unknown_script_is_flagged_with_the_option_that_reads_it():
    strokes = np.full((400, 900), 255, np.uint8)
    for row, text in enumerate(["Счёт на оплату товара", "Поставщик щебня и бетона", "Итого к выплате за июль"] * 2):
        cv2.putText(strokes, text, (40, 50 + 60 * row), (0,), cv2.FontFace("sans"), 30)
    (warning,) = read(strokes)[0].warnings
    assert "--ocr tesseract --ocr-lang" in warning


def test_several_threads_read_what_one_does():
    (page,) = Reader(Options(threads=3)).read(load(PAGE, Options().limits))
    assert lines_of(page) == LINES


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"ocr": "other"}, "ppocr or tesseract"),
        ({"ocr_lang": "rus"}, "needs --ocr tesseract"),
        pytest.param({"ocr": "tesseract", "ocr_lang": "eng+none"}, "lacks the language 'none'", marks=needs_tesseract),
    ],
)
def test_a_wrong_engine_is_refused_at_once(options, cause):
    with pytest.raises(SetupError, match=cause):
        Reader(Options(**options))


def test_a_missing_tesseract_says_how_to_get_it(monkeypatch, tmp_path):
    monkeypatch.setattr(pytesseract.pytesseract, "tesseract_cmd", str(tmp_path / "absent"))
    with pytest.raises(SetupError, match="apt install tesseract-ocr"):
        Reader(Options(ocr="tesseract"))


@pytest.mark.parametrize(
    ("source", "size"), [(edited(pdf(), Rotate=90), (HEIGHT, WIDTH)), (PAGE, (WIDTH, HEIGHT))], ids=["pdf", "image"]
)
def test_page_images_are_as_a_viewer_shows_them(source, size):
    (image,) = page_images(load(source, Options().limits), Options(), longest_side=WIDTH)
    assert (image.mode, image.size) == ("RGB", size)
    left, top, right, bottom = shown_box(page := read(source)[0], "Amount") * image.width / page.width
    assert np.asarray(image.crop((left, top, right, bottom))).mean() < 230
