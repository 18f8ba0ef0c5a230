"""The choices that a caller has. Light to import, as the command line needs the defaults."""

from dataclasses import dataclass, field
from pathlib import Path

MIN_CONFIDENCE = 0.75


@dataclass(frozen=True)
class Limits:
    """Input past any of these is refused before it costs time or memory."""

    megabytes: float = 200
    megapixels: float = 150
    pages: int = 1000
    words: int = 20_000  # on one page


@dataclass(frozen=True, kw_only=True)
class Options:
    model: Path | str | None = None  # a model folder; None is the shipped model
    ocr: str = "ppocr"  # or "tesseract"
    ocr_lang: str | None = None  # Tesseract's languages, such as "rus+eng"
    force_ocr: bool = False
    locale: str | None = None  # such as "en_US"; only breaks ties
    min_confidence: float = MIN_CONFIDENCE
    password: str | None = field(default=None, repr=False)
    limits: Limits = Limits()
    threads: int | None = None  # for one document; None is all cores
