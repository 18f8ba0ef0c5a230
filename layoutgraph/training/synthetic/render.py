"""Writes a generated document as a PDF with real text, and its labels beside it."""

import json
from functools import cache
from pathlib import Path

from reportlab import rl_config
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

from layoutgraph.errors import SetupError
from layoutgraph.training.synthetic.generator import SyntheticDocument
from layoutgraph.training.synthetic.typeset import LINE_HEIGHT, WIDE_SCRIPT, Face

# The first is the standard font that the words were measured in. It has only the Western European letters.
_FONTS = {
    "sans": ("Helvetica", "LiberationSans-Regular.ttf", "arial.ttf"),
    "serif": ("Times-Roman", "LiberationSerif-Regular.ttf", "times new roman.ttf", "times.ttf"),
    "mono": ("Courier", "LiberationMono-Regular.ttf", "courier new.ttf", "cour.ttf"),
}
_LAST_RESORTS = ("DejaVuSans.ttf", "arial unicode.ttf", "arial.ttf")
_BASELINE = 0.79  # of the line's height, from its top


@cache
def _installed() -> dict[str, Path]:
    folders = (Path(folder).expanduser() for folder in rl_config.TTFSearchPath if folder)
    return {path.name.lower(): path for folder in folders if folder.is_dir() for path in folder.rglob("*.ttf")}


@cache
def _registered(name: str) -> TTFont | None:
    path = _installed().get(name.lower())
    if path is None:
        return None
    pdfmetrics.registerFont(font := TTFont(name, str(path)))
    return font


@cache
def _wide_font(language: str) -> str:
    name = "HeiseiKakuGo-W5" if language == "ja" else "STSong-Light"
    pdfmetrics.registerFont(UnicodeCIDFont(name))
    return name


def _font(text: str, face: Face, language: str) -> str:
    if WIDE_SCRIPT.search(text):
        return _wide_font(language)
    standard, *files = _FONTS[face]
    if text.encode("cp1252", "ignore").decode("cp1252") == text:
        return standard
    for name in (*files, *_LAST_RESORTS):
        font = _registered(name)
        if font and all(ord(char) in font.face.charToGlyph for char in text):
            return name
    raise SetupError(f"no installed font can print '{text}': install the DejaVu fonts")


def write(document: SyntheticDocument, path: Path) -> None:
    """Write the PDF to `path`, and the labels to the same name with `.json` as its suffix."""
    canvas = Canvas(str(path), invariant=True)
    for labelled in document.pages:
        page = labelled.page
        canvas.setPageSize((page.width, page.height))
        text = canvas.beginText()
        for word in page.words:
            left, top, right, bottom = word.box
            font, size = _font(word.text, document.face, document.truth["language"]), (bottom - top) / LINE_HEIGHT
            text.setFont(font, size)
            text.setHorizScale(100 * (right - left) / pdfmetrics.stringWidth(word.text, font, size))
            text.setTextOrigin(left, page.height - top - (bottom - top) * _BASELINE)
            lone = WIDE_SCRIPT.fullmatch(word.text)  # readers that lack the font skip a character that stands alone
            text.textOut(f"{word.text} " if lone else word.text)
        canvas.drawText(text)
        canvas.showPage()
    canvas.save()
    path.with_suffix(".json").write_text(json.dumps(document.truth, ensure_ascii=False, indent=1), encoding="utf-8")
