"""A batch from start to end: skip what is done, read the rest, keep each result."""

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field

from layoutgraph.batch.inputs import Failure, Input
from layoutgraph.batch.store import ResultStore
from layoutgraph.batch.task import Result
from layoutgraph.errors import InputError, LayoutGraphError
from layoutgraph.output.files import NameRefusedError

# Reads files somewhere: in this process, in workers or on a cluster. It may answer in any order.
Engine = Callable[[Sequence[Input]], Generator[tuple[Input, Result], None, None]]


@dataclass(frozen=True)
class Step:
    item: Input
    result: Result
    resumed: bool = False


@dataclass
class Tally:
    read: set[str] = field(default_factory=set)  # by name; resumed ones too
    resumed: int = 0
    to_review: int = 0  # documents, of which a split file has several
    failures: list[Failure] = field(default_factory=list)

    def count(self, step: Step) -> None:
        if isinstance(step.result, LayoutGraphError):
            self.failures.append(Failure(step.item.label, str(step.result)))
        else:
            self.read.add(step.item.name)
            self.resumed += step.resumed
            self.to_review += sum(document.needs_review for document in step.result)


def run_batch(inputs: Sequence[Input], engine: Engine, store: ResultStore | None) -> Generator[Step, None, None]:
    """A step for each input, given once its results are in the store. Raises if the store can't be written to."""
    pending: list[Input] = []
    if store:
        yield from _resume(inputs, store, pending)
    else:
        pending += inputs
    if pending:
        with closing(engine(pending)) as results:
            for item, result in results:
                yield Step(item, _keep(item, result, store))
    if store:
        store.tidy()


def _resume(inputs: Sequence[Input], store: ResultStore, pending: list[Input]) -> Iterator[Step]:
    for item in inputs:
        try:
            documents = store.finished(item)
        except InputError as error:
            yield Step(item, error)
        else:
            if documents:
                yield Step(item, documents, resumed=True)
            else:
                pending.append(item)


def _keep(item: Input, result: Result, store: ResultStore | None) -> Result:
    if store and not isinstance(result, LayoutGraphError):
        try:
            store.save(item, result)
        except NameRefusedError as error:
            return error
    return result
