"""Running tasks on this machine."""

from collections.abc import Callable, Generator, Iterable
from dataclasses import dataclass

from layoutgraph.errors import LayoutGraphError
from layoutgraph.workers import R, T, attempt, run_in_workers


@dataclass(frozen=True)
class Local:
    workers: int
    time_limit: float
    in_process: bool  # for a lone file: a worker's start would double its time, and there are no others to protect

    def run(self, task: Callable[[T], R], items: Iterable[T]) -> Generator[tuple[T, R | LayoutGraphError], None, None]:
        if self.in_process:
            yield from ((item, attempt(task, item)) for item in items)
        else:
            yield from run_in_workers(task, items, workers=self.workers, time_limit=self.time_limit)
