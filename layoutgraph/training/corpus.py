"""Documents that have been read, with their labels: what training learns from and is measured on."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from hashlib import sha256
from pathlib import Path

from pydantic import TypeAdapter

from layoutgraph.document import Document
from layoutgraph.errors import LayoutGraphError
from layoutgraph.network.runtime import Model
from layoutgraph.options import Options
from layoutgraph.reading import Reader, ReadPage, load
from layoutgraph.result import interpret
from layoutgraph.training.labels import Truth
from layoutgraph.training.metrics import Report
from layoutgraph.workers import available_cores, run_in_workers

STORED_PAGES = TypeAdapter(list[ReadPage])


@dataclass(frozen=True)
class LabelledDocument:
    name: str
    pages: Sequence[ReadPage]
    truth: Truth

    def extract(self, model: Model, options: Options | None = None) -> Document:
        return interpret(self.pages, model, options or Options(), self.name)[0]


def measure(model: Model, documents: Iterable[LabelledDocument], options: Options | None = None) -> Report:
    report = Report()
    for document in documents:
        report.add(document.extract(model, options), document.truth)
    return report


def cache_path(cache: Path, digest: str | None, options: Options) -> Path:
    return (
        cache / f"{sha256(repr((digest, options.ocr, options.ocr_lang, options.force_ocr)).encode()).hexdigest()}.json"
    )


_readers: dict[Options, Reader] = {}


def _read(options: Options, cache: Path | None, path: Path) -> list[ReadPage]:
    loaded = load(path, options.limits)
    stored = cache_path(cache, loaded.sha256, options) if cache else None
    if stored and stored.exists():
        return STORED_PAGES.validate_json(stored.read_bytes())
    if options not in _readers:
        _readers[options] = Reader(options)
    pages = list(_readers[options].read(loaded))
    if stored:
        stored.parent.mkdir(parents=True, exist_ok=True)
        stored.with_suffix(".part").write_bytes(STORED_PAGES.dump_json(pages, warnings=False))
        stored.with_suffix(".part").replace(stored)
    return pages


def read_files(
    paths: Iterable[Path], options: Options, cache: Path | None = None
) -> Iterator[tuple[Path, list[ReadPage] | LayoutGraphError]]:
    """Read on all cores. OCR is slow, so `cache` keeps each file's words for the next run."""
    return run_in_workers(partial(_read, options, cache), paths, workers=available_cores())
