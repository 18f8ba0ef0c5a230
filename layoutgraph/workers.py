"""Worker processes in which a crash or a hang fails one item alone.

The standard pools and loky fail every pending item when one worker dies, and `multiprocessing` runs the caller's script
again in each worker. These workers are fresh interpreters that exchange pickles with us over their standard streams.
"""

import math
import os
import pickle
import signal
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import closing, suppress
from pathlib import Path
from queue import LifoQueue, SimpleQueue
from typing import IO, Any, Generic, TypeVar

from layoutgraph.errors import LayoutGraphError

T = TypeVar("T")
R = TypeVar("R")

TIME_LIMIT = 900.0  # seconds for one item
_LOOK_AHEAD = 64  # finished items, for each worker, that may wait behind a slow one
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


class WorkerError(LayoutGraphError):
    """An item crashed its worker, ran past the time limit, or met a bug."""


def available_cores() -> int:
    """The cores that this process may use, within its container's quota."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    with suppress(OSError, ValueError):  # no control group, or a quota of "max"
        quota, period = Path("/sys/fs/cgroup/cpu.max").read_text().split()
        cores = min(cores, math.ceil(int(quota) / int(period)))
    return cores


def attempt(task: Callable[[T], R], item: T) -> R | LayoutGraphError:
    """The task's result, or whatever it raised as a one-line error."""
    try:
        return task(item)
    except LayoutGraphError as error:
        return error
    except Exception as error:
        return WorkerError(" ".join(f"unexpected {type(error).__name__}: {error}".split()))


def run_in_workers(
    task: Callable[[T], R], items: Iterable[T], *, workers: int, time_limit: float = TIME_LIMIT
) -> Generator[tuple[T, R | LayoutGraphError], None, None]:
    """Each item with its result or error, in order. Items are drawn only as workers come free."""
    pending: deque[tuple[T, Future[R | LayoutGraphError]]] = deque()
    with ThreadPoolExecutor(workers) as threads, closing(WorkerPool(task, workers, time_limit)) as pool:
        for item in items:
            pending.append((item, threads.submit(pool.run, item)))
            unfinished = [future for _, future in pending if not future.done()]
            if len(unfinished) >= 2 * workers:
                wait(unfinished, return_when=FIRST_COMPLETED)
            while pending and (pending[0][1].done() or len(pending) >= _LOOK_AHEAD * workers):
                first, future = pending.popleft()
                yield first, future.result()
        for first, future in pending:
            yield first, future.result()


class WorkerPool(Generic[T, R]):
    """Runs `task` for any number of calling threads. A worker starts when it is first needed."""

    def __init__(self, task: Callable[[T], R], workers: int, time_limit: float = TIME_LIMIT) -> None:
        pickled_task = pickle.dumps(task)
        self._workers = [_Worker(pickled_task, time_limit) for _ in range(workers)]
        self._idle: LifoQueue[_Worker] = LifoQueue()  # the last one used is the warmest
        for worker in self._workers:
            self._idle.put(worker)

    def run(self, item: T) -> R | LayoutGraphError:
        """Waits for a free worker. Raises only if the task can't be loaded, which no item is to blame for."""
        worker = self._idle.get()
        try:
            return worker.run(item)
        finally:
            self._idle.put(worker)

    def close(self) -> None:
        for worker in self._workers:
            worker.close()


class _Worker:
    """One process, replaced when it dies."""

    def __init__(self, pickled_task: bytes, time_limit: float) -> None:
        self._pickled_task = pickled_task
        self._time_limit = time_limit
        self._process: Any = None
        self._closed = False
        self._overdue = False
        self._busy = threading.Lock()
        self._starting = threading.Lock()

    def run(self, item: object) -> Any:
        request = attempt(pickle.dumps, item)
        if isinstance(request, LayoutGraphError):
            return request
        with self._busy:
            try:
                if self._process is None or self._process.poll() is not None:
                    self._start()
                return self._ask_in_time(request)
            except (OSError, EOFError, pickle.UnpicklingError):
                status = self._discard()
                if self._overdue:
                    return WorkerError(f"not done within the time limit of {self._time_limit:g} s")
                return WorkerError(f"its worker process crashed (status {status})")

    def close(self) -> None:
        with self._starting:
            self._closed = True
            self._kill()
        with self._busy:
            self._discard()

    def _start(self) -> None:
        self._discard()
        self._overdue = False
        with self._starting:
            if self._closed:
                raise WorkerError("the workers have been stopped")
            try:
                self._process = subprocess.Popen(
                    [sys.executable, "-P", "-c", f"from {__name__} import _work; _work()"],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    env=os.environ | _ONE_THREAD | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
                    start_new_session=True,  # Ctrl-C is for the parent, and Tesseract dies with its worker's group
                )
            except OSError as error:
                raise WorkerError(f"can't start a worker process: {error.strerror}") from error
        if failure := self._ask(self._pickled_task):
            self._discard()
            raise failure

    def _ask(self, request: bytes) -> Any:
        _send(self._process.stdin, request)
        return attempt(pickle.loads, pickle.load(self._process.stdout))

    def _ask_in_time(self, request: bytes) -> Any:
        alarm = threading.Timer(self._time_limit, self._expire)
        alarm.daemon = True
        alarm.start()
        try:
            return self._ask(request)
        finally:
            alarm.cancel()
            alarm.join()
            if self._overdue:  # even if the answer just made it: the next item must not meet a dying process
                self._discard()

    def _expire(self) -> None:
        self._overdue = True
        self._kill()

    def _kill(self) -> None:
        process = self._process
        if process is not None and process.returncode is None:
            _kill_group(process.pid)

    def _discard(self) -> int | None:
        self._kill()
        process, self._process = self._process, None
        if process is None:
            return None
        with suppress(OSError):  # a request that the dead process never took
            process.stdin.close()
        process.stdout.close()
        return process.wait()


def _kill_group(leader: int) -> None:
    with suppress(OSError):  # already gone
        if sys.platform == "win32":
            os.kill(leader, signal.SIGTERM)
        else:
            os.killpg(leader, signal.SIGKILL)


def _send(pipe: IO[bytes], message: bytes) -> None:
    # A pickle of bytes frames the message, so one that fails to load leaves the stream in step.
    pickle.dump(message, pipe)
    pipe.flush()


def _work() -> None:
    """The worker's side: load the task, then answer requests until the parent is gone."""
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what a library prints must not get among the answers
    requests: SimpleQueue[bytes] = SimpleQueue()

    def listen() -> None:
        # The pipe closes however the parent ends, and this thread sees that even in the middle of an item.
        with suppress(EOFError, pickle.UnpicklingError), os.fdopen(os.dup(0), "rb") as pipe:
            while True:
                requests.put(pickle.load(pipe))
        _kill_group(os.getpid())

    def answer(request: bytes) -> bytes:
        return pickle.dumps(task(pickle.loads(request)))

    threading.Thread(target=listen, daemon=True).start()
    task: Any = attempt(pickle.loads, requests.get())
    with suppress(BrokenPipeError):
        _send(answers, pickle.dumps(task if isinstance(task, LayoutGraphError) else None))
        while True:
            reply = attempt(answer, requests.get())
            _send(answers, reply if isinstance(reply, bytes) else pickle.dumps(reply))
