"""A Haystack converter."""

import logging
from dataclasses import asdict
from pathlib import Path
from typing import Any, Self

from layoutgraph.batch.inputs import Input
from layoutgraph.batch.task import Extraction
from layoutgraph.errors import LayoutGraphError, missing_extra
from layoutgraph.extractor import Extractor
from layoutgraph.integrations.metadata import metadata
from layoutgraph.options import Limits
from layoutgraph.workers import attempt

try:
    from haystack import Document, component, default_from_dict, default_to_dict
    from haystack.components.converters.utils import normalize_metadata
    from haystack.dataclasses import ByteStream
    from haystack.utils import Secret
except ImportError as error:
    raise missing_extra("haystack", "The Haystack converter") from error

logger = logging.getLogger(__name__)


@component
class LayoutGraphConverter:
    """Converts PDFs and images to documents, skipping with a warning those that can't be read.

    Further keywords are `Extractor`'s. The password is a `Secret`, so that a saved pipeline doesn't hold it.
    """

    def __init__(
        self, *, split: bool = False, store_full_path: bool = False, password: Secret | None = None, **options: Any
    ) -> None:
        self.split = split
        self.store_full_path = store_full_path
        self.password = password
        self.options = options
        self._task: Extraction | None = None

    def warm_up(self) -> None:
        self._warm_task()

    @component.output_types(documents=list[Document])
    def run(
        self, sources: list[str | Path | ByteStream], meta: dict[str, Any] | list[dict[str, Any]] | None = None
    ) -> dict[str, list[Document]]:
        documents = []
        for source, given in zip(sources, normalize_metadata(meta, len(sources)), strict=True):
            carried = dict(source.meta) if isinstance(source, ByteStream) else {"file_path": str(source)}
            name = Path(carried.get("file_path") or "document").name
            if "file_path" in carried and not self.store_full_path:
                carried["file_path"] = name
            item = Input(name, source.data if isinstance(source, ByteStream) else Path(source))
            result = attempt(self._warm_task(), item)
            if isinstance(result, LayoutGraphError):
                logger.warning("Skipping %s: %s", item.label, result)
                continue
            documents += [
                Document(content=part.to_markdown(), meta=metadata(part) | carried | given) for part in result
            ]
        return {"documents": documents}

    def to_dict(self) -> dict[str, Any]:
        options = dict(self.options)
        if options.get("model"):
            options["model"] = str(options["model"])
        if "limits" in options:
            options["limits"] = asdict(options["limits"])
        password = self.password.to_dict() if self.password else None
        return default_to_dict(
            self, split=self.split, store_full_path=self.store_full_path, password=password, **options
        )

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> Self:
        parameters = dict(data["init_parameters"])
        if "limits" in parameters:
            parameters["limits"] = Limits(**parameters["limits"])
        if parameters.get("password"):
            parameters["password"] = Secret.from_dict(parameters["password"])
        return default_from_dict(cls, data | {"init_parameters": parameters})

    def _warm_task(self) -> Extraction:
        if self._task is None:
            password = self.password.resolve_value() if self.password else None
            self._task = Extraction(Extractor(password=password, **self.options), self.split)
        return self._task
