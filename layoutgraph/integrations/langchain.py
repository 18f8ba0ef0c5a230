"""A LangChain document loader."""

import logging
from collections.abc import Iterable, Iterator
from os import PathLike
from pathlib import Path
from typing import Any

from layoutgraph.batch.inputs import Failure, find_inputs
from layoutgraph.batch.task import Extraction
from layoutgraph.errors import InputError, LayoutGraphError, missing_extra
from layoutgraph.extractor import Extractor
from layoutgraph.integrations.metadata import metadata
from layoutgraph.workers import attempt

try:
    from langchain_core.document_loaders import BaseLoader
    from langchain_core.documents import Document
except ImportError as error:
    raise missing_extra("langchain", "The LangChain loader") from error

logger = logging.getLogger(__name__)


class LayoutGraphLoader(BaseLoader):
    """Loads files and folders: Markdown as content, the fields as metadata. Further keywords are `Extractor`'s."""

    def __init__(
        self,
        file_path: str | PathLike[str] | Iterable[str | PathLike[str]],
        *,
        split: bool = False,
        silent_errors: bool = False,
        **options: Any,
    ) -> None:
        self._paths = [Path(path) for path in ([file_path] if isinstance(file_path, str | PathLike) else file_path)]
        self._task = Extraction(Extractor(**options), split)
        self._silent_errors = silent_errors

    def lazy_load(self) -> Iterator[Document]:
        inputs, failures = find_inputs(self._paths)
        for failure in failures:
            self._report(failure, InputError)
        for item in inputs:
            result = attempt(self._task, item)
            if isinstance(result, LayoutGraphError):
                self._report(Failure(item.label, str(result)), type(result))
                continue
            for document in result:
                yield Document(document.to_markdown(), metadata=metadata(document))

    def _report(self, failure: Failure, kind: type[LayoutGraphError]) -> None:
        if not self._silent_errors:
            raise kind(f"{failure.label}: {failure.cause}")
        logger.warning("Skipping %s: %s", *failure)
