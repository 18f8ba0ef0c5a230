import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pikepdf
import pytest
from PIL import Image
from reportlab.pdfbase import pdfmetrics, ttfonts

from layoutgraph.errors import InputError, LimitError, PasswordError
from layoutgraph.options import Limits
from tests.reading.sheets import (
    CELLS,
    HEIGHT,
    LINES,
    SIZE,
    WIDTH,
    edited,
    lines_of,
    paste,
    pdf,
    read,
    scan,
    shown_box,
    true_box,
    write,
)

TURNED = {90: f"0 1 -1 0 {HEIGHT} 0", 180: f"-1 0 0 -1 {WIDTH} {HEIGHT}", 270: f"0 -1 1 0 0 {WIDTH}"}
FRAMES = {
    "plain": {},
    "cropped": {"matrix": "1 0 0 1 70 40", "MediaBox": [0, 0, 600, 400], "CropBox": [70, 40, 70 + WIDTH, 40 + HEIGHT]},
    "moved": {"matrix": "1 0 0 1 -100 50", "MediaBox": [-100, 50, WIDTH - 100, HEIGHT + 50]},
    **{
        f"rotate {angle}": {
            "matrix": matrix,
            "Rotate": angle,
            "MediaBox": [0, 0, *((HEIGHT, WIDTH) if angle % 180 else (WIDTH, HEIGHT))],
        }
        for angle, matrix in TURNED.items()
    },
}


@pytest.mark.parametrize("frame", FRAMES)
def test_text_and_boxes_are_those_that_a_viewer_shows(frame):
    (page,) = read(edited(pdf(), **FRAMES[frame]))
    assert (page.width, page.height, page.unit, page.rotation, page.text_source) == (WIDTH, HEIGHT, "pt", 0, "pdf")
    assert lines_of(page) == LINES
    assert shown_box(page, "1,096.00") == pytest.approx(true_box("1,096.00"), abs=0.6)


def test_a_page_shown_sideways_is_set_upright():
    (page,) = read(edited(pdf(), Rotate=90))
    left, top, right, bottom = true_box("35.20")
    assert (page.rotation, lines_of(page)) == (270, LINES)
    assert shown_box(page, "35.20") == pytest.approx([HEIGHT - bottom, left, HEIGHT - top, right], abs=0.6)


def doubled(canvas):
    write(canvas)
    write(canvas, [(text, x + 0.4, y) for text, x, y in CELLS])


def letter_by_letter(canvas):
    for text, x, y in CELLS:
        write(canvas, [(letter, x + canvas.stringWidth(text[:n]), y) for n, letter in enumerate(text) if letter != " "])


def in_form_fields(canvas):
    for n, (text, x, y) in enumerate(CELLS):
        canvas.acroForm.textfield(
            text, name=f"f{n}", x=x, y=HEIGHT - y, width=canvas.stringWidth(text) + 15, height=16, fontSize=SIZE
        )


def with_unseen_text(canvas):
    write(canvas, [("covered 1.00", 30, 205)])
    canvas.setFillColor("white")
    canvas.rect(20, 5, 150, 25, stroke=0, fill=1)
    write(canvas, [("white 2.00", 200, 205)])
    canvas.setFillColor("black")
    write(canvas, [("outside 3.00", 500, 100)])
    write(canvas)
    write(canvas, [("invisible 4.00", 300, 205)], mode=3)


def white_on_dark(canvas):
    canvas.rect(0, 0, WIDTH, HEIGHT, fill=1)
    canvas.setFillColor("white")
    write(canvas)


def with_leaders(canvas):
    write(canvas, [(text + "." * 20 * (x == 30), x, y) for text, x, y in CELLS])


def tracked(canvas):
    write(canvas, charSpace=2.2)


@pytest.mark.parametrize(
    "draw", [doubled, letter_by_letter, in_form_fields, with_unseen_text, white_on_dark, with_leaders, tracked]
)
def test_only_what_a_reader_sees_is_read(draw):
    (page,) = read(pdf(draw))
    assert (lines_of(page), page.text_source) == (LINES, "pdf")


