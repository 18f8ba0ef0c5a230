"""The folder that a model is trained into. Until it is finished, it holds the pages read and the checkpoints."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from layoutgraph.errors import ModelError, SetupError
from layoutgraph.network.folder import ModelFolder

UNFINISHED = ".unfinished"


@contextmanager
def workspace(output: Path) -> Iterator[Path]:
    """A folder for what a run keeps on its way. It is left only if the run is stopped, so that it can go on."""
    work = output / UNFINISHED
    if output.exists() and any(path != work for path in output.iterdir()):
        try:
            ModelFolder(output)
        except ModelError as error:
            raise SetupError(f"{output} holds files, but no model to replace: name another folder with -o") from error
    work.mkdir(parents=True, exist_ok=True)
    try:
        yield work
        shutil.rmtree(work)
    finally:
        with suppress(OSError):  # they are not empty
            work.rmdir()
            output.rmdir()
