import numpy as np
import onnx
import pytest

from layoutgraph.reading.pixels import glyphs
from layoutgraph.reading.ppocr.models import RARE_CHARACTERS, RECOGNISER
from layoutgraph.reading.ppocr.recognise import CROP_HEIGHT, Character
from layoutgraph.reading.ppocr.spelling import respelt
from layoutgraph.reading.ppocr.split import split
from layoutgraph.reading.ppocr.strays import stray_strips
from layoutgraph.reading.ppocr.strips import strips_of
from pipelines.recogniser import derive
from tests.reading.sheets import CELLS, lines_of, pdf, read, scan, true_box, write


def test_the_recipe_gives_the_shipped_recogniser(tmp_path):
    derive(tmp_path)
    for shipped in (RECOGNISER, RARE_CHARACTERS):
        same = onnx.load(tmp_path / shipped.name) == onnx.load(shipped)
        assert same, shipped.name


def test_rare_characters_are_still_read():
    def draw(canvas):
        canvas.setFont("Symbol", 16)
        write(canvas, [("αβγδ", 30, 40)])

    assert lines_of(read(scan(pdf(draw)))[0]) == ["αβγδ"]


def test_a_gap_in_the_ink_parts_words_where_no_space_was_read():
    ink, lefts = np.zeros((CROP_HEIGHT, 160), np.uint8), [10, 26, 42, 76, 92, 108]
    for left in lefts:
        ink[12:36, left : left + 13] = 1
    characters = [Character(text, left + 6, 1 - left / 1000, 0) for text, left in zip("Net250", lefts, strict=True)]
    assert list(split(characters, ink)) == [("Net", 10, 55, 0.958), ("250", 76, 121, 0.892)]


def test_a_line_that_the_detector_broke_is_joined_and_its_neighbours_are_not():
    text = np.zeros((60, 300), np.float32)
    text[10:16, 10:100] = text[10:16, 104:180] = text[10:16, 230:290] = text[24:30, 10:180] = 1
    assert sorted(round(strip.length, -1) for strip in strips_of(text, np.ones(2))) == [70, 180, 180]


def test_a_digit_that_the_detector_missed_is_found():
    page = np.asarray(scan(scale=2))
    text = np.zeros(page.shape, np.float32)
    for left, top, right, bottom in ((2 * true_box(cell)).astype(int) for cell, _, _ in CELLS if cell != "7"):
        text[top + 7 : bottom - 7, left:right] = 1
    (stray,) = stray_strips(strips_of(text, np.ones(2)), glyphs(page), direction=0)
    assert stray.centre == pytest.approx(true_box("7")[:2] + true_box("7")[2:], abs=3)


@pytest.mark.parametrize(
    ("word", "confidence", "right"),
    [
        ("lBAN", 1, "IBAN"),
        ("USt-ldNr.", 1, "USt-IdNr."),
        ("Subtota1", 0.6, "Subtotal"),
        ("12.5O", 0.6, "12.50"),
        ("item1", 0.99, "item1"),
        ("anna1@example.org", 0.6, "anna1@example.org"),
        ("0,5l", 0.6, "0,5l"),
    ],
)
def test_look_alikes_follow_their_neighbours(word, confidence, right):
    assert respelt(word, confidence) == right