def test_spaced_letters_are_one_word():
    (page,) = read(pdf(lambda canvas: write(canvas, [("T A X   I N V O I C E", 30, 40)])))
    assert lines_of(page) == ["TAX INVOICE"]


def test_margin_text_goes_below_the_rows_and_keeps_its_box():
    def draw(canvas):
        write(canvas)
        canvas.rotate(90)
        canvas.drawString(40, -15, "Registered in Leeds")

    (page,) = read(pdf(draw))
    assert lines_of(page) == [*LINES, "Registered in Leeds"]
    assert shown_box(page, "Registered")[2:] == pytest.approx([15 + 0.23 * SIZE, HEIGHT - 40], abs=0.6)


def test_a_scan_is_read_afresh_whatever_its_hidden_layer_says():
    def draw(canvas):
        write(canvas, [("beneath 9.99", 30, 100)])
        paste(canvas, scan())
        write(canvas, [(text.replace("1", "7"), x, y) for text, x, y in CELLS], mode=3)

    (page,) = read(pdf(draw))
    assert (lines_of(page), page.text_source) == (LINES, "ocr")
    assert shown_box(page, "1,096.00") == pytest.approx(true_box("1,096.00"), abs=2)


def test_a_letterhead_picture_is_read_and_the_text_over_it_only_once():
    def draw(canvas):
        paste(canvas, scan(pdf(lambda paper: write(paper, CELLS[:1]))))
        write(canvas, CELLS[1:])

    (page,) = read(pdf(draw))
    assert (lines_of(page), page.text_source) == (LINES, "mixed")


def test_a_font_without_unicode_is_read_from_its_glyphs():
    pdfmetrics.registerFont(ttfonts.TTFont("Coded", "Vera.ttf", asciiReadable=False))

    def draw(canvas):
        canvas.setFont("Coded", SIZE)
        write(canvas)

    (page,) = read(re.sub(rb"/ToUnicode \d+ 0 R", lambda entry: b" " * len(entry[0]), pdf(draw)))
    assert (lines_of(page), page.text_source) == (LINES, "ocr")


def test_ocr_can_be_forced():
    (page,) = read(pdf(), force_ocr=True)
    assert (lines_of(page), page.text_source) == (LINES, "ocr")


def test_passwords():
    locked = edited(pdf(), encryption=pikepdf.Encryption("owner", "secret"))
    assert lines_of(read(locked, password="secret")[0]) == LINES
    with pytest.raises(PasswordError, match="--password"):
        read(locked)
    with pytest.raises(PasswordError, match="wrong"):
        read(locked, password="guess")
    only_against_editing = edited(pdf(), encryption=pikepdf.Encryption("owner", ""))
    assert lines_of(read(only_against_editing, password="for another file")[0]) == LINES


@pytest.mark.parametrize(
    ("limits", "option"),
    [
        (Limits(pages=1), "--max-pages"),
        (Limits(words=10), "--max-words"),
        (Limits(megapixels=0.01), "--max-megapixels"),
    ],
)
def test_limits_name_their_option(limits, option):
    with pytest.raises(LimitError, match=option):
        read(pdf(write, lambda canvas: paste(canvas, Image.new("L", (200, 200), 255))), limits=limits)


def test_a_cut_file_is_damaged():
    with pytest.raises(InputError, match="damaged"):
        read(pdf()[:400])


def test_many_threads_read_alike():
    data = pdf(write, white_on_dark, lambda canvas: None)
    with ThreadPoolExecutor(6) as pool:
        results = list(pool.map(read, [data] * 18))
    assert [lines_of(page) for page in results[0]] == [LINES, LINES, []]
    assert all(result == results[0] for result in results)


def test_a_born_digital_file_loads_no_ocr():
    script = (
        "import sys; from layoutgraph.options import Options; from layoutgraph.reading import Reader, load\n"
        "assert next(Reader(Options()).read(load(sys.stdin.buffer, Options().limits))).shown\n"
        "print(sorted({'cv2', 'onnxruntime', 'rapidocr'} & sys.modules.keys()))"
    )
    result = subprocess.run([sys.executable, "-c", script], input=pdf(), capture_output=True, check=True)
    assert result.stdout.strip() == b"[]"
