"""The options of every command that extracts."""

import functools
import inspect
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from layoutgraph.options import MIN_CONFIDENCE, Limits, Options

if TYPE_CHECKING:
    from layoutgraph.extractor import Extractor

STDIN = Path("-")

Workers = Annotated[int | None, Option(min=1, metavar="N", help="Cores to use.  [default: all]")]
TimeLimit = Annotated[float, Option(min=1, max=1e6, metavar="SECONDS", help="Time that a worker gets for one file.")]


def _options(
    model: Annotated[Path | None, Option(metavar="DIR", help="A model that `train` made.")] = None,
    ocr: Annotated[str, Option(metavar="ppocr|tesseract", help="The OCR engine.")] = Options.ocr,
    ocr_lang: Annotated[str | None, Option(metavar="L", help="Tesseract's languages, such as rus+eng.")] = None,
    force_ocr: Annotated[bool, Option("--force-ocr", help="Ignore the text that a PDF holds.")] = False,
    locale: Annotated[str | None, Option(metavar="L", help="Settles 03/04 and 1,234 if the page can't: en_US.")] = None,
    min_confidence: Annotated[
        float, Option(min=0, max=1, metavar="C", help="Ask for review below this confidence.")
    ] = MIN_CONFIDENCE,
    password: Annotated[str | None, Option(envvar="LAYOUTGRAPH_PASSWORD", metavar="P", help="Opens PDFs.")] = None,
    max_megabytes: Annotated[float, Option(min=0, metavar="N", help="Refuse larger files.")] = Limits.megabytes,
    max_megapixels: Annotated[float, Option(min=0, metavar="N", help="Refuse larger images.")] = Limits.megapixels,
    max_pages: Annotated[int, Option(min=1, metavar="N", help="Refuse longer files.")] = Limits.pages,
    max_words: Annotated[int, Option(min=1, metavar="N", help="Refuse pages with more words.")] = Limits.words,
) -> Options:
    return Options(
        model=model,
        ocr=ocr,
        ocr_lang=ocr_lang,
        force_ocr=force_ocr,
        locale=locale,
        min_confidence=min_confidence,
        password=password,
        limits=Limits(megabytes=max_megabytes, megapixels=max_megapixels, pages=max_pages, words=max_words),
    )


def with_options(command: Callable[..., None]) -> Callable[..., None]:
    """Shows typer the shared options in place of the command's first parameter, which receives them as `Options`."""
    shared = inspect.signature(_options).parameters
    own = list(inspect.signature(command).parameters.values())[1:]
    parameters = [*own, *shared.values()]

    @functools.wraps(command)
    def wrapper(**arguments: Any) -> None:
        options = _options(**{name: arguments.pop(name) for name in shared})
        command(options, **arguments)

    wrapper.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    wrapper.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return wrapper


def make_extractor(options: Options, threads: int | None = None) -> "Extractor":
    from layoutgraph.extractor import Extractor

    return Extractor(**vars(options) | {"threads": threads})


def read_stdin(limits: Limits) -> bytes:
    """All of it, or just enough to be refused as too large."""
    data = bytearray()
    while len(data) <= limits.megabytes * 1e6 and (chunk := sys.stdin.buffer.read(2**20)):
        data += chunk
    return bytes(data)
