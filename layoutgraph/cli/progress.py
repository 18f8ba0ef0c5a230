"""Progress through a known number of steps, on standard error."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import Progress

from layoutgraph.cli.display import LOG_INTERVAL
from layoutgraph.output.messages import say


@contextmanager
def progress(doing: str, total: int) -> Iterator[Callable[[int], None]]:
    """Gives a function that takes the number done. A terminal gets a bar, and a log a line now and then."""
    logged = time.monotonic()

    def log(done: int) -> None:
        nonlocal logged
        if time.monotonic() - logged >= LOG_INTERVAL:
            logged = time.monotonic()
            say(f"{doing}: {done}/{total}")

    if not sys.stderr.isatty():
        yield log
        return
    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(doing, total=total)
        yield lambda done: bar.update(task, completed=done)
