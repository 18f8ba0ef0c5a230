"""The whole flow: file, pages, words, graph, labels and links, structure, invoice."""

import math
import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from hashlib import sha256
from importlib.metadata import version
from itertools import chain, islice
from typing import Any

from layoutgraph.document import Document
from layoutgraph.errors import InputError, LayoutGraphError, LimitError, SetupError
from layoutgraph.invoice.locale import check_locale
from layoutgraph.network.folder import ModelFolder
from layoutgraph.network.runtime import ExportedModel
from layoutgraph.options import Options
from layoutgraph.reading import Reader, ReadPage, Source, load
from layoutgraph.result import interpret
from layoutgraph.words import PageWords
from layoutgraph.workers import attempt, available_cores, run_in_workers


@dataclass(frozen=True)
class Outcome:
    """What became of one source: a document or an error."""

    source: str
    document: Document | None = None
    error: LayoutGraphError | None = None


class Extractor:
    """Loads a model once and reads any number of documents. Thread-safe and picklable.

    Takes the fields of `layoutgraph.options.Options` as keyword arguments.
    """

    def __init__(self, **options: Any) -> None:
        self.options = Options(**options)
        if not 0 <= self.options.min_confidence <= 1:
            raise SetupError("the minimum confidence must be between 0 and 1")
        if self.options.locale:
            check_locale(self.options.locale)
        self._reader = Reader(self.options)
        self._model = ExportedModel(ModelFolder(self.options.model))

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(Extractor, **vars(self.options)), ()

    @cached_property
    def fingerprint(self) -> str:
        """Changes with whatever can change a result: the release, the model's content and the options."""
        options = self.options
        choices = options.ocr, options.ocr_lang, options.force_ocr, options.locale, options.min_confidence
        return sha256(repr((version("layoutgraph"), self._model.config, choices)).encode()).hexdigest()

    def extract(self, source: Source, name: str | None = None) -> Document:
        """The invoice in a file; the first, if it holds several. `name` stands in the result as its source."""
        return self._extract(source, name, split=False)[0]

    def extract_all(self, source: Source, name: str | None = None) -> list[Document]:
        """Each invoice in a file."""
        return self._extract(source, name, split=True)

    def extract_words(self, pages: Sequence[PageWords], name: str = "<words>") -> Document:
        """The invoice on upright pages that your own OCR has read."""
        if len(pages) > self.options.limits.pages:
            raise LimitError(f"{len(pages)} pages, and the limit is {self.options.limits.pages}")
        return interpret(map(self._given, range(1, len(pages) + 1), pages), self._model, self.options, name)[0]

    def extract_many(
        self, sources: Iterable[Source], workers: int | None = None, split: bool = False
    ) -> Iterator[Outcome]:
        """An outcome for each source, lazily and in order, from a worker process a core."""
        named = map(_portable, sources)
        first = list(islice(named, 2))
        results: Iterable[tuple[tuple[Source, str], list[Document] | LayoutGraphError]]
        if len(first) < 2:  # not worth a process
            results = ((item, attempt(partial(_extract_named, self, split), item)) for item in first)
        else:
            task = partial(_extract_named, Extractor(**vars(replace(self.options, threads=1))), split)
            results = run_in_workers(task, chain(first, named), workers=workers or available_cores())
        for (_, name), result in results:
            if isinstance(result, LayoutGraphError):
                yield Outcome(name, error=result)
            else:
                yield from (Outcome(name, document) for document in result)

    def _extract(self, source: Source, name: str | None, *, split: bool) -> list[Document]:
        loaded = load(source, self.options.limits)
        documents = interpret(self._reader.read(loaded), self._model, self.options, name or loaded.name, split=split)
        for document in documents:
            document.sha256 = loaded.sha256
        return documents

    def _given(self, number: int, page: PageWords) -> ReadPage:
        if len(page.words) > self.options.limits.words:
            raise LimitError(f"page {number} has {len(page.words)} words, and the limit is {self.options.limits.words}")
        for word in page.words:
            box = word.box
            if len(box) != 4 or not all(map(math.isfinite, box)) or box[0] > box[2] or box[1] > box[3]:
                raise InputError(f"page {number}: the box of {word.text!r} is not (left, top, right, bottom): {box}")
        return ReadPage.of_words(number, page)


def _portable(source: Source) -> tuple[Source, str]:
    """A source that can be sent to a worker, and its name."""
    if isinstance(source, str | os.PathLike):
        return source, os.fspath(source)
    if hasattr(source, "read"):
        return source.read(), str(getattr(source, "name", "<file>"))
    return source, f"<{type(source).__name__}>"


def _extract_named(extractor: Extractor, split: bool, item: tuple[Source, str]) -> list[Document]:
    return extractor.extract_all(*item) if split else [extractor.extract(*item)]


@cache
def _default_extractor() -> Extractor:
    return Extractor()


def extract(source: Source, **options: Any) -> Document:
    """The invoice in a path, bytes, a file object, a PIL image or an array. Raises `LayoutGraphError`."""
    return (Extractor(**options) if options else _default_extractor()).extract(source)
