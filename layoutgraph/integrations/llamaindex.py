"""A LlamaIndex reader."""

from collections.abc import Iterator
from os import PathLike
from pathlib import Path
from typing import Any

from layoutgraph.batch.inputs import Input
from layoutgraph.batch.task import Extraction
from layoutgraph.errors import missing_extra
from layoutgraph.extractor import Extractor
from layoutgraph.integrations.metadata import metadata

try:
    from llama_index.core.readers.base import BaseReader
    from llama_index.core.schema import Document
except ImportError as error:
    raise missing_extra("llamaindex", "The LlamaIndex reader") from error


class LayoutGraphReader(BaseReader):
    """Reads one file, alone or as a `file_extractor` of `SimpleDirectoryReader`. Keywords are `Extractor`'s."""

    def __init__(self, *, split: bool = False, **options: Any) -> None:
        self._task = Extraction(Extractor(**options), split)

    def lazy_load_data(
        self, file: str | PathLike[str], extra_info: dict[str, Any] | None = None, fs: Any = None
    ) -> Iterator[Document]:
        path = Path(file)
        for document in self._task(Input(path.name, fs.cat_file(str(file)) if fs else path)):
            own = metadata(document)
            # The text already holds the fields, and repeating them would eat into every chunk.
            yield Document(
                text=document.to_markdown(),
                metadata=own | (extra_info or {}),
                excluded_embed_metadata_keys=list(own),
                excluded_llm_metadata_keys=list(own),
            )
