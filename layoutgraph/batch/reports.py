"""What is written once for a whole batch, from the results in its folder."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from importlib import import_module

from layoutgraph.batch.inputs import Failure, Input
from layoutgraph.batch.local import Local
from layoutgraph.batch.store import ResultStore
from layoutgraph.document import Document
from layoutgraph.options import Options
from layoutgraph.output.csv_files import write_csv
from layoutgraph.output.files import OutputError
from layoutgraph.output.review import SheetWriter, write_index


def check_formats(formats: Collection[str]) -> None:
    """Raises now what would otherwise be raised after the whole batch."""
    if "xlsx" in formats:
        import_module("layoutgraph.output.workbook")


@dataclass(frozen=True)
class Reports:
    store: ResultStore
    inputs: Sequence[Input]  # those that were read
    options: Options
    local: Local

    def write(self, formats: Collection[str], failures: Sequence[Failure]) -> list[Failure]:
        """Returns the files whose pages the review page can't show."""
        unshown = []
        if "csv" in formats:
            write_csv(self._documents, self.store.folder)
        if "xlsx" in formats:
            from layoutgraph.output.workbook import write_workbook

            write_workbook(self._documents, failures, self.store.folder)
        if "html" in formats:
            unshown = list(self._write_sheets())
            write_index(self._documents, [*failures, *unshown], self.store.folder, self.options)
        return unshown

    def _documents(self) -> Iterator[Document]:
        for item in self.inputs:
            yield from self.store.load(item)

    def _write_sheets(self) -> Iterator[Failure]:
        writer = SheetWriter(self.store.folder, self.options)
        jobs = ((item.content, self.store.load(item)) for item in self.inputs)
        with closing(self.local.run(writer, (job for job in jobs if writer.is_due(job[1])))) as results:
            for (_, documents), error in results:
                if isinstance(error, OutputError):
                    raise error
                if error:
                    yield Failure(documents[0].source, f"read, but its pages can't be shown: {error}")
