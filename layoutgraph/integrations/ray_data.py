"""Ray Data: a callable for `map_batches`, and the engine behind `extract --ray`."""

import logging
import math
import os
import secrets
import sys
from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from unittest import mock

from layoutgraph.batch.inputs import Input
from layoutgraph.batch.task import Extraction, Result
from layoutgraph.document import Document
from layoutgraph.errors import LayoutGraphError, SetupError, missing_extra
from layoutgraph.extractor import Extractor
from layoutgraph.options import Limits
from layoutgraph.reading import load
from layoutgraph.workers import TIME_LIMIT, WorkerPool, attempt, available_cores

_FILES_A_BLOCK = 8  # at most: a block goes to one actor, and its results come back together


class ExtractBatch:
    """Replaces each row's `bytes` by `documents` (a list of JSON results: one, unless `split`) and `error`.

    A result's `source` is the row's `name`, or else its `path`. Further keywords are `Extractor`'s.
    """

    def __init__(self, *, split: bool = False, time_limit: float = TIME_LIMIT, **options: Any) -> None:
        # In the actor itself, a file that crashes would be retried for ever.
        self._worker = WorkerPool(Extraction(Extractor(**{"threads": 1} | options), split), 1, time_limit)

    def __call__(self, batch: Any) -> Any:
        import pyarrow

        table = pyarrow.table(batch)
        results = [self._worker.run(_input(row)) for row in table.to_pylist()]
        documents = [[part.to_json() for part in result] if isinstance(result, list) else [] for result in results]
        errors = [None if isinstance(result, list) else str(result) for result in results]
        return (
            table.drop_columns("bytes")
            .append_column("documents", pyarrow.array(documents, pyarrow.list_(pyarrow.string())))
            .append_column("error", pyarrow.array(errors, pyarrow.string()))
        )


def _input(row: dict[str, Any]) -> Input:
    return Input(row.get("name") or row.get("path") or "<bytes>", row["bytes"] or b"")


@contextmanager
def connect(address: str, cores: int | None = None) -> Iterator[None]:
    """A quiet session on a cluster. "local" starts one that neither listens nor calls beyond this machine.

    Ray reads its settings when it is first imported, so enter this before importing it.
    """
    if not find_spec("ray"):
        raise missing_extra("ray", "--ray")
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    os.environ.setdefault("RAY_BACKEND_LOG_LEVEL", "fatal")  # it logs an "error" for every pool of actors
    if address == "local":
        os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"  # on any system, this is what keeps it to loopback
        os.environ |= {"RAY_AUTH_MODE": "token", "RAY_AUTH_TOKEN": secrets.token_hex(32)}  # and this, to this user
    import ray

    own: dict[str, Any] = {"num_cpus": cores or available_cores(), "include_dashboard": False}
    try:
        # Even without a dashboard or usage reporting, Ray's API server asks the clouds' metadata addresses where it is.
        with mock.patch("ray._private.node.Node.start_api_server"):
            ray.init(address, logging_level=logging.ERROR, log_to_driver=False, **(own if address == "local" else {}))
    except (OSError, ValueError, RuntimeError, ray.exceptions.RayError) as error:
        raise SetupError(f"can't use Ray at {address}: {_last_line(error)}") from error
    try:
        ray.data.DataContext.get_current().enable_progress_bars = False
        logging.getLogger("ray.data").setLevel(logging.CRITICAL)
        yield
    except ray.exceptions.RayError as error:
        raise LayoutGraphError(f"the Ray job failed: {_last_line(error)}") from error
    finally:
        ray.shutdown()


@dataclass(frozen=True)
class RayEngine:
    """Files are read and results written on this machine, so the cluster needs no shared folder."""

    address: str
    task: Extraction
    actors: int | None = None
    time_limit: float = TIME_LIMIT

    def __call__(self, items: Sequence[Input]) -> Generator[tuple[Input, Result], None, None]:
        with redirect_stdout(sys.stderr), connect(self.address, self.actors):  # Ray prints its warnings
            for row in self._dataset(items).iter_rows():
                if cause := row["unreadable"] or row["error"]:
                    yield items[row["index"]], LayoutGraphError(cause)
                else:
                    yield items[row["index"]], [Document.from_json(text) for text in row["documents"]]

    def _dataset(self, items: Sequence[Input]) -> Any:
        import ray

        options = self.task.extractor.options
        actors = min(len(items), self.actors or max(1, int(ray.cluster_resources().get("CPU", 0))))
        rows = [{"index": i, "name": item.source, **_reference(item)} for i, item in enumerate(items)]
        blocks = min(len(items), max(4 * actors, math.ceil(len(items) / _FILES_A_BLOCK)))
        files = ray.data.from_items(rows, override_num_blocks=blocks).map(
            partial(_read, limits=options.limits),
            compute=ray.data.TaskPoolStrategy(size=max(1, actors // 8)),
            num_cpus=0,
            label_selector={"ray.io/node-id": ray.get_runtime_context().get_node_id()},
        )
        settings = vars(options) | {"split": self.task.split, "time_limit": self.time_limit}
        if options.model:
            settings["model"] = Path(options.model).absolute()
        return files.map_batches(
            ExtractBatch,
            fn_constructor_kwargs=settings,
            batch_size=None,
            batch_format="pyarrow",
            compute=ray.data.ActorPoolStrategy(size=actors),
            num_cpus=1,
        )


def _reference(item: Input) -> dict[str, bytes]:
    if isinstance(item.content, bytes):
        return {"place": b"", "bytes": item.content}
    return {"place": os.fsencode(item.content.absolute()), "bytes": b""}


def _read(row: dict[str, Any], limits: Limits) -> dict[str, Any]:
    loaded = attempt(
        lambda source: load(source, limits), Path(os.fsdecode(row["place"])) if row["place"] else row["bytes"]
    )
    if isinstance(loaded, LayoutGraphError):
        return row | {"bytes": b"", "unreadable": str(loaded)}
    return row | {"bytes": loaded.content, "unreadable": ""}


def _last_line(error: Exception) -> str:
    return str(error).strip().rpartition("\n")[2]
