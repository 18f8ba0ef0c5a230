"""What `extract` prints: results on standard output; progress, failures and the summary on standard error."""

import json
import sys
import time
from collections import Counter
from collections.abc import Iterable
from datetime import timedelta
from pathlib import Path
from typing import Any, Self

from layoutgraph.batch.inputs import Failure
from layoutgraph.batch.run import Step, Tally
from layoutgraph.document import Document
from layoutgraph.errors import LayoutGraphError
from layoutgraph.options import Options
from layoutgraph.output.messages import say

LOG_INTERVAL = 30  # seconds between lines of progress, where there is no terminal for a bar
_CAUSES_SHOWN = 5


class Display:
    def __init__(self, total: int, options: Options, *, show_results: bool, as_json: bool) -> None:
        self._total = total
        self._min_confidence = options.min_confidence
        self._show_results = show_results
        self._as_json = as_json
        self._stdout = sys.stdout  # an engine may redirect it
        self._done = self._resumed = 0
        self._began = self._logged = time.monotonic()
        self._bar: Any = None

    def __enter__(self) -> Self:
        if self._total > 1 and sys.stderr.isatty():
            from rich.console import Console
            from rich.progress import BarColumn, Progress

            console = Console(stderr=True)
            self._bar = Progress(
                BarColumn(), "{task.description}", console=console, transient=True, redirect_stdout=False
            )
            self._task = self._bar.add_task(f"0/{self._total}", total=self._total)
            self._bar.start()
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar:
            self._bar.stop()

    def failed(self, failures: Iterable[Failure]) -> None:
        for label, cause in failures:
            say(f"{label}: {cause}")

    def show(self, step: Step) -> None:
        if isinstance(step.result, LayoutGraphError):
            self.failed([Failure(step.item.label, str(step.result))])
        elif self._show_results:
            for document in step.result:
                self._print(document)
        now = time.monotonic()
        self._done += 1
        if step.resumed:  # these take no time, and must not flatter the rate
            self._resumed += 1
            self._began = now
        progress = progress_line(self._done, self._total, self._done - self._resumed, now - self._began)
        if self._bar:
            self._bar.update(self._task, completed=self._done, description=progress)
        elif now - self._logged >= LOG_INTERVAL and self._done < self._total:
            self._logged = now
            say(progress)

    def _print(self, document: Document) -> None:
        if not self._stdout.isatty():
            self._stdout.buffer.write(document.to_json().encode() + b"\n")
            self._stdout.buffer.flush()
            return
        from rich.console import Console

        from layoutgraph.output.terminal import summary

        console = self._bar.console if self._bar else Console(file=self._stdout)
        if self._as_json:
            console.out(json.dumps(document.to_dict()))  # all escaped, so no character can steer the terminal
        else:
            console.print(summary(document, self._min_confidence))


def progress_line(done: int, total: int, timed: int, seconds: float) -> str:
    if not (timed and seconds):
        return f"{done}/{total}"
    rate = timed / seconds
    return f"{done}/{total}, {rate:.2f} files a second, {timedelta(seconds=round((total - done) / rate))} left"


def say_summary(tally: Tally, output: Path | None) -> None:
    """A lone file's result or failure says all there is to say."""
    if len(tally.read) + len(tally.failures) == 1 and not (output and tally.read):
        return
    resumed = f" ({tally.resumed} in an earlier run)" if tally.resumed else ""
    where = f" Results are in {output}" if output and tally.read else ""
    say(f"{len(tally.read)} read{resumed}, {tally.to_review} to review, {len(tally.failures)} failed.{where}")
    causes = Counter(failure.cause for failure in tally.failures).most_common()
    for cause, count in causes[:_CAUSES_SHOWN]:
        say(f"{count:>6}  {cause}")
    if rest := sum(count for _, count in causes[_CAUSES_SHOWN:]):
        say(f"{rest:>6}  for other causes, given above")
