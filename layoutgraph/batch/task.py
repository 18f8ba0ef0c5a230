"""The unit of work that the command line, the server and Ray all hand to their workers."""

from dataclasses import dataclass

from layoutgraph.batch.inputs import Input
from layoutgraph.document import Document
from layoutgraph.errors import LayoutGraphError
from layoutgraph.extractor import Extractor

Result = list[Document] | LayoutGraphError


@dataclass(frozen=True)
class Extraction:
    extractor: Extractor
    split: bool = False

    def __call__(self, item: Input) -> list[Document]:
        if self.split:
            return self.extractor.extract_all(item.content, item.source)
        return [self.extractor.extract(item.content, item.source)]
